//! The `generated` gun: a family with a gun for every seed, so that a dodger can be trained on some
//! and tested on others.
//!
//! A seed gives a [`Recipe`], which lists up to four ways to aim. The gun sends waves after its
//! target, teaches each way where the target ended up, and fires the way that has been hitting.
//!
//! **A seed's gun is released behaviour.** Any change to a random draw or to the arithmetic in this folder changes it.

pub(crate) mod frozen;
pub(crate) mod way;

mod bins;
mod draw;
mod escape;
mod features;
mod mlp;
mod neighbours;
mod profile;
mod recipe;
mod rule;
mod shots;
mod words;

use arrayvec::ArrayVec;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use self::features::{AimInput, History, Note};
use self::frozen::can_be_frozen;
use self::profile::{Outcome, Visit};
use self::recipe::MOST_WAYS;
pub use self::recipe::{GunKind, Recipe};
use self::shots::{Aimed, Passage, Shots};
use self::way::Learned;
use super::votes::HALF_PROFILE;
use super::{BuiltIn, Gun, Lesson, Sight};
use crate::config::{Any, Optional};
use crate::duel::learning::VirtualWaves;
use crate::duel::{Setup, Span, Target};
use crate::geometry::Point;
use crate::lanes::Real;
use crate::random::Stream;
use crate::stored::{Every, IN_FLIGHT};
use crate::{check_fields, validate};

crate::config! {
    /// What may follow its name.
    pub(crate) struct GeneratedOptions {
        /// Which gun of the family. Without one, each battle draws from the config's `gun_seeds`.
        seed: Option<u64> = None, in Optional(0..=u64::MAX);
        /// The only kind of gun to draw.
        kind: Option<GunKind> = None, in Optional(Any);
        /// Whether to draw only guns that remember nothing, and so never change during a battle.
        frozen: bool = false, in Any;
    } checked by can_be_frozen
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct Generated {
    #[serde(rename = "seed")]
    pub recipe: Recipe,
    /// One for each of the recipe's ways.
    #[serde(deserialize_with = "read_learned")]
    pub learned: ArrayVec<Learned, MOST_WAYS>,
    /// How well each way would have done on the real shots.
    scores: [f32; MOST_WAYS],
    history: History,
    pub shots: Shots,
    /// The waves that no bullet goes with.
    pub waves: VirtualWaves<Note>,
    /// From −1 to 1, drawn once for each shot, so that a random aim holds while the gun swings.
    luck: Option<f64>,
}

validate!(Generated as gun:
    learned in |learned: &ArrayVec<_, MOST_WAYS>| gun.recipe.check_memory(learned),
    learned in Every(Learned::check),
    waves in |waves: &VirtualWaves<_>| check_fields!(waves: waves in IN_FLIGHT),
    luck in Every(-1.0..=1.0),
);

/// Reads a list of any length, so that one which is too long is refused with its cause.
fn read_learned<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<ArrayVec<Learned, MOST_WAYS>, D::Error> {
    let learned = Vec::<Learned>::deserialize(deserializer)?;
    let fault =
        |_| D::Error::custom("Generated.learned is not the memory of any gun: it has too many ways to aim");
    ArrayVec::try_from(&learned[..]).map_err(fault)
}

impl Generated {
    /// The way that is doing best. Ties go to the first.
    fn leader(&self) -> usize {
        let better = |best: usize, way: usize| if self.scores[way] > self.scores[best] { way } else { best };
        (0..self.learned.len()).fold(0, better)
    }

    fn follow_shots(&mut self, setup: &Setup, lesson: &Lesson) {
        if lesson.firing {
            self.shots.fire(lesson.target.gun, lesson.turn);
            self.luck = None;
        }
        while let Some(passage) = self.shots.take_passed(lesson.target.motion.position, lesson.turn) {
            self.learn_from_shot(&passage);
        }
        self.shots.cover(setup.rules, lesson.target.motion.position, lesson.turn);
    }

    fn learn_from_shot(&mut self, &Passage { aimed, covered, centred }: &Passage) {
        for (score, offset) in self.scores.iter_mut().zip(aimed.proposed) {
            // Near misses count a little, which tells the ways apart in fewer shots.
            let miss = (f64::from(offset) - covered.middle()) / (0.75 * covered.width()).at_least(1e-3);
            *score = self.recipe.score_decay * *score + (1.0 - miss * miss).at_least(1e-9) as f32;
        }
        let outcome = if covered.contains(aimed.offset) { Outcome::Hit } else { Outcome::Miss };
        let span = if self.recipe.exact_spans { covered } else { centred };
        let visit = Visit::new(aimed.note.escape, span, outcome);
        self.history.note_shot(visit.factor());
        teach(&self.recipe, &mut self.learned, &aimed.note, visit);
    }

    fn follow_waves(&mut self, setup: &Setup, lesson: &Lesson, interval: u32) {
        let &Lesson { ref target, turn, speed, cooling, decisive, .. } = lesson;
        self.waves.break_on(target, turn, 0.0, |note, offset| {
            let span = Span::around(offset, HALF_PROFILE / target.distance.at_least(HALF_PROFILE));
            teach(&self.recipe, &mut self.learned, &note, Visit::new(note.escape, span, Outcome::Virtual));
        });
        if turn % interval == 0 && !decisive {
            let note = self.note(setup, target, speed, cooling);
            self.waves.send(target, turn, speed, note);
        }
    }

    fn note(&self, setup: &Setup, target: &Target, speed: f64, cooling: f64) -> Note {
        let on_next_shot = self.shots.factor_on_oldest(target);
        Note {
            features: self.history.features(setup, target, speed, cooling, on_next_shot),
            escape: self.recipe.escape(setup, target, speed),
        }
    }
}

fn teach(recipe: &Recipe, learned: &mut [Learned], note: &Note, visit: Visit) {
    for (way, learned) in recipe.ways.iter().zip(learned) {
        way.learn(learned, &note.features, visit);
    }
}

impl BuiltIn for Generated {
    type Options = GeneratedOptions;
    const SEARCHES: bool = true;
    const LEARNS: bool = true;

    fn new(options: GeneratedOptions) -> Self {
        let recipe = Recipe::of(options.seed.unwrap_or_default());
        Self {
            learned: recipe.ways.iter().map(|way| way.blank()).collect(),
            recipe,
            scores: [0.0; MOST_WAYS],
            history: History::default(),
            shots: Shots::default(),
            waves: VirtualWaves::default(),
            luck: None,
        }
    }

    fn footprint(setup: &Setup) -> usize {
        recipe::MOST_LEARNERS * way::MOST_BYTES
            + Shots::footprint(setup)
            + VirtualWaves::<Note>::footprint(setup)
    }

    fn learn(&mut self, setup: &Setup, lessons: &[Lesson]) {
        for (way, learned) in self.recipe.ways.iter().zip(&mut self.learned) {
            way.watch(learned, setup, lessons);
        }
        for lesson in lessons {
            self.history.record(&lesson.target);
            self.follow_shots(setup, lesson);
            if let Some(interval) = self.recipe.wave_interval {
                self.follow_waves(setup, lesson, interval);
            }
        }
    }
}

impl Gun for Generated {
    fn start_round(&mut self, setup: &Setup) {
        self.learned.iter_mut().for_each(|learned| learned.start_round(setup));
        self.history.start_round();
        self.shots.start_round(setup);
        if self.recipe.wave_interval.is_some() {
            self.waves.start_round(setup);
        }
        self.luck = None;
    }

    #[inline(always)]
    fn aim(&mut self, sight: &Sight<'_>, rng: &mut Stream) -> f64 {
        // Only a shot puts the ways to the test, so until then the leader aims alone.
        let leader = self.leader();
        let asked = if sight.decisive { 0..self.learned.len() } else { leader..leader + 1 };
        self.learned[asked.start].prefetch_search();

        let luck = *self.luck.get_or_insert_with(|| rng.between(-1.0, 1.0));
        let note = self.note(&sight.percept.setup, sight.target, sight.speed, 0.0);
        let input = AimInput { sight, note, history: &self.history, luck };

        let mut proposed = [0.0; MOST_WAYS];
        for way in asked.clone() {
            if asked.contains(&(way + 1)) {
                self.learned[way + 1].prefetch_search();
            }
            proposed[way] = self.recipe.ways[way].aim(&self.learned[way], &input, rng) as f32;
        }
        let offset = f64::from(proposed[leader]) + self.recipe.error(rng);

        let head_on = self.recipe.viewpoint.head_on(sight);
        if sight.decisive {
            let axis = Point::along(sight.target.bearing + head_on);
            self.shots.aimed = Some(Aimed { note, axis, speed: sight.speed, proposed, offset });
        }
        head_on + offset
    }
}
