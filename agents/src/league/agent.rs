//! What the league plays against: something that acts on a whole batch.

use sidestep_core::config::Settings;
use sidestep_core::random::Key;
use sidestep_core::{Env, Game};

use crate::Privileged;

/// Takes in a game before each turn, with the round's key on its first.
pub type Observe<G> = Box<dyn FnMut(&G, Option<Key>) + Send>;

/// A way to dodge, which can enter any number of matches at once.
pub trait Agent<G: Game>: Sync {
    /// The keys that it plays under, whatever the league's config says: any of `observation`,
    /// `action` and `frame_skip`.
    fn settings(&self) -> Settings;

    /// What tells it from other agents of its name, such as the [`digest`](super::digest) of its
    /// weights. See [`Leaderboard::identify`](super::Leaderboard::identify).
    fn identity(&self) -> Option<String> {
        None
    }

    /// How many battles it likes to play in one batch. No result may depend on it.
    fn rows(&self) -> usize {
        1
    }

    /// If it reads observations, a copy of the work that the game does for those between its decisions.
    /// The league times that too, since a handcrafted agent pays for its own.
    fn observer(&self, _config: &G::Config) -> Option<Observe<G>> {
        None
    }

    /// A runner that has learned nothing yet, for a batch of `rows` battles under `config`.
    fn team(&self, config: &G::Config, rows: usize) -> Box<dyn Runner<G> + '_>;
}

/// An agent in one match, with whatever it remembers of each row.
pub trait Runner<G: Game>: Sync {
    /// Decides the coming step of every row. This is what the league times.
    ///
    /// A row whose [`Env::end`] is set has finished its battle, and is never asked for a command.
    /// One whose [`Env::turn`] is 0 starts a round. Draw its random numbers from
    /// `env.key().stream(Purpose::Agent)`, and they do not depend on the other rows.
    fn decide(&mut self, envs: &[Env<G>]);

    /// What `row` does in the coming turn of that step.
    fn command(&self, row: usize, game: &G) -> G::Command;

    /// What `row` believed as it decided, for a replay to show. Without one, the observation's is shown.
    fn belief(&self, _row: usize, _game: &G) -> Option<G::Belief> {
        None
    }
}

/// The agent that gives each battle a dodger of its own, made by `make`.
pub(super) struct PerBattle<F> {
    pub make: F,
    pub identity: Option<String>,
}

impl<G: Game, P: Privileged<G> + Sync + 'static, F: Fn() -> P + Sync> Agent<G> for PerBattle<F> {
    fn settings(&self) -> Settings {
        Settings::default().and("frame_skip", 1)
    }

    fn identity(&self) -> Option<String> {
        self.identity.clone()
    }

    fn team(&self, _: &G::Config, rows: usize) -> Box<dyn Runner<G> + '_> {
        Box::new(DodgerRows((0..rows).map(|_| ((self.make)(), G::Command::default())).collect()))
    }
}

/// Each row's dodger, and its last command.
struct DodgerRows<G: Game, P>(Vec<(P, G::Command)>);

impl<G: Game, P: Privileged<G> + Sync> Runner<G> for DodgerRows<G, P> {
    fn decide(&mut self, envs: &[Env<G>]) {
        for ((dodger, command), env) in self.0.iter_mut().zip(envs) {
            if env.end().is_none() {
                *command = dodger.play(env.game(), (env.turn() == 0).then(|| env.key()));
            }
        }
    }

    fn command(&self, row: usize, _: &G) -> G::Command {
        self.0[row].1
    }

    fn belief(&self, row: usize, game: &G) -> Option<G::Belief> {
        self.0[row].0.belief(game)
    }
}
