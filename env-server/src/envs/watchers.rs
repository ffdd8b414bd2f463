//! All that follows one environment turn by turn.

use sidestep_agents::{Registry, Teacher};
use sidestep_core::{Batch, Env, Viewer, Watcher};

use super::context::ContextWatcher;

pub(super) type WatchedBatch<G> = Batch<G, Watchers<G>>;

/// Each is boxed, so that a turn in which it has nothing to do never fetches it.
#[derive(Clone)]
pub(super) struct Watchers<G: Registry> {
    /// There only if an extra needs it.
    pub extras: Option<Box<ExtrasWatcher<G>>>,
    pub context: Box<ContextWatcher>,
}

impl<G: Registry> Watchers<G> {
    /// `env`, wherever it stands, with its watchers.
    pub fn attach(env: Env<G>, extras: Option<Box<ExtrasWatcher<G>>>) -> (Env<G>, Self) {
        let context = ContextWatcher::new(&env);
        (env, Self { extras, context })
    }
}

impl<G: Registry> Watcher<G> for Watchers<G> {
    #[inline]
    fn see(&mut self, env: &Env<G>) {
        self.extras.see(env);
        self.context.see(env);
    }

    #[inline]
    fn follows_turns(&self) -> bool {
        self.extras.follows_turns()
    }
}

/// Follows one environment for its extras.
#[derive(Clone)]
pub(super) struct ExtrasWatcher<G: Registry> {
    pub teacher: Option<Teacher<G>>,
    /// One for each learner, if pictures show the player's view.
    pub viewers: Vec<G::Viewer>,
    pub keep_ending: bool,
    /// Whether an extra looks at the game itself after every step.
    pub reads_game: bool,
    /// The last state of the round that ended last, and the label for it.
    pub ending: Option<(G, G::Command)>,
}

impl<G: Registry> ExtrasWatcher<G> {
    pub fn label(&self) -> G::Command {
        self.teacher.as_ref().map(Teacher::label).unwrap_or_default()
    }
}

impl<G: Registry> Watcher<G> for Box<ExtrasWatcher<G>> {
    fn see(&mut self, env: &Env<G>) {
        if env.end().is_some() {
            self.ending = self.keep_ending.then(|| (env.game().clone(), self.label()));
        }
        self.teacher.see(env);
        self.viewers.iter_mut().zip(env.game().learners()).for_each(|(viewer, percept)| viewer.see(percept));
    }

    /// A game that is read after every step is sooner played alone than moved in and out of a block.
    fn follows_turns(&self) -> bool {
        self.reads_game
    }
}
