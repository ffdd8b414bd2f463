//! The league's one loop: an environment for each battle, stepped until all are over.

use std::ops::Range;

use ndarray::{ArrayView1, ArrayViewMut2};
use rayon::prelude::*;
use sidestep_core::{ActionError, Actions, Aim, Env, Game, Outcome};

use super::reel::{Camera, Reel};
use super::{Cell, Fixture, Runner};
use crate::record::{Record, Recording};

/// Fewer battles than this are stepped sooner than another thread can be handed them.
const GRAIN: usize = 64;

/// Battles of one fixture, played side by side by one agent.
///
/// Rows stay in place. One whose battle is over stands still, and its action is ignored. Each is played alone, and
/// not in a block, since its agent looks at it between any two turns.
pub struct Match<G: Game> {
    config: G::Config,
    envs: Vec<Env<G>>,
    outcomes: Vec<Outcome>,
    first_battle: u32,
    playing: usize,
    cell: Cell,
    camera: Option<Camera<G>>,
}

impl<G: Game> Match<G> {
    /// The start of the fixture's `battles`. Each is the same battle in whichever match it is played.
    pub fn new(agent: &str, fixture: &Fixture<G>, battles: Range<u32>) -> Self {
        let start = Outcome { round_started: true, battle_started: true, ..Outcome::default() };
        Self {
            config: fixture.config.clone(),
            envs: battles.clone().map(|battle| Env::new(&fixture.config, fixture.seed_of(battle))).collect(),
            outcomes: vec![start; battles.len()],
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
        &self.envs
    }

    /// What the last step came to in each row: whether a round or a battle has begun, above all.
    pub fn outcomes(&self) -> ArrayView1<'_, Outcome> {
        ArrayView1::from(&self.outcomes)
    }

    /// Writes each row's observation to a row of `observations`, which must be in standard layout.
    pub fn observe(&self, mut observations: ArrayViewMut2<'_, f32>) {
        let width = observations.ncols();
        let out =
            observations.as_slice_mut().expect("observations are in standard layout").par_chunks_mut(width);
        out.zip_eq(&self.envs).with_min_len(GRAIN).for_each(|(out, env)| env.game().observe(out));
    }

    /// How many battles are not over yet.
    pub fn playing(&self) -> usize {
        self.playing
    }

    /// Steps each battle by its action. Returns how many rounds ended.
    pub fn step(&mut self, actions: Actions<'_>) -> Result<u64, ActionError> {
        actions.check(G::action_space(&self.config), self.envs().len())?;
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
        self.play_each(|row, env, config, camera| {
            let Some(command) = steer(row, env.game()).filter(|_| env.end().is_none()) else {
                return Outcome::default();
            };
            if let Some(camera) = camera {
                camera.note(row, command, belief(row, env.game()));
                camera.note_aim(row, aims[row]);
            }
            env.hand_aim(aims[row]);
            env.play_turn(config, command, &mut ())
        })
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
        self.play_each(|row, env, config, camera| {
            let steer = |game: &G| {
                let command = steer(row, game);
                if let Some(camera) = camera {
                    camera.note(row, command, belief(row, game));
                }
                command
            };
            env.step(config, steer, &mut ())
        })
    }

    /// Has `play` move each row on. Returns how many rounds ended.
    fn play_each(
        &mut self,
        play: impl Fn(usize, &mut Env<G>, &G::Config, Option<&Camera<G>>) -> Outcome + Sync,
    ) -> u64 {
        let play = |(row, (env, outcome)): (usize, (_, &mut Outcome))| {
            *outcome = play(row, env, &self.config, self.camera.as_ref())
        };
        if self.envs.len() < 2 * GRAIN {
            self.envs.iter_mut().zip(&mut self.outcomes).enumerate().for_each(play);
        } else {
            self.envs.par_iter_mut().zip(&mut self.outcomes).with_min_len(GRAIN).enumerate().for_each(play);
        }
        self.count_rounds()
    }

    /// Counts the rounds that have just ended, and returns how many there were.
    fn count_rounds(&mut self) -> u64 {
        let mut ended = 0;
        let rows = self.envs.iter().zip(&self.outcomes).enumerate();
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
