//! The league's one loop: a batch with a row to each battle, stepped until all are over.

use std::ops::Range;

use ndarray::{ArrayView1, ArrayViewMut2};
use sidestep_core::{ActionError, Actions, Aim, Autoreset, Batch, Env, Game, Outcome};

use super::reel::{Camera, Reel};
use super::{Cell, Fixture, Runner};
use crate::record::{Record, Recording};

/// Battles of one fixture, played side by side by one agent.
///
/// Rows stay in place. One whose battle is over stands still, and its action is ignored.
pub struct Match<G: Game> {
    batch: Batch<G>,
    first_battle: u32,
    playing: usize,
    cell: Cell,
    camera: Option<Camera<G>>,
}

impl<G: Game> Match<G> {
    /// The start of the fixture's `battles`. Each is the same battle in whichever match it is played.
    pub fn new(agent: &str, fixture: &Fixture<G>, battles: Range<u32>) -> Self {
        let seeds = battles.clone().map(|battle| fixture.seed_of(battle));
        Self {
            batch: Batch::new(fixture.config.clone(), seeds, Autoreset::Disabled),
            first_battle: battles.start,
            playing: battles.len(),
            cell: Cell::new(agent, fixture),
            camera: None,
        }
    }

    /// This match, which must not have begun, with its rounds being recorded.
    pub fn recorded(self) -> Self {
        Self { camera: Some(Camera::new(self.envs())), ..self }
    }

    /// The battles as they stand.
    pub fn envs(&self) -> &[Env<G>] {
        self.batch.envs()
    }

    /// What the last step came to in each row: whether a round or a battle has begun, above all.
    pub fn outcomes(&self) -> ArrayView1<'_, Outcome> {
        self.batch.outcomes()
    }

    /// Writes each row's observation, as [`Batch::observe`] does.
    pub fn observe(&self, observations: ArrayViewMut2<'_, f32>) {
        self.batch.observe(observations);
    }

    /// How many battles are not over yet.
    pub fn playing(&self) -> usize {
        self.playing
    }

    /// Steps each battle by its action. Returns how many rounds ended.
    pub fn step(&mut self, actions: Actions<'_>) -> Result<u64, ActionError> {
        actions.check(self.batch.action_space(), self.envs().len())?;
        Ok(self.advance(|row, game| game.command(actions.get(row)), |_, _| None))
    }

    /// Steps each battle as `runner` has decided. Returns how many rounds ended.
    pub fn follow(&mut self, runner: &dyn Runner<G>) -> u64 {
        self.advance(|row, game| runner.command(row, game), |row, game| runner.belief(row, game))
    }

    /// Plays one turn, whatever the frame skip, in each battle for which `steer` gives a command.
    /// A gun that is outside takes its row of `aims`. Returns how many rounds ended.
    pub fn play_turn(
        &mut self,
        aims: &[Aim],
        steer: impl Fn(usize, &G) -> Option<G::Command> + Sync,
        belief: impl Fn(usize, &G) -> Option<G::Belief> + Sync,
    ) -> u64 {
        let camera = &self.camera;
        self.batch.play_turn(|row, env| {
            let command = steer(row, env.game()).filter(|_| env.end().is_none())?;
            if let Some(camera) = camera {
                camera.note(row, command, belief(row, env.game()));
                camera.note_aim(row, aims[row]);
            }
            Some((command, aims[row]))
        });
        self.count_rounds()
    }

    /// The counts of the rounds that have ended.
    pub fn cell(&self) -> &Cell {
        &self.cell
    }

    /// The rounds that are kept so far, if the match is [`recorded`](Self::recorded).
    pub(super) fn reel(&self) -> Option<&Reel<G>> {
        self.camera.as_ref().map(|camera| &camera.reel)
    }

    fn advance(
        &mut self,
        steer: impl Fn(usize, &G) -> G::Command + Sync,
        belief: impl Fn(usize, &G) -> Option<G::Belief> + Sync,
    ) -> u64 {
        let camera = &self.camera;
        let steer = |row, game: &G| {
            let command = steer(row, game);
            if let Some(camera) = camera {
                camera.note(row, command, belief(row, game));
            }
            command
        };
        self.batch.step_with(steer, None);
        self.count_rounds()
    }

    /// Counts the rounds that have just ended, and returns how many there were.
    fn count_rounds(&mut self) -> u64 {
        let mut ended = 0;
        let rows = self.batch.envs().iter().zip(self.batch.outcomes()).enumerate();
        for (row, (env, outcome)) in rows.filter(|(_, (_, outcome))| outcome.round_ended) {
            let (battle, round) =
                (self.first_battle + row as u32, env.key().round - u32::from(outcome.round_started));
            self.cell.count(battle, round, *env.last_round());
            if let Some(camera) = &mut self.camera {
                camera.cut(row, (battle, round), env);
            }
            self.playing -= usize::from(env.end().is_some());
            ended += 1;
        }
        ended
    }
}

impl<G: Record> Match<G> {
    /// The files of its first, last and worst round, if it is [`recorded`](Self::recorded).
    pub fn recordings(&self) -> Vec<Recording> {
        self.reel().map(|reel| reel.recordings(&self.cell)).unwrap_or_default()
    }
}
