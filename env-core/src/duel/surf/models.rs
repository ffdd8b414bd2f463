//! The surfers' danger model: several guesses at how the enemy aims, each weighted by how well it
//! has foretold bullets.

use serde::{Deserialize, Serialize};

use super::danger::{EVEN, Spot, Table, tabulate_aims};
use super::recall::{RECIPES, Source, recall};
use super::{Danger, Forecaster, SurfOptions};
use crate::cpu::{prefetch, vectorised};
use crate::duel::learning::math::{exp, ln};
use crate::duel::learning::{Memory, Search, Traits, VirtualWaves};
use crate::duel::rules::{MAX_POWER, bullet_speed, escape_angle};
use crate::duel::tracker::EndedWave;
use crate::duel::{Percept, Setup, Situation, Span, Tracker, Wave};

/// An even spread and the three simple guns come before the recipes.
const FIXED: usize = 4;
pub(crate) const MODELS: usize = FIXED + RECIPES.len();
/// How far one wave moves the weights: 1 would be Bayes' rule, which trusts a single model too soon.
const TRUST: f32 = 0.3;
/// No model's weight falls below this, since guns change.
const FLOOR: f32 = 0.004;

/// What each model said of a wave in flight.
#[derive(Clone, Debug)]
pub(crate) struct Forecast {
    /// That of the wave's shot.
    pub turn: u32,
    pub escape_angle: f64,
    pub workings: Box<Workings>,
}

/// The bulk of a forecast.
#[derive(Clone, Debug)]
pub(crate) struct Workings {
    pub tables: [Table; MODELS],
    /// A wave is forecast again whenever a bullet is found, and most of its neighbours are then the same.
    searches: [Search; RECIPES.len()],
}

impl Workings {
    pub fn new(tables: [Table; MODELS]) -> Box<Self> {
        Box::new(Self { tables, searches: Default::default() })
    }
}

/// The forecaster of both surfers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "crate::stored::Models", into = "crate::stored::Models")]
pub struct Models {
    pub(crate) weighted: bool,
    pub(crate) flattener: bool,
    pub(crate) weights: [f32; MODELS],
    /// Guess factors, for each recipe.
    pub(crate) memories: [Memory<f32>; RECIPES.len()],
    pub(crate) forecasts: Vec<Forecast>,
    /// Those of a forecast that is no longer needed, for the next one to write over.
    pub(crate) spare: Option<Box<Workings>>,
    /// Each with the situation, and the guess factor of one radian.
    pub(crate) waves: VirtualWaves<(Situation, f32)>,
    /// The speed of the last bullet, and its escape angle.
    pub(crate) speed: f64,
    pub(crate) escape_angle: f64,
    pub(crate) turn: u32,
}

impl Models {
    pub fn new(options: &SurfOptions) -> Self {
        let mut models = Self {
            weighted: options.weighted_models,
            flattener: options.flattener,
            weights: [1.0; MODELS],
            memories: RECIPES.map(|recipe| Memory::new(recipe.capacity)),
            forecasts: Vec::new(),
            spare: None,
            waves: VirtualWaves::default(),
            speed: bullet_speed(MAX_POWER),
            escape_angle: escape_angle(bullet_speed(MAX_POWER)),
            turn: u32::MAX,
        };
        models.normalise();
        models
    }

    /// An upper bound on the bytes that it keeps on the heap.
    pub(crate) fn footprint(setup: &Setup) -> usize {
        let memories = RECIPES.iter().map(|recipe| Memory::<f32>::footprint(recipe.capacity));
        memories.sum::<usize>()
            + VirtualWaves::<(Situation, f32)>::footprint(setup)
            + (setup.most_bullets() + 1) * size_of::<(Forecast, Workings)>()
    }

    /// Starts to bring into the cache what the coming turn reads, by [`hops`](crate::Game::prefetch) from the listener.
    #[inline]
    pub(crate) fn prefetch(&self, hops: usize) {
        let of_turns =
            RECIPES.iter().zip(&self.memories).filter(|(recipe, _)| recipe.source == Source::Turns);
        for (_, memory) in of_turns {
            if hops == 1 { prefetch(memory) } else { memory.prefetch_next() }
        }
        if hops == 1 { prefetch(&self.waves) } else { self.waves.prefetch_ends() }
    }

    fn uses(&self, model: usize) -> bool {
        self.flattener || model < FIXED || RECIPES[model - FIXED].source == Source::Bullets
    }

    fn normalise(&mut self) {
        let total: f32 = self.weights.iter().sum();
        let floored =
            |model: usize| if self.uses(model) { (self.weights[model] / total).max(FLOOR) } else { 0.0 };
        let weights: [f32; MODELS] = std::array::from_fn(floored);
        let total: f32 = weights.iter().sum();
        self.weights = weights.map(|weight| weight / total);
    }

    /// Bullets are only ever found where the dodger is, which is where it thought them least likely.
    /// So a wave that passes without one counts too, for each model that had little danger there.
    fn reweigh(&mut self, forecast: &Forecast, found: Option<f64>, covered: Option<Span>) {
        let mut likelihoods = [1.0; MODELS];
        if let Some(span) = found.map(|offset| Span::around(offset, 0.015)).or(covered) {
            let [low, high] = [span.low, span.high].map(|offset| Spot::new(offset, forecast.escape_angle));
            for (likelihood, table) in likelihoods.iter_mut().zip(&forecast.workings.tables) {
                let chance = high.below(table) - low.below(table);
                *likelihood = if found.is_some() { chance + 1e-4 } else { 1.0 + 1e-4 - chance } as f32;
            }
        }
        for (weight, likelihood) in self.weights.iter_mut().zip(likelihoods) {
            *weight *= exp(TRUST * ln(likelihood));
        }
        self.normalise();
    }

    fn take_forecast(&mut self, wave: &Wave) -> Option<Forecast> {
        let index = self.forecasts.iter().position(|forecast| forecast.turn == wave.turn)?;
        Some(self.forecasts.remove(index))
    }

    /// Writes each model's table of `wave`, and returns their blend.
    #[inline(always)]
    fn consult(&self, setup: &Setup, wave: &Wave, Workings { tables, searches }: &mut Workings) -> Table {
        searches.iter().for_each(Search::prefetch);
        let [even, head_on, linear, circular, recalled @ ..] = tables;
        *even = EVEN;
        for (table, aim) in [head_on, linear, circular].into_iter().zip(wave.simple_aims) {
            tabulate_aims(table, wave, [aim]);
        }
        recall(
            &self.memories,
            wave.target.situation(setup, wave.speed),
            wave.target.direction as f32,
            searches,
            recalled,
        );

        let mut blend: Table = [0.0; _];
        for (table, weight) in tables.iter().zip(self.weights) {
            for (sum, chance) in blend.iter_mut().zip(table) {
                *sum += weight * chance;
            }
        }
        blend
    }
}

#[inline(always)]
fn remember(memories: &mut [Memory<f32>], source: Source, situation: Situation, guess_factor: f64) {
    for (memory, recipe) in memories.iter_mut().zip(&RECIPES) {
        if recipe.source == source {
            memory.remember(Traits::new(situation, &recipe.weights), guess_factor as f32);
        }
    }
}

impl Forecaster for Models {
    fn forecast(&mut self, percept: &Percept, wave: &Wave) -> Danger {
        let earlier = self.take_forecast(wave).map(|forecast| forecast.workings);
        let mut workings =
            earlier.or_else(|| self.spare.take()).unwrap_or_else(|| Workings::new([EVEN; MODELS]));
        let blend = vectorised(
            #[inline(always)]
            || self.consult(&percept.setup, wave, &mut workings),
        );
        // A shot that is only expected may never come.
        if wave.turn <= percept.turn {
            self.forecasts.push(Forecast { turn: wave.turn, escape_angle: wave.escape_angle, workings });
        } else {
            self.spare = Some(workings);
        }
        (self.speed, self.escape_angle) = (wave.speed, wave.escape_angle);
        Danger::of_table(&blend, wave.escape_angle)
    }

    fn watch(&mut self, percept: &Percept, tracker: &Tracker) {
        if percept.turn <= std::mem::replace(&mut self.turn, percept.turn) {
            self.forecasts.clear();
            self.waves.start_round(&percept.setup);
        }
        if self.flattener && tracker.enemy().is_some() {
            let me = tracker.me_as_target();
            self.waves.break_on(me, percept.turn, 0.0, |(situation, scale), offset| {
                remember(&mut self.memories, Source::Turns, situation, offset * f64::from(scale));
            });
            let note = (me.situation(&percept.setup, self.speed), (me.direction / self.escape_angle) as f32);
            self.waves.send(me, percept.turn, self.speed, note);
        }
    }

    fn learn(&mut self, percept: &Percept, ended: &EndedWave, covered: Option<Span>) {
        let wave = &ended.wave;
        if let Some(forecast) = self.take_forecast(wave) {
            if self.weighted {
                self.reweigh(&forecast, ended.found, covered);
            }
            self.spare = Some(forecast.workings);
        }
        let situation = wave.target.situation(&percept.setup, wave.speed);
        let visit = wave.visit.or(covered.map(Span::middle)).filter(|_| self.flattener);
        for (source, offset) in [(Source::Bullets, ended.found), (Source::Visits, visit)] {
            if let Some(offset) = offset {
                remember(&mut self.memories, source, situation, wave.guess_factor(offset));
            }
        }
    }
}
