//! `neural-surfer` and `unaided`: go-to surfing, over a network's forecast of the enemy's gun.

use serde::{Deserialize, Serialize};
use sidestep_core::config::Any;
use sidestep_core::duel::surf::{Cover, Forecaster, MOST_WAVES, Surf, SurfOptions};
use sidestep_core::duel::{Belief, Drive, Duel, Percept};
use sidestep_core::random::Stream;

use super::forecast::mixture::Mixture;
use super::search::{self, Legs, Manoeuvre};
use crate::Dodger;
use crate::registry::FromOptions;

sidestep_core::config! {
    /// The options of `neural-surfer` and `unaided`.
    pub struct Options {
        /// How many waves to look ahead.
        waves: usize = 2, in 1..=MOST_WAVES;
        /// Also try waiting and turning back, and so crossing any point of a wave at speed.
        turns_back: bool = true, in Any;
        /// Dodge a shot from the turn that it is aimed, by the enemy's gun heat.
        gun_heat_waves: bool = true, in Any;
        /// The distance from the shooter to make for.
        distance: f64 = 900.0, in 100.0..=5000.0;
    }
}

/// Picks the safest way through the coming waves, by what it learned of thousands of other guns.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NeuralSurfer<F = Mixture> {
    pub(crate) surf: Surf,
    #[serde(rename = "crowd")]
    pub(crate) forecaster: F,
    plan: Manoeuvre,
    pub(crate) turns_back: bool,
}

impl<F: Default> FromOptions for NeuralSurfer<F> {
    type Options = Options;

    fn new(Options { waves, turns_back, gun_heat_waves, distance }: Options) -> Self {
        let surf = Surf::new(SurfOptions { waves, gun_heat_waves, distance, ..SurfOptions::default() });
        Self { surf, forecaster: F::default(), plan: Manoeuvre::default(), turns_back }
    }
}

impl<F: Forecaster> NeuralSurfer<F> {
    /// Takes in a percept. True if the picture has changed.
    pub(crate) fn see(&mut self, percept: &Percept) -> bool {
        self.surf.update(percept, &mut self.forecaster)
    }

    /// Follows its plan, or a new one if the picture has `changed`.
    pub(crate) fn steer(&mut self, percept: &Percept, changed: bool) -> Drive {
        self.plan.drive(&self.surf, percept, self.legs(), changed)
    }

    /// The means to tell what a shot would spare it, if it counts on penumbras and a wave flies.
    pub(crate) fn cover<'a>(&'a self, percept: &'a Percept) -> Option<Cover<'a>> {
        let predictor =
            self.surf.predictor(percept).filter(|predictor| self.surf.penumbras && predictor.waves() > 0)?;
        Some(search::cover(predictor, self.legs()))
    }

    fn legs(&self) -> Legs {
        // A teacher plans anew for every step, and cannot afford as much.
        if self.turns_back && self.surf.pace.is_none() { Legs::Any } else { Legs::ToRest }
    }
}

impl<F: Forecaster + Send> Dodger<Duel> for NeuralSurfer<F> {
    fn start_round(&mut self, _: u32, _: Stream) {
        self.surf.start_round();
    }

    fn decide(&mut self, percept: &Percept) -> Drive {
        let changed = self.see(percept);
        self.steer(percept, changed)
    }

    fn belief(&self, percept: &Percept) -> Option<Belief> {
        Some(self.surf.belief(percept))
    }
}
