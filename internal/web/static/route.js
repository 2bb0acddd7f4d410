// Addresses. All that a view shows follows from "#/view?name=value".

/** @import {Row} from "./types.js" */
/** @typedef {Record<string, string | number | undefined>} Parameters */

export function current() {
  const [, view = "", query = ""] = /^#\/([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { view: view || "search", parameters: new URLSearchParams(query) };
}

/** The folder of the project that the server was launched in. */
export const launchRoot = document.body.dataset.root ?? "";

export function currentProject() {
  return current().parameters.get("project") ?? launchRoot;
}

/**
 * Returns a view's address, in the project that is being shown. Empty parameters are left out.
 * @param {string} view
 * @param {Parameters} parameters
 */
export function address(view, parameters = {}) {
  const all = Object.entries({ project: current().parameters.get("project") ?? "", ...parameters });
  const query = new URLSearchParams(all.filter(([, value]) => value).map(([name, value]) => [name, String(value)]));
  return `#/${view}${query.size > 0 ? "?" : ""}${String(query).replaceAll("%2F", "/").replaceAll("%3A", ":")}`;
}

/**
 * Returns the present address with some parameters changed.
 * @param {Parameters} changes
 */
export function amended(changes) {
  const { view, parameters } = current();
  return address(view, { ...Object.fromEntries(parameters), ...changes });
}

/**
 * Records in the address what the view already shows.
 * @param {Parameters} changes
 */
export function remember(changes) {
  history.replaceState(null, "", amended(changes));
}

/**
 * Shows an address, afresh if it is the present one.
 * @param {string} hash
 */
export function go(hash) {
  const before = location.hash;
  location.hash = hash;
  if (location.hash === before) dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * @param {string} path
 * @param {number} [start]
 * @param {number} [end]
 */
export function sourceAddress(path, start, end) {
  return address("source", { path, lines: end && end !== start ? `${start}-${end}` : start });
}

/** @param {{file_path: string, method: string, path: string}} route */
export function routeAddress(route) {
  return address("calls", { symbol: `${route.file_path}::${route.method} ${route.path}` });
}

/** @param {Row} row */
export function rowAddress(row) {
  return row.start_line ? sourceAddress(row.file_path, row.start_line, row.end_line) : address("map", { path: row.file_path });
}
