// Names and bars on the field. Each goes where it covers nothing that moves, and no other.

import { svg } from "./svg.js";

/**
 * @typedef {object} Tag
 * @property {number[]} place What it belongs to.
 * @property {number} clearance How far it keeps from there.
 * @property {string} kind The classes that give it its colour.
 * @property {string} [name]
 * @property {number} [share] How full its bar is, if it has one.
 *
 * @typedef {{place: number[], radius: number}} Obstacle
 * @typedef {{left: number, top: number, width: number, height: number}} Box In pixels.
 */

const LONGEST_NAME = 20;
const NAME_HEIGHT = 15;
const BAR_HEIGHT = 4;
/** The pixels that a tag keeps from all else. */
const GAP = 2;
/** Where a tag may go, the best first: steps across and down from what it belongs to. */
const SIDES = [
  [0, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];

export class Tags {
  #ruler = document.createElement("canvas").getContext("2d");
  /** The side that each kind of tag last had. It stays there while it can, so that it does not flit about. */
  #sides = new Map();

  /** `size` is the field's, in its own units. */
  constructor(size) {
    this.size = size;
    this.#ruler.font = `600 12px ${getComputedStyle(document.body).fontFamily}`;
  }

  /** Draws `tags`, the first with the first choice. One with no room loses its name, and then its bar. */
  draw(tags, obstacles, pixel) {
    const field = { left: 0, top: 0, width: this.size[0] / pixel, height: this.size[1] / pixel };
    const taken = obstacles.map((obstacle) => around(obstacle, pixel));
    const isFree = (box) => isWithin(box, field) && !taken.some((other) => overlap(box, other));
    return tags.flatMap((tag) => {
      const owner = around({ place: tag.place, radius: tag.clearance }, pixel);
      const sides = [this.#sides.get(tag.kind) ?? SIDES[0], ...SIDES];
      for (const name of [shorten(tag.name ?? ""), ""]) {
        const size = this.#measure(name, tag.share !== undefined);
        const side = sides.find((side) => isFree(beside(owner, side, size, field)));
        if (side && size.height > 0) {
          const box = beside(owner, side, size, field);
          taken.push(box);
          this.#sides.set(tag.kind, side);
          return label({ ...tag, name }, box, pixel);
        }
      }
      return [];
    });
  }

  #measure(name, hasBar) {
    return {
      width: Math.max(hasBar ? barWidth(name) : 0, this.#ruler.measureText(name).width),
      height: (name ? NAME_HEIGHT : 0) + (hasBar ? BAR_HEIGHT : 0),
    };
  }
}

const barWidth = (name) => (name ? 36 : 20);

function shorten(name) {
  const letters = [...name];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : name;
}

function around({ place: [x, y], radius }, pixel) {
  const side = (2 * radius) / pixel;
  return { left: (x - radius) / pixel, top: (y - radius) / pixel, width: side, height: side };
}

/** A box of some size on one side of `owner`. One above or below slides along, to stay in the `field`. */
function beside(owner, [across, down], { width, height }, field) {
  const start = (from, length, step, own) =>
    from + (length - own) / 2 + step * ((length + own) / 2 + GAP + 1);
  const left = start(owner.left, owner.width, across, width);
  return {
    left: down ? Math.max(0, Math.min(left, field.width - width - GAP)) : left,
    top: start(owner.top, owner.height, down, height),
    width,
    height,
  };
}

const isWithin = ({ left, top, width, height }, field) =>
  left >= 0 && top >= 0 && left + width <= field.width && top + height <= field.height;

const overlap = (one, other) =>
  one.left < other.left + other.width + GAP &&
  other.left < one.left + one.width + GAP &&
  one.top < other.top + other.height + GAP &&
  other.top < one.top + one.height + GAP;

/** It keeps its size on any screen. */
function label({ kind, name, share }, { left, top, width, height }, pixel) {
  const bar = (part) =>
    svg("rect", {
      x: -barWidth(name) / 2,
      y: height - BAR_HEIGHT,
      width: barWidth(name) * Math.max(0, Math.min(1, part)),
      height: BAR_HEIGHT,
    });
  const parts = [
    name && svg("text", { class: "tag", y: 11 }, name),
    share !== undefined && svg("g", { class: "gauge", "data-layer": "levels" }, bar(1), bar(share)),
  ];
  const transform = `scale(${pixel}) translate(${left + width / 2} ${top})`;
  return svg("g", { class: `label ${kind}`, transform }, ...parts.filter(Boolean));
}
