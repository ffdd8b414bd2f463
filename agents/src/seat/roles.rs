//! The names that a body, a gun and a whole robot may each have.

use serde_json::Value;
use sidestep_core::config::{Any, Domain, Fault, NamedPlayer, Spec, canonical};
use sidestep_core::duel::games::Candidate;
use sidestep_core::duel::shooters::Tactician;
use sidestep_core::duel::{Duel, GunName, NamedGun};
use sidestep_core::weights::{Policies, Weights};

use super::{Files, Named, Player, Role};
use crate::policy::Shipped;
use crate::robots::Robot;
use crate::{AgentError, GameName, Registry};

/// The bodies that are not in the duel's registry.
fn other_bodies() -> impl Iterator<Item = &'static str> {
    ["rammer", "mirror"].into_iter().chain(Shipped::names(GameName::Duel))
}

/// A [`Robot`] that only drives: any of the duel's dodgers, a policy of the duel, `rammer` or `mirror`.
#[derive(Clone)]
pub struct Body(Robot);

impl Body {
    /// The robot that a game seats for it.
    pub fn robot(&self) -> &Robot {
        &self.0
    }

    /// What may be named, without the `barred` names.
    fn allowed_but(barred: &[&str]) -> String {
        let names = Duel::roster().into_iter().map(|dodger| dodger.name).chain(other_bodies());
        let names: Vec<_> = names.filter(|name| !barred.contains(name)).collect();
        format!("{}, or the path of a dodger's policy", names.join(", "))
    }

    fn check_honest(&self) -> Result<(), String> {
        if self.0.cheats() { Err("it needs to see the bullets, which no robot can".into()) } else { Ok(()) }
    }
}

impl Named<Body> {
    /// As [`candidate`](Self::candidate), as the robot that a game seats.
    pub(crate) fn robot(&self) -> Candidate<'_, Robot> {
        let (spec, Body(robot)) = self.candidate();
        (spec, robot)
    }
}

impl Player for Body {
    const ROLE: Role = Role::Body;

    fn allowed() -> String {
        Self::allowed_but(&[])
    }

    fn named(name: &str, policies: &Policies) -> Result<Self, String> {
        let fault = |error: AgentError| error.also_allowing(other_bodies()).to_string();
        Ok(Self(match (policy_in(name, policies), canonical(name, '-').as_str()) {
            (Some(weights), _) => Robot::body_of(weights?).map_err(|error| error.to_string())?,
            (_, "rammer") => Robot::RAMMER,
            (_, "mirror") => Robot::MIRROR,
            _ => Duel::handcrafted(name).map_err(fault)?.into(),
        }))
    }
}

/// A body that needs only percepts.
pub(crate) struct Honest;

impl Domain<Named<Body>> for Honest {
    fn read(&self, value: &Value, policies: &Policies) -> Result<Named<Body>, Fault> {
        let body: Named<Body> = Any.read(value, policies)?;
        body.novice().check_honest()?;
        Ok(body)
    }

    fn allowed(&self) -> String {
        Body::allowed_but(&["oracle"])
    }

    fn collect_policies(&self, body: &Named<Body>, policies: &mut Policies) {
        body.collect_policies(policies);
    }
}

impl Player for Tactician {
    const ROLE: Role = Role::Gun;

    fn allowed() -> String {
        NamedGun::allowed()
    }

    fn named(name: &str, policies: &Policies) -> Result<Self, String> {
        if let Some(weights) = policy_in(name, policies) {
            weights?.network().check_gun()?;
        }
        Self::new(name, policies).map_err(|error| error.to_string())
    }
}

impl Player for Robot {
    const ROLE: Role = Role::Robot;

    fn allowed() -> String {
        format!(
            "DODGER+GUN, such as goto-surfer+knn, where either may be a policy's path; rammer, mirror, shielder, \
             champion, {}, or the path of a whole robot's policy",
            Shipped::names(GameName::Versus).collect::<Vec<_>>().join(", ")
        )
    }

    fn named(name: &str, policies: &Policies) -> Result<Self, String> {
        if canonical(name, '-') == "champion" {
            return Ok(Self::champion());
        }
        let Some((body, gun, has_shield)) = parts_of(name) else {
            let weights = policy_in(name, policies).ok_or("there is no such robot")??;
            return Self::whole_of(weights).map_err(|error| error.to_string());
        };
        let body = Body::named(body, policies)?;
        body.check_honest()?;
        Ok(body.0.armed(Tactician::named(gun, policies)?, has_shield))
    }
}

/// The body and the gun of a robot that has both, and whether it has a shield.
fn parts_of(spec: &str) -> Option<(&str, &str, bool)> {
    match (&Role::Robot.halves(spec, Files::Closed)[..], canonical(spec, '-').as_str()) {
        (&[(_, body), (_, gun)], _) => Some((body, gun, false)),
        (_, "rammer") => Some(("rammer", "circular", false)),
        (_, "mirror") => Some(("mirror", "guess-factor", false)),
        (_, "shielder") => Some(("random", "guess-factor", true)),
        _ => None,
    }
}

impl Role {
    /// Whether the player of `spec`, as a config writes it without a label, may keep what it has learned from round to
    /// round. Any policy may.
    pub fn adapts(self, spec: &str) -> bool {
        let name = spec.split(':').next().unwrap_or_default();
        match self {
            Self::Body if matches!(name, "rammer" | "mirror") => false,
            Self::Body => Duel::roster().iter().all(|dodger| dodger.name != name || dodger.adapts),
            Self::Gun => name.parse().map_or(true, GunName::adapts),
            Self::Robot => {
                parts_of(spec).is_none_or(|(body, gun, _)| Self::Body.adapts(body) || Self::Gun.adapts(gun))
            }
        }
    }
}

/// As [`Spec::policy`].
fn policy_in(spec: &str, policies: &Policies) -> Option<Result<Weights, String>> {
    spec.parse::<Spec>().ok()?.policy(policies)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_adapts_unless_each_of_its_halves_says_otherwise() {
        for (role, fixed, adapting) in [
            (
                Role::Gun,
                "head-on linear circular random",
                "knn:neighbours=8 generated:seed=3 policy:sha256=00",
            ),
            (
                Role::Body,
                "still random gun-prediction oracle rammer mirror",
                "surfer:waves=1 policy:sha256=00",
            ),
            (Role::Robot, "rammer mirror+linear", "mirror shielder champion still+knn surfer+linear"),
        ] {
            fixed.split(' ').for_each(|spec| assert!(!role.adapts(spec), "{spec}"));
            adapting.split(' ').for_each(|spec| assert!(role.adapts(spec), "{spec}"));
        }
    }
}
