// The replay page, for either game: it draws the turn that the player is at, and wires the controls.

import { Player } from "./player.js";
import { html, side, svg } from "./svg.js";
import { drawTimeline } from "./timeline.js";

/**
 * @typedef {object} Game One round. Player 0 is the dodger, and places are `[x, y]` with y down.
 * @property {number[]} size The field's width and height.
 * @property {number} lastTurn
 * @property {number} players
 * @property {(player: number, pixel: number) => number} clearance How far a name keeps from its body.
 * @property {number} fullLevel The energy or health that a player starts with.
 * @property {{turn: number, player: number}[]} shots By who fired.
 * @property {{turn: number, player: number}[]} hits By who was hit.
 * @property {number[]} stops The turns that "Next hit" goes to.
 * @property {number[]} [goals]
 * @property {Object<string, boolean>} lacks The layers that have nothing to show.
 * @property {SVGElement[]} ground What never moves.
 * @property {(player: number, turn: number) => number} level
 * @property {(player: number, turn: number) => number[]} place
 * @property {(player: number, turn: number) => Object<string, string>} readings
 * @property {(turn: number, pixel: number) => SVGElement[]} draw `pixel` is one pixel in field units.
 */

const byId = (id) => document.getElementById(id);
const switches = [...document.querySelectorAll(".layer input")];
const cards = [...document.querySelectorAll(".player")];

/** Shows the round in this page. `open` makes a Game of its stage and frames. */
export async function view(open) {
  const game = open(...(await unpack(byId("round").textContent)));
  let pixel = 1;
  const player = new Player(game.lastTurn, Number(byId("round").dataset.turnsPerSecond), () =>
    show(game, player, pixel),
  );

  const field = byId("field");
  field.setAttribute("viewBox", `0 0 ${game.size.join(" ")}`);
  field.style.setProperty("--aspect", game.size[0] / game.size[1]);
  byId("ground").append(...game.ground);
  byId("scrub").max = game.lastTurn;
  byId("next-hit").disabled = game.stops.length === 0;
  for (const box of switches.filter((box) => game.lacks[box.name])) {
    Object.assign(box, { checked: false, disabled: true });
    box.parentNode.title = "This round has none";
  }
  drawTimeline(game, (turn) => player.seek(turn));
  listen(game, player);

  const followAddress = () => player.seek(Number(location.hash.match(/^#turn=(\d+)$/)?.[1] ?? 0));
  addEventListener("hashchange", followAddress);
  followAddress();
  new ResizeObserver(() => {
    pixel = game.size[0] / Math.max(field.clientWidth, 1);
    player.show();
  }).observe(field);
}

function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function show(game, { turn, playing }, pixel) {
  const tags = cards.map((_, player) => tag(game, player, turn, pixel));
  byId("scene").replaceChildren(...game.draw(turn, pixel), ...tags);
  for (const { name, checked } of switches) {
    for (const layer of document.querySelectorAll(`[data-layer=${name}]`)) {
      layer.classList.toggle("off", !checked);
    }
  }
  cards.forEach((card, player) => {
    const readings = Object.entries(game.readings(player, turn));
    const rows = readings.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]);
    card.querySelector("dl").replaceChildren(...rows);
  });
  byId("scrub").value = turn;
  byId("clock").textContent = `Turn ${turn} of ${game.lastTurn}`;
  // A click is lost if what it began on is replaced before it ends.
  byId("play").firstChild.data = playing ? "Pause" : "Play";
}

/** A player's name and gauge. They keep their size on any screen, and stay inside the field. */
function tag(game, player, turn, pixel) {
  const letters = [...cards[player].querySelector(".name").textContent];
  const name = letters.length > 20 ? `${letters.slice(0, 19).join("")}…` : letters.join("");
  const [x, y] = game.place(player, turn);
  const margin = (4 + Math.max(18, 3.7 * name.length)) * pixel;
  const lift = game.clearance(player, pixel) + 5 * pixel;
  const top = y - lift < 22 * pixel ? y + lift + 18 * pixel : y - lift;
  const left = Math.max(margin, Math.min(game.size[0] - margin, x));
  const share = Math.max(0, Math.min(1, game.level(player, turn) / game.fullLevel));
  const bars = [1, share].map((part) => svg("rect", { x: -18, y: -2, width: 36 * part, height: 4 }));
  return svg(
    "g",
    { class: side(player), transform: `translate(${left} ${top}) scale(${pixel})` },
    svg("text", { class: "tag", y: -7 }, name),
    svg("g", { class: "gauge", "data-layer": "levels" }, ...bars),
  );
}

function listen(game, player) {
  const speeds = byId("speed");
  const step = (turns) => player.seek(player.turn + turns);
  const nextHit = () =>
    player.seek(game.stops.find((turn) => turn > player.turn) ?? game.stops[0] ?? player.turn);
  const lastHit = () =>
    player.seek(game.stops.findLast((turn) => turn < player.turn) ?? game.stops.at(-1) ?? player.turn);
  const shiftSpeed = (places) => {
    speeds.selectedIndex = Math.max(0, Math.min(speeds.length - 1, speeds.selectedIndex + places));
    player.speed = Number(speeds.value);
  };

  byId("play").addEventListener("click", () => player.toggle());
  byId("back").addEventListener("click", () => step(-1));
  byId("forward").addEventListener("click", () => step(1));
  byId("next-hit").addEventListener("click", nextHit);
  byId("scrub").addEventListener("input", (event) => player.seek(event.target.valueAsNumber));
  byId("layers").addEventListener("change", player.show);
  speeds.addEventListener("change", () => shiftSpeed(0));
  shiftSpeed(0);

  // Space belongs to a control that was reached by keyboard, but not to one that was last clicked.
  let byPointer = false;
  addEventListener("pointerdown", () => {
    byPointer = true;
  });
  const keys = {
    " ": () => player.toggle(),
    arrowleft: (shift) => step(shift ? -10 : -1),
    arrowright: (shift) => step(shift ? 10 : 1),
    h: (shift) => (shift ? lastHit() : nextHit()),
    "-": () => shiftSpeed(-1),
    "+": () => shiftSpeed(1),
    "=": () => shiftSpeed(1),
    home: () => player.seek(0),
    end: () => player.seek(game.lastTurn),
    ...Object.fromEntries(switches.map((box, index) => [index + 1, () => box.click()])),
  };
  addEventListener("keydown", (event) => {
    byPointer &&= event.key !== "Tab";
    const act = keys[event.key.toLowerCase()];
    const isTaken = event.key === " " && !byPointer && event.target.matches("button, select, .layer input");
    if (!act || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(event.shiftKey);
  });
}
