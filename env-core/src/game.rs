//! The seam between a game and everything that is written once for all of them.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::config::Config;
use crate::fields::Field;
use crate::random::Key;
use crate::{Action, ActionSpace, Aim, Block, Measure, Schedule, Summary, Tally};

/// One battle of a game: the true world, the opponent, and what the learner has been told. These comments
/// call them the shooter and the dodger, as they are in the duel.
///
/// A game copies what it needs from the config as a round begins, so a new config never changes a
/// round that is under way. What only tools ask of a game is in [`Inspect`](crate::Inspect).
pub trait Game: Clone + Send + Sync + Serialize + DeserializeOwned + 'static {
    /// The name that `--game` takes.
    const NAME: &'static str;
    /// The figures of a leaderboard's cell. The first is the one that agents are ranked by.
    const MEASURES: &'static [Measure];

    /// All that a user can set. It has at least the keys of [`Schedule`], and a list of opponents
    /// under `shooter`, `dodger` or `opponent`.
    type Config: Config;
    /// All that the dodger is told.
    type Percept;
    /// What the dodger does in one turn.
    type Command: Copy + Default + Send + Sync + Serialize + DeserializeOwned;
    /// What a dodger makes of its percepts, for a replay to show.
    type Belief: Clone + Send + Sync + Serialize + DeserializeOwned;

    /// How `config` divides play into steps, rounds and episodes.
    fn schedule(config: &Self::Config) -> Schedule;
    /// The floats of an observation under `config`.
    fn fields(config: &Self::Config) -> Vec<Field>;
    /// The actions that `config` allows.
    fn action_space(config: &Self::Config) -> ActionSpace;
    /// The choices in each part of a discrete action, if it has parts. The action is the first part, plus
    /// the second times the first's choices, and so on.
    fn action_parts(_config: &Self::Config) -> Vec<u32> {
        Vec::new()
    }
    /// Which of those is an aim that [`Hindsight`](crate::Hindsight) tells of. Any later parts are of that shot too.
    fn aim_part(_config: &Self::Config) -> Option<usize> {
        None
    }
    /// The game that a policy under `config` is a policy of.
    fn policy_game(_config: &Self::Config) -> &'static str {
        Self::NAME
    }

    /// A new battle, at the start of the round `key`.
    fn new(config: &Self::Config, key: Key) -> Self;
    /// Starts the round `key`. At round 0 all is forgotten, and this equals [`new`](Self::new).
    fn start_round(&mut self, config: &Self::Config, key: Key);
    /// Plays one turn.
    fn turn(&mut self, command: Self::Command) -> Turn;

    /// Whether a step may end here. If not, it goes on past its frame skip.
    #[inline(always)]
    fn awaits_action(&self) -> bool {
        true
    }

    /// Tells the shooter's gun where to aim in the coming turn, if that gun is outside.
    fn hand_aim(&mut self, _aim: Aim) {}

    /// An empty block for games like this one, as wide as the CPU allows. Without one, a batch plays each alone.
    fn block(&self) -> Option<Box<dyn Block<Self>>> {
        None
    }

    /// Hints at what the coming turn will read, of all that lies `hops` pointers away. The batch
    /// calls this for each number of hops in order, some time apart, so that no hop has to be waited for.
    fn prefetch(&self, _hops: usize) {}

    /// What the dodger was told after the last turn.
    fn percept(&self) -> &Self::Percept;
    /// Writes the observation, of [`fields`](Self::fields) floats.
    fn observe(&self, out: &mut [f32]);
    /// What `action` means in the coming turn.
    fn command(&self, action: Action) -> Self::Command;
    /// The action that comes nearest to `command` in the coming turn.
    fn action(&self, command: Self::Command) -> Action;
    /// The counts of the round so far. `rounds` and `turns` are left to the environment.
    fn tally(&self) -> Tally;
    /// The same, with what a learner that aims needs to know.
    fn summary(&self) -> Summary<'_> {
        self.tally().into()
    }
}

/// What one turn came to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// The dodger's reward.
    pub reward: f64,
    /// Whether the round has been decided.
    pub over: bool,
}
