//! The games as they are stored. A game keeps its state in columns, and a file has that of one environment.

use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::player::Scripts;
use super::reward::Reward;
use super::versus::second_key;
use super::{
    DODGER, Duel, GunGame, GunKeys, GunReward, Harness, Lineup, Match, Referee, RewardKind, SHOOTER, Script,
    Versus, VersusKeys, VersusReward,
};
use crate::Tally;
use crate::duel::rules::classic::Points;
use crate::duel::shooters::{Gunner, Mover, Tactician};
use crate::duel::{ActionKind, Command, Gunsight, Observer, Percept, World};
use crate::lanes::One;
use crate::random::Key;
use crate::stored::{Every, NUMBER, field};

/// A match without its scripts. The duel keeps its own parts beside the match's, and the other games have none of them.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
struct StoredMatch {
    world: World,
    percepts: [Percept; 2],
    #[serde(default)]
    own_radar: [bool; 2],
    commands: [Command; 2],
    shooter: StoredShooter,
    dodger_gun: Option<Box<Gunner>>,
    observer: Option<Observer>,
    action: Option<ActionKind>,
    reward: Option<StoredReward>,
    tally: Tally,
}

crate::validate!(StoredMatch: observer in Every(Observer::check_started), tally in Tally::check);

#[derive(Serialize, Deserialize)]
struct StoredShooter {
    gunner: Option<Box<Gunner>>,
    mover: Option<Mover>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
struct StoredReward {
    kind: RewardKind,
    lead: f64,
}

crate::validate!(StoredReward: lead in NUMBER);

impl StoredMatch {
    /// The stored form of `game`, and each seat's scripts.
    fn of<S: Script>(game: &Match<One, S>) -> (Self, [Scripts<S>; 2]) {
        let Match { referee, commands, players: [mut dodger, mut shooter] } = game.clone();
        let stored = Self {
            percepts: game.percepts().map(Percept::clone),
            own_radar: referee.own_radar.map(bool::from),
            tally: Tally { shots: 0, deaths: 0, ..referee.tally(0) },
            world: referee.world,
            commands,
            shooter: StoredShooter { gunner: shooter.take_gunner(), mover: shooter.mover.take() },
            dodger_gun: dodger.take_gunner(),
            observer: None,
            action: None,
            reward: None,
        };
        (stored, [dodger.take_scripts(), shooter.take_scripts()])
    }

    /// The match, without a gunner in the shooter's seat. Files of `gun` and `versus` may have one that never fires.
    fn restore<S: Script>(self) -> Match<One, S> {
        let referee = Referee::restored(self.world, self.percepts, self.own_radar, self.tally);
        let mut game = Match::<One, S> { referee, commands: self.commands, players: Default::default() };
        game.players[DODGER].seat_gunner(self.dodger_gun);
        game.players[SHOOTER].seat_mover(self.shooter.mover);
        game
    }
}

impl Serialize for Duel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredMatch {
            observer: Some(self.observer.clone()),
            action: Some(self.action),
            reward: Some(StoredReward { kind: self.reward.kind(), lead: self.reward.lead }),
            ..StoredMatch::of(&self.game).0
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Duel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut stored: StoredMatch = Deserialize::deserialize(deserializer)?;
        let gunner = stored.shooter.gunner.take().ok_or_else(|| Error::missing_field("gunner"))?;
        stored.shooter.mover.as_ref().ok_or_else(|| Error::missing_field("mover"))?;
        let observer = stored.observer.take().ok_or_else(|| Error::missing_field("observer"))?;
        let action = stored.action.ok_or_else(|| Error::missing_field("action"))?;
        let reward = stored.reward.take().ok_or_else(|| Error::missing_field("reward"))?;
        let mut game = stored.restore();
        game.players[SHOOTER].seat_gunner(Some(gunner));
        Ok(Self { game, observer, action, reward: Reward::new(reward.kind, reward.lead) })
    }
}

#[derive(Serialize, Deserialize)]
struct StoredGunGame<S> {
    duel: StoredMatch,
    key: Key,
    dodger: Option<(Arc<str>, S)>,
    sight: Gunsight,
    reward: GunReward,
    is_scripted: bool,
}

impl<C: Lineup<GunKeys>> Serialize for GunGame<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (duel, [Scripts { key, body: dodger, .. }, _]) = StoredMatch::of(&self.game);
        let &Self { reward, is_scripted, .. } = self;
        StoredGunGame { duel, key, dodger, sight: self.sight.clone(), reward, is_scripted }
            .serialize(serializer)
    }
}

impl<'de, C: Lineup<GunKeys>> Deserialize<'de> for GunGame<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredGunGame { duel, key, dodger, sight, reward, is_scripted } =
            Deserialize::deserialize(deserializer)?;
        dodger.as_ref().ok_or_else(|| Error::missing_field("dodger"))?;
        let mut game = duel.restore();
        game.players[DODGER].seat_scripts(Scripts { key, body: dodger, gun: None });
        Ok(Self { game, sight, reward, is_scripted })
    }
}

#[derive(Serialize, Deserialize)]
struct StoredVersus<S> {
    duel: StoredMatch,
    key: Key,
    first: OutsideSeat<S>,
    second: SecondSeat<S>,
    points: Points,
    reward: VersusReward,
    actions: u32,
    is_scripted: bool,
}

#[derive(Serialize, Deserialize)]
struct OutsideSeat<S> {
    harness: Harness,
    body: Option<(Arc<str>, S)>,
    gun: Option<Box<(Arc<str>, Tactician)>>,
}

#[derive(Serialize, Deserialize)]
enum SecondSeat<S> {
    Robot(Option<(Arc<str>, S)>),
    Outside(Box<OutsideSeat<S>>),
}

impl<C: Lineup<VersusKeys>> Serialize for Versus<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (duel, [first, second]) = StoredMatch::of(&self.game);
        let outside = |harness: &Harness, Scripts { body, gun, .. }| OutsideSeat {
            harness: harness.clone(),
            body,
            gun,
        };
        let stored = StoredVersus {
            duel,
            key: first.key,
            first: outside(&self.first, first),
            second: match &self.second {
                Some(harness) => SecondSeat::Outside(outside(harness, second).into()),
                None => SecondSeat::Robot(second.body),
            },
            points: self.points,
            reward: *self.reward,
            actions: self.actions,
            is_scripted: self.is_scripted,
        };
        stored.serialize(serializer)
    }
}

impl<'de, C: Lineup<VersusKeys>> Deserialize<'de> for Versus<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredVersus { duel, key, first, second, points, reward, actions, is_scripted } =
            Deserialize::deserialize(deserializer)?;
        field("actions", &actions, 1..=1 << 16).map_err(|fault| Error::custom(format!("Versus{fault}")))?;
        let (second, body, gun) = match second {
            SecondSeat::Robot(robot) => (None, robot, None),
            SecondSeat::Outside(seat) => (Some(seat.harness), seat.body, seat.gun),
        };
        let mut game = duel.restore();
        game.players[0].seat_scripts(Scripts { key, body: first.body, gun: first.gun });
        game.players[1].seat_scripts(Scripts { key: second_key(key), body, gun });
        Ok(Self {
            game,
            first: first.harness,
            second,
            points,
            reward: reward.into(),
            actions,
            is_scripted,
            ending: None,
        })
    }
}
