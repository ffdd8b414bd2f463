//! The surfers' danger model: several guesses at how the enemy aims, each weighted by how well it
//! has foretold bullets.

use crate::duel::learning::{Memory, Traits, VirtualWaves};
use crate::duel::rules::{MAX_POWER, bullet_speed, escape_angle};
use crate::duel::tracker::EndedWave;
use crate::duel::{Percept, Setup, Situation, Span, Tracker, Wave};

use super::danger::Density;
use super::{Danger, Forecaster, SurfOptions};

/// What a nearest-neighbour model learns from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// Where bullets were found.
    Bullets,
    /// Where the dodger was as real waves broke. This and the next make up the flattener.
    Visits,
    /// Where it would have been on a wave from any turn, which is what most guns learn from.
    Turns,
}

/// One nearest-neighbour model.
struct Recipe {
    source: Source,
    /// For the traits of a `Situation`.
    weights: [u8; 10],
    capacity: usize,
    neighbours: usize,
    /// The difference in situation, and the age, at which a neighbour begins to count for less.
    near: f32,
    recent: f32,
    /// How far a neighbour's danger spreads, in guess factors.
    spread: f64,
    squarings: u32,
}

const ANY: [u8; 10] = [0; 10];
const SPEED: [u8; 10] = [0, 0, 60, 100, 0, 0, 0, 0, 0, 160];
const ALL: [u8; 10] = [110, 60, 60, 130, 120, 60, 60, 50, 80, 30];

#[rustfmt::skip]
const RECIPES: [Recipe; 8] = [
    Recipe { source: Source::Bullets, weights: ANY,   capacity: 32,   neighbours: 32,  near: 1.0,  recent: 4.0,   spread: 0.12, squarings: 0 },
    Recipe { source: Source::Bullets, weights: SPEED, capacity: 256,  neighbours: 8,   near: 8.0,  recent: 4.0,   spread: 0.04, squarings: 0 },
    Recipe { source: Source::Bullets, weights: ALL,   capacity: 256,  neighbours: 8,   near: 20.0, recent: 30.0,  spread: 0.12, squarings: 0 },
    Recipe { source: Source::Visits,  weights: ALL,   capacity: 1536, neighbours: 32,  near: 20.0, recent: 1e6,   spread: 0.10, squarings: 1 },
    Recipe { source: Source::Visits,  weights: ALL,   capacity: 256,  neighbours: 24,  near: 60.0, recent: 50.0,  spread: 0.10, squarings: 1 },
    Recipe { source: Source::Turns,   weights: ALL,   capacity: 3072, neighbours: 24,  near: 20.0, recent: 1e6,   spread: 0.10, squarings: 1 },
    Recipe { source: Source::Turns,   weights: SPEED, capacity: 8192, neighbours: 128, near: 20.0, recent: 1e6,   spread: 0.10, squarings: 2 },
    Recipe { source: Source::Visits,  weights: [60, 0, 0, 60, 160, 160, 0, 0, 0, 0], capacity: 1024, neighbours: 64, near: 60.0, recent: 1e6, spread: 0.25, squarings: 0 },
];

/// An even spread and the three simple guns come before the recipes.
const FIXED: usize = 4;
pub(crate) const MODELS: usize = FIXED + RECIPES.len();
/// The share of each model's danger that is spread evenly, so that one surprise cannot sink it.
const DOUBT: f32 = 0.1;
/// How far one wave moves the weights: 1 would be Bayes' rule, which trusts a single model too soon.
const TRUST: f32 = 0.3;
/// No model's weight falls below this, since guns change.
const FLOOR: f32 = 0.004;

/// The forecaster of both surfers.
#[derive(Clone, Debug)]
pub struct Models {
    pub(crate) weighted: bool,
    pub(crate) flattener: bool,
    pub(crate) weights: [f32; MODELS],
    /// Guess factors, for each recipe.
    pub(crate) memories: Vec<Memory<f32>>,
    /// What each model said of the waves in flight, by the turn of their shots.
    pub(crate) forecasts: Vec<(u32, Vec<Danger>)>,
    /// Each with the situation, and the guess factor of one radian.
    pub(crate) waves: VirtualWaves<(Situation, f32)>,
    pub(crate) speed: f64,
    pub(crate) turn: u32,
}

impl Models {
    pub fn new(options: &SurfOptions) -> Self {
        let mut models = Self {
            weighted: options.weighted_models,
            flattener: options.flattener,
            weights: [1.0; MODELS],
            memories: RECIPES.iter().map(|recipe| Memory::new(recipe.capacity)).collect(),
            forecasts: Vec::new(),
            waves: VirtualWaves::default(),
            speed: bullet_speed(MAX_POWER),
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
            + setup.most_bullets() * MODELS * Danger::FOOTPRINT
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
    fn reweigh(&mut self, forecasts: &[Danger], found: Option<f64>, covered: Option<Span>) {
        for (weight, danger) in self.weights.iter_mut().zip(forecasts) {
            let likelihood = match (found, covered) {
                (Some(offset), _) => danger.within(Span::around(offset, 0.015)) + 1e-4,
                (None, Some(span)) => 1.0 + 1e-4 - danger.within(span),
                (None, None) => 1.0,
            };
            *weight *= libm::powf(likelihood as f32, TRUST);
        }
        self.normalise();
    }
}

fn remember(memories: &mut [Memory<f32>], source: Source, situation: Situation, guess_factor: f64) {
    for (memory, recipe) in memories.iter_mut().zip(&RECIPES).filter(|(_, recipe)| recipe.source == source) {
        memory.remember(Traits::new(situation, &recipe.weights), guess_factor as f32);
    }
}

impl Forecaster for Models {
    fn forecast(&mut self, percept: &Percept, wave: &Wave) -> Danger {
        let situation = wave.target.situation(&percept.setup, wave.speed);
        let mut dangers = vec![Density::new(wave).danger(1.0)];
        dangers.extend(wave.simple_aims.map(|aim| Danger::at(wave, [aim])));
        for (recipe, memory) in RECIPES.iter().zip(&self.memories) {
            let (mut density, traits) = (Density::new(wave), Traits::new(situation, &recipe.weights));
            for (neighbour, factor) in memory.nearest(traits, recipe.neighbours) {
                let (unlike, old) = (
                    1.0 + neighbour.distance as f32 / recipe.near,
                    1.0 + neighbour.age as f32 / recipe.recent,
                );
                let offset = f64::from(factor) * wave.target.direction * wave.escape_angle;
                density.add(offset, recipe.spread * wave.escape_angle, 1.0 / (unlike * unlike * old));
            }
            density.sharpen(recipe.squarings);
            dangers.push(density.danger(DOUBT));
        }
        let danger = Danger::blend(wave, &dangers, &self.weights);
        // A shot that is only expected may never come.
        if wave.turn <= percept.turn {
            self.forecasts.retain(|(turn, _)| *turn != wave.turn);
            self.forecasts.push((wave.turn, dangers));
        }
        self.speed = wave.speed;
        danger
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
            let note =
                (me.situation(&percept.setup, self.speed), (me.direction / escape_angle(self.speed)) as f32);
            self.waves.send(me, percept.turn, self.speed, note);
        }
    }

    fn learn(&mut self, percept: &Percept, ended: &EndedWave, covered: Option<Span>) {
        let wave = &ended.wave;
        if let Some(index) = self.forecasts.iter().position(|(turn, _)| *turn == wave.turn) {
            let (_, forecasts) = self.forecasts.remove(index);
            if self.weighted {
                self.reweigh(&forecasts, ended.found, covered);
            }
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
