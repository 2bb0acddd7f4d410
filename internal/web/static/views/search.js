// Search as you type, with the cited lines beside the results. With no question, the project's overview.

import { code, revealCited } from "../code.js";
import { fill, h } from "../dom.js";
import { badge, bar, card, choices, count, counted, empty, folderOf, hint, kindMark, loader, notes, place, roughly, symbolLink } from "../parts.js";
import { address, remember, sourceAddress } from "../route.js";

/** @import {Client} from "../api.js" */
/** @import {Answer, Architecture, Citation, Page} from "../types.js" */

const pageSize = 20;
const typingPause = 60;

/** @param {Client} client */
async function overview(client) {
  /** @type {Architecture} */
  const a = await client.tool("get_architecture", { limit: 8 });
  const languages = a.languages.filter((language) => language.is_code === a.languages[0].is_code);
  const largest = Math.max(...a.packages.map((p) => p.lines));
  const callsOf = (/** @type {{qualified_name: string}} */ row) => address("calls", { symbol: row.qualified_name });
  return h("div.page", {},
    h("div.lead", {}, h("h1", {}, a.overview.name), a.overview.about && h("p", {}, a.overview.about),
      hint(`${counted(a.overview.code_lines, "line")} of code in ${counted(a.overview.code_files, "file")}, not counting tests, examples, vendored or generated code`)),
    h("div.cards", {},
      a.packages.length > 0 && card("Packages", undefined, a.packages.toSorted((p, q) => q.lines - p.lines).map((p) => {
        const path = folderOf(p.name);
        return bar(p.name, p.lines / largest, roughly(p.lines), path === undefined ? sourceAddress(p.name) : address("map", { path }));
      })),
      a.hotspots.length > 0 && card("Most used functions", undefined, a.hotspots.map((row) => symbolLink(row, hint(count(row.fan_in)), callsOf(row)))),
      languages.length > 0 && card("Languages", undefined, languages.map((l) => bar(l.language, l.lines / languages[0].lines, roughly(l.lines)))),
      a.entry_points.length > 0 && card("Entry points", undefined, a.entry_points.map((row) => symbolLink(row)))),
    notes(a.notes));
}

/**
 * @param {Client} client
 * @param {string} mode
 * @param {string} text
 * @param {number} limit
 * @returns {Promise<Answer & Page & {citations: Citation[], summary: import("../dom.js").Child[]}>}
 */
async function find(client, mode, text, limit) {
  if (mode === "ranked") {
    const answer = await client.tool("locate", { query: text, limit });
    return { ...answer, summary: [badge(`${answer.confidence} confidence`, { high: "good", medium: "warn" }[String(answer.confidence)] ?? "bad"), hint(`${Math.ceil(answer.elapsed_ms)} ms`)] };
  }
  const answer = await client.tool("search_code", { pattern: text, regex: mode === "regex", ignore_case: text === text.toLowerCase(), limit });
  const citations = answer.matches.map((/** @type {{path: string, line: number, text: string, symbol: string}} */ match) =>
    ({ path: match.path, start_line: match.line, end_line: match.line, symbol: match.symbol, line_text: match.text, kind: "", role: "source", rationale: "" }));
  return { ...answer, citations, summary: [hint(counted(answer.total, "matching line"))] };
}

/** @param {Citation} cited */
function result(cited) {
  const lines = cited.end_line > cited.start_line ? `${cited.start_line}-${cited.end_line}` : cited.start_line;
  return h("a.result", { href: sourceAddress(cited.path, cited.start_line, cited.end_line) },
    h("div", {}, cited.kind && kindMark(cited.kind), h("span.name", {}, cited.symbol || cited.path.split("/").pop()), cited.role !== "source" && badge(cited.role)),
    place(`${cited.path}:${lines}`),
    cited.rationale ? h("p", {}, cited.rationale) : h("code", {}, cited.line_text.trim()));
}

/** @type {import("../parts.js").View} */
export async function search(main, parameters, client) {
  const mode = choices("mode", { ranked: "Ranked", text: "Exact text", regex: "Regex" });
  const input = h("input.question", {
    type: "search", value: parameters.get("q") ?? "", "aria-label": "Search", spellcheck: "false", autocomplete: "off",
    placeholder: mode.value === "ranked" ? "Ask a question, or type a name or an error message" : "Text to find",
  });
  const body = h("div.body");
  const preview = h("section.preview", { "aria-label": "Preview" });
  const [load, loadPreview] = [loader(body, client), loader(preview, client)];
  /** @type {{cited: Citation, link: HTMLAnchorElement}[]} */
  let results = [];
  let selected = 0;
  let asked = "";

  /** @param {number} i */
  async function select(i) {
    if (!results[i]) return;
    results.forEach(({ link }, other) => (link.ariaCurrent = other === i ? "true" : null));
    const { cited, link } = results[(selected = i)];
    link.scrollIntoView({ block: "nearest" });
    await loadPreview(async (client) => {
      const listing = await client.ask("listing", { path: cited.path, from: cited.start_line - 30, to: cited.end_line + 60 });
      return [h("a.heading", { href: link.hash }, place(cited.path), hint("Open"), h("kbd", {}, "Enter")), code(listing, cited.start_line, cited.end_line)];
    });
    revealCited(preview);
  }

  async function run(limit = pageSize) {
    if (client.signal.aborted) return;
    const text = (asked = input.value);
    remember({ q: text });
    results = [];
    await load(async (client) => {
      if (!text.trim()) return overview(client);
      const answer = await find(client, mode.value, text, limit);
      if (answer.citations.length === 0) return [empty("Nothing found", "Try other words, or a name from the code."), notes(answer.notes)];
      results = answer.citations.map((cited) => ({ cited, link: result(cited) }));
      results.forEach(({ link }, i) => {
        link.addEventListener("focus", () => select(i));
        // A first click previews. Enter, a second click or one with a modifier opens.
        let opens = true;
        link.addEventListener("pointerdown", (event) => (opens = i === selected || event.ctrlKey || event.metaKey || !preview.offsetParent));
        link.addEventListener("click", (event) => event.detail > 0 && !opens && (event.preventDefault(), select(i)));
      });
      const more = answer.has_more && limit < 1000 && h("button", { onclick: () => run(Math.min(limit * 3, 1000)) }, "More results");
      return h("div.split", {}, h("div.results", {}, h("div.summary", { role: "status" }, answer.summary), results.map(({ link }) => link), more, notes(answer.notes)), preview);
    });
    await select(limit > pageSize ? selected : 0);
  }

  let pause = 0;
  input.addEventListener("input", () => {
    clearTimeout(pause);
    body.ariaBusy = "true";
    pause = window.setTimeout(run, typingPause);
  });
  main.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && !preview.contains(document.activeElement)) {
      event.preventDefault();
      if (event.target === input) select(selected + step);
      else results[selected + step]?.link.focus();
    } else if (event.key === "Enter" && event.target === input && asked === input.value) {
      results[selected]?.link.click();
    }
  });
  fill(main, h("header.toolbar", {}, input, mode.element), body);
  input.focus();
  input.setSelectionRange(input.value.length, input.value.length);
  await run();
}
