//! What a turn pays.

use super::rules::START_ENERGY;
use super::{Controller, DODGER, Event, Percept, SHOOTER, World};
use crate::geometry::Point;

/// The swing of one hit at power 3: 16 lost and 9 gained.
const SCALE: f64 = 25.0;
/// No lead can be worse, since the two robots' energy together never exceeds what they start with.
const FLOOR: f64 = -2.0 * START_ENERGY;

crate::names! {
    /// The values of the config's `reward`.
    #[non_exhaustive]
    pub enum RewardKind {
        /// The change in the dodger's energy lead. A death sets the lead to its floor.
        Energy = "energy",
        /// −1 for a hit. A death costs 1 for each shot that the shooter could still have fired.
        Hits = "hits",
        /// `energy`, less a little for each bullet that comes close. It uses the truth.
        NearMiss = "near-miss",
    }
}

/// Pays the dodger through one round.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reward {
    pub kind: RewardKind,
    pub lead: f64,
}

impl Reward {
    pub fn new(kind: RewardKind) -> Self {
        Self { kind, lead: 0.0 }
    }

    /// The pay for the turn that took the dodger from `before` to what `told` says.
    #[inline]
    pub fn pay(&mut self, world: &World, shooter: &Controller, told: &[Percept; 2], before: Point) -> f64 {
        let (dodger, shooter_energy) = (&told[DODGER], told[SHOOTER].me.energy);
        let lead = if world.alive(DODGER) { dodger.me.energy - shooter_energy } else { FLOOR };
        let gain = (lead - std::mem::replace(&mut self.lead, lead)) / SCALE;
        match self.kind {
            RewardKind::Energy => gain,
            RewardKind::NearMiss => gain - near_misses(world, before, dodger.me.motion.position),
            RewardKind::Hits => {
                let hits =
                    dodger.events.iter().filter(|event| matches!(event, Event::HitByBullet { .. })).count();
                let unfired = if world.alive(DODGER) { 0.0 } else { shooter.shots_left(shooter_energy) };
                0.0 - hits as f64 - unfired
            }
        }
    }
}

/// The cost of the bullets that drew level with the dodger as it moved from `before` to `now`.
fn near_misses(world: &World, before: Point, now: Point) -> f64 {
    let mut cost = 0.0;
    for bullet in world.flights(SHOOTER) {
        let (ahead, was_ahead) = (now - bullet.position, before - (bullet.position - bullet.step));
        if ahead.dot(bullet.step) <= 0.0 && was_ahead.dot(bullet.step) > 0.0 {
            let miss = bullet.step.unit().cross(ahead) / 50.0;
            cost += 0.3 * libm::exp(-miss * miss);
        }
    }
    cost
}
