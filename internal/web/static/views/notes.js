// What people and agents have recorded about the code: notes, and the record of decisions.

import { fill, h } from "../dom.js";
import { badge, choices, count, empty, failure, field, hint, listCard, notes, place, toolbar } from "../parts.js";
import { amended, currentProject, go, sourceAddress } from "../route.js";

/** @import {Client} from "../api.js" */
/** @import {Answer, Decisions, Note, Page} from "../types.js" */

const pageSize = 30;
const kinds = ["decision", "verdict", "summary", "signal"];

/** @param {{author?: string, written_at?: string}} record */
const byline = ({ author, written_at }) => hint([author, written_at && new Date(written_at).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" })].filter(Boolean).join(" · "));

/** @param {Note} note */
function noteCard(note) {
  const anchor = note.path ? h("a", { href: sourceAddress(note.path, note.start_line, note.end_line) }, note.anchor) : place(note.anchor);
  const tone = { attached: "good", edited: "warn" }[note.anchor_status] ?? "bad";
  return h("article.card.note", {},
    h("div", {}, badge(note.kind), h("h2", {}, note.title), h("span.grow"), byline(note)),
    h("p.prose", {}, note.body),
    (note.anchor || note.tags.length > 0) && h("div", {}, note.anchor && [anchor, badge(note.anchor_status, tone)], note.tags.map((tag) => hint(`#${tag}`))));
}

/**
 * Is a form that keeps what was typed until it is saved or cancelled, even over a reload.
 * @param {string} name
 * @param {import("../dom.js").Child[]} fields
 * @param {() => Promise<unknown>} save
 */
function editor(name, fields, save) {
  const problem = h("div");
  const done = amended({ write: "", version: "" });
  const key = `${name} ${currentProject()}`;
  const forget = () => sessionStorage.removeItem(key);
  const button = h("button.primary", {}, "Save");
  button.addEventListener("click", () => {
    button.disabled = true;
    save().then(() => (forget(), go(done)), (error) => fill(problem, failure(error))).finally(() => (button.disabled = false));
  });
  const form = h("section.card.note", {}, fields, h("div", {}, button, h("a.button", { href: done, onclick: forget }, "Cancel")), problem);
  const inputs = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("input, select, textarea")]);
  const draft = JSON.parse(sessionStorage.getItem(key) ?? "[]");
  inputs.forEach((input, i) => (input.value = draft[i] ?? input.value));
  form.addEventListener("input", () => sessionStorage.setItem(key, JSON.stringify(inputs.map((input) => input.value))));
  return form;
}

/** @param {Client} client */
function noteEditor(client) {
  const kind = h("select", { "aria-label": "Kind" }, kinds.map((name) => h("option", {}, name)));
  const title = h("input", { "aria-label": "Title", placeholder: "Title" });
  const anchor = h("input", { "aria-label": "Anchor", placeholder: "Symbol or file that it is about (optional)" });
  const body = h("textarea", { rows: 6, "aria-label": "Note", placeholder: "Note" });
  return editor("note", [h("div", {}, kind, title, anchor), body], () => client.tool("record_memory", { kind: kind.value, title: title.value, body: body.value, anchor: anchor.value }));
}

/**
 * @param {URLSearchParams} parameters
 * @param {Client} client
 * @param {string} status
 */
async function noteList(parameters, client, status) {
  const [query, offset] = [parameters.get("q") ?? "", Number(parameters.get("offset")) || 0];
  /** @type {Answer & Page & {records: Note[]}} */
  const answer = await client.tool("search_memory", { query, status, offset, limit: pageSize });
  const none = query || status !== "any" ? empty("No note matches") : empty("No notes yet", "Notes that you or an agent record stay with their symbol as the code moves.");
  return [
    parameters.has("write") ? noteEditor(client) : answer.total === 0 && none,
    ...answer.records.map(noteCard),
    answer.has_more && h("nav.chips", {}, h("a", { href: amended({ offset: offset + pageSize }) }, `${count(answer.total - offset - pageSize)} more`)),
    notes(answer.notes),
  ];
}

/**
 * Shows Markdown's headings as headings, and all else as it was typed.
 * @param {string} text
 */
function prose(text) {
  const blocks = text.split(/^(```[^]*?^```|#{1,6} .*)$/m).filter((block) => block.trim());
  return blocks.map((block) => (/^#{1,6} /.test(block) ? h("h2", {}, block.replace(/^#+ /, "")) : h(block.startsWith("```") ? "pre" : "p", {}, block.trim())));
}

/**
 * @param {Client} client
 * @param {string} text
 */
async function recordEditor(client, text) {
  const latest = async () => String((await client.tool("manage_adr", { mode: "get" })).version);
  const begunAt = h("input", { type: "hidden", value: await latest() });
  const content = h("textarea", { rows: 22, "aria-label": "Decision record", placeholder: "## Decisions" });
  content.value = text;
  return editor("record", [content, begunAt], async () => {
    const version = await latest();
    if (version === begunAt.value) return client.tool("manage_adr", { mode: "update", content: content.value });
    begunAt.value = version;
    throw new Error(`Version ${version} was written while you were editing. Save again to put your text in its place; it stays among the versions.`);
  });
}

/**
 * @param {URLSearchParams} parameters
 * @param {Client} client
 */
async function decisions(parameters, client) {
  /** @type {Decisions[]} */
  const [record, past] = await Promise.all([client.tool("manage_adr", { mode: "get", version: Number(parameters.get("version")) || undefined }), client.tool("manage_adr", { mode: "history" })]);
  if (parameters.has("write")) return [await recordEditor(client, record.content)];
  const files = (record.decision_files ?? []).map((file) => h("a.item", { href: sourceAddress(file.path) }, h("span.name", {}, file.title), place(file.path)));
  const versions = (past.history ?? []).map((old) => h("a.item", { href: amended({ version: old.version }) }, h("span.name", {}, `Version ${old.version}`), byline(old)));
  return [
    record.content ? h("article.card.note", {}, h("div", {}, badge(`version ${record.version}`), byline(record)), prose(record.content))
      : empty("No decision record yet", "It is one document for the project, of which every version is kept."),
    h("div.cards", {}, versions.length > 1 && listCard("Versions", versions), files.length > 0 && listCard("Decision files in the project", files, record.decision_files_total)),
  ];
}

/** @type {import("../parts.js").View} */
export async function notebook(main, parameters, client) {
  const tab = choices("tab", { notes: "Notes", decisions: "Decision record" });
  const status = choices("status", { any: "All", attached: "Attached", orphaned: "Orphaned" });
  const ofNotes = tab.value === "notes";
  const top = toolbar("Notes", tab.element,
    ofNotes ? [field("Search the notes", parameters.get("q") ?? "", (q) => go(amended({ q, offset: 0 }))), status.element] : h("span.grow"),
    h("a.button", { href: amended({ write: 1 }) }, ofNotes ? "New note" : "Edit"));
  fill(main, top);
  fill(main, top, h("div.page", {}, await (ofNotes ? noteList(parameters, client, status.value) : decisions(parameters, client))));
  /** @type {HTMLElement | null} */ (main.querySelector(".note :is(input, textarea)"))?.focus();
}
