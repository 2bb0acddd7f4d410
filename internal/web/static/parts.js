// The pieces that views are made of.

import { Client } from "./api.js";
import { fill, h, styled } from "./dom.js";
import { address, amended, current, currentProject, rowAddress } from "./route.js";

/** @import {Child} from "./dom.js" */
/** @import {Row} from "./types.js" */
/** @typedef {(main: HTMLElement, parameters: URLSearchParams, client: Client) => Promise<Element | void>} View */

/** @param {number} n */
export const count = (n) => n.toLocaleString("en");

/** @param {number} n */
export const roughly = (n) => n.toLocaleString("en", { notation: "compact", maximumSignificantDigits: n < 1000 ? 3 : 2 });

/**
 * @param {number} n
 * @param {string} noun
 */
export const counted = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {string} name a qualified one */
export const shortName = (name) => name.split(/::|\//).pop() ?? name;

/** @param {string} root */
export const baseName = (root) => root.split(/[\\/]/).pop() ?? root;

/**
 * Names a node within its file.
 * @param {Row} row
 */
export const titleOf = (row) => (row.parent_class ? `${row.parent_class}.${row.name}` : row.name);

/**
 * @param {string} title
 * @param {(Child | Child[])[]} more
 */
export const empty = (title, ...more) => h("div.state", {}, h("h2", {}, title), h("p", {}, ...more));

/** @param {unknown} error */
export function failure(error) {
  const message = error instanceof Error ? error.message : String(error);
  return h("div.state.failure", { role: "alert" }, h("h2", {}, "That did not work"), h("pre", {}, message));
}

/**
 * Returns a function that fills an element from the server. It shows that it is loading, or why
 * it failed, and abandons the question before.
 * @param {HTMLElement} element
 * @param {Client} client
 */
export function loader(element, client) {
  let last = new AbortController();
  /** @param {(client: Client) => Promise<Child | Child[]>} load */
  return async (load) => {
    last.abort();
    last = new AbortController();
    const signal = AbortSignal.any([client.signal, last.signal]);
    element.ariaBusy = "true";
    const content = await load(new Client(client.project, signal)).catch(failure);
    if (signal.aborted) return;
    fill(element, content);
    element.ariaBusy = null;
  };
}

/**
 * Draws an answer, and draws it anew if it has changed by the time that the window gets the focus back.
 * @template A
 * @param {HTMLElement} main
 * @param {Client} client
 * @param {() => Promise<A>} ask
 * @param {(answer: A) => void} draw
 */
export async function follow(main, client, ask, draw) {
  let shown = "";
  const refresh = async () => {
    const answer = await ask();
    const [text, before] = [JSON.stringify(answer), main.querySelector(".code, .page")?.scrollTop];
    if (text === shown) return;
    shown = text;
    draw(answer);
    if (document.activeElement === document.body) main.focus();
    if (before !== undefined) main.querySelector(".code, .page")?.scrollTo(0, before);
  };
  await refresh();
  const fail = (/** @type {unknown} */ error) => {
    shown = "";
    fill(main, main.querySelector(".toolbar"), failure(error));
  };
  addEventListener("focus", () => refresh().catch(fail), { signal: client.signal });
}

/**
 * @param {string} title
 * @param {(Child | Child[])[]} controls
 */
export const toolbar = (title, ...controls) => h("header.toolbar", {}, h("h1", {}, title), ...controls);

/** @param {Child[]} children */
export const hint = (...children) => h("span.hint", {}, children);

/**
 * Lists the gaps that bear on an answer.
 * @param {string[]} all
 */
export const notes = (all) => all.length > 0 && h("ul.notes", { "aria-label": "Notes" }, [...new Set(all)].map((note) => h("li", {}, note)));

/**
 * @param {string} text
 * @param {string} tone
 */
export const badge = (text, tone = "") => h(`span.badge.${tone}`, {}, text);

/**
 * Marks what kind of node something is, by its initial.
 * @param {string} label
 */
export function kindMark(label) {
  const tone = /^(func|meth|macro)/i.test(label) ? "callable" : /^(class|struct|interface|enum|type)/i.test(label) ? "type" : "";
  return h(`span.kind.${tone}`, { title: label, "aria-hidden": "true" }, label.charAt(0).toUpperCase());
}

/**
 * Shows a place so that its end survives when room is short.
 * @param {string} text
 */
export const place = (text) => h("span.place", { title: text }, h("bdi", {}, text));

/**
 * @param {Row} row
 * @param {Child} [detail]
 * @param {string | false} [href]
 */
export function symbolLink(row, detail, href = rowAddress(row)) {
  const where = row.start_line ? `${row.file_path}:${row.start_line}` : row.file_path;
  return h("a.item", { href }, kindMark(row.label), h("span.name", {}, titleOf(row)), place(where), detail);
}

/**
 * Offers the values of one parameter of the address. The first is the default.
 * @param {string} name
 * @param {Record<string, string>} labels
 */
export function choices(name, labels) {
  const values = Object.keys(labels);
  const given = current().parameters.get(name) ?? "";
  const value = values.includes(given) ? given : values[0];
  const links = values.map((other) => {
    const target = () => amended({ [name]: other === values[0] ? "" : other });
    // The address may have been amended since the link was made.
    const link = h("a", { href: target(), "data-key": `${name}=${other}`, "aria-current": other === value && "true", onclick: () => (link.href = target()) }, labels[other]);
    return link;
  });
  return { value, element: h("nav.choices", { "aria-label": name }, links) };
}

/**
 * Splits a path. The way to another member of a workspace, "../name", is one step.
 * @param {string} path
 */
export const segments = (path) => [...(path.match(/(?:\.\.\/)*[^/]+/g) ?? [])];

/**
 * Links each folder of a path to a view of it.
 * @param {string} view
 * @param {string} path
 * @param {import("./route.js").Parameters} parameters
 */
export function crumbs(view, path, parameters = {}) {
  const names = segments(path);
  const links = [baseName(currentProject()), ...names].map((name, i) => h("a", { href: address(view, { ...parameters, path: names.slice(0, i).join("/") }) }, name));
  return h("nav.crumbs", { "aria-label": "Path" }, links);
}

/**
 * @param {string} title
 * @param {number | undefined} total
 * @param {(Child | Child[])[]} children
 */
export const card = (title, total, ...children) => h("section.card", {}, h("h2", {}, title, total !== undefined && hint(count(total))), ...children);

/**
 * Is a card of rows, which says how many it leaves out.
 * @param {string} title
 * @param {Child[]} rows
 * @param {number} total
 */
export function listCard(title, rows, total = rows.length) {
  const rest = total === 0 ? "None" : total > rows.length && `and ${count(total - rows.length)} more`;
  return card(title, total, rows, rest && h("p.hint", {}, rest));
}

/**
 * @param {string[]} columns
 * @param {(Child | Child[])[][]} rows
 */
export function table(columns, rows) {
  const head = h("tr", {}, columns.map((name) => h("th", { scope: "col" }, name)));
  return h("table.rows", {}, h("thead", {}, head), h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell))))));
}

/**
 * @param {string} label
 * @param {number} share from 0 to 1
 * @param {string} figure
 * @param {string} [href]
 */
export function bar(label, share, figure, href) {
  const track = h("span.track", {}, styled(h("span"), { width: `${Math.max(share * 100, 1)}%` }));
  return h(href ? "a.bar" : "div.bar", { href }, place(label), track, hint(figure));
}

/**
 * Is a field that acts on Enter.
 * @param {string} label
 * @param {string} value
 * @param {(value: string) => void} submit
 */
export function field(label, value, submit) {
  const input = h("input", { type: "text", value, placeholder: label, "aria-label": label, spellcheck: "false", autocomplete: "off" });
  input.addEventListener("keydown", (event) => event.key === "Enter" && submit(input.value.trim()));
  return input;
}

/** @param {[mark: string, text: string][]} entries a mark is the class of a sample line */
export const lineLegend = (...entries) => h("div.legend", {}, entries.map(([mark, text]) => h("span", {}, h(`i.line.${mark}`), text)));

/** @param {string} name as the tools name a package: "folder/", "folder/*" or a file */
export const folderOf = (name) => (/\/\*?$/.test(name) ? name.replace(/^\.\/\*$|\/\*?$/, "") : undefined);
