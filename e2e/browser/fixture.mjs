// Scratch repositories, each served to a page that must raise no error and ask no other server.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { binary, env } from "../mcp/fixture.mjs";
import { settled, startBrowser, startServer } from "./driver.mjs";

assert.ok(binary, "set E2E_BINARY to a built goshawk");
export const browser = await startBrowser();
after(() => browser.close());

/**
 * @param {string} root
 * @param {Record<string, string>} files
 */
export function write(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

/**
 * Makes a repository with a commit for each set of files.
 * @param {string} name
 * @param {Record<string, string>[]} commits
 */
export function repository(name, ...commits) {
  const root = join(mkdtempSync(join(dirname(env.HOME), "repo")), name);
  mkdirSync(root);
  const git = (/** @type {string[]} */ ...words) => execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...words], { cwd: root, env });
  git("init", "-q", "-b", "main");
  for (const files of commits) {
    write(root, files);
    git("add", "-A");
    git("commit", "-q", "--allow-empty", "-m", "Change");
  }
  return root;
}

/**
 * @param {string} root
 * @param {string} tool
 * @param {object} parameters
 */
export function call(root, tool, parameters) {
  execFileSync(binary, ["call", "--repo", root, tool, JSON.stringify(parameters)], { env });
}

/**
 * Opens a repository's launch link until the test ends.
 * @param {import("node:test").TestContext} t
 * @param {string} root
 */
export async function open(t, root) {
  const server = await startServer(binary, root, env);
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" });
  context.setDefaultTimeout(20_000);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("dialog", (dialog) => (faults.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
  page.on("console", (message) => message.type() === "error" && !message.text().startsWith("Failed to load resource") && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin !== new URL(server.link).origin && faults.push(`asked for ${request.url()}`));
  t.after(async () => {
    await context.close();
    await server.stop();
    assert.deepEqual(faults, []);
  });
  await page.goto(server.link);
  await settled(page);
  return { page, server, faults };
}

/**
 * Waits until some element has a text.
 * @param {import("playwright-core").Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
export function shows(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}
