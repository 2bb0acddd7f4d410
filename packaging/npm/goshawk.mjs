#!/usr/bin/env node
// Starts the binary that this package carries for the platform, and ends as it does.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { fileURLToPath } from "node:url";

const platform = `${process.platform}-${process.arch}`;
const binary = new URL(`${platform}/goshawk${process.platform === "win32" ? ".exe" : ""}`, import.meta.url);
const child = spawn(fileURLToPath(binary), process.argv.slice(2), { stdio: "inherit" });

for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => {
  console.error(`goshawk: cannot start the binary for ${platform}: ${error.message}`);
  process.exit(1);
});
child.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
