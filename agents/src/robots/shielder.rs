//! Shooting bullets down.
//!
//! Against a robot that stands still, most guns fire exactly head-on. The shielder then knows the bullet's
//! line, and meets it with one of the least power. The enemy runs out of energy first.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::rules::{MIN_POWER, bullet_speed};
use sidestep_core::duel::steering::head;
use sidestep_core::duel::{Command, Drive, Event, Percept, Tracker, Wave};
use sidestep_core::geometry::{Point, wrap_bearing};

/// It gives up once this many more bullets have hit it than it has shot down.
const PATIENCE: i32 = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct Shield {
    pub tracker: Tracker,
    /// The offset of the last bullet that it found, which it expects of the next.
    offset: f64,
    /// The bullets that have hit it in this battle, less those that it has shot down.
    failures: i32,
    /// Whether its gun has been turned to meet a bullet.
    is_laid: bool,
}

sidestep_core::validate!(Shield: failures in -1000..=i32::MAX);

impl Shield {
    /// Its command, unless shielding has failed or the enemy has nothing left to fire.
    pub fn decide(&mut self, percept: &Percept) -> Option<Command> {
        self.tracker.update(percept);
        for event in &percept.events {
            match event {
                Event::HitByBullet { .. } => self.failures = self.failures.saturating_add(1),
                Event::BulletHitBullet { .. } if self.failures < PATIENCE => {
                    self.failures = (self.failures - 1).max(-PATIENCE)
                }
                _ => {}
            }
        }
        self.offset = self.tracker.ended().iter().find_map(|ended| ended.found).unwrap_or(self.offset);
        let enemy = percept.scan.filter(|_| self.failures < PATIENCE)?;
        if enemy.energy < 2.0 * MIN_POWER && self.tracker.waves().is_empty() && !self.is_laid {
            return None;
        }

        let (setup, me) = (&percept.setup, &percept.me);
        let fire = if std::mem::take(&mut self.is_laid) { MIN_POWER } else { 0.0 };
        let mut drive = head(setup, &me.motion, (enemy.motion.position - me.motion.position).right(), 0.0);
        let mut heading = enemy.bearing;
        if let Some(wave) = self.tracker.new_wave() {
            // Bullets on one line never cross, so it steps aside, and toward the middle of the field.
            let gear = 1f64.copysign(me.motion.facing.dot(setup.field * 0.5 - me.motion.position));
            drive = Drive { speed: gear, turn: 0.0 };
            let muzzle = setup.rules.advance(&me.motion, drive).position;
            let line = Point::along(wave.axis.bearing() + self.offset);
            let (radius, _) = meeting(wave, muzzle, percept.turn + 2);
            heading = (wave.origin + line * radius - muzzle).bearing();
            self.is_laid = true;
        }
        Some(Command { drive, gun_turn: wrap_bearing(heading - me.gun_heading), radar_turn: 0.0, fire })
    }
}

/// How far from its origin the bullet of `wave` passes one from `muzzle`, which is fired in the turn `fired`. With that
/// comes the way that both cover in the turn of their passing, which is negative if it is too late.
pub(super) fn meeting(wave: &Wave, muzzle: Point, fired: u32) -> (f64, f64) {
    let (distance, speed) = (wave.origin.distance(muzzle), bullet_speed(MIN_POWER));
    let start = wave.radius(fired - 1);
    let whole_turns = ((distance - start) / (wave.speed + speed)).floor().max(0.0);
    let (theirs, ours) = (start + whole_turns * wave.speed, distance - whole_turns * speed);
    // What both will cover in the turn after those.
    let (near, far) = (theirs.max(ours - speed), ours.min(theirs + wave.speed));
    (0.5 * (near + far), far - near)
}
