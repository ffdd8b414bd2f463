//! What a game is handed to seat: a body, or a whole robot.

use serde::{Deserialize, Serialize};
use sidestep_core::Projectile;
use sidestep_core::config::ConfigError;
use sidestep_core::duel::family::Seeds;
use sidestep_core::duel::games::Script;
use sidestep_core::duel::rules::Flight;
use sidestep_core::duel::shooters::Tactician;
use sidestep_core::duel::shooters::generated::Recipe;
use sidestep_core::duel::{Belief, Command, Duel, ObservationKind, Percept, Setup};
use sidestep_core::random::{Key, Purpose};
use sidestep_core::weights::Weights;

use super::blueprint::{Blueprint, NoTwin};
use super::champion::Champion;
use super::learner::Learner;
use super::shielder::Shield;
use crate::Registry;
use crate::dodgers::Handcrafted;
use crate::dodgers::generated::{DodgerRecipe, Generated};
use crate::dodgers::sparring::{self, Reflection};
use crate::policy::PolicyError;

/// Plays one battle from its percepts. A *body* only drives, and a whole robot fires too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Robot(Parts);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Parts {
    #[serde(rename = "Script")]
    Dodger(Handcrafted),
    Rammer,
    Mirror,
    /// A body if it is a policy of the duel, and a whole robot if it is one of `versus`.
    Policy(Box<Learner>),
    /// A shield takes the place of both halves for as long as it holds.
    Halves {
        body: Box<Robot>,
        gun: Box<Tactician>,
        shield: Option<Box<Shield>>,
    },
    Champion(Box<Champion>),
}

/// The body that drives as this dodger does.
impl From<Handcrafted> for Robot {
    fn from(dodger: Handcrafted) -> Self {
        Self(Parts::Dodger(dodger))
    }
}

impl Robot {
    /// The bodies `rammer` and `mirror`.
    pub(crate) const RAMMER: Self = Self(Parts::Rammer);
    pub(crate) const MIRROR: Self = Self(Parts::Mirror);

    /// A policy of the duel, as a body.
    pub fn body_of(weights: Weights) -> Result<Self, PolicyError> {
        Ok(Self(Parts::Policy(Learner::body(weights)?.into())))
    }

    /// A policy of `versus`, as a whole robot.
    pub(crate) fn whole_of(weights: Weights) -> Result<Self, PolicyError> {
        Ok(Self(Parts::Policy(Learner::whole(weights)?.into())))
    }

    pub(crate) fn champion() -> Self {
        Self(Parts::Champion(Box::default()))
    }

    /// The whole robot that has this body, this `gun`, and perhaps a shield.
    pub(crate) fn armed(self, gun: Tactician, has_shield: bool) -> Self {
        Self(Parts::Halves { body: self.into(), gun: gun.into(), shield: has_shield.then(Box::default) })
    }

    /// Whether it needs to see the bullets, which no real robot can.
    pub fn cheats(&self) -> bool {
        match &self.0 {
            Parts::Dodger(dodger) => matches!(dodger, Handcrafted::Oracle(_)),
            Parts::Policy(learner) => {
                learner.harness.interface().observation == Some(ObservationKind::Oracle)
            }
            _ => false,
        }
    }

    /// The command for the turn after `percept`. `new_round` is the round's key, on its first turn.
    pub fn decide(&mut self, percept: &Percept, new_round: Option<Key>) -> Command {
        let mut command = Command::default();
        self.act(percept, std::iter::empty(), new_round, &mut command);
        command
    }

    /// The power of its next shot.
    pub(crate) fn power(&self) -> f64 {
        match &self.0 {
            Parts::Halves { gun, .. } => gun.power(),
            Parts::Policy(learner) => learner.harness.power(),
            Parts::Champion(champion) => champion.marksman.power,
            Parts::Dodger(_) | Parts::Rammer | Parts::Mirror => 0.0,
        }
    }

    /// What its body and its gun are made of, where they are generated and have their seeds.
    pub fn recipes(&self) -> (Option<&DodgerRecipe>, Option<Recipe>) {
        (self.generated_body().and_then(Generated::recipe), self.gun().and_then(Tactician::recipe))
    }

    /// Refuses `seeds` if they have none of the kind that one of its halves is to draw.
    pub(crate) fn check_seeds(&self, seeds: &Seeds) -> Result<(), ConfigError> {
        self.generated_body().map_or(Ok(()), |body| body.check_seeds(seeds))?;
        self.gun().map_or(Ok(()), |gun| gun.check_seeds(seeds))
    }

    fn generated_body(&self) -> Option<&Generated> {
        match &self.0 {
            Parts::Dodger(Handcrafted::Generated(body)) => Some(body),
            Parts::Halves { body, .. } => body.generated_body(),
            _ => None,
        }
    }

    fn gun(&self) -> Option<&Tactician> {
        if let Parts::Halves { gun, .. } = &self.0 { Some(gun) } else { None }
    }

    /// What its Java twin is built from.
    pub fn blueprint(&self) -> Result<Vec<u8>, NoTwin> {
        let mut blueprint = Blueprint::default();
        self.draw_up(&mut blueprint)?;
        Ok(blueprint.0)
    }

    fn draw_up(&self, blueprint: &mut Blueprint) -> Result<(), NoTwin> {
        match &self.0 {
            Parts::Dodger(Handcrafted::NeuralSurfer(surfer)) => blueprint.surfer(surfer),
            Parts::Dodger(_) | Parts::Rammer | Parts::Mirror => {
                return Err(NoTwin("its movement is a script, which exists only in Rust".into()));
            }
            Parts::Policy(learner) => blueprint.learner(learner)?,
            Parts::Halves { body, gun, .. } => {
                body.draw_up(blueprint)?;
                let script =
                    || NoTwin(format!("its gun `{}` is a script, which exists only in Rust", gun.spec()));
                blueprint.policy(gun.gunner.weights().ok_or_else(script)?)?;
            }
            Parts::Champion(champion) => blueprint.champion(champion),
        }
        Ok(())
    }
}

impl Script for Robot {
    fn act(
        &mut self,
        percept: &Percept,
        true_bullets: impl Iterator<Item = Flight>,
        new_round: Option<Key>,
        command: &mut Command,
    ) {
        match &mut self.0 {
            Parts::Dodger(Handcrafted::Oracle(oracle)) => {
                command.drive =
                    oracle.drive(percept, true_bullets.map(Projectile::from), new_round.is_some());
            }
            Parts::Dodger(dodger) => {
                let Some(dodger) = dodger.honest_mut() else { return };
                if let Some(key) = new_round {
                    dodger.start_round(key.round, key.stream(Purpose::Agent));
                }
                command.drive = dodger.decide(percept);
            }
            Parts::Rammer => {
                command.drive = percept.scan.map(|enemy| sparring::ram(percept, &enemy)).unwrap_or_default()
            }
            Parts::Mirror => {
                command.drive = percept
                    .scan
                    .map(|enemy| sparring::mirror(percept, &enemy, Reflection::Centre))
                    .unwrap_or_default()
            }
            Parts::Policy(learner) => learner.act(percept, true_bullets, new_round, command),
            Parts::Halves { body, gun, shield } => {
                let own = gun.decide(percept, body.decide(percept, new_round).drive, new_round);
                *command = shield.as_mut().and_then(|shield| shield.decide(percept)).unwrap_or(own);
            }
            Parts::Champion(champion) => *command = champion.decide(percept, new_round),
        }
    }

    fn draw(&mut self, seeds: &Seeds, key: Key) {
        match &mut self.0 {
            Parts::Dodger(Handcrafted::Generated(body)) => body.draw(seeds, key),
            Parts::Halves { body, gun, .. } => {
                body.draw(seeds, key);
                gun.draw(seeds, key);
            }
            _ => {}
        }
    }

    fn take_weights(&mut self, novice: &Self) -> bool {
        match (&mut self.0, &novice.0) {
            (Parts::Policy(own), Parts::Policy(new))
                if own.harness.interface() == new.harness.interface()
                    && new.weights.is_like(&own.weights) =>
            {
                own.weights = new.weights.clone();
                true
            }
            _ => false,
        }
    }

    fn drawn_seeds(&self) -> [Option<u64>; 2] {
        [self.generated_body().and_then(Generated::drawn_seed), self.gun().and_then(Tactician::drawn_seed)]
    }

    fn end_round(&mut self, percept: &Percept, is_decided: bool) {
        match &mut self.0 {
            Parts::Policy(learner) => learner.end_round(percept, is_decided),
            Parts::Halves { body, gun, .. } => {
                body.end_round(percept, is_decided);
                gun.gunner.end_round(percept, is_decided);
            }
            _ => {}
        }
    }

    fn has_own_radar(&self) -> bool {
        matches!(&self.0, Parts::Policy(learner) if learner.harness.is_direct())
    }

    fn belief(&self, percept: &Percept) -> Option<Belief> {
        match &self.0 {
            Parts::Dodger(dodger) => dodger.belief_at(percept),
            Parts::Rammer | Parts::Mirror => None,
            Parts::Policy(learner) => learner.harness.belief(percept),
            Parts::Halves { shield: Some(shield), .. } => Some(shield.tracker.belief()),
            Parts::Halves { body, .. } => body.belief(percept),
            Parts::Champion(champion) => Some(champion.surfer.surf.belief(percept)),
        }
    }

    fn weights(&self) -> Vec<Weights> {
        match &self.0 {
            Parts::Policy(learner) => vec![learner.weights.clone()],
            Parts::Halves { body, gun, .. } => {
                body.weights().into_iter().chain(gun.gunner.weights().cloned()).collect()
            }
            _ => Vec::new(),
        }
    }

    fn footprint(&self, setup: &Setup) -> usize {
        match &self.0 {
            Parts::Dodger(Handcrafted::Still(_) | Handcrafted::Random(_)) | Parts::Rammer | Parts::Mirror => {
                1024
            }
            Parts::Dodger(dodger) => Duel::dodger_footprint(dodger),
            Parts::Policy(learner) => learner.footprint(setup),
            Parts::Halves { body, gun, shield } => {
                let waves = shield.as_ref().map_or(0, |_| 1024 * (2 + setup.most_bullets()));
                body.footprint(setup) + gun.footprint(setup) + waves
            }
            Parts::Champion(_) => Champion::footprint(setup),
        }
    }
}
