//! A batch of duels in which the client aims some of the guns, so that a step pauses before each of their turns.

use sidestep_agents::GameName;
use sidestep_core::duel::shooters::Gunner;
use sidestep_core::duel::{Duel, Percept, SHOOTER};
use sidestep_core::{Aim, Env, OpenStep};

use super::{Envs, Make};
use crate::limits::Lease;
use crate::protocol::{Array, Op, Refusal, RefusalKind, Reply, Request};
use crate::session::{Opened, Service};
use crate::spaces::{observations, percepts};

pub(super) struct GunEnvs {
    envs: Envs<Duel>,
    /// The step that waits for aims.
    paused: Option<OpenStep>,
}

impl Service for GunEnvs {
    fn answer(&mut self, request: &Request) -> Result<Reply, Refusal> {
        let is_paused = self.paused.is_some();
        match request.op {
            Op::Step => self.step(request),
            Op::Snapshot if is_paused => Err(half_played("a snapshot")),
            Op::Reset if is_paused && self.envs.flags(request, "mask")?.contains(&false) => {
                Err(half_played("a reset of only some environments"))
            }
            Op::Reset | Op::Restore => self.envs.answer(request).inspect(|_| self.paused = None),
            _ => self.envs.answer(request),
        }
    }
}

impl GunEnvs {
    pub fn open(make: &Make, policy: Option<&[u8]>, lease: Lease) -> Result<Opened, Refusal> {
        if make.game != GameName::Duel {
            return Err(Refusal::no_own_gun(make.game));
        }
        let envs = Envs::new(make, policy, lease)?;
        let reply = envs.description().and("percept_columns", Percept::COLUMNS);
        Ok((Box::new(Self { envs, paused: None }), reply))
    }

    /// Begins a step or takes it up again, and plays on until it needs the client's aims or is over.
    fn step(&mut self, request: &Request) -> Result<Reply, Refusal> {
        let (count, batch) = (self.envs.len(), &mut self.envs.batch);
        let step = if let Some(step) = &mut self.paused {
            request.keys::<()>(&["aims"])?;
            batch.play_turn(step, &request.read_aims(count)?);
            step
        } else {
            let begun =
                request.with_actions(batch.action_space(), count, |actions| batch.begin_step(actions));
            self.paused.insert(begun??)
        };
        while step.playing().any(|plays| plays) {
            if let Some(question) = question(&self.envs.guns, batch.envs(), step) {
                return Ok(question);
            }
            batch.play_turn(step, &vec![Aim::default(); count]);
        }
        self.paused = None;
        let observations = observations(count, batch.width(), |out| batch.finish_step(out));
        Ok(self.envs.stepped(observations))
    }
}

/// What the client's `guns` are shown before the coming turn of `step`, unless none of them plays it.
fn question(guns: &[String], envs: &[Env<Duel>], step: &OpenStep) -> Option<Reply> {
    let gunners = || envs.iter().map(|env| env.game().as_match().players[SHOOTER].gunner());
    let places = gunners().zip(step.playing()).map(|(gunner, plays)| {
        let label = gunner.filter(|_| plays)?.outside_label()?;
        guns.iter().position(|gun| gun == label)
    });
    let places: Vec<_> = places.collect();
    places.iter().any(Option::is_some).then(|| {
        Reply::default().with([
            Array::of("gun", places.iter().map(|place| place.map_or(-1, |place| place as i64))),
            percepts(envs.iter().map(|env| env.game().percepts()[SHOOTER])),
            Array::flags("gun_round_starts", envs.iter().map(|env| env.turn() == 0)),
            Array::flags(
                "gun_battle_starts",
                gunners().map(|gunner| gunner.is_some_and(Gunner::awaits_first_aim)),
            ),
        ])
    })
}

fn half_played(what: &str) -> Refusal {
    let message =
        format!("{what} cannot follow a step that still waits for aims; reset all environments first");
    Refusal::new(RefusalKind::ResetNeeded, message)
}
