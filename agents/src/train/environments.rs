//! The environments that a trainer plays in.

use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut2, Axis, s};
use sidestep_core::random::{Purpose, spread_seed};
use sidestep_core::{
    Action, ActionSpace, Actions, Autoreset, Batch, Env, Game, Outcome, RowConfigs, Summary, Tally,
};

use super::Plan;
use super::tutor::Tutor;

/// An environment, and its teacher while it has one.
pub(super) type Pupil<G> = (Env<G>, Option<Tutor<G>>);

/// The environments of one variant.
type Share<G> = Batch<G, Option<Tutor<G>>>;

/// A batch for each of the plan's variants, stepped as one.
#[derive(Debug)]
pub(super) struct Environments<G: Game> {
    batches: Vec<Share<G>>,
    observations: Array2<f32>,
}

/// An environment for each of `configs`, in the battle of the number `battle`, with the run's seeds from
/// the `first` on. They start at different rounds, so that new and old guns are always both met.
pub(super) fn first_envs<'a, G: Game>(
    plan: &Plan<G>,
    configs: impl IntoIterator<Item = &'a G::Config>,
    first: usize,
    battle: u64,
) -> Vec<Env<G>> {
    let env = |(row, config): (usize, &G::Config)| {
        let seed = spread_seed(Purpose::Trainer, plan.train.seed, row as u64);
        Env::at(config, seed, battle, row as u32 % G::schedule(config).rounds)
    };
    (first..).zip(configs).map(env).collect()
}

impl<G: Game> Environments<G> {
    /// Starts the battle of the number `battle` in each, with a teacher like `tutor`.
    pub fn new(plan: &Plan<G>, tutor: Option<&Tutor<G>>, battle: u64) -> Self {
        let pupil = |env| {
            let tutor = tutor.map(|tutor| tutor.join(&env));
            (env, tutor)
        };
        Self::from_pupils(
            plan,
            first_envs(plan, Self::configs(plan), 0, battle).into_iter().map(pupil).collect(),
        )
    }

    /// Takes up `pupils` as they stand.
    pub fn from_pupils(plan: &Plan<G>, pupils: Vec<Pupil<G>>) -> Self {
        let mut observations = Array2::zeros((pupils.len(), G::fields(&plan.game).len()));
        let mut rows = pupils.into_iter();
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

    /// Plays under the plan's variants as they now are, from each environment's next round.
    pub fn configure(&mut self, plan: &Plan<G>) {
        for (batch, (config, count)) in self.batches.iter_mut().zip(Self::shares(plan)) {
            batch.set_configs(RowConfigs::new(config.clone(), count)).expect("the spaces are the same");
        }
    }

    /// Plays on without the teachers, which take far longer than the game.
    pub fn dismiss_tutors(&mut self, plan: &Plan<G>) {
        if self.has_tutors() {
            *self = Self::from_pupils(plan, self.envs().map(|env| (env.clone(), None)).collect());
        }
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

    /// As [`Batch::envs`], which is slow.
    pub fn envs(&mut self) -> impl Iterator<Item = &Env<G>> {
        self.batches.iter_mut().flat_map(Batch::envs)
    }

    /// How each one's round stands.
    pub fn summaries(&self) -> impl Iterator<Item = Summary<'_>> {
        self.batches.iter().flat_map(|batch| (0..batch.count()).map(|row| batch.progress(row).game))
    }

    /// Each has a teacher, or none has.
    pub fn has_tutors(&self) -> bool {
        self.batches[0].watchers()[0].is_some()
    }

    pub fn tutors(&self) -> impl Iterator<Item = &Tutor<G>> {
        self.batches.iter().flat_map(Batch::watchers).map_while(Option::as_ref)
    }

    /// Adds to `advice` the numbers of the action that each teacher would take now.
    pub fn advise(&mut self, advice: &mut Vec<f32>) {
        if !self.has_tutors() {
            return;
        }
        let watched = self.batches.iter_mut().map(Batch::watched);
        for (env, tutor) in watched.flat_map(|(envs, tutors)| envs.iter().zip(tutors.iter().flatten())) {
            match env.game().action(tutor.advice()) {
                Action::Discrete(choice) => advice.push(choice as f32),
                Action::Continuous(axes) => advice.extend(axes),
            }
        }
    }

    /// Whether each is at the start of a battle.
    pub fn battle_starts(&self) -> impl Iterator<Item = bool> {
        self.batches.iter().flat_map(Batch::outcomes).map(|outcome| outcome.battle_started)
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
            for (row, outcome) in batch.outcomes().iter().enumerate() {
                if outcome.round_ended {
                    *tally += *batch.last_round(row);
                }
                let ended = outcome.terminated || outcome.truncated;
                each(first + row, outcome, if ended { finals.row(row) } else { observations.row(row) });
            }
            first += batch.count();
        }
    }
}

/// Side by side, since one variant's share is often too small to split between threads.
fn step_all<G: Game>(batches: &mut [Share<G>], actions: ArrayView2<'_, f32>, out: ArrayViewMut2<'_, f32>) {
    if let [batch] = batches {
        let choices = actions.column(0).mapv(|choice| choice as i64);
        let actions = match batch.action_space() {
            ActionSpace::Discrete(_) => Actions::Discrete(choices.view()),
            ActionSpace::Continuous => Actions::Continuous(actions),
        };
        return batch.step(actions, out).expect("drawn actions are in their space");
    }
    let (left, right) = batches.split_at_mut(batches.len() / 2);
    let rows = left.iter().map(|batch| batch.count()).sum();
    let (left_actions, right_actions) = actions.split_at(Axis(0), rows);
    let (left_out, right_out) = out.split_at(Axis(0), rows);
    rayon::join(|| step_all(left, left_actions, left_out), || step_all(right, right_actions, right_out));
}
