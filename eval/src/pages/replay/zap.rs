//! Finds the turns of the inactivity zap, of which neither engine's trace tells.

use sidestep_core::duel::rules::{COLLISION_DAMAGE, ZAP, bullet_bonus, bullet_damage};
use sidestep_core::duel::trace::Frame;

/// For each of `frames`, whether the zap struck in its turn.
pub fn zaps(frames: &[Frame]) -> Vec<bool> {
    let mut zaps = vec![false];
    for (turn, [before, after]) in frames.array_windows().enumerate() {
        // A trace does not say what a wall cost. With both robots at one, the zap is taken to stay as it was.
        let away_from_walls = (0..2).filter(|&robot| !after.hit_wall[robot]);
        let zapped = away_from_walls.map(|robot| is_zapped(robot, before, after));
        zaps.push(zapped.reduce(|one, other| one || other).unwrap_or(zaps[turn]));
    }
    zaps
}

/// The zap shows as a loss of energy, or a death, that nothing else explains.
fn is_zapped(robot: usize, before: &Frame, after: &Frame) -> bool {
    let collisions = after.collisions[robot];
    let mut expected = before.robots[robot].energy - COLLISION_DAMAGE * f64::from(collisions);
    for shot in after.shots.iter().filter(|shot| shot.owner == robot) {
        expected -= shot.power;
    }
    for hit in &after.hits {
        expected += if hit.owner == robot { bullet_bonus(hit.power) } else { -bullet_damage(hit.power) };
    }
    let was_struck = collisions > 0 || after.hits.iter().any(|hit| hit.owner != robot);
    let has_lost = expected - after.robots[robot].energy > ZAP / 2.0;
    before.robots[robot].alive && (has_lost || !(after.robots[robot].alive || was_struck))
}
