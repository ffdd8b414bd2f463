// The replay page, for either game: it draws the turn that the player is at, and wires the controls.

import { updateAddress, viewInAddress } from "./address.js";
import { Player } from "./player.js";
import { html } from "./svg.js";
import { Tags } from "./tags.js";
import { drawTimeline } from "./timeline.js";

/**
 * @typedef {object} Game One round. Player 0 is the dodger, and places are `[x, y]` with y down.
 * @property {number[]} size The field's width and height.
 * @property {number} lastTurn
 * @property {number} players
 * @property {number} fullLevel The energy or health that a player starts with.
 * @property {{turn: number, player: number}[]} shots By who fired.
 * @property {{turn: number, player: number, kind?: string}[]} hits By who was hit. A kind is one of `MARKS`.
 * @property {number[]} stops The turns that "Next hit" goes to.
 * @property {Mark[]} incidents All else that the timeline marks.
 * @property {Object<string, boolean>} lacks The layers that have nothing to show.
 * @property {SVGElement[]} ground What never moves.
 * @property {(player: number, turn: number) => number} level
 * @property {(player: number, turn: number) => Object<string, string>} readings
 * @property {(turn: number, pixel: number, believer: number) => SVGElement[]} draw `pixel` is in field units.
 * @property {(turn: number, pixel: number, names: string[]) => Tag[]} tags
 * @property {(turn: number, pixel: number) => Obstacle[]} obstacles What no tag may cover.
 */

const byId = (id) => document.getElementById(id);
const switches = [...document.querySelectorAll(".layer input")];
/** Only a page with two beliefs has this menu. */
const believers = byId("believer");
const cards = [...document.querySelectorAll(".player")];
const names = cards.map((card) => card.querySelector(".name").textContent);
const roles = cards.map((card) => card.dataset.role);

/** Shows the round in this page. `open` makes a Game of its stage and frames. */
export async function view(open) {
  const game = open(...(await unpack(byId("round").textContent)));
  const tags = new Tags(game.size);
  let pixel = 1;
  const player = new Player(game.lastTurn, Number(byId("round").dataset.turnsPerSecond), () => {
    show(game, player, tags, pixel);
    updateAddress(currentView);
  });
  const currentView = () => ({
    turn: player.turn,
    believer: believers?.selectedIndex ?? 0,
    off: switches.filter((box) => !box.checked && !box.disabled).map((box) => box.name),
  });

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
  drawTimeline(game, roles, (turn) => player.seek(turn));
  listen(game, player);
  leaveRoom();
  addEventListener("resize", leaveRoom);

  const followAddress = () => {
    const { turn, believer, off } = viewInAddress();
    if (believers) believers.selectedIndex = believer;
    for (const box of switches) box.checked = !box.disabled && !off.includes(box.name);
    player.seek(turn);
  };
  addEventListener("hashchange", followAddress);
  const measure = () => {
    pixel = game.size[0] / Math.max(field.getBoundingClientRect().width, 1);
  };
  measure();
  followAddress();
  new ResizeObserver(() => {
    measure();
    player.show();
  }).observe(field);
}

/** Tells the style how much of the screen's height the header, the timeline and the controls take. */
function leaveRoom() {
  const [main, stage] = [document.querySelector("main"), document.querySelector(".stage")];
  const rest = main.offsetTop + stage.offsetHeight - byId("field").getBoundingClientRect().height;
  main.style.setProperty("--rest", `${Math.ceil(rest)}px`);
}

function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function show(game, { turn, playing }, tags, pixel) {
  const labels = tags.draw(game.tags(turn, pixel, names), game.obstacles(turn, pixel), pixel);
  byId("scene").replaceChildren(...game.draw(turn, pixel, believers?.selectedIndex ?? 0), ...labels);
  for (const { name, checked } of switches) {
    for (const layer of document.querySelectorAll(`[data-layer=${name}]`)) {
      layer.classList.toggle("off", !checked);
    }
  }
  cards.forEach((card, player) => {
    const readings = Object.entries(game.readings(player, turn));
    const row = ([name, value]) =>
      html("div", { "data-reading": name }, html("dt", {}, name), html("dd", {}, value));
    card.querySelector("dl").replaceChildren(...readings.map(row));
  });
  byId("scrub").value = turn;
  byId("clock").textContent = `Turn ${turn} of ${game.lastTurn}`;
  // A click is lost if what it began on is replaced before it ends.
  byId("play").firstChild.data = playing ? "Pause" : "Play";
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
