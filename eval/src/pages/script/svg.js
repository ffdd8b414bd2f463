// Making elements, and the shapes that both games draw.

const fill = (node, attributes, children) => {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
};

/** An HTML element. A string among its children is text, never markup. */
export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/** The same for SVG. */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** A group that the switch of this name shows and hides. */
export const layer = (name, nodes) => svg("g", { "data-layer": name }, ...nodes);

/** Path data through points, each `[x, y]`. */
export const through = (points) => (points.length ? `M${points.join("L")}` : "");

/** The classes that give a player its colour. `null` is a shooter, but it is not known which. */
export const side = (player) => (player === 0 ? "dodger" : `shooter shooter-${player ?? "unknown"}`);

/** Where a body was in the turns up to this one. */
export function trail(player, turn, place) {
  const first = Math.max(0, turn - 40);
  const points = Array.from({ length: turn - first + 1 }, (_, index) => place(first + index));
  return svg("path", { class: `trail ${side(player)}`, d: through(points) });
}

/** Something in flight, with a tail. */
export function projectile(player, [cx, cy], tail, r) {
  const parts = [svg("path", { d: through([tail, [cx, cy]]) }), svg("circle", { cx, cy, r })];
  return svg("g", { class: `bullet ${side(player)}` }, ...parts);
}

/** A star that fades over the turns after a hit. */
export function flashes(hits, turn, radius) {
  const lasts = 12;
  const star = ({ turn: then, place: [x, y] }) => {
    const points = Array.from({ length: 16 }, (_, index) => {
      const [angle, reach] = [(index * Math.PI) / 8, index % 2 ? radius / 2.4 : radius];
      return [x + reach * Math.sin(angle), y + reach * Math.cos(angle)];
    });
    return svg("path", { class: "flash", d: `${through(points)}Z`, opacity: 1 - (turn - then) / lasts });
  };
  return hits.filter((hit) => hit.turn <= turn && turn < hit.turn + lasts).map(star);
}
