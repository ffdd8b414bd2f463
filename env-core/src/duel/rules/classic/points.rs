//! Robocode's points.

use super::{Bullet, BulletState, World};
use crate::duel::Event;
use crate::duel::rules::{COLLISION_DAMAGE, bullet_bonus, bullet_damage};

/// For outliving the enemy, and then for being the last alive.
const SURVIVAL: f64 = 50.0 + 10.0;
/// For each collision that a robot causes.
const RAM: f64 = 2.0 * COLLISION_DAMAGE;
/// The shares of all the damage dealt that a kill adds.
const BULLET_KILL: f64 = 0.2;
const RAM_KILL: f64 = 0.3;

/// Counts both robots' points through one round.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Points {
    pub(crate) points: [f64; 2],
    /// The damage that each has dealt.
    pub(crate) dealt: [f64; 2],
    /// Each one's energy, as far as the turn has been counted.
    pub(crate) energy: [f64; 2],
}

impl Points {
    /// No points, in a round that starts as `world` stands.
    pub fn new(world: &World) -> Self {
        Self { energy: energies(world), ..Self::default() }
    }

    /// Each robot's so far.
    pub fn each(&self) -> [f64; 2] {
        self.points
    }

    /// Adds the turn that `world` has just played. That of the first death is the last to count.
    #[inline]
    pub fn count(&mut self, world: &World) {
        if world.events.iter().any(|events| !events.is_empty()) {
            self.count_events(world);
        }
        self.energy = energies(world);
    }

    fn count_events(&mut self, world: &World) {
        for (robot, events) in world.events.iter().enumerate() {
            if let Some(Event::Fired { bullet }) = events.first() {
                self.energy[robot] -= bullet.power;
            }
        }
        // A hit counts for no more than its victim has left, which depends on who hit first.
        let mut hits: Vec<&Bullet> =
            world.bullets.iter().filter(|bullet| bullet.state == BulletState::HitRobot).collect();
        hits.sort_by_key(|bullet| world.order.bullets.iter().position(|&id| id == bullet.id));
        for bullet in hits {
            self.count_hit(world, bullet);
        }

        for (robot, events) in world.events.iter().enumerate() {
            for event in events {
                if let Event::HitRobot { my_fault: true, energy, .. } = *event {
                    self.deal(robot, COLLISION_DAMAGE, RAM, (energy == 0.0).then_some(RAM_KILL));
                }
            }
            if world.robots[robot].alive && !world.robots[1 - robot].alive {
                self.points[robot] += SURVIVAL;
            }
        }
    }

    fn count_hit(&mut self, world: &World, hit: &Bullet) {
        let (owner, victim) = (hit.owner(), 1 - hit.owner());
        let is_kill =
            |event: &Event| matches!(event, Event::BulletHit { bullet, energy: 0.0 } if bullet.id == hit.id);
        let kills = world.events[owner].iter().any(is_kill);
        let damage = bullet_damage(hit.power).min(self.energy[victim]);
        self.deal(owner, damage, damage, kills.then_some(BULLET_KILL));
        self.energy[victim] -= damage;
        self.energy[owner] += bullet_bonus(hit.power);
    }

    fn deal(&mut self, robot: usize, damage: f64, points: f64, kill: Option<f64>) {
        self.dealt[robot] += damage;
        self.points[robot] += points + kill.map_or(0.0, |share| share * self.dealt[robot]);
    }
}

fn energies(world: &World) -> [f64; 2] {
    world.robots.each_ref().map(|robot| robot.status.energy)
}
