// Scratch projects and servers for the suites that drive the binary named by E2E_BINARY.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";

export const binary = process.env.E2E_BINARY ?? "";

/** Outside CI the suites are skipped if there is no binary to test. */
export const skip = binary === "" && "set E2E_BINARY to a built goshawk";
assert.ok(!(skip && process.env.CI), `CI must ${skip}`);

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "goshawk-")));
after(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

/** The server's whole environment. */
export const env = {
  PATH: process.env.PATH ?? "",
  HOME: join(scratch, "home"),
  GOSHAWK_CACHE_DIR: join(scratch, "cache"),
  GOSHAWK_DATA_DIR: join(scratch, "data"),
};
mkdirSync(env.HOME);

/**
 * Makes a project whose file retry.go declares one function.
 * @param {string} functionName
 */
export function project(functionName) {
  const root = mkdtempSync(join(scratch, "my project "));
  writeFileSync(join(root, "retry.go"), `package retry\n\nfunc ${functionName}() {\n}\n`);
  return root;
}

/**
 * Serves a project over HTTP until the test ends.
 * @param {import("node:test").TestContext} t
 * @param {string} root
 */
export async function serveHTTP(t, root) {
  const server = spawn(binary, ["serve", "--http", "--port", "0", "--repo", root], { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  t.after(() => {
    server.kill();
    return exited;
  });
  for await (const line of createInterface(server.stdout)) {
    const token = readFileSync(join(env.GOSHAWK_DATA_DIR, "http-token"), "utf8").trim();
    return { url: new URL(line), authorization: `Bearer ${token}` };
  }
  assert.fail("the server ended before it printed its address");
}
