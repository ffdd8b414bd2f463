//! As many neighbouring environments as a block has lanes.

use super::{Autoreset, EnvConfigs};
use crate::lanes::{LaneSet, MOST_LANES};
use crate::{ActionSlice, Block, Env, Game, Outcome, Progress, Watcher};

/// With fewer environments, a block is slower than playing each alone.
const FEWEST: usize = 3;

/// A block, and which of its environments' games are in it.
///
/// A game stays in the block until its round ends, or someone asks to see it. Its [`Env`] meanwhile holds a blank, so
/// nothing may look at that before [`release`](Self::release).
pub(super) struct Group<G: Game> {
    /// Without one, each game is played alone.
    block: Option<Box<dyn Block<G>>>,
    /// The lanes that have an environment, and those whose game is in the block.
    lanes: LaneSet,
    inside: LaneSet,
    /// Of those, the lanes whose round has ended in the last turn, and the ones that the game decided.
    ended: LaneSet,
    decided: LaneSet,
    /// Whether it [has scattered memory](Block::has_scattered_memory).
    is_scattered: bool,
    /// That of all the games inside.
    frame_skip: u32,
    /// The turns that the block has played.
    now: u64,
    /// No round inside runs out of turns before this.
    soonest: u64,
    clocks: [Clock; MOST_LANES],
}

/// When a round began, and when it runs out of turns, by the block's count. An [`Env`] is too large to fetch for so little.
#[derive(Clone, Copy, Default)]
struct Clock {
    began: u64,
    runs_out: u64,
}

/// The parts of a batch that a step changes, for a run of its environments.
pub(super) struct Members<'a, G: Game, W> {
    /// The place in the batch of the first of them.
    pub first: usize,
    pub envs: &'a mut [Env<G>],
    pub watchers: &'a mut [W],
    pub outcomes: &'a mut [Outcome],
    pub observations: &'a mut [f32],
    /// Empty unless the autoreset is [`Autoreset::SameStep`].
    pub finals: &'a mut [f32],
}

/// What is the same for every group in a step.
pub(super) struct Step<'a, G: Game> {
    pub configs: &'a EnvConfigs<G>,
    pub autoreset: Autoreset,
    pub actions: ActionSlice<'a>,
    /// The environments in a group, and the floats in an observation.
    pub lanes: usize,
    pub width: usize,
}

impl<G: Game, W> Members<'_, G, W> {
    #[inline]
    fn one(&mut self, index: usize) -> (&mut Env<G>, &mut W, &mut Outcome) {
        (&mut self.envs[index], &mut self.watchers[index], &mut self.outcomes[index])
    }
}

impl<G: Game> Group<G> {
    pub fn new<W: Watcher<G>>(envs: &mut [Env<G>], watchers: &[W]) -> Self {
        let suits_block = envs.len() >= FEWEST && !watchers.iter().all(W::follows_turns);
        let block = suits_block.then(|| envs[0].game.block()).flatten();
        // A round that enters may have begun before the block was made.
        let (now, clocks) = (u32::MAX.into(), Default::default());
        let mut group = Self {
            block,
            lanes: LaneSet::first(envs.len()),
            inside: LaneSet::NONE,
            ended: LaneSet::NONE,
            decided: LaneSet::NONE,
            is_scattered: false,
            frame_skip: 1,
            now,
            soonest: u64::MAX,
            clocks,
        };
        for (lane, (env, watcher)) in envs.iter_mut().zip(watchers).enumerate() {
            group.admit(lane, env, watcher);
        }
        group
    }

    /// The lanes whose games are in the block, and so in the middle of a round.
    #[inline]
    pub fn inside(&self) -> LaneSet {
        self.inside
    }

    /// The turns that `env` has played in its round.
    pub fn turn(&self, lane: usize, env: &Env<G>) -> u32 {
        if self.inside.has(lane) { (self.now - self.clocks[lane].began) as u32 } else { env.turn }
    }

    /// Where it stands.
    pub fn progress<'a>(&'a self, lane: usize, env: &'a Env<G>) -> Progress<'a> {
        match self.block.as_ref().filter(|_| self.inside.has(lane)) {
            Some(block) => env.progress_with(self.turn(lane, env), block.summary_of(lane)),
            None => env.progress(),
        }
    }

    /// Gives `env` its game back, if that is in the block.
    #[inline]
    pub fn release(&mut self, lane: usize, env: &mut Env<G>) {
        if let Some(block) = self.block.as_mut().filter(|_| self.inside.has(lane)) {
            block.swap_lane(lane, &mut env.game);
            env.turn = self.turn(lane, env);
            self.inside.set(lane, false);
        }
    }

    /// Takes in the game of `env`, if it can be played here. True if it did.
    fn admit(&mut self, lane: usize, env: &mut Env<G>, watcher: &impl Watcher<G>) -> bool {
        let Some(block) = self.block.as_mut().filter(|_| env.end.is_none() && !watcher.follows_turns())
        else {
            return false;
        };
        // A new config can bring other rules, and then the block changes with its first game.
        if lane == 0 && !self.inside.any() && !block.admits(&env.game) {
            let Some(other) = env.game.block() else { return false };
            *block = other;
        }
        if block.admits(&env.game) && (env.schedule.frame_skip == self.frame_skip || !self.inside.any()) {
            block.swap_lane(lane, &mut env.game);
            let began = self.now - u64::from(env.turn);
            self.clocks[lane] = Clock { began, runs_out: began + u64::from(env.schedule.max_turns) };
            self.soonest = self.soonest.min(self.clocks[lane].runs_out);
            self.is_scattered = block.has_scattered_memory();
            self.frame_skip = env.schedule.frame_skip;
            self.inside.set(lane, true);
        }
        self.inside.has(lane)
    }

    /// The first half of a step, which plays its turns. The group's own `members` are those from `at` on.
    #[inline]
    pub fn play<W: Watcher<G>>(&mut self, step: &Step<'_, G>, members: &mut Members<'_, G, W>, at: usize) {
        let actions = step.actions.from(members.first + at);
        for lane in self.lanes - self.inside {
            if self.block.is_none() {
                look_ahead(&members.envs[at + lane..]);
            }
            let config = step.configs.of(members.first + at + lane);
            let (env, watcher, outcome) = members.one(at + lane);
            if env.end.is_some() {
                env.restart(config, watcher, outcome);
            } else if !self.admit(lane, env, watcher) {
                env.step_into(config, |game| game.command(actions.get(lane)), watcher, outcome);
            }
        }
        for _ in 0..self.frame_skip {
            self.end_rounds(step, members, at);
            let Some(block) = self.block.as_mut().filter(|_| self.inside.any()) else { break };
            let outcomes = &mut members.outcomes[at..];
            self.decided = block.turn_all(actions, self.inside, outcomes);
            self.now += 1;
            self.ended = self.decided | self.run_out();
        }
        // These have not been touched for a whole round, and are needed in the second half.
        self.ended.into_iter().for_each(|lane| prefetch(&members.envs[at + lane], 0));
    }

    /// The second half, which ends rounds and writes the observations.
    #[inline]
    pub fn finish<W: Watcher<G>>(&mut self, step: &Step<'_, G>, members: &mut Members<'_, G, W>, at: usize) {
        self.end_rounds(step, members, at);
        let width = step.width;
        for lane in self.lanes - self.inside {
            let env = &members.envs[at + lane];
            if env.end.is_some() && step.autoreset == Autoreset::SameStep {
                env.game.observe(&mut members.finals[(at + lane) * width..][..width]);
                let config = step.configs.of(members.first + at + lane);
                let (env, watcher, outcome) = members.one(at + lane);
                env.restart(config, watcher, outcome);
            }
            if members.outcomes[at + lane].round_started {
                self.admit(lane, &mut members.envs[at + lane], &members.watchers[at + lane]);
            }
        }
        let end = (at + step.lanes).min(members.envs.len());
        self.observe(&members.envs[at..end], &mut members.observations[at * width..end * width], width);
    }

    /// Lets out the games whose round has ended.
    #[inline]
    fn end_rounds<W: Watcher<G>>(&mut self, step: &Step<'_, G>, members: &mut Members<'_, G, W>, at: usize) {
        for lane in std::mem::take(&mut self.ended) {
            let config = step.configs.of(members.first + at + lane);
            let (env, watcher, outcome) = members.one(at + lane);
            self.release(lane, env);
            env.end_round(self.decided.has(lane), config, watcher, outcome);
        }
    }

    /// The lanes whose round has no turn left.
    #[inline]
    fn run_out(&mut self) -> LaneSet {
        let mut ended = LaneSet::NONE;
        if self.now >= self.soonest {
            self.soonest = u64::MAX;
            for lane in self.inside {
                match self.clocks[lane].runs_out {
                    end if end <= self.now => ended.set(lane, true),
                    end => self.soonest = self.soonest.min(end),
                }
            }
        }
        ended
    }

    /// Writes the observation of each of `envs` to a row of `out`.
    #[inline]
    pub fn observe(&self, envs: &[Env<G>], out: &mut [f32], width: usize) {
        if let Some(block) = self.block.as_ref().filter(|_| self.inside.any()) {
            block.observe_all(self.inside, out, width);
        }
        for lane in self.lanes - self.inside {
            envs[lane].game.observe(&mut out[lane * width..][..width]);
        }
    }

    /// As [`Game::prefetch`], for [`play`](Self::play). Its own `envs` are those from `at` on.
    #[inline(always)]
    pub fn prefetch(&self, envs: &[Env<G>], at: usize, hops: usize) {
        if (self.is_scattered || self.inside != self.lanes)
            && let Some(block) = &self.block
        {
            if self.is_scattered && hops > 0 {
                block.prefetch_all(hops);
            }
            (self.lanes - self.inside).into_iter().for_each(|lane| prefetch(&envs[at + lane], hops));
        }
    }

    /// The same for [`finish`](Self::finish).
    #[inline(always)]
    pub fn prefetch_ended(&self, envs: &[Env<G>], at: usize) {
        self.ended.into_iter().for_each(|lane| prefetch(&envs[at + lane], 1));
    }

    /// Whether it has a block.
    #[inline]
    pub fn has_block(&self) -> bool {
        self.block.is_some()
    }
}

fn prefetch<G: Game>(env: &Env<G>, hops: usize) {
    if hops == 0 { crate::cpu::prefetch(env) } else { env.game.prefetch(hops) }
}

/// Fetches the games that are soon to be played alone: first each environment itself, then what it points to.
#[inline]
fn look_ahead<G: Game>(envs: &[Env<G>]) {
    for (ahead, hops) in [(5, 0), (3, 1), (2, 2), (1, 3)] {
        envs.get(ahead).into_iter().for_each(|env| prefetch(env, hops));
    }
}
