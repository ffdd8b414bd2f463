// The nine options of the arena's dodger: around it on the field, and in words on the panel.

import { html, svg, through } from "./svg.js";

/** The nine options in the order of the actions, each with its arrow and its step in tiles. */
export const MOVES = [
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

/** Around the dodger, a spoke for each option that is the longer the likelier, or else a cross. */
export function compass({ options, chances, chosen }, [x, y], size) {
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

/** The same as a table of three by three. `tells` is whether the agent has a belief in any turn. */
export function showOptions({ belief, action }, tells) {
  const chosen = belief?.chosen ?? action;
  const cell = ([name, arrow, across, down], move) => {
    const [struck, chance] = [belief?.options[move].struck, belief?.chances[move]];
    const words = [struck && `✕ ${struck}`, belief && (chance || !struck) && `${Math.round(100 * chance)}%`];
    return html(
      "div",
      {
        class: `${struck ? "out" : ""} ${name === chosen ? "chosen" : ""}`,
        style: `grid-area: ${down + 2} / ${across + 2}`,
        title: name,
      },
      html("span", {}, arrow),
      html("span", {}, words.filter(Boolean).join(" ")),
    );
  };
  document.getElementById("options").replaceChildren(...MOVES.map(cell));
  const reason = tells ? "not dodging now" : "no chances recorded";
  const words = [chosen && `chose ${chosen}`, !belief && reason];
  document.getElementById("verdict").textContent = words.filter(Boolean).join("; ");
}
