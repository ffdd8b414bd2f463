//! As many neighbouring environments as a block has lanes.

use super::{Autoreset, RowConfigs};
use crate::lanes::{LaneSet, MOST_LANES};
use crate::{Action, Actions, Block, Env, Game, Outcome, Progress, Watcher};

/// With fewer environments, a block is slower than playing each alone.
const FEWEST: usize = 3;

/// A block, and which of its environments' games are in it.
///
/// A game stays in the block until its round ends, or someone asks to see it. Its [`Env`] meanwhile holds a blank, so
/// nothing may look at that before [`release`](Self::release).
pub(super) struct Group<G: Game> {
    /// Without one, each game is played alone.
    block: Option<Box<dyn Block<G>>>,
    inside: LaneSet,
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

/// The parts of a batch's rows that a step changes, for the rows of one group.
pub(super) struct Members<'a, G: Game, W> {
    /// The place in the batch of the first of them.
    pub first: usize,
    pub envs: &'a mut [Env<G>],
    pub watchers: &'a mut [W],
    pub outcomes: &'a mut [Outcome],
    /// Empty unless the autoreset is [`Autoreset::SameStep`].
    pub finals: &'a mut [f32],
}

/// What is the same for every group in a step.
pub(super) struct Step<'a, G: Game> {
    pub configs: &'a RowConfigs<G>,
    pub autoreset: Autoreset,
    pub actions: Actions<'a>,
}

impl<G: Game> Group<G> {
    pub fn new<W: Watcher<G>>(envs: &mut [Env<G>], watchers: &[W]) -> Self {
        let suits_block = envs.len() >= FEWEST && !watchers.iter().all(W::follows_turns);
        let block = suits_block.then(|| envs[0].game.block()).flatten();
        // A round that enters may have begun before the block was made.
        let (now, clocks) = (u32::MAX.into(), Default::default());
        let mut group = Self {
            block,
            inside: LaneSet::NONE,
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
            Some(block) => env.progress_with(self.turn(lane, env), block.summary(lane)),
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

    /// Steps each of `members` by its action. The environments `later` come next.
    #[inline]
    pub fn step<W: Watcher<G>>(
        &mut self,
        step: &Step<'_, G>,
        members: &mut Members<'_, G, W>,
        later: &[Env<G>],
    ) {
        let count = members.envs.len();
        members.outcomes.fill(Outcome::default());
        let mut actions = [Action::Discrete(0); MOST_LANES];
        step.actions.read(members.first, &mut actions[..count]);

        for lane in LaneSet::first(count) - self.inside {
            if self.block.is_none() {
                look_ahead(&members.envs[lane..], later);
            }
            let (env, watcher) = (&mut members.envs[lane], &mut members.watchers[lane]);
            let (config, outcome) = (step.configs.of(members.first + lane), &mut members.outcomes[lane]);
            if env.end.is_some() {
                env.restart(config, watcher, outcome);
            } else if !self.admit(lane, env, watcher) {
                env.step_into(config, |game| game.command(actions[lane]), watcher, outcome);
            }
        }
        self.play(&actions, step.configs, members);

        if step.autoreset == Autoreset::SameStep {
            let width = members.finals.len() / count;
            for lane in LaneSet::first(count) - self.inside {
                let env = &mut members.envs[lane];
                if env.end.is_some() {
                    env.game.observe(&mut members.finals[lane * width..][..width]);
                    let config = step.configs.of(members.first + lane);
                    env.restart(config, &mut members.watchers[lane], &mut members.outcomes[lane]);
                }
            }
        }
    }

    /// As [`Env::step`], for the games in the block.
    #[inline]
    fn play<W: Watcher<G>>(
        &mut self,
        actions: &[Action],
        configs: &RowConfigs<G>,
        members: &mut Members<'_, G, W>,
    ) {
        let mut rewards = [0.0; MOST_LANES];
        for _ in 0..self.frame_skip {
            let Some(block) = self.block.as_mut().filter(|_| self.inside.any()) else { break };
            let over = block.turn_all(actions, self.inside, &mut rewards);
            self.now += 1;
            for lane in over | self.run_out() {
                let (env, config) = (&mut members.envs[lane], configs.of(members.first + lane));
                self.release(lane, env);
                env.end_round(
                    over.has(lane),
                    config,
                    &mut members.watchers[lane],
                    &mut members.outcomes[lane],
                );
            }
        }
        members.outcomes.iter_mut().zip(rewards).for_each(|(outcome, reward)| outcome.reward += reward);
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
        for lane in LaneSet::first(envs.len()) - self.inside {
            envs[lane].game.observe(&mut out[lane * width..][..width]);
        }
    }

    /// As [`Game::prefetch`], for its block and for those of its `envs` that will enter that or start a round.
    #[inline]
    pub fn prefetch(&self, envs: &[Env<G>], hops: usize) {
        if let Some(block) = &self.block {
            if self.is_scattered {
                block.prefetch_all(hops);
            }
            for lane in LaneSet::first(envs.len()) - self.inside {
                prefetch(&envs[lane], hops);
            }
        }
    }
}

#[inline]
fn prefetch<G: Game>(env: &Env<G>, hops: usize) {
    if hops == 0 { crate::cpu::prefetch(env) } else { env.game.prefetch(hops) }
}

/// Fetches the games that are soon to be played alone: first each environment itself, then what it points to.
#[inline]
fn look_ahead<G: Game>(envs: &[Env<G>], later: &[Env<G>]) {
    let ahead = |rows: usize| envs.get(rows).or_else(|| later.get(rows - envs.len()));
    for (rows, hops) in [(5, 0), (3, 1), (2, 2), (1, 3)] {
        ahead(rows).into_iter().for_each(|env| prefetch(env, hops));
    }
}
