// What is on the screen, in the page's address, so that a copied link opens the same view.

/** Browsers refuse a page that changes its address more than about ten times a second. */
const LEAST_PAUSE = 125;

/** @typedef {{turn: number, believer: number, off: string[]}} View `off` has the layers that are hidden. */

/** The View that the address asks for, as in `#turn=120&belief=2&off=danger,reach`. */
export function viewInAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const whole = (name) => Number(fields.get(name)?.match(/^\d+$/) ?? 0);
  return {
    turn: whole("turn"),
    believer: whole("belief") === 2 ? 1 : 0,
    off: fields.get("off")?.split(",") ?? [],
  };
}

const hashOf = ({ turn, believer, off }) =>
  `#turn=${turn}${believer ? "&belief=2" : ""}${off.length ? `&off=${off}` : ""}`;

let isPausing = false;

/** Writes the View that `current` gives into the address, at once or after the pause. */
export function updateAddress(current) {
  const hash = hashOf(current());
  if (isPausing || hash === hashOf(viewInAddress())) return;
  history.replaceState(null, "", hash);
  isPausing = true;
  setTimeout(() => {
    isPausing = false;
    if (hashOf(current()) !== hash) updateAddress(current);
  }, LEAST_PAUSE);
}
