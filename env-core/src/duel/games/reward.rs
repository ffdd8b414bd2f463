//! What a turn pays.

use super::{DODGER, Match, SHOOTER};
use crate::duel::Event;
use crate::duel::rules::{Flight, START_ENERGY};
use crate::geometry::Point;
use crate::lanes::{LaneSet, Lanes, One, Real};

/// The swing of one hit at power 3: 16 lost and 9 gained.
pub(super) const ENERGY_SCALE: f64 = 25.0;
/// No lead can be worse, since the two robots' energy together never exceeds what they start with.
const FLOOR: f64 = -2.0 * START_ENERGY;

crate::names! {
    /// The values of the config's `reward`.
    pub enum RewardKind {
        /// The change in the dodger's energy lead. A death sets the lead to its floor.
        Energy = "energy",
        /// −1 for a hit. A death costs 1 for each shot that the shooter could still have fired.
        Hits = "hits",
        /// `energy`, less a little for each bullet that comes close. It uses the truth.
        NearMiss = "near-miss",
        /// Less the chance that each shot of a policy had of hitting, and −1 for another gun's hit. It uses the truth.
        ExpectedHits = "expected-hits",
    }
}

/// Pays the dodger through one round, in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reward<L: Lanes = One> {
    /// The lanes that are paid by [`RewardKind::Hits`], [`RewardKind::NearMiss`] and [`RewardKind::ExpectedHits`].
    by_hits: LaneSet,
    by_near_misses: LaneSet,
    by_expected_hits: LaneSet,
    pub lead: L::Double,
}

crate::columns!(Reward { by_hits, by_near_misses, by_expected_hits, lead });

impl Reward {
    pub fn new(kind: RewardKind, lead: f64) -> Self {
        Self {
            by_hits: (kind == RewardKind::Hits).into(),
            by_near_misses: (kind == RewardKind::NearMiss).into(),
            by_expected_hits: (kind == RewardKind::ExpectedHits).into(),
            lead,
        }
    }

    pub fn kind(&self) -> RewardKind {
        match (self.by_hits.any(), self.by_near_misses.any(), self.by_expected_hits.any()) {
            (true, ..) => RewardKind::Hits,
            (_, true, _) => RewardKind::NearMiss,
            (.., true) => RewardKind::ExpectedHits,
            _ => RewardKind::Energy,
        }
    }
}

impl<L: Lanes> Reward<L> {
    /// The pay for the turn that `game` has just played in the lanes `on`. The dodger was at `before`.
    #[inline(always)]
    pub fn pay(&mut self, game: &Match<L>, before: &Point<L::Double>, on: LaneSet) -> L::Double {
        let (world, shooter) = (game.referee.world(), &game.players[SHOOTER]);
        let alive = world.alive(DODGER);
        let (dodger, shooter_energy) = (world.status(DODGER), &world.status(SHOOTER).energy);
        let lead = L::Double::select(alive.into(), dodger.energy - *shooter_energy, FLOOR);
        let mut pay = L::Double::when((on - self.by_hits).into(), (lead - self.lead) / ENERGY_SCALE);
        self.lead = lead;
        for lane in self.by_near_misses & on {
            let cost = near_misses(
                world.flights_in(lane, SHOOTER),
                before.lane(lane),
                dodger.motion.position.lane(lane),
            );
            pay.set_lane(lane, pay.lane(lane) - cost);
        }
        let hits = |lane| {
            let events = world.events(DODGER).of(lane);
            events.iter().filter(|event| matches!(event, Event::HitByBullet { .. })).count() as f64
        };
        for lane in self.by_hits & on & (world.events(DODGER).filled() | (on - alive)) {
            let unfired = if alive.has(lane) { 0.0 } else { shooter.shots_left(lane, shooter_energy) };
            pay.set_lane(lane, 0.0 - hits(lane) - unfired);
        }
        for lane in self.by_expected_hits & on {
            let expected = shooter.gunner.as_ref().and_then(|gunner| gunner.expected_hits(lane));
            pay.set_lane(lane, 0.0 - expected.unwrap_or_else(|| hits(lane)));
        }
        pay
    }
}

/// The cost of the bullets that drew level with the dodger as it moved from `before` to `now`.
fn near_misses(bullets: impl Iterator<Item = Flight>, before: Point, now: Point) -> f64 {
    let mut cost = 0.0;
    for bullet in bullets {
        let (ahead, was_ahead) = (now - bullet.position, before - (bullet.position - bullet.step));
        if ahead.dot(bullet.step) <= 0.0 && was_ahead.dot(bullet.step) > 0.0 {
            let miss = bullet.step.unit().cross(ahead) / 50.0;
            cost += 0.3 * libm::exp(-miss * miss);
        }
    }
    cost
}
