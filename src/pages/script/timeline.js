// The whole round at a glance: energy or health, shots, hits and goals.

import { html, side, svg, through } from "./svg.js";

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

  const mark = (turn, kind, glyph, what) => {
    const title = `${what} on turn ${turn}`;
    const button = html("button", { type: "button", class: `mark ${kind}`, tabindex: -1, title }, glyph);
    button.style.left = `${(100 * turn) / width}%`;
    button.addEventListener("click", () => seek(turn));
    document.getElementById("marks").append(button);
  };
  for (const turn of goals) mark(turn, "goal", "◆", "Goal");
  for (const { turn, player } of hits) mark(turn, `hit ${side(player)}`, player === 0 ? "▼" : "△", "Hit");
}
