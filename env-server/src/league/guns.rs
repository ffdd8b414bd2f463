//! A client's guns against any dodger, a turn to a request.

use std::slice;

use rayon::prelude::*;
use sidestep_agents::Privileged;
use sidestep_agents::dodgers::Handcrafted;
use sidestep_agents::league::{AgentKind, League, NamedAgent, Runner};
use sidestep_agents::policy::{Policy, PolicyRunner};
use sidestep_agents::seat::{Files, Role};
use sidestep_core::duel::{Belief, Drive, Duel, NamedGun, Percept, SHOOTER};
use sidestep_core::{Action, ActionSpace, Actions, Aim, Env, Game};

use super::Entry;
use super::rows::{Player, Rows};
use crate::limits::Lease;
use crate::protocol::{Array, Op, Refusal, Reply, Request};
use crate::session::{Opened, Service};

const COLUMNS: usize = Percept::COLUMNS.len();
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
    Server(Vec<Dodger>),
}

/// A built-in agent, or a policy, in one battle.
#[derive(Clone)]
enum Dodger {
    Handcrafted(Handcrafted),
    Policy(Box<PolicyRunner>),
}

impl Service for GunLeague {
    fn answer(&mut self, request: &Request) -> Result<Reply, Refusal> {
        if request.op != Op::Step {
            return self.rows.answer(request);
        }
        request.keys::<()>(if self.wants_actions() { &["aims", "actions"] } else { &["aims"] })?;
        let aims = read_aims(request, self.rows.count())?;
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
        let (rows, dodgers) = if let Some((player, kind)) = own_player(entry, policy)? {
            let rows = Rows::new(entry, league, player, lease)?;
            let dodgers = vec![Dodger::new(&kind); rows.count()];
            (rows, Dodgers::Server(dodgers))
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
        let battles = self.rows.battles;
        let matches = self.rows.matches.par_iter_mut().zip(aims.par_chunks(battles));
        match &mut self.dodgers {
            Dodgers::Client { actions, .. } => {
                matches.zip(actions.par_chunks_mut(battles)).for_each(|((game, aims), actions)| {
                    game.play_turn(aims, |row, duel| Some(duel.command(actions[row]?)), |_, _| None);
                    for (action, env) in actions.iter_mut().zip(game.envs()) {
                        if env.end().is_some() || begins_step(env) {
                            *action = None;
                        }
                    }
                });
            }
            Dodgers::Server(dodgers) => {
                matches.zip(dodgers.par_chunks_mut(battles)).for_each(|((game, aims), dodgers)| {
                    let rows = dodgers.par_iter_mut().zip(game.envs());
                    let drives: Vec<_> = rows.map(|(dodger, env)| dodger.decide(env)).collect();
                    game.play_turn(aims, |row, _| drives[row], |row, duel| dodgers[row].belief(duel));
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
        let percepts = Array::filled::<f32>("percepts", &[count, COLUMNS], |out| {
            let values = self.percepts.iter().flat_map(Percept::row);
            out.iter_mut().zip(values).for_each(|(out, value)| *out = value as f32);
        });
        let reply = reply.and("playing", self.rows.playing()).with([
            percepts,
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
        Ok(NamedGun::named(&Role::Gun.spell(name, Files::Closed)?)?)
    };
    let guns = shooters.iter().map(gun).collect::<Result<Vec<_>, Refusal>>()?;
    Ok(entry.league(&config)?.against(&guns)?)
}

/// The dodger that the server plays, unless the client does.
fn own_player(entry: &Entry, policy: Option<&[u8]>) -> Result<Option<(Player, AgentKind<Duel>)>, Refusal> {
    let (name, kind) = match (&entry.agent, policy) {
        (None, None) => return Ok(None),
        (Some(agent), None) => AgentKind::parse_built_in(agent)?,
        (None, Some(file)) => {
            let name = entry.policy_name();
            (name.into(), AgentKind::policy(name, Policy::from_bytes(file))?)
        }
        (Some(_), Some(_)) => return Err(Refusal::invalid("give `agent` or `policy`, not both")),
    };
    let NamedAgent { name, agent } = NamedAgent::of_kind(entry.name.clone().unwrap_or(name), kind.clone())?;
    let identity = Some(kind.identity(entry.agent.as_deref().unwrap_or_default()));
    Ok(Some((Player { name, identity, settings: agent.settings(), footprint: DODGER_MEMORY }, kind)))
}

impl Dodger {
    fn new(kind: &AgentKind<Duel>) -> Self {
        match kind {
            AgentKind::Handcrafted(dodger) => Self::Handcrafted(dodger.clone()),
            AgentKind::Policy(policy) => Self::Policy(PolicyRunner::new(policy.clone(), 1).into()),
            AgentKind::Java(_) => unreachable!("no league is made for a Java robot"),
        }
    }

    /// Its drive for the coming turn, unless its battle is over.
    fn decide(&mut self, env: &Env<Duel>) -> Option<Drive> {
        env.end().is_none().then(|| match self {
            Self::Handcrafted(dodger) => dodger.play(env.game(), (env.turn() == 0).then(|| env.key())),
            Self::Policy(runner) => {
                if begins_step(env) {
                    runner.decide(slice::from_ref(env));
                }
                runner.command(0, env.game())
            }
        })
    }

    fn belief(&self, duel: &Duel) -> Option<Belief> {
        match self {
            Self::Handcrafted(dodger) => dodger.belief(duel),
            Self::Policy(runner) => runner.belief(0, duel),
        }
    }
}

fn begins_step(env: &Env<Duel>) -> bool {
    env.turn().is_multiple_of(env.schedule().frame_skip)
}

/// A row of `aims` is an offset and a power. NaN stands for the config's power.
fn read_aims(request: &Request, rows: usize) -> Result<Vec<Aim>, Refusal> {
    let numbers: Vec<f64> = request.required("aims")?.read(&[rows, 2])?;
    let aim = |(row, &[offset, power]): (usize, &[f64; 2])| {
        if !offset.is_finite() {
            return Err(Refusal::invalid(format!(
                "the aim of row {row} is {offset}; allowed: a finite number"
            )));
        }
        Ok(Aim { offset, power: (!power.is_nan()).then_some(power) })
    };
    numbers.as_chunks::<2>().0.iter().enumerate().map(aim).collect()
}
