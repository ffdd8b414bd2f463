//! Everything that a user can set in the three games.

use super::{DODGER, Player, Script};
use crate::Schedule;
use crate::config::{Any, ConfigError, List, OneOrMore, Optional, Rule};
use crate::duel::battlefield::Drawn;
use crate::duel::family::{SEED_RANGE, Seeds};
use crate::duel::rules::MAX_POWER;
use crate::duel::{
    ActionKind, Battlefield, GunName, GunsightKind, Movement, NamedGun, ObservationKind, Pace, Power,
    RewardKind, Rules, Setup,
};
use crate::lanes::One;
use crate::random::{Key, Purpose};

/// Listed one by one, so that a new gun does not change what `Duel-v0` draws.
const NINE: [GunName; 9] = {
    use GunName::*;
    [HeadOn, Linear, Circular, Random, GuessFactor, Pattern, Knn, AntiSurfer, VirtualGuns]
};

crate::config! {
    /// The duel's config.
    pub struct DuelConfig {
        /// The rule set.
        rules: Rules = Rules::Classic, in Any;
        /// The shooter's gun, or a list from which each battle draws one.
        shooter: List<NamedGun> = List::of(NINE.map(NamedGun::from)), in Any;
        /// The seeds from which each battle draws a `generated` gun. Those from 2^31 up are the test set.
        gun_seeds: [u64; 2] = Seeds::TRAINING.guns, in SEED_RANGE;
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
    } checked by has_seeds_of_each_kind
}

fn has_seeds_of_each_kind(config: &DuelConfig) -> Result<(), ConfigError> {
    config.shooter.iter().try_for_each(|gun| gun.check_seeds(config.gun_seeds))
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
        Drawn::Gun.among(&self.shooter, key).clone().seeded(Drawn::GunSeed, self.gun_seeds, key)
    }

    /// The shooter's movement in the battle of `key`.
    pub fn movement_in(&self, key: Key) -> Movement {
        *Drawn::Movement.among(&self.shooter_movement, key)
    }

    /// Starts the round `key` for the `player` in `seat`, with the halves that this config gives to that seat.
    pub fn start_player(&self, player: &mut Player, seat: usize, setup: &Setup, key: Key) {
        if seat == DODGER {
            start_dodger_gun(player, self.dodger_gun, self.gun_seeds, setup, self.power, key);
        } else {
            player.start_mover(self.movement_in(key), key);
            player.start_gunner(Some(self.gun_in(key)), setup, self.power, key, Purpose::Shooter);
        }
    }
}

/// Starts the round `key` for the `gun` with which a dodger fires back. A generated one is drawn from `seeds`.
pub(super) fn start_dodger_gun<S: Script>(
    dodger: &mut Player<One, S>,
    gun: Option<GunName>,
    seeds: [u64; 2],
    setup: &Setup,
    powers: Power,
    key: Key,
) {
    let gun = gun.map(|gun| NamedGun::from(gun).seeded(Drawn::DodgerGunSeed, seeds, key));
    dodger.start_gunner(gun, setup, powers, key, Purpose::DodgerGun);
}

crate::names! {
    /// The values of `reward` in `gun`.
    pub enum GunReward {
        /// The change in the shooter's energy lead, over 25.
        Energy = "energy",
        /// 1 for a hit.
        Hits = "hits",
    }
}

crate::config! {
    /// The keys of `gun`, but for the one that names the dodger.
    pub struct GunKeys {
        /// The seeds from which each battle draws a `generated` dodger. Those from 2^31 up are the test set.
        dodger_seeds: [u64; 2] = Seeds::TRAINING.dodgers, in SEED_RANGE;
        /// The rule set.
        rules: Rules = Rules::Classic, in Any;
        /// The gun with which the dodger fires back, by script.
        dodger_gun: Option<GunName> = None, in Optional(Any);
        /// How a script moves the shooter, or a list from which each battle draws.
        shooter_movement: List<Movement> = Movement::Still.into(), in OneOrMore(Any);
        /// The power of every shot, or a range from which the learner picks.
        power: Power = Power::fixed(MAX_POWER), in Any;
        /// Whether hitting a wall costs energy.
        wall_damage: bool = true, in Any;
        /// What a policy aims by.
        gunsight: GunsightKind = GunsightKind::Shots, in Any;
        /// What a policy is paid for.
        reward: GunReward = GunReward::Energy, in Any;
        ..battlefield: Battlefield = Battlefield::default();
        ..schedule: Schedule = Schedule::default();
    }
}

impl GunKeys {
    /// The seeds that its battles draw from.
    pub fn seeds(&self) -> Seeds {
        Seeds { dodgers: self.dodger_seeds, ..Seeds::TRAINING }
    }
}

crate::names! {
    /// The values of `reward` in `versus`.
    pub enum VersusReward {
        /// The change in the lead in points, over 100.
        Points = "points",
        /// The same, and the change in the energy lead. That tells sooner what a miss has cost.
        Energy = "energy",
    }
}

crate::config! {
    /// The keys of `versus`, but for those that name players. The rules are classic, whose points these are.
    pub struct VersusKeys {
        /// The seeds from which each battle draws a `generated` dodger. Those from 2^31 up are the test set.
        dodger_seeds: [u64; 2] = Seeds::TRAINING.dodgers, in SEED_RANGE;
        /// The same for a `generated` gun.
        gun_seeds: [u64; 2] = Seeds::TRAINING.guns, in SEED_RANGE;
        /// With 2, the other robot is outside too, and an observation and an action are those of both.
        seats: u32 = 1, in 1..=2;
        /// What the learner's body sees.
        observation: ObservationKind = ObservationKind::Waves, in Rule(
            "waves, scan, percept, heard, surf, unaided",
            |kind| *kind != ObservationKind::Oracle,
        );
        /// What it answers.
        action: ActionKind = ActionKind::Drive, in Rule("drive, orbit, direct", |kind| *kind != ActionKind::Continuous);
        /// What its gun aims by.
        gunsight: GunsightKind = GunsightKind::Shots, in Any;
        /// What a policy is paid for.
        reward: VersusReward = VersusReward::Points, in Any;
        ..battlefield: Battlefield = Battlefield::default();
        ..schedule: Schedule = Schedule::default();
    }
}

impl VersusKeys {
    /// The seeds that its battles draw from.
    pub fn seeds(&self) -> Seeds {
        Seeds { dodgers: self.dodger_seeds, guns: self.gun_seeds }
    }
}
