//! `champion`, as the opponent of guns that aim by hand.

use sidestep_agents::versus::Versus;
use sidestep_core::duel::games::Order;
use sidestep_core::duel::{Command, Drive, Event, Percept};
use sidestep_core::geometry::{Point, wrap_bearing};
use sidestep_core::{Env, Game};

use crate::common::config;

/// It drives in small circles.
const DRIVE: Drive = Drive { speed: 3.0, turn: 0.12 };

/// What became of a gunner in a battle.
#[derive(Debug, Default)]
struct Fate {
    shots: u32,
    met: u32,
    hits: u32,
    wounds: u32,
}

/// `aim` is given the percept, and the way to `champion`.
fn battle(power: f64, aim: impl Fn(&Percept, Point) -> f64) -> Fate {
    let config = config("opponent=champion episode=battle rounds=6");
    let (mut env, mut fate) = (Env::<Versus>::new(&config, 1), Fate::default());
    while env.end().is_none() {
        let percept = env.game().percept();
        let way = percept.scan.unwrap().motion.position - percept.me.motion.position;
        let gun_turn = wrap_bearing(aim(percept, way) - percept.me.gun_heading);
        let command = Command { gun_turn, fire: power, ..DRIVE.into() };
        env.play_turn(&config, Order::Direct { command, power }, &mut ());
        for event in &env.game().percept().events {
            fate.shots += u32::from(matches!(event, Event::Fired { .. }));
            fate.met += u32::from(matches!(event, Event::BulletHitBullet { .. }));
            fate.hits += u32::from(matches!(event, Event::BulletHit { .. }));
            fate.wounds += u32::from(matches!(event, Event::HitByBullet { .. }));
        }
    }
    fate
}

#[test]
fn it_shoots_down_the_bullets_of_a_gun_that_it_can_foresee() {
    let aims: [fn(&Percept, Point) -> f64; 4] = [
        |_, way| way.bearing(),
        |percept, way| (way - percept.me.motion.step()).bearing(),
        |percept, way| (way - percept.setup.rules.advance(&percept.me.motion, DRIVE).step()).bearing(),
        |_, way| way.bearing() + 0.015,
    ];
    for aim in aims {
        let fate = battle(2.0, aim);
        assert!(fate.shots > 250 && fate.met > fate.shots * 9 / 10 && fate.hits <= 4, "{fate:?}");
    }
}

#[test]
fn it_soon_fights_a_gun_that_it_cannot_foresee() {
    let fate = battle(2.0, |percept, way| way.bearing() + 0.01 * f64::from(percept.turn).sin());
    assert!(fate.met < fate.shots / 5 && fate.hits <= 6 && fate.wounds > 20, "{fate:?}");
}

#[test]
fn it_fights_a_robot_that_would_outlast_the_shield() {
    for power in [0.0, 0.1] {
        let fate = battle(power, |_, way| way.bearing());
        assert!(fate.wounds > 20, "{fate:?}");
    }
}
