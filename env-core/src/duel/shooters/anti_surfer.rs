//! The `anti-surfer` gun. A surfer reacts only to real shots, changes whenever it is hit, and then
//! keeps away from that place. So this gun learns from real shots, forgets quickly, and counts a
//! hit against the angle that made it. A surfer with a flattener also keeps away from where it has
//! been in like situations, and then the gun fires where it has been in the less alike.

use super::contest::{Contest, DECAY};
use super::votes::{Factor, Scale, Votes};
use super::{BuiltIn, Gun, Sight};
use crate::duel::learning::{Memory, Traits, VirtualWaves};
use crate::duel::{Event, Setup};
use crate::random::Stream;

/// For the traits of a `Situation`.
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

#[derive(Clone, Debug)]
pub(crate) struct AntiSurfer {
    pub options: AntiSurferOptions,
    /// Each with whether it was a hit.
    pub visits: Memory<(Factor, bool)>,
    pub waves: VirtualWaves<(Traits, Scale)>,
    /// A bullet hits just before its wave reaches the dodger's centre.
    pub has_hit: bool,
    /// Between expecting the dodger to repeat its nearest visits, and to shun them.
    pub contest: Contest<[f32; 2]>,
}

fn traits(sight: &Sight<'_>) -> Traits {
    Traits::new(sight.target.situation(&sight.percept.setup, sight.speed), &WEIGHTS)
}

impl BuiltIn for AntiSurfer {
    type Options = AntiSurferOptions;
    const SEARCHES: bool = true;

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

    #[inline]
    fn prefetch(&self, hops: usize) {
        if hops == 1 {
            self.waves.prefetch();
            self.contest.prefetch();
        }
    }
}

impl Gun for AntiSurfer {
    fn start_round(&mut self, setup: &Setup) {
        self.waves.start_round_of_shots(setup);
        self.contest.start_round(setup);
        self.has_hit = false;
    }

    fn watch(&mut self, sight: &Sight<'_>) {
        self.has_hit |= sight.percept.events.iter().any(|event| matches!(event, Event::BulletHit { .. }));
        self.contest.watch(sight, DECAY);
        self.waves.break_on(sight.target, sight.percept.turn, 0.0, |(traits, scale), offset| {
            self.visits.remember(traits, (scale.factor(offset), std::mem::take(&mut self.has_hit)));
        });
        if sight.decisive {
            self.waves.send(
                sight.target,
                sight.percept.turn,
                sight.speed,
                (traits(sight), Scale::new(sight)),
            );
        }
    }

    #[inline(always)]
    fn aim(&mut self, sight: &Sight<'_>, dice: &mut Stream) -> f64 {
        let (mut repeats, mut shuns) = (Votes::new(sight), Votes::new(sight));
        let AntiSurferOptions { neighbours, half_life } = self.options;
        for (rank, (neighbour, (factor, hit))) in self.visits.nearest(traits(sight), neighbours).enumerate() {
            let weight =
                1.0 / ((neighbour.distance as f32 + 30.0) * (neighbour.age as f32 + half_life as f32));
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
