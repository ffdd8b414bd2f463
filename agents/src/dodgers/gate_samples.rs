//! What the gate of `neural-surfer` is trained on: its own battles, with the true bullet noted beside each
//! forecast.

use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::{Duel, DuelConfig};
use sidestep_core::random::{Purpose, spread_seed};
use sidestep_core::{Env, Game, Inspect, Tally};

pub use super::forecast::curve::{BINS, Curve};
pub use super::forecast::experts::{EXPERTS, Opinions};
use super::forecast::gate;
pub use super::forecast::gate::{GAIN, GUNS, Gate, INPUTS};
use super::neural_surfer::{NeuralSurfer, Options};
use super::oracle::bullets_on;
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

/// All that the gate is shown of one wave, and the answer.
pub struct Question {
    /// The network's inputs.
    pub inputs: Vec<f32>,
    /// The experts' forecasts.
    pub opinions: Opinions,
    /// The true bullet's guess factor.
    pub bullet: f32,
}

/// Plays the battle `number` of the run `seed`.
pub fn play(gate: &Gate, seed: u64, number: u64) -> (Tally, Vec<Question>) {
    let mut settings = Settings::default().and("shooter", "generated").and("episode", "battle");
    settings.extend(&Settings::from_toml(VARIANTS[number as usize % VARIANTS.len()]).expect("they are TOML"));
    let config = DuelConfig::from_settings(&settings).expect("the variants are sound");
    let mut env = Env::<Duel>::new(&config, spread_seed(Purpose::Trainer, seed, number));
    // The cheapest search leaves the most time for battles.
    let options = Options { waves: 2, turns_back: false, gun_heat_waves: false, ..Options::default() };
    let mut surfer = Box::new(NeuralSurfer::new(options));
    surfer.mixture.gate = gate.clone();

    let mut questions = Vec::new();
    while env.end().is_none() {
        let drive = surfer.play(env.game(), (env.turn() == 0).then(|| env.key()));
        questions.extend(question(&surfer, env.game()));
        env.play_turn(&config, drive, &mut ());
    }
    (env.episode_tally(), questions)
}

/// The question for the shot which has just been heard, if one has.
fn question(surfer: &NeuralSurfer, duel: &Duel) -> Option<Question> {
    let wave = surfer.surf.tracker().new_wave()?;
    let (_, opinions) = surfer.mixture.verdicts.iter().find(|(turn, _)| *turn == wave.turn)?;
    Some(Question {
        inputs: gate::inputs(&duel.percept().setup, wave, opinions, &surfer.mixture.merits),
        opinions: opinions.clone(),
        bullet: wave.guess_factor(bullets_on(wave, duel.percept().turn, duel.projectiles()).next()?) as f32,
    })
}
