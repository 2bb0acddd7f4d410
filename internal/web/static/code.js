// A file's lines, coloured and linked.

import { h } from "./dom.js";
import { counted, titleOf } from "./parts.js";
import { address, rowAddress, sourceAddress } from "./route.js";

/** @import {Listing} from "./types.js" */

/**
 * @param {Listing} listing
 * @param {Listing["lines"][0][0]} piece
 */
function pieceOf(listing, { t: text, s: style, to }) {
  if (!style) return text;
  if (!to) return h(`span.${style}`, {}, text);
  const target = listing.targets[to - 1];
  if (style === "definition") {
    return h("a.definition", { href: address("calls", { symbol: target.qualified_name }), title: `Callers and uses of ${titleOf(target)}` }, text);
  }
  const title = `${style === "possible" ? "Possibly " : ""}${titleOf(target)}, ${target.file_path}:${target.start_line}`;
  return h(`a.${style}`, { href: rowAddress(target), title }, text);
}

/**
 * Shows a listing with the lines from start to end marked.
 * @param {Listing} listing
 * @param {number} start
 * @param {number} end
 */
export function code(listing, start, end) {
  const rows = listing.lines.map((pieces, i) => {
    const line = listing.from + i;
    return h(`div.row.${line >= start && line <= end ? "cited" : ""}`, { "data-line": line }, pieces.map((piece) => pieceOf(listing, piece)));
  });
  const last = listing.from + rows.length - 1;
  const earlier = listing.from > 1 && h("a.further", { href: sourceAddress(listing.path, listing.from - 1) }, `↑ ${counted(listing.from - 1, "earlier line")}`);
  const later = last < listing.total_lines && h("a.further", { href: sourceAddress(listing.path, last + 1) }, `↓ ${counted(listing.total_lines - last, "later line")}`);
  return h("div.code", { tabindex: 0, role: "region", "aria-label": `Source of ${listing.path}` }, h("div", {}, earlier, rows, later));
}

/**
 * Scrolls the code within an element to its marked lines.
 * @param {Element} element
 */
export function revealCited(element) {
  const first = element.querySelector(".cited");
  if (first instanceof HTMLElement) element.querySelector(".code")?.scrollTo(0, first.offsetTop - 84);
}
