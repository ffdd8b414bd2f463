//! Those who answer for the puppets in one battle: the simulation's own players and dodgers.

use anyhow::ensure;
use sidestep_agents::policy::Policy;
use sidestep_agents::robots::Robot;
use sidestep_agents::seat::AgentKind;
use sidestep_core::duel::games::Script;
use sidestep_core::duel::{
    Belief, Command, DODGER, Drive, Duel, DuelConfig, Observer, Percept, Player, SHOOTER,
};
use sidestep_core::random::Key;
use sidestep_core::{Action, Game};

use crate::agent::{Agent, Driver};
use crate::caller;

pub struct Seats<'a> {
    config: &'a DuelConfig,
    battle: Key,
    players: [Player; 2],
    /// What drives in the dodger's seat, unless a Java robot sits there.
    body: Option<Body>,
    /// The name of the shooter's gun, if that is outside.
    outside_gun: Option<String>,
    /// The turn that each seat is to be told of next.
    due: [u32; 2],
}

enum Body {
    Dodger(Robot),
    /// The caller's policy: what it is shown, and what it last answered.
    Outside {
        observer: Observer,
        observation: Vec<f32>,
        action: Action,
    },
}

impl<'a> Seats<'a> {
    /// Nobody has learned anything yet.
    pub fn new(agent: &Agent<AgentKind<Duel>>, config: &'a DuelConfig, battle: Key) -> Self {
        let body = match &agent.driver {
            Driver::Native(AgentKind::Handcrafted(dodger)) => Some(Body::Dodger(dodger.clone().into())),
            Driver::Native(AgentKind::Policy(policy)) => {
                let body = Policy::weights(&policy.to_bytes()).and_then(Robot::body_of);
                Some(Body::Dodger(body.expect("an agent's policy is known to fit the duel")))
            }
            Driver::Java(_) | Driver::Native(AgentKind::Java(_)) => None,
            Driver::Outside => Some(Body::Outside {
                observer: Observer::empty(config.observation),
                observation: vec![0.0; Duel::fields(config).len()],
                action: Action::Discrete(0),
            }),
        };
        let gun = config.gun_in(battle);
        let outside_gun = gun.is_outside().then(|| gun.name());
        Self { config, battle, players: Default::default(), body, outside_gun, due: [0; 2] }
    }

    /// The command of the puppet in `seat`.
    pub fn decide(&mut self, seat: usize, percept: &Percept) -> anyhow::Result<Command> {
        ensure!(percept.turn == self.due[seat], "the engine skipped turn {}", self.due[seat]);
        self.due[seat] += 1;

        let player = &mut self.players[seat];
        let new_round = (percept.turn == 0).then_some(Key { round: percept.round, ..self.battle });
        if let Some(key) = new_round {
            self.config.start_player(player, seat, &self.config.setup_in(key), key);
        }
        if let Some(gun) = self.outside_gun.as_ref().filter(|_| seat == SHOOTER) {
            player.hand_aim(caller::aim(gun, percept)?);
        }
        let drive = match self.body.as_mut().filter(|_| seat == DODGER) {
            Some(body) => body.drive(self.config, percept, new_round)?,
            None => Drive::default(),
        };
        Ok(player.decide(percept, drive))
    }

    /// What the dodger's puppet believed as it answered `percept`.
    pub fn belief(&self, percept: &Percept) -> Option<Belief> {
        match self.body.as_ref()? {
            Body::Dodger(dodger) => dodger.belief(percept),
            Body::Outside { observer, .. } => observer.belief(percept),
        }
    }

    /// Whether the shooter's puppet will fire again with `energy`.
    pub fn can_fire(&self, energy: f64) -> bool {
        self.players[SHOOTER].can_fire(energy).any()
    }

    /// The next percepts are the first of a round.
    pub fn end_round(&mut self) {
        self.due = [0; 2];
    }
}

impl Body {
    fn drive(
        &mut self,
        config: &DuelConfig,
        percept: &Percept,
        new_round: Option<Key>,
    ) -> anyhow::Result<Drive> {
        match self {
            Self::Dodger(dodger) => Ok(dodger.decide(percept, new_round).drive),
            Self::Outside { observer, observation, action } => {
                if let Some(key) = new_round {
                    observer.start_round(&config.setup_in(key), config.pace(), key);
                }
                observer.see(percept);
                if percept.turn.is_multiple_of(config.schedule.frame_skip) {
                    observer.write(percept, std::iter::empty(), observation);
                    *action = caller::action(percept, observation, config.action.space())?;
                }
                Ok(config.action.drive(*action, percept))
            }
        }
    }
}
