// Every turn in which the arena's dodger was hurt, and by what.

/** Each has its `turn`, a `story`, and a `kind`: a hit, a stray hit that was meant for a hunter, or a fall. */
export function wounds({ map, tile }, frames) {
  return frames.slice(1).flatMap((frame, before) => {
    const { position, health } = frame.bodies[0];
    const lost = frames[before].bodies[0].health - health;
    const stories = (frame.bursts ?? []).flatMap(storyOf);
    const isHit = frame.hits > frames[before].hits;
    const hasFallen = map[Math.floor(position.y / tile)]?.[Math.floor(position.x / tile)] === "~";
    if (!isHit && lost <= 0 && stories.length === 0) return [];

    if (hasFallen) stories.push("fell into a pit");
    return {
      turn: before + 1,
      kind: isHit ? "hit" : hasFallen ? "fall" : "stray",
      // Recordings of the first release have no bursts.
      story: stories.join("; ") || `lost ${Math.max(0, lost).toFixed(0)}`,
    };
  });
}

/** What a burst did to the dodger, if anything. */
function storyOf({ weapon, owner, target, harm }) {
  const aim = target === 0 ? "" : `, meant for hunter ${target}`;
  const own = harm.filter(([body]) => body === 0);
  return own.map(([, damage]) => `${damage.toFixed(0)} from hunter ${owner}’s ${weapon}${aim}`);
}
