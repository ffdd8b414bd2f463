//! Classic rules that the traces exercise thinly or not at all.

use std::f64::consts::{FRAC_PI_2, PI};

use sidestep_core::duel::rules::classic::{Bullet, BulletState, Order, Robot, World};
use sidestep_core::duel::{Command, Drive, Event, Motion, Setup, Status};
use sidestep_core::geometry::Point;
use sidestep_core::lanes::{Lanes, One};

/// A robot at rest with a cold gun.
fn robot(x: f64, y: f64, heading: f64) -> Status {
    let motion = Motion::new(Point::new(x, y), heading, 0.0);
    Status { motion, energy: 100.0, gun_heading: heading, gun_heat: 0.0, radar_heading: heading }
}

fn world(robots: [Status; 2]) -> World {
    let mut world = World::default();
    world.start(Setup::default(), robots.map(Robot::new));
    world
}

/// Plays a turn in which robot 1 does nothing.
fn step(world: &mut World, command: impl Into<Command>) {
    step_both(world, [command.into(), Command::default()]);
}

fn step_both(world: &mut World, commands: [Command; 2]) {
    world.step(&commands, One::ALL, &mut Order::default());
}

fn oldest_bullet(world: &World) -> Bullet {
    world.bullets(0).next().unwrap()
}

/// Whether each robot lives, and its energy.
fn health(world: &World) -> [(bool, f64); 2] {
    world.robots.each_ref().map(|robot| (robot.alive.any(), robot.status.energy))
}

fn fire(power: f64) -> Command {
    Command { fire: power, ..Command::default() }
}

/// How the one shot of `shooter` ends.
fn fate(shooter: Status, target: Status) -> BulletState {
    let mut world = world([shooter, target]);
    step(&mut world, fire(0.1));
    while oldest_bullet(&world).flies() {
        step(&mut world, Command::default());
    }
    oldest_bullet(&world).state
}

#[test]
fn rounding_in_the_heat_sets_the_turns_between_shots() {
    for (power, turns) in [(0.1, 11), (0.5, 12), (1.0, 13), (1.5, 14), (2.0, 14), (2.5, 15), (3.0, 16)] {
        let mut world =
            world([Status { gun_heat: 3.0, ..robot(100.0, 100.0, PI) }, robot(700.0, 500.0, 0.0)]);
        let shots = [1, 2].map(|shot| {
            while *world.robots[0].shots < shot {
                step(&mut world, fire(power));
            }
            world.turn as u32
        });
        assert_eq!(shots, [31, 31 + turns], "at power {power}");
    }
}

#[test]
fn a_wall_wins_over_a_robot_on_the_same_segment() {
    // The bullet's segment cuts the box's lower left corner, and ends within 3 of the left wall or not.
    let fate_from = |x: f64| fate(robot(x + 15.0, 275.0, -PI / 4.0), robot(x + 18.0, 300.0, 0.0));
    assert_eq!([fate_from(0.0), fate_from(10.0)], [BulletState::HitWall, BulletState::HitRobot]);
}

#[test]
fn the_box_is_rounded_to_single_precision() {
    // Near 512 a single has steps of 6e-5, so the box's left edge lies at 512 for either centre.
    let fate_at = |x: f64, centre: f64| fate(robot(x, 100.0, 0.0), robot(centre, 300.0, 0.0));
    assert_eq!(fate_at(512.000_01, 530.000_02), BulletState::HitRobot);
    assert_eq!(fate_at(511.999_995, 529.999_99), BulletState::HitWall);
}

#[test]
fn a_wall_disables_but_does_not_kill() {
    let mut doomed = Status { energy: 1.0, ..robot(778.0, 300.0, FRAC_PI_2) };
    doomed.motion.velocity = 8.0;
    let mut world = world([doomed, robot(100.0, 100.0, 0.0)]);
    step(&mut world, Drive { speed: 8.0, turn: 0.0 });
    let stopped = world.robots[0].status.motion;
    assert_eq!((stopped.position.x, world.robots[0].status.energy), (782.0, 0.0));

    step(&mut world, Command { drive: Drive { speed: -8.0, turn: 1.0 }, gun_turn: 0.25, ..fire(1.0) });
    let Robot { status, alive, shots, .. } = &world.robots[0];
    assert_eq!(
        (status.motion, status.gun_heading, alive.any(), **shots),
        (stopped, FRAC_PI_2 + 0.25, true, 0)
    );
}

#[test]
fn the_last_of_the_energy_flies_at_the_speed_of_the_least_power_and_can_revive() {
    let mut world = world([Status { energy: 0.05, ..robot(100.0, 100.0, 0.0) }, robot(100.0, 150.0, 0.0)]);
    step(&mut world, fire(3.0));
    let bullet = oldest_bullet(&world);
    assert_eq!((bullet.power, bullet.position.y, world.robots[0].status.energy), (0.05, 119.7, 0.0));

    step(&mut world, Drive { speed: 8.0, turn: 0.0 });
    let status = world.robots[0].status;
    assert_eq!((status.energy, status.motion.velocity), (3.0 * 0.05, 0.0), "revived, but too late to drive");
}

#[test]
fn an_owner_that_died_earlier_in_the_turn_still_gains() {
    let weak = |y, heading| Status { energy: 4.0, ..robot(100.0, y, heading) };
    let mut world = world([weak(100.0, 0.0), weak(136.0, PI)]);
    step_both(&mut world, [fire(0.5); 2]);
    assert_eq!(health(&world), [(true, 3.0), (true, 3.0)]);

    let mut world = self::world([weak(100.0, 0.0), Status { energy: 2.0, ..weak(136.0, PI) }]);
    step_both(&mut world, [fire(0.5); 2]);
    assert_eq!(health(&world), [(true, 3.0), (false, 1.5)]);
}

#[test]
fn the_zap_starts_on_turn_452_and_kills_a_turn_after_it_disables() {
    let mut world = world([Status { energy: 0.25, ..robot(100.0, 100.0, 0.0) }, robot(700.0, 500.0, 0.0)]);
    (0..451).for_each(|_| step(&mut world, Command::default()));
    assert_eq!(world.robots[0].status.energy, 0.25);
    for (energy, alive) in [(0.15, true), (0.0, true), (0.0, false)] {
        step(&mut world, Command::default());
        assert_eq!(health(&world)[0], (alive, energy));
    }
    assert_eq!(world.events[0].of(0), [Event::Death]);
}
