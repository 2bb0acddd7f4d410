// The frame of the page: navigation, keys, theme, and showing the view that the address names.

import { Client } from "./api.js";
import { fill, h, svg, visible } from "./dom.js";
import { baseName, count, empty, failure } from "./parts.js";
import { address, current, currentProject, go, launchRoot } from "./route.js";
import { calls } from "./views/calls.js";
import { changes } from "./views/changes.js";
import { dependencies } from "./views/dependencies.js";
import { galaxy } from "./views/galaxy.js";
import { map } from "./views/map.js";
import { notebook } from "./views/notes.js";
import { query } from "./views/query.js";
import { search } from "./views/search.js";
import { services } from "./views/services.js";
import { source } from "./views/source.js";
import { status } from "./views/status.js";

/**
 * Those with an icon are in the navigation, where the digits lead to them in order.
 * @type {{name: string, title: string, show: import("./parts.js").View, icon?: string}[]}
 */
const views = [
  { name: "search", title: "Search", show: search, icon: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.3 10.3L14 14" },
  { name: "calls", title: "Calls", show: calls, icon: "M1.5 6.5h4v3h-4zM10.5 2h4v3h-4zM10.5 11h4v3h-4zM5.5 8H8M10.5 3.5H8v9h2.5" },
  { name: "map", title: "Map", show: map, icon: "M2 2h12v12H2zM8.5 2v12M8.5 7H14M2 10h6.5" },
  { name: "dependencies", title: "Dependencies", show: dependencies, icon: "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3" },
  { name: "services", title: "Services", show: services, icon: "M2 5h11M10.5 2.5L13 5l-2.5 2.5M14 11H3M5.5 8.5L3 11l2.5 2.5" },
  { name: "changes", title: "Changes", show: changes, icon: "M8 2v8M4 6h8M4 13.5h8" },
  { name: "galaxy", title: "Galaxy", show: galaxy, icon: "M8 8.5c-2 0-2-3 .5-3 3.5 0 3.5 5.5-.5 5.5-5.5 0-5.5-8.5.5-8.5 4 0 6.5 4 5 8M3 13h.1" },
  { name: "query", title: "Cypher", show: query, icon: "M2.5 4l4 4-4 4M8.5 12.5h5" },
  { name: "notes", title: "Notes", show: notebook, icon: "M3 2h10v12H3zM5.5 5.5h5M5.5 8h5M5.5 10.5h3" },
  { name: "status", title: "Status", show: status, icon: "M1.5 8.5h3l2-5.5 3 10 2-4.5h3" },
  { name: "source", title: "Source", show: source },
];
const listed = views.filter((view) => view.icon);
const digitOf = (/** @type {number} */ i) => String((i + 1) % 10);

const navigation = h("nav.views", { "aria-label": "Views" });
const projects = h("select", { "aria-label": "Project", onchange: () => go(address("search", { project: projects.value === launchRoot ? "" : projects.value })) });
const themeButton = h("button.quiet", { onclick: () => setTheme({ system: "light", light: "dark" }[theme()] ?? "system") });
let main = h("main");
let showing = new AbortController();

function theme() {
  return localStorage.getItem("theme") ?? "system";
}

/** @param {string} name */
function setTheme(name) {
  localStorage.setItem("theme", name);
  document.documentElement.dataset.theme = name;
  fill(themeButton, `Theme: ${name}`);
}

/** @param {string[]} roots */
function offerProjects(roots) {
  const shown = currentProject();
  const all = new Set([launchRoot, shown, ...[...projects.options].map((option) => option.value), ...roots]);
  fill(projects, [...all].map((root) => h("option", { value: root, title: root, selected: root === shown }, baseName(root))));
}

/** @param {{phase: string, done: number, total: number}} progress */
function indexing({ phase, done, total }) {
  const meter = h("progress", { max: total || 1, value: total > 0 && done, "aria-label": "Indexing" });
  return h("div.state", { role: "status" }, h("h2", {}, "Indexing"), meter, h("p", {}, total > 0 ? `${phase}: ${count(done)} of ${count(total)} files` : phase));
}

/**
 * Lets a link to the present address show it afresh.
 * @param {MouseEvent & {currentTarget: HTMLAnchorElement}} event
 */
function renew({ currentTarget: link }) {
  if (link.hash === location.hash) go(link.hash);
}

async function show() {
  showing.abort();
  showing = new AbortController();
  const { view: name, parameters } = current();
  const client = new Client(currentProject(), showing.signal);
  const view = views.find((other) => other.name === name);
  const focused = document.activeElement?.getAttribute("data-key");
  document.title = `${view?.title ?? "Not found"} · ${visible(baseName(client.project))} · Goshawk`;
  offerProjects([]);
  fill(navigation, listed.map((other, i) =>
    h("a", { href: address(other.name), onclick: renew, title: other.title, "aria-current": other === view && "page", "aria-keyshortcuts": digitOf(i) },
      svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: other.icon })), h("span", {}, other.title), h("kbd", { "aria-hidden": "true" }, digitOf(i)))));

  const fresh = h("main", { tabindex: -1, "aria-busy": "true", "data-view": name });
  main.replaceWith(fresh);
  (main = fresh).focus();
  try {
    await client.indexed((progress) => fill(fresh, indexing(progress)));
    if (view) await view.show(fill(fresh), parameters, client);
    else fill(fresh, empty("No such view", "Choose one from the list."));
  } catch (error) {
    fill(fresh, fresh.querySelector(".toolbar"), failure(error));
  }
  fresh.ariaBusy = null;
  // A control that led here keeps the focus.
  const again = focused && fresh.querySelector(`[data-key="${CSS.escape(focused)}"]`);
  if (again instanceof HTMLElement && document.activeElement === fresh) again.focus();
}

/** Hands the focus to the view's picture or text, so that the arrow keys move in it without a Tab first. */
function enterView() {
  const first = main.querySelector(".start:not(.page *) > *") ?? main.querySelector(".page, .code:not(.preview *), .scroll, .tile, .matrix a, .box > *, canvas[tabindex]");
  if (!(first instanceof HTMLElement)) return;
  if (first.matches(".page")) first.tabIndex = -1;
  first.focus();
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target instanceof HTMLElement && event.target.matches("input, textarea, select")) {
    if (event.key === "Escape") main.focus();
    return;
  }
  if (event.target === main && /^(Arrow|Page|Home$|End$)/.test(event.key)) return enterView();
  const view = event.key === "/" ? listed[0] : listed.find((_, i) => digitOf(i) === event.key);
  if (!view) return;
  event.preventDefault();
  const box = main.querySelector("input");
  if (view.name === "search" && current().view === "search" && box) box.select();
  else go(address(view.name));
}

history.replaceState(null, "", `/${location.hash}`);
setTheme(theme());
fill(document.body,
  h("aside.rail", {}, h("div.brand", {}, h("img", { src: "/static/icon.svg", alt: "" }), h("span", {}, "Goshawk")), projects, navigation, themeButton),
  main);
addEventListener("hashchange", show);
addEventListener("keydown", shortcut);
show();
new Client(launchRoot, new AbortController().signal).tool("list_projects", { limit: 500 }).then(
  (/** @type {{projects: {root: string}[]}} */ answer) => offerProjects(answer.projects.map((project) => project.root)),
  () => {}, // the view says what is wrong
);
