//! Firing, and what bullets meet: a wall, another bullet, or the enemy.

use serde::{Deserialize, Serialize};

use super::{Event, World, along, direction_of, touches_bot};
use crate::duel::rules::{
    self, MAX_POWER, MIN_POWER, POWERS, bullet_bonus, bullet_damage, bullet_speed, cool, shot_heat,
};
use crate::geometry::Point;
use crate::stored::{COORDINATE, NUMBER, near_field, unit_vector};
use crate::{check_fields, validate};

/// Bullets whose segments end farther apart than this are not tested against each other.
const NEAR: f64 = 39.4;

/// A bullet, as the server reports it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the server's own names")]
pub struct Bullet {
    pub id: u32,
    pub owner: u8,
    pub power: f64,
    pub direction: f64,
    pub x: f64,
    pub y: f64,
}

impl Bullet {
    /// Where it is.
    #[inline]
    pub fn position(&self) -> Point {
        Point::new(self.x, self.y)
    }

    /// The index of the bot that fired it, 0 or 1.
    #[inline]
    pub fn owner_index(&self) -> usize {
        usize::from(self.owner == 2)
    }
}

/// A bullet and its path, on which every point is worked out afresh from the origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct Flight {
    pub bullet: Bullet,
    pub origin: Point,
    pub way: Point,
    pub age: f64,
    /// Where it will be in the next turn. Hits are tested on the segment from here to there.
    pub ahead: Point,
    pub spent: bool,
}

validate!(Flight:
    bullet in |bullet: &Bullet| check_fields!(bullet: x in COORDINATE, y in COORDINATE, power in POWERS),
    origin in near_field,
    way in unit_vector,
    age in NUMBER,
    ahead in near_field,
);

impl Flight {
    #[inline]
    fn advance(&mut self) {
        self.bullet.x = self.ahead.x;
        self.bullet.y = self.ahead.y;
        self.age += 1.0;
        self.ahead = self.origin + self.way * (bullet_speed(self.bullet.power) * (self.age + 1.0));
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        let apart = other.ahead - self.ahead;
        if apart.dot(apart) > NEAR * NEAR {
            return false;
        }
        let (from, other_from) = (self.bullet.position(), other.bullet.position());
        let (mine, theirs, gap) = (self.ahead - from, other.ahead - other_from, other_from - from);
        let skew = mine.cross(theirs);
        if skew != 0.0 {
            return [gap.cross(theirs) / skew, gap.cross(mine) / skew]
                .iter()
                .all(|share| (0.0..=1.0).contains(share));
        }
        let (start, end) = (gap.dot(mine), (gap + theirs).dot(mine));
        gap.cross(mine) == 0.0 && start.max(end) >= 0.0 && start.min(end) <= mine.dot(mine)
    }
}

impl World {
    /// The bullets in flight, oldest first.
    pub fn bullets(&self) -> impl Iterator<Item = Bullet> {
        self.flights.iter().map(|flight| flight.bullet)
    }

    /// Those of the bot with index `owner`, in the duel's terms.
    #[inline]
    pub(in crate::duel) fn flights(&self, owner: usize) -> impl Iterator<Item = rules::Flight> {
        let owned = self.flights.iter().filter(move |flight| flight.bullet.owner_index() == owner);
        owned.map(|Flight { bullet, way, .. }| rules::Flight {
            position: bullet.position(),
            step: *way * bullet_speed(bullet.power),
            power: bullet.power,
        })
    }

    /// How many shots the bot with this index has fired.
    pub fn shots_fired(&self, index: usize) -> u32 {
        self.hidden[index].shots
    }

    #[inline]
    pub(super) fn fire_or_cool(&mut self, index: usize) {
        let (bot, intent) = (self.bots[index], self.hidden[index].intent);
        if !(bot.gun_heat == 0.0 && intent.firepower >= MIN_POWER && bot.energy > intent.firepower) {
            self.bots[index].gun_heat = cool(bot.gun_heat, self.setup.gun_cooling_rate);
            return;
        }
        // Nobody has moved since the last turn's scan, so it can still be asked for.
        let assisted =
            intent.fire_assist && bot.gun_direction == bot.radar_direction && self.sees_enemy(index);
        let origin = bot.position();
        let direction =
            if assisted { direction_of(self.bots[1 - index].position() - origin) } else { bot.gun_direction };

        self.hidden[index].shots += 1;
        let (id, power, way) =
            (self.hidden[0].shots + self.hidden[1].shots, intent.firepower.min(MAX_POWER), along(direction));
        let bullet = Bullet { id, owner: bot.id, power, direction, x: bot.x, y: bot.y };
        let ahead = origin + way * bullet_speed(power);
        self.flights.push(Flight { bullet, origin, way, age: 0.0, ahead, spent: false });
        self.events.push(Event::Fired { bullet });
        // A request above the top power is charged in full.
        self.bots[index].energy -= intent.firepower;
        self.bots[index].gun_heat = shot_heat(power);
    }

    #[inline]
    pub(super) fn move_bullets(&mut self) {
        let field = self.setup.field;
        self.flights.retain_mut(|flight| {
            flight.advance();
            let bullet = flight.bullet;
            let flies = bullet.x > 0.0 && bullet.y > 0.0 && bullet.x < field.x && bullet.y < field.y;
            if !flies {
                self.events.push(Event::BulletHitWall { bullet });
            }
            flies
        });

        // All contacts are found before any bullet is removed, so one bullet can make several.
        for older in 0..self.flights.len() {
            for newer in older + 1..self.flights.len() {
                if self.flights[older].meets(&self.flights[newer]) {
                    self.flights[older].spent = true;
                    self.flights[newer].spent = true;
                    let (bullet, other) = (self.flights[older].bullet, self.flights[newer].bullet);
                    self.events.push(Event::BulletHitBullet { bullet, other });
                }
            }
        }
        for flight in &mut self.flights {
            let (bullet, owner) = (flight.bullet, flight.bullet.owner_index());
            let victim = &mut self.bots[1 - owner];
            if touches_bot(bullet.position(), flight.ahead, victim.position()) {
                let damage = bullet_damage(bullet.power);
                victim.energy -= damage;
                self.events.push(Event::BulletHitBot {
                    bullet,
                    victim: victim.id,
                    damage,
                    energy: victim.energy,
                });
                self.bots[owner].energy += bullet_bonus(bullet.power);
                flight.spent = true;
                self.idle = 0;
            }
        }
        self.flights.retain(|flight| !flight.spent);
    }
}
