//! Firing, and what bullets meet: a wall, the enemy, or one of its bullets.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::World;
use crate::duel::rules::{MAX_POWER, MIN_POWER, bullet_bonus, bullet_damage, bullet_speed, shot_heat};
use crate::duel::{Event, Sighting};
use crate::geometry::{Point, bounded, wrap_bearing};

/// A bullet ends this near a wall.
const WALL_MARGIN: f64 = 3.0;

/// Whether a bullet still flies, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the engine's own names")]
pub enum BulletState {
    Moving,
    HitRobot,
    HitBullet,
    HitWall,
}

/// A bullet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bullet {
    /// Robot r's k-th shot has the id 2k + r.
    pub id: u32,
    /// Whether it still flies.
    pub state: BulletState,
    /// Where it is.
    pub position: Point,
    /// How far it flies in a turn.
    pub step: Point,
    /// Which way it flies.
    pub heading: f64,
    /// Its power.
    pub power: f64,
    /// Where its most recent segment starts.
    pub(crate) previous: Point,
}

impl Bullet {
    /// The robot that fired it.
    #[inline]
    pub fn owner(&self) -> usize {
        (self.id % 2) as usize
    }

    /// Whether it is in flight.
    #[inline]
    pub fn flies(&self) -> bool {
        self.state == BulletState::Moving
    }

    fn sighting(&self) -> Sighting {
        Sighting { id: self.id, position: self.position, heading: self.heading, power: self.power }
    }

    /// Parallel segments, and a new bullet's empty one, divide by zero and so never cross.
    fn crosses(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.position - self.previous, other.position - other.previous);
        let (gap, skew) = (other.previous - self.previous, mine.cross(theirs));
        [gap.cross(theirs) / skew, gap.cross(mine) / skew].iter().all(|share| (0.0..=1.0).contains(share))
    }
}

impl World {
    #[inline]
    pub(super) fn fire(&mut self, owner: usize, request: f64) {
        let me = &self.robots[owner].status;
        if request != 0.0 && me.gun_heat == 0.0 && me.energy != 0.0 {
            self.launch(owner, request);
        }
    }

    #[inline(never)]
    fn launch(&mut self, owner: usize, request: f64) {
        let robot = &mut self.robots[owner];
        let me = robot.status;
        let power = bounded(request, MIN_POWER, MAX_POWER).min(me.energy);
        let bullet = Bullet {
            id: 2 * robot.shots + owner as u32,
            state: BulletState::Moving,
            position: me.motion.position,
            previous: me.motion.position,
            step: Point::along(me.gun_heading) * bullet_speed(power),
            heading: me.gun_heading,
            power,
        };
        robot.shots += 1;
        robot.status.gun_heat = shot_heat(power);
        self.spend(owner, power);
        self.events[owner].push(Event::Fired { bullet: bullet.sighting() });
        self.bullets.push(bullet);
    }

    #[inline(always)]
    pub(super) fn move_bullets(&mut self) {
        for place in 0..self.bullets.len() {
            let index = match self.order.bullets.get(place) {
                Some(&id) => self.bullets.iter().position(|bullet| bullet.id == id),
                None => Some(place),
            };
            if let Some(index) = index.filter(|&index| self.bullets[index].flies()) {
                self.move_bullet(index);
            }
        }
    }

    #[inline(always)]
    fn move_bullet(&mut self, index: usize) {
        let bullet = &mut self.bullets[index];
        bullet.previous = bullet.position;
        bullet.position += bullet.step;
        let (at, field, enemy) = (bullet.position, self.setup.field, &self.robots[1 - bullet.owner()]);

        let outside = |at: f64, size: f64| (at - WALL_MARGIN <= 0.0) | (at + WALL_MARGIN >= size);
        if outside(at.x, field.x) | outside(at.y, field.y) {
            bullet.state = BulletState::HitWall;
            self.events[bullet.owner()].push(Event::BulletMissed { bullet: bullet.sighting() });
        } else if enemy.hit_box.touches(bullet.previous, at) && enemy.alive {
            self.hit_robot(index);
        } else if enemy.shots > 0 {
            let bullet = &self.bullets[index];
            let meets =
                |other: &Bullet| other.owner() != bullet.owner() && other.flies() && bullet.crosses(other);
            if let Some(other) = self.bullets.iter().position(meets) {
                self.hit_bullet(index, other);
            }
        }
    }

    #[cold]
    fn hit_robot(&mut self, index: usize) {
        let (bullet, owner) = (self.bullets[index].sighting(), self.bullets[index].owner());
        let victim = 1 - owner;
        self.spend(victim, bullet_damage(bullet.power));
        let hit = self.robots[victim];
        if hit.status.energy == 0.0 {
            self.kill(victim);
        }
        self.robots[owner].gain(bullet_bonus(bullet.power));

        let bearing = wrap_bearing(bullet.heading + PI - hit.status.motion.heading);
        self.events[victim].push(Event::HitByBullet { bullet, bearing });
        self.events[owner].push(Event::BulletHit { bullet, energy: hit.status.energy });

        let bullet = &mut self.bullets[index];
        bullet.state = BulletState::HitRobot;
        if hit.hit_box.contains(bullet.previous) {
            bullet.position = bullet.previous;
        }
    }

    #[cold]
    fn hit_bullet(&mut self, first: usize, second: usize) {
        for index in [first, second] {
            let bullet = &mut self.bullets[index];
            bullet.state = BulletState::HitBullet;
            bullet.position = bullet.previous;
        }
        for (mine, theirs) in [(first, second), (second, first)] {
            let (bullet, other) = (self.bullets[mine].sighting(), self.bullets[theirs].sighting());
            self.events[self.bullets[mine].owner()].push(Event::BulletHitBullet { bullet, other });
        }
    }
}
