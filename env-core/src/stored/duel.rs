//! A duel, as format 1 has it: a shooter, and perhaps a gun for the dodger.

use super::allowed::Each;
use super::sound::{self, NUMBER};
use crate::Tally;
use crate::duel::shooters::{Gunner, Mover};
use crate::duel::{
    self, ActionKind, Command, DODGER, Match, Observer, Percept, Player, RewardKind, SHOOTER, World,
};

crate::stored! {
    struct Duel {
        world: World;
        percepts: [Percept; 2], in Each(sound::percept);
        #[serde(default)]
        own_radar: [bool; 2];
        commands: [Command; 2];
        shooter: Shooter;
        dodger_gun: Option<Box<Gunner>>;
        observer: Observer, in Observer::check_started;
        action: ActionKind;
        reward: Reward;
        tally: Tally, in sound::tally;
    }

    struct Shooter {
        gunner: Box<Gunner>;
        mover: Mover;
    }

    struct Reward {
        kind: RewardKind;
        lead: f64, in NUMBER;
    }
}

crate::stored_as!(duel::Duel => Duel);

impl From<duel::Duel> for Duel {
    fn from(
        duel::Duel { game, commands, players: [dodger, shooter], observer, action, reward }: duel::Duel,
    ) -> Self {
        Self {
            percepts: [DODGER, SHOOTER].map(|seat| game.percept(seat).clone()),
            own_radar: game.own_radar.map(bool::from),
            commands,
            tally: Tally { shots: 0, deaths: 0, ..game.tally(0) },
            world: game.world,
            shooter: Shooter {
                gunner: shooter.gunner.unwrap_or_default(),
                mover: (*shooter.body).into_inner().unwrap_or_default(),
            },
            dodger_gun: dodger.gunner.filter(|_| dodger.armed.any()),
            observer,
            action,
            reward: Reward { kind: reward.kind(), lead: reward.lead },
        }
    }
}

impl From<Duel> for duel::Duel {
    fn from(stored: Duel) -> Self {
        let Duel {
            world,
            percepts,
            own_radar,
            commands,
            shooter,
            dodger_gun,
            observer,
            action,
            reward,
            tally,
        } = stored;
        Self {
            game: Match::restored(world, percepts, own_radar, tally),
            commands,
            players: [Player::of(None, dodger_gun), Player::of(Some(shooter.mover), Some(shooter.gunner))],
            observer,
            action,
            reward: duel::Reward::new(reward.kind, reward.lead),
        }
    }
}
