//! The environments that a trainer plays in.

use ndarray::{Array2, ArrayView1, ArrayView2};
use sidestep_agents::{Registry, Teacher};
use sidestep_core::random::{Purpose, spread_seed};
use sidestep_core::{
    Action, ActionSpace, Actions, Autoreset, Batch, Env, EnvConfigs, Hindsight, Outcome, Summary, Tally,
    Watcher,
};

use crate::TrainPlan;

/// An environment, and its teacher while it has one.
pub(crate) type TaughtEnv<G> = (Env<G>, Option<Teacher<G>>);

/// One batch, in which the environments of each of the plan's variants lie side by side.
#[derive(Debug)]
pub(crate) struct Environments<G: Registry> {
    batch: Batch<G, Follower<G>>,
    observations: Array2<f32>,
}

/// Follows one environment.
struct Follower<G: Registry> {
    teacher: Option<Teacher<G>>,
    /// The hindsight of the last step of the round that ended last, which a reset drops from the game.
    last_hindsight: Vec<Hindsight>,
}

impl<G: Registry> Watcher<G> for Follower<G> {
    fn see(&mut self, env: &Env<G>) {
        self.teacher.see(env);
        if env.end().is_some() {
            env.game().summary().hindsight.clone_into(&mut self.last_hindsight);
        }
    }

    fn follows_turns(&self) -> bool {
        self.teacher.follows_turns()
    }
}

/// An environment for each of `configs`, in the battle of the number `battle`, with the run's seeds from
/// the `first` on. They start at different rounds, so that new and old guns are always both met.
pub(crate) fn first_envs<'a, G: Registry>(
    plan: &TrainPlan<G>,
    configs: impl IntoIterator<Item = &'a G::Config>,
    first: usize,
    battle: u64,
) -> Vec<Env<G>> {
    let env = |(index, config): (usize, &G::Config)| {
        let seed = spread_seed(Purpose::Trainer, plan.train.seed, index as u64);
        Env::at(config, seed, battle, index as u32 % G::schedule(config).rounds)
    };
    (first..).zip(configs).map(env).collect()
}

impl<G: Registry> Environments<G> {
    /// Starts the battle of the number `battle` in each, with a copy of `teacher`.
    pub fn new(plan: &TrainPlan<G>, teacher: Option<&Teacher<G>>, battle: u64) -> Self {
        let taught = |env| {
            let mut teacher = teacher.cloned();
            teacher.see(&env);
            (env, teacher)
        };
        let configs = Self::configs(plan);
        let envs = first_envs(plan, (0..plan.train.envs).map(|env| configs.of(env)), 0, battle);
        Self::from_envs(plan, envs.into_iter().map(taught).collect())
    }

    /// Takes up `envs` as they stand.
    pub fn from_envs(plan: &TrainPlan<G>, envs: Vec<TaughtEnv<G>>) -> Self {
        let followed =
            envs.into_iter().map(|(env, teacher)| (env, Follower { teacher, last_hindsight: Vec::new() }));
        let batch = Batch::from_configs(Self::configs(plan), followed.collect(), Autoreset::SameStep);
        let mut observations = Array2::zeros((batch.count(), batch.width()));
        batch.observe(observations.view_mut());
        Self { batch, observations }
    }

    /// Plays under the plan's variants as they now are, from each environment's next round.
    pub fn configure(&mut self, plan: &TrainPlan<G>) {
        self.batch.set_configs(Self::configs(plan)).expect("the spaces are the same");
    }

    /// Plays on without the teachers, which take far longer than the game.
    pub fn dismiss_teachers(&mut self, plan: &TrainPlan<G>) {
        if self.has_teachers() {
            *self = Self::from_envs(plan, self.envs().map(|env| (env.clone(), None)).collect());
        }
    }

    /// The config of each environment. The variants get even shares.
    fn configs(plan: &TrainPlan<G>) -> EnvConfigs<G> {
        let count = plan.variants.len();
        let share = |variant| std::iter::repeat_n(variant as u32, (plan.train.envs + variant) / count);
        EnvConfigs::from_parts(plan.variants.clone(), (0..count).flat_map(share).collect())
            .expect("the variants share their spaces")
    }

    /// As [`Batch::envs`], which is slow.
    pub fn envs(&mut self) -> impl Iterator<Item = &Env<G>> {
        self.batch.envs().iter()
    }

    /// How each one's round stands.
    pub fn summaries(&self) -> impl Iterator<Item = Summary<'_>> {
        (0..self.batch.count()).map(|env| self.batch.progress(env).game)
    }

    /// The shots of `env` whose waves ended in the last step.
    pub fn hindsight(&self, env: usize) -> &[Hindsight] {
        if self.batch.outcomes()[env].round_ended {
            &self.batch.watchers()[env].last_hindsight
        } else {
            self.batch.progress(env).game.hindsight
        }
    }

    /// Each has a teacher, or none has.
    pub fn has_teachers(&self) -> bool {
        self.teachers().next().is_some()
    }

    pub fn teachers(&self) -> impl Iterator<Item = &Teacher<G>> {
        self.batch.watchers().iter().map_while(|follower| follower.teacher.as_ref())
    }

    /// Adds to `labels` the numbers of the action that each teacher would take now.
    pub fn add_teacher_labels(&mut self, labels: &mut Vec<f32>) {
        if !self.has_teachers() {
            return;
        }
        let (envs, followers) = self.batch.watched();
        for (env, teacher) in envs.iter().zip(followers.iter().flat_map(|follower| &follower.teacher)) {
            match env.game().action(teacher.label()) {
                Action::Discrete(choice) => labels.push(choice as f32),
                Action::Continuous(axes) => labels.extend(axes),
            }
        }
    }

    /// Whether each is at the start of a battle.
    pub fn battle_starts(&self) -> impl Iterator<Item = bool> {
        self.batch.outcomes().into_iter().map(|outcome| outcome.battle_started)
    }

    pub fn observations(&self) -> ArrayView2<'_, f32> {
        self.observations.view()
    }

    /// Steps each environment by its row of `actions`, which must hold no NaN, and adds the rounds
    /// that end to `tally`. `each` gets every environment's outcome and the observation that its action led
    /// to, which is from before any reset.
    pub fn step(
        &mut self,
        actions: ArrayView2<'_, f32>,
        tally: &mut Tally,
        mut each: impl FnMut(usize, &Outcome, ArrayView1<'_, f32>),
    ) {
        let choices = actions.column(0).mapv(|choice| choice as i64);
        let actions = match self.batch.action_space() {
            ActionSpace::Discrete(_) => Actions::Discrete(choices.view()),
            ActionSpace::Continuous => Actions::Continuous(actions.view()),
        };
        self.batch.step(actions, self.observations.view_mut()).expect("drawn actions are in their space");
        let finals = self.batch.final_observations();
        for (env, outcome) in self.batch.outcomes().iter().enumerate() {
            if outcome.round_ended {
                *tally += *self.batch.last_round(env);
            }
            let ended = outcome.terminated || outcome.truncated;
            each(env, outcome, if ended { finals.row(env) } else { self.observations.row(env) });
        }
    }
}
