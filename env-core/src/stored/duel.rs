//! A duel, as format 1 has it: a shooter, and perhaps a gun for the dodger.

use super::allowed::{Checked, Each, field};
use super::sound::{self, NUMBER};
use crate::Tally;
use crate::duel::observation::Kind;
use crate::duel::shooters::{Gunner, Mover};
use crate::duel::{self, ActionKind, Command, Controller, Observer, Percept, RewardKind, World};

crate::stored! {
    struct Duel {
        world: World;
        percepts: [Percept; 2], in Each(sound::percept);
        commands: [Command; 2];
        shooter: Shooter;
        dodger_gun: Option<Box<Gunner>>;
        observer: Observer, in started;
        action: ActionKind;
        reward: duel::Reward;
        tally: Tally, in sound::tally;
    }

    struct Shooter {
        gunner: Box<Gunner>;
        mover: Mover;
    }

    struct Reward for duel::Reward {
        kind: RewardKind;
        lead: f64, in NUMBER;
    }
}

/// An observer learns its frame skip as a round starts, and divides by it.
fn started(observer: &Observer) -> Checked {
    match &observer.0 {
        Kind::Waves { watcher, .. } => field("frame_skip", &watcher.frame_skip, 1..=sound::MOST_TURNS),
        Kind::Scan(_) | Kind::Percept(_) | Kind::Listener(_) => Ok(()),
    }
}

impl From<duel::Duel> for Duel {
    fn from(duel: duel::Duel) -> Self {
        let duel::Duel { world, percepts, commands, controllers, observer, action, reward, tally } = duel;
        let [dodger, shooter] = controllers;
        let shooter = duel::Shooter(shooter).into();
        Self {
            world,
            percepts,
            commands,
            shooter,
            dodger_gun: dodger.gunner,
            observer,
            action,
            reward,
            tally,
        }
    }
}

impl From<Duel> for duel::Duel {
    fn from(stored: Duel) -> Self {
        let Duel { world, percepts, commands, shooter, dodger_gun, observer, action, reward, tally } = stored;
        let controllers = [Controller { body: None, gunner: dodger_gun }, duel::Shooter::from(shooter).0];
        Self { world, percepts, commands, controllers, observer, action, reward, tally }
    }
}

impl From<duel::Shooter> for Shooter {
    fn from(duel::Shooter(controller): duel::Shooter) -> Self {
        Self { gunner: controller.gunner.unwrap_or_default(), mover: controller.body.unwrap_or_default() }
    }
}

impl From<Shooter> for duel::Shooter {
    fn from(Shooter { gunner, mover }: Shooter) -> Self {
        Self(Controller { body: Some(mover), gunner: Some(gunner) })
    }
}
