// Draws a scene with WebGL: edges as faint arcs, then bodies as glowing points. All light adds up.

/** @import {Scene} from "./scene.js" */

const vertexShader = `#version 300 es
uniform vec3 target;
uniform mat3 axes;
uniform float distance, focal;
uniform vec2 screen;
layout(location = 0) in vec4 place;
layout(location = 1) in vec4 colour;
out vec4 light;
void main() {
  vec3 seen = (place.xyz - target) * axes;
  float depth = distance - seen.z;
  gl_Position = vec4(2.0 * focal * seen.xy / screen, depth - distance / 10.0, depth);
  float size = 2.0 * place.w * focal / max(depth, 1e-9);
  gl_PointSize = clamp(size, 3.0, 44.0);
  // What is far behind the target fades, and so does what is too small for its point.
  float fade = min(1.0, 1.6 * distance / max(depth, 1e-9)) * (place.w > 0.0 ? clamp(size / 3.0, 0.55, 1.0) : 1.0);
  light = vec4(colour.rgb, colour.a * fade);
}`;

const fragmentShader = `#version 300 es
precision mediump float;
uniform bool points;
in vec4 light;
out vec4 pixel;
void main() {
  float away = points ? min(2.0 * length(gl_PointCoord - 0.5), 1.0) : 0.0;
  float core = points ? smoothstep(0.34, 0.16, away) : 0.0;
  float glow = points ? 0.75 * (1.0 - away) * (1.0 - away) : 1.0;
  pixel = vec4((light.rgb * (glow + 0.55 * core) + 0.22 * core) * light.a, 1.0);
}`;

/** Numbers in a vertex: x, y, z and radius, then red, green, blue and strength. */
const stride = 8;
const segments = 6;
const crossingColour = [1, 0.85, 0.5];

/**
 * Returns for each end of some edges how many end near it.
 * @param {number[]} places
 * @param {number[]} edges
 * @param {number} near
 */
function crowds(places, edges, near) {
  const cells = edges.map((body, i) => (i % 3 === 2 ? "" : places.slice(4 * body, 4 * body + 3).map((n) => Math.round(n / near)).join()));
  const counts = new Map();
  for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  return cells.map((cell) => counts.get(cell));
}

/**
 * Appends the segments of some edges, which bow upwards. Where many run together each is fainter, so that they do not glare.
 * @param {number[]} vertices
 * @param {Scene} scene
 * @param {number[]} edges
 * @param {number} strength
 * @param {number[]} [colour] in place of that of the ends
 */
function addArcs(vertices, { sky: { places }, colours, distance }, edges, strength, colour) {
  const crowd = crowds(places, edges, distance / 12);
  for (let i = 0; i < edges.length; i += 3) {
    const [from, to] = [edges[i], edges[i + 1]];
    const [x, y, z] = places.slice(4 * from, 4 * from + 3);
    const [dx, dy, dz] = [places[4 * to] - x, places[4 * to + 1] - y, places[4 * to + 2] - z];
    const bow = 0.5 * Math.hypot(dx, dy, dz);
    const light = (strength * (1 + Math.log10(edges[i + 2]) / 2)) / Math.max(1, Math.max(crowd[i], crowd[i + 1]) / 150) ** 0.9;
    for (let end = 1; end <= 2 * segments; end++) {
      const t = (end >> 1) / segments;
      vertices.push(x + dx * t, y + dy * t + bow * t * (1 - t), z + dz * t, 0, ...(colour ?? colours[t < 0.5 ? from : to]), light);
    }
  }
}

export class Renderer {
  #lineVertices = 0;
  #points = 0;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.program = gl.createProgram();
    for (const [type, text] of /** @type {const} */ ([[gl.VERTEX_SHADER, vertexShader], [gl.FRAGMENT_SHADER, fragmentShader]])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(`WebGL refused the shaders: ${gl.getProgramInfoLog(this.program)}`);
    gl.useProgram(this.program);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    for (const attribute of [0, 1]) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, 4, gl.FLOAT, false, 4 * stride, 16 * attribute);
    }
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_COLOR);
    gl.clearColor(0.027, 0.035, 0.06, 1);
  }

  /** @param {Scene} scene */
  load(scene) {
    const { edges, crossings, places } = scene.sky;
    /** @type {number[]} */
    const vertices = [];
    // The more edges there are, the fainter each is.
    addArcs(vertices, scene, edges, Math.min(0.4, 8 / Math.sqrt(edges.length + 1)));
    addArcs(vertices, scene, crossings, Math.min(0.7, 9 / Math.sqrt(crossings.length + 1)), crossingColour);
    this.#lineVertices = vertices.length / stride;
    scene.open.forEach((open, body) => open || vertices.push(...places.slice(4 * body, 4 * body + 4), ...scene.colours[body], 1));
    this.#points = scene.stars;
    this.gl.bufferData(this.gl.ARRAY_BUFFER, new Float32Array(vertices), this.gl.STATIC_DRAW);
  }

  /** @param {import("./camera.js").View} view */
  draw(view) {
    const { gl } = this;
    const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const uniform = (/** @type {string} */ name) => gl.getUniformLocation(this.program, name);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.uniform3fv(uniform("target"), view.target);
    gl.uniformMatrix3fv(uniform("axes"), false, view.axes);
    gl.uniform1f(uniform("distance"), view.distance);
    gl.uniform1f(uniform("focal"), (view.focal * height) / view.height);
    gl.uniform2f(uniform("screen"), width, height);
    gl.uniform1i(uniform("points"), 0);
    gl.drawArrays(gl.LINES, 0, this.#lineVertices);
    gl.uniform1i(uniform("points"), 1);
    gl.drawArrays(gl.POINTS, this.#lineVertices, this.#points);
  }
}
