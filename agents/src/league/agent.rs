//! Who takes the dodger's side in a league.

use std::collections::HashSet;

use sidestep_core::Game;
use sidestep_core::config::Settings;

use super::{AgentKind, LeagueError, Runner, digest};
use crate::policy::{LEARNED, PolicyRunner};
use crate::seat::{Role, SpecParser};
use crate::versus::Versus;
use crate::{AgentError, Dodger, Observe, Privileged, Registry};

/// An agent, and its name on the leaderboard. It can play any number of battles at once.
pub struct NamedAgent<G: Game> {
    /// The name.
    pub name: String,
    /// What tells it from other agents of its name. See [`Leaderboard::identify`](super::Leaderboard::identify).
    pub identity: Option<String>,
    /// The keys that it plays under, whatever the league's config says: any of `observation`,
    /// `action` and `frame_skip`.
    pub settings: Settings,
    /// If it reads observations, a copy of the work that the game does for those between its decisions.
    /// The league times that too, since a handcrafted agent pays for its own.
    pub observer: fn(&G::Config) -> Option<Observe<G>>,
    new_runner: Box<dyn Fn() -> Runner<G> + Send + Sync>,
}

impl<G: Game> NamedAgent<G> {
    /// A dodger of one's own. `make` is called once for each battle.
    pub fn dodger<D: Dodger<G> + Sync + 'static>(
        name: &str,
        make: impl Fn() -> D + Send + Sync + 'static,
    ) -> Self {
        Self::handcrafted(name.into(), move || Box::new(make()))
    }

    /// This agent at the start of a battle, having learned nothing yet.
    pub fn runner(&self) -> Runner<G> {
        (self.new_runner)()
    }

    fn handcrafted<P: Privileged<G> + Sync + 'static>(
        name: String,
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            identity: None,
            settings: Settings::default().and("frame_skip", 1),
            observer: |_| None,
            new_runner: Box::new(move || Runner::Dodger(Box::new(make()), G::Command::default())),
        }
    }
}

impl<G: Registry> NamedAgent<G> {
    /// The names of the agents that come with the game, which `eval` plays unless told otherwise.
    pub fn built_in() -> Vec<&'static str> {
        G::roster().iter().map(|agent| agent.name).chain([LEARNED]).collect()
    }

    /// The agent that `text` names, as [`AgentKind::parse`] reads it.
    pub fn named(text: &str) -> Result<Self, LeagueError> {
        let mut parser = SpecParser::from_here();
        let text = if G::NAME == Versus::NAME { &parser.resolve(Role::Robot, text)? } else { text };
        let (name, kind) = AgentKind::parse_with(text, &mut parser)?;
        Ok(Self { identity: Some(kind.identity(text)), ..Self::of_kind(name, kind)? })
    }

    /// An agent that Sidestep's own engine can play.
    pub fn of_kind(name: String, kind: AgentKind<G>) -> Result<Self, LeagueError> {
        match kind {
            AgentKind::Handcrafted(dodger) => Ok(Self::handcrafted(name, move || dodger.clone())),
            AgentKind::Policy(policy) => {
                let fits = policy.config::<G>(&G::Config::default());
                let settings = fits.and_then(|_| policy.header().settings::<G>());
                Ok(Self {
                    settings: settings
                        .map_err(|problem| LeagueError::Policy { agent: name.clone(), problem })?,
                    name,
                    identity: Some(digest(&policy.to_bytes())),
                    observer: G::observer,
                    new_runner: Box::new(move || Runner::Policy(PolicyRunner::new(policy.clone(), 1).into())),
                })
            }
            AgentKind::Java(class) => Err(AgentError::Java { class }.into()),
        }
    }
}

/// Refuses a league, in any engine, that has no agent or has two of one name.
pub fn check_names<'a>(agents: impl IntoIterator<Item = &'a String>) -> Result<(), LeagueError> {
    let mut taken = HashSet::new();
    if let Some(twice) = agents.into_iter().find(|&name| !taken.insert(name)) {
        return Err(LeagueError::NameTaken(twice.clone()));
    }
    if taken.is_empty() { Err(LeagueError::NoAgents) } else { Ok(()) }
}
