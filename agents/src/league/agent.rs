//! Who takes the dodger's side in a league.

use std::collections::{HashMap, HashSet};

use sidestep_core::Game;
use sidestep_core::config::Settings;

use super::identity::without_weights;
use super::{LeagueError, Runner, digest, identity_of};
use crate::policy::{LEARNED, Policy, PolicyRunner};
use crate::seat::{AgentKind, ParsedAgent, SpecParser};
use crate::{AgentError, Dodger, Observe, Privileged, Registry};

/// An agent, and its name on the leaderboard. It can play any number of battles at once.
pub struct NamedAgent<G: Game> {
    /// The name.
    pub name: String,
    /// What tells it from other agents of its name. See [`Leaderboard::identify`](super::Leaderboard::identify).
    pub identity: Option<String>,
    /// The keys that it plays under, whatever the league's config says: any of `observation`,
    /// `gunsight`, `action` and `frame_skip`.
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
    /// The names of the agents that come with the game.
    pub fn built_in() -> Vec<&'static str> {
        G::roster().iter().map(|agent| agent.name).chain([LEARNED]).collect()
    }

    /// The agent that `text` names, as [`SpecParser::agent`] reads it.
    pub fn named(text: &str) -> Result<Self, LeagueError> {
        Self::of_parsed(SpecParser::from_here().agent(text)?)
    }

    /// The same, from a parser of one's own.
    pub fn of_parsed(agent: ParsedAgent<G>) -> Result<Self, LeagueError> {
        Ok(Self { identity: Some(agent.identity()), ..Self::of_kind(agent.name, agent.kind)? })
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
                        .map_err(|problem| AgentError::Policy { agent: name.clone(), problem })?,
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

impl Policy {
    /// This policy as the agent `name`, which plays under its own observation, action and frame skip.
    pub fn agent<G: Registry>(self, name: &str) -> Result<NamedAgent<G>, LeagueError> {
        NamedAgent::of_kind(name.into(), AgentKind::Policy(self.into()))
    }
}

impl<G: Registry> ParsedAgent<G> {
    /// What it is, whatever it is called. See [`Leaderboard::identify`](super::Leaderboard::identify).
    pub fn identity(&self) -> String {
        match &self.kind {
            AgentKind::Policy(policy) => digest(&policy.to_bytes()),
            _ => identity_of(&self.spec),
        }
    }
}

/// The run of each of a league's `agents`, which are names with identities. Only training seeds may share a name, and
/// each is a run of it.
pub fn number_runs<'a>(
    agents: impl IntoIterator<Item = (&'a str, Option<&'a str>)>,
) -> Result<Vec<u32>, LeagueError> {
    let (mut namesakes, mut runs) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for (name, identity) in agents {
        let earlier = namesakes.entry(name).or_default();
        let is_another_seed = |other: &Option<&str>| {
            let both = other.zip(identity);
            both.is_some_and(|(a, b)| a != b && without_weights(name, a) == without_weights(name, b))
        };
        if !earlier.iter().all(is_another_seed) {
            return Err(LeagueError::NotTrainingSeeds(name.into()));
        }
        runs.push(earlier.len() as u32);
        earlier.push(identity);
    }
    if runs.is_empty() { Err(LeagueError::NoAgents) } else { Ok(runs) }
}

/// Refuses a rumble that has no agent or has two of one name.
pub fn check_names<'a>(agents: impl IntoIterator<Item = &'a String>) -> Result<(), LeagueError> {
    let mut taken = HashSet::new();
    if let Some(twice) = agents.into_iter().find(|&name| !taken.insert(name)) {
        return Err(LeagueError::NameTaken(twice.clone()));
    }
    if taken.is_empty() { Err(LeagueError::NoAgents) } else { Ok(()) }
}
