// The scenarios of the official conformance suite that apply.
// The others need resources, or the suite's own fixture tools and prompts.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { env, project, serveHTTP, skip } from "./fixture.mjs";

const scenarios = ["server-initialize", "ping", "tools-list", "prompts-list", "server-sse-multiple-streams", "dns-rebinding-protection"];
const suite = fileURLToPath(new URL("../../node_modules/.bin/conformance", import.meta.url));

/**
 * The suite cannot send a token, so this relay adds it and passes all else on unchanged.
 * @param {import("node:test").TestContext} t
 * @param {{ url: URL, authorization: string }} server
 */
async function relay(t, { url, authorization }) {
  const proxy = createServer((incoming, outgoing) => {
    const onward = request(url, { method: incoming.method, headers: { ...incoming.headers, authorization } }, (answer) => {
      outgoing.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.on("error", () => outgoing.destroy()).pipe(outgoing);
    });
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());
  const address = proxy.address();
  assert.ok(address && typeof address === "object");
  return `http://127.0.0.1:${address.port}/mcp`;
}

test("conformance", { skip }, async (t) => {
  const url = await relay(t, await serveHTTP(t, project("Conform")));
  for (const scenario of scenarios) {
    await t.test(scenario, async () => {
      const { stdout } = await promisify(execFile)(process.execPath, [suite, "server", "--url", url, "--scenario", scenario], { env, cwd: env.HOME });
      assert.match(stdout, /Passed: ([1-9]\d*)\/\1, 0 failed/);
    });
  }
});
