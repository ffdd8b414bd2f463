//! Everything that a user can set in the duel.

use crate::Schedule;
use crate::config::{Any, List, OneOrMore, Optional, Rule};
use crate::duel::battlefield::Drawn;
use crate::duel::rules::MAX_POWER;
use crate::duel::shooters::generated::TRAINING_SEEDS;
use crate::duel::{
    ActionKind, Battlefield, GunName, Movement, NamedGun, ObservationKind, Pace, Power, RewardKind, Rules,
    Setup,
};
use crate::random::{Key, Purpose};

/// Listed one by one, so that a new gun does not change what `Duel-v0` draws.
const NINE: [GunName; 9] = {
    use GunName::*;
    [HeadOn, Linear, Circular, Random, GuessFactor, Pattern, Knn, AntiSurfer, VirtualGuns]
};

crate::config! {
    /// The duel's config. New keys bring new fields, so end a literal with `..Default::default()`.
    pub struct DuelConfig {
        /// The rule set.
        rules: Rules = Rules::Classic, in Any;
        /// The shooter's gun, or a list from which each battle draws one.
        shooter: List<NamedGun> = List::of(NINE.map(NamedGun::from)), in Any;
        /// The seeds from which each battle draws a `generated` gun. Those from 2^31 up are the test set.
        gun_seeds: [u64; 2] = [TRAINING_SEEDS.start, TRAINING_SEEDS.end], in Rule(
            "[low, high], whole numbers from 0 with low below high, which is excluded",
            |[low, high]: &[u64; 2]| low < high,
        );
        /// How the shooter moves, or a list from which each battle draws.
        shooter_movement: List<Movement> = Movement::Still.into(), in OneOrMore(Any);
        /// The power of every shot, or a range from which each shot draws its own.
        power: Power = Power::fixed(MAX_POWER), in Any;
        /// The gun with which the dodger fires back, by script.
        dodger_gun: Option<GunName> = None, in Optional(Any);
        /// Whether hitting a wall costs energy.
        wall_damage: bool = true, in Any;
        /// What a policy sees.
        observation: ObservationKind = ObservationKind::Waves, in Any;
        /// What a policy answers.
        action: ActionKind = ActionKind::Drive, in Rule("drive, orbit, continuous", |kind| *kind != ActionKind::Direct);
        /// What a policy is paid for.
        reward: RewardKind = RewardKind::Energy, in Any;
        ..battlefield: Battlefield = Battlefield::default();
        ..schedule: Schedule = Schedule::default();
    }
}

impl DuelConfig {
    /// What the robots know of the battle of `key`.
    pub fn setup_in(&self, key: Key) -> Setup {
        self.battlefield.setup_in(self.rules, self.wall_damage, key)
    }

    /// How a policy acts.
    pub fn pace(&self) -> Pace {
        Pace { action: self.action, frame_skip: self.schedule.frame_skip }
    }

    /// The shooter's gun in the battle of `key`.
    pub fn gun_in(&self, key: Key) -> NamedGun {
        self.seeded(Drawn::Gun.among(&self.shooter, key).clone(), key, Purpose::Shooter)
    }

    /// `gun` with its seed for the battle of `key`, if it needs one. `purpose` tells whose gun it is.
    pub fn seeded(&self, gun: NamedGun, key: Key, purpose: Purpose) -> NamedGun {
        let what = if purpose == Purpose::DodgerGun { Drawn::DodgerGunSeed } else { Drawn::GunSeed };
        gun.seeded(|| what.seed(self.gun_seeds, key))
    }

    /// The shooter's movement in the battle of `key`.
    pub fn movement_in(&self, key: Key) -> Movement {
        *Drawn::Movement.among(&self.shooter_movement, key)
    }
}
