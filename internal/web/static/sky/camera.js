// A camera that orbits a point.

/** @typedef {number[]} Pose the point's x, y and z, then distance, yaw and pitch */
/**
 * @typedef {object} View
 * @property {number[]} target
 * @property {number[]} axes right, up and towards the viewer, three numbers each
 * @property {number} distance
 * @property {number} focal pixels across one unit, at one unit's distance
 * @property {number} width
 * @property {number} height
 */

const flightTime = 650;
const [nearest, farthest] = [2e-5, 8];

/**
 * Returns where a point falls on the screen, and the pixels across one unit there: zero if it is behind the viewer.
 * The vertex shader does the same.
 * @param {View} view
 * @param {number[]} places
 * @param {number} body
 */
export function project({ target, axes, distance, focal, width, height }, places, body) {
  const x = places[4 * body] - target[0];
  const y = places[4 * body + 1] - target[1];
  const z = places[4 * body + 2] - target[2];
  const depth = distance - (x * axes[6] + y * axes[7] + z * axes[8]);
  const scale = depth > distance / 20 ? focal / depth : 0;
  return { x: width / 2 + (x * axes[0] + y * axes[1] + z * axes[2]) * scale, y: height / 2 - (x * axes[3] + y * axes[4] + z * axes[5]) * scale, scale, depth };
}

export class Camera {
  static home = [0, -0.08, 0, 2.45, 0.5, 0.75];
  /** Whether the pointer has moved since it was pressed. */
  dragged = false;
  #flight = 0;

  /**
   * @param {string | null} text what toString gave
   * @param {() => void} moved
   */
  constructor(text, moved) {
    const given = text?.split("_").map(Number) ?? [];
    this.pose = given.length === 6 && given.every(Number.isFinite) && given[3] > 0 ? given : [...Camera.home];
    this.moved = moved;
  }

  toString() {
    return this.pose.map((n) => Number(n.toPrecision(6))).join("_");
  }

  /** Is what the server needs to know. */
  eye() {
    const [x, y, z, distance] = this.pose;
    return { x, y, z, distance };
  }

  /**
   * @param {number} width
   * @param {number} height
   * @returns {View}
   */
  view(width, height) {
    const [x, y, z, distance, yaw, pitch] = this.pose;
    const [sy, cy, sp, cp] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
    return { target: [x, y, z], axes: [cy, 0, -sy, -sy * sp, cp, -cy * sp, sy * cp, sp, cy * cp], distance, focal: Math.min(1.3 * height, width), width, height };
  }

  /** @param {Pose} pose */
  #set(pose) {
    cancelAnimationFrame(this.#flight);
    this.pose = pose.with(3, Math.min(Math.max(pose[3], nearest), farthest)).with(5, Math.min(Math.max(pose[5], -1.5), 1.5));
    this.moved();
  }

  /** @param {number[]} pose its angles may be left out */
  flyTo(pose) {
    const [from, to, started] = [this.pose, [...pose, ...this.pose.slice(pose.length)], performance.now()];
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const step = () => {
      const t = still ? 1 : Math.min((performance.now() - started) / flightTime, 1);
      const eased = t * t * (3 - 2 * t);
      // Distance changes by equal factors, and the target keeps pace so that it stays in view.
      const distance = from[3] * (to[3] / from[3]) ** eased;
      const share = Math.abs(to[3] / from[3] - 1) > 0.01 ? (distance - from[3]) / (to[3] - from[3]) : eased;
      this.#set(from.map((n, i) => (i === 3 ? distance : n + (to[i] - n) * share)));
      if (t < 1) this.#flight = requestAnimationFrame(step);
    };
    step();
  }

  /**
   * @param {number} right in pixels
   * @param {number} down
   * @param {boolean} slides moves the target rather than turning round it
   * @param {HTMLElement} element
   */
  #drag(right, down, slides, element) {
    const { axes, distance, focal } = this.view(element.clientWidth, element.clientHeight);
    if (slides) this.#set(this.pose.map((n, i) => (i < 3 ? n + ((axes[3 + i] * down - axes[i] * right) * distance) / focal : n)));
    else this.#set(this.pose.with(4, this.pose[4] - right / 200).with(5, this.pose[5] + down / 200));
  }

  /**
   * @param {number} factor
   * @param {number[]} towards the point that stays where it is on the screen
   */
  #zoom(factor, towards = this.pose) {
    this.#set(this.pose.map((n, i) => (i < 3 ? towards[i] + (n - towards[i]) * factor : i === 3 ? n * factor : n)));
  }

  /**
   * @param {HTMLElement} element
   * @param {(event: MouseEvent) => number[] | undefined} pointAt
   */
  steerWith(element, pointAt) {
    let travelled = 0;
    element.addEventListener("pointerdown", (event) => {
      [travelled, this.dragged] = [0, false];
      element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", (event) => {
      if (event.buttons === 0) return;
      this.dragged = (travelled += Math.hypot(event.movementX, event.movementY)) > 4;
      this.#drag(event.movementX, event.movementY, event.shiftKey || event.buttons > 1, element);
    });
    element.addEventListener("contextmenu", (event) => event.preventDefault());
    element.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#zoom(Math.exp(Math.min(Math.max(event.deltaY, -150), 150) / 500), event.deltaY < 0 ? pointAt(event) : undefined);
    }, { passive: false });
    element.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const step = { ArrowLeft: [30, 0], ArrowRight: [-30, 0], ArrowUp: [0, 30], ArrowDown: [0, -30] }[event.key];
      const factor = { "+": 0.75, "=": 0.75, "-": 1 / 0.75 }[event.key];
      if (step) this.#drag(step[0], step[1], event.shiftKey, element);
      else if (factor) this.#zoom(factor);
      else return;
      event.preventDefault();
    });
  }
}
