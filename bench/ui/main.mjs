// Times each view of goshawk ui in headless Chromium, and prints a Markdown table.
//
//   node bench/ui/main.mjs BINARY PROJECT SYMBOL QUESTION [FOLDER-FOR-SCREENSHOTS]
//
// A time runs from a change of address until the view is painted. The index is built first, in a scratch cache.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { settled, startBrowser, startServer, visit } from "../../e2e/browser/driver.mjs";

const [binary, project, symbol, question, screenshots] = process.argv.slice(2);
if (!question) throw new Error("usage: node bench/ui/main.mjs BINARY PROJECT SYMBOL QUESTION [FOLDER-FOR-SCREENSHOTS]");
const repeats = 3;

/**
 * Turns the galaxy, and returns the milliseconds that a frame takes.
 * @param {import("playwright-core").Page} page
 */
function frameTime(page) {
  return page.evaluate(async () => {
    const frames = 40;
    const started = performance.now();
    for (let i = 0; i < frames; i++) {
      document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
      await new Promise(requestAnimationFrame);
    }
    return (performance.now() - started) / frames;
  });
}

/** @param {import("playwright-core").Page} page */
async function measure(page) {
  /** @type {[name: string, view: string, parameters?: Record<string, string>][]} */
  const views = [
    ["Search", "search", { q: question }],
    ["Calls", "calls", { symbol }],
    ["Source", "source"],
    ["Overview", "search"],
    ["Map by cluster", "map"],
    ["Map by churn", "map", { colour: "churn" }],
    ["Map by complexity", "map", { colour: "complexity" }],
    ["Dependencies", "dependencies"],
    ["Services", "services"],
    ["Changes", "changes"],
    ["Cypher, callers of the symbol", "query", { q: `MATCH (a)-[e:CALLS]->(b {name: ${JSON.stringify(symbol)}}) RETURN a, e, b` }],
    ["Notes", "notes"],
    ["Status", "status"],
    ["Galaxy, close up", "galaxy", { eye: "0_0_0_0.15_0.5_0.75" }],
    ["Galaxy", "galaxy"],
  ];
  console.log("| View | First, ms | Again, ms |\n|---|--:|--:|");
  /** @type {Record<string, string>} */
  let definition = {};
  for (const [name, view, given] of views) {
    const times = [];
    for (let i = 0; i <= repeats; i++) times.push(Math.round(await visit(page, view, view === "source" ? definition : given)));
    const [failure] = await page.locator("[role=alert] pre").allTextContents();
    console.log(`| ${name} | ${failure ? `failed: ${failure} |` : `${times[0]} | ${times.slice(1).sort((a, b) => a - b)[repeats >> 1]}`} |`);
    if (view === "calls") definition = Object.fromEntries(new URLSearchParams((await page.locator(".start .corner").getAttribute("href"))?.split("?")[1]));
    if (screenshots) await page.screenshot({ path: join(screenshots, `${name}.png`) });
  }
  console.log(`\nA frame of the galaxy takes ${Math.round(await frameTime(page))} ms, drawn in software.`);
}

const scratch = mkdtempSync(join(tmpdir(), "goshawk-ui-"));
const env = { PATH: process.env.PATH ?? "", HOME: scratch, GOSHAWK_CACHE_DIR: join(scratch, "cache"), GOSHAWK_DATA_DIR: join(scratch, "data") };
const browser = await startBrowser();
const server = await startServer(resolve(binary), project, env);
try {
  const page = await browser.newPage({ viewport: { width: 1360, height: 820 } });
  await page.goto(`${server.link}#/source`);
  page.setDefaultTimeout(0);
  await settled(page);
  page.setDefaultTimeout(30_000);
  await measure(page);
} finally {
  await browser.close();
  await server.stop();
  rmSync(scratch, { recursive: true });
}
