//! `brainworks` and its two wrong cousins, which differ from it only in their [`Choice`].

use serde::{Deserialize, Serialize};
use sidestep_core::arena::dodge::{Belief, Choice, draw};
use sidestep_core::arena::{Arena, Move, Percept, SPEED, TURNS_PER_SECOND, Tile};
use sidestep_core::config::Any;
use sidestep_core::random::Stream;

use super::straight::Straight;
use crate::Dodger;
use crate::registry::FromOptions;

/// A choice is held for 0.75 to 1.5 seconds.
const SHORTEST_HOLD: usize = TURNS_PER_SECOND as usize * 3 / 4;

sidestep_core::config! {
    /// The options of the three dodgers that dodge.
    pub struct Options {
        /// The turns for which a new missile goes unnoticed. 20 make a second.
        reaction: u32 = 0, in 0..=40;
        /// Whether a new missile that threatens ends a hold early.
        early: bool = true, in Any;
    }
}

pub type Brainworks = Dodging<0>;
pub type Greedy = Dodging<1>;
pub type Uniform = Dodging<2>;

/// Follows the shortest path until a missile threatens, and then holds one of the safe options.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dodging<const CHOICE: usize> {
    options: Options,
    /// The dodge that is under way.
    dodge: Option<Belief>,
    turns_left: usize,
    #[serde(rename = "dice")]
    rng: Stream,
}

impl<const CHOICE: usize> FromOptions for Dodging<CHOICE> {
    type Options = Options;

    fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }
}

impl<const CHOICE: usize> Dodging<CHOICE> {
    const CHOICE: Choice = [Choice::Weighted, Choice::Greedy, Choice::Uniform][CHOICE];

    fn still_holds(&self, percept: &Percept) -> bool {
        let Options { reaction, early } = self.options;
        let Some(Belief { options, chosen, .. }) = &self.dodge else { return false };
        let new_threat = || percept.threatened_options(|missile| missile.age == reaction + 1).is_some();
        // A hold can outlast the second that was surveyed, and so meet what the survey did not.
        let worsened = || {
            let now = percept.threatened_options(|missile| missile.age > reaction);
            now.is_some_and(|now| now[*chosen as usize].damage > options[*chosen as usize].damage)
        };
        self.turns_left > 0 && is_clear(percept, *chosen) && !(early && (new_threat() || worsened()))
    }

    fn choose(&mut self, percept: &Percept) -> Option<Belief> {
        let options = percept.threatened_options(|missile| missile.age > self.options.reaction)?;
        let chances = Self::CHOICE.chances(&options);
        self.turns_left = SHORTEST_HOLD + self.rng.below(SHORTEST_HOLD + 1);
        Some(Belief { options, chances, chosen: draw(&chances, self.rng.uniform()) })
    }
}

impl<const CHOICE: usize> Dodger<Arena> for Dodging<CHOICE> {
    fn start_round(&mut self, _: u32, rng: Stream) {
        self.dodge = None;
        self.turns_left = 0;
        self.rng = rng;
    }

    fn decide(&mut self, percept: &Percept) -> Move {
        if !self.still_holds(percept) {
            self.dodge = self.choose(percept);
        }
        let Some(dodge) = &self.dodge else { return Straight.decide(percept) };
        self.turns_left -= 1;
        // The survey had it stand at the wall, and not slide along it.
        if is_clear(percept, dodge.chosen) { dodge.chosen } else { Move::Stand }
    }

    fn belief(&self, _: &Percept) -> Option<Belief> {
        self.dodge.clone()
    }
}

/// Whether there is floor for one more turn of `step`.
fn is_clear(Percept { world, .. }: &Percept, step: Move) -> bool {
    world.map.ground(world.dodger().position + step.direction() * SPEED) == Tile::Floor
}
