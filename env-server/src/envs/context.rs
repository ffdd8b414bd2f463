//! What each environment faces, and how its episode has gone so far.

use sidestep_core::{Env, Episode, Inspect, Outcome, Progress, Tally, Watcher};

use super::counts::{EPISODE, ROUND, columns};
use crate::protocol::Array;

/// The most bytes of a shooter's name that are reported.
const LONGEST_NAME: usize = 1024;
/// The bytes that one environment's context takes in a reply, at most: the name, and twelve numbers.
pub(super) const ROOM: usize = LONGEST_NAME + 12 * size_of::<f64>();

/// Follows one environment from round to round, and keeps what an autoreset would hide.
#[derive(Clone, Default)]
pub(super) struct ContextWatcher {
    /// Asked for once a round, since it is made anew each time.
    shooter: String,
    /// The last state of the round that ended last.
    ending: Option<Ending>,
}

#[derive(Clone)]
struct Ending {
    shooter: String,
    standing: Standing,
    episode: Episode,
}

/// Where an environment stands in its run of battles.
#[derive(Clone, Copy)]
struct Standing {
    battle: u64,
    round: u32,
    turn: u32,
    /// The round that the step has ended.
    ended: Option<Tally>,
    episode: Tally,
}

impl Standing {
    fn of(progress: Progress<'_>, round_ended: bool) -> Self {
        Self {
            battle: progress.key.battle,
            round: progress.key.round,
            turn: progress.turn,
            ended: round_ended.then_some(*progress.last_round),
            episode: progress.episode_tally,
        }
    }
}

impl<G: Inspect> Watcher<G> for Box<ContextWatcher> {
    #[inline]
    fn see(&mut self, env: &Env<G>) {
        if env.end().is_some() {
            self.note_ending(env);
        } else if env.turn() == 0 {
            self.shooter = shooter(env);
        }
    }

    fn follows_turns(&self) -> bool {
        false
    }
}

impl ContextWatcher {
    /// A watcher for `env`, wherever that stands.
    pub fn new<G: Inspect>(env: &Env<G>) -> Box<Self> {
        Box::new(Self { shooter: shooter(env), ending: None })
    }

    #[cold]
    fn note_ending<G: Inspect>(&mut self, env: &Env<G>) {
        self.ending = Some(Ending {
            shooter: self.shooter.clone(),
            standing: Standing::of(env.progress(), true),
            episode: env.schedule().episode,
        });
    }

    /// The counts of the episode that has just ended, if that was a whole battle.
    pub fn ended_battle(&self) -> Option<Tally> {
        let ending = self.ending.as_ref()?;
        (ending.episode == Episode::Battle).then_some(ending.standing.episode)
    }
}

/// The context of each environment as it stands, after a step or a reset that came to its outcome.
pub(super) fn present<'a>(
    envs: impl Iterator<Item = (Progress<'a>, &'a ContextWatcher, &'a Outcome)>,
) -> Vec<Array> {
    let envs = envs.map(|(progress, watcher, outcome)| {
        // A same-step reset has moved on to another episode, in which no round has ended.
        let has_moved_on = (outcome.terminated || outcome.truncated) && progress.end.is_none();
        (watcher.shooter.as_str(), Standing::of(progress, outcome.round_ended && !has_moved_on))
    });
    arrays("", &envs.collect::<Vec<_>>())
}

/// The context of the last states of the episodes that `watchers` have just seen end.
pub(super) fn finals<'a>(watchers: impl Iterator<Item = &'a ContextWatcher>) -> Vec<Array> {
    let endings = watchers.filter_map(|watcher| watcher.ending.as_ref());
    arrays("final_", &endings.map(|ending| (ending.shooter.as_str(), ending.standing)).collect::<Vec<_>>())
}

fn shooter<G: Inspect>(env: &Env<G>) -> String {
    let mut name = env.game().shooter_name();
    name.truncate(name.floor_char_boundary(LONGEST_NAME));
    name
}

fn arrays(prefix: &str, envs: &[(&str, Standing)]) -> Vec<Array> {
    let name = |name: &str| [prefix, name].concat();
    let standings = || envs.iter().map(|(_, standing)| standing);
    let width = envs.iter().map(|(shooter, _)| shooter.len()).max().unwrap_or_default().max(1);
    let shooters = Array::filled(&name("shooter"), &[envs.len(), width], |out: &mut [u8]| {
        for (out, (shooter, _)) in out.chunks_mut(width).zip(envs) {
            out[..shooter.len()].copy_from_slice(shooter.as_bytes());
        }
    });
    let mut arrays = vec![
        shooters,
        Array::of(&name("battle"), standings().map(|standing| standing.battle as i64)),
        Array::of(&name("round"), standings().map(|standing| i64::from(standing.round))),
        Array::of(&name("turn"), standings().map(|standing| i64::from(standing.turn))),
        Array::flags(&name("round_ended"), standings().map(|standing| standing.ended.is_some())),
    ];
    arrays.extend(columns(&name(ROUND), standings().map(|standing| standing.ended.unwrap_or_default())));
    arrays.extend(columns(&name(EPISODE), standings().map(|standing| standing.episode)));
    arrays
}
