//! Everything that a user can set in `gun`.

use sidestep_core::Schedule;
use sidestep_core::config::{Any, List, OneOrMore, Optional};
use sidestep_core::duel::rules::MAX_POWER;
use sidestep_core::duel::{
    Battlefield, DuelConfig, GunName, Movement, NamedGun, ObservationKind, Power, Rules,
};

use crate::seat::{Body, Named};

/// The dodgers that `Gun-v0` draws from.
pub(super) const DODGERS: [&str; 5] = ["still", "random", "gun-prediction", "surfer", "goto-surfer"];

sidestep_core::names! {
    /// The values of the config's `reward`.
    #[non_exhaustive]
    pub enum GunReward {
        /// The change in the shooter's energy lead, over 25.
        Energy = "energy",
        /// 1 for a hit.
        Hits = "hits",
    }
}

sidestep_core::config! {
    /// The config of `gun`.
    #[non_exhaustive]
    pub struct GunConfig {
        /// The rule set.
        rules: Rules = Rules::Classic, in Any;
        /// Whom to fire at, or a list from which each battle draws one.
        dodger: List<Named<Body>> = Named::built_in(DODGERS), in Any;
        /// The gun with which the dodger fires back, by script.
        dodger_gun: Option<GunName> = None, in Optional(Any);
        /// How a script moves the shooter, or a list from which each battle draws.
        shooter_movement: List<Movement> = Movement::Still.into(), in OneOrMore(Any);
        /// The power of every shot, or a range from which the learner picks.
        power: Power = Power::fixed(MAX_POWER), in Any;
        /// Whether hitting a wall costs energy.
        wall_damage: bool = true, in Any;
        /// What a policy is paid for.
        reward: GunReward = GunReward::Energy, in Any;
        ..battlefield: Battlefield = Battlefield::default();
        ..schedule: Schedule = Schedule::default();
    }
}

impl GunConfig {
    /// The duel that is played. Its gun only tells when the shooter is spent.
    pub(super) fn duel(&self) -> DuelConfig {
        DuelConfig {
            rules: self.rules,
            shooter: NamedGun::from(GunName::HeadOn).into(),
            shooter_movement: self.shooter_movement.clone(),
            power: self.power,
            dodger_gun: self.dodger_gun,
            wall_damage: self.wall_damage,
            observation: ObservationKind::Scan,
            battlefield: self.battlefield.clone(),
            ..DuelConfig::default()
        }
    }
}
