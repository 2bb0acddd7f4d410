// What the server sent of the sky, with colours.

/** Red, green and blue of the colours that folders take in turn. */
const palette = [
  [0.36, 0.62, 1], [1, 0.62, 0.28], [0.3, 0.85, 0.66], [0.95, 0.45, 0.62], [0.68, 0.56, 1],
  [0.93, 0.84, 0.38], [0.32, 0.82, 0.95], [0.62, 0.86, 0.38], [1, 0.47, 0.4], [0.88, 0.52, 0.95],
];

export class Scene {
  /**
   * @param {import("../types.js").Sky} sky
   * @param {number} distance of the eye that it was made for
   */
  constructor(sky, distance) {
    this.distance = distance;
    this.sky = sky;
    const { parents, places } = sky;
    /** Whether each body is shown by those inside it. */
    this.open = new Uint8Array(parents.length);
    for (const parent of parents) if (parent >= 0) this.open[parent] = 1;
    this.stars = this.open.length - this.open.reduce((sum, open) => sum + open, 0);
    /** The bodies from the largest to the smallest. */
    this.bySize = [...parents.keys()].sort((a, b) => places[4 * b + 3] - places[4 * a + 3]);

    // A body has its parent's colour, unless that is a large part of the sky. Siblings come in a fixed order.
    const [tones, born] = [new Uint32Array(parents.length), new Uint32Array(parents.length)];
    const projects = parents.filter((parent) => parent < 0).length;
    parents.forEach((parent, body) => {
      if (parent < 0) tones[body] = body;
      else tones[body] = tones[parent] + (projects === 1 && places[4 * parent + 3] > 0.3 ? born[parent]++ : 0);
    });
    this.colours = [...tones].map((tone) => palette[tone % palette.length]);
  }

  /**
   * Returns the edges with one end in a body, the strongest first.
   * @param {number} body
   */
  edgesAt(body) {
    const { parents, edges, crossings } = this.sky;
    const inside = new Uint8Array(parents.length);
    parents.forEach((parent, other) => (inside[other] = other === body ? 1 : (inside[parent] ?? 0)));
    const all = [...crossings, ...edges];
    const found = [];
    for (let i = 0; i < all.length; i += 3) {
      if (inside[all[i]] !== inside[all[i + 1]]) found.push({ from: all[i], to: all[i + 1], leaves: inside[all[i]] === 1 });
    }
    return found;
  }

  /**
   * Returns the path of a body's folder or file.
   * @param {number} body
   * @returns {string}
   */
  pathOf(body) {
    const { parents, kinds, names, paths } = this.sky;
    if (parents[body] < 0) return paths[body];
    const outer = this.pathOf(parents[body]);
    return kinds[parents[body]] === "File" ? outer : `${outer}${outer && "/"}${names[body]}`;
  }

  /**
   * Returns the target and distance from which a body is seen well.
   * @param {number} body
   */
  vantage(body) {
    const { places, parents, kinds } = this.sky;
    const framed = kinds[parents[body]] === "File" ? parents[body] : body;
    return [...places.slice(4 * body, 4 * body + 3), 3.2 * places[4 * framed + 3]];
  }
}
