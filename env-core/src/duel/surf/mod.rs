//! Wave surfing: what the `surf` observation and every dodger that dodges waves have in common.
//!
//! A [`Surf`] follows the waves and has a [`Forecaster`] lay a [`Danger`] on each. The dodgers
//! differ in who forecasts, and in how they search the [`Predictor`]'s futures for the safest.

mod chances;
pub(crate) mod courses;
mod cover;
mod danger;
mod driver;
mod future;
mod models;
mod options;
mod outlook;
mod pace;
mod predictor;
mod recall;
mod rides;
mod shadows;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::duel::learning::Source;
use crate::duel::tracker::EndedWave;
use crate::duel::{Belief, BelievedWave, Percept, Span, Tracker, Wave};
use crate::stored::IN_FLIGHT;
use crate::validate;

pub use cover::Cover;
pub use danger::{Danger, REACH};
pub use future::Future;
pub(crate) use models::MODELS;
pub use models::Models;
pub use options::{MOST_WAVES, SurfOptions};
pub use pace::Pace;
pub use predictor::Predictor;
pub use rides::{Fork, Ride};

use self::shadows::OwnBullets;

/// Says where on a wave the bullet may be.
pub trait Forecaster {
    /// The danger on `wave`.
    fn forecast(&mut self, percept: &Percept, wave: &Wave) -> Danger;

    /// Called on every turn, with the tracker up to date.
    fn watch(&mut self, _percept: &Percept, _tracker: &Tracker) {}

    /// Called when a wave ends, having swept the dodger over the offsets `covered`.
    fn learn(&mut self, _percept: &Percept, _ended: &EndedWave, _covered: Option<Span>) {}
}

/// What a model can learn from a wave that has `ended`: the offsets of its bullet and of the dodger, where known.
pub fn evidence(ended: &EndedWave, covered: Option<Span>) -> impl Iterator<Item = (Source, f64)> {
    let bullet = ended.found.map(|offset| (Source::Bullets, offset));
    let visit = ended.wave.visit.or(covered.map(Span::middle)).map(|offset| (Source::Visits, offset));
    bullet.into_iter().chain(visit)
}

/// A wave, and what is thought of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Threat {
    pub wave: Wave,
    pub danger: Danger,
    /// The offsets that the dodger has covered while the wave crossed it.
    pub covered: Option<Span>,
    /// The first turn in which its bullet could have hit.
    contact: Option<u32>,
    /// Whether the shot is only expected.
    expected: bool,
}

/// The waves that threaten a dodger.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Surf {
    options: SurfOptions,
    pub(crate) tracker: Tracker,
    /// The threats in flight, in the order in which they arrive.
    pub(crate) threats: Vec<Threat>,
    /// The threats that ended in this turn.
    #[serde(skip)]
    pub(crate) ended: Vec<Threat>,
    bullets: OwnBullets,
    /// Whether it also counts on the penumbras of its bullets.
    #[serde(default)]
    pub penumbras: bool,
    /// As a teacher, it plans for the actions of its learner. This is set before every turn.
    #[serde(skip)]
    pub pace: Option<Pace>,
}

validate!(Surf: threats in IN_FLIGHT);

impl Surf {
    pub fn new(options: SurfOptions) -> Self {
        Self {
            options,
            tracker: Tracker::default(),
            threats: Vec::new(),
            ended: Vec::new(),
            bullets: OwnBullets::default(),
            penumbras: false,
            pace: None,
        }
    }

    pub fn options(&self) -> &SurfOptions {
        &self.options
    }

    pub fn tracker(&self) -> &Tracker {
        &self.tracker
    }

    pub fn start_round(&mut self) {
        *self = Self { penumbras: self.penumbras, pace: self.pace, ..Self::new(self.options.clone()) };
    }

    /// Takes in a percept. True if the picture has changed, so that an old plan may be a bad one.
    pub fn update(&mut self, percept: &Percept, forecaster: &mut impl Forecaster) -> bool {
        self.tracker.update(percept);
        forecaster.watch(percept, &self.tracker);
        // A wave of a later turn can come only from a damaged snapshot, and would take ages to play out.
        self.threats.retain(|threat| !threat.expected && threat.wave.turn <= percept.turn);

        let mut changed = self.end_threats(percept, forecaster);
        let heard = self.tracker.new_wave().copied();
        let expects =
            self.options.gun_heat_waves && self.threats.len() < self.options.waves && heard.is_none();
        let expected = expects.then(|| self.tracker.expected_wave(percept)).flatten();
        if let Some(wave) = heard.or(expected) {
            let danger = forecaster.forecast(percept, &wave);
            self.threats.push(Threat {
                wave,
                danger,
                covered: None,
                contact: None,
                expected: heard.is_none(),
            });
            changed = true;
        }

        let position = percept.me.motion.position;
        let mut touched = false;
        for threat in &mut self.threats {
            cover(&mut threat.covered, threat.wave.hit_span(percept.setup.rules, position, percept.turn));
            if threat.covered.is_some() && threat.contact.is_none() {
                threat.contact = Some(percept.turn + 1);
                touched = true;
            }
        }
        if self.options.shadows {
            changed |= self.bullets.update(percept);
            if changed || touched {
                for Threat { wave, danger, contact, .. } in &mut self.threats {
                    danger.shadows = self.bullets.shadows(&percept.setup, wave, *contact);
                    if self.penumbras {
                        danger.penumbras = self.bullets.penumbras(&percept.setup, wave, *contact);
                    }
                }
            }
        }
        let arrival = |threat: &Threat| threat.wave.turns_to(position, percept.turn);
        self.threats.sort_by(|a, b| arrival(a).total_cmp(&arrival(b)));
        // A learner strays from any plan.
        changed || self.pace.is_some()
    }

    /// The means to look ahead from `percept`, once the enemy has been seen and there is a choice to make.
    pub fn predictor<'a>(&'a self, percept: &'a Percept) -> Option<Predictor<'a>> {
        if self.pace.is_some_and(|pace| !pace.begins_step(percept.turn)) {
            return None;
        }
        let threats = &self.threats[..self.threats.len().min(self.options.waves)];
        Some(Predictor::new(
            percept,
            self.tracker.enemy()?.motion.position,
            threats,
            &self.options,
            self.pace,
        ))
    }

    pub fn belief(&self, percept: &Percept) -> Belief {
        let believed = |threat: &Threat| BelievedWave {
            danger: threat.danger.samples(),
            reachable: self.predictor(percept).map(|predictor| predictor.reachable(&threat.wave)),
            shadows: threat.danger.shadows.clone(),
            ..threat.wave.believed(percept.turn)
        };
        Belief { waves: self.threats.iter().filter(|threat| !threat.expected).map(believed).collect() }
    }

    /// Learns from the waves that have ended. A bullet that was found changes every forecast.
    fn end_threats(&mut self, percept: &Percept, forecaster: &mut impl Forecaster) -> bool {
        self.ended.clear();
        for ended in self.tracker.ended() {
            let index = self.threats.iter().position(|threat| threat.wave.turn == ended.wave.turn);
            let threat = index.map(|index| self.threats.remove(index));
            forecaster.learn(percept, ended, threat.as_ref().and_then(|threat| threat.covered));
            self.ended.extend(threat);
        }
        if self.tracker.ended().iter().any(|ended| ended.found.is_some()) {
            self.threats
                .iter_mut()
                .for_each(|threat| threat.danger = forecaster.forecast(percept, &threat.wave));
        }
        !self.tracker.ended().is_empty()
    }
}

/// Widens what has been `covered` of a wave to take in `span`.
#[inline]
pub(crate) fn cover(covered: &mut Option<Span>, span: Option<Span>) {
    if let Some(span) = span {
        *covered = Some(covered.map_or(span, |covered| covered.join(span)));
    }
}
