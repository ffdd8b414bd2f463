//! A client's guns against any dodger, a turn to a request.

use rayon::prelude::*;
use sidestep_agents::league::{League, NamedAgent, Runner};
use sidestep_agents::policy::Policy;
use sidestep_agents::seat::{AgentKind, Files, SpecParser};
use sidestep_core::duel::{Duel, NamedGun, Percept, SHOOTER};
use sidestep_core::{Action, ActionSpace, Actions, Aim, Env, Game};

use super::Entry;
use super::rows::{Player, Rows};
use crate::limits::Lease;
use crate::protocol::{Array, Op, Refusal, Reply, Request};
use crate::session::{Opened, Service};
use crate::spaces::percepts;

/// Room for what a dodger on the server learns in one battle.
const DODGER_MEMORY: usize = 1 << 20;

pub(super) struct GunLeague {
    rows: Rows<Duel>,
    dodgers: Dodgers,
    /// What each row's shooter was last shown.
    percepts: Vec<Percept>,
}

enum Dodgers {
    /// The client's policy, which is asked for all rows at once. So a row whose step is over has
    /// no action, and waits for the other rows' steps to end.
    Client { space: ActionSpace, actions: Vec<Option<Action>> },
    /// One for each row.
    Server(Vec<Runner<Duel>>),
}

impl Service for GunLeague {
    fn answer(&mut self, request: &Request) -> Result<Reply, Refusal> {
        if request.op != Op::Step {
            return self.rows.answer(request);
        }
        request.keys::<()>(if self.wants_actions() { &["aims", "actions"] } else { &["aims"] })?;
        let aims = request.read_aims(self.rows.count())?;
        if self.wants_actions() {
            self.begin_step(request)?;
        }
        self.play_turn(&aims);
        Ok(self.present(Reply::default()))
    }
}

impl GunLeague {
    /// `policy` is the file of one that is to dodge on the server.
    pub fn open(entry: &Entry, policy: Option<&[u8]>, lease: Lease) -> Result<Opened, Refusal> {
        let league = league(entry)?;
        let (rows, dodgers) = if let Some(agent) = own_agent(entry, policy)? {
            let (name, identity, settings) =
                (agent.name.clone(), agent.identity.clone(), agent.settings.clone());
            let rows = Rows::new(
                entry,
                league,
                Player { name, identity, settings, footprint: DODGER_MEMORY },
                lease,
            )?;
            let runners = (0..rows.count()).map(|_| agent.runner()).collect();
            (rows, Dodgers::Server(runners))
        } else {
            let player = Player { name: entry.policy_name().into(), ..Player::default() };
            let rows = Rows::new(entry, league, player, lease)?;
            let dodgers = Dodgers::Client { space: rows.common_space()?, actions: vec![None; rows.count()] };
            (rows, dodgers)
        };
        let description = rows.describe().and("percept_columns", Percept::COLUMNS);
        let mut league = Self { percepts: vec![Percept::default(); rows.count()], rows, dodgers };
        let reply = league.present(description);
        Ok((Box::new(league), reply))
    }

    fn wants_actions(&self) -> bool {
        matches!(&self.dodgers, Dodgers::Client { actions, .. } if actions.iter().all(Option::is_none))
    }

    fn begin_step(&mut self, request: &Request) -> Result<(), Refusal> {
        let Dodgers::Client { space, actions } = &mut self.dodgers else { return Ok(()) };
        let (space, count) = (*space, self.rows.count());
        let checked = |given: Actions<'_>| {
            given.check(space, count).map(|()| (0..count).map(|row| Some(given.get(row))).collect())
        };
        *actions = request.read_actions(space, count, checked)?.map_err(Refusal::invalid)?;
        self.rows.decisions += self.rows.playing();
        Ok(())
    }

    fn play_turn(&mut self, aims: &[Aim]) {
        match &mut self.dodgers {
            Dodgers::Client { actions, .. } => {
                self.rows.advance(|row, battle, config| {
                    let command = battle.env().game().command(actions[row]?);
                    battle.play_turn(config, command, aims[row], |_| None)
                });
                for (row, action) in actions.iter_mut().enumerate() {
                    let env = self.rows.env(row);
                    if env.end().is_some() || begins_step(env) {
                        *action = None;
                    }
                }
            }
            Dodgers::Server(runners) => {
                runners.par_iter_mut().enumerate().for_each(|(row, runner)| {
                    let env = self.rows.env(row);
                    if env.end().is_none() && begins_step(env) {
                        runner.decide(env);
                    }
                });
                self.rows.advance(|row, battle, config| {
                    let command = runners[row].command(battle.env().game());
                    battle.play_turn(config, command, aims[row], |duel| runners[row].belief(duel))
                });
            }
        }
    }

    /// `reply`, with all that the client is shown before the next turn. A gun is shown each turn as that is
    /// about to be played. Until then its row stands still, and nothing happens in it.
    fn present(&mut self, reply: Reply) -> Reply {
        let (count, begins_step) = (self.rows.count(), self.wants_actions());
        let mut starts = Vec::with_capacity(count);
        for (row, shown) in self.percepts.iter_mut().enumerate() {
            let env = self.rows.env(row);
            let waits = matches!(&self.dodgers, Dodgers::Client { actions, .. } if actions[row].is_none());
            let plays = env.end().is_none() && (begins_step || !waits);
            if plays {
                shown.clone_from(env.game().percepts()[SHOOTER]);
            } else {
                shown.events.clear();
            }
            starts.push((plays && env.turn() == 0).then(|| env.key().round));
        }
        let reply = reply.and("playing", self.rows.playing()).with([
            percepts(self.percepts.iter()),
            Array::flags("gun_round_starts", starts.iter().map(Option::is_some)),
            Array::flags("gun_battle_starts", starts.iter().map(|&round| round == Some(0))),
        ]);
        if self.wants_actions() { reply.with(self.rows.for_policy()) } else { reply }
    }
}

/// The entry's league, in which the client's guns are outside.
fn league(entry: &Entry) -> Result<League<Duel>, Refusal> {
    let mut config = entry.config.clone();
    let shooters: Vec<String> = serde_json::from_value(config.remove("shooter").unwrap_or_default())
        .map_err(|_| Refusal::invalid("with `guns`, the config's `shooter` must be a list of texts"))?;
    if let Some(gun) = entry.guns.iter().find(|gun| !shooters.contains(gun)) {
        return Err(Refusal::invalid(format!("the gun `{gun}` is not in the config's `shooter`")));
    }
    let gun = |name: &String| {
        if entry.guns.contains(name) {
            return Ok(NamedGun::outside(name)?);
        }
        Ok(SpecParser::new(Files::Closed, entry.config.policies()).gun(name)?)
    };
    let guns = shooters.iter().map(gun).collect::<Result<Vec<_>, Refusal>>()?;
    Ok(entry.league(&config)?.against(&guns)?)
}

/// The dodger that the server plays, unless the client does.
fn own_agent(entry: &Entry, policy: Option<&[u8]>) -> Result<Option<NamedAgent<Duel>>, Refusal> {
    let mut agent = match (&entry.agent, policy) {
        (None, None) => return Ok(None),
        (Some(agent), None) => {
            NamedAgent::of_parsed(SpecParser::new(Files::Closed, entry.config.policies()).agent(agent)?)?
        }
        (None, Some(file)) => {
            let name = entry.policy_name();
            NamedAgent::of_kind(name.into(), AgentKind::policy(name, Policy::from_bytes(file))?)?
        }
        (Some(_), Some(_)) => return Err(Refusal::invalid("give `agent` or `policy`, not both")),
    };
    agent.name = entry.name.clone().unwrap_or(agent.name);
    Ok(Some(agent))
}

fn begins_step(env: &Env<Duel>) -> bool {
    env.turn().is_multiple_of(env.schedule().frame_skip)
}
