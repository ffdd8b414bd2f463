//! The `anti-surfer` gun. A surfer reacts only to real shots, changes whenever it is hit, and then
//! keeps away from that place. So this gun learns from real shots, forgets quickly, and counts a
//! hit against the angle that made it. A surfer with a flattener also keeps away from where it has
//! been in like situations, and then the gun fires where it has been in the less alike.

use serde::{Deserialize, Serialize};

use super::contest::{Contest, DECAY};
use super::votes::{Factor, Scale, Spread, Votes};
use super::{BuiltIn, Gun, Lesson, Sight};
use crate::duel::learning::{Memory, Traits, VirtualWaves};
use crate::duel::rules::escape_angle;
use crate::duel::{Setup, Target};
use crate::random::Stream;

/// How much each trait of a `Situation` matters.
const WEIGHTS: [u8; 10] = [90, 50, 50, 100, 130, 80, 40, 30, 60, 20];
const CAPACITY: usize = 384;
/// How many of the neighbours a flattener is taken to have in mind.
const NEAREST: usize = 20;

crate::config! {
    /// What may follow its name.
    pub(crate) struct AntiSurferOptions {
        /// How many shots vote.
        neighbours: usize = 64, in 1..=128;
        /// The age in shots at which a visit counts for half.
        half_life: u32 = 60, in 1..=10_000;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AntiSurfer {
    #[serde(default)]
    options: AntiSurferOptions,
    /// The guess factor of each real shot's visit, and whether that shot hit.
    pub visits: Memory<(Factor, bool)>,
    pub waves: VirtualWaves<(Traits, Scale)>,
    /// A bullet hits just before its wave reaches the dodger's centre.
    has_hit: bool,
    /// Its ways to aim are to expect the dodger to repeat its nearest visits, and to expect it to shun them.
    pub contest: Contest<[f32; 2]>,
}

fn traits(setup: &Setup, target: &Target, speed: f64) -> Traits {
    Traits::new(target.situation(setup, speed), &WEIGHTS)
}

impl BuiltIn for AntiSurfer {
    type Options = AntiSurferOptions;
    const SEARCHES: bool = true;
    const LEARNS: bool = true;

    fn new(options: AntiSurferOptions) -> Self {
        Self {
            options,
            visits: Memory::new(CAPACITY),
            waves: VirtualWaves::default(),
            contest: Contest::default(),
            has_hit: false,
        }
    }

    fn footprint(setup: &Setup) -> usize {
        Memory::<(Factor, bool)>::footprint(CAPACITY)
            + VirtualWaves::<(Traits, Scale)>::footprint(setup)
            + Contest::<[f32; 2]>::footprint(setup)
    }

    fn learn(&mut self, setup: &Setup, lessons: &[Lesson]) {
        self.contest.learn(lessons, DECAY);
        for &Lesson { ref target, turn, speed, decisive, hit, .. } in lessons {
            self.has_hit |= hit;
            self.waves.break_on(target, turn, 0.0, |(traits, scale), offset| {
                self.visits.remember(traits, (scale.factor(offset), std::mem::take(&mut self.has_hit)));
            });
            if decisive {
                let note = (traits(setup, target, speed), Scale::new(target, escape_angle(speed)));
                self.waves.send(target, turn, speed, note);
            }
        }
    }
}

impl Gun for AntiSurfer {
    fn start_round(&mut self, setup: &Setup) {
        self.waves.start_round_of_shots(setup);
        self.contest.start_round(setup);
        self.has_hit = false;
    }

    #[inline(always)]
    fn aim(&mut self, sight: &Sight<'_>, rng: &mut Stream) -> f64 {
        self.visits.prefetch_search();
        let now = traits(&sight.percept.setup, sight.target, sight.speed);
        let spread = Spread::new(sight);
        let mut repeats = Votes::new(&spread);
        let mut shuns = Votes::new(&spread);
        let AntiSurferOptions { neighbours, half_life } = self.options;
        let [asks_repeats, asks_shuns] = [0, 1].map(|way| self.contest.asks(sight, way));
        for (rank, (neighbour, (factor, hit))) in self.visits.nearest(now, neighbours).enumerate() {
            let weight =
                1.0 / ((neighbour.distance as f32 + 30.0) * (neighbour.age as f32 + half_life as f32));
            let weight = if hit { -0.5 * weight } else { weight };
            if asks_repeats && rank < NEAREST {
                repeats.add(factor, weight);
            }
            let draw = rng.uniform() as f32;
            if asks_shuns {
                shuns.add(factor, draw * if rank < NEAREST { -weight.abs() } else { weight });
            }
        }
        self.contest.enter(sight, [repeats.winner(), shuns.winner()])
    }
}
