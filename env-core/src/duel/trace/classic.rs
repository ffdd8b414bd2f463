//! The trace format of classic Robocode.

mod transcript;

use serde::{Deserialize, Serialize};

pub(super) use transcript::Observed;
pub use transcript::Transcript;

use super::round::{Format, Line, Playable, check_length};
use super::{BulletView, FORMAT, Frame, Notes, RobotView, TraceError};
use crate::duel::rules::MAX_SPEED;
use crate::duel::rules::classic::{self, BulletState, World};
use crate::duel::{self, Drive, Motion, Percept, Rules, Setup, Sighting, Status};
use crate::geometry::{Point, wrap_bearing};
use crate::lanes::{Lanes, One};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Header {
    format: u64,
    engine: String,
    #[serde(flatten)]
    notes: Notes,
    width: serde_json::Number,
    height: serde_json::Number,
    gun_cooling_rate: f64,
    inactivity_time: u32,
    wall_damage: Option<bool>,
    #[serde(default)]
    idle_pool: f64,
    pub turns: usize,
    robots: [Robot; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Inputs {
    commands: [Command; 2],
    order: Order,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Results {
    robots: [Robot; 2],
    bullets: Vec<Bullet>,
    events: [Vec<Event>; 2],
    scans: [Option<Scan>; 2],
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Command {
    drive: i8,
    max_velocity: f64,
    body_turn: f64,
    gun_turn: f64,
    radar_turn: f64,
    fire: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Order {
    robots: [usize; 2],
    bullets: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Robot {
    x: f64,
    y: f64,
    heading: f64,
    velocity: f64,
    energy: f64,
    gun_heading: f64,
    gun_heat: f64,
    radar_heading: f64,
    alive: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Bullet {
    id: u32,
    owner: usize,
    x: f64,
    y: f64,
    heading: f64,
    power: f64,
    state: BulletState,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[rustfmt::skip]
enum Event {
    BulletMissed(Seen),
    BulletHitBullet {
        #[serde(flatten)] own: Seen,
        other: u32, other_x: f64, other_y: f64, other_heading: f64, other_power: f64,
    },
    BulletHit { #[serde(flatten)] own: Seen, energy: f64 },
    HitRobot { bearing: f64, energy: f64, my_fault: bool },
    HitWall { bearing: f64 },
    HitByBullet { #[serde(flatten)] theirs: Seen, bearing: f64 },
    Death,
}

/// A bullet in an event.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Seen {
    bullet: u32,
    x: f64,
    y: f64,
    heading: f64,
    power: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Scan {
    seen_turn: u32,
    energy: f64,
    distance: f64,
    bearing: f64,
    heading: f64,
    velocity: f64,
}

impl Header {
    /// The header of the round that `world` is about to play.
    pub fn new(world: &World, notes: Notes) -> Self {
        let Setup { field, gun_cooling_rate, wall_damage, .. } = world.setup();
        Self {
            format: FORMAT,
            engine: "1.9.3.9".into(),
            notes,
            width: (field.x as u32).into(),
            height: (field.y as u32).into(),
            gun_cooling_rate,
            inactivity_time: world.inactivity_time as u32,
            wall_damage: Some(wall_damage),
            idle_pool: world.idle_pool,
            turns: 0,
            robots: world.robots.each_ref().map(Robot::from),
        }
    }
}

impl Inputs {
    pub fn new(commands: &[duel::Command; 2], order: &classic::Order) -> Self {
        let commands = commands.map(|duel::Command { drive, gun_turn, radar_turn, fire }| Command {
            drive: i8::from(drive.speed > 0.0) - i8::from(drive.speed < 0.0),
            max_velocity: drive.speed.abs(),
            body_turn: drive.turn,
            gun_turn,
            radar_turn,
            fire,
        });
        Self { commands, order: Order { robots: order.robots(), bullets: order.bullets.clone() } }
    }
}

impl Playable for Header {
    type World = World;

    fn start(&self) -> World {
        let mut world = World::default();
        world.start(self.setup(), self.robots.map(classic::Robot::from));
        world.inactivity_time = self.inactivity_time.into();
        world.idle_pool = self.idle_pool;
        world
    }

    fn play(world: &mut World, Inputs { commands, order }: &Inputs) -> Line<Self> {
        let mut order = classic::Order { swapped: order.robots[0] == 1, bullets: order.bullets.clone() };
        world.step(&commands.map(duel::Command::from), One::ALL, &mut order);
        // An order that is not of the bullets in flight gave way to oldest first, and so diverges.
        let ids: Vec<_> = world.bullets(0).map(|bullet| bullet.id).collect();
        let order =
            Order { robots: order.robots(), bullets: if order.lists(&ids) { order.bullets } else { ids } };
        let scan = |robot: usize| {
            world.scan(robot).map(|duel::Scan { motion, energy, distance, bearing }| Scan {
                seen_turn: world.turn as u32,
                energy,
                distance,
                bearing: wrap_bearing(bearing - world.robots[robot].status.motion.heading),
                heading: motion.heading,
                velocity: motion.velocity,
            })
        };
        let results = Results {
            robots: world.robots.each_ref().map(Robot::from),
            bullets: world.bullets(0).map(Bullet::from).collect(),
            events: world
                .events
                .each_ref()
                .map(|events| events.of(0).iter().filter_map(Event::new).collect()),
            scans: [0, 1].map(scan),
        };
        Line {
            turn: world.turn as u32,
            inputs: Inputs { commands: *commands, order },
            results,
            belief: None,
            second_belief: None,
        }
    }

    /// With the scans of the real radar, gaps and all.
    fn tell(world: &World, percepts: &mut [Percept; 2]) {
        world.tell(percepts);
        for (robot, percept) in percepts.iter_mut().enumerate() {
            percept.scan = world.scan(robot);
        }
    }
}

impl Format for Header {
    type Inputs = Inputs;
    type Results = Results;

    fn setup(&self) -> Setup {
        let [x, y] = [&self.width, &self.height].map(|side| side.as_f64().unwrap_or(0.0));
        let wall_damage = self.wall_damage.unwrap_or(true);
        Setup {
            rules: Rules::Classic,
            field: Point::new(x, y),
            gun_cooling_rate: self.gun_cooling_rate,
            wall_damage,
        }
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn check(&self, lines: &[Line<Self>]) -> Result<(), TraceError> {
        check_length(lines.len(), self.turns)
    }

    fn robots(&self) -> [RobotView; 2] {
        self.robots.map(RobotView::from)
    }

    fn frame(results: &Results, last: &Frame) -> Frame {
        let in_state = |state| {
            results.bullets.iter().filter(|bullet| bullet.state == state).map(BulletView::from).collect()
        };
        let is_new = |bullet: &BulletView| last.bullets.iter().all(|old| old.id != bullet.id);
        let at_origin =
            |bullet: BulletView| BulletView { position: last.robots[bullet.owner].position, ..bullet };
        let count = |is_counted: fn(&&Event) -> bool| {
            results.events.each_ref().map(|events| events.iter().filter(is_counted).count() as u32)
        };
        Frame {
            robots: results.robots.map(RobotView::from),
            bullets: in_state(BulletState::Moving),
            shots: results.bullets.iter().map(BulletView::from).filter(is_new).map(at_origin).collect(),
            hits: in_state(BulletState::HitRobot),
            collisions: count(|event| matches!(event, Event::HitRobot { .. })),
            hit_wall: count(|event| matches!(event, Event::HitWall { .. })).map(|walls| walls > 0),
            ..Frame::default()
        }
    }
}

impl From<Command> for duel::Command {
    fn from(Command { drive, max_velocity, body_turn, gun_turn, radar_turn, fire }: Command) -> Self {
        let drive = Drive { speed: f64::from(drive) * max_velocity.min(MAX_SPEED), turn: body_turn };
        Self { drive, gun_turn, radar_turn, fire }
    }
}

impl Robot {
    fn status(self) -> Status {
        let Self { x, y, heading, velocity, energy, gun_heading, gun_heat, radar_heading, alive: _ } = self;
        let motion = Motion::new(Point::new(x, y), heading, velocity);
        Status { motion, energy, gun_heading, gun_heat, radar_heading }
    }
}

impl From<&classic::Robot> for Robot {
    fn from(robot: &classic::Robot) -> Self {
        let Status { motion, energy, gun_heading, gun_heat, radar_heading } = robot.status;
        let Motion { position: Point { x, y }, heading, velocity, .. } = motion;
        let alive = robot.alive.into();
        Self { x, y, heading, velocity, energy, gun_heading, gun_heat, radar_heading, alive }
    }
}

impl From<Robot> for classic::Robot {
    fn from(recorded: Robot) -> Self {
        let mut robot = Self::new(recorded.status());
        robot.alive = recorded.alive.into();
        robot
    }
}

impl From<Robot> for RobotView {
    fn from(robot: Robot) -> Self {
        Self::new(robot.status(), robot.alive)
    }
}

impl From<classic::Bullet> for Bullet {
    fn from(bullet: classic::Bullet) -> Self {
        let classic::Bullet { id, state, position: Point { x, y }, heading, power, .. } = bullet;
        Self { id, owner: bullet.owner(), x, y, heading, power, state }
    }
}

impl From<&Bullet> for BulletView {
    fn from(&Bullet { id, owner, x, y, heading, power, .. }: &Bullet) -> Self {
        Self { id, owner: owner.min(1), position: Point::new(x, y), heading, power }
    }
}

impl From<Sighting> for Seen {
    fn from(Sighting { id, position: Point { x, y }, heading, power }: Sighting) -> Self {
        Self { bullet: id, x, y, heading, power }
    }
}

impl Event {
    /// A shot is no event in this engine.
    fn new(event: &duel::Event) -> Option<Self> {
        Some(match *event {
            duel::Event::Fired { .. } => return None,
            duel::Event::BulletMissed { bullet } => Self::BulletMissed(bullet.into()),
            duel::Event::BulletHitBullet { bullet, other } => Self::BulletHitBullet {
                own: bullet.into(),
                other: other.id,
                other_x: other.position.x,
                other_y: other.position.y,
                other_heading: other.heading,
                other_power: other.power,
            },
            duel::Event::BulletHit { bullet, energy } => Self::BulletHit { own: bullet.into(), energy },
            duel::Event::HitRobot { bearing, energy, my_fault } => {
                Self::HitRobot { bearing, energy, my_fault }
            }
            duel::Event::HitWall { bearing } => Self::HitWall { bearing },
            duel::Event::HitByBullet { bullet, bearing } => {
                Self::HitByBullet { theirs: bullet.into(), bearing }
            }
            duel::Event::Death => Self::Death,
        })
    }
}
