// The whole graph in three dimensions. The server sends more detail wherever the camera comes to rest.

import { Client } from "../api.js";
import { fill, h, onResize } from "../dom.js";
import { count, counted, empty, failure, hint, lineLegend, toolbar } from "../parts.js";
import { address, go, remember, sourceAddress } from "../route.js";
import { Camera } from "../sky/camera.js";
import { drawLabels, pick } from "../sky/labels.js";
import { Renderer } from "../sky/renderer.js";
import { Scene } from "../sky/scene.js";

const restBeforeAsking = 180;

/**
 * @param {Scene} scene
 * @param {number} body
 */
function addressOf(scene, body) {
  const [kind, path] = [scene.sky.kinds[body], scene.pathOf(body)];
  if (kind === "Project" || kind === "Folder") return address("map", { path });
  return sourceAddress(path, kind === "File" ? undefined : scene.sky.lines[body]);
}

/**
 * @param {Scene} scene
 * @param {number} body
 */
function describe(scene, body) {
  const { kinds, names, lines } = scene.sky;
  const path = scene.pathOf(body);
  return /^(Project|Folder|File)$/.test(kinds[body]) ? `${path || names[body]} · ${counted(lines[body], "line")}` : `${names[body]} · ${kinds[body].toLowerCase()} at ${path}:${lines[body]}`;
}

/**
 * @param {Client} client
 * @param {Camera} camera
 */
async function sceneFor(client, camera) {
  const eye = camera.eye();
  return new Scene(await client.ask("galaxy", { eye }), eye.distance);
}

/** @type {import("../parts.js").View} */
export async function galaxy(main, parameters, client) {
  const stars = h("canvas");
  const labels = h("canvas", { tabindex: 0, role: "application", "aria-label": "Galaxy. Arrows turn, Shift and arrows move, plus and minus zoom, n picks a body, Enter flies to it." });
  const stage = h("div.sky", {}, stars, labels);
  const summary = h("span.hint", { role: "status" });
  const readout = h("span.readout");
  const top = toolbar("Galaxy", summary, h("span.grow"), h("button", { onclick: () => camera.flyTo(Camera.home) }, "Show all"));
  fill(main, top);
  const gl = stars.getContext("webgl2", { alpha: false, antialias: false });
  if (!gl) return fill(main, top, empty("This view needs WebGL 2", "The browser has it turned off. The ", h("a", { href: address("map") }, "map"), " shows the same code."));

  const renderer = new Renderer(gl);
  const camera = new Camera(parameters.get("eye"), moved);
  let scene = await sceneFor(client, camera);
  if (scene.sky.names.length === 0) return fill(main, top, empty("No code to show", "The project has no file in a programming language."));
  let [chosen, frame, rest] = [-1, 0, 0];
  let asking = new AbortController();
  /** @type {number[]} */
  let named = [];

  function draw() {
    frame = 0;
    const view = camera.view(stage.clientWidth, stage.clientHeight);
    renderer.draw(view);
    named = drawLabels(labels, scene, view, chosen);
  }

  function redraw() {
    frame ||= requestAnimationFrame(draw);
  }

  /** @param {Scene} next */
  function show(next) {
    renderer.load((scene = next));
    choose(-1);
    const { edges, crossings } = scene.sky;
    fill(summary, `${count(scene.stars)} stars and the ${count((edges.length + crossings.length) / 3)} strongest edges in view`);
  }

  /** @param {number} body */
  function choose(body) {
    chosen = body;
    fill(readout, body < 0 ? hint("Drag to turn, scroll to zoom, click to fly to a star, double-click to open it.") : h("a", { href: addressOf(scene, body) }, describe(scene, body)));
    redraw();
  }

  function moved() {
    redraw();
    clearTimeout(rest);
    rest = window.setTimeout(refine, restBeforeAsking);
  }

  let asked = JSON.stringify(camera.eye());
  async function refine() {
    if (client.signal.aborted) return;
    remember({ eye: String(camera) });
    const eye = JSON.stringify(camera.eye());
    if (eye === asked) return;
    asked = eye;
    asking.abort();
    asking = new AbortController();
    const signal = AbortSignal.any([client.signal, asking.signal]);
    summary.ariaBusy = "true";
    try {
      show(await sceneFor(new Client(client.project, signal), camera));
      summary.ariaBusy = null;
    } catch (error) {
      if (!signal.aborted) fill(main, top, failure(error));
    }
  }

  /** @param {MouseEvent} event */
  const under = (event) => pick(scene, camera.view(stage.clientWidth, stage.clientHeight), event.offsetX, event.offsetY);
  /** @param {number} body */
  const visit = (body) => body >= 0 && camera.flyTo(scene.vantage(body));
  let clicked = "";
  camera.steerWith(labels, (event) => {
    const body = under(event);
    return body < 0 ? undefined : scene.sky.places.slice(4 * body, 4 * body + 3);
  });
  labels.addEventListener("pointermove", (event) => {
    const body = event.buttons === 0 ? under(event) : chosen;
    if (body !== chosen) choose(body);
  });
  labels.addEventListener("click", (event) => {
    // The camera is already moving by a second click, so that one opens what the first one hit.
    if (event.detail > 1 && clicked) return go(clicked);
    const body = camera.dragged ? -1 : under(event);
    clicked = body < 0 ? "" : addressOf(scene, body);
    visit(body);
  });
  labels.addEventListener("keydown", (event) => {
    if (event.key === "n") choose(named[(named.indexOf(chosen) + 1) % named.length] ?? -1);
    if (event.key === "Enter") visit(chosen);
    if (event.key === "o" && chosen >= 0) go(addressOf(scene, chosen));
    if (event.key === "Home") camera.flyTo(Camera.home);
  });
  client.signal.addEventListener("abort", () => gl.getExtension("WEBGL_lose_context")?.loseContext());

  show(scene);
  fill(main, top, stage, h("footer.toolbar", {}, readout, h("span.grow"), scene.sky.crossings.length > 0 && lineLegend(["crossing", "between repositories"]),
    lineLegend(["leaves", "uses"], ["enters", "used by"])));
  labels.focus();
  await new Promise((drawn) => onResize(stage, client.signal, (width, height) => {
    for (const canvas of [stars, labels]) [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    drawn(draw());
  }));
}
