// A duel: what the dodger believed, drawn against what was true.

import { flashes, layer, projectile, side, svg, through, trail } from "./svg.js";
import { deaths, stretches } from "./timeline.js";
import { view } from "./viewer.js";

const HALF_BODY = 18;
/** How far a robot's gun and corners stand out from its middle. */
const BODY_REACH = 26;
const FULL_ENERGY = 100;
/** How far behind a wave's front its worst danger reaches. */
const DANGER_DEPTH = 46;

/** The point `distance` from a place along a heading, which is clockwise from up. */
const along = ([x, y], heading, distance) => [
  x + distance * Math.sin(heading),
  y - distance * Math.cos(heading),
];

const bulletSize = ({ power }, pixel) => Math.max(2.5 + power, 2.5 * pixel);

function duel({ field, rules, has_dodger }, frames, secondBeliefs, zaps) {
  const beliefs = [frames.map((frame) => frame.belief), secondBeliefs];
  const flip = ({ x, y }) => [x, field.y - y];
  const place = (player, turn) => flip(frames[turn].robots[player].position);
  const tail = ({ position, heading, power }) => along(flip(position), heading, -2.5 * (20 - 3 * power));
  const shots = frames.flatMap(({ turn, shots }) => shots.map(({ owner }) => ({ turn, player: owner })));
  const hits = frames.flatMap(({ turn, hits }) =>
    hits.map(({ owner, position }) => ({ turn, player: 1 - owner, place: flip(position) })),
  );
  const never = (test) => !beliefs.flat().some((belief) => belief?.waves.some(test));
  const count = (events, player, turn) =>
    events.filter((event) => event.player === player && event.turn <= turn).length;

  return {
    size: [field.x, field.y],
    lastTurn: frames.length - 1,
    players: 2,
    fullLevel: FULL_ENERGY,
    shots,
    hits,
    incidents: [
      ...stretches(frames, ({ collisions }) => collisions.some(Boolean), { kind: "collision" }),
      ...[0, 1].flatMap((player) =>
        stretches(frames, ({ hit_wall }) => hit_wall[player], { kind: "wall", player }),
      ),
      ...stretches(zaps, Boolean, { kind: "zap" }),
      ...deaths(frames, 2, ({ robots }, player) => robots[player].alive),
    ],
    stops: hits.filter((hit) => hit.player === 0 || !has_dodger).map((hit) => hit.turn),
    lacks: {
      waves: never(() => true),
      danger: never((wave) => wave.danger.length),
      reach: never((wave) => wave.reachable),
      shadows: never((wave) => wave.shadows.length),
    },
    ground: [grid(field)],
    level: (player, turn) => frames[turn].robots[player].energy,
    readings(player, turn) {
      const { position, energy } = frames[turn].robots[player];
      return {
        energy: energy.toFixed(1),
        position: `${position.x.toFixed(2)}, ${position.y.toFixed(2)}`,
        "hits taken": `${count(hits, player, turn)} of ${count(shots, 1 - player, turn)} shots`,
      };
    },
    tags: (turn, _pixel, names) =>
      frames[turn].robots.map(({ energy }, player) => ({
        place: place(player, turn),
        clearance: BODY_REACH,
        kind: side(player),
        name: names[player],
        share: energy / FULL_ENERGY,
      })),
    obstacles(turn, pixel) {
      const { robots, bullets } = frames[turn];
      const ends = (bullet) => [flip(bullet.position), tail(bullet)];
      return [
        ...robots.map((_, player) => ({ place: place(player, turn), radius: BODY_REACH })),
        ...bullets.flatMap((one) => ends(one).map((place) => ({ place, radius: bulletSize(one, pixel) }))),
      ];
    },
    draw(turn, pixel, believer) {
      const { robots, bullets } = frames[turn];
      const belief = beliefs[believer][turn];
      const waves = (belief?.waves ?? []).map((wave) => ({ ...wave, origin: flip(wave.origin) }));
      const bullet = (one) => projectile(one.owner, flip(one.position), tail(one), bulletSize(one, pixel));
      return [
        ...robots.map((_, player) => trail(player, turn, (then) => place(player, then))),
        layer("danger", waves.flatMap(danger)),
        layer("waves", waves.flatMap(front)),
        layer("reach", waves.flatMap(reach)),
        layer("shadows", waves.flatMap(shadows)),
        ...robots.map((robot, player) => tank(robot, player, place(player, turn), rules)),
        layer("bullets", [...bullets.map(bullet), ...flashes(hits, turn, 22)]),
      ];
    },
  };
}

function grid({ x: width, y: height }) {
  const lines = (length, line) =>
    Array.from({ length: Math.ceil(length / 100) - 1 }, (_, n) => line(100 * n + 100));
  const d = [...lines(width, (x) => `M${x} 0V${height}`), ...lines(height, (y) => `M0 ${y}H${width}`)];
  return svg("path", { class: "grid", d: d.join("") });
}

/** A robot, inside the outline that bullets hit: an upright square, or in Tank Royale a circle. */
function tank({ heading, gun_heading, alive }, player, place, rules) {
  const turned = (angle) => `rotate(${(angle * 180) / Math.PI})`;
  const square = { x: -HALF_BODY, y: -HALF_BODY, width: 2 * HALF_BODY, height: 2 * HALF_BODY };
  const [tag, outline] = rules === "classic" ? ["rect", square] : ["circle", { r: HALF_BODY }];
  return svg(
    "g",
    { class: `body ${side(player)} ${alive ? "" : "dead"}`, transform: `translate(${place})` },
    svg(tag, { class: "outline", ...outline }),
    svg("path", { class: "hull", d: "M-12 15V-10L-6 -16H6L12 -10V15Z", transform: turned(heading) }),
    svg("path", { class: "gun", d: "M-2 -24H2V-5.5A6 6 0 1 1 -2 -5.5Z", transform: turned(gun_heading) }),
  );
}

/** The points of a wave's front between two offsets from head-on, moved outward by `lift`. */
function arc({ origin, bearing, radius }, { low, high }, lift = 0) {
  const point = (_, step) => along(origin, bearing + low + ((high - low) * step) / 24, radius + lift);
  return Array.from({ length: 25 }, point);
}

const escapeSpan = (wave) => ({ low: -wave.escape_angle, high: wave.escape_angle });

function front(wave) {
  const [cx, cy] = wave.origin;
  return [
    svg("circle", { class: "wave", cx, cy, r: wave.radius }),
    svg("path", { class: "front", d: through(arc(wave, escapeSpan(wave))) }),
  ];
}

function danger(wave) {
  const { origin, bearing, radius, escape_angle, danger } = wave;
  if (danger.length < 2) return [];
  const depth = Math.min(DANGER_DEPTH, radius / 4);
  const crest = danger.map((value, step) =>
    along(origin, bearing + escape_angle * ((2 * step) / (danger.length - 1) - 1), radius - depth * value),
  );
  return [
    svg("path", { class: "danger", d: `${through([...arc(wave, escapeSpan(wave)), ...crest.reverse()])}Z` }),
  ];
}

function reach(wave) {
  if (!wave.reachable) return [];
  const [feet, span] = [2, 9].map((lift) => arc(wave, wave.reachable, lift));
  return [svg("path", { class: "reach", d: through([feet[0], ...span, feet.at(-1)]) })];
}

const shadows = (wave) =>
  wave.shadows.map((span) => svg("path", { class: "shadow", d: through(arc(wave, span)) }));

view(duel);
