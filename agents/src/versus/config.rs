//! Everything that a user can set in `versus`.

use serde_json::Value;
use sidestep_core::config::{Any, ConfigError, Domain, Fault, List, NamedPlayer, Optional, Rule};
use sidestep_core::duel::{
    ActionKind, Battlefield, DuelConfig, GunName, Gunsight, NamedGun, ObservationKind, direct,
};
use sidestep_core::fields::Field;
use sidestep_core::weights::Policies;
use sidestep_core::{ActionSpace, Schedule};

use super::ROBOT_NAMES;
use crate::seat::harness::{ANY_POWER, Harness};
use crate::seat::{Body, Named, Robot, Tactician};

sidestep_core::names! {
    /// The values of the config's `reward`.
    #[non_exhaustive]
    pub enum VersusReward {
        /// The change in the lead in points, over 100.
        Points = "points",
        /// The same, and the change in the energy lead. That tells sooner what a miss has cost.
        Energy = "energy",
    }
}

sidestep_core::config! {
    /// The config of `versus`. The rules are classic, whose points these are.
    #[non_exhaustive]
    pub struct VersusConfig {
        /// The other robot, or a list from which each battle draws one.
        opponent: List<Named<Robot>> = Named::built_in(ROBOT_NAMES), in Any;
        /// A dodger that drives for the learner, which then only fires.
        body: Option<Named<Body>> = None, in Optional(Honest);
        /// A gun that fires for the learner, which then only drives.
        gun: Option<Named<Tactician>> = None, in Optional(Any);
        /// With 2, the other robot is outside too, and an observation and an action are those of both.
        seats: u32 = 1, in 1..=2;
        /// What the learner's body sees.
        observation: ObservationKind = ObservationKind::Waves, in Rule(
            "waves, scan, percept, heard, surf",
            |kind| *kind != ObservationKind::Oracle,
        );
        /// What it answers.
        action: ActionKind = ActionKind::Drive, in Rule("drive, orbit, direct", |kind| *kind != ActionKind::Continuous);
        /// What a policy is paid for.
        reward: VersusReward = VersusReward::Points, in Any;
        ..battlefield: Battlefield = Battlefield::default();
        ..schedule: Schedule = Schedule::default();
    } checked by is_whole_if_direct
}

/// A robot's own controls cannot be shared with a script.
fn is_whole_if_direct(config: &VersusConfig) -> Result<(), ConfigError> {
    let scripted = [("body", config.body.is_some()), ("gun", config.gun.is_some())];
    match scripted.into_iter().find(|&(_, is_scripted)| is_scripted && config.action == ActionKind::Direct) {
        Some((half, _)) => Err(ConfigError::BadValue {
            key: "action".into(),
            value: format!("\"direct\" while a script plays the `{half}`"),
            allowed: format!("drive, orbit, or direct with {half}=none"),
        }),
        None => Ok(()),
    }
}

/// A body that needs only percepts.
struct Honest;

impl Domain<Named<Body>> for Honest {
    fn read(&self, value: &Value, policies: &Policies) -> Result<Named<Body>, Fault> {
        let body: Named<Body> = Any.read(value, policies)?;
        body.novice().clone().honest()?;
        Ok(body)
    }

    fn allowed(&self) -> String {
        Body::allowed_but(&["oracle"])
    }

    fn collect_policies(&self, body: &Named<Body>, policies: &mut Policies) {
        body.collect_policies(policies);
    }
}

impl VersusConfig {
    /// The duel in which the robots are seated. None of its own players takes part.
    pub(super) fn duel(&self) -> DuelConfig {
        DuelConfig {
            shooter: NamedGun::from(GunName::HeadOn).into(),
            observation: ObservationKind::Scan,
            battlefield: self.battlefield.clone(),
            ..DuelConfig::default()
        }
    }

    /// Whether the learner has a gun and no body. A step is then one shot.
    fn only_fires(&self) -> bool {
        self.body.is_some() && self.gun.is_none()
    }

    pub(crate) fn harness(&self) -> Harness {
        let observation = (!self.only_fires()).then_some(self.observation);
        Harness::new(observation, self.has_gunsight(), self.action, self.schedule.frame_skip)
    }

    /// Whether the learner picks aims, and a script swings and fires the gun.
    pub(super) fn has_gunsight(&self) -> bool {
        self.gun.is_none() && self.action != ActionKind::Direct
    }

    /// The observation of one seat. A half alone has that of its own game.
    pub(super) fn seat_fields(&self) -> Vec<Field> {
        match (&self.body, &self.gun) {
            _ if self.action == ActionKind::Direct => {
                [self.observation.fields(), under("controls", direct::fields())].concat()
            }
            (_, Some(_)) => self.observation.fields(),
            (Some(_), None) => Gunsight::fields(),
            (None, None) => [self.observation.fields(), under("gun", Gunsight::fields())].concat(),
        }
    }

    /// The parts of one seat's action.
    pub(super) fn seat_parts(&self) -> Vec<u32> {
        if self.action == ActionKind::Direct {
            return direct::PARTS.into();
        }
        let mut parts = Vec::new();
        if let (ActionSpace::Discrete(drives), false) = (self.action.space(), self.only_fires()) {
            parts.push(drives);
        }
        if self.gun.is_none() {
            parts.extend(Gunsight::parts(ANY_POWER));
        }
        parts
    }
}

/// `fields`, as the members of `group`.
pub(super) fn under(group: &str, fields: Vec<Field>) -> Vec<Field> {
    fields.into_iter().map(|field| Field { name: format!("{group}.{}", field.name), ..field }).collect()
}
