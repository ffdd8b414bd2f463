//! Many environments, stepped together.

mod configs;
mod group;
mod share;
mod turns;

use std::fmt;
use std::time::{Duration, Instant};

use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut2};
use rayon::prelude::*;

pub use self::configs::EnvConfigs;
use self::configs::check_spaces;
use self::group::{Group, Members, Step};
use self::share::Share;
pub use self::turns::OpenStep;
use crate::config::ConfigError;
use crate::lanes::{self, LaneSet, MOST_LANES};
use crate::{ActionError, ActionSpace, Actions, Env, Game, Outcome, Progress, Tally, Watcher};

/// Fewer quick environments than this are stepped sooner than another thread can be handed them.
const GRAIN: usize = 64;
/// A step of the batch that takes longer than this is worth sharing among all threads, however few its environments.
const SLOW: Duration = Duration::from_micros(60);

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
pub enum BatchError {
    #[error(transparent)]
    Action(#[from] ActionError),
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error("the episode of environment {index} is over and autoreset is disabled; reset it first")]
    NeedsReset { index: usize },
    #[error("`{key}` would change the observation or action space; make new environments instead")]
    ChangesSpaces { key: String },
    #[error("environment {index} has no config")]
    NoConfig { index: usize },
}

/// Environments of one game with the same spaces, each with a [`Watcher`] if `W` is given.
///
/// Neighbouring environments share a [`Block`](crate::Block), and the blocks are spread over the rayon pool that the
/// caller runs in. Environments never touch each other, so neither the width of a block, nor the number of threads,
/// nor the number of environments changes a bit of any result.
///
/// Observations go to an array of the caller's, such as a rollout buffer or an outgoing frame. It
/// must be in standard layout, with a row of [`width`](Self::width) floats for each environment.
pub struct Batch<G: Game, W = ()> {
    configs: EnvConfigs<G>,
    autoreset: Autoreset,
    width: usize,
    /// The environments in each of `groups`.
    lanes: usize,
    groups: Vec<Group<G>>,
    envs: Vec<Env<G>>,
    watchers: Vec<W>,
    outcomes: Vec<Outcome>,
    finals: Array2<f32>,
    /// Whether the last step was [`SLOW`].
    is_slow: bool,
}

impl<G: Game> Batch<G> {
    /// An environment for each seed, at the start of its first battle.
    pub fn new(config: G::Config, seeds: impl IntoIterator<Item = u64>, autoreset: Autoreset) -> Self {
        let envs = seeds.into_iter().map(|seed| (Env::new(&config, seed), ())).collect();
        Self::from_envs(config, envs, autoreset)
    }
}

impl<G: Game, W: Watcher<G>> Batch<G, W> {
    /// Takes environments as they stand. They must have the spaces of `config`.
    pub fn from_envs(config: G::Config, envs: Vec<(Env<G>, W)>, autoreset: Autoreset) -> Self {
        Self::from_configs(EnvConfigs::new(config, envs.len()), envs, autoreset)
    }

    /// The same, with a config for each of the `envs`.
    pub fn from_configs(configs: EnvConfigs<G>, envs: Vec<(Env<G>, W)>, autoreset: Autoreset) -> Self {
        assert_eq!(configs.places().len(), envs.len());
        let width = G::fields(configs.base()).len();
        let final_width = if autoreset == Autoreset::SameStep { width } else { 0 };
        let (mut envs, watchers): (Vec<_>, Vec<_>) = envs.into_iter().unzip();
        let outcomes = envs.iter().map(|env| standing(env, env.turn())).collect();
        let lanes = Some(lanes::widest()).filter(|&lanes| lanes > 1).unwrap_or(MOST_LANES);
        let members = envs.chunks_mut(lanes).zip(watchers.chunks(lanes));
        let groups = members.map(|(envs, watchers)| Group::new(envs, watchers)).collect();
        let finals = Array2::zeros((envs.len(), final_width));
        Self { configs, autoreset, width, lanes, groups, envs, watchers, outcomes, finals, is_slow: false }
    }

    /// The config that new rounds start under, but for the keys that environments have of their own.
    pub fn config(&self) -> &G::Config {
        self.configs.base()
    }

    /// The config of each environment.
    pub fn configs(&self) -> &EnvConfigs<G> {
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

    /// How many environments it has.
    pub fn count(&self) -> usize {
        self.envs.len()
    }

    /// The environments. They must first be taken out of their blocks, and go back in with the next step. The two
    /// cost about as much as several steps, so prefer [`progress`](Self::progress) wherever that is enough.
    pub fn envs(&mut self) -> &[Env<G>] {
        self.watched().0
    }

    /// The same, and their watchers.
    pub fn watched(&mut self) -> (&[Env<G>], &[W]) {
        self.release_all();
        (&self.envs, &self.watchers)
    }

    fn release_all(&mut self) {
        for (group, envs) in self.groups.iter_mut().zip(self.envs.chunks_mut(self.lanes)) {
            group.inside().into_iter().for_each(|lane| group.release(lane, &mut envs[lane]));
        }
    }

    /// One environment, at that cost for it alone.
    pub fn env(&mut self, index: usize) -> &Env<G> {
        self.groups[index / self.lanes].release(index % self.lanes, &mut self.envs[index]);
        &self.envs[index]
    }

    /// Where the environment at `index` stands.
    pub fn progress(&self, index: usize) -> Progress<'_> {
        self.groups[index / self.lanes].progress(index % self.lanes, &self.envs[index])
    }

    /// The counts of the round that ended last in the environment at `index`.
    pub fn last_round(&self, index: usize) -> &Tally {
        self.envs[index].last_round()
    }

    /// Each environment's watcher.
    pub fn watchers(&self) -> &[W] {
        &self.watchers
    }

    /// What the last step or reset came to.
    pub fn outcomes(&self) -> ArrayView1<'_, Outcome> {
        ArrayView1::from(&self.outcomes)
    }

    /// Under [`Autoreset::SameStep`], the last observation of each episode that the last step
    /// ended. The other rows are stale.
    pub fn final_observations(&self) -> ArrayView2<'_, f32> {
        self.finals.view()
    }

    /// Changes each environment's config from its next round on. There must be one for each environment.
    pub fn set_configs(&mut self, configs: EnvConfigs<G>) -> Result<(), BatchError> {
        assert_eq!(configs.places().len(), self.envs.len());
        check_spaces::<G>(self.config(), configs.base())?;
        self.configs = configs;
        Ok(())
    }

    /// Resets each environment as `how` says for its index.
    pub fn reset(&mut self, how: impl Fn(usize) -> Reset + Sync) {
        let (configs, lanes) = (&self.configs, self.lanes);
        let chunks = (
            self.envs.par_chunks_mut(lanes),
            self.watchers.par_chunks_mut(lanes),
            self.outcomes.par_chunks_mut(lanes),
        );
        let groups = self.groups.par_iter_mut().zip(chunks).with_min_len(GRAIN / lanes);
        groups.enumerate().for_each(|(place, (group, (envs, watchers, outcomes)))| {
            for (lane, ((env, watcher), outcome)) in envs.iter_mut().zip(watchers).zip(outcomes).enumerate() {
                let index = place * lanes + lane;
                match how(index) {
                    Reset::Keep => {}
                    Reset::Next => {
                        group.release(lane, env);
                        env.restart(configs.of(index), watcher, outcome);
                    }
                    Reset::Seed(seed) => {
                        group.release(lane, env);
                        *env = Env::new(configs.of(index), seed);
                        watcher.see(env);
                    }
                }
                *outcome = standing(env, group.turn(lane, env));
            }
        });
    }

    /// Writes the present observations.
    pub fn observe(&self, mut observations: ArrayViewMut2<'_, f32>) {
        let width = self.width;
        let out = self.floats(&mut observations).par_chunks_mut(self.lanes * width);
        let groups = self.groups.par_iter().zip(self.envs.par_chunks(self.lanes)).zip(out);
        groups
            .with_min_len(GRAIN / self.lanes)
            .for_each(|((group, envs), out)| group.observe(envs, out, width));
    }

    /// Steps every environment by its action, and writes the observations that follow.
    pub fn step(
        &mut self,
        actions: Actions<'_>,
        mut observations: ArrayViewMut2<'_, f32>,
    ) -> Result<(), BatchError> {
        let (count, observations) = (self.count(), self.floats(&mut observations));
        self.check_step(&actions)?;
        let finals = self.finals.as_slice_mut().expect("it was made in standard layout");
        let members = Members {
            first: 0,
            envs: &mut self.envs,
            watchers: &mut self.watchers,
            outcomes: &mut self.outcomes,
            observations,
            finals,
        };
        let threads = rayon::current_num_threads();
        let least = if self.is_slow { GRAIN.min(count / (2 * threads)) } else { GRAIN };
        // Long runs prefetch best, and eight to a thread still share the work evenly.
        let grain = least.max(count / (8 * threads));
        let start = (threads > 1 && self.groups.len() > 1).then(Instant::now);
        let share = Share { groups: &mut self.groups, members };
        let (configs, autoreset, lanes, width) = (&self.configs, self.autoreset, self.lanes, self.width);
        actions.as_slice(|actions| share.step(grain, &Step { configs, autoreset, actions, lanes, width }));
        self.is_slow = start.is_some_and(|start| start.elapsed() > SLOW);
        Ok(())
    }

    #[inline]
    fn check_step(&self, actions: &Actions<'_>) -> Result<(), BatchError> {
        actions.check(self.action_space(), self.count())?;
        if self.autoreset == Autoreset::Disabled
            && let Some(index) = self.outside().find(|&index| self.envs[index].end().is_some())
        {
            return Err(BatchError::NeedsReset { index });
        }
        Ok(())
    }

    /// The environments whose games are in no block.
    fn outside(&self) -> impl Iterator<Item = usize> {
        let groups = self.groups.iter().zip(self.envs.chunks(self.lanes)).enumerate();
        groups.flat_map(move |(index, (group, envs))| {
            (LaneSet::first(envs.len()) - group.inside())
                .into_iter()
                .map(move |lane| index * self.lanes + lane)
        })
    }

    fn floats<'a>(&self, observations: &'a mut ArrayViewMut2<'_, f32>) -> &'a mut [f32] {
        assert_eq!(observations.dim(), (self.count(), self.width));
        observations.as_slice_mut().expect("observations are in standard layout")
    }
}

/// Most of its environments' games are in blocks, and cannot be shown.
impl<G: Game, W> fmt::Debug for Batch<G, W> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut batch = formatter.debug_struct("Batch");
        batch.field("game", &G::NAME).field("count", &self.envs.len()).finish_non_exhaustive()
    }
}

/// The outcome of having done nothing yet, in an environment that has played `turn` turns of its round.
fn standing<G: Game>(env: &Env<G>, turn: u32) -> Outcome {
    let round_started = turn == 0;
    Outcome { round_started, battle_started: round_started && env.key().round == 0, ..Outcome::default() }
}
