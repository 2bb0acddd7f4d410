// A console for Cypher, with results as a table or a graph.

import { fill, h } from "../dom.js";
import { box, layered } from "../layers.js";
import { choices, count, counted, empty, hint, loader, notes, place, symbolLink, table, toolbar } from "../parts.js";
import { address, amended, go, rowAddress, sourceAddress } from "../route.js";

/** @import {Row, Table} from "../types.js" */

const mostRows = 500;
const mostBoxes = 150;

const examples = [
  { name: "Most called", text: "MATCH (f:Function|Method)<-[:CALLS]-()\nWITH f, count(*) AS callers ORDER BY callers DESC LIMIT 25\nRETURN f, callers" },
  { name: "Most complex", text: "MATCH (f:Function|Method) WHERE f.complexity > 20 AND NOT f.is_test\nRETURN f, f.complexity AS complexity, f.lines AS lines\nORDER BY complexity DESC LIMIT 25" },
  { name: "Longest files", text: "MATCH (f:File)\nRETURN f.file_path AS file_path, f.lines AS lines ORDER BY lines DESC LIMIT 25" },
  { name: "Class hierarchy", as: "graph", text: "MATCH (sub)-[e:INHERITS]->(base) WHERE NOT sub.is_test\nRETURN sub, e, base LIMIT 25" },
  { name: "Calls from main", as: "graph", text: "MATCH (m:Function {name: 'main'})-[e:CALLS]->(f)\nRETURN m, e, f LIMIT 25" },
];

/** @type {(value: any) => value is Row} */
const isNode = (value) => typeof value?.qualified_name === "string" && typeof value.label === "string" && typeof value.name === "string";

/** @type {(value: any) => value is {type: string, from: string, to: string}} */
const isEdge = (value) => typeof value?.type === "string" && typeof value.from === "string" && typeof value.to === "string";

/**
 * @param {unknown} value
 * @param {string} column
 * @returns {import("../dom.js").Child}
 */
function cell(value, column) {
  if (isNode(value)) return symbolLink({ ...value, file_path: value.file_path ?? "" });
  if (isEdge(value)) return h("code.edge", { title: `${value.from} → ${value.to}` }, value.type);
  if (value === null) return hint("null");
  if (typeof value !== "string") return h("code", {}, JSON.stringify(value));
  if (column.endsWith("file_path")) return h("a", { href: sourceAddress(value) }, value);
  return column.endsWith("qualified_name") ? h("a", { href: address("calls", { symbol: value }) }, value) : value;
}

/**
 * Draws the nodes and edges in an answer, however deep in lists, maps and paths.
 * @param {Table} answer
 */
function graph(answer) {
  /** @type {Map<string, Row>} */
  const nodes = new Map();
  /** @type {Map<string, import("../layers.js").Arrow>} */
  const arrows = new Map();
  /** @param {unknown} value */
  const gather = (value) => {
    if (isNode(value)) nodes.set(value.qualified_name, value);
    else if (isEdge(value)) arrows.set(JSON.stringify([value.from, value.type, value.to]), { from: value.from, to: value.to, title: value.type, style: value.type === "MAY_CALL" ? "possible" : "" });
    else if (value && typeof value === "object") Object.values(value).forEach(gather);
  };
  gather(answer.rows);
  const ids = [...new Set([...[...arrows.values()].flatMap(({ from, to }) => [from, to]), ...nodes.keys()])];
  if (ids.length === 0) return empty("Nothing to draw", "Return nodes and the edges between them, or a path.");
  if (ids.length > mostBoxes) answer.notes.push(`${mostBoxes} of ${count(ids.length)} nodes are drawn`);
  const boxes = ids.slice(0, mostBoxes).map((id) => {
    const row = nodes.get(id);
    const content = row ? { title: row.name, owner: row.parent_class, detail: place(row.file_path ?? ""), href: rowAddress(row) } : { title: id.split("::").pop() ?? id, href: address("calls", { symbol: id }) };
    return { id, element: box(content) };
  });
  return layered(boxes, [...arrows.values()]);
}

/** @type {import("../parts.js").View} */
export async function query(main, parameters, client) {
  const text = parameters.get("q") ?? "";
  const form = choices("as", { table: "Table", graph: "Graph" });
  const editor = h("textarea", { rows: 4, spellcheck: "false", "aria-label": "Cypher query", placeholder: "MATCH (a)-[:CALLS]->(b) RETURN a, b LIMIT 10" });
  editor.value = text;
  const run = () => go(amended({ q: editor.value.trim() }));
  editor.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run());
  const summary = h("span.hint", { role: "status" });
  const body = h("div.body");
  fill(main,
    toolbar("Cypher", h("nav.chips", { "aria-label": "Examples" }, examples.map((example) => h("a", { href: amended({ q: example.text, as: example.as }) }, example.name)))),
    h("div.console", {}, editor, h("div", {}, h("button.primary", { onclick: run }, "Run"), h("kbd", {}, "Ctrl+Enter"), summary, h("span.grow"), form.element)),
    body);
  editor.focus();
  if (!text) return fill(body, empty("Ask the graph", "Write a read-only query, or start from an example."));
  await loader(body, client)(async (client) => {
    const started = performance.now();
    /** @type {Table} */
    const answer = await client.tool("query_graph", { query: text, max_rows: mostRows });
    fill(summary, `${answer.has_more ? `${mostRows} of ` : ""}${counted(answer.total, "row")} in ${count(Math.ceil(performance.now() - started))} ms`);
    if (answer.total === 0) return [empty("No rows", "The query is valid, and nothing matches it."), notes(answer.notes)];
    if (form.value === "graph") return [graph(answer), notes(answer.notes)];
    const rows = answer.rows.map((row) => row.map((value, i) => cell(value, answer.columns[i])));
    return [h("div.scroll", { tabindex: 0 }, table(answer.columns, rows)), notes(answer.notes)];
  });
}
