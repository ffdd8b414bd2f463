//! A classic world as it is stored, which is not in columns.

use serde::{Deserialize, Serialize};

use super::hit_box::HitBox;
use super::{Bullet, Order, Robot, World};
use crate::duel::{Event, Setup, Status};
use crate::geometry::Point;
use crate::lanes::{Each, LaneSet};
use crate::stored::{Every, IN_FLIGHT, Length, TURN};
use crate::{stored_as, validate};

stored_as!(World => StoredWorld);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
struct StoredWorld {
    setup: Setup,
    turn: u32,
    robots: [StoredRobot; 2],
    bullets: Vec<Bullet>,
    events: [Vec<Event>; 2],
    order: Order,
    #[serde(default)]
    undrawn: u64,
    inactivity_time: u32,
    idle_pool: f64,
    idle: u32,
}

validate!(StoredWorld as world:
    setup in Setup::check,
    turn in TURN,
    // Each is tested against every other in each turn.
    bullets in Length(0..=2 * world.setup.longest_flight()),
    events in Every(IN_FLIGHT),
    idle_pool in 0.0..=10.0,
    idle in TURN,
);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
struct StoredRobot {
    status: Status,
    alive: LaneSet,
    shots: u32,
    hit_box: [f32; 2],
    swept_from: f64,
    stirred: LaneSet,
    stalled: LaneSet,
    jammed: LaneSet,
}

validate!(StoredRobot: status in Status::check, shots in TURN);

impl From<World> for StoredWorld {
    fn from(world: World) -> Self {
        Self {
            setup: world.setup(),
            turn: world.turn as u32,
            bullets: world.bullets(0).collect(),
            events: world.events.each_ref().map(|events| events.of(0).to_vec()),
            order: world.order(),
            undrawn: world.undrawn as u64,
            robots: world.robots.map(StoredRobot::from),
            inactivity_time: world.inactivity_time as u32,
            idle_pool: world.idle_pool,
            idle: world.idle as u32,
        }
    }
}

impl From<StoredWorld> for World {
    fn from(stored: StoredWorld) -> Self {
        Self {
            turn: stored.turn.into(),
            robots: stored.robots.map(Robot::from),
            inactivity_time: stored.inactivity_time.into(),
            idle_pool: stored.idle_pool,
            events: stored.events.map(Into::into),
            swapped: stored.order.swapped.into(),
            moved: stored.order.bullets.into(),
            undrawn: stored.undrawn as f64,
            setups: stored.setup.into(),
            idle: stored.idle.into(),
            bullets: stored.bullets.into_iter().collect(),
            // The next turn starts by clearing whatever these stand for.
            struck: false.into(),
            spent: true.into(),
        }
    }
}

impl From<Robot> for StoredRobot {
    fn from(robot: Robot) -> Self {
        let Robot { status, alive, shots, hit_box, swept_from, stirred, stalled, jammed, overkill: _ } =
            robot;
        let hit_box = [hit_box.low.x as f32, hit_box.low.y as f32];
        Self { status, alive, shots: *shots, hit_box, swept_from, stirred, stalled, jammed }
    }
}

impl From<StoredRobot> for Robot {
    fn from(stored: StoredRobot) -> Self {
        let StoredRobot { status, alive, shots, hit_box: [x, y], swept_from, stirred, stalled, jammed } =
            stored;
        let hit_box = HitBox { low: Point::new(x.into(), y.into()) };
        let (shots, overkill) = (shots.into(), Each::default());
        Self { status, alive, shots, hit_box, swept_from, stirred, stalled, jammed, overkill }
    }
}
