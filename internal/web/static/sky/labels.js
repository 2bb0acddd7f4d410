// Names over the sky, and finding the body under the pointer.

import { visible } from "../dom.js";
import { project } from "./camera.js";

/** @import {View} from "./camera.js" */
/** @import {Scene} from "./scene.js" */

const [mostLabels, mostEdges] = [48, 60];
/** A body is named if its radius on the screen is this many pixels. */
const smallestNamed = 13;

/**
 * Draws the strongest edges that enter and leave a body.
 * @param {CanvasRenderingContext2D} pen
 * @param {Scene} scene
 * @param {View} view
 * @param {number} body
 */
function drawEdges(pen, scene, view, body) {
  for (const { from, to, leaves } of scene.edgesAt(body).slice(0, mostEdges)) {
    const [start, end] = [project(view, scene.sky.places, from), project(view, scene.sky.places, to)];
    if (start.scale === 0 || end.scale === 0) continue;
    pen.strokeStyle = leaves ? "#7fd0ff99" : "#ff9ec799";
    pen.beginPath();
    pen.moveTo(start.x, start.y);
    pen.lineTo(end.x, end.y);
    pen.stroke();
  }
}

/**
 * Names the largest bodies in view where their names do not collide, and marks the chosen one and its edges.
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 * @param {View} view
 * @param {number} chosen
 * @returns the bodies that were named
 */
export function drawLabels(canvas, scene, view, chosen) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { places, names, parents } = scene.sky;
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  if (chosen >= 0) drawEdges(pen, scene, view, chosen);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3.5, strokeStyle: "#070910d0" });
  /** @type {{body: number, x: number, y: number, half: number}[]} */
  const drawn = [];
  for (const body of scene.bySize) {
    if (drawn.length === mostLabels) break;
    const { x, y: middle, scale, depth } = project(view, places, body);
    const radius = places[4 * body + 3] * scale;
    if (radius < smallestNamed || radius > 0.45 * view.height || depth > 2.5 * view.distance) continue;
    const size = parents[body] < 0 ? 17 : radius > 70 ? 14 : 11.5;
    const y = middle + (scene.open[body] ? -0.55 * radius : Math.min(radius, 28) / 2 + 8);
    const text = visible(names[body]).slice(0, 40);
    const half = text.length * size * 0.29 + 8;
    if (x < half || x > view.width - half || y < 10 || y > view.height - 10) continue;
    if (drawn.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 21)) continue;
    drawn.push({ body, x, y, half });
    pen.font = `${size > 12 ? 600 : 400} ${size}px system-ui, "Liberation Sans", sans-serif`;
    pen.fillStyle = size > 12 ? "#ffffff" : "#c9d2e0";
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }
  if (chosen >= 0) {
    const { x, y, scale } = project(view, places, chosen);
    Object.assign(pen, { strokeStyle: "#ffffffb0", lineWidth: 1.25 });
    pen.beginPath();
    pen.arc(x, y, Math.max(places[4 * chosen + 3] * scale, 5), 0, 2 * Math.PI);
    pen.stroke();
  }
  return drawn.map(({ body }) => body);
}

/**
 * Returns the smallest body at a point of the screen that is large enough to aim at, or -1.
 * @param {Scene} scene
 * @param {View} view
 * @param {number} x
 * @param {number} y
 */
export function pick(scene, view, x, y) {
  const { places } = scene.sky;
  return scene.bySize.findLast((body) => {
    const at = project(view, places, body);
    const radius = places[4 * body + 3] * at.scale;
    return radius > 6 && radius < view.height && Math.hypot(at.x - x, at.y - y) < radius;
  }) ?? -1;
}
