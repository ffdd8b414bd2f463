//! Who sits in a seat of the duel: a body and a gun, each of them scripted or outside.

use serde::{Deserialize, Serialize};

use super::shooters::{Gunner, Mover};
use super::{Command, DODGER, Drive, DuelConfig, GunName, Percept, SHOOTER};
use crate::Aim;
use crate::random::{Key, Purpose};

/// Answers one robot's percepts with its commands, in the batch, the league and the real engine.
///
/// A half that is *outside* is played by whoever holds the controller: a policy, a handcrafted
/// dodger or a Python callable. Its drive is passed to [`decide`](Self::decide), and its aim to
/// [`hand_aim`](Self::hand_aim) just before.
#[derive(Clone, Debug, Default)]
pub struct Controller {
    /// The script that drives, unless the body is outside.
    pub(crate) body: Option<Mover>,
    /// None holds its fire, and then takes no room.
    pub(crate) gunner: Option<Box<Gunner>>,
}

impl Controller {
    /// Starts the round `key` in `seat`, with the halves that `config` gives to that seat. At round 0
    /// it forgets all.
    ///
    /// | Seat | Body | Gun |
    /// |---|---|---|
    /// | [`DODGER`] | Outside | `dodger_gun` |
    /// | [`SHOOTER`] | `shooter_movement` | `shooter`, which may be outside |
    pub fn start_round(&mut self, seat: usize, config: &DuelConfig, key: Key) {
        let (movement, gun, purpose) = if seat == DODGER {
            let gun = config.dodger_gun.map(Into::into);
            (None, gun, Purpose::DodgerGun)
        } else {
            (Some(config.movement_in(key)), Some(config.gun_in(key)), Purpose::Shooter)
        };
        match movement {
            Some(movement) => self.body.get_or_insert_default().start_round(movement, key),
            None => self.body = None,
        }
        match gun {
            Some(gun) => self.gunner.get_or_insert_default().start_round_with(gun, config, key, purpose),
            None => self.gunner = None,
        }
    }

    /// Tells an outside gun where to aim in the coming decision. Any other gun takes no notice.
    pub fn hand_aim(&mut self, aim: Aim) {
        if let Some(gunner) = &mut self.gunner {
            gunner.hand_aim(aim);
        }
    }

    /// The command for the turn after `percept`. `outside` is the drive of a body that is outside.
    #[inline(always)]
    pub fn decide(&mut self, percept: &Percept, outside: Drive) -> Command {
        let drive = match &mut self.body {
            Some(mover) => mover.decide(percept),
            None => outside,
        };
        match &mut self.gunner {
            Some(gunner) => gunner.decide(percept, drive),
            None => drive.into(),
        }
    }

    /// Who fires its gun, if it has one.
    pub fn gunner(&self) -> Option<&Gunner> {
        self.gunner.as_deref()
    }

    /// Whether it will fire again with `energy`.
    #[inline]
    pub fn can_fire(&self, energy: f64) -> bool {
        self.gunner.as_ref().is_some_and(|gunner| gunner.can_fire(energy))
    }

    /// The most shots that `energy` is good for.
    pub(crate) fn shots_left(&self, energy: f64) -> f64 {
        self.gunner.as_ref().map_or(0.0, |gunner| gunner.shots_left(energy))
    }
}

/// The controller of the [`SHOOTER`]'s seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "crate::stored::Shooter", into = "crate::stored::Shooter")]
pub struct Shooter(pub(crate) Controller);

impl Default for Shooter {
    fn default() -> Self {
        Self(Controller { body: Some(Mover::default()), gunner: Some(Box::default()) })
    }
}

impl Shooter {
    /// Starts the round `key`, with the gun that its battle draws. At round 0 it forgets all.
    pub fn start_round(&mut self, config: &DuelConfig, key: Key) {
        self.0.start_round(SHOOTER, config, key);
    }

    /// The command for the turn after `percept`.
    pub fn decide(&mut self, percept: &Percept) -> Command {
        self.0.decide(percept, Drive::default())
    }

    /// Its gun.
    pub fn name(&self) -> GunName {
        self.0.gunner().map(Gunner::name).unwrap_or_default()
    }

    /// Whether it will fire again with `energy`.
    pub fn can_fire(&self, energy: f64) -> bool {
        self.0.can_fire(energy)
    }
}
