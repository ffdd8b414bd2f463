//! Both games play as they did in the release, bit for bit.

mod cases;
mod table;

use ndarray::{Array1, Array2};
use sidestep_core::arena::Arena;
use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::Duel;
use sidestep_core::random::{Key, Purpose, Stream};
use sidestep_core::{Action, ActionSpace, Actions, Autoreset, Batch, Game, Reset};

use table::Digest;

#[test]
fn the_games_play_as_released() {
    table::check(include_str!("digests.txt"), &cases::all(), |case| match case.split_once(' ').unwrap() {
        ("duel", words) => play::<Duel>(table::settings(words)),
        (_, words) => play::<Arena>(table::settings(words)),
    });
}

/// Steps a batch by random actions, and digests all that a client can be told.
fn play<G: Game>(mut settings: Settings) -> Digest {
    let steps = settings.remove("steps").unwrap().as_u64().unwrap();
    let rows = settings.remove("envs").map_or(1, |envs| envs.as_u64().unwrap());
    let autoreset = settings
        .remove("autoreset")
        .map_or(Autoreset::NextStep, |name| name.as_str().unwrap().parse().unwrap());
    let config = G::Config::from_settings(&settings).unwrap();

    let mut digest = Digest::default();
    for field in G::fields(&config) {
        digest.text(&field.name);
        digest.floats([field.low, field.high]);
    }
    // Seeded by the case, so that cases meet different starts and draw different guns.
    let first_seed = steps + serde_json::to_string(&settings).unwrap().len() as u64;
    let mut batch = Batch::<G>::new(config, first_seed..first_seed + rows, autoreset);
    let mut policy = Fidget::new(batch.action_space(), batch.envs().len());
    let mut observations = Array2::zeros((batch.envs().len(), batch.width()));
    batch.observe(observations.view_mut());
    for _ in 0..steps {
        digest.floats(observations.iter().copied());
        batch.step(policy.act(), observations.view_mut()).unwrap();
        digest_step(&batch, &mut digest);
        let over: Vec<_> = batch.envs().iter().map(|env| env.end().is_some()).collect();
        if autoreset == Autoreset::Disabled && over.contains(&true) {
            digest.floats(observations.iter().copied());
            batch.reset(|row| if over[row] { Reset::Next } else { Reset::Keep });
            batch.observe(observations.view_mut());
        }
    }
    digest
}

fn digest_step<G: Game>(batch: &Batch<G>, digest: &mut Digest) {
    let mut percept = vec![0.0; G::PERCEPT_FIELDS.len()];
    for (row, (env, outcome)) in batch.envs().iter().zip(batch.outcomes()).enumerate() {
        digest.floats([outcome.reward]);
        let episode_ended = outcome.terminated || outcome.truncated;
        for flag in [outcome.terminated, outcome.truncated, outcome.round_started, outcome.battle_started] {
            digest.word(flag);
        }
        if outcome.round_ended {
            digest.tally(env.last_round());
        }
        if episode_ended && batch.autoreset() == Autoreset::SameStep {
            digest.floats(batch.final_observations().row(row).iter().copied());
        }
        env.game().write_percept(&mut percept);
        digest.floats(percept.iter().copied());
        for shot in env.game().projectiles() {
            digest.floats([shot.position.x, shot.position.y, shot.velocity.x, shot.velocity.y, shot.damage]);
        }
    }
}

/// Holds each random action for a random while, which carries it all over the field.
struct Fidget {
    space: ActionSpace,
    dice: Stream,
    choices: Array1<i64>,
    axes: Array2<f32>,
}

impl Fidget {
    const CHANCE_OF_CHANGE: f64 = 0.1;

    fn new(space: ActionSpace, rows: usize) -> Self {
        let dice = Key::default().stream(Purpose::Agent);
        Self { space, dice, choices: Array1::zeros(rows), axes: Array2::zeros((rows, Action::AXES)) }
    }

    fn act(&mut self) -> Actions<'_> {
        let dice = &mut self.dice;
        match self.space {
            ActionSpace::Discrete(count) => {
                for choice in &mut self.choices {
                    if dice.chance(Self::CHANCE_OF_CHANGE) {
                        *choice = dice.below(count as usize) as i64;
                    }
                }
                Actions::Discrete(self.choices.view())
            }
            ActionSpace::Continuous => {
                for axis in &mut self.axes {
                    if dice.chance(Self::CHANCE_OF_CHANGE) {
                        // Some lie beyond the limits, and are clipped.
                        *axis = dice.between(-1.2, 1.2) as f32;
                    }
                }
                Actions::Continuous(self.axes.view())
            }
        }
    }
}
