//! All that follows one environment turn by turn.

use sidestep_agents::Registry;
use sidestep_core::{Batch, Env, Watcher};

use super::context::Witness;
use super::extras::Follower;

pub(super) type Followed<G> = Batch<G, Watchers<G>>;

/// Each is boxed, so that a turn in which it has nothing to do never fetches it.
#[derive(Clone)]
pub(super) struct Watchers<G: Registry> {
    /// There only if an extra needs it.
    pub follower: Option<Box<Follower<G>>>,
    pub witness: Box<Witness>,
}

impl<G: Registry> Watchers<G> {
    /// A row of a batch: `env`, wherever it stands, and its watchers.
    pub fn row(env: Env<G>, follower: Option<Box<Follower<G>>>) -> (Env<G>, Self) {
        let witness = Witness::new(&env);
        (env, Self { follower, witness })
    }
}

impl<G: Registry> Watcher<G> for Watchers<G> {
    #[inline]
    fn see(&mut self, env: &Env<G>) {
        self.follower.see(env);
        self.witness.see(env);
    }

    #[inline]
    fn follows_turns(&self) -> bool {
        self.follower.follows_turns()
    }
}
