//! The environments that a trainer plays in.

use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut2, Axis, s};
use sidestep_core::random::{Purpose, spread_seed};
use sidestep_core::{ActionSpace, Actions, Autoreset, Batch, Env, Game, Outcome, Tally};

use super::Plan;

/// A batch for each of the plan's variants, stepped as one.
#[derive(Debug)]
pub(super) struct Environments<G: Game> {
    batches: Vec<Batch<G>>,
    observations: Array2<f32>,
}

impl<G: Game> Environments<G> {
    /// Starts the battle of the number `battle` in each. They start at different rounds, so that
    /// new and old guns are always both met.
    pub fn new(plan: &Plan<G>, battle: u64) -> Self {
        let envs = Self::configs(plan).enumerate().map(|(row, config)| {
            let seed = spread_seed(Purpose::Trainer, plan.train.seed, row as u64);
            Env::at(config, seed, battle, row as u32 % G::schedule(config).rounds)
        });
        Self::from_envs(plan, envs.collect())
    }

    /// Takes up `envs` as they stand.
    pub fn from_envs(plan: &Plan<G>, envs: Vec<Env<G>>) -> Self {
        let mut observations = Array2::zeros((envs.len(), G::fields(&plan.game).len()));
        let mut rows = envs.into_iter().map(|env| (env, ()));
        let mut first = 0;
        let batch = |(config, count): (&G::Config, usize)| {
            let batch =
                Batch::from_rows(config.clone(), rows.by_ref().take(count).collect(), Autoreset::SameStep);
            batch.observe(observations.slice_mut(s![first..first + count, ..]));
            first += count;
            batch
        };
        Self { batches: Self::shares(plan).map(batch).collect(), observations }
    }

    /// Each variant, with how many environments play it.
    fn shares(plan: &Plan<G>) -> impl Iterator<Item = (&G::Config, usize)> {
        let share = |index| (plan.train.envs + index) / plan.variants.len();
        plan.variants.iter().enumerate().map(move |(index, config)| (config, share(index)))
    }

    /// The config of each row.
    fn configs(plan: &Plan<G>) -> impl Iterator<Item = &G::Config> {
        Self::shares(plan).flat_map(|(config, count)| std::iter::repeat_n(config, count))
    }

    pub fn envs(&self) -> impl Iterator<Item = &Env<G>> {
        self.batches.iter().flat_map(Batch::envs)
    }

    pub fn observations(&self) -> ArrayView2<'_, f32> {
        self.observations.view()
    }

    /// Steps each environment by its row of `actions`, which must hold no NaN, and adds the rounds
    /// that end to `tally`. `each` gets every row's outcome and the observation that its action led
    /// to, which is from before any reset.
    pub fn step(
        &mut self,
        actions: ArrayView2<'_, f32>,
        tally: &mut Tally,
        mut each: impl FnMut(usize, &Outcome, ArrayView1<'_, f32>),
    ) {
        step_all(&mut self.batches, actions, self.observations.view_mut());
        let mut first = 0;
        for batch in &self.batches {
            let observations = self.observations.slice(s![first.., ..]);
            let finals = batch.final_observations();
            for (row, (outcome, env)) in batch.outcomes().iter().zip(batch.envs()).enumerate() {
                if outcome.round_ended {
                    *tally += *env.last_round();
                }
                let ended = outcome.terminated || outcome.truncated;
                each(first + row, outcome, if ended { finals.row(row) } else { observations.row(row) });
            }
            first += batch.envs().len();
        }
    }
}

/// Side by side, since one variant's share is often too small to split between threads.
fn step_all<G: Game>(batches: &mut [Batch<G>], actions: ArrayView2<'_, f32>, out: ArrayViewMut2<'_, f32>) {
    if let [batch] = batches {
        let choices = actions.column(0).mapv(|choice| choice as i64);
        let actions = match batch.action_space() {
            ActionSpace::Discrete(_) => Actions::Discrete(choices.view()),
            ActionSpace::Continuous => Actions::Continuous(actions),
        };
        return batch.step(actions, out).expect("drawn actions are in their space");
    }
    let (left, right) = batches.split_at_mut(batches.len() / 2);
    let rows = left.iter().map(|batch| batch.envs().len()).sum();
    let (left_actions, right_actions) = actions.split_at(Axis(0), rows);
    let (left_out, right_out) = out.split_at(Axis(0), rows);
    rayon::join(|| step_all(left, left_actions, left_out), || step_all(right, right_actions, right_out));
}
