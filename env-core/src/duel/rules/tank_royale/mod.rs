//! Tank Royale 1.1.0, one on one. `docs/rules-tank-royale.md` states these rules in words.
//!
//! This world keeps the server's own units, degrees counter-clockwise from east, since some rules
//! turn on their last digit. `translate` turns them into the duel's.

mod bots;
mod bullets;
mod radar;
mod translate;
mod worlds;

use serde::{Deserialize, Serialize};

pub use bots::{Bot, Intent};
pub(super) use bots::{accelerate, random_start};
pub use bullets::Bullet;
pub use translate::heading;
pub use worlds::Worlds;

use super::{INACTIVITY_TIME, Setup, ZAP};
use crate::geometry::Point;
use crate::lanes::Real;
use crate::stored::{Every, IN_FLIGHT, Length, TURN};
use crate::{trig, validate};

/// Something that happened in a turn. Bots go by their ids, 1 and 2.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs, reason = "the server's own names")]
pub enum Event {
    Fired { bullet: Bullet },
    BotHitWall { bot: u8 },
    BotHitBot { bot: u8, other: u8, energy: f64, x: f64, y: f64, rammed: bool },
    Scanned { bot: u8, other: u8, energy: f64, x: f64, y: f64, direction: f64, speed: f64 },
    BulletHitWall { bullet: Bullet },
    BulletHitBullet { bullet: Bullet, other: Bullet },
    BulletHitBot { bullet: Bullet, victim: u8, damage: f64, energy: f64 },
    Death { bot: u8 },
}

/// The true state of a Tank Royale round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct World {
    /// The field, and the settings that bots know of.
    pub setup: Setup,
    /// The turns played.
    pub turn: u32,
    /// The two bots.
    pub bots: [Bot; 2],
    /// The turns without a hit after which bots lose energy.
    pub inactivity_time: u32,
    hidden: [bots::Hidden; 2],
    flights: Vec<bullets::Flight>,
    /// The last turn's events but for its scans, which are worked out only when asked for.
    events: Vec<Event>,
    idle: u32,
}

validate!(World as world:
    setup in Setup::check,
    turn in TURN,
    bots in Every(Bot::check),
    // Each is tested against every other in each turn.
    flights in Length(0..=2 * world.setup.longest_flight()),
    events in IN_FLIGHT,
    idle in TURN,
);

impl World {
    /// Starts a round with these bots, in the memory of the last one.
    pub fn start(&mut self, setup: Setup, bots: [Bot; 2]) {
        self.setup = setup;
        self.bots = bots;
        self.hidden = bots.map(bots::Hidden::new);
        self.turn = 0;
        self.idle = 0;
        self.inactivity_time = INACTIVITY_TIME;
        self.flights.clear();
        self.flights.reserve(2 * setup.most_bullets());
        self.events.clear();
        self.events.reserve(crate::duel::Event::ROOM);
    }

    /// Plays one turn. A bot that sends no intent repeats its last.
    pub fn step(&mut self, intents: [Option<Intent>; 2]) {
        self.turn += 1;
        self.events.clear();
        for (index, intent) in intents.into_iter().enumerate() {
            self.hidden[index].intent = intent.unwrap_or(self.hidden[index].intent);
            self.fire_or_cool(index);
        }
        self.move_bots();
        self.move_bullets();

        for (bot, hidden) in self.bots.iter_mut().zip(&mut self.hidden) {
            if self.idle > self.inactivity_time {
                bot.energy -= ZAP;
            }
            if !bot.is_alive() {
                self.events.push(Event::Death { bot: bot.id });
            } else if !bot.is_enabled() {
                hidden.intent.halt();
            }
        }
        self.idle += 1;
    }

    /// Whether a bot has died, or both are disabled and no bullet flies.
    pub fn is_over(&self) -> bool {
        !self.bots.iter().all(Bot::is_alive)
            || (!self.bots.iter().any(Bot::is_enabled) && self.flights.is_empty())
    }

    /// All of the last turn's events, in the order that they happened.
    pub fn events(&self) -> Vec<Event> {
        let is_early = |event: &&Event| {
            matches!(event, Event::Fired { .. } | Event::BotHitWall { .. } | Event::BotHitBot { .. })
        };
        let (early, late) = self.events.split_at(self.events.iter().take_while(is_early).count());
        let scans = (0..2).filter(|&index| self.sees_enemy(index)).map(|index| {
            let (Bot { id: other, x, y, direction, speed, .. }, bot) =
                (self.bots[1 - index], self.bots[index].id);
            Event::Scanned { bot, other, energy: self.hidden[1 - index].shown_energy, x, y, direction, speed }
        });
        early.iter().copied().chain(scans).chain(late.iter().copied()).collect()
    }
}

/// The unit vector along `direction`.
#[inline]
fn along(direction: f64) -> Point {
    let (sine, cosine) = trig::sin_cos(direction.to_radians());
    Point::new(cosine, sine)
}

/// The direction of `way`.
fn direction_of(way: Point) -> f64 {
    wrap(libm::atan2(way.y, way.x).to_degrees())
}

/// `angle` as a direction, in [0, 360).
#[inline]
fn wrap(angle: f64) -> f64 {
    let angle = if angle.abs() < 360.0 { angle } else { angle % 360.0 };
    angle + if angle < 0.0 { 360.0 } else { 0.0 }
}

/// Whether the segment from `from` to `to` touches the disc of a bot at `centre`.
#[inline]
fn touches_bot(from: Point, to: Point, centre: Point) -> bool {
    let way = to - from;
    let share = ((centre - from).dot(way) / way.dot(way)).bounded(0.0, 1.0);
    let miss = from + way * share - centre;
    miss.dot(miss) <= super::HALF_WIDTH * super::HALF_WIDTH
}
