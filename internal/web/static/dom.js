// Building elements. Strings become text nodes, so nothing that a project holds is ever parsed as markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * Spells out the characters that would hide text or change its order.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(/[^\P{Cc}\t\n\r]|\p{Bidi_Control}/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * Replaces an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat()) {
    if (child instanceof Node) fragment.append(child);
    else if (child || child === 0) fragment.append(visible(String(child)));
  }
  element.replaceChildren(fragment);
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {string[]} classes
 * @param {Attributes} attributes
 */
function dress(element, classes, attributes) {
  for (const name of classes) if (name) element.classList.add(name);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (typeof value === "string" && (name === "title" || name === "aria-label")) element.setAttribute(name, visible(value));
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/**
 * Makes an element from "tag.class.class". A function among the attributes is a listener: onclick.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K | `${K}.${string}`} selector
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = dress(document.createElement(/** @type {K} */ (tag)), classes, attributes);
  return children.length > 0 ? fill(element, ...children) : element;
}

/**
 * Is h for SVG.
 * @param {string} selector
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(dress(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, attributes), ...children);
}

/**
 * Sets styles through the object model, as the policy forbids style attributes. Numbers are pixels.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Record<string, string | number>} styles
 */
export function styled(element, styles) {
  for (const [name, value] of Object.entries(styles)) element.style.setProperty(name, typeof value === "number" ? `${value}px` : value);
  return element;
}

/**
 * Calls back when an element gets a size and whenever that changes, until the signal fires.
 * @param {Element} element
 * @param {AbortSignal} signal
 * @param {(width: number, height: number) => void} resized
 */
export function onResize(element, signal, resized) {
  const observer = new ResizeObserver(([{ contentRect }]) => contentRect.width > 0 && resized(contentRect.width, contentRect.height));
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}

/**
 * Lets the arrow keys move the focus to the nearest of some elements in their direction.
 * @param {HTMLElement} container
 * @param {string} selector
 */
export function arrowKeys(container, selector) {
  /** @type {Record<string, number[]>} */
  const directions = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  /** @param {Element} element */
  const middle = (element) => {
    const box = element.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  container.addEventListener("keydown", (event) => {
    const direction = directions[event.key];
    if (!direction || event.altKey || event.metaKey || !(event.target instanceof Element)) return;
    const [x, y] = middle(event.target);
    let best;
    let least = Infinity;
    for (const other of container.querySelectorAll(selector)) {
      const [ox, oy] = middle(other);
      const along = (ox - x) * direction[0] + (oy - y) * direction[1];
      const cost = along + 2 * Math.abs((ox - x) * direction[1] + (oy - y) * direction[0]);
      if (along > 1 && cost < least) [best, least] = [other, cost];
    }
    if (best instanceof HTMLElement) {
      event.preventDefault();
      best.focus();
    }
  });
}
