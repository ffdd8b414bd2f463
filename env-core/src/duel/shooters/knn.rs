//! The `knn` gun: fires at the densest angle among the nearest past situations.
//!
//! A surfer with a flattener works out that same angle and stays off it. Against one, it pays to
//! weigh the neighbours at random, so that the densest angle cannot be predicted.

use serde::{Deserialize, Serialize};

use super::contest::{Contest, DECAY};
use super::habits::Habits;
use super::votes::{Factor, Scale, Spread, Votes};
use super::{BuiltIn, Gun, Lesson, Sight};
use crate::duel::learning::{Memory, Traits, VirtualWaves};
use crate::duel::rules::escape_angle;
use crate::duel::{Setup, Target};
use crate::random::Stream;

/// How much each trait of a `Situation` matters, and then the gun's own cooling.
const WEIGHTS: [u8; 11] = [110, 70, 70, 150, 130, 60, 70, 60, 90, 30, 30];
/// The most entries of each of the two memories.
const CAPACITY: usize = 1216;

crate::config! {
    /// What may follow its name.
    pub(crate) struct KnnOptions {
        /// How many real shots vote. Half as many other turns do.
        neighbours: usize = 32, in 1..=128;
        /// How many real shots it remembers, and how many other turns.
        memory: usize = CAPACITY, in 1..=CAPACITY;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Knn {
    #[serde(default)]
    options: KnnOptions,
    /// Real shots are kept apart, and so for the whole battle: only they show how a dodger reacts.
    pub shots: Memory<Factor>,
    /// Every other turn of late, which soon covers a movement that does not react.
    pub turns: Memory<Factor>,
    pub waves: VirtualWaves<Note>,
    pub habits: Habits,
    /// Its ways to aim are to weigh the neighbours by nearness, to weigh them at random, and to go by habits.
    pub contest: Contest<[f32; 3]>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Note {
    traits: Traits,
    scale: Scale,
    real: bool,
}

#[inline]
fn traits(setup: &Setup, target: &Target, speed: f64, cooling: f64) -> Traits {
    let mut values = [(cooling as f32 / 8.0).min(1.0); WEIGHTS.len()];
    values[..WEIGHTS.len() - 1].copy_from_slice(&target.situation(setup, speed));
    Traits::new(values, &WEIGHTS)
}

impl BuiltIn for Knn {
    type Options = KnnOptions;
    const SEARCHES: bool = true;
    const LEARNS: bool = true;

    fn new(options: KnnOptions) -> Self {
        Self {
            shots: Memory::new(options.memory),
            turns: Memory::new(options.memory),
            waves: VirtualWaves::default(),
            habits: Habits::default(),
            contest: Contest::default(),
            options,
        }
    }

    fn footprint(setup: &Setup) -> usize {
        2 * Memory::<Factor>::footprint(CAPACITY)
            + Habits::FOOTPRINT
            + VirtualWaves::<Note>::footprint(setup)
            + Contest::<[f32; 3]>::footprint(setup)
    }

    fn learn(&mut self, setup: &Setup, lessons: &[Lesson]) {
        self.contest.learn(lessons, DECAY);
        lessons.iter().for_each(|lesson| self.habits.record(&lesson.target));
        for lessons in lessons.chunk_by(|earlier, later| earlier.speed == later.speed) {
            let escape_angle = escape_angle(lessons[0].speed);
            for &Lesson { ref target, turn, speed, cooling, decisive, .. } in lessons {
                self.waves.break_on(target, turn, 0.0, |note, offset| {
                    let memory = if note.real { &mut self.shots } else { &mut self.turns };
                    memory.remember(note.traits, note.scale.factor(offset));
                });
                let traits = traits(setup, target, speed, cooling);
                let note = Note { traits, scale: Scale::new(target, escape_angle), real: decisive };
                self.waves.send(target, turn, speed, note);
            }
        }
    }
}

impl Gun for Knn {
    fn start_round(&mut self, setup: &Setup) {
        self.waves.start_round(setup);
        self.habits.start_round();
        self.contest.start_round(setup);
    }

    #[inline(always)]
    fn aim(&mut self, sight: &Sight<'_>, rng: &mut Stream) -> f64 {
        self.shots.prefetch_search();
        let now = traits(&sight.percept.setup, sight.target, sight.speed, 1.0);
        let spread = Spread::new(sight);
        let mut plain = Votes::new(&spread);
        let mut at_random = Votes::new(&spread);
        let neighbours = self.options.neighbours;
        self.turns.prefetch_search();
        let [asks_plain, asks_random, asks_habits] = [0, 1, 2].map(|way| self.contest.asks(sight, way));
        // Neighbouring turns tell much the same story, so each counts for less than a shot.
        for (memory, wanted, worth) in
            [(&self.shots, neighbours, 1.0), (&self.turns, neighbours.div_ceil(2), 0.5)]
        {
            if !asks_plain && !asks_random {
                // The numbers are drawn all the same, so that later draws do not depend on who leads.
                (0..wanted.min(memory.notes.len())).for_each(|_| _ = rng.uniform());
                continue;
            }
            for (neighbour, factor) in memory.nearest(now, wanted) {
                if asks_plain {
                    let distance = neighbour.distance as f32 + 12.0;
                    plain.add(factor, worth / (distance * distance));
                }
                // Most random weights are next to nothing, and not worth adding.
                let draw = rng.uniform() as f32 - 0.85;
                if asks_random && draw > 0.0 {
                    at_random.add(factor, worth * draw * draw * draw * draw);
                }
            }
        }
        let by_habit = if asks_habits { self.habits.aim(sight, &spread) } else { 0.0 };
        self.contest.enter(sight, [plain.winner(), at_random.winner(), by_habit])
    }
}
