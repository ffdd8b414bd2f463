// The turn in the page's address, so that a copied link opens the moment that was on the screen.

/** Browsers refuse a page that changes its address more than about ten times a second. */
const LEAST_PAUSE = 125;

export const turnInAddress = () => Number(location.hash.match(/^#turn=(\d+)$/)?.[1] ?? 0);

let isPausing = false;

/** Writes the player's turn into the address, at once or after the pause. */
export function updateAddress(player) {
  if (isPausing || player.turn === turnInAddress()) return;
  const written = player.turn;
  history.replaceState(null, "", `#turn=${written}`);
  isPausing = true;
  setTimeout(() => {
    isPausing = false;
    if (player.turn !== written) updateAddress(player);
  }, LEAST_PAUSE);
}
