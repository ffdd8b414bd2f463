//! Several games as one struct of columns.

use crate::lanes::{Job, LaneSet, Lanes, Real, on_widest};
use crate::{ActionSlice, Outcome, Summary};

/// A game in each lane of the CPU's vectors, all played by the same instructions.
///
/// A game enters and leaves by [`swap_lane`](Self::swap_lane). Whatever happens to one game alone, such as the start
/// of a round, is done while it is outside. It is the same code there, at the width [`One`](crate::lanes::One).
pub trait Block<G>: Send + Sync {
    /// Whether `game` has the rules and the kinds of observation and action that the block was made for. The lanes keep in step, so
    /// it must also [await an action](crate::Game::awaits_action) whenever its frame skip is over.
    fn admits(&self, game: &G) -> bool;

    /// Trades the contents of `lane` for `game`. What an empty lane gives back is fit only to be traded in again.
    fn swap_lane(&mut self, lane: usize, game: &mut G);

    /// Plays one turn in the lanes `on`, which are all that have a game. It adds what that pays to `outcomes`, and
    /// returns the lanes whose round has been decided. Both lists start with the first lane's.
    fn turn_all(&mut self, actions: ActionSlice<'_>, on: LaneSet, outcomes: &mut [Outcome]) -> LaneSet;

    /// Writes the observations of the lanes `on` to rows of `out`, each of `width` floats. Other rows may get anything.
    fn observe_all(&self, on: LaneSet, out: &mut [f32], width: usize);

    /// How the round stands in `lane`.
    fn summary_of(&self, lane: usize) -> Summary<'_>;

    /// Whether its lanes have memories of their own on the heap. The CPU fetches columns early by itself, but not those.
    fn has_scattered_memory(&self) -> bool;

    /// As [`Game::prefetch`](crate::Game::prefetch).
    fn prefetch_all(&self, hops: usize);
}

/// A game that has a block at every width.
pub(crate) trait Widen: Sized {
    /// No game in any lane, and room for games like this one.
    fn empty_block<L: Lanes>(&self) -> Box<dyn Block<Self>>;
}

/// The empty block of `game` at the CPU's width, unless that has no lanes for one.
pub(crate) fn widest_block<G: Widen>(game: &G) -> Option<Box<dyn Block<G>>> {
    struct Make<'a, G>(&'a G);

    impl<G: Widen> Job for Make<'_, G> {
        type Output = Option<Box<dyn Block<G>>>;

        fn run<L: Lanes>(self) -> Self::Output {
            if const { L::WIDTH > 1 } { Some(self.0.empty_block::<L>()) } else { None }
        }
    }
    on_widest(Make(game))
}

impl Outcome {
    /// Adds each lane of `rewards` to its outcome.
    #[inline(always)]
    pub fn add_rewards<R: Real>(outcomes: &mut [Self], rewards: R) {
        for (lane, outcome) in (0..R::LANES).zip(outcomes) {
            outcome.reward += rewards.lane(lane);
        }
    }
}
