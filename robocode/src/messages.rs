//! What the bridge says, a line of JSON at a time. It waits for an answer to each.

use serde::Deserialize;
use sidestep_core::duel::{self, Event, Motion, Percept, Setup, Status};
use sidestep_core::geometry::Point;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// The engine is between battles.
    Ready(About),
    /// A Java robot does not load.
    Unplayable(String),
    /// A puppet asks for its command.
    Percept(PuppetPercept),
    /// A round of a league begins.
    Start(Snapshot),
    /// A turn has ended.
    Snapshot(Snapshot),
    /// A round of the rumble has ended.
    Round(Totals),
    /// A robot holds up the turn.
    Hung { seat: usize, seconds: u32 },
    /// The battle cannot be played.
    Refused(String),
}

#[derive(Default, Deserialize)]
pub struct About {
    pub version: String,
    /// The time that a robot has for a turn.
    pub turn_nanos: u64,
}

/// What the engine told a puppet.
#[derive(Deserialize)]
pub struct PuppetPercept {
    pub seat: usize,
    round: u32,
    turn: u32,
    position: Point,
    heading: f64,
    velocity: f64,
    energy: f64,
    gun_heading: f64,
    gun_heat: f64,
    radar_heading: f64,
    scan: Option<Scan>,
    events: Vec<Event>,
}

#[derive(Deserialize)]
struct Scan {
    /// From the robot's own heading.
    bearing: f64,
    distance: f64,
    heading: f64,
    velocity: f64,
    energy: f64,
}

/// The truth at the end of a turn.
#[derive(Deserialize)]
pub struct Snapshot {
    pub round: u32,
    pub robots: [Robot; 2],
    /// Those in flight, and for some turns those that have ended.
    pub bullets: Vec<Bullet>,
}

#[derive(Deserialize)]
pub struct Robot {
    pub position: Point,
    pub heading: f64,
    pub velocity: f64,
    pub energy: f64,
    pub gun_heading: f64,
    pub gun_heat: f64,
    pub radar_heading: f64,
    pub state: RobotState,
    pub crashed: bool,
    /// In this round.
    pub points: f64,
    /// That which its bullets did in this round, up to the energy that the enemy had left.
    pub damage: f64,
    /// What it printed in this turn, or the engine printed for it.
    pub console: String,
}

/// The sums over the rounds of a battle so far.
#[derive(Deserialize)]
pub struct Totals {
    pub turns: u64,
    pub robots: [Total; 2],
    /// If the battle is recorded: the start of the last round, and each turn until it was decided.
    pub snapshots: Vec<Snapshot>,
}

#[derive(Deserialize)]
pub struct Total {
    pub points: f64,
    pub wins: u32,
    pub survival_points: f64,
    /// That which its bullets did.
    pub damage: f64,
    pub skipped_turns: u64,
    /// The trouble on its console, if it crashed in the last round.
    pub crash: Option<String>,
    /// Whether the engine has banned it, as it does one that cannot start or tries to leave the sandbox.
    pub banned: bool,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum RobotState {
    Active,
    HitWall,
    HitRobot,
    Dead,
}

#[derive(Deserialize)]
pub struct Bullet {
    /// Its number among its owner's.
    pub id: u32,
    pub owner: usize,
    pub state: BulletState,
    pub position: Point,
    pub heading: f64,
    pub power: f64,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum BulletState {
    #[serde(alias = "FIRED")]
    Moving,
    HitVictim,
    HitBullet,
    HitWall,
}

impl About {
    /// What results call the engine.
    pub fn name(&self) -> String {
        format!("robocode {}", self.version)
    }
}

impl PuppetPercept {
    pub fn into_percept(self, setup: Setup) -> Percept {
        let Self { round, turn, position, heading, energy, gun_heading, gun_heat, radar_heading, .. } = self;
        let motion = Motion::new(position, heading, self.velocity);
        let scan = self.scan.map(|scan| {
            let enemy = position + Point::along(heading + scan.bearing) * scan.distance;
            duel::Scan::new(position, Motion::new(enemy, scan.heading, scan.velocity), scan.energy)
        });
        let me = Status { motion, energy, gun_heading, gun_heat, radar_heading };
        Percept { setup, round, turn, me, scan, events: self.events }
    }
}
