import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "./driver.mjs";
import { call, open, repository, shows, write } from "./fixture.mjs";

const markup = `"'><img src=x onerror=alert(1)><marquee>&amp;`;
const path = `${markup}/${markup} #?%\u202e.py`;
const source = `from flask import Flask
from other.helper import helper
app = Flask(__name__)

# </script>${markup} \u202e reversed
@app.route("/'>&amp;")
def render_banner():
    return helper("""${markup}""")
`;

test("markup in names, comments and notes stays text in every view", async (t) => {
  const root = repository(markup, { [path]: source, "other/helper.py": "def helper(text):\n    return text\n", "README.md": `# ${markup}\n`, [`${markup}.py`]: "def (" });
  write(root, { [path]: source.replace("return", "return not") });
  call(root, "record_memory", { kind: "decision", title: markup, body: markup, anchor: "render_banner" });
  call(root, "manage_adr", { content: `# ${markup}\n${markup}` });
  const { page, faults } = await open(t, root);

  /** @type {[string, Record<string, string>?][]} */
  const views = [
    ["search"], ["search", { q: "render banner" }], ["search", { q: markup, mode: "text" }],
    ["source", { path }], ["source", { path: "README.md" }], ["source", { path: `${markup}.missing` }],
    ["calls", { symbol: "helper" }], ["map"], ["map", { path: markup }], ["dependencies"], ["dependencies", { as: "graph" }],
    ["services"], ["changes"], ["query", { q: "MATCH (f:File) RETURN f, f.name" }], ["query", { q: "MATCH p = ()-[:CALLS]->() RETURN p", as: "graph" }],
    ["notes"], ["notes", { tab: "decisions" }], ["status"],
  ];
  for (const [view, parameters] of views) {
    await visit(page, view, parameters);
    assert.ok((await page.locator("main").textContent())?.includes(markup), `${view} ${JSON.stringify(parameters)} shows the text`);
    assert.equal(await page.locator("marquee, main img, body script").count(), 0, view);
    const shown = await page.locator("main").evaluate((main) => [main.textContent, ...[...main.querySelectorAll("[title]")].map((element) => element.getAttribute("title"))].join());
    assert.doesNotMatch(shown, /\u202e/, `${view} spells out direction marks`);
  }

  await visit(page, "changes");
  await shows(page, ".card:has-text('Routes affected')", "/'>&amp;");

  await visit(page, "galaxy");
  await page.keyboard.press("n");
  await shows(page, ".readout", markup);

  await visit(page, "search", { q: "render_banner" });
  await page.keyboard.press("Enter");
  await shows(page, "main > .split > .code .comment", `</script>${markup} \\u202e reversed`);

  // Should a script of the page ever try, the policy stops it.
  assert.deepEqual(faults, []);
  await assert.rejects(page.evaluate(() => (document.body.innerHTML = "<b>")), /TrustedHTML/);
  faults.length = 0;
});
