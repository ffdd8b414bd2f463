//! A match of two seats, which every game of two robots plays.

use super::{DODGER, Player, Referee, SHOOTER, Script};
use crate::Projectile;
use crate::duel::shooters::Gunner;
use crate::duel::{Command, Event, Percept, Rules, Setup, World};
use crate::lanes::{LaneSet, Lanes, One};
use crate::random::Key;
use crate::weights::Weights;

/// Two players in each lane, and the referee between them.
///
/// In each turn, a game first writes the `commands` of any halves that are outside. Each player then
/// [decides](Self::decide) the rest, and the match [plays](Self::play) both commands.
#[derive(Clone, Debug)]
pub struct Match<L: Lanes = One, S: Script = ()> {
    /// The truth, and what each seat is told of it.
    pub referee: Referee<L>,
    /// What each robot asked for in the last turn.
    pub commands: [Command<L::Double>; 2],
    /// Who sits in each seat.
    pub players: [Player<L, S>; 2],
}

impl<S: Script> Match<One, S> {
    /// The truth.
    pub fn world(&self) -> &World {
        self.referee.world()
    }

    /// What each seat was told after the last turn. A player may be shown its own alone.
    #[inline]
    pub fn percepts(&self) -> [&Percept; 2] {
        [self.referee.percept(DODGER), self.referee.percept(SHOOTER)]
    }

    /// An upper bound on the bytes that it keeps on the heap, without what its players learn.
    pub(super) fn footprint(setup: &Setup) -> usize {
        let lists = 4 * Event::ROOM * size_of::<Event>() + 400 * setup.most_bullets();
        // In a batch, a lane of a block and the blank that it was traded for each take the fixed part.
        2 * (2 * size_of::<Gunner>() + 1600) + lists
    }

    /// Tells the players in `seats` the last percepts of the round, if a turn of it has been played.
    pub(super) fn end_round(&mut self, seats: &[usize], is_decided: bool) {
        for &seat in seats.iter().filter(|_| self.referee.has_begun()) {
            self.players[seat].end_round(self.referee.percept(seat), is_decided);
        }
    }

    /// Starts the round `key`. It is for the game to start that of each player.
    pub(super) fn start_round(&mut self, setup: Setup, key: Key) {
        self.referee.start_round(setup, key);
        self.commands = Default::default();
    }

    /// The bullets that fly at `seat`, oldest first.
    pub(super) fn projectiles(&self, seat: usize) -> impl Iterator<Item = Projectile> {
        self.world().flights(1 - seat).map(Projectile::from)
    }

    /// The policies that either player plays by.
    pub(super) fn weights(&self) -> Vec<Weights> {
        self.players.iter().flat_map(Player::weights).collect()
    }
}

impl<L: Lanes, S: Script> Match<L, S> {
    /// A block for these `rules`, with no round and no player in any lane.
    pub(super) fn empty(rules: Rules) -> Self {
        Self { referee: Referee::empty(rules), commands: Default::default(), players: Default::default() }
    }

    /// Has the player in `seat` fill in its command, in the lanes `on`.
    #[inline(always)]
    pub(super) fn decide(&mut self, seat: usize, on: LaneSet) {
        let (percepts, command) = (self.referee.percepts(seat), &mut self.commands[seat]);
        self.players[seat].act(&percepts, |_| std::iter::empty(), on, command);
    }

    /// Plays one turn of its commands in the lanes `on`. `observed` has the lanes in which something outside needs each
    /// seat's [whole percept](crate::duel::Percepts::whole).
    #[inline(always)]
    pub(super) fn play(&mut self, on: LaneSet, observed: [LaneSet; 2]) {
        let [first, second] = &self.players;
        self.referee.play(
            &self.commands,
            on,
            [first.reads_whole() | observed[0], second.reads_whole() | observed[1]],
        );
    }

    /// The lanes, of those `on`, in which a robot has died, or the shooter is not `armed` any more and no bullet flies.
    #[inline(always)]
    pub(super) fn dead_or_spent(&self, on: LaneSet, armed: LaneSet) -> LaneSet {
        let mut over = self.referee.deaths() & on;
        for lane in on - armed {
            let is_empty = |owner| self.referee.world().flights_in(lane, owner).next().is_none();
            over |= LaneSet::only_if(lane, is_empty(DODGER) && is_empty(SHOOTER));
        }
        over
    }

    /// Trades the match in `lane` for that of a single environment under the same rules.
    pub(super) fn swap_lane(&mut self, lane: usize, one: &mut Match<One, S>) {
        self.referee.swap_lane(lane, &mut one.referee);
        for seat in [DODGER, SHOOTER] {
            self.commands[seat].swap_lane(lane, &mut one.commands[seat]);
            self.players[seat].swap_lane(lane, &mut one.players[seat]);
        }
    }
}
