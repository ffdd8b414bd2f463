//! Steps a batch of any game by random actions, and digests all that a client can be told.

use ndarray::{Array1, Array2};
use sidestep_core::config::Config;
use sidestep_core::random::{Key, Purpose, Stream};
use sidestep_core::{Action, ActionSpace, Actions, Autoreset, Batch, Inspect, Reset};

use crate::table::{self, Digest};

/// The truth is the percepts, projectiles, rewards, flags and tallies. The actions do not depend on the
/// observations, so a change to those alone leaves the truth as it was.
pub const COLUMNS: [&str; 2] = ["truth", "observations"];

/// The digests of [`COLUMNS`]. `words` are config keys, along with `steps`, `envs` and `autoreset`.
pub fn play<G: Inspect>(words: &str) -> [Digest; 2] {
    let mut settings = table::settings(words);
    let steps = settings.remove("steps").unwrap().as_u64().unwrap();
    let envs = settings.remove("envs").map_or(1, |envs| envs.as_u64().unwrap());
    let autoreset = settings
        .remove("autoreset")
        .map_or(Autoreset::NextStep, |name| name.as_str().unwrap().parse().unwrap());
    let config = G::Config::from_settings(&settings).unwrap();

    let (mut truth, mut seen) = (Digest::default(), Digest::default());
    for field in G::fields(&config) {
        seen.text(&field.name);
        seen.floats([field.low, field.high]);
    }
    // Seeded by the case, so that cases meet different starts and draw different guns.
    let first_seed = steps + serde_json::to_string(&settings).unwrap().len() as u64;
    let mut batch = Batch::<G>::new(config, first_seed..first_seed + envs, autoreset);
    let mut policy = Fidget::new(batch.action_space(), envs as usize);
    let mut observations = Array2::zeros((envs as usize, batch.width()));
    batch.observe(observations.view_mut());
    for _ in 0..steps {
        seen.floats(observations.iter().copied());
        batch.step(policy.act(), observations.view_mut()).unwrap();
        digest_step(&mut batch, &mut truth, &mut seen);
        let over: Vec<_> = batch.envs().iter().map(|env| env.end().is_some()).collect();
        if autoreset == Autoreset::Disabled && over.contains(&true) {
            seen.floats(observations.iter().copied());
            batch.reset(|index| if over[index] { Reset::Next } else { Reset::Keep });
            batch.observe(observations.view_mut());
        }
    }
    [truth, seen]
}

fn digest_step<G: Inspect>(batch: &mut Batch<G>, truth: &mut Digest, seen: &mut Digest) {
    let outcomes = batch.outcomes().to_vec();
    for (index, outcome) in outcomes.iter().enumerate() {
        if (outcome.terminated || outcome.truncated) && batch.autoreset() == Autoreset::SameStep {
            seen.floats(batch.final_observations().row(index).iter().copied());
        }
    }
    let mut percept = vec![0.0; G::PERCEPT_FIELDS.len()];
    for (env, outcome) in batch.envs().iter().zip(outcomes) {
        truth.floats([outcome.reward]);
        for flag in [outcome.terminated, outcome.truncated, outcome.round_started, outcome.battle_started] {
            truth.word(flag);
        }
        if outcome.round_ended {
            truth.tally(env.last_round());
        }
        env.game().write_percept(&mut percept);
        truth.floats(percept.iter().copied());
        for shot in env.game().projectiles() {
            truth.floats([shot.position.x, shot.position.y, shot.velocity.x, shot.velocity.y, shot.damage]);
        }
    }
}

/// Holds each random action for a random while, which carries it all over the field.
struct Fidget {
    space: ActionSpace,
    rng: Stream,
    choices: Array1<i64>,
    axes: Array2<f32>,
}

impl Fidget {
    const CHANCE_OF_CHANGE: f64 = 0.1;

    fn new(space: ActionSpace, envs: usize) -> Self {
        let rng = Key::default().stream(Purpose::Agent);
        Self { space, rng, choices: Array1::zeros(envs), axes: Array2::zeros((envs, Action::AXES)) }
    }

    fn act(&mut self) -> Actions<'_> {
        let rng = &mut self.rng;
        match self.space {
            ActionSpace::Discrete(count) => {
                for choice in &mut self.choices {
                    if rng.chance(Self::CHANCE_OF_CHANGE) {
                        *choice = rng.below(count as usize) as i64;
                    }
                }
                Actions::Discrete(self.choices.view())
            }
            ActionSpace::Continuous => {
                for axis in &mut self.axes {
                    if rng.chance(Self::CHANCE_OF_CHANGE) {
                        // Some lie beyond the limits, and are clipped.
                        *axis = rng.between(-1.2, 1.2) as f32;
                    }
                }
                Actions::Continuous(self.axes.view())
            }
        }
    }
}
