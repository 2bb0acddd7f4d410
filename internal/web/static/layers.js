// A directed graph in columns, with arrows running from left to right.

import { arrowKeys, h, styled, svg } from "./dom.js";

/**
 * @typedef {object} Box
 * @property {string} id
 * @property {HTMLElement} element
 * @property {number} [column] worked out from the arrows unless every box has one
 */
/** @typedef {{from: string, to: string, style?: string, title?: string, width?: number}} Arrow */
/**
 * A place in a column, for a box or for a lane by which arrows pass between boxes. y is its middle.
 * @typedef {{element?: HTMLElement, column: number, room: number, x: number, y: number, before: Placed[], after: Placed[]}} Placed
 */

const height = 44;
const margin = 24;
const laneRoom = 10;

/**
 * Puts each box to the right of those that point at it, leaving out the arrows that close a cycle.
 * @param {Placed[]} boxes
 */
function assignColumns(boxes) {
  /** @type {Placed[]} */
  const finished = [];
  const seen = new Set();
  const visit = (/** @type {Placed} */ box) => {
    if (seen.has(box)) return;
    seen.add(box);
    box.after.forEach(visit);
    finished.push(box);
  };
  boxes.toSorted((a, b) => a.before.length - b.before.length).forEach(visit);
  const placed = new Set();
  for (const box of finished.reverse()) {
    box.column = Math.max(0, ...box.before.filter((other) => placed.has(other)).map((other) => other.column + 1));
    placed.add(box);
  }
}

/**
 * Gives an arrow a lane in each column that it crosses. Like arrows to one box share theirs.
 * @param {Placed} from
 * @param {Placed} to
 * @param {string} kind the same for arrows that may share
 * @param {number[]} numbers of the columns, in order
 * @param {Map<string, Placed>} lanes
 * @returns the way, with both its ends
 */
function wayBetween(from, to, kind, numbers, lanes) {
  const crossed = numbers.filter((column) => (column - from.column) * (to.column - column) > 0);
  if (crossed.length === 0) return [from, to];
  const way = [from, ...(from.column < to.column ? crossed : crossed.reverse()).map((column) => {
    const lane = lanes.get(`${column} ${kind}`) ?? { column, room: laneRoom, x: 0, y: 0, before: [], after: [] };
    lanes.set(`${column} ${kind}`, lane);
    return lane;
  }), to];
  from.after.splice(from.after.indexOf(to), 1);
  to.before.splice(to.before.indexOf(from), 1);
  way.slice(1).forEach((next, i) => (way[i].after.push(next), next.before.push(way[i])));
  return way;
}

/**
 * Sets what a column holds as near as can be to the mean height of its neighbours.
 * @param {Placed[]} column
 * @param {(other: Placed) => boolean} settled
 */
function settle(column, settled) {
  const wishes = column.map((box) => {
    const mean = (/** @type {Placed[]} */ near) => (near.length > 0 ? near.reduce((sum, other) => sum + other.y, 0) / near.length : box.y);
    const near = [...box.before, ...box.after];
    return { box, y: mean(near.filter(settled)), leaning: mean(near) };
  });
  // Those that would overlap join in a stack. sum adds up where each wishes the top of the stack to be.
  /** @type {{boxes: Placed[], room: number, sum: number}[]} */
  const stacks = [];
  const topOf = (/** @type {typeof stacks[0]} */ stack) => stack.sum / stack.boxes.length;
  for (const { box, y } of wishes.sort((a, b) => a.y - b.y || a.leaning - b.leaning)) {
    let stack = { boxes: [box], room: box.room, sum: y - box.room / 2 };
    for (let above; (above = stacks.at(-1)) && topOf(above) + above.room > topOf(stack); stacks.pop()) {
      stack = { boxes: [...above.boxes, ...stack.boxes], room: above.room + stack.room, sum: above.sum + stack.sum - stack.boxes.length * above.room };
    }
    stacks.push(stack);
  }
  for (const stack of stacks) {
    let top = topOf(stack);
    for (const box of stack.boxes) [box.y, top] = [top + box.room / 2, top + box.room];
  }
}

/**
 * Gives everything its height, column by column outwards from one.
 * @param {Placed[][]} columns
 * @param {number} anchor
 */
function arrange(columns, anchor) {
  const away = (/** @type {Placed} */ box) => Math.abs(box.column - anchor);
  const [first = [], ...others] = columns.toSorted((a, b) => away(a[0]) - away(b[0]));
  // The first column is set again once the others have a place.
  for (const settled of [() => false, (/** @type {Placed} */ other) => other.column !== first[0].column]) {
    settle(first, settled);
    for (const column of others) settle(column, (other) => away(other) < away(column[0]));
  }
}

/**
 * @param {Placed[]} way
 * @param {number} width of a box
 */
function curve([from, ...rest], width) {
  if (from.column === rest[0].column) {
    const [x, y1, y2] = [from.x + width, from.y, rest[0].y];
    return `M${x} ${y1 - 6}C${x + 34} ${y1 - 10} ${x + 34} ${y2 + 10} ${x + 2} ${y2 + 6}`;
  }
  const [entry, exit, gap, drop] = from.column < rest[0].column ? [0, width, -2, 0] : [width, 0, 2, 11];
  let [x, y] = [from.x + exit, from.y + drop];
  let path = `M${x} ${y}`;
  for (const next of rest) {
    const [toX, toY] = next.element ? [next.x + entry + gap, next.y + drop] : [next.x + entry, next.y];
    path += `C${(x + toX) / 2} ${y} ${(x + toX) / 2} ${toY} ${toX} ${toY}`;
    [x, y] = [next.x + exit, toY];
    if (!next.element) path += `H${x}`;
  }
  return path;
}

/**
 * Lets the mouse drag the background of a scrolling element.
 * @param {HTMLElement} element
 */
function dragToScroll(element) {
  element.addEventListener("pointermove", (event) => {
    if (event.buttons === 1 && event.pointerType === "mouse" && event.target !== element) element.scrollBy(-event.movementX, -event.movementY);
  });
}

/**
 * Draws boxes and the arrows between them. A box under the pointer or with the focus brings out its own.
 * @param {Box[]} given
 * @param {Arrow[]} arrows
 * @param {{width?: number, gap?: number, pitch?: number, anchor?: number}} options anchor is the column that the others are arranged around
 */
export function layered(given, arrows, { width = 236, gap = 64, pitch = height + 10, anchor = 0 } = {}) {
  /** @type {Map<string, Placed & Box>} */
  const byId = new Map(given.map((box) => [box.id, { column: 0, ...box, room: pitch, x: 0, y: 0, before: [], after: [] }]));
  const boxes = [...byId.values()];
  const joined = arrows.flatMap((arrow) => {
    const [from, to] = [byId.get(arrow.from), byId.get(arrow.to)];
    if (!from || !to) return [];
    from.after.push(to);
    to.before.push(from);
    return [{ arrow, from, to }];
  });
  if (given.some((box) => box.column === undefined)) assignColumns(boxes);

  const numbers = [...new Set(boxes.map((box) => box.column))].sort((a, b) => a - b);
  /** @type {Map<string, Placed>} */
  const lanes = new Map();
  const ways = joined.map(({ arrow, from, to }) => wayBetween(from, to, `${arrow.style} ${arrow.to}`, numbers, lanes));
  const all = [...boxes, ...lanes.values()];
  arrange(numbers.map((number) => all.filter((box) => box.column === number)), anchor);
  const top = Math.min(...all.map((box) => box.y)) - height / 2;
  for (const box of all) [box.x, box.y] = [margin + numbers.indexOf(box.column) * (width + gap), Math.round(margin + box.y - top)];
  for (const box of boxes) styled(box.element, { left: box.x, top: box.y - height / 2, width, height });

  const paths = joined.map(({ arrow }, i) =>
    styled(svg(`path.arrow.${arrow.style ?? ""}`, { d: curve(ways[i], width), "marker-end": "url(#head)" }, arrow.title && svg("title", {}, arrow.title)), { "--width": arrow.width ?? 1.25 }));
  const head = svg("marker", { id: "head", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" }, svg("path", { d: "M0 0L8 4L0 8z" }));
  const sheet = h("div.sheet", {}, svg("svg", { "aria-hidden": "true" }, head, paths), boxes.toSorted((a, b) => a.x - b.x || a.y - b.y).map((box) => box.element));
  styled(sheet, { width: numbers.length * (width + gap) - gap + 2 * margin, height: Math.max(0, ...all.map((box) => box.y)) + height / 2 + margin });

  const light = (/** @type {Placed | undefined} */ box) => joined.forEach(({ from, to }, i) => paths[i].classList.toggle("lit", from === box || to === box));
  for (const box of boxes) {
    for (const type of ["pointerenter", "focusin"]) box.element.addEventListener(type, () => light(box));
    for (const type of ["pointerleave", "focusout"]) box.element.addEventListener(type, () => light(undefined));
  }
  const frame = h("div.layers", {}, sheet);
  arrowKeys(frame, ".box > :first-child");
  dragToScroll(frame);
  return frame;
}

/**
 * Makes the element of a box. It is a link, or else a button. The owner of a member is cut before its name is.
 * @param {{title: string, owner?: string, detail?: import("./dom.js").Child, style?: string, href?: string, attributes?: import("./dom.js").Attributes}} content
 * @param {import("./dom.js").Child} [corner] a second control
 */
export function box({ title, owner, detail, style = "", href, attributes }, corner) {
  const name = h("span.title", {}, owner && h("span.owner", {}, owner), h("span.name", {}, owner && ".", title));
  const face = h(href ? "a" : "button", { href, title, draggable: "false", ...attributes }, name, detail);
  return h(`div.box.${style}`, {}, face, corner);
}
