//! The duel's world under each rule set.

use super::allowed::{Checked, Each, Length, fields};
use super::sound::{self, COORDINATE, IN_FLIGHT, NUMBER, POWER, TURN, VELOCITY};
use crate::duel::rules::classic::hit_box::HitBox;
use crate::duel::rules::classic::{self, BulletState, Order};
use crate::duel::rules::tank_royale::{self, Bot, Intent, bots, bullets};
use crate::duel::{Event, Setup, Status};
use crate::geometry::Point;

crate::stored! {
    struct ClassicWorld for classic::World {
        setup: Setup, in sound::setup;
        turn: u32, in TURN;
        robots: [classic::Robot; 2];
        bullets: Vec<classic::Bullet>, in all_bullets(setup);
        events: [Vec<Event>; 2], in Each(IN_FLIGHT);
        order: Order;
        inactivity_time: u32;
        idle_pool: f64, in NUMBER;
        idle: u32, in TURN;
    }

    struct Robot for classic::Robot {
        status: Status, in sound::status;
        alive: bool;
        shots: u32, in TURN;
        hit_box: HitBox;
        swept_from: f64;
        stirred: bool;
        stalled: bool;
        jammed: bool;
    }

    struct Bullet for classic::Bullet {
        id: u32;
        state: BulletState;
        position: Point, in sound::place;
        step: Point, in sound::within(*sound::BULLET_SPEED.end());
        heading: f64;
        power: f64, in POWER;
        previous: Point;
    }

    struct TankRoyaleWorld for tank_royale::World {
        setup: Setup, in sound::setup;
        turn: u32, in TURN;
        bots: [Bot; 2], in Each(bot);
        inactivity_time: u32;
        hidden: [bots::Hidden; 2];
        flights: Vec<bullets::Flight>, in all_bullets(setup);
        events: Vec<tank_royale::Event>, in IN_FLIGHT;
        idle: u32, in TURN;
    }

    struct Hidden for bots::Hidden {
        intent: Intent;
        facing: Point, in sound::way;
        shown_energy: f64, in NUMBER;
        scanning: bool;
        wall: Option<Point>;
        shots: u32, in TURN;
    }

    struct Flight for bullets::Flight {
        bullet: tank_royale::Bullet, in shot;
        origin: Point, in sound::place;
        way: Point, in sound::way;
        age: f64, in NUMBER;
        ahead: Point, in sound::place;
        spent: bool;
    }
}

/// Each is tested against every other in each turn.
fn all_bullets(setup: &Setup) -> Length {
    Length(0..=2 * setup.longest_flight())
}

fn bot(bot: &Bot) -> Checked {
    fields!(
        bot: x in COORDINATE, y in COORDINATE, direction in NUMBER, speed in VELOCITY, energy in NUMBER,
        gun_heat in NUMBER,
    )
}

fn shot(bullet: &tank_royale::Bullet) -> Checked {
    fields!(bullet: x in COORDINATE, y in COORDINATE, power in POWER)
}
