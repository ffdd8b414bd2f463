//! A mixture of experts: the experts, their merits and the gate, as one forecaster.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::surf::{Danger, Forecaster};
use sidestep_core::duel::tracker::EndedWave;
use sidestep_core::duel::{Percept, Setup, Span, Tracker, Wave};
use sidestep_core::stored::IN_FLIGHT;
use sidestep_core::validate;

use super::experts::{Experts, Opinions};
use super::gate::{self, Gate};
use super::merits::Merits;

/// The share of the danger that is spread evenly, since the gate has not met every gun.
const DOUBT: f32 = 0.02;

/// The forecaster of `neural-surfer`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Mixture {
    #[serde(skip)]
    pub gate: Gate,
    experts: Experts,
    merits: Merits,
    /// What the experts said of the waves in flight, by the turn of their shots.
    verdicts: Vec<(u32, Opinions)>,
    /// While it is set, the waves that end teach nothing. Whoever uses that sets it before every turn.
    #[serde(skip)]
    pub is_frozen: bool,
}

validate!(Mixture: verdicts in IN_FLIGHT);

impl Mixture {
    /// All that the gate was shown of a `wave` in flight, if no wave has ended since.
    pub fn question(&self, setup: &Setup, wave: &Wave) -> Option<(Vec<f32>, Opinions)> {
        let (_, opinions) = self.verdicts.iter().find(|(turn, _)| *turn == wave.turn)?;
        Some((gate::inputs(setup, wave, opinions, &self.merits), opinions.clone()))
    }

    fn take_verdict(&mut self, wave: &Wave) -> Option<Opinions> {
        self.verdicts.extract_if(.., |(turn, _)| *turn == wave.turn).next().map(|(_, opinions)| opinions)
    }
}

impl Forecaster for Mixture {
    fn forecast(&mut self, percept: &Percept, wave: &Wave) -> Danger {
        // A wave is forecast again when a bullet is found. The gun did not know where the dodger has been since.
        let opinions = match self.take_verdict(wave) {
            Some(opinions) => self.experts.reconsider(&percept.setup, wave, opinions),
            None => self.experts.consult(&percept.setup, wave),
        };
        let mut chances =
            self.gate.chances(&gate::inputs(&percept.setup, wave, &opinions, &self.merits), &opinions);
        if wave.target.direction < 0.0 {
            chances.reverse();
        }
        // A shot that is only expected may never come.
        if wave.turn <= percept.turn {
            self.verdicts.push((wave.turn, opinions));
        }
        Danger::of_chances(wave, &chances, DOUBT)
    }

    fn watch(&mut self, percept: &Percept, tracker: &Tracker) {
        if percept.turn <= self.experts.turn {
            self.verdicts.clear();
        }
        self.experts.watch(percept, tracker);
    }

    fn learn(&mut self, percept: &Percept, ended: &EndedWave, covered: Option<Span>) {
        let verdict = self.take_verdict(&ended.wave);
        if self.is_frozen {
            return;
        }
        if let Some(opinions) = verdict {
            self.merits.judge(&opinions, ended, covered);
        }
        self.experts.learn(&percept.setup, ended, covered);
    }
}
