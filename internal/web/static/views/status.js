// The state of the index, and the files that it does not wholly hold.

import { fill, h } from "../dom.js";
import { badge, bar, baseName, card, count, hint, notes, table, toolbar } from "../parts.js";
import { amended, sourceAddress } from "../route.js";

/** @import {Coverage, Status, Table} from "../types.js" */

const pageSize = 100;
/** Nobody expects a binary file to be read, so those come last. */
const gapsQuery = "MATCH (f:File) RETURN f.file_path, f.status, f.reason ORDER BY f.reason = 'binary', f.file_path";

/** @type {import("../parts.js").View} */
export async function status(main, parameters, client) {
  const offset = Number(parameters.get("offset")) || 0;
  fill(main, toolbar("Status"));
  /** @type {[Status, Coverage, Table]} */
  const [index, whole, gaps] = await Promise.all([
    client.tool("index_status"),
    client.tool("check_index_coverage", { limit: 1 }),
    client.tool("query_graph", { graph: "missed", query: gapsQuery, offset, max_rows: pageSize }),
  ]);
  const figure = (/** @type {string} */ value, /** @type {string} */ name) => h("div.card.figure", {}, h("strong", {}, value), hint(name));
  const languages = Object.entries(index.languages).sort(([, a], [, b]) => b - a);
  const depths = whole.paths[0].depths ?? {};
  const languageRows = languages.map(([name, files]) => h("div.depth", {}, bar(name, files / languages[0][1], count(files)), hint(depths[name])));
  const gapRows = /** @type {string[][]} */ (gaps.rows).map(([path, state, reason]) =>
    state === "partial" ? [h("a", { href: sourceAddress(path) }, path), badge(state, "warn"), reason] : [path, badge(state), reason]);
  fill(main,
    toolbar("Status", badge(index.state.replace("_", " "), index.state === "ready" ? "good" : "warn"), hint(index.watched ? "Edits are watched." : "Each question checks the files for edits.")),
    h("div.page", {},
      h("div.figures", {}, figure(count(index.files_indexed), `files in ${baseName(index.root)}`), figure(count(index.symbols_indexed), "symbols"), figure(count(index.edges), "edges"),
        figure(`${(index.index_bytes / 1e6).toLocaleString("en", { maximumSignificantDigits: 3 })} MB`, "of index")),
      card("Files by language", undefined, h("div.capped", { tabindex: 0 }, languageRows)),
      card("Coverage gaps", gaps.total, h("p.hint", {}, whole.paths[0].reason), gapRows.length > 0 && table(["File", "Status", "Why"], gapRows),
        h("nav.chips", {}, offset > 0 && h("a", { href: amended({ offset: Math.max(offset - pageSize, 0) }) }, "Previous"), gaps.has_more && h("a", { href: amended({ offset: offset + pageSize }) }, "Next"))),
      notes(index.notes)));
}
