// Every turn in which the arena's dodger was hurt, and by what.

/** Each has its `turn`, a `story`, and a `kind`: a hit, a stray hit that was meant for a hunter, or a fall. */
export function wounds({ map, tile }, frames) {
  return frames.slice(1).flatMap((frame, before) => {
    const { position, health } = frame.bodies[0];
    const lost = frames[before].bodies[0].health - health;
    const stories = storiesOf(frame.bursts ?? [], frames[before].bodies[0].health);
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

/** What each of a turn's bursts did to a dodger with this `health`. A killing blow costs only what was left. */
function storiesOf(bursts, health) {
  let left = health;
  return bursts.flatMap(({ weapon, owner, target, harm }) => {
    const [, damage] = harm.find(([body]) => body === 0) ?? [];
    if (damage === undefined) return [];
    const cost = Math.min(damage, left);
    left -= cost;
    const aim = target === 0 ? "" : `, meant for hunter ${target}`;
    return `${cost.toFixed(0)} from hunter ${owner}’s ${weapon}${aim}`;
  });
}
