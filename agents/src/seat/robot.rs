//! Whole robots.

use serde::{Deserialize, Serialize};
use sidestep_core::config::canonical;
use sidestep_core::duel::{Belief, Command, Percept, Setup};
use sidestep_core::random::Key;
use sidestep_core::weights::{Policies, Weights};

use super::body::policy_in;
use super::learner::Learner;
use super::shielder::Shield;
use super::{Body, Files, Player, Role, Tactician};
use crate::blueprint::{Blueprint, NoTwin};
use crate::robots::champion::Champion;

/// A robot that plays a whole battle from its percepts: a body and a gun, one policy, or `champion`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Robot(Kind);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Kind {
    /// A shield takes the place of both halves for as long as it holds.
    Halves {
        body: Body,
        gun: Box<Tactician>,
        shield: Option<Box<Shield>>,
    },
    Policy(Box<Learner>),
    Champion(Box<Champion>),
}

impl Player for Robot {
    const ROLE: Role = Role::Robot;

    fn allowed() -> String {
        "DODGER+GUN, such as goto-surfer+knn, where either may be a policy's path; rammer, mirror, shielder, \
         champion, learned, or the path of a whole robot's policy"
            .into()
    }

    fn named(name: &str, policies: &Policies) -> Result<Self, String> {
        let (body, gun, shield) =
            match (&Role::Robot.halves(name, Files::Closed)[..], canonical(name, '-').as_str()) {
                (&[(_, body), (_, gun)], _) => (body, gun, None),
                (_, "champion") => return Ok(Self(Kind::Champion(Box::default()))),
                (_, "rammer") => ("rammer", "circular", None),
                (_, "mirror") => ("mirror", "guess-factor", None),
                (_, "shielder") => ("random", "guess-factor", Some(Box::default())),
                _ => return Self::of_policy(policy_in(name, policies).ok_or("there is no such robot")??),
            };
        Ok(Self(Kind::Halves {
            body: Body::named(body, policies)?.honest()?,
            gun: Tactician::named(gun, policies)?.into(),
            shield,
        }))
    }
}

impl Robot {
    pub(crate) fn of_policy(weights: Weights) -> Result<Self, String> {
        Ok(Self(Kind::Policy(Learner::whole(weights).map_err(|error| error.to_string())?.into())))
    }

    /// The command for the turn after `percept`. `new_round` is the round's key, on its first turn.
    pub fn decide(&mut self, percept: &Percept, new_round: Option<Key>) -> Command {
        match &mut self.0 {
            Kind::Halves { body, gun, shield } => {
                let command = gun.decide(percept, body.decide(percept, new_round), new_round);
                shield.as_mut().and_then(|shield| shield.decide(percept)).unwrap_or(command)
            }
            Kind::Policy(learner) => learner.decide(percept, std::iter::empty(), new_round),
            Kind::Champion(champion) => champion.decide(percept, new_round),
        }
    }

    /// As [`Learner::end_round`], for any policy in it.
    pub(crate) fn end_round(&mut self, percept: &Percept, is_decided: bool) {
        match &mut self.0 {
            Kind::Halves { body, gun, .. } => {
                body.end_round(percept, is_decided);
                gun.gunner.end_round(percept, is_decided);
            }
            Kind::Policy(learner) => learner.end_round(percept, is_decided),
            Kind::Champion(_) => {}
        }
    }

    /// What it believed as it answered `percept`.
    pub fn belief(&self, percept: &Percept) -> Option<Belief> {
        match &self.0 {
            Kind::Halves { shield: Some(shield), .. } => Some(shield.tracker.belief()),
            Kind::Halves { body, .. } => body.belief(percept),
            Kind::Policy(learner) => learner.harness.belief(percept),
            Kind::Champion(champion) => Some(champion.surfer.surf.belief(percept)),
        }
    }

    /// What its Java twin is built from.
    pub fn blueprint(&self) -> Result<Vec<u8>, NoTwin> {
        let mut blueprint = Blueprint::default();
        match &self.0 {
            Kind::Halves { body, gun, .. } => {
                body.draw_up(&mut blueprint)?;
                let script =
                    || NoTwin(format!("its gun `{}` is a script, which exists only in Rust", gun.gun));
                let weights = gun.weights().ok_or_else(script)?;
                blueprint.policy(weights, weights.network().frame_skip())?;
            }
            Kind::Policy(learner) => blueprint.learner(learner)?,
            Kind::Champion(champion) => blueprint.champion(champion),
        }
        Ok(blueprint.0)
    }

    /// Whether it turns a radar of its own, and must be told only what that finds.
    pub fn has_own_radar(&self) -> bool {
        matches!(&self.0, Kind::Policy(learner) if learner.harness.is_direct())
    }

    /// The power of its next shot.
    pub(crate) fn power(&self) -> f64 {
        match &self.0 {
            Kind::Halves { gun, .. } => gun.power,
            Kind::Policy(learner) => learner.harness.sight.as_ref().map_or(0.0, |sight| sight.power()),
            Kind::Champion(champion) => champion.marksman.power,
        }
    }

    pub(crate) fn weights(&self) -> Vec<Weights> {
        match &self.0 {
            Kind::Halves { body, gun, .. } => {
                body.weights().into_iter().chain(gun.weights()).cloned().collect()
            }
            Kind::Policy(learner) => vec![learner.weights.clone()],
            Kind::Champion(_) => Vec::new(),
        }
    }

    pub(crate) fn footprint(&self, setup: &Setup) -> usize {
        match &self.0 {
            Kind::Halves { body, gun, shield } => {
                let waves = shield.as_ref().map_or(0, |_| 1024 * (2 + setup.most_bullets()));
                body.footprint(setup) + gun.footprint(setup) + waves
            }
            Kind::Policy(learner) => learner.footprint(setup),
            Kind::Champion(_) => Champion::footprint(setup),
        }
    }
}
