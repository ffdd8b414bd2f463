//! The `scan` observation: the percept, scaled, and nothing worked out from it.

use crate::duel::rules::{MAX_POWER, MAX_SPEED, START_ENERGY, START_HEAT};
use crate::duel::{Event, Percept};
use crate::fields::{Signed, Unit};

crate::observation! {
    /// Angles to and of the enemy are measured from the dodger's heading.
    pub(super) struct ScanView {
        x: Signed,
        y: Signed,
        heading_sin: Signed,
        heading_cos: Signed,
        velocity: Signed,
        energy: Unit,
        gun_heat: Unit,
        distance: Unit,
        bearing_sin: Signed,
        bearing_cos: Signed,
        enemy_heading_sin: Signed,
        enemy_heading_cos: Signed,
        enemy_velocity: Signed,
        enemy_energy: Unit,
        enemy_energy_change: Signed,
        hit_by_power: Unit,
        bullet_hit_power: Unit,
        hit_wall: Unit,
        hit_robot: Unit,
    }
}

/// What has happened since the last observation, so that a frame skip hides no shot.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Recent {
    pub frame_skip: u32,
    pub turns_left: u32,
    pub enemy_energy: Option<f64>,
    pub enemy_energy_change: f64,
    pub hit_by_power: f64,
    pub bullet_hit_power: f64,
    pub hit_wall: bool,
    pub hit_robot: bool,
}

impl Recent {
    pub fn new(frame_skip: u32) -> Self {
        Self { frame_skip, ..Self::default() }
    }

    #[inline(always)]
    pub fn see(&mut self, percept: &Percept) {
        if percept.turn > 0 {
            if self.turns_left == 0 {
                *self = Self {
                    turns_left: self.frame_skip,
                    enemy_energy: self.enemy_energy,
                    ..Self::new(self.frame_skip)
                };
            }
            self.turns_left = self.turns_left.saturating_sub(1);
        }
        if let Some(scan) = &percept.scan {
            self.enemy_energy_change +=
                scan.energy - self.enemy_energy.replace(scan.energy).unwrap_or(scan.energy);
        }
        for event in &percept.events {
            match event {
                Event::HitByBullet { bullet, .. } => self.hit_by_power += bullet.power,
                Event::BulletHit { bullet, .. } => self.bullet_hit_power += bullet.power,
                Event::HitWall { .. } => self.hit_wall = true,
                Event::HitRobot { .. } => self.hit_robot = true,
                _ => {}
            }
        }
    }

    #[inline(always)]
    pub(super) fn view(&self, percept: &Percept) -> ScanView {
        let (me, field, enemy) = (&percept.me, percept.setup.field, percept.scan.unwrap_or_default());
        let facing = me.motion.facing;
        let way = (enemy.motion.position - me.motion.position) * (1.0 / enemy.distance.max(1.0));
        ScanView {
            x: (2.0 * me.motion.position.x / field.x - 1.0).into(),
            y: (2.0 * me.motion.position.y / field.y - 1.0).into(),
            heading_sin: facing.x.into(),
            heading_cos: facing.y.into(),
            velocity: (me.motion.velocity / MAX_SPEED).into(),
            energy: (me.energy * (0.5 / START_ENERGY)).into(),
            gun_heat: (me.gun_heat * (1.0 / START_HEAT)).into(),
            distance: (enemy.distance / field.length()).into(),
            bearing_sin: facing.cross(way).into(),
            bearing_cos: facing.dot(way).into(),
            enemy_heading_sin: facing.cross(enemy.motion.facing).into(),
            enemy_heading_cos: facing.dot(enemy.motion.facing).into(),
            enemy_velocity: (enemy.motion.velocity / MAX_SPEED).into(),
            enemy_energy: (enemy.energy * (0.5 / START_ENERGY)).into(),
            // A shot at top power is −1/3, and the 9 that its hit gives back is 1.
            enemy_energy_change: (self.enemy_energy_change * (1.0 / 9.0)).into(),
            hit_by_power: (self.hit_by_power * (1.0 / MAX_POWER)).into(),
            bullet_hit_power: (self.bullet_hit_power * (1.0 / MAX_POWER)).into(),
            hit_wall: self.hit_wall.into(),
            hit_robot: self.hit_robot.into(),
        }
    }
}
