// Starts goshawk ui and headless Chromium, for the browser's tests and benchmark.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** Starts the browser that CHROMIUM names, or chromium on PATH. It makes no connection of its own. */
export function startBrowser() {
  const executablePath = process.env.CHROMIUM ?? (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
  if (!executablePath) throw new Error("install chromium, or set CHROMIUM to its path");
  const quiet = ["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  return chromium.launch({ executablePath, args: [...quiet, "--disable-gpu", "--enable-unsafe-swiftshader"] });
}

/**
 * @param {string} binary
 * @param {string} root
 * @param {Record<string, string>} env
 */
export async function startServer(binary, root, env) {
  const server = spawn(binary, ["ui", "--no-open", "--repo", root], { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  for await (const link of createInterface(server.stdout)) return { link, stop: () => (server.kill(), exited) };
  throw new Error("goshawk ui ended before it printed its link");
}

/**
 * Waits until nothing on the page is loading.
 * @param {import("playwright-core").Page} page
 */
export function settled(page) {
  return page.locator("main:not([aria-busy]):not(:has([aria-busy]))").waitFor();
}

/**
 * Shows a view and waits for it.
 * @param {import("playwright-core").Page} page
 * @param {string} view
 * @param {Record<string, string>} parameters
 * @returns the milliseconds until it was painted
 */
export function visit(page, view, parameters = {}) {
  return page.evaluate(async (hash) => {
    const started = performance.now();
    history.pushState(null, "", hash);
    dispatchEvent(new HashChangeEvent("hashchange"));
    while (document.querySelector("[aria-busy]")) await new Promise((later) => setTimeout(later, 4));
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    return performance.now() - started;
  }, `#/${view}?${new URLSearchParams(parameters)}`);
}
