// The official TypeScript client, in both protocol eras, over both transports.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { binary, env, project, serveHTTP, skip } from "./fixture.mjs";

/** @typedef {import("node:test").TestContext} TestContext */
/** @typedef {import("@modelcontextprotocol/client").Transport} Transport */

/** @type {{ revision: string, mode: "legacy" | "auto" }[]} */
const eras = [
  { revision: "2025-11-25", mode: "legacy" },
  { revision: "2026-07-28", mode: "auto" },
];

/** @type {Record<string, (t: TestContext, root: string) => Promise<Transport>>} */
const transports = {
  stdio: async (_t, root) => new StdioClientTransport({ command: binary, args: ["serve"], cwd: root, env }),
  http: async (t, root) => {
    const { url, authorization } = await serveHTTP(t, root);
    return new StreamableHTTPClientTransport(url, { requestInit: { headers: { authorization } } });
  },
};

/**
 * Calls a tool, whose answer must be one text block and nothing else.
 * @param {Client} client
 * @param {string} name
 * @param {Record<string, unknown>} args
 */
async function call(client, name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.equal(result.structuredContent, undefined);
  assert.equal(result.content.length, 1);
  const [block] = result.content;
  assert.ok(block.type === "text");
  return { text: block.text, isError: result.isError ?? false };
}

for (const { revision, mode } of eras) {
  for (const [name, open] of Object.entries(transports)) {
    test(`${revision} over ${name}`, { skip }, async (t) => {
      const root = project("RetryUpload");
      const client = new Client({ name: "e2e", version: "1" }, { versionNegotiation: { mode } });
      t.after(() => client.close());
      await client.connect(await open(t, root));
      assert.equal(client.getNegotiatedProtocolVersion(), revision);
      assert.match(client.getInstructions() ?? "", /locate/);

      const { tools, nextCursor } = await client.listTools();
      assert.equal(nextCursor, undefined);
      assert.equal(tools.find((tool) => tool.name === "locate")?.annotations?.readOnlyHint, true);

      assert.match((await call(client, "locate", { prompt: "retry upload", max_results: "3" })).text, /^retry\.go:3-4 /);
      assert.match((await call(client, "read", { path: "retry.go", start: 3, end: 3 })).text, /func RetryUpload/);

      appendFileSync(join(root, "retry.go"), "\nfunc backOff() {}\n");
      const found = JSON.parse((await call(client, "search_code", { pattern: "backOff", format: "json" })).text);
      assert.deepEqual(found.matches.map((/** @type {{ line: number }} */ match) => match.line), [6]);

      const misspelt = await call(client, "locate", { qeury: "x" });
      assert.ok(misspelt.isError);
      assert.match(misspelt.text, /nearest is "query"/);
      const elsewhere = await call(client, "locate", { query: "x", project: project("Other") });
      assert.ok(elsewhere.isError);
      assert.match(elsewhere.text, /allowed_roots/);
      await assert.rejects(call(client, "delete_project", { project: root }), /not in the core profile/);
    });
  }

  test(`${revision}: the client's roots choose the project`, { skip }, async (t) => {
    let root = project("FirstChoice");
    const client = new Client({ name: "e2e", version: "1" }, { versionNegotiation: { mode }, capabilities: { roots: { listChanged: true } } });
    client.setRequestHandler("roots/list", async () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
    t.after(() => client.close());
    await client.connect(new StdioClientTransport({ command: binary, args: ["serve"], cwd: "/", env }));
    assert.match((await call(client, "locate", { query: "choice" })).text, /FirstChoice.*client_roots/s);

    root = project("SecondChoice");
    if (mode === "legacy") {
      await client.sendRootsListChanged();
    }
    assert.match((await call(client, "locate", { query: "choice" })).text, /SecondChoice/);
  });
}
