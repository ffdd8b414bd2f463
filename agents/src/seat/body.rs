//! The half of a robot that drives.

use serde::{Deserialize, Serialize};
use sidestep_core::config::{Spec, canonical};
use sidestep_core::duel::{Belief, DODGER, Drive, Duel, Percept, SHOOTER, Setup};
use sidestep_core::random::{Key, Purpose};
use sidestep_core::weights::{Policies, Weights};

use super::learner::Learner;
use super::{Player, Role, tricks};
use crate::blueprint::{Blueprint, NoTwin};
use crate::dodgers::Handcrafted;
use crate::policy::{FIRST, LEARNED};
use crate::{AgentError, Privileged, Registry};

/// The names that are not in the duel's registry.
const OTHERS: [&str; 4] = ["rammer", "mirror", LEARNED, FIRST];

/// Any of the duel's dodgers, a policy of the duel, `rammer` or `mirror`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body(Kind);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Kind {
    Script(Handcrafted),
    Policy(Box<Learner>),
    Rammer,
    Mirror,
}

impl Player for Body {
    const ROLE: Role = Role::Body;

    fn allowed() -> String {
        Self::allowed_but(&[])
    }

    fn named(name: &str, policies: &Policies) -> Result<Self, String> {
        let fault = |mut error| {
            if let AgentError::Unknown { allowed, .. } = &mut error {
                allowed.extend(OTHERS);
            }
            error.to_string()
        };
        Ok(Self(match (policy_in(name, policies), canonical(name, '-').as_str()) {
            (Some(weights), _) => {
                Kind::Policy(Learner::body(weights?).map_err(|error| error.to_string())?.into())
            }
            (_, "rammer") => Kind::Rammer,
            (_, "mirror") => Kind::Mirror,
            _ => Kind::Script(Duel::handcrafted(name).map_err(fault)?),
        }))
    }
}

/// As [`Spec::policy`].
pub(super) fn policy_in(spec: &str, policies: &Policies) -> Option<Result<Weights, String>> {
    spec.parse::<Spec>().ok()?.policy(policies)
}

impl Body {
    /// What may be named, without the `barred` names.
    pub(crate) fn allowed_but(barred: &[&str]) -> String {
        let names = Duel::roster().into_iter().map(|dodger| dodger.name).chain(OTHERS);
        let names: Vec<_> = names.filter(|name| !barred.contains(name)).collect();
        format!("{}, or the path of a dodger's policy", names.join(", "))
    }

    /// Itself, unless it needs to see the bullets.
    pub(crate) fn honest(mut self) -> Result<Self, String> {
        let cheats = match &mut self.0 {
            Kind::Script(dodger) => dodger.honest_mut().is_none(),
            Kind::Policy(learner) => learner.cheats(),
            Kind::Rammer | Kind::Mirror => false,
        };
        if cheats { Err("it needs to see the bullets, which no robot can".into()) } else { Ok(self) }
    }

    /// The drive of an [honest](Self::honest) body. `new_round` is the round's key, on its first turn.
    pub(crate) fn decide(&mut self, percept: &Percept, new_round: Option<Key>) -> Drive {
        match &mut self.0 {
            Kind::Script(dodger) => {
                let Some(dodger) = dodger.honest_mut() else { return Drive::default() };
                if let Some(key) = new_round {
                    dodger.start_round(key.round, key.stream(Purpose::Agent));
                }
                dodger.decide(percept)
            }
            Kind::Policy(learner) => learner.decide(percept, std::iter::empty(), new_round).drive,
            Kind::Rammer => percept.scan.map(|enemy| tricks::ram(percept, &enemy)).unwrap_or_default(),
            Kind::Mirror => percept.scan.map(|enemy| tricks::mirror(percept, &enemy)).unwrap_or_default(),
        }
    }

    /// The same for any body, in the dodger's seat of `duel`.
    pub(crate) fn dodge(&mut self, duel: &Duel, new_round: Option<Key>) -> Drive {
        match &mut self.0 {
            Kind::Script(dodger) => dodger.play(duel, new_round),
            Kind::Policy(learner) => {
                learner.decide(duel.percepts()[DODGER], duel.world().flights(SHOOTER), new_round).drive
            }
            Kind::Rammer | Kind::Mirror => self.decide(duel.percepts()[DODGER], new_round),
        }
    }

    /// As [`Learner::end_round`], if it is a policy.
    pub(crate) fn end_round(&mut self, percept: &Percept, is_decided: bool) {
        if let Kind::Policy(learner) = &mut self.0 {
            learner.end_round(percept, is_decided);
        }
    }

    /// What it believed as it answered `percept`.
    pub(crate) fn belief(&self, percept: &Percept) -> Option<Belief> {
        match &self.0 {
            Kind::Script(dodger) => dodger.belief_at(percept),
            Kind::Policy(learner) => learner.harness.belief(percept),
            Kind::Rammer | Kind::Mirror => None,
        }
    }

    pub(crate) fn draw_up(&self, blueprint: &mut Blueprint) -> Result<(), NoTwin> {
        match &self.0 {
            Kind::Script(Handcrafted::NeuralSurfer(surfer)) => {
                blueprint.surfer(surfer);
                Ok(())
            }
            Kind::Policy(learner) => blueprint.learner(learner),
            _ => Err(NoTwin("its movement is a script, which exists only in Rust".into())),
        }
    }

    pub(crate) fn weights(&self) -> Option<&Weights> {
        match &self.0 {
            Kind::Script(_) | Kind::Rammer | Kind::Mirror => None,
            Kind::Policy(learner) => Some(&learner.weights),
        }
    }

    pub(crate) fn footprint(&self, setup: &Setup) -> usize {
        match &self.0 {
            Kind::Script(Handcrafted::Still(_) | Handcrafted::Random(_)) | Kind::Rammer | Kind::Mirror => {
                1024
            }
            Kind::Script(dodger) => Duel::dodger_footprint(dodger),
            Kind::Policy(learner) => learner.footprint(setup),
        }
    }
}
