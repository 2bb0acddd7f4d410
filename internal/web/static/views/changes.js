// What the working tree's changes touch, and which tests to run.

import { fill, h } from "../dom.js";
import { box, layered } from "../layers.js";
import { badge, card, empty, field, follow, hint, lineLegend, listCard, notes, place, shortName, symbolLink, toolbar } from "../parts.js";
import { amended, go, routeAddress, rowAddress, sourceAddress } from "../route.js";

/** @import {Changes, Reached, Route, Row} from "../types.js" */

const mostDrawn = 10;

/** @param {string} level */
const toneOf = (level) => ({ low: "good", medium: "warn" })[level] ?? "bad";

/**
 * What was removed has no source left to show.
 * @param {Row & {change?: string}} row
 */
const sourceOf = (row) => row.change !== "removed" && rowAddress(row);

/**
 * Draws the way from the changed symbols to the nearest that depend on them.
 * @param {Changes} answer
 */
function impact(answer) {
  /**
   * @param {Row} row
   * @param {number} column
   */
  const boxOf = (row, column) => {
    const href = sourceOf(row) || undefined;
    const element = box({ title: row.name, owner: row.parent_class, detail: place(row.file_path), href, style: column === 0 ? "start" : "", attributes: { disabled: !href } });
    return { id: row.qualified_name, column, element };
  };
  const through = new Set(answer.impacted.map((row) => row.through));
  const boxes = answer.seed_symbols.filter((seed) => through.has(seed.qualified_name)).slice(0, mostDrawn).map((seed) => boxOf(seed, 0));
  for (const hop of [1, 2]) {
    const rows = answer.impacted.filter((row) => row.hop === hop && boxes.some(({ id }) => id === row.through));
    // Each box of the column before has its turn.
    const turn = (/** @type {Reached} */ row) => rows.filter((other) => other.through === row.through).indexOf(row);
    boxes.push(...rows.toSorted((a, b) => turn(a) - turn(b)).slice(0, mostDrawn).map((row) => boxOf(row, hop)));
  }
  const arrows = answer.impacted.map((row) => ({ from: row.through ?? "", to: row.qualified_name, title: row.via, style: /MAY_CALL|MENTIONS/.test(row.via ?? "") ? "possible" : "" }));
  return boxes.length > 1 && card("Where the changes spread first", undefined, layered(boxes, arrows, { width: 276 }),
    h("footer.toolbar", {}, lineLegend(["", "is used by"], ["possible", "may be used by, or is still named by"])));
}

/** @param {Changes["changes"][0]} file */
function fileRow(file) {
  return h(file.status === "deleted" ? "div.item" : "a.item", { href: file.status !== "deleted" && sourceAddress(file.path) },
    badge(file.status), place(file.old_path ? `${file.old_path} → ${file.path}` : file.path), h("span.added", {}, `+${file.lines_added}`), h("span.removed", {}, `−${file.lines_removed}`));
}

/** @param {Changes["seed_symbols"][0]} seed */
function seedRow(seed) {
  const risk = badge(`${seed.risk.level} risk`, toneOf(seed.risk.level));
  return symbolLink(seed, h("span.verdict", { title: seed.risk.reasons.join("; ") }, hint(seed.change), seed.risk.level !== "low" && risk), sourceOf(seed));
}

/** @param {Route} route */
function routeRow(route) {
  const callers = route.called_by?.map(shortName) ?? [];
  const about = callers.length > 0 ? `called by ${callers.join(", ")}${route.callers > callers.length ? " and others" : ""}` : route.file_path;
  return h("a.item", { href: routeAddress(route) }, badge(route.method), h("span.name", {}, route.path), h("span.readout.hint", { title: about }, about));
}

/** @param {Changes} answer */
function report(answer) {
  const { pages, risk } = answer;
  if (pages.changed_files.total === 0) return [empty("No changes", `The files are the same as in ${answer.base}.`), notes(answer.notes)];
  const companions = (answer.usually_changed_too ?? []).map((c) =>
    h("a.item", { href: sourceAddress(c.path) }, place(c.path), hint(`with ${c.with.split("/").pop()} in ${c.together} of ${c.of} commits`)));
  const routes = (answer.routes ?? []).map(routeRow);
  return h("div.page", {},
    h("div.lead", {}, h("h1", {}, "Against ", answer.base, " ", badge(`${risk.level} risk`, toneOf(risk.level))), risk.reasons.map((reason) => h("p", {}, reason))),
    h("div.cards", {},
      listCard("Changed files", answer.changes.map(fileRow), pages.changed_files.total),
      listCard("Changed symbols", answer.seed_symbols.map(seedRow), pages.seed_symbols.total)),
    impact(answer),
    h("div.cards", {},
      listCard("Impacted", answer.impacted.map((row) => symbolLink(row, hint(`hop ${row.hop}`))), pages.impacted.total),
      listCard("Tests to run", answer.tests.map((row) => symbolLink(row)), pages.tests.total),
      routes.length > 0 && listCard("Routes affected", routes, pages.routes.total),
      companions.length > 0 && listCard("Usually changed too", companions)),
    notes(answer.notes));
}

/** @type {import("../parts.js").View} */
export async function changes(main, parameters, client) {
  const since = parameters.get("since") ?? "";
  const top = toolbar("Changes", field("Since a revision or date: HEAD~3, 2 weeks ago", since, (value) => go(amended({ since: value }))));
  fill(main, top);
  await follow(main, client, () => client.tool("detect_changes", { since, limit: 60 }), (answer) => fill(main, top, report(answer)));
}
