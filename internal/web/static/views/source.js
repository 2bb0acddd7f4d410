// A file at the cited lines, with its outline.

import { code, revealCited } from "../code.js";
import { arrowKeys, fill, h, styled } from "../dom.js";
import { counted, crumbs, empty, follow, hint, kindMark, notes } from "../parts.js";
import { address, sourceAddress } from "../route.js";

/** A longer file is shown in part. */
const reach = 1000;

/**
 * @param {HTMLElement} main
 * @param {import("../types.js").Listing} listing
 * @param {number} start
 * @param {number} end
 */
function draw(main, listing, start, end) {
  const { path } = listing;
  if (start > listing.total_lines) listing.notes.push(`the file has no line ${start}`);

  const enclosing = listing.outline.findLast((heading) => heading.start_line <= start && heading.end_line >= start);
  const outline = h("nav.outline", { "aria-label": "Outline" }, listing.outline.map((heading) => {
    const href = sourceAddress(path, heading.start_line, heading.end_line);
    const link = h("a.item", { href, title: heading.name, "data-key": href, "aria-current": heading === enclosing && "true" }, kindMark(heading.label), h("span.name", {}, heading.name));
    return styled(link, { "padding-left": 10 + 14 * Math.min(heading.depth, 5) });
  }));
  arrowKeys(outline, "a");
  const trail = crumbs("map", path);
  trail.lastElementChild?.setAttribute("href", sourceAddress(path));
  const callers = enclosing && h("a.button", { href: address("calls", { symbol: `${path}:${enclosing.start_line}` }) }, `Callers of ${enclosing.name}`);
  fill(main,
    h("header.toolbar", {}, trail, hint(`${listing.language}, ${counted(listing.total_lines, "line")}`), h("span.grow"), callers),
    h("div.split", {}, listing.total_lines > 0 ? code(listing, start, end) : empty("This file is empty"), listing.outline.length > 0 && outline),
    notes(listing.notes));
  revealCited(main);
  outline.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
}

/** @type {import("../parts.js").View} */
export async function source(main, parameters, client) {
  const path = parameters.get("path") ?? "";
  const [start = 0, end = start] = (parameters.get("lines")?.match(/\d{1,9}/g) ?? []).map(Number);
  if (!path) return fill(main, empty("No file is open", h("a", { href: address("search") }, "Search"), " for one, or pick it from the ", h("a", { href: address("map") }, "map"), "."));
  const from = start < 1.5 * reach ? 1 : start - reach;
  await follow(main, client, () => client.ask("listing", { path, from, to: from + 2 * reach }), (listing) => draw(main, listing, start, end));
}
