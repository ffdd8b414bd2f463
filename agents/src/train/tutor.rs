//! The teacher of a run. Only a game with a [`Registry`] has teachers, and the trainer takes any game.

use std::any::Any;
use std::fmt;
use std::panic::AssertUnwindSafe;

use serde_bytes::ByteBuf;
use sidestep_core::config::Settings;
use sidestep_core::{Env, Game, Watcher};

use super::TrainError;
use crate::league::{AgentKind, LeagueError};
use crate::{GameName, Registry, Teacher, for_game};

/// A [`Teacher`] of the game `G`, which follows one environment.
pub(super) struct Tutor<G: Game>(AssertUnwindSafe<Box<dyn Teach<G>>>);

/// What the trainer asks of a [`Teacher`].
trait Teach<G: Game>: Watcher<G> + Sync {
    fn advice(&self) -> G::Command;
    fn footprint(&self) -> usize;
    fn join(&self, env: &Env<G>) -> Tutor<G>;
    fn save(&self) -> Vec<u8>;
    fn resume(&self, saved: &[u8], env: &Env<G>) -> Option<Tutor<G>>;
}

impl<G: Game> Tutor<G> {
    /// The agent that `name` gives, as one that has seen nothing.
    pub fn named(name: &str, pupil: &Settings) -> Result<Self, TrainError> {
        fn of<G: Registry>(name: &str, pupil: &Settings) -> Result<Box<dyn Any>, LeagueError> {
            let (_, kind) = AgentKind::<G>::parse(name)?;
            Ok(Box::new(Tutor::from(Teacher::new(kind)?.suiting(pupil)?)))
        }
        let game: GameName = G::NAME.parse().expect("a plan is for a known game");
        let tutor = for_game!(game, Known => of::<Known>(name, pupil));
        let tutor = tutor.map_err(|problem| TrainError::Teacher(problem.to_string()))?;
        Ok(*tutor.downcast().expect("a name stands for one game"))
    }

    /// What it would do in the step that is about to begin.
    pub fn advice(&self) -> G::Command {
        self.0.advice()
    }

    /// About the most bytes that it keeps.
    pub fn footprint(&self) -> usize {
        self.0.footprint()
    }

    /// One like it that follows `env`, which is at the start of a round.
    pub fn join(&self, env: &Env<G>) -> Self {
        self.0.join(env)
    }

    /// All that it has learned.
    pub fn save(&self) -> ByteBuf {
        self.0.save().into()
    }

    /// One like it as it was `saved` beside `env`, if that can be read.
    pub fn resume(&self, saved: &[u8], env: &Env<G>) -> Option<Self> {
        self.0.resume(saved, env)
    }
}

impl<G: Registry> Teach<G> for Teacher<G> {
    fn advice(&self) -> G::Command {
        Teacher::advice(self)
    }

    fn footprint(&self) -> usize {
        Teacher::footprint(self)
    }

    fn join(&self, env: &Env<G>) -> Tutor<G> {
        let mut teacher = self.clone();
        teacher.see(env);
        teacher.into()
    }

    fn save(&self) -> Vec<u8> {
        rmp_serde::to_vec_named(&Teacher::save(self)).expect("a teacher is plain data")
    }

    fn resume(&self, saved: &[u8], env: &Env<G>) -> Option<Tutor<G>> {
        Teacher::resume(self, rmp_serde::from_slice(saved).ok()?, env).map(Tutor::from)
    }
}

impl<G: Registry> From<Teacher<G>> for Tutor<G> {
    fn from(teacher: Teacher<G>) -> Self {
        Self(AssertUnwindSafe(Box::new(teacher)))
    }
}

impl<G: Game> Watcher<G> for Tutor<G> {
    fn see(&mut self, env: &Env<G>) {
        self.0.0.see(env);
    }
}

impl<G: Game> fmt::Debug for Tutor<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Tutor").finish_non_exhaustive()
    }
}
