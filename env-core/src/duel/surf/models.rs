//! The surfers' danger model: several guesses at how the enemy aims, each weighted by how well it
//! has predicted bullets.

use serde::{Deserialize, Serialize};

use super::danger::{Danger, EVEN, Spot, Table, tabulate_aims};
use super::recall::{AimedAt, KNN_MODELS, Memories, recall};
use super::{Forecaster, SurfOptions, evidence};
use crate::cpu::{prefetch, vectorised};
use crate::duel::learning::math::{exp, ln};
use crate::duel::learning::{Search, Source, VirtualWaves};
use crate::duel::rules::{BULLET_SPEEDS, MAX_POWER, bullet_speed, escape_angle};
use crate::duel::tracker::EndedWave;
use crate::duel::{Percept, Setup, Situation, Span, Tracker, Wave};
use crate::stored::IN_FLIGHT;
use crate::{check_fields, validate};

/// An even spread and the three simple guns come before the nearest-neighbour models.
const FIXED: usize = 4;
pub(crate) const MODELS: usize = FIXED + KNN_MODELS.len();
/// How far one wave moves the weights: 1 would be Bayes' rule, which trusts a single model too soon.
const TRUST: f32 = 0.3;
/// No model's weight falls below this, since guns change.
const FLOOR: f32 = 0.004;

/// What each model said of a wave in flight.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "StoredForecast", into = "StoredForecast")]
struct Forecast {
    /// The turn of the wave's shot.
    turn: u32,
    escape_angle: f64,
    workings: Box<Workings>,
}

/// The bulk of a forecast.
#[derive(Clone, Debug)]
struct Workings {
    tables: [Table; MODELS],
    /// A wave is forecast again whenever a bullet is found, and most of its neighbours are then the same.
    searches: [Search; KNN_MODELS.len()],
}

impl Workings {
    fn new(tables: [Table; MODELS]) -> Box<Self> {
        Box::new(Self { tables, searches: Default::default() })
    }
}

type StoredForecast = (u32, [Danger; MODELS]);

impl From<Forecast> for StoredForecast {
    fn from(Forecast { turn, escape_angle, workings }: Forecast) -> Self {
        (turn, workings.tables.each_ref().map(|table| Danger::of_table(table, escape_angle)))
    }
}

impl From<StoredForecast> for Forecast {
    fn from((turn, dangers): StoredForecast) -> Self {
        let tables = dangers.each_ref().map(|danger| *danger.table());
        Self { turn, escape_angle: dangers[0].escape_angle, workings: Workings::new(tables) }
    }
}

/// A bullet's speed, with the escape angle that would otherwise be worked out from it on every turn.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
struct Bullet {
    speed: f64,
    escape_angle: f64,
}

impl From<f64> for Bullet {
    fn from(speed: f64) -> Self {
        Self { speed, escape_angle: escape_angle(speed) }
    }
}

impl From<Bullet> for f64 {
    fn from(bullet: Bullet) -> Self {
        bullet.speed
    }
}

/// The forecaster of both surfers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Models {
    weighted: bool,
    flattener: bool,
    pub(crate) weights: [f32; MODELS],
    memories: Memories,
    forecasts: Vec<Forecast>,
    /// The workings of a forecast that is no longer needed, for the next one to write over.
    #[serde(skip)]
    spare: Option<Box<Workings>>,
    /// Each carries the situation, and the guess factor of one radian.
    waves: VirtualWaves<(Situation, f32)>,
    #[serde(rename = "speed")]
    last_bullet: Bullet,
    turn: u32,
}

validate!(Models:
    forecasts in IN_FLIGHT,
    last_bullet in |bullet: &Bullet| check_fields!(bullet: speed in BULLET_SPEEDS),
);

impl Models {
    pub fn new(options: &SurfOptions) -> Self {
        let mut models = Self {
            weighted: options.weighted_models,
            flattener: options.flattener,
            weights: [1.0; MODELS],
            memories: Memories::default(),
            forecasts: Vec::new(),
            spare: None,
            waves: VirtualWaves::default(),
            last_bullet: Bullet::from(bullet_speed(MAX_POWER)),
            turn: u32::MAX,
        };
        models.normalise();
        models
    }

    /// An upper bound on the bytes that it keeps on the heap.
    pub(crate) fn footprint(setup: &Setup) -> usize {
        Memories::footprint()
            + VirtualWaves::<(Situation, f32)>::footprint(setup)
            + (setup.most_bullets() + 1) * size_of::<(Forecast, Workings)>()
    }

    /// Starts to bring into the cache what the coming turn reads, by [`hops`](crate::Game::prefetch) from the listener.
    #[inline]
    pub(crate) fn prefetch(&self, hops: usize) {
        for memory in self.memories.memories_of(Source::Turns) {
            if hops == 1 { prefetch(memory) } else { memory.prefetch_next() }
        }
        if hops == 1 { prefetch(&self.waves) } else { self.waves.prefetch_ends() }
    }

    fn uses(&self, model: usize) -> bool {
        self.flattener || model < FIXED || KNN_MODELS[model - FIXED].source == Source::Bullets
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
        self.forecasts.extract_if(.., |forecast| forecast.turn == wave.turn).next()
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
        let situation = AimedAt(wave.target.situation(setup, wave.speed));
        recall(&self.memories, situation, wave.target.direction as f32, searches, recalled);

        let mut blend: Table = [0.0; _];
        for (table, weight) in tables.iter().zip(self.weights) {
            for (sum, chance) in blend.iter_mut().zip(table) {
                *sum += weight * chance;
            }
        }
        blend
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
        self.last_bullet = Bullet { speed: wave.speed, escape_angle: wave.escape_angle };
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
                self.memories.remember(
                    Source::Turns,
                    &AimedAt(situation),
                    (offset * f64::from(scale)) as f32,
                );
            });
            let Bullet { speed, escape_angle } = self.last_bullet;
            let note = (me.situation(&percept.setup, speed), (me.direction / escape_angle) as f32);
            self.waves.send(me, percept.turn, speed, note);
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
        let situation = AimedAt(wave.target.situation(&percept.setup, wave.speed));
        for (source, offset) in evidence(ended, covered) {
            if self.flattener || source == Source::Bullets {
                self.memories.remember(source, &situation, wave.guess_factor(offset) as f32);
            }
        }
    }
}
