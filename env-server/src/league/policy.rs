//! A client's policy against built-in shooters, a step to a request.

use sidestep_agents::Registry;
use sidestep_core::{ActionSpace, Actions};

use super::Entry;
use super::rows::{Player, Rows};
use crate::limits::Lease;
use crate::protocol::{Op, Refusal, Reply, Request};
use crate::session::{Opened, Service};

pub(super) struct PolicyLeague<G: Registry> {
    rows: Rows<G>,
    space: ActionSpace,
}

impl<G: Registry> Service for PolicyLeague<G> {
    fn answer(&mut self, request: &Request) -> Result<Reply, Refusal> {
        if request.op != Op::Step {
            return self.rows.answer(request);
        }
        request.with_actions(self.space, self.rows.count(), |actions| self.step(actions))?
    }
}

impl<G: Registry> PolicyLeague<G> {
    pub fn open(entry: &Entry, lease: Lease) -> Result<Opened, Refusal> {
        let player = Player { name: entry.policy_name().into(), ..Player::default() };
        let rows = Rows::new(entry, entry.league(&entry.config)?, player, lease)?;
        let league = Self { space: rows.common_space()?, rows };
        let reply = league.present(league.rows.describe());
        Ok((Box::new(league), reply))
    }

    fn step(&mut self, actions: Actions<'_>) -> Result<Reply, Refusal> {
        actions.check(self.space, self.rows.count()).map_err(Refusal::invalid)?;
        self.rows.decisions += self.rows.playing();
        self.rows.advance(|row, battle, config| {
            battle.step(config, |game| game.command(actions.get(row)), |_| None)
        });
        Ok(self.present(Reply::default()))
    }

    fn present(&self, reply: Reply) -> Reply {
        reply.and("playing", self.rows.playing()).with(self.rows.for_policy())
    }
}
