// A round of the arena: bodies, missiles and their bursts, and the hunters' paths.

import { compass, MOVES, showOptions } from "./options.js";
import { flashes, layer, projectile, side, svg, through, trail } from "./svg.js";
import { deaths } from "./timeline.js";
import { view } from "./viewer.js";
import { wounds } from "./wounds.js";

/** The turns for which a burst stays in sight. */
const AFTERGLOW = 6;
/** From the middle of a hunter's diamond to its corner, in radii of a body. */
const CORNER = 1.3;

function arena(stage, frames) {
  const { map, tile, radius, health } = stage;
  const players = frames[0].bodies.length;
  // Several hunters each wear their number, so they need no names, and room for the digit.
  const isCrowd = players > 2;
  const bodySize = (pixel) => Math.max(radius, (isCrowd ? 7 : 6) * pixel);
  const centre = (cell) => cell.map((index) => (index + 0.5) * tile);
  const place = (player, turn) => pair(frames[turn].bodies[player].position);
  const hits = wounds(stage, frames).map((wound) => ({ ...wound, player: 0, place: place(0, wound.turn) }));
  const tells = frames.some((frame) => frame.belief);
  const pathOf = wholePaths(frames, stage.ahead);

  return {
    size: [map[0].length * tile, map.length * tile],
    lastTurn: frames.length - 1,
    players,
    fullLevel: health,
    shots: frames.flatMap(({ shots }, turn) => (shots ? { turn, player: 1 } : [])),
    hits,
    stops: hits.map((hit) => hit.turn),
    incidents: [
      ...frames.flatMap(({ goals }, turn) => (goals > frames[turn - 1]?.goals ? { turn, kind: "goal" } : [])),
      ...deaths(frames, players, ({ bodies }, player) => bodies[player].health > 0),
    ],
    lacks: { options: !tells },
    ground: [tiles(map, tile, /~+/g, "pit"), tiles(map, tile, /#+/g, "wall")],
    level: (player, turn) => frames[turn].bodies[player].health,
    readings(player, turn) {
      const frame = frames[turn];
      const position = place(player, turn).map((value) => value.toFixed(2));
      const own = { health: frame.bodies[player].health.toFixed(0), position: position.join(", ") };
      if (player > 0) return own;
      const wound = hits.findLast((hit) => hit.turn <= turn);
      const last = wound ? `turn ${wound.turn}: ${wound.story}` : "none";
      return { ...own, "hits taken": `${frame.hits}`, goals: `${frame.goals}`, "last wound": last };
    },
    tags(turn, pixel, names) {
      const { bodies, goal, belief } = frames[turn];
      const size = bodySize(pixel);
      const tag = (body, player) => ({
        place: place(player, turn),
        clearance: (player === 0 && belief ? 3.3 : CORNER) * size,
        kind: side(player),
        name: player > 0 && isCrowd ? "" : names[player],
        share: body.health / health,
      });
      return [...bodies.map(tag), { place: centre(goal), clearance: 1.4 * size, kind: "goal", name: "goal" }];
    },
    obstacles(turn, pixel) {
      const { bodies, missiles, goal } = frames[turn];
      const ends = (missile) => [pair(missile.position), tailOf(missile)];
      return [
        ...bodies.map((_, player) => ({ place: place(player, turn), radius: CORNER * bodySize(pixel) })),
        ...missiles.flatMap((one) => ends(one).map((place) => ({ place, radius: missileSize(one, pixel) }))),
        { place: centre(goal), radius: 1.4 * bodySize(pixel) },
      ];
    },
    draw(turn, pixel) {
      const { bodies, missiles, owners, power_ups, goal, belief } = frames[turn];
      const path = (_, player) => {
        const d = through([place(player, turn), ...pathOf(player, turn).map(centre)]);
        return svg("path", { class: `path ${side(player)}`, d });
      };
      const size = bodySize(pixel);
      const recent = frames.slice(Math.max(0, turn + 1 - AFTERGLOW), turn + 1).reverse();
      showOptions(frames[turn], tells);
      return [
        ...power_ups.map(([cell, supply]) => powerUp(centre(cell), supply, Math.max(radius, 6 * pixel))),
        flag(centre(goal), size),
        layer("paths", bodies.map(path)),
        trail(0, turn, (then) => place(0, then)),
        layer("options", belief ? compass(belief, place(0, turn), size) : []),
        layer("missiles", flashes(hits, turn, 2.4 * size)),
        ...bodies.map(({ health }, player) => body(player, place(player, turn), health, size, isCrowd)),
        layer("missiles", [
          ...recent.flatMap(({ bursts = [] }, age) => bursts.map((one) => burst(one, age, pixel))),
          // Recordings of the first release do not say whose a missile is.
          ...missiles.flatMap((one, index) => missile(one, owners?.[index] ?? (isCrowd ? null : 1), pixel)),
        ]),
      ];
    },
  };
}

/** A function from a body and a turn to its path. One of `ahead` cells goes on in the body's last plan. */
function wholePaths(frames, ahead) {
  const plans = frames.flatMap(({ plans = [] }, turn) => plans.map((plan) => ({ ...plan, turn })));
  return (player, turn) => {
    const { path } = frames[turn].bodies[player];
    const plan = path.length === ahead && plans.findLast((one) => one.body === player && one.turn <= turn);
    if (!plan) return path;
    const cells = [plan.start];
    for (const digit of plan.moves) {
      const [x, y] = cells.at(-1);
      const [, , across, down] = MOVES[digit];
      cells.push([x + across, y + down]);
    }
    return cells.slice(cells.findIndex(([x, y]) => x === path[0][0] && y === path[0][1]));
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
function body(player, place, health, r, isNumbered) {
  const corner = CORNER * r;
  const diamond = `M0 ${-corner}L${corner} 0 0 ${corner} ${-corner} 0Z`;
  const number = svg("text", { class: "number", y: 3.7, transform: `scale(${r / 7})` }, `${player}`);
  const hunter = [svg("path", { class: "hull", d: diamond }), ...(isNumbered ? [number] : [])];
  return svg(
    "g",
    { class: `body ${side(player)} ${health > 0 ? "" : "dead"}`, transform: `translate(${place})` },
    ...(player === 0 ? [svg("circle", { class: "hull", r })] : hunter),
  );
}

function flag(place, size) {
  const rings = [1.4, 0.6].map((share) => svg("circle", { r: share * size }));
  return svg("g", { class: "goal", transform: `translate(${place})` }, ...rings);
}

function powerUp(place, supply, size) {
  return svg(
    "g",
    { class: "power-up", transform: `translate(${place}) scale(${size / 7})` },
    svg("rect", { x: -8, y: -8, width: 16, height: 16, rx: 3 }),
    svg("text", { y: 4.5 }, supply === "health" ? "+" : "A"),
  );
}

const tailOf = ({ position, velocity }) => [position.x - 0.8 * velocity.x, position.y - 0.8 * velocity.y];

const missileSize = ({ splash_radius }, pixel) => Math.max(3, pixel * (splash_radius > 60 ? 4.5 : 2.5));

function missile(one, owner, pixel) {
  const { position, burst, splash_radius } = one;
  return [
    svg("path", { class: "flight", d: through([pair(position), pair(burst)]) }),
    svg("circle", { class: "splash", cx: burst.x, cy: burst.y, r: splash_radius }),
    projectile(owner, pair(position), tailOf(one), missileSize(one, pixel)),
  ];
}

/** A ring where a missile burst, and the last of its flight, which for a close shot is all of it. */
function burst({ owner, from, position, splash_radius }, age, pixel) {
  return svg(
    "g",
    { class: `burst ${side(owner)}`, opacity: 1 - age / AFTERGLOW },
    svg("path", { d: through([pair(from), pair(position)]) }),
    svg("circle", { cx: position.x, cy: position.y, r: Math.max(splash_radius, 3 * pixel) }),
  );
}

view(arena);
