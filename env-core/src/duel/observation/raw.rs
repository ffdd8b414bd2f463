//! The percept in the game's own units, for those who build an observation of their own.

use crate::duel::{Event, Percept};

macro_rules! raw_fields {
    (|$percept:ident, $scan:ident| $($name:literal: $value:expr,)+) => {
        pub(crate) const RAW_FIELDS: &[&str] = &[$($name),+];

        pub(crate) fn write_raw($percept: &Percept, out: &mut [f64]) {
            let $scan = $percept.scan.unwrap_or_default();
            out.copy_from_slice(&[$($value),+]);
        }
    };
}

raw_fields! { |percept, scan|
    "round": percept.round.into(),
    "turn": percept.turn.into(),
    "x": percept.me.motion.position.x,
    "y": percept.me.motion.position.y,
    "heading": percept.me.motion.heading,
    "velocity": percept.me.motion.velocity,
    "energy": percept.me.energy,
    "gun_heading": percept.me.gun_heading,
    "gun_heat": percept.me.gun_heat,
    "enemy_x": scan.motion.position.x,
    "enemy_y": scan.motion.position.y,
    "enemy_heading": scan.motion.heading,
    "enemy_velocity": scan.motion.velocity,
    "enemy_energy": scan.energy,
    "enemy_distance": scan.distance,
    "enemy_bearing": scan.bearing,
    "hit_by_power": total(percept, |event| if let Event::HitByBullet { bullet, .. } = event { bullet.power } else { 0.0 }),
    "hit_by_heading": percept.events.iter().fold(0.0, |last, event| {
        if let Event::HitByBullet { bullet, .. } = event { bullet.heading } else { last }
    }),
    "bullet_hit_power": total(percept, |event| if let Event::BulletHit { bullet, .. } = event { bullet.power } else { 0.0 }),
    "wall_hits": total(percept, |event| f64::from(matches!(event, Event::HitWall { .. }))),
    "collisions": total(percept, |event| f64::from(matches!(event, Event::HitRobot { .. }))),
}

fn total(percept: &Percept, value: impl Fn(&Event) -> f64) -> f64 {
    percept.events.iter().fold(0.0, |sum, event| sum + value(event))
}
