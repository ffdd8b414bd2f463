//! `brainworks` and its two wrong cousins, which differ from it only in their [`Choice`].

use serde::{Deserialize, Serialize};
use sidestep_core::arena::dodge::{Belief, Choice, EAGERNESS, draw};
use sidestep_core::arena::{Arena, Move, Percept, Tile};
use sidestep_core::config::Any;
use sidestep_core::random::Stream;

use super::straight::Straight;
use crate::Dodger;
use crate::registry::FromOptions;

sidestep_core::config! {
    /// The options of the three dodgers that dodge.
    pub struct Options {
        /// The turns for which a new missile goes unnoticed. 20 make a second.
        reaction: u32 = 0, in 0..=40;
        /// Whether a new missile that threatens ends a hold early.
        early: bool = true, in Any;
        /// The fewest turns for which a move is held. The most are twice as many.
        hold: usize = 15, in 1..=200;
    }
}

sidestep_core::config! {
    /// Those, and the one that only a weighted choice has.
    pub struct WeightedOptions {
        /// How many times likelier running straight at the goal is than standing.
        eagerness: f64 = EAGERNESS, in 1.0..=1000.0;
        ..shared: Options = Options::default();
    }
}

pub type Brainworks = Dodging<0>;
pub type Greedy = Dodging<1>;
pub type Uniform = Dodging<2>;

/// Follows the shortest path until a missile threatens, and then holds one of the safe options.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dodging<const CHOICE: usize> {
    options: WeightedOptions,
    /// The dodge that is under way.
    dodge: Option<Belief>,
    turns_left: usize,
    #[serde(rename = "dice")]
    rng: Stream,
}

impl FromOptions for Brainworks {
    type Options = WeightedOptions;

    fn new(options: WeightedOptions) -> Self {
        Self { options, ..Self::default() }
    }
}

impl FromOptions for Greedy {
    type Options = Options;

    fn new(options: Options) -> Self {
        Self::unweighted(options)
    }
}

impl FromOptions for Uniform {
    type Options = Options;

    fn new(options: Options) -> Self {
        Self::unweighted(options)
    }
}

impl<const CHOICE: usize> Dodging<CHOICE> {
    const CHOICE: Choice = [Choice::Weighted, Choice::Greedy, Choice::Uniform][CHOICE];

    fn unweighted(shared: Options) -> Self {
        Self { options: WeightedOptions { shared, ..WeightedOptions::default() }, ..Self::default() }
    }

    fn still_holds(&self, percept: &Percept) -> bool {
        let Options { reaction, early, .. } = self.options.shared;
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
        let Options { reaction, hold, .. } = self.options.shared;
        let options = percept.threatened_options(|missile| missile.age > reaction)?;
        let chances = Self::CHOICE.chances_with(self.options.eagerness, &options);
        self.turns_left = hold + self.rng.below(hold + 1);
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
    world.map.ground(world.dodger().position + step.direction() * world.speed) == Tile::Floor
}
