//! The duel's world under each rule set.

use super::allowed::{Checked, Each, Length, fields};
use super::sound::{self, COORDINATE, IN_FLIGHT, NUMBER, POWER, TURN, VELOCITY};
use crate::duel::rules::classic::hit_box::HitBox;
use crate::duel::rules::classic::{self, BulletState, Order};
use crate::duel::rules::tank_royale::{self, Bot, Intent, bots, bullets};
use crate::duel::{Event, Setup, Status};
use crate::geometry::Point;

crate::stored! {
    struct ClassicWorld {
        setup: Setup, in sound::setup;
        turn: u32, in TURN;
        robots: [Robot; 2];
        bullets: Vec<classic::Bullet>, in all_bullets(setup);
        events: [Vec<Event>; 2], in Each(IN_FLIGHT);
        order: Order;
        #[serde(default)]
        undrawn: u64;
        inactivity_time: u32;
        idle_pool: f64, in 0.0..=10.0;
        idle: u32, in TURN;
    }

    struct Robot {
        status: Status, in sound::status;
        alive: bool;
        shots: u32, in TURN;
        hit_box: [f32; 2];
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

crate::stored_as!(classic::World => ClassicWorld);

impl From<classic::World> for ClassicWorld {
    fn from(world: classic::World) -> Self {
        Self {
            setup: world.setup(),
            turn: world.turn as u32,
            bullets: world.bullets(0).collect(),
            events: world.events.each_ref().map(|events| events.of(0).to_vec()),
            order: world.order(),
            undrawn: world.undrawn as u64,
            robots: world.robots.map(Robot::from),
            inactivity_time: world.inactivity_time as u32,
            idle_pool: world.idle_pool,
            idle: world.idle as u32,
        }
    }
}

impl From<ClassicWorld> for classic::World {
    fn from(stored: ClassicWorld) -> Self {
        let ClassicWorld {
            setup,
            turn,
            robots,
            bullets,
            events,
            order,
            undrawn,
            inactivity_time,
            idle_pool,
            idle,
        } = stored;
        Self {
            turn: turn.into(),
            robots: robots.map(classic::Robot::from),
            inactivity_time: inactivity_time.into(),
            idle_pool,
            events: events.map(Into::into),
            swapped: order.swapped.into(),
            moved: order.bullets.into(),
            undrawn: undrawn as f64,
            setups: setup.into(),
            idle: idle.into(),
            bullets: bullets.into_iter().collect(),
            // The next turn starts by clearing whatever these stand for.
            struck: false.into(),
            spent: true.into(),
        }
    }
}

impl From<classic::Robot> for Robot {
    fn from(robot: classic::Robot) -> Self {
        let classic::Robot {
            status,
            alive,
            shots,
            hit_box: HitBox { low },
            swept_from,
            stirred,
            stalled,
            jammed,
            overkill: _,
        } = robot;
        let [alive, stirred, stalled, jammed] = [alive, stirred, stalled, jammed].map(bool::from);
        Self {
            status,
            alive,
            shots: *shots,
            hit_box: [low.x as f32, low.y as f32],
            swept_from,
            stirred,
            stalled,
            jammed,
        }
    }
}

impl From<Robot> for classic::Robot {
    fn from(
        Robot { status, alive, shots, hit_box: [x, y], swept_from, stirred, stalled, jammed }: Robot,
    ) -> Self {
        let [alive, stirred, stalled, jammed] = [alive, stirred, stalled, jammed].map(Into::into);
        let hit_box = HitBox { low: Point::new(x.into(), y.into()) };
        Self {
            status,
            alive,
            shots: shots.into(),
            hit_box,
            swept_from,
            stirred,
            stalled,
            jammed,
            overkill: Default::default(),
        }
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
