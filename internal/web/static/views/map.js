// The code as nested rectangles, sized by lines. A click zooms in.

import { arrowKeys, fill, h, onResize, styled } from "../dom.js";
import { choices, counted, crumbs, empty, hint, notes, roughly, segments, toolbar } from "../parts.js";
import { amended, go, sourceAddress } from "../route.js";

/** @import {Cell, CodeMap} from "../types.js" */
/** @typedef {{x: number, y: number, width: number, height: number}} Rectangle */

const header = 19;
/** The largest clusters have a colour each. The others take paler shades of those in turn. */
const namedClusters = 10;

/**
 * Divides a rectangle among cells, the largest first, in rows that keep them near to square.
 * @param {Cell[]} cells
 * @param {Rectangle} whole
 */
function* squarify(cells, whole) {
  let { x, y, width, height } = whole;
  const scale = (width * height) / cells.reduce((sum, cell) => sum + cell.lines, 0);
  for (let first = 0, end = 0; first < cells.length; first = end) {
    const side = Math.min(width, height);
    let area = 0;
    for (let best = Infinity; end < cells.length; end++) {
      const next = cells[end].lines * scale;
      const squared = ((area + next) / side) ** 2;
      const worst = Math.max((cells[first].lines * scale) / squared, squared / next);
      if (worst > best) break;
      [best, area] = [worst, area + next];
    }
    const [thickness, upright] = [area / side, width >= height];
    let along = 0;
    for (const cell of cells.slice(first, end)) {
      const length = (cell.lines * scale) / thickness;
      yield { cell, at: upright ? { x, y: y + along, width: thickness, height: length } : { x: x + along, y, width: length, height: thickness } };
      along += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
}

/**
 * @param {string} colour
 * @param {CodeMap} codeMap
 * @returns {{tone: (value: number) => string, say: (value: number) => string, key: [tone: string, text: string][], title: string}}
 */
function scaleOf(colour, { clusters }) {
  if (colour === "cluster") {
    const say = (/** @type {number} */ value) => clusters[value - 1] ?? "tests and the rest";
    const tone = (/** @type {number} */ value) => (value > namedClusters ? `minor.c${1 + ((value - 1) % namedClusters)}` : `c${value}`);
    const sayInKey = (/** @type {number} */ value) => (value > namedClusters ? "smaller clusters" : say(value));
    return { title: "", tone, say, key: [...clusters.slice(0, namedClusters + 1).keys(), -1].map((i) => [tone(i + 1), sayInKey(i + 1)]) };
  }
  const [steps, title] = colour === "churn" ? [[1, 3, 10, 30, 100], "Recent commits to a file"] : [[1, 6, 11, 21, 41], "Complexity of a file's most complex function"];
  return {
    title, tone: (value) => `h${steps.filter((step) => value >= step).length}`, say: (value) => `${colour} ${value}`,
    key: [["h0", "0"], ...steps.map((step, i) => /** @type {[string, string]} */ ([`h${i + 1}`, i + 1 < steps.length ? `${step}–${steps[i + 1] - 1}` : `${step}+`]))],
  };
}

/** @type {import("../parts.js").View} */
export async function map(main, parameters, client) {
  const folder = parameters.get("path") ?? "";
  const colour = choices("colour", { cluster: "Cluster", churn: "Churn", complexity: "Complexity" });
  const top = toolbar("Map", crumbs("map", folder, { colour: parameters.get("colour") ?? "" }), h("span.grow"), colour.element);
  fill(main, top);
  /** @type {CodeMap} */
  const codeMap = await client.ask("map", { path: folder, colour: colour.value });
  if (codeMap.root.files === 0) return fill(main, top, empty("No code to map", "No file here is in a programming language."));
  const scale = scaleOf(colour.value, codeMap);
  const sheet = h("div.treemap", { "aria-label": "Map of the code" });
  const rest = `${counted(codeMap.root.lines, "line")} in ${counted(codeMap.root.files, "file")}`;
  const readout = h("span.readout", { role: "status" }, rest);

  /**
   * @param {Cell} parent
   * @param {string} prefix
   * @param {Rectangle} whole
   * @param {string} [outer] where a click on something too small to aim at leads
   * @returns {Generator<HTMLElement>}
   */
  function* tiles(parent, prefix, whole, outer) {
    for (const { cell, at } of squarify(parent.children ?? [], whole)) {
      if (at.width * at.height < 4) continue;
      const path = prefix + cell.name;
      const [named, opened] = [at.width > 38 && at.height > header - 3, cell.children && at.width > 54 && at.height > 2.4 * header];
      const href = !named && outer ? outer : cell.folder ? amended({ path }) : sourceAddress(path);
      const about = `${path}${cell.folder ? "/" : ""} · ${counted(cell.lines, "line")}${cell.folder ? ` in ${counted(cell.files, "file")}` : ""} · ${scale.say(cell.value)}`;
      const tile = h(`a.tile.${opened ? "open" : scale.tone(cell.value)}.${named && !opened && at.width > 50 && at.height > 44 ? "tall" : ""}`, { href, "aria-label": about, tabindex: outer ? -1 : 0 },
        named && `${cell.name}${cell.folder ? "/" : ""}`, opened && at.width > 150 && hint(roughly(cell.lines)));
      const [left, top] = [Math.round(at.x), Math.round(at.y)];
      yield styled(tile, { left, top, width: Math.round(at.x + at.width) - left, height: Math.round(at.y + at.height) - top });
      if (opened) yield* tiles(cell, `${path}/`, { x: at.x + 3, y: at.y + header, width: at.width - 6, height: at.height - header - 3 }, href);
    }
  }

  for (const type of ["pointerover", "focusin"]) {
    sheet.addEventListener(type, ({ target }) => target instanceof HTMLAnchorElement && fill(readout, target.ariaLabel));
  }
  sheet.addEventListener("pointerleave", () => fill(readout, rest));
  arrowKeys(sheet, ".tile[tabindex='0']");
  main.addEventListener("keydown", (event) => {
    if (event.key === "Backspace" && folder) go(amended({ path: segments(folder).slice(0, -1).join("/") }));
  });
  const legend = h("div.legend", {}, scale.title, scale.key.map(([tone, text]) => h("span", {}, h(`i.swatch.${tone}`), text)));
  fill(main, top, sheet, h("footer.toolbar.stacked", {}, readout, legend), notes(codeMap.notes));
  await new Promise((drawn) => onResize(sheet, client.signal, (width, height) => drawn(fill(sheet, [...tiles(codeMap.root, folder && `${folder}/`, { x: 0, y: 0, width, height })]))));
}
