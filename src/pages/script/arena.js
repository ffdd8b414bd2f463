// A round of the arena: missiles, the dodger's nine options, and the hunters' paths.

import { flashes, html, projectile, side, svg, through, trail } from "./svg.js";
import { view } from "./viewer.js";

/** The nine options in the order of the actions, each with its arrow and its step in tiles. */
const MOVES = [
  ["stand", "•", 0, 0],
  ["north", "↑", 0, -1],
  ["north-east", "↗\ufe0e", 1, -1],
  ["east", "→", 1, 0],
  ["south-east", "↘\ufe0e", 1, 1],
  ["south", "↓", 0, 1],
  ["south-west", "↙\ufe0e", -1, 1],
  ["west", "←", -1, 0],
  ["north-west", "↖\ufe0e", -1, -1],
];

function arena({ map, tile, radius, health }, frames) {
  const centre = (cell) => cell.map((index) => (index + 0.5) * tile);
  const bodySize = (pixel) => Math.max(radius, 6 * pixel);
  const place = (player, turn) => pair(frames[turn].bodies[player].position);
  const rises = (count) =>
    frames.flatMap((frame, turn) => (frame[count] > frames[turn - 1]?.[count] ? turn : []));
  const hits = rises("hits").map((turn) => ({ turn, player: 0, place: place(0, turn) }));

  return {
    size: [map[0].length * tile, map.length * tile],
    lastTurn: frames.length - 1,
    players: frames[0].bodies.length,
    clearance: (player, pixel) => (player === 0 ? 3.3 : 1.4) * bodySize(pixel),
    fullLevel: health,
    shots: frames.flatMap(({ shots }, turn) => (shots ? { turn, player: 1 } : [])),
    hits,
    stops: hits.map((hit) => hit.turn),
    goals: rises("goals"),
    lacks: { options: !frames.some((frame) => frame.belief) },
    ground: [tiles(map, tile, /~+/g, "pit"), tiles(map, tile, /#+/g, "wall")],
    place,
    level: (player, turn) => frames[turn].bodies[player].health,
    readings(player, turn) {
      const { bodies, hits, goals } = frames[turn];
      const position = place(player, turn).map((value) => value.toFixed(2));
      const own = { health: bodies[player].health.toFixed(0), position: position.join(", ") };
      return player === 0 ? { ...own, "hits taken": `${hits}`, goals: `${goals}` } : own;
    },
    draw(turn, pixel) {
      const { bodies, missiles, power_ups, goal, belief } = frames[turn];
      const layer = (name, nodes) => svg("g", { "data-layer": name }, ...nodes);
      const path = ({ path }, player) =>
        svg("path", { class: "path", d: through([place(player, turn), ...path.map(centre)]) });
      const size = bodySize(pixel);
      showOptions(belief);
      return [
        ...power_ups.map(([cell, supply]) => powerUp(centre(cell), supply, size)),
        flag(centre(goal), size, pixel),
        layer("paths", bodies.map(path)),
        trail(0, turn, (then) => place(0, then)),
        layer("options", belief ? compass(belief, place(0, turn), size) : []),
        ...bodies.map(({ health }, player) => body(player, place(player, turn), health, size)),
        layer("missiles", [
          ...missiles.flatMap((one) => missile(one, pixel)),
          ...flashes(hits, turn, 2 * size),
        ]),
      ];
    },
  };
}

const pair = ({ x, y }) => [x, y];

/** One shape for all the runs of tiles that match. */
function tiles(map, tile, pattern, kind) {
  const run = (row) => (match) =>
    `M${match.index * tile} ${row * tile}h${match[0].length * tile}v${tile}h${-match[0].length * tile}Z`;
  const runs = map.flatMap((letters, row) => [...letters.matchAll(pattern)].map(run(row)));
  return svg("path", { class: kind, d: runs.join("") });
}

/** The dodger is round, and a hunter is a diamond. */
function body(player, place, health, r) {
  const corner = 1.3 * r;
  const diamond = `M0 ${-corner}L${corner} 0 0 ${corner} ${-corner} 0Z`;
  return svg(
    "g",
    { class: `body ${side(player)} ${health > 0 ? "" : "dead"}`, transform: `translate(${place})` },
    player === 0 ? svg("circle", { class: "hull", r }) : svg("path", { class: "hull", d: diamond }),
  );
}

function flag(place, size, pixel) {
  return svg(
    "g",
    { class: "goal", transform: `translate(${place})` },
    svg("circle", { r: 1.4 * size }),
    svg("circle", { r: 0.6 * size }),
    svg("text", { class: "tag", y: (1.4 * size) / pixel + 13, transform: `scale(${pixel})` }, "goal"),
  );
}

function powerUp(place, supply, size) {
  return svg(
    "g",
    { class: "power-up", transform: `translate(${place}) scale(${size / 7})` },
    svg("rect", { x: -8, y: -8, width: 16, height: 16, rx: 3 }),
    svg("text", { y: 4.5 }, supply === "health" ? "+" : "A"),
  );
}

function missile({ weapon, position, velocity, burst, splash_radius }, pixel) {
  const tail = [position.x - 0.8 * velocity.x, position.y - 0.8 * velocity.y];
  return [
    svg("path", { class: "flight", d: through([pair(position), pair(burst)]) }),
    svg("circle", { class: "splash", cx: burst.x, cy: burst.y, r: splash_radius }),
    projectile(1, pair(position), tail, Math.max(3, pixel * (weapon === "rocket" ? 4.5 : 2.5))),
  ];
}

/** Around the dodger, a spoke for each option that is the longer the likelier, or else a cross. */
function compass({ options, chances, chosen }, [x, y], size) {
  return MOVES.flatMap(([name, , across, down], move) => {
    if (name === "stand") return [];
    const out = (distance) => {
      const share = (distance * size) / Math.hypot(across, down);
      return [x + across * share, y + down * share];
    };
    if (options[move].struck && !chances[move]) {
      const [[cx, cy], arm] = [out(2.6), 0.45 * size];
      const d = `M${cx - arm} ${cy - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;
      return svg("path", { class: "struck", d });
    }
    const d = through([out(1.5), out(2 + 5 * Math.sqrt(chances[move]))]);
    return svg("path", { class: name === chosen ? "option chosen" : "option", d });
  });
}

/** The same in words, as a table of three by three. */
function showOptions(belief) {
  const cell = ([name, arrow, across, down], move) => {
    const [struck, chance] = [belief?.options[move].struck, belief?.chances[move]];
    const words = [struck && `✕ ${struck}`, belief && (chance || !struck) && `${Math.round(100 * chance)}%`];
    return html(
      "div",
      {
        class: `${struck ? "out" : ""} ${name === belief?.chosen ? "chosen" : ""}`,
        style: `grid-area: ${down + 2} / ${across + 2}`,
        title: name,
      },
      html("span", {}, arrow),
      html("span", {}, words.filter(Boolean).join(" ")),
    );
  };
  document.getElementById("options").replaceChildren(...MOVES.map(cell));
  document.getElementById("verdict").textContent = belief ? `chose ${belief.chosen}` : "not dodging now";
}

view(arena);
