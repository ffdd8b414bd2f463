//! Counts a round from the engine's own snapshots.

use std::collections::HashSet;

use sidestep_core::Tally;
use sidestep_core::duel::{DODGER, SHOOTER};

use crate::messages::{BulletState, RobotState, Snapshot};

#[derive(Default)]
pub struct Score {
    tally: Tally,
    ended: HashSet<u32>,
}

impl Score {
    /// Counts a turn. Returns the round's counts if an episode would have ended with it.
    pub fn count(&mut self, turn: &Snapshot, shooter_can_fire: bool, max_turns: u32) -> Option<Tally> {
        let ([dodger, shooter], tally) = ([DODGER, SHOOTER].map(|seat| &turn.robots[seat]), &mut self.tally);
        tally.turns += 1;
        tally.distance += dodger.position.distance(shooter.position);
        tally.wall_hits += u64::from(dodger.state == RobotState::HitWall);
        tally.deaths = u64::from(dodger.state == RobotState::Dead);
        tally.damage = shooter.damage;
        tally.points = dodger.points;
        tally.enemy_points = shooter.points;
        for bullet in turn.bullets.iter().filter(|bullet| bullet.owner == SHOOTER) {
            if bullet.state != BulletState::Moving && self.ended.insert(bullet.id) {
                tally.shots += 1;
                tally.hits += u64::from(bullet.state == BulletState::HitVictim);
            }
        }

        let is_over = turn.robots.iter().any(|robot| robot.state == RobotState::Dead)
            || tally.turns >= max_turns.into()
            || !(shooter_can_fire || turn.bullets.iter().any(|bullet| bullet.state == BulletState::Moving));
        is_over.then(|| Tally { rounds: 1, ..std::mem::take(self).tally })
    }
}
