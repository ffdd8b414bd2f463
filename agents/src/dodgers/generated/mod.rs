//! The `generated` dodger: a family with a movement for every seed, so that a gun can be trained on some and tested on
//! others.
//!
//! A seed gives a [`DodgerRecipe`]. That is either a surfer, or a *gait*: a movement that follows no waves, and so
//! costs next to nothing to play. A dodger that is hit too often may change to a second gait.
//!
//! **A seed's recipe is released behaviour.** Any change to a random draw in `draw.rs` changes it.

mod draw;
mod driver;
mod recipe;
mod surfing;
mod words;

use serde::{Deserialize, Serialize};
use sidestep_core::config::{Any, ConfigError, Optional};
use sidestep_core::duel::family::{Seeds, check_range, check_seed, next_of_kind};
use sidestep_core::duel::surf::Surf;
use sidestep_core::duel::{Belief, Drive, Duel, Event, Percept};
use sidestep_core::random::{Key, Stream};

use self::driver::Driver;
use self::recipe::Style;
pub use self::recipe::{DodgerKind, DodgerRecipe};
use self::surfing::Surfer;
use crate::Dodger;
use crate::registry::FromOptions;

sidestep_core::config! {
    /// The options of `generated`.
    pub struct GeneratedOptions {
        /// Which dodger of the family. Without one, each battle draws from the config's `dodger_seeds`.
        seed: Option<u64> = None, in Optional(0..=u64::MAX);
        /// The only kind of dodger to draw.
        kind: Option<DodgerKind> = None, in Optional(Any);
    } checked by seed_is_of_kind
}

fn seed_is_of_kind(options: &GeneratedOptions) -> Result<(), ConfigError> {
    check_seed(options.kind, options.seed)
}

/// One of the family.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Generated {
    options: GeneratedOptions,
    /// It has none until it has a seed.
    member: Option<Member>,
}

/// The dodger of one seed, with all that it remembers.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Member {
    #[serde(rename = "seed")]
    recipe: DodgerRecipe,
    /// How often it has been hit in this battle.
    hits: u32,
    driver: Driver,
    surfer: Option<Box<Surfer>>,
}

impl Member {
    fn new(seed: u64) -> Self {
        let recipe = DodgerRecipe::of(seed);
        let surfer = match &recipe.style {
            Style::Surfing(surfing) => Some(Surfer::new(surfing).into()),
            Style::Gaits { .. } => None,
        };
        Self { recipe, hits: 0, driver: Driver::default(), surfer }
    }

    fn decide(&mut self, percept: &Percept) -> Option<Drive> {
        match &self.recipe.style {
            Style::Surfing(surfing) => Some(self.surfer.as_mut()?.decide(surfing, percept)),
            Style::Gaits { first, change } => {
                let changed_gait = |hits| change.as_ref().and_then(|change| change.gait_after(hits));
                let is_hit = percept.events.iter().any(|event| matches!(event, Event::HitByBullet { .. }));
                let had_changed = changed_gait(self.hits).is_some();
                self.hits = self.hits.saturating_add(is_hit.into());
                let changed = changed_gait(self.hits);
                if changed.is_some() != had_changed {
                    self.driver.drop_plans();
                }
                Some(self.driver.decide(changed.unwrap_or(first), percept, &percept.scan?, is_hit))
            }
        }
    }
}

impl Generated {
    /// Takes the seed that the battle of `key` draws from `seeds`, unless it was given one.
    pub(crate) fn draw(&mut self, seeds: &Seeds, key: Key) {
        let seed = self.options.seed.unwrap_or_else(|| seeds.dodger_in(self.options.kind, key));
        if self.recipe().is_none_or(|recipe| recipe.seed() != seed) {
            self.member = Some(Member::new(seed));
        }
    }

    /// The seed that it has taken so.
    pub(crate) fn drawn_seed(&self) -> Option<u64> {
        self.recipe().map(DodgerRecipe::seed).filter(|_| self.options.seed.is_none())
    }

    /// Refuses `seeds` if they have no dodger of the kind that it is to draw.
    pub(crate) fn check_seeds(&self, seeds: &Seeds) -> Result<(), ConfigError> {
        check_range(self.options.kind.filter(|_| self.options.seed.is_none()), seeds.dodgers)
    }

    /// What it is made of, once it has its seed.
    pub(crate) fn recipe(&self) -> Option<&DodgerRecipe> {
        self.member.as_ref().map(|member| &member.recipe)
    }

    /// Its waves, if it surfs.
    pub(crate) fn surf(&mut self) -> Option<&mut Surf> {
        Some(&mut self.member.as_mut()?.surfer.as_mut()?.surf)
    }
}

impl FromOptions for Generated {
    type Options = GeneratedOptions;

    fn new(options: GeneratedOptions) -> Self {
        Self { member: options.seed.map(Member::new), options }
    }
}

impl Dodger<Duel> for Generated {
    fn start_round(&mut self, _: u32, mut rng: Stream) {
        // No game draws a seed for an agent or a teacher. Its own draw is made in every round, so that the round's other
        // draws are those of a dodger that was given the same seed.
        let [low, high] = Seeds::TRAINING.dodgers;
        let own_draw = low + rng.below((high - low) as usize) as u64;
        let new_member = || Member::new(next_of_kind(self.options.kind, own_draw, [low, high]));
        let member = self.member.get_or_insert_with(new_member);
        member.driver = Driver::new(rng);
        member.surfer.iter_mut().for_each(|surfer| surfer.surf.start_round());
    }

    fn decide(&mut self, percept: &Percept) -> Drive {
        self.member.as_mut().and_then(|member| member.decide(percept)).unwrap_or_default()
    }

    fn belief(&self, percept: &Percept) -> Option<Belief> {
        Some(self.member.as_ref()?.surfer.as_ref()?.surf.belief(percept))
    }
}
