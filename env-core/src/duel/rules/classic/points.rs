//! Robocode's points.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Bullet, BulletState, World};
use crate::duel::Event;
use crate::duel::rules::{COLLISION_DAMAGE, bullet_bonus, bullet_damage};
use crate::lanes::{Lanes, One};
use crate::stored::{Every, NUMBER};

/// For outliving the enemy, and then for being the last alive.
const SURVIVAL: f64 = 50.0 + 10.0;
/// For each collision that a robot causes.
const RAM: f64 = 2.0 * COLLISION_DAMAGE;
/// The shares of all the damage dealt that a kill adds.
const BULLET_KILL: f64 = 0.2;
const RAM_KILL: f64 = 0.3;

/// Counts both robots' points through one round, in each lane.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(
    remote = "Self",
    bound(serialize = "L::Double: Serialize", deserialize = "L::Double: Deserialize<'de>")
)]
pub struct Points<L: Lanes = One> {
    points: [L::Double; 2],
    /// The damage that each has dealt.
    dealt: [L::Double; 2],
    /// Each one's energy as the last turn ended.
    energy: [L::Double; 2],
}

crate::validate!(Points: points in Every(NUMBER), dealt in Every(NUMBER), energy in Every(NUMBER));
crate::columns!(Points { ; points, dealt, energy });

impl Points {
    /// No points, in a round that starts as `world` stands.
    pub fn new(world: &World) -> Self {
        Self { energy: world.robots.each_ref().map(|robot| robot.status.energy), ..Self::default() }
    }

    fn count_events<L: Lanes>(&mut self, world: &World<L>, lane: usize) {
        let events = world.events.each_ref().map(|events| events.of(lane));
        for (robot, events) in events.into_iter().enumerate() {
            if let Some(Event::Fired { bullet }) = events.first() {
                self.energy[robot] -= bullet.power;
            }
        }
        // A hit counts for no more than its victim has left, which depends on who hit first.
        let mut hits: SmallVec<[Bullet; 2]> =
            world.bullets(lane).filter(|bullet| bullet.state == BulletState::HitRobot).collect();
        hits.sort_by_key(|hit| world.moved.of(lane).iter().position(|&id| id == hit.id));
        hits.iter().for_each(|hit| self.count_hit(events[hit.owner()], hit));

        for (robot, events) in events.into_iter().enumerate() {
            for event in events {
                if let Event::HitRobot { my_fault: true, energy, .. } = *event {
                    self.deal(robot, COLLISION_DAMAGE, RAM, (energy == 0.0).then_some(RAM_KILL));
                }
            }
            if (world.robots[robot].alive - world.robots[1 - robot].alive).has(lane) {
                self.points[robot] += SURVIVAL;
            }
        }
    }

    /// `events` are those of the bullet's owner.
    fn count_hit(&mut self, events: &[Event], hit: &Bullet) {
        let (owner, victim) = (hit.owner(), 1 - hit.owner());
        let is_kill =
            |event: &Event| matches!(event, Event::BulletHit { bullet, energy: 0.0 } if bullet.id == hit.id);
        let damage = bullet_damage(hit.power).min(self.energy[victim]);
        self.deal(owner, damage, damage, events.iter().any(is_kill).then_some(BULLET_KILL));
        self.energy[victim] -= damage;
        self.energy[owner] += bullet_bonus(hit.power);
    }

    fn deal(&mut self, robot: usize, damage: f64, points: f64, kill: Option<f64>) {
        self.dealt[robot] += damage;
        self.points[robot] += points + kill.map_or(0.0, |share| share * self.dealt[robot]);
    }
}

impl<L: Lanes> Points<L> {
    /// Each robot's so far.
    #[inline(always)]
    pub fn each(&self) -> [L::Double; 2] {
        self.points
    }

    /// Adds the turn that `world` has just played. That of the first death is the last to count.
    #[inline(always)]
    pub fn count(&mut self, world: &World<L>) {
        for lane in world.struck {
            let mut one = Points::default();
            self.swap_lane(lane, &mut one);
            one.count_events(world, lane);
            self.swap_lane(lane, &mut one);
        }
        for (energy, robot) in self.energy.iter_mut().zip(&world.robots) {
            *energy = robot.status.energy;
        }
    }
}
