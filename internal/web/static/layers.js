// A directed graph in columns, with arrows running from left to right.

import { arrowKeys, h, styled, svg } from "./dom.js";

/**
 * @typedef {object} Box
 * @property {string} id
 * @property {HTMLElement} element
 * @property {number} [column] worked out from the arrows unless every box has one
 */
/** @typedef {{from: string, to: string, style?: string, title?: string, width?: number}} Arrow */
/** @typedef {Box & {column: number, x: number, y: number, before: Placed[], after: Placed[]}} Placed */

const height = 44;
const margin = 24;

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
 * Sets a column's boxes as near as they can be to the mean height of their neighbours.
 * @param {Placed[]} column
 * @param {(other: Placed) => boolean} settled
 * @param {number} pitch
 */
function settle(column, settled, pitch) {
  const wishes = column.map((box) => {
    const near = [...box.before, ...box.after].filter(settled);
    return { box, y: near.length > 0 ? near.reduce((sum, other) => sum + other.y, 0) / near.length : box.y };
  });
  // Boxes that would overlap join in a stack, which is centred on their wishes.
  /** @type {{boxes: Placed[], sum: number}[]} */
  const stacks = [];
  const topOf = (/** @type {typeof stacks[0]} */ stack) => stack.sum / stack.boxes.length - ((stack.boxes.length - 1) * pitch) / 2;
  for (const { box, y } of wishes.sort((a, b) => a.y - b.y)) {
    let stack = { boxes: [box], sum: y };
    for (let above; (above = stacks.at(-1)) && topOf(above) + above.boxes.length * pitch > topOf(stack); stacks.pop()) {
      stack = { boxes: [...above.boxes, ...stack.boxes], sum: above.sum + stack.sum };
    }
    stacks.push(stack);
  }
  for (const stack of stacks) stack.boxes.forEach((box, i) => (box.y = topOf(stack) + i * pitch));
}

/**
 * @param {Placed} from
 * @param {Placed} to
 * @param {number} width of a box
 */
function curve(from, to, width) {
  const [y1, y2] = [from.y + height / 2, to.y + height / 2];
  if (from.column === to.column) {
    const x = from.x + width;
    return `M${x} ${y1 - 6}C${x + 34} ${y1 - 10} ${x + 34} ${y2 + 10} ${x + 2} ${y2 + 6}`;
  }
  const [x1, x2, drop] = from.column < to.column ? [from.x + width, to.x - 2, 0] : [from.x, to.x + width + 2, 11];
  const middle = (x1 + x2) / 2;
  return `M${x1} ${y1 + drop}C${middle} ${y1 + drop} ${middle} ${y2 + drop} ${x2} ${y2 + drop}`;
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
  /** @type {Map<string, Placed>} */
  const byId = new Map(given.map((box) => [box.id, { column: 0, ...box, x: 0, y: 0, before: [], after: [] }]));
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
  const away = (/** @type {number} */ column) => Math.abs(column - anchor);
  const columns = numbers.toSorted((a, b) => away(a) - away(b)).map((number) => boxes.filter((box) => box.column === number));
  const outwards = () => columns.slice(1).forEach((column) => settle(column, (other) => away(other.column) < away(column[0].column), pitch));
  // The first column is set again once the others have a place.
  for (const settled of [() => false, (/** @type {Placed} */ other) => other.column !== columns[0][0].column]) {
    settle(columns[0] ?? [], settled, pitch);
    outwards();
  }
  const top = Math.min(...boxes.map((box) => box.y));
  for (const box of boxes) {
    [box.x, box.y] = [margin + numbers.indexOf(box.column) * (width + gap), Math.round(margin + box.y - top)];
    styled(box.element, { left: box.x, top: box.y, width, height });
  }

  const paths = joined.map(({ arrow, from, to }) =>
    styled(svg(`path.arrow.${arrow.style ?? ""}`, { d: curve(from, to, width), "marker-end": "url(#head)" }, arrow.title && svg("title", {}, arrow.title)), { "--width": arrow.width ?? 1.25 }));
  const head = svg("marker", { id: "head", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" }, svg("path", { d: "M0 0L8 4L0 8z" }));
  const sheet = h("div.sheet", {}, svg("svg", { "aria-hidden": "true" }, head, paths), boxes.toSorted((a, b) => a.x - b.x || a.y - b.y).map((box) => box.element));
  styled(sheet, { width: numbers.length * (width + gap) - gap + 2 * margin, height: Math.max(0, ...boxes.map((box) => box.y)) + height + margin });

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
