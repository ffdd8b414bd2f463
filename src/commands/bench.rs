//! `sidestep bench`: steps a batch with random actions, observations and resets included.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use ndarray::{Array1, Array2, s};
use serde::Serialize;
use sidestep_agents::for_game;
use sidestep_agents::gun::GunGame;
use sidestep_core::config::{Config, Settings};
use sidestep_core::random::{Key, Purpose};
use sidestep_core::{Action, ActionSpace, Actions, Autoreset, Batch, Game, Inspect};
use sidestep_eval::flags::{GameFlags, Threads};
use sidestep_eval::output;

/// The most memory that the environments may take, in bytes.
const MEMORY: usize = 16 << 30;
/// Each step takes its actions from another place in one long random list. Drawing them afresh
/// would time the generator too.
const SLACK: usize = 1 << 16;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameFlags,
    /// Environments in the batch
    #[arg(long, value_name = "N", default_value_t = 4096, value_parser = clap::value_parser!(u32).range(1..))]
    envs: u32,
    #[command(flatten)]
    threads: Threads,
    /// Turns to play before timing, so that learning guns have something to search
    #[arg(long, value_name = "TURNS", default_value_t = 200)]
    warmup: u32,
    /// How long to time
    #[arg(long, value_name = "S", default_value = "2", value_parser = seconds)]
    seconds: Duration,
    /// Do without the vector instructions that are chosen at run time
    #[arg(long)]
    plain: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Measurement {
    steps_per_second: f64,
    steps: u64,
    seconds: f64,
    envs: usize,
    threads: usize,
    game: &'static str,
    config: Settings,
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).context("allowed: a number of seconds above 0")
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        sidestep_core::allow_vector_instructions(!self.plain);
        let measured =
            self.threads.pool()?.install(|| for_game!(self.game.game, G => self.measure::<G>()))?;
        if self.json {
            return output::print_json(&measured);
        }
        let Measurement { steps_per_second, envs, threads, .. } = measured;
        output::print(format!(
            "{steps_per_second:.0} steps a second (environments: {envs}, threads: {threads})"
        ))
    }

    fn measure<G: Inspect>(&self) -> anyhow::Result<Measurement> {
        let (config, envs) = (G::Config::from_settings(&self.game.settings()?)?, self.envs as usize);
        let most = MEMORY / G::footprint(&config);
        ensure!(envs <= most, "--envs {envs} could take over {} GiB; allowed: up to {most}", MEMORY >> 30);
        let mut batch = Batch::<G>::new(config.clone(), 0..envs as u64, Autoreset::NextStep);
        let mut observations = Array2::zeros((envs, batch.width()));

        let (space, mut rng) = (batch.action_space(), Key::default().stream(Purpose::Agent));
        let count = if let ActionSpace::Discrete(count) = space { count as usize } else { 0 };
        let choices = Array1::from_shape_simple_fn(envs + SLACK, || rng.below(count) as i64);
        let axes =
            Array2::from_shape_simple_fn((envs + SLACK, Action::AXES), || rng.between(-1.0, 1.0) as f32);
        let mut step = || {
            let from = rng.below(SLACK);
            let actions = match space {
                ActionSpace::Discrete(_) => Actions::Discrete(choices.slice(s![from..from + envs])),
                ActionSpace::Continuous => Actions::Continuous(axes.slice(s![from..from + envs, ..])),
            };
            batch.step(actions, observations.view_mut())
        };

        // A step that is one shot lasts about sixteen turns.
        let turns = G::schedule(&config).frame_skip.max(if G::policy_game(&config) == GunGame::NAME {
            16
        } else {
            1
        });
        (0..self.warmup.div_ceil(turns)).try_for_each(|_| step())?;
        let (start, mut steps) = (Instant::now(), 0);
        while steps == 0 || start.elapsed() < self.seconds {
            step()?;
            steps += envs as u64;
        }
        let (seconds, threads) = (start.elapsed().as_secs_f64(), rayon::current_num_threads());
        let steps_per_second = steps as f64 / seconds;
        Ok(Measurement {
            steps_per_second,
            steps,
            seconds,
            envs,
            threads,
            game: G::NAME,
            config: config.settings(),
        })
    }
}
