// The whole round at a glance: energy or health, shots, hits, and all else that happened.

import { html, layer, side, svg, through } from "./svg.js";

const MARKS = {
  hit: { glyph: "▼", classes: "hit dodger", what: "Hit" },
  stray: { glyph: "▽", classes: "hit dodger", what: "Stray hit" },
  fall: { glyph: "✕", classes: "hit dodger", what: "Fall" },
  return: { glyph: "△", classes: "hit shooter", what: "Hit" },
  goal: { glyph: "◆", classes: "goal", what: "Goal" },
  collision: { glyph: "✱", what: "Collision" },
  wall: { glyph: "▪", what: "Wall hit by" },
  zap: { glyph: "ϟ", what: "Inactivity zap" },
  death: { glyph: "†", what: "Death of" },
};
/** The farthest from a mark that a click still means it. */
const REACH = "8px";

/**
 * @typedef {object} Mark
 * @property {number} turn
 * @property {number} [last] The last turn, of something that went on.
 * @property {string} kind One of `MARKS`.
 * @property {number} [player] Whose it is, unless its kind says so.
 */

/** One `mark` for each stretch of the `turns` that pass `test`. */
export function stretches(turns, test, mark) {
  const marks = [];
  turns.forEach((one, turn) => {
    if (!test(one)) return;
    if (marks.at(-1)?.last === turn - 1) marks.at(-1).last = turn;
    else marks.push({ ...mark, turn, last: turn });
  });
  return marks;
}

/** A Mark for each turn in which one of so many `players` died. */
export function deaths(frames, players, isAlive) {
  const own = (_, player) =>
    stretches(frames, (frame) => !isAlive(frame, player)).map(({ turn }) => ({
      turn,
      kind: "death",
      player,
    }));
  return Array.from({ length: players }, own).flat();
}

/** Draws the timeline of `game`. A click on a mark calls `seek` with its turn. */
export function drawTimeline(game, roles, seek) {
  const { lastTurn, players, shots, hits, incidents } = game;
  const width = Math.max(lastTurn, 1);
  const turns = Array.from({ length: lastTurn + 1 }, (_, turn) => turn);
  const levels = Array.from({ length: players }, (_, player) =>
    turns.map((turn) => game.level(player, turn)),
  );
  const highest = levels.flat().reduce((a, b) => Math.max(a, b), game.fullLevel);

  const lines = levels.map((level, player) => {
    const corners = turns.filter(
      (turn) => level[turn] !== level[turn - 1] || level[turn] !== level[turn + 1],
    );
    const points = corners.map((turn) => [turn, 40 - (37 * level[turn]) / highest]);
    return svg("path", { class: `level ${side(player)}`, d: through(points) });
  });
  const ticks = [0, 1].map((player) => {
    const own = shots.filter((shot) => shot.player === player);
    const d = own.map((shot) => `M${shot.turn} ${player === 0 ? 51 : 43}v7`).join("");
    return svg("path", { class: `shots ${side(player)}`, d });
  });
  const track = document.getElementById("track");
  track.setAttribute("viewBox", `0 0 ${width} 60`);
  track.append(layer("levels", lines), ...ticks);

  const struck = hits.filter((hit) => hit.player === 0).map(({ turn, kind = "hit" }) => ({ turn, kind }));
  const returned = hits.filter((hit) => hit.player > 0).map(({ turn }) => ({ turn, kind: "return" }));
  const others = incidents.toSorted((one, other) => one.turn - other.turn);
  const rows = [others, returned, struck].filter((marks) => marks.length > 0);
  document.getElementById("marks").append(...rows.map((marks) => markRow(marks, roles, width, seek)));
}

/** Glyphs may overlap. So each has a button that reaches only halfway to its neighbours. */
function markRow(marks, roles, width, seek) {
  const percent = (turn) => `${(100 * turn) / width}%`;
  const parts = marks.flatMap(({ turn, last = turn, kind, player }, index) => {
    const { glyph, what, classes = player === undefined ? "" : side(player) } = MARKS[kind];
    const when = last > turn ? `turns ${turn} to ${last}` : `turn ${turn}`;
    const reach = (neighbour) =>
      neighbour ? `min(${REACH}, ${percent(Math.abs(neighbour.turn - turn) / 2)})` : REACH;
    const [before, after] = [marks[index - 1], marks[index + 1]].map(reach);
    const button = html("button", {
      type: "button",
      class: classes,
      tabindex: -1,
      title: [what, roles[player], "on", when].filter(Boolean).join(" "),
      style: `left: calc(${percent(turn)} - ${before}); width: calc(${before} + ${after})`,
    });
    button.addEventListener("click", () => seek(turn));
    return [
      button,
      html("i", { class: classes, style: `left: ${percent(turn)}`, "aria-hidden": true }, glyph),
    ];
  });
  return html("div", { class: "mark-row" }, ...parts);
}
