//! One game, run through steps, rounds, battles and episodes.

use serde::{Deserialize, Serialize};

use crate::random::Key;
use crate::stored::COUNT;
use crate::{Aim, Episode, Game, Outcome, Schedule, Summary, Tally, Turn};

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoundEnd {
    /// The game decided it.
    Terminated,
    /// It reached `max_turns`.
    Truncated,
}

/// Where an environment stands in its run of battles. Each field is what the [`Env`] method of its name gives.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the methods say it all")]
pub struct Progress<'a> {
    pub key: Key,
    pub turn: u32,
    pub end: Option<RoundEnd>,
    pub last_round: &'a Tally,
    pub episode_tally: Tally,
    pub game: Summary<'a>,
}

/// Follows one environment turn by turn, whatever the frame skip, and changes nothing in it.
pub trait Watcher<G: Game>: Send {
    /// Called as each round starts, when [`Env::turn`] is 0, and after each turn.
    fn see(&mut self, env: &Env<G>);

    /// Whether it needs every turn. If not, a batch may show it only the start and the end of each round, and is
    /// much faster for that.
    fn follows_turns(&self) -> bool {
        true
    }
}

impl<G: Game> Watcher<G> for () {
    #[inline]
    fn see(&mut self, _: &Env<G>) {}

    fn follows_turns(&self) -> bool {
        false
    }
}

impl<G: Game, W: Watcher<G>> Watcher<G> for Option<W> {
    #[inline]
    fn see(&mut self, env: &Env<G>) {
        if let Some(watcher) = self {
            watcher.see(env);
        }
    }

    fn follows_turns(&self) -> bool {
        self.as_ref().is_some_and(W::follows_turns)
    }
}

/// One environment: a game, and where it stands in its run of battles.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "", remote = "Self")]
pub struct Env<G: Game> {
    pub(crate) game: G,
    pub(crate) schedule: Schedule,
    key: Key,
    pub(crate) turn: u32,
    pub(crate) end: Option<RoundEnd>,
    /// These two are on the heap, out of the way of what each turn reads.
    last_round: Box<Tally>,
    /// The rounds of this episode that came before this one.
    #[serde(default)]
    earlier_rounds: Box<Tally>,
}

crate::validate!(Env<G> as env where [G: Game]:
    turn in COUNT,
    last_round in |_: &_| env.last_round.check(),
    earlier_rounds in |_: &_| env.earlier_rounds.check(),
);

impl<G: Game> Env<G> {
    /// An environment at the start of the first battle of `seed`.
    pub fn new(config: &G::Config, seed: u64) -> Self {
        Self::at(config, seed, 0, 0)
    }

    /// An environment at the start of any round, with nothing yet learned by anyone.
    pub fn at(config: &G::Config, seed: u64, battle: u64, round: u32) -> Self {
        let schedule = G::schedule(config);
        let key = Key { run: schedule.run, seed, battle, round };
        let game = G::new(config, key);
        Self {
            game,
            schedule,
            key,
            turn: 0,
            end: None,
            last_round: Box::default(),
            earlier_rounds: Box::default(),
        }
    }

    /// The game, truth and all.
    #[inline]
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The schedule that this round began under.
    pub fn schedule(&self) -> Schedule {
        self.schedule
    }

    /// The round that is being played.
    #[inline]
    pub fn key(&self) -> Key {
        self.key
    }

    /// The turns played in this round.
    #[inline]
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// How the round ended, if it has. Between steps, this means that the episode is over.
    #[inline]
    pub fn end(&self) -> Option<RoundEnd> {
        self.end
    }

    /// The counts of the round that ended last.
    pub fn last_round(&self) -> &Tally {
        &self.last_round
    }

    /// The counts of this episode so far. Its `rounds` are those that have ended.
    pub fn episode_tally(&self) -> Tally {
        self.progress().episode_tally
    }

    /// All of that at once.
    pub fn progress(&self) -> Progress<'_> {
        self.progress_with(self.turn, self.game.summary())
    }

    /// The same, given what a block knows better.
    pub(crate) fn progress_with<'a>(&'a self, turn: u32, game: Summary<'a>) -> Progress<'a> {
        let episode_tally = [*self.earlier_rounds, self.round_tally(turn, game.tally)].into_iter().sum();
        Progress { key: self.key, turn, end: self.end, last_round: &self.last_round, episode_tally, game }
    }

    /// As [`Game::hand_aim`].
    pub fn hand_aim(&mut self, aim: Aim) {
        self.game.hand_aim(aim);
    }

    /// Plays `frame_skip` turns, and on until the game [awaits an action](Game::awaits_action), but never
    /// past the end of a round. `steer` is asked anew for each. Once the episode is over, this does nothing.
    #[inline]
    pub fn step(
        &mut self,
        config: &G::Config,
        steer: impl FnMut(&G) -> G::Command,
        watcher: &mut impl Watcher<G>,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        self.step_into(config, steer, watcher, &mut outcome);
        outcome
    }

    /// The same into a blank `outcome`. To copy one that has just been filled in, byte by byte, stalls the CPU.
    #[inline]
    pub(crate) fn step_into(
        &mut self,
        config: &G::Config,
        mut steer: impl FnMut(&G) -> G::Command,
        watcher: &mut impl Watcher<G>,
        outcome: &mut Outcome,
    ) {
        if self.end.is_some() {
            return;
        }
        for played in 1.. {
            let turn = self.game.turn(steer(&self.game));
            self.count_turn(turn, config, watcher, outcome);
            if self.ends_step(played, outcome) {
                break;
            }
        }
    }

    /// Whether a step is over that has `played` so many turns, and has come to `outcome`.
    #[inline(always)]
    pub(crate) fn ends_step(&self, played: u32, outcome: &Outcome) -> bool {
        outcome.round_ended || (played >= self.schedule.frame_skip && self.game.awaits_action())
    }

    /// Plays one turn whatever the frame skip, for a caller that must answer between turns. A step
    /// begins whenever [`turn`](Self::turn) is a multiple of the frame skip.
    pub fn play_turn(
        &mut self,
        config: &G::Config,
        command: G::Command,
        watcher: &mut impl Watcher<G>,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        if self.end.is_none() {
            let turn = self.game.turn(command);
            self.count_turn(turn, config, watcher, &mut outcome);
        }
        outcome
    }

    #[inline]
    fn count_turn(
        &mut self,
        turn: Turn,
        config: &G::Config,
        watcher: &mut impl Watcher<G>,
        outcome: &mut Outcome,
    ) {
        outcome.reward += turn.reward;
        self.turn += 1;
        if turn.over || self.turn >= self.schedule.max_turns {
            self.end_round(turn.over, config, watcher, outcome);
        } else {
            watcher.see(self);
        }
    }

    fn round_tally(&self, turn: u32, game: Tally) -> Tally {
        Tally { rounds: self.end.is_some().into(), turns: turn.into(), ..game }
    }

    /// Starts the next episode, and marks in `outcome` what has begun.
    pub fn restart(&mut self, config: &G::Config, watcher: &mut impl Watcher<G>, outcome: &mut Outcome) {
        let new_battle = self.schedule.episode == Episode::Battle || self.is_last_round();
        *self.earlier_rounds = Tally::default();
        self.start_round(new_battle, config, watcher, outcome);
    }

    /// Ends a round that the game has `decided`, or else one that has reached `max_turns`.
    #[cold]
    pub(crate) fn end_round(
        &mut self,
        decided: bool,
        config: &G::Config,
        watcher: &mut impl Watcher<G>,
        outcome: &mut Outcome,
    ) {
        let end = if decided { RoundEnd::Terminated } else { RoundEnd::Truncated };
        self.end = Some(end);
        *self.last_round = self.round_tally(self.turn, self.game.tally());
        outcome.round_ended = true;
        watcher.see(self);
        if self.schedule.episode == Episode::Battle && !self.is_last_round() {
            *self.earlier_rounds += *self.last_round;
            self.start_round(false, config, watcher, outcome);
        } else {
            outcome.terminated = end == RoundEnd::Terminated;
            outcome.truncated = end == RoundEnd::Truncated;
        }
    }

    fn is_last_round(&self) -> bool {
        self.key.round.saturating_add(1) >= self.schedule.rounds
    }

    fn start_round(
        &mut self,
        new_battle: bool,
        config: &G::Config,
        watcher: &mut impl Watcher<G>,
        outcome: &mut Outcome,
    ) {
        self.schedule = G::schedule(config);
        let key = Key { run: self.schedule.run, ..self.key };
        self.key = if new_battle {
            Key { battle: key.battle.wrapping_add(1), round: 0, ..key }
        } else {
            Key { round: key.round + 1, ..key }
        };
        self.game.start_round(config, self.key);
        self.turn = 0;
        self.end = None;
        outcome.round_started = true;
        outcome.battle_started = new_battle;
        watcher.see(self);
    }
}
