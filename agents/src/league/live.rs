//! One battle while it is being played.

use std::mem;

use sidestep_core::{Aim, Env, Game, Outcome, Tally};

use super::Fixture;
use crate::record::{Film, Profiler, Record, Take};

/// One battle of a fixture. It is played alone, and not in a block, since its agent looks at it between any two turns.
pub struct LiveBattle<G: Game> {
    number: u32,
    env: Env<G>,
    /// The round so far, if it is being recorded.
    take: Option<Box<Take<G>>>,
    profiler: Option<Profiler>,
}

/// A round that has ended, for a [`CellLog`](super::CellLog) to count.
pub struct Round {
    /// The battle, and the round in it.
    pub place: (u32, u32),
    /// Its counts.
    pub tally: Tally,
    /// What was noted of it, if it was recorded.
    pub film: Option<Film>,
}

impl<G: Record> LiveBattle<G> {
    /// The start of the battle of this `number`, which is the same for every agent.
    pub fn new(fixture: &Fixture<G>, number: u32, is_recorded: bool) -> Self {
        let env = Env::new(&fixture.config, fixture.key_of(number).seed);
        Self {
            number,
            take: is_recorded.then(|| new_take(&env)),
            profiler: is_recorded.then(Profiler::default),
            env,
        }
    }

    /// The battle as it stands.
    pub fn env(&self) -> &Env<G> {
        &self.env
    }

    /// Whether its last round has ended. It then stands still.
    pub fn is_over(&self) -> bool {
        self.env.end().is_some()
    }

    /// Plays a step under the fixture's `config`, and returns the round if that has ended. `steer` is asked
    /// for the command of each turn, and `belief` only for a recording.
    pub fn step(
        &mut self,
        config: &G::Config,
        mut steer: impl FnMut(&G) -> G::Command,
        belief: impl Fn(&G) -> Option<G::Belief>,
    ) -> Option<Round> {
        let noted = |game: &G| {
            let command = steer(game);
            if let Some(take) = &mut self.take {
                take.turns.push((command, belief(game)));
            }
            command
        };
        let outcome = self.env.step(config, noted, &mut self.profiler);
        outcome.round_ended.then(|| self.end_round(outcome))
    }

    /// The same for one turn, whatever the frame skip, of a battle that is not over. A gun that is outside takes `aim`.
    pub fn play_turn(
        &mut self,
        config: &G::Config,
        command: G::Command,
        aim: Aim,
        belief: impl Fn(&G) -> Option<G::Belief>,
    ) -> Option<Round> {
        if let Some(take) = &mut self.take {
            take.turns.push((command, belief(self.env.game())));
            take.aims.push(aim);
        }
        self.env.hand_aim(aim);
        let outcome = self.env.play_turn(config, command, &mut self.profiler);
        outcome.round_ended.then(|| self.end_round(outcome))
    }

    fn end_round(&mut self, outcome: Outcome) -> Round {
        let round = self.env.key().round - u32::from(outcome.round_started);
        let take = self.take.as_mut().map(|take| mem::replace(take, new_take(&self.env)));
        let film = take.zip(self.profiler.as_mut()).map(|(take, profiler)| Film::new(take, profiler));
        Round { place: (self.number, round), tally: *self.env.last_round(), film }
    }
}

fn new_take<G: Game>(env: &Env<G>) -> Box<Take<G>> {
    Box::new(Take { start: env.game().clone(), turns: Vec::new(), aims: Vec::new() })
}
