//! Many environments, stepped together.

use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut2};
use rayon::prelude::*;

use crate::config::{ConfigError, Settings};
use crate::row_configs::check_spaces;
use crate::rows::{Rows, floats};
use crate::{ActionError, ActionSpace, Actions, Aim, Env, Game, Outcome, RowConfigs, Watcher};

/// Fewer rows than this are stepped sooner than another thread can be handed them.
const GRAIN: usize = 64;

crate::names! {
    /// When an environment whose episode has ended starts the next, as Gymnasium defines it.
    pub enum Autoreset {
        /// In the next step, which ignores its action and earns nothing.
        NextStep = "next-step",
        /// At once. The last observation goes to [`Batch::final_observations`].
        SameStep = "same-step",
        /// When it is reset.
        Disabled = "disabled",
    }
}

/// What a reset does to one environment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reset {
    /// Nothing.
    Keep,
    /// Starts the next episode.
    Next,
    /// Starts afresh, at the first battle of this seed.
    Seed(u64),
}

/// Why a batch refused a call. It is then as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
#[non_exhaustive]
pub enum BatchError {
    #[error(transparent)]
    Action(#[from] ActionError),
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error("the episode of environment {row} is over and autoreset is disabled; reset it first")]
    NeedsReset { row: usize },
    #[error("`{key}` would change the observation or action space; make new environments instead")]
    ChangesSpaces { key: String },
    #[error("environment {row} has no config")]
    NoConfig { row: usize },
}

/// Environments of one game with the same spaces, each with a [`Watcher`] if `W` is given.
///
/// The work is spread over the rayon pool that the caller runs in. Rows never touch each other,
/// so neither the number of threads nor the number of rows changes a bit of any row.
///
/// Observations go to an array of the caller's, such as a rollout buffer or an outgoing frame. It
/// must be in standard layout, with a row of [`width`](Self::width) floats for each environment.
#[derive(Clone, Debug)]
pub struct Batch<G: Game, W = ()> {
    configs: RowConfigs<G>,
    autoreset: Autoreset,
    width: usize,
    envs: Vec<Env<G>>,
    watchers: Vec<W>,
    outcomes: Vec<Outcome>,
    finals: Array2<f32>,
}

impl<G: Game> Batch<G> {
    /// An environment for each seed, at the start of its first battle.
    pub fn new(config: G::Config, seeds: impl IntoIterator<Item = u64>, autoreset: Autoreset) -> Self {
        let rows = seeds.into_iter().map(|seed| (Env::new(&config, seed), ())).collect();
        Self::from_rows(config, rows, autoreset)
    }
}

impl<G: Game, W: Watcher<G>> Batch<G, W> {
    /// Takes environments as they stand. They must have the spaces of `config`.
    pub fn from_rows(config: G::Config, rows: Vec<(Env<G>, W)>, autoreset: Autoreset) -> Self {
        Self::from_configs(RowConfigs::new(config, rows.len()), rows, autoreset)
    }

    /// The same, with a config for each of the `rows`.
    pub fn from_configs(configs: RowConfigs<G>, rows: Vec<(Env<G>, W)>, autoreset: Autoreset) -> Self {
        assert_eq!(configs.places().len(), rows.len());
        let width = G::fields(configs.base()).len();
        let final_width = if autoreset == Autoreset::SameStep { width } else { 0 };
        let (envs, watchers): (Vec<_>, _) = rows.into_iter().unzip();
        let outcomes = envs.iter().map(standing).collect();
        let finals = Array2::zeros((envs.len(), final_width));
        Self { configs, autoreset, width, envs, watchers, outcomes, finals }
    }

    /// The config that new rounds start under, but for the keys that rows have of their own.
    pub fn config(&self) -> &G::Config {
        self.configs.base()
    }

    /// The config of each row.
    pub fn configs(&self) -> &RowConfigs<G> {
        &self.configs
    }

    /// When finished episodes restart.
    pub fn autoreset(&self) -> Autoreset {
        self.autoreset
    }

    /// The floats in an observation.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The actions that [`step`](Self::step) takes.
    pub fn action_space(&self) -> ActionSpace {
        G::action_space(self.config())
    }

    /// The environments.
    pub fn envs(&self) -> &[Env<G>] {
        &self.envs
    }

    /// Their watchers.
    pub fn watchers(&self) -> &[W] {
        &self.watchers
    }

    /// What the last step or reset came to.
    pub fn outcomes(&self) -> ArrayView1<'_, Outcome> {
        ArrayView1::from(&self.outcomes)
    }

    /// Under [`Autoreset::SameStep`], the last observation of each episode that the last step
    /// ended. Other rows are stale.
    pub fn final_observations(&self) -> ArrayView2<'_, f32> {
        self.finals.view()
    }

    /// Changes the config from each environment's next round on.
    pub fn configure(&mut self, settings: &Settings) -> Result<(), BatchError> {
        self.configs = self.configs.with(settings)?;
        Ok(())
    }

    /// Changes each row's config from its next round on. There must be one for each row.
    pub fn set_configs(&mut self, configs: RowConfigs<G>) -> Result<(), BatchError> {
        assert_eq!(configs.places().len(), self.envs.len());
        check_spaces::<G>(self.config(), configs.base())?;
        self.configs = configs;
        Ok(())
    }

    /// The config that [`configure`](Self::configure) would leave.
    pub fn config_with(&self, settings: &Settings) -> Result<G::Config, BatchError> {
        Ok(self.configs.with(settings)?.base().clone())
    }

    /// Resets each environment as `how` says for its row.
    pub fn reset(&mut self, how: impl Fn(usize) -> Reset + Sync) {
        let configs = &self.configs;
        let rows = self.envs.par_iter_mut().zip(&mut self.watchers).with_min_len(GRAIN);
        rows.enumerate().for_each(|(row, (env, watcher))| match how(row) {
            Reset::Keep => {}
            Reset::Next => env.restart(configs.of(row), watcher, &mut Outcome::default()),
            Reset::Seed(seed) => {
                *env = Env::new(configs.of(row), seed);
                watcher.see(env);
            }
        });
        self.outcomes.iter_mut().zip(&self.envs).for_each(|(outcome, env)| *outcome = standing(env));
    }

    /// Writes the present observations.
    pub fn observe(&self, mut observations: ArrayViewMut2<'_, f32>) {
        assert_eq!(observations.dim(), (self.envs.len(), self.width));
        let rows = floats(&mut observations).par_chunks_mut(self.width).zip(&self.envs);
        rows.with_min_len(GRAIN).for_each(|(out, env)| env.game().observe(out));
    }

    /// Steps every environment by its action, and writes the observations that follow.
    pub fn step(
        &mut self,
        actions: Actions<'_>,
        observations: ArrayViewMut2<'_, f32>,
    ) -> Result<(), BatchError> {
        actions.check(self.action_space(), self.envs.len())?;
        if self.autoreset == Autoreset::Disabled
            && let Some(row) = self.envs.iter().position(|env| env.end().is_some())
        {
            return Err(BatchError::NeedsReset { row });
        }
        self.step_with(|row, game| game.command(actions.get(row)), Some(observations));
        Ok(())
    }

    /// Steps every environment by the commands that `steer` gives for its row, turn by turn.
    /// Without autoreset, those whose episode is over stand still.
    pub fn step_with(
        &mut self,
        steer: impl Fn(usize, &G) -> G::Command + Sync,
        observations: Option<ArrayViewMut2<'_, f32>>,
    ) {
        let (configs, autoreset, count) = (&self.configs, self.autoreset, self.envs.len());
        let mut unwanted = Array2::zeros((count, 0));
        let observations = match observations {
            Some(observations) => {
                assert_eq!(observations.dim(), (count, self.width));
                observations.reborrow()
            }
            None => unwanted.view_mut(),
        };
        let rows = Rows {
            first: 0,
            envs: &mut self.envs,
            watchers: &mut self.watchers,
            outcomes: &mut self.outcomes,
            observations,
            finals: self.finals.view_mut(),
        };
        // Long runs prefetch best, and eight to a thread still share the work evenly.
        let grain = GRAIN.max(count / (8 * rayon::current_num_threads()));
        rows.step(grain, &|row, env, watcher, outcome, last| {
            let config = configs.of(row);
            *outcome = Outcome::default();
            if autoreset == Autoreset::NextStep && env.end().is_some() {
                return env.restart(config, watcher, outcome);
            }
            env.step_into(config, |game| steer(row, game), watcher, outcome);
            if autoreset == Autoreset::SameStep && env.end().is_some() {
                env.game().observe(last);
                env.restart(config, watcher, outcome);
            }
        });
    }

    /// Plays one turn in each row for which `steer` gives a command, whatever the frame skip, as
    /// [`Env::play_turn`] does. The aim is for a gun that is outside. No episode is restarted.
    pub fn play_turn(&mut self, steer: impl Fn(usize, &Env<G>) -> Option<(G::Command, Aim)> + Sync) {
        let configs = &self.configs;
        let rows = self.envs.par_iter_mut().zip(&mut self.watchers).zip(&mut self.outcomes);
        rows.with_min_len(GRAIN).enumerate().for_each(|(row, ((env, watcher), outcome))| {
            *outcome = steer(row, env).map_or_else(Outcome::default, |(command, aim)| {
                env.hand_aim(aim);
                env.play_turn(configs.of(row), command, watcher)
            });
        });
    }
}

/// The outcome of having done nothing yet.
fn standing<G: Game>(env: &Env<G>) -> Outcome {
    let round_started = env.turn() == 0;
    Outcome { round_started, battle_started: round_started && env.key().round == 0, ..Outcome::default() }
}
