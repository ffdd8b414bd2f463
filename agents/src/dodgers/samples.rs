//! What the networks of `neural-surfer` and `unaided` are trained on: their own battles, with the true bullet noted
//! beside each forecast.

use std::collections::HashMap;

use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::surf::{Danger, Forecaster};
use sidestep_core::duel::tracker::EndedWave;
use sidestep_core::duel::{Duel, DuelConfig, Percept, Span, Tracker, Wave};
use sidestep_core::random::{Purpose, spread_seed};
use sidestep_core::{Env, Game, Inspect, Tally};

pub use super::forecast::curve::{BINS, BINS_PER_FACTOR, factor_of};
use super::forecast::mixture::Mixture;
use super::neural_surfer::{NeuralSurfer, Options};
use super::oracle::bullets_on;
use super::unaided::{GunModel, Learned, MEMORY, Networks, WaveLesson};
use crate::Privileged;
use crate::registry::FromOptions;

/// The battles take these in turn. A round at low power has more shots, so those battles have fewer rounds.
const VARIANTS: [&str; 8] = [
    "power = 3",
    "power = 3",
    "power = 1.9 \n rounds = 25 \n shooter_movement = 'orbit'",
    "power = 1.2 \n rounds = 20 \n shooter_movement = 'orbit'",
    "power = [0.5, 3] \n rounds = 20 \n shooter_movement = 'random'",
    "power = [0.1, 2] \n rounds = 15 \n shooter_movement = 'orbit'",
    "power = [0.5, 3] \n shooter_movement = ['orbit', 'random'] \n dodger_gun = 'guess-factor'",
    "shooter = ['linear', 'circular', 'random', 'guess-factor', 'pattern', 'knn', 'anti-surfer', 'virtual-guns']",
];

/// The parts of the gate of `neural-surfer`.
pub mod gate {
    pub use crate::dodgers::forecast::experts::{EXPERTS, Opinions};
    pub use crate::dodgers::forecast::gate::{GAIN, GUNS, Gate, INPUTS};
}

/// All that the gate is shown of one wave, and the answer.
pub struct Question {
    /// The network's inputs.
    pub inputs: Vec<f32>,
    /// The experts' forecasts.
    pub opinions: gate::Opinions,
    /// The true bullet's guess factor.
    pub bullet: f32,
}

/// Plays the battle `number` of the run `seed` as `neural-surfer`.
pub fn questions(gate: &gate::Gate, seed: u64, number: u64) -> (Tally, Vec<Question>) {
    // The cheapest search leaves the most time for battles.
    let options = Options { turns_back: false, gun_heat_waves: false, ..Options::default() };
    let mut surfer = Box::new(<NeuralSurfer>::new(options));
    surfer.forecaster.gate = gate.clone();
    let mut questions = Vec::new();
    let tally = play(&mut surfer, seed, number, |mixture: &mut Mixture, percept, wave, bullet| {
        let asked = mixture.question(&percept.setup, wave);
        questions.extend(asked.map(|(inputs, opinions)| Question { inputs, opinions, bullet }));
        true
    });
    (tally, questions)
}

/// One wave of a battle of `unaided`.
pub struct Sample {
    /// All that it learned of that wave.
    pub lesson: WaveLesson,
    /// The true bullet's guess factor, unless it heard a shot that was none.
    pub bullet: Option<f32>,
}

/// Plays the battle `number` of the run `seed` as `unaided`, for as many waves as that remembers.
pub fn samples(networks: &Networks, seed: u64, number: u64) -> (Tally, Vec<Sample>) {
    let options = Options { gun_heat_waves: false, ..Options::default() };
    let mut surfer = Box::new(NeuralSurfer::<Noting>::new(options));
    surfer.forecaster.learned.model = GunModel::new(networks.clone());
    let tally = play(&mut surfer, seed, number, |noting, _, wave, bullet| {
        noting.bullets.insert(wave.turn, bullet);
        noting.samples.len() < MEMORY
    });
    surfer.forecaster.samples.truncate(MEMORY);
    (tally, surfer.forecaster.samples)
}

/// Plays a battle, and shows `heard` each new wave with its true bullet, until that answers false.
fn play<F: Forecaster + Send>(
    surfer: &mut Box<NeuralSurfer<F>>,
    seed: u64,
    number: u64,
    mut heard: impl FnMut(&mut F, &Percept, &Wave, f32) -> bool,
) -> Tally {
    let mut settings = Settings::default().and("shooter", "generated").and("episode", "battle");
    settings.extend(&Settings::from_toml(VARIANTS[number as usize % VARIANTS.len()]).expect("they are TOML"));
    let config = DuelConfig::from_settings(&settings).expect("the variants are sound");
    let mut env = Env::<Duel>::new(&config, spread_seed(Purpose::Trainer, seed, number));
    while env.end().is_none() {
        let (duel, percept) = (env.game(), env.game().percept());
        let drive = surfer.play(duel, (env.turn() == 0).then(|| env.key()));
        if let Some(wave) = surfer.surf.tracker().new_wave()
            && let Some(offset) = bullets_on(wave, percept.turn, duel.projectiles()).next()
            && !heard(&mut surfer.forecaster, percept, wave, wave.guess_factor(offset) as f32)
        {
            break;
        }
        env.play_turn(&config, drive, &mut ());
    }
    env.episode_tally()
}

/// Forecasts as `unaided` does, and notes each lesson.
#[derive(Default)]
struct Noting {
    learned: Learned,
    /// The true bullets of the waves in flight, by the turn of their shots.
    bullets: HashMap<u32, f32>,
    samples: Vec<Sample>,
}

impl Forecaster for Noting {
    fn forecast(&mut self, percept: &Percept, wave: &Wave) -> Danger {
        self.learned.forecast(percept, wave)
    }

    fn watch(&mut self, percept: &Percept, tracker: &Tracker) {
        if percept.turn == 0 {
            self.bullets.clear();
        }
        self.learned.watch(percept, tracker);
    }

    fn learn(&mut self, percept: &Percept, ended: &EndedWave, covered: Option<Span>) {
        let bullet = self.bullets.remove(&ended.wave.turn);
        self.samples
            .extend(self.learned.lesson(percept, ended, covered).map(|lesson| Sample { lesson, bullet }));
        self.learned.learn(percept, ended, covered);
    }
}
