// Written by goshawk install. It adds what Goshawk knows to the results of OpenCode's own searches and reads.
import { execFile } from "node:child_process";

const program = "goshawk";

/** @param {{ directory: string }} project */
export const Goshawk = async ({ directory }) => ({
  /**
   * @param {{ tool: string, args?: unknown }} call
   * @param {{ output: string }} result
   */
  "tool.execute.after": async (call, result) => {
    if (!["grep", "glob", "read"].includes(call.tool)) return;
    /** @type {string} */
    const context = await new Promise((resolve) => {
      const child = execFile(program, ["hook", "text", "PostToolUse"], { timeout: 5000 }, (failure, text) => resolve(failure ? "" : text));
      child.stdin?.on("error", () => {}).end(JSON.stringify({ cwd: directory, tool_input: call.args }));
    });
    if (context) result.output += `\n\n${context}`;
  },
});
