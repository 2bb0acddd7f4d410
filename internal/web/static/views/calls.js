// A symbol's callers and callees. A click on one opens its own.

import { fill, h } from "../dom.js";
import { box, layered } from "../layers.js";
import { choices, count, counted, empty, field, hint, lineLegend, listCard, loader, notes, place, symbolLink, titleOf, toolbar } from "../parts.js";
import { amended, go, remember, rowAddress, sourceAddress } from "../route.js";

/** @import {Client} from "../api.js" */
/** @import {Arrow, Box} from "../layers.js" */
/** @import {Architecture, Row, Step, Trace} from "../types.js" */
/** @typedef {-1 | 1} Side callers are on the left */
/** @typedef {Awaited<ReturnType<typeof neighbours>>} Neighbours */
/** @typedef {{open: Map<string, number>, change: (key: string, limit: number) => void}} Openings how many neighbours each open box shows */

const [firstFew, mostNeighbours] = [12, 600];
const otherUses = ["CALL_REFERENCE", "USAGE", "READS", "WRITES", "THROWS", "DECORATES", "INHERITS", "IMPLEMENTS"];

/** @param {Row} [row] */
const isEndpoint = (row) => row?.label === "Route" || row?.label === "Channel";

/**
 * Reads what is open from the address: lines of "side limit name", as an object by "side name".
 * @param {string} text
 */
function parseOpen(text) {
  return new Map([...text.matchAll(/^(-?1) (\d{1,4}) (.+)$/gm)].map(([, side, limit, name]) => [`${side} ${name}`, Number(limit)]));
}

/** @param {Map<string, number>} open */
const formatOpen = (open) => [...open].map(([key, limit]) => key.replace(" ", ` ${limit} `)).join("\n");

/**
 * Asks for one side of a symbol. Proven and possible edges are asked apart, so that neither crowds out the other.
 * @param {Client} client
 * @param {string} name
 * @param {Side} side
 * @param {number} limit
 * @param {{uses: boolean, tests: boolean}} shown
 */
async function neighbours(client, name, side, limit, shown) {
  const question = { function_name: name, direction: side < 0 ? "inbound" : "outbound", depth: 1, include_tests: shown.tests };
  /** @type {Trace[]} */
  const [proven, possible] = await Promise.all([
    client.tool("trace_path", { ...question, limit, mode: "cross_service", edge_types: ["CALLS", "OBSERVED_CALLS", ...(shown.uses ? otherUses : [])] }),
    client.tool("trace_path", { ...question, limit: Math.ceil(limit / 3), edge_types: ["MAY_CALL"] }),
  ]);
  // A route or channel gives its requests whatever is asked.
  const answers = isEndpoint(proven.function) ? [proven] : [proven, possible];
  const steps = answers.flatMap((answer) => answer.callers ?? answer.callees ?? []);
  return { steps, left: answers.reduce((sum, answer) => sum + answer.callers_total + answer.callees_total, 0) - steps.length };
}

/** @param {Step} step */
function styleOf({ via, confidence = "high" }) {
  const type = via.replace(/^CROSS_/, "");
  if (type === "MAY_CALL" || confidence !== "high") return "possible";
  if (otherUses.includes(type)) return "use";
  return { CALLS: "", OBSERVED_CALLS: "", OVERRIDE: "override" }[type] ?? "request";
}

/**
 * @param {Client} client
 * @param {string} title
 * @param {Row[]} [rows] the most used functions, if left out
 * @param {number} [total]
 */
async function chooser(client, title, rows, total) {
  rows ??= /** @type {Architecture} */ (await client.tool("get_architecture", { aspects: ["hotspots"], limit: 20 })).hotspots;
  if (rows.length === 0) return empty("No calls yet", "Name a function, method or type above.");
  return h("div.page", {}, listCard(title, rows.map((row) => symbolLink(row, undefined, amended({ symbol: row.qualified_name }))), total));
}

/**
 * @param {Trace} trace
 * @param {boolean} withTests
 */
function gaps(trace, withTests) {
  const sites = (trace.unresolved ?? []).map((site) => symbolLink({ ...site, start_line: site.line }, undefined, sourceAddress(site.file_path, site.line)));
  return [
    !withTests && trace.tests_left_out > 0 && hint(`${count(trace.tests_left_out)} in tests not shown`),
    trace.unresolved_total > 0 && h("details.popup", {}, h("summary", {}, `${counted(trace.unresolved_total, "unresolved call")} of this name`), listCard("They may be callers", sites, trace.unresolved_total)),
  ];
}

/**
 * Draws again, with a box staying where it is on the screen.
 * @param {HTMLElement} body
 * @param {string} key
 * @param {() => Promise<void>} redraw
 */
async function keepInPlace(body, key, redraw) {
  const find = () => body.querySelector(`[data-box="${CSS.escape(key)}"]`) ?? body.querySelector(".start > *");
  const before = find()?.getBoundingClientRect();
  await redraw();
  const [face, frame] = [find(), body.querySelector(".layers")];
  if (!before || !frame || !(face instanceof HTMLElement)) return;
  const after = face.getBoundingClientRect();
  frame.scrollBy(after.x - before.x, after.y - before.y);
  face.focus({ preventScroll: true });
  // The new column is brought into view.
  const [room, now] = [frame.getBoundingClientRect(), face.getBoundingClientRect()];
  frame.scrollBy({ left: key.startsWith("-") ? Math.min(now.left - 330 - room.left, 0) : Math.max(now.right + 360 - room.right, 0), behavior: "smooth" });
}

/**
 * @param {Row} row
 * @param {{href: string, style: string, key?: string}} look href leads to the source. The first box has no key
 * @param {Openings} openings
 */
function symbolBox(row, { href, style, key }, { open, change }) {
  const attributes = key === undefined ? {} : {
    "data-box": key, "aria-expanded": String(open.has(key)), title: `${row.qualified_name}\nClick to open or close; with Shift, to start from here`,
    onclick: (/** @type {MouseEvent} */ event) => (event.shiftKey ? go(amended({ symbol: row.qualified_name, open: "" })) : change(key, open.has(key) ? 0 : firstFew)),
  };
  const content = { title: row.name, owner: row.parent_class, detail: row.label === "Channel" ? hint("channel") : place(`${row.file_path}:${row.start_line}`), style, attributes, href: key ? undefined : href };
  return box(content, h("a.corner", { href, title: "Show the source", "aria-label": `Source of ${titleOf(row)}` }, "‹›"));
}

/**
 * Goes outwards from a symbol on both sides, through the boxes that are open.
 * @param {Row} start
 * @param {Openings} openings
 * @param {(name: string, side: Side, limit: number) => Promise<Neighbours>} neighboursOf
 */
async function grow(start, openings, neighboursOf) {
  const { open, change } = openings;
  /** @type {Map<string, Box & {column: number}>} */
  const boxes = new Map([["start", { id: "start", column: 0, element: symbolBox(start, { href: rowAddress(start), style: "start" }, openings) }]]);
  /** @type {Arrow[]} */
  const arrows = [];
  for (const side of /** @type {Side[]} */ ([-1, 1])) {
    const idOf = (/** @type {string} */ name) => (name === start.qualified_name ? "start" : `${side} ${name}`);
    const join = (/** @type {string} */ near, /** @type {string} */ far, /** @type {string} */ style, title = "") =>
      arrows.push(side < 0 ? { from: far, to: near, style, title } : { from: near, to: far, style, title });
    const addAfter = (/** @type {string} */ near, /** @type {string} */ id, /** @type {HTMLElement} */ element) =>
      boxes.set(id, { id, element, column: (boxes.get(near)?.column ?? 0) + side });
    for (let queue = [start.qualified_name], name; (name = queue.shift()); ) {
      const key = `${side} ${name}`;
      const limit = open.get(key) ?? firstFew;
      const found = await neighboursOf(name, side, limit);
      for (const step of found.steps) {
        const [near, id] = [boxes.has(idOf(step.from)) ? idOf(step.from) : idOf(name), idOf(step.qualified_name)];
        const style = styleOf(step);
        if (!boxes.has(id)) {
          const href = side < 0 && step.via !== "OVERRIDE" && !isEndpoint(step) ? sourceAddress(step.file_path, step.line) : rowAddress(step);
          addAfter(near, id, symbolBox(step, { href, style, key: id }, openings));
          if (open.has(id)) queue.push(step.qualified_name);
        }
        join(near, id, style, `${step.via}, line ${step.line}`);
      }
      if (found.left > 0 || found.steps.length === 0) {
        const attributes = found.left > 0 && limit < mostNeighbours ? { onclick: () => change(key, Math.min(limit * 3, mostNeighbours)) } : { disabled: true };
        addAfter(idOf(name), `rest ${key}`, box({ title: found.left > 0 ? `${count(found.left)} more…` : `No known ${side < 0 ? "callers" : "callees"}`, style: "rest", attributes }));
        join(idOf(name), `rest ${key}`, "faint");
      }
    }
  }
  return { boxes: [...boxes.values()], arrows };
}

/** @type {import("../parts.js").View} */
export async function calls(main, parameters, client) {
  const symbol = parameters.get("symbol") ?? "";
  const input = field("Function, method, type or route", symbol, (name) => go(amended({ symbol: name, open: "" })));
  const edges = choices("edges", { auto: "Calls", uses: "All uses" });
  const tests = choices("tests", { no: "No tests", yes: "With tests" });
  const body = h("div.body");
  fill(main, toolbar("Calls", input, edges.element, tests.element), body);
  if (!symbol) return fill(body, await chooser(client, "Start from one of the most used functions"));
  /** @type {Trace} */
  const trace = await client.tool("trace_path", { function_name: symbol, direction: "inbound", depth: 1, limit: 12, include_tests: tests.value === "yes" });
  if (!trace.function) return fill(body, await chooser(client, `Several symbols are named ${symbol}`, trace.suggestions, trace.candidates));

  const start = trace.function;
  // What cannot be called is shown with its uses.
  const shown = { uses: edges.value === "uses" || !/^(Function|Method|Macro|File)$/.test(start.label), tests: tests.value === "yes" };
  const open = parseOpen(parameters.get("open") ?? "");
  /** @type {Map<string, Neighbours>} */
  const known = new Map();
  const load = loader(body, client);

  /**
   * Opens or closes a box.
   * @param {string} key
   * @param {number} limit zero closes
   */
  function change(key, limit) {
    if (limit > 0) open.set(key, limit);
    else open.delete(key);
    remember({ open: formatOpen(open) });
    return keepInPlace(body, key, () => load(draw));
  }

  /** @param {Client} client */
  async function draw(client) {
    const { boxes, arrows } = await grow(start, { open, change }, async (name, side, limit) => {
      const key = `${limit} ${side} ${name}`;
      const found = known.get(key) ?? (await neighbours(client, name, side, limit, shown));
      known.set(key, found);
      return found;
    });
    const legend = lineLegend(["", "proven call"], ["possible", "possible call"], ["request", "request or message"], ["override", "override"], ["use", "other use"]);
    return [layered(boxes, arrows), h("footer.toolbar", {}, legend, h("span.grow"), gaps(trace, shown.tests)), notes(trace.notes.filter((note) => !/edge_types|cross_service/.test(note)))];
  }

  await load(draw);
  body.querySelector(".start")?.scrollIntoView({ block: "center", inline: "center" });
}
