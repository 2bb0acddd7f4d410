// Packs the binaries that GoReleaser built into one npm package, and writes its entry for the MCP registry.
// The package is private until NPM_NAME names one that the releaser owns.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";

/** @param {string} path */
const readJSON = (path) => JSON.parse(readFileSync(path, "utf8"));
/** @type {(path: string, value: object) => void} */
const writeJSON = (path, value) => writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);

const folder = "build/npm";
const { NPM_NAME, MCP_NAME } = process.env;
/** @type {{ version: string }} */
const { version } = readJSON("dist/metadata.json");
/** @type {{ type: string, path: string, goos: string, goarch: string }[]} */
const artifacts = readJSON("dist/artifacts.json");
const server = readJSON("packaging/server.json");

for (const { path, goos, goarch } of artifacts.filter(({ type }) => type === "Binary")) {
  cpSync(path, `${folder}/${goos.replace("windows", "win32")}-${goarch.replace("amd64", "x64")}/${basename(path)}`);
}
for (const path of ["packaging/npm/goshawk.mjs", "README.md", "LICENSE", "build/THIRD_PARTY_NOTICES"]) {
  cpSync(path, `${folder}/${basename(path)}`);
}
writeJSON(`${folder}/package.json`, {
  name: NPM_NAME || "goshawk",
  private: !NPM_NAME,
  mcpName: MCP_NAME,
  version,
  description: server.description,
  license: "MIT",
  bin: { goshawk: "goshawk.mjs" },
  engines: { node: ">=18" },
});
const tarball = execFileSync("npm", ["pack", "--silent", "--pack-destination", "../../dist"], { cwd: folder, encoding: "utf8" }).trim();
writeFileSync(`dist/${tarball}.sha256`, `${createHash("sha256").update(readFileSync(`dist/${tarball}`)).digest("hex")}  ${tarball}\n`);

if (NPM_NAME && MCP_NAME) {
  writeJSON("dist/server.json", { ...server, name: MCP_NAME, version, packages: [{ ...server.packages[0], identifier: NPM_NAME, version }] });
}
