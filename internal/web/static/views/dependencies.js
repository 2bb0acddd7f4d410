// Which packages use which, as a graph or a matrix, with the uses that close a cycle in red.

import { arrowKeys, fill, h, styled } from "../dom.js";
import { box, layered } from "../layers.js";
import { badge, choices, count, counted, crumbs, empty, folderOf, hint, lineLegend, listCard, loader, notes, place, roughly, toolbar } from "../parts.js";
import { address, amended, sourceAddress } from "../route.js";

/** @import {Architecture} from "../types.js" */
/** @typedef {Architecture["packages"][0] & {level: number, short: string, href: string}} Package */
/** @typedef {Architecture["boundaries"][0] & {closes: boolean}} Use */

const mostPackages = 24;
/** The graph draws this many of each package's uses, and a few that close cycles; the matrix has them all. */
const heaviest = 2;

/**
 * @param {Architecture["boundaries"]} uses
 * @param {string} start
 */
function reachable(uses, start) {
  const found = new Set([start]);
  for (const name of found) for (const use of uses) if (use.from === name) found.add(use.to);
  return found;
}

/** @param {Use} use */
const describe = (use) => `${use.from} → ${use.to}: ${counted(use.uses, "use")}${use.through.length > 0 ? `, through ${use.through.join(", ")}` : ""}`;

/**
 * Returns the address of a query that lists what a use is made of.
 * @param {Use} use
 */
function evidenceAddress({ from, to }) {
  const within = (/** @type {string} */ node, /** @type {string} */ name) => {
    const [path, folder] = [`${node}.file_path`, name.replace(/^\.\/\*$|\*$/, "")];
    if (folderOf(name) === undefined) return `${path} = ${JSON.stringify(name)}`;
    const loose = name.endsWith("*") ? ` AND NOT substring(${path}, ${[...folder].length}) CONTAINS "/"` : "";
    return `${path} STARTS WITH ${JSON.stringify(folder)}${loose}`;
  };
  const edges = "CALLS|CALL_REFERENCE|USAGE|READS|WRITES|THROWS|INHERITS|IMPORTS";
  return address("query", { q: `MATCH (a) WHERE ${within("a", from)} AND NOT a.is_test\nMATCH (a)-[e:${edges}]->(b)\nWHERE ${within("b", to)}\nRETURN DISTINCT a, type(e) AS edge, b` });
}

/**
 * @param {Package[]} packages
 * @param {Use[]} uses heaviest first
 */
function graph(packages, uses) {
  const drawn = [
    ...packages.flatMap((p) => uses.filter((use) => use.from === p.name && !use.closes).slice(0, heaviest)),
    ...uses.filter((use) => use.closes).slice(0, 2 * heaviest),
  ];
  // Columns follow from the arrows that are drawn, which needs fewer than there are layers.
  const columns = new Map(packages.map((p) => [p.name, 0]));
  for (const p of packages.toReversed()) {
    columns.set(p.name, Math.min(0, ...drawn.filter((use) => use.from === p.name && !use.closes).map((use) => (columns.get(use.to) ?? 0) - 1)));
  }
  const boxes = packages.map((p) => ({ id: p.name, column: columns.get(p.name), element: box({ title: p.short, detail: hint(`${roughly(p.lines)} lines`), href: p.href }) }));
  const arrows = drawn.map((use) => ({ ...use, style: use.closes ? "cycle" : "uses", title: describe(use), width: 1 + 2 * Math.sqrt(use.uses / uses[0].uses) }));
  return layered(boxes, arrows, { width: 140, gap: 60, pitch: 60 });
}

/**
 * @param {Package[]} packages
 * @param {Use[]} uses heaviest first
 */
function matrix(packages, uses) {
  /**
   * @param {Package} from
   * @param {Package} to
   */
  const cell = (from, to) => {
    const use = uses.find((other) => other.from === from.name && other.to === to.name);
    if (!use) return h(`td.${from === to ? "self" : ""}`);
    const weight = Math.log(use.uses + 1) / Math.log(uses[0].uses + 1);
    const link = h("a", { href: evidenceAddress(use), tabindex: -1, "aria-label": describe(use) }, roughly(use.uses));
    return styled(h(`td.${use.closes ? "cycle" : "used"}`, { title: describe(use) }, link), { "--weight": `${10 + 45 * weight}%` });
  };
  const head = h("tr", {}, h("th", {}, hint("row uses column")), packages.map((p) => h("th", { scope: "col" }, h("span", {}, p.short))));
  const rows = packages.map((from) => h("tr", {}, h("th", { scope: "row" }, h("a", { href: from.href, title: from.name }, from.short)), packages.map((to) => cell(from, to))));
  const grid = h("table.matrix", {}, h("thead", {}, head), h("tbody", {}, rows));
  arrowKeys(grid, "a");
  return h("div.layers", {}, grid);
}

/** @param {Architecture["cycles"][0]} cycle */
function loop(cycle) {
  /** @param {string} name */
  const href = (name) => (cycle.kind === "files" ? sourceAddress(name) : cycle.kind === "calls" ? address("calls", { symbol: name }) : address("map", { path: name.replace(/^\.\/$|\/$/, "") }));
  const steps = cycle.loop.slice(0, -1).map((name) => h("a", { href: href(name), title: name }, place(name.split("::").pop() ?? name)));
  return h("div.loop", {}, badge(`${count(cycle.size)} ${cycle.kind === "calls" ? "functions" : cycle.kind}`, "bad"), cycle.size > steps.length && hint(" such as"), steps);
}

/** @type {import("../parts.js").View} */
export async function dependencies(main, parameters, client) {
  const path = parameters.get("path") ?? "";
  const form = choices("as", { matrix: "Matrix", graph: "Graph" });
  const top = toolbar("Dependencies", crumbs("dependencies", path, { as: parameters.get("as") ?? "" }), h("span.grow"), form.element);
  fill(main, top);
  /** @type {Architecture[]} */
  const [parts, ties] = await Promise.all([
    client.tool("get_architecture", { path, aspects: ["packages"], limit: mostPackages }),
    client.tool("get_architecture", { path, aspects: ["boundaries", "layers"], limit: 5000 }),
  ]);
  const levels = new Map(ties.layers.flatMap((layer) => layer.packages.map((name) => [name, layer.level])));
  let shared = parts.packages[0]?.name.replace(/[^/]*$/, "") ?? "";
  while (!parts.packages.slice(0, mostPackages / 2).every((p) => p.name.startsWith(shared) && p.name !== shared) && shared) shared = shared.replace(/[^/]*\/$/, "");
  const within = (/** @type {string} */ name) => (!name.startsWith(shared) ? `/${name}` : name.length > shared.length + 1 ? name.slice(shared.length) : name);
  const packages = parts.packages.map((p) => {
    const folder = folderOf(p.name);
    const href = folder === undefined ? sourceAddress(p.name) : p.name.endsWith("*") ? address("map", { path: folder }) : amended({ path: folder });
    return { ...p, href, level: levels.get(p.name) ?? -1, short: within(p.name) };
  }).sort((a, b) => b.level - a.level);
  const reach = new Map(packages.map((p) => [p.name, reachable(ties.boundaries, p.name)]));
  const uses = ties.boundaries.filter((use) => reach.has(use.from) && reach.has(use.to))
    .map((use) => ({ ...use, closes: (levels.get(use.to) ?? 0) > (levels.get(use.from) ?? 0) && !!reach.get(use.to)?.has(use.from) }));

  const picture = uses.length === 0 ? empty("No dependencies here", "No part of this folder uses another.") : (form.value === "graph" ? graph : matrix)(packages, uses);
  const side = h("aside.side", { "aria-label": "Cycles" });
  const cut = parts.pages.packages.has_more && `The weightiest ${packages.length} of ${count(parts.pages.packages.total)} packages. `;
  fill(main, top,
    h("div.split", {}, picture, side),
    h("footer.toolbar", {}, lineLegend(["uses", "uses"], ["cycle", "closes a cycle"]), h("span.grow"),
      hint(cut, shared && `Names are within ${shared}. `, form.value === "graph" ? "Only the heaviest uses are drawn." : "Click a name to look inside, or a number for its uses.")),
    notes(parts.notes));
  await loader(side, client)(async (client) => {
    /** @type {Architecture} */
    const { cycles, pages } = await client.tool("get_architecture", { path, aspects: ["cycles"], limit: mostPackages });
    const caveat = cycles.every((cycle) => cycle.kind !== "packages") && uses.some((use) => use.closes);
    return [listCard("Cycles", cycles.map(loop), pages.cycles.total),
      caveat && h("p.hint", {}, "No single folders import each other. The red uses close a cycle between folders taken with their subfolders, or without an import.")];
  });
}
