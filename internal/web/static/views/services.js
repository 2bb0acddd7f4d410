// Which service calls which, and the tables of routes and channels.

import { fill, h } from "../dom.js";
import { box, layered } from "../layers.js";
import { badge, card, count, counted, empty, hint, lineLegend, notes, place, shortName, table, toolbar } from "../parts.js";
import { address, remember, routeAddress, sourceAddress } from "../route.js";

/** @import {Architecture, Channel, Route, Service} from "../types.js" */

const [mostServices, mostRoutes, mostShown, fewNames] = [150, 20000, 300, 4];

/**
 * @param {string} path
 * @param {number} line
 */
const placeLink = (path, line) => h("a.at", { href: sourceAddress(path, line) }, place(`${path}:${line}`));

/** @param {string} name a qualified one */
const nameLink = (name) => h("a.at", { href: address("calls", { symbol: name }), title: name }, place(shortName(name)));

/**
 * @param {Channel[]} channels
 * @param {number} total
 */
function channelCard(channels, total) {
  const some = (/** @type {string[]} */ names) => [names.length === 0 && hint("none known"), ...names.slice(0, fewNames).map(nameLink), names.length > fewNames && hint(`and ${count(names.length - fewNames)} more`)];
  const rows = channels.slice(0, mostShown).map((channel) => [h("a", { href: address("calls", { symbol: channel.qualified_name }) }, h("code", {}, channel.name)), channel.transport, some(channel.emitters), some(channel.listeners)]);
  return card("Channels", total, h("div.capped.long", {}, table(["Name", "Carried by", "Emitters", "Listeners"], rows)), total > rows.length && h("p.hint", {}, `and ${count(total - rows.length)} more`));
}

/**
 * @param {Service[]} all
 * @param {number} total
 */
function serviceCard(all, total) {
  const boxes = all.map((service) => {
    const [, path, start, end] = /^(.*):(\d+)-(\d+)$/s.exec(service.defined[0] ?? "") ?? [];
    const href = path ? sourceAddress(path, Number(start), Number(end)) : address("map", { path: service.folder?.replace(/^\.\/$|\/$/, "") });
    return { id: service.name, element: box({ title: service.name, detail: place(service.folder ?? service.image ?? ""), href, style: service.folder ? "" : "foreign" }) };
  });
  const calls = all.flatMap((service) => service.calls.map((call) => ({ ...call, from: service.name })));
  const arrows = calls.map(({ from, to, confidence, evidence }) => ({ from, to, style: confidence === "high" ? "" : "possible", title: `${evidence[0].by} ${evidence[0].what}` }));
  const rows = calls.map(({ from, to, confidence, evidence: [first] }) => [from, to, [hint(first.by, " "), h("code", {}, first.what)], confidence, placeLink(first.path, first.line)]);
  return card("Services", total,
    layered(boxes, arrows, { width: 172, gap: 44, pitch: 68 }),
    h("footer.toolbar", {}, lineLegend(["", "calls"], ["possible", "probably calls"]), h("span.grow"), total > all.length && hint(`The first ${all.length} are drawn.`)),
    rows.length > 0 && h("details", {}, h("summary", {}, "The evidence for each call"), table(["From", "To", "Shown by", "Confidence", "Where"], rows)));
}

/** @param {Route} route */
function routeRow(route) {
  const tone = { GET: "good", POST: "warn", PUT: "warn", PATCH: "warn", DELETE: "bad" }[route.method];
  const callers = route.callers > 0 && h("a", { href: routeAddress(route), title: route.called_by?.join("\n") }, counted(route.callers, "caller"));
  return [badge(route.method, tone), h("code", {}, route.path), route.handlers.map(nameLink), callers, placeLink(route.file_path, route.line)];
}

/**
 * @param {Route[]} routes
 * @param {number} total
 * @param {string} filter
 */
function routeCard(routes, total, filter) {
  const input = h("input", { type: "search", value: filter, placeholder: "Filter by method, path, handler or file", "aria-label": "Filter the routes" });
  const list = h("div.capped.long");
  const show = () => {
    const words = input.value.toLowerCase().split(/\s+/);
    const kept = routes.filter((route) => words.every((word) => [route.method, route.path, route.file_path, ...route.handlers].join(" ").toLowerCase().includes(word)));
    const left = Math.max(kept.length - mostShown, 0) + total - routes.length;
    fill(list, kept.length > 0 ? table(["Method", "Path", "Handler", "Callers", "Declared at"], kept.slice(0, mostShown).map(routeRow)) : empty("No route matches"),
      left > 0 && h("p.hint", {}, `and ${count(left)} more`));
  };
  input.addEventListener("input", () => (remember({ q: input.value }), show()));
  show();
  return card("Routes", total, input, list);
}

/** @type {import("../parts.js").View} */
export async function services(main, parameters, client) {
  const top = toolbar("Services");
  fill(main, top);
  /** @type {Architecture[]} */
  const [deployed, served] = await Promise.all([
    client.tool("get_architecture", { aspects: ["services"], limit: mostServices }),
    client.tool("get_architecture", { aspects: ["routes"], limit: mostRoutes }),
  ]);
  const cards = [
    deployed.services.length > 0 && serviceCard(deployed.services, deployed.pages.services.total),
    served.routes.length > 0 && routeCard(served.routes, served.pages.routes.total, parameters.get("q") ?? ""),
    served.channels.length > 0 && channelCard(served.channels, served.pages.channels.total),
  ];
  const none = empty("No routes or services", "Routes are read from web, gRPC and GraphQL code, and services from Compose, Kubernetes and Docker files.");
  fill(main, top, cards.some(Boolean) ? h("div.page", {}, cards) : none, notes([...deployed.notes, ...served.notes]));
}
