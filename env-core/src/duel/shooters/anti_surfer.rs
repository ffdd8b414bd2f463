//! The `anti-surfer` gun. A surfer reacts only to real shots, changes whenever it is hit, and then
//! keeps away from that place. So this gun learns from real shots, forgets quickly, and counts a
//! hit against the angle that made it. A surfer with a flattener also keeps away from where it has
//! been in like situations, and then the gun fires where it has been in the less alike.

use serde::{Deserialize, Serialize};

use super::contest::Contest;
use super::votes::{Factor, Scale, Votes};
use super::{Gun, Sight};
use crate::duel::learning::{Memory, Traits, VirtualWaves};
use crate::duel::{Event, Setup};
use crate::random::Stream;

/// For the traits of a `Situation`.
const WEIGHTS: [u8; 10] = [90, 50, 50, 100, 130, 80, 40, 30, 60, 20];
const CAPACITY: usize = 384;
const NEIGHBOURS: usize = 64;
/// How many of those a flattener is taken to have in mind.
const NEAREST: usize = 20;
/// The age in shots at which a visit counts for half.
const HALF_LIFE: f32 = 60.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct AntiSurfer {
    /// Each with whether it was a hit.
    visits: Memory<(Factor, bool)>,
    waves: VirtualWaves<(Traits, Scale)>,
    /// A bullet hits just before its wave reaches the dodger's centre.
    has_hit: bool,
    /// Between expecting the dodger to repeat its nearest visits, and to shun them.
    contest: Contest<[f32; 2]>,
}

impl Default for AntiSurfer {
    fn default() -> Self {
        Self {
            visits: Memory::new(CAPACITY),
            waves: VirtualWaves::default(),
            contest: Contest::default(),
            has_hit: false,
        }
    }
}

fn traits(sight: &Sight<'_>) -> Traits {
    Traits::new(sight.target.situation(sight.setup, sight.speed), &WEIGHTS)
}

impl Gun for AntiSurfer {
    const SEARCHES: bool = true;

    fn footprint(setup: &Setup) -> usize {
        Memory::<(Factor, bool)>::footprint(CAPACITY)
            + VirtualWaves::<(Traits, Scale)>::footprint(setup)
            + Contest::<[f32; 2]>::footprint(setup)
    }

    fn start_round(&mut self, setup: &Setup) {
        self.waves.start_round_of_shots(setup);
        self.contest.start_round(setup);
        self.has_hit = false;
    }

    #[inline]
    fn prefetch(&self, hops: usize) {
        if hops == 1 {
            self.waves.prefetch();
            self.contest.prefetch();
        }
    }

    fn watch(&mut self, sight: &Sight<'_>) {
        self.has_hit |= sight.events.iter().any(|event| matches!(event, Event::BulletHit { .. }));
        self.contest.watch(sight);
        self.waves.break_on(sight.target, sight.turn, 0.0, |(traits, scale), offset| {
            self.visits.remember(traits, (scale.factor(offset), std::mem::take(&mut self.has_hit)));
        });
        if sight.decisive {
            self.waves.send(sight.target, sight.turn, sight.speed, (traits(sight), Scale::new(sight)));
        }
    }

    #[inline(always)]
    fn aim(&mut self, sight: &Sight<'_>, dice: &mut Stream) -> f64 {
        let (mut repeats, mut shuns) = (Votes::new(sight), Votes::new(sight));
        for (rank, (neighbour, (factor, hit))) in self.visits.nearest(traits(sight), NEIGHBOURS).enumerate() {
            let weight = 1.0 / ((neighbour.distance as f32 + 30.0) * (neighbour.age as f32 + HALF_LIFE));
            let weight = if hit { -0.5 * weight } else { weight };
            if rank < NEAREST {
                repeats.add(factor, weight);
            }
            let lot = dice.uniform() as f32;
            shuns.add(factor, lot * if rank < NEAREST { -weight.abs() } else { weight });
        }
        self.contest.enter(sight, [repeats.winner(), shuns.winner()])
    }
}
