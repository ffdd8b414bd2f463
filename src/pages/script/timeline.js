// The whole round at a glance: energy or health, shots, hits and goals.

import { html, side, svg, through } from "./svg.js";

const MARKS = {
  hit: { glyph: "▼", classes: "hit dodger", what: "Hit" },
  stray: { glyph: "▽", classes: "hit dodger", what: "Stray hit" },
  fall: { glyph: "✕", classes: "hit dodger", what: "Fall" },
  return: { glyph: "△", classes: "hit shooter", what: "Hit" },
  goal: { glyph: "◆", classes: "goal", what: "Goal" },
};
/** The farthest from a mark that a click still means it. */
const REACH = "8px";

/** Draws the timeline of `game`. A click on a mark calls `seek` with its turn. */
export function drawTimeline(game, seek) {
  const { lastTurn, players, shots, hits, goals = [] } = game;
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
  track.append(svg("g", { "data-layer": "levels" }, ...lines), ...ticks);

  // The hits on the dodger have a row to themselves.
  const struck = hits.filter((hit) => hit.player === 0).map(({ turn, kind = "hit" }) => ({ turn, kind }));
  const others = [
    ...goals.map((turn) => ({ turn, kind: "goal" })),
    ...hits.filter((hit) => hit.player > 0).map(({ turn }) => ({ turn, kind: "return" })),
  ];
  const rows = [others, struck].filter((marks) => marks.length > 0);
  document.getElementById("marks").append(...rows.map((marks) => markRow(marks, width, seek)));
}

/** Glyphs may overlap. So each has a button that reaches only halfway to its neighbours. */
function markRow(marks, width, seek) {
  const percent = (turn) => `${(100 * turn) / width}%`;
  const parts = marks.flatMap(({ turn, kind }, index) => {
    const { glyph, classes, what } = MARKS[kind];
    const reach = (neighbour) =>
      neighbour ? `min(${REACH}, ${percent(Math.abs(neighbour.turn - turn) / 2)})` : REACH;
    const [before, after] = [marks[index - 1], marks[index + 1]].map(reach);
    const button = html("button", {
      type: "button",
      class: classes,
      tabindex: -1,
      title: `${what} on turn ${turn}`,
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
