//! Plays a gait.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};
use sidestep_core::duel::rules::{MAX_POWER, MAX_SPEED, MIN_POWER, VELOCITIES};
use sidestep_core::duel::steering::{Orbit, head};
use sidestep_core::duel::{Drive, Event, Percept, Scan, Setup};
use sidestep_core::geometry::{Point, wrap_heading};
use sidestep_core::random::Stream;
use sidestep_core::stored::{Every, near_field};
use sidestep_core::validate;

use super::recipe::{AtWall, Circling, Gait, Move, Path, Turns};
use crate::dodgers::sparring;

/// With less room than this before a wall, it is time to reverse. Stopping from top speed takes half of it.
const WALL_NEAR: f64 = 40.0;
/// It has reached a goal within this distance if it stops there, and within the next if it drives on.
const AT_GOAL: f64 = 4.0;
const NEAR_GOAL: f64 = 30.0;
/// How far before a corner it starts to turn, if it does not stop there.
const CORNER_CUT: f64 = 100.0;
/// The speed of a bullet of middling power, by which it guesses how long one flies.
const USUAL_BULLET_SPEED: f64 = 14.0;
/// How many points a minimum-risk gait compares.
pub(super) const CANDIDATES: usize = 8;

/// What a gait remembers during a round.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct Driver {
    /// 1 for clockwise or ahead, and −1 for the opposite.
    direction: f64,
    /// 1 while its arcs bend right, and −1 while they bend left.
    bend: f64,
    /// The speed that it last drew.
    speed: f64,
    /// The turn in which the present run, swing, pause or stay ends.
    until: u32,
    goal: Option<Point>,
    enemy_energy: f64,
    rng: Stream,
}

validate!(Driver: direction in -1.0..=1.0, bend in -1.0..=1.0, speed in VELOCITIES, goal in Every(near_field));

impl Driver {
    /// One at the start of a round.
    pub fn new(mut rng: Stream) -> Self {
        let [direction, bend] = [(); 2].map(|()| if rng.chance(0.5) { 1.0 } else { -1.0 });
        Self { direction, bend, speed: MAX_SPEED, rng, ..Self::default() }
    }

    /// Makes ready for another gait.
    pub fn drop_plans(&mut self) {
        (self.until, self.goal) = (0, None);
    }

    /// The drive of `gait` for the turn after `percept`, in which a bullet hit it if `is_hit`.
    pub fn decide(&mut self, gait: &Gait, percept: &Percept, enemy: &Scan, is_hit: bool) -> Drive {
        // As in most simple robots, any small drop in the enemy's energy counts as a shot.
        let drop = std::mem::replace(&mut self.enemy_energy, enemy.energy) - enemy.energy;
        let hears_shot = (MIN_POWER - 1e-6..=MAX_POWER + 1e-6).contains(&drop);
        let is_blocked =
            percept.events.iter().any(|event| matches!(event, Event::HitRobot { my_fault: true, .. }));
        let turns_back = is_blocked || (is_hit && gait.flinches);
        self.reverse_if(turns_back);

        let drive = match gait.path {
            Path::Walls { margin, pivots } => self.follow_walls(percept, margin, pivots, turns_back),
            Path::Arcs { turn_rate, swing, at_wall } => self.drive_arcs(percept, turn_rate, swing, at_wall),
            Path::Oscillation { legs, pause, circling } => {
                let sense = beat(legs, pause, percept.turn);
                match circling {
                    Some(circling) => self.circle(percept, enemy, circling, sense, MAX_SPEED),
                    None => straight(percept, self.direction * sense),
                }
            }
            Path::Routine { moves, at_wall } => {
                self.heed_walls(percept, at_wall);
                let Move { speed, turn_rate, .. } = moves.due(percept.turn);
                Drive { speed: self.direction * speed, turn: turn_rate }
            }
            Path::Corners { margin, roam, stay } => self.hide(percept, margin, roam, stay, turns_back),
            Path::StopAndGo { circling, run, reversal } => {
                if hears_shot {
                    self.start_timer(percept, run);
                    self.reverse_by_chance(reversal);
                }
                self.circle(percept, enemy, circling, f64::from(percept.turn < self.until), MAX_SPEED)
            }
            Path::Orbit { circling, flights, shot_reversal, speed_turns } => {
                if let Some(flights) = flights {
                    self.reverse_by_chance(1.0 / (flights * enemy.distance / USUAL_BULLET_SPEED).max(6.0));
                }
                if hears_shot {
                    self.reverse_by_chance(shot_reversal);
                }
                if speed_turns.is_some_and(|turns| self.rng.chance(1.0 / turns)) {
                    self.speed = self.rng.between(0.0, 2.0 * MAX_SPEED).min(MAX_SPEED);
                }
                self.circle(percept, enemy, circling, 1.0, speed_turns.map_or(MAX_SPEED, |_| self.speed))
            }
            Path::Points { reach, margin, pause, pivots } => {
                let stops = pivots || pause != [0, 0];
                if turns_back || self.has_reached(percept, if stops { AT_GOAL } else { NEAR_GOAL }) {
                    self.goal = Some(self.point_nearby(percept, reach, margin));
                    self.start_timer(percept, pause);
                }
                if percept.turn < self.until { Drive::default() } else { self.go_to_goal(percept, pivots) }
            }
            Path::MinimumRisk { reach, distance, sideways, hears_shots } => {
                if turns_back || (hears_shot && hears_shots) || self.has_reached(percept, NEAR_GOAL) {
                    self.goal = self.safest_point(percept, enemy, reach, distance, sideways);
                }
                self.go_to_goal(percept, false)
            }
            Path::Ram { lead } => sparring::ram_with_lead(percept, enemy, lead),
            Path::Mirror(reflection) => sparring::mirror(percept, enemy, reflection),
        };
        Drive { speed: drive.speed.clamp(-gait.top_speed, gait.top_speed), ..drive }
    }

    fn follow_walls(&mut self, percept: &Percept, margin: f64, pivots: bool, turns_back: bool) -> Drive {
        let (track, position) = (Track::new(&percept.setup, margin), percept.me.motion.position);
        self.goal = Some(match self.goal {
            None => track.nearest_edge(position),
            Some(_) if turns_back => track.next_corner(position, self.direction),
            Some(goal) if self.has_reached(percept, if pivots { AT_GOAL } else { CORNER_CUT }) => {
                track.next_corner(goal, self.direction)
            }
            Some(goal) => goal,
        });
        self.go_to_goal(percept, pivots)
    }

    fn drive_arcs(
        &mut self,
        percept: &Percept,
        turn_rate: f64,
        swing: Option<Turns>,
        at_wall: AtWall,
    ) -> Drive {
        if let Some(swing) = swing.filter(|_| percept.turn >= self.until) {
            self.bend = -self.bend;
            self.start_timer(percept, swing);
        }
        self.heed_walls(percept, at_wall);
        Drive { speed: self.direction * MAX_SPEED, turn: self.bend * turn_rate }
    }

    fn heed_walls(&mut self, percept: &Percept, at_wall: AtWall) {
        let me = &percept.me.motion;
        let room = |direction: f64| percept.setup.room(me.position, me.facing * direction);
        self.reverse_if(match at_wall {
            AtWall::Reverse => room(self.direction) < WALL_NEAR.min(room(-self.direction)),
            AtWall::Rebound => percept.events.iter().any(|event| matches!(event, Event::HitWall { .. })),
            AtWall::Scrape => false,
        });
    }

    fn hide(
        &mut self,
        percept: &Percept,
        margin: f64,
        roam: f64,
        stay: Option<u32>,
        turns_back: bool,
    ) -> Drive {
        let track = Track::new(&percept.setup, margin);
        let mut corner = track.nearest_corner(self.goal.unwrap_or(percept.me.motion.position));
        // On its way between two corners, nothing makes it leave and its stay has not begun.
        let is_there =
            self.goal.is_some() && corner.distance(percept.me.motion.position) < 1.5 * roam + NEAR_GOAL;
        let leaves = is_there && (turns_back || (stay.is_some() && percept.turn >= self.until));
        if leaves {
            corner = track.next_corner(corner, self.direction);
        }
        if leaves || !is_there {
            self.until = percept.turn + stay.unwrap_or_default();
        }
        if leaves || self.has_reached(percept, AT_GOAL) {
            let inward = percept.setup.field * 0.5 - corner;
            let [x, y] = [inward.x, inward.y].map(|way| self.rng.between(0.0, roam).copysign(way));
            self.goal = Some(corner + Point::new(x, y));
        }
        self.go_to_goal(percept, false)
    }

    /// Circles the enemy in its direction for a `sense` of 1, and against that for −1. At 0 it stands, side on.
    fn circle(
        &mut self,
        percept: &Percept,
        enemy: &Scan,
        circling: Circling,
        sense: f64,
        speed: f64,
    ) -> Drive {
        let (setup, me) = (&percept.setup, &percept.me.motion);
        let orbit = Orbit { centre: enemy.motion.position, distance: circling.distance, lean: circling.lean };
        if sense == 0.0 {
            return orbit.drive(setup, me, 0.0);
        }
        let direction = self.direction * sense;
        if circling.bounces {
            let [on, back] =
                [direction, -direction].map(|direction| orbit.way_without_walls(me.position, direction));
            if setup.room(me.position, on) > WALL_NEAR {
                return head(setup, me, on, speed);
            }
            // With walls both ways, bouncing would leave it stuck, so it bends along the wall after all.
            if setup.room(me.position, back) > 3.0 * WALL_NEAR {
                self.reverse_if(true);
                return head(setup, me, back, speed);
            }
        }
        head(setup, me, orbit.way(setup, me.position, direction), speed)
    }

    /// The best of a few points nearby. One is risky if it is not at the `distance` that it likes from the enemy, or
    /// if the way there is along the line of fire, or too short to dodge anything.
    fn safest_point(
        &mut self,
        percept: &Percept,
        enemy: &Scan,
        reach: f64,
        distance: f64,
        sideways: f64,
    ) -> Option<Point> {
        let position = percept.me.motion.position;
        let line_of_fire = (position - enemy.motion.position).unit();
        let risk = |point: Point| {
            let (way, range) = (point - position, point.distance(enemy.motion.position).max(1.0));
            let along_line = way.unit().dot(line_of_fire).abs();
            distance / range + range / distance + sideways * along_line + NEAR_GOAL / way.length().max(1.0)
        };
        let points = [(); CANDIDATES].map(|()| self.point_nearby(percept, reach, WALL_NEAR / 2.0));
        points.into_iter().min_by(|&a, &b| risk(a).total_cmp(&risk(b)))
    }

    fn point_nearby(&mut self, percept: &Percept, reach: f64, margin: f64) -> Point {
        let way = Point::along(self.rng.between(0.0, TAU)) * self.rng.between(0.4 * reach, reach);
        let Track { low, high } = Track::new(&percept.setup, margin);
        (percept.me.motion.position + way).limited(low, high)
    }

    /// Whether it is `within` so much of its goal, or has none.
    fn has_reached(&self, percept: &Percept, within: f64) -> bool {
        self.goal.is_none_or(|goal| goal.distance(percept.me.motion.position) < within)
    }

    /// Drives to its goal, and brakes for it. If it `pivots`, it first stops and turns on the spot.
    fn go_to_goal(&self, percept: &Percept, pivots: bool) -> Drive {
        let Some(goal) = self.goal.filter(|_| !self.has_reached(percept, AT_GOAL)) else {
            return Drive::default();
        };
        let me = &percept.me.motion;
        let way = goal - me.position;
        // The speed from which it can just stop there, braking by 2 in each turn.
        let speed = (4.0 * way.length() + 1.0).sqrt() - 1.0;
        let drive = head(&percept.setup, me, way, speed.min(MAX_SPEED));
        if pivots && drive.turn.abs() > 0.1 { Drive { speed: 0.0, ..drive } } else { drive }
    }

    fn start_timer(&mut self, percept: &Percept, [least, most]: Turns) {
        self.until = percept.turn + least + self.rng.below((most - least + 1) as usize) as u32;
    }

    fn reverse_by_chance(&mut self, chance: f64) {
        let reverses = self.rng.chance(chance);
        self.reverse_if(reverses);
    }

    fn reverse_if(&mut self, reverses: bool) {
        if reverses {
            self.direction = -self.direction;
        }
    }
}

/// Which way an oscillator goes in `turn`: 1 on its first leg, −1 on its second, and 0 in the pause after each.
fn beat([there, back]: [u32; 2], pause: u32, turn: u32) -> f64 {
    match turn % (there + back + 2 * pause) {
        phase if phase < there => 1.0,
        phase if (there + pause..there + pause + back).contains(&phase) => -1.0,
        _ => 0.0,
    }
}

/// Drives ahead for a `sense` of 1 and astern for −1, without turning.
fn straight(percept: &Percept, sense: f64) -> Drive {
    let me = &percept.me.motion;
    if sense == 0.0 { Drive::default() } else { head(&percept.setup, me, me.facing * sense, MAX_SPEED) }
}

/// The rectangle that keeps a margin from every wall.
struct Track {
    low: Point,
    high: Point,
}

impl Track {
    fn new(setup: &Setup, margin: f64) -> Self {
        let ((low, high), margin) = (setup.bounds(), Point::new(margin, margin));
        Self { low: low + margin, high: high - margin }
    }

    fn corners(&self) -> [Point; 4] {
        let Self { low, high } = *self;
        [low, Point::new(low.x, high.y), high, Point::new(high.x, low.y)]
    }

    fn nearest_corner(&self, position: Point) -> Point {
        least(self.corners(), |corner| corner.distance(position))
    }

    fn nearest_edge(&self, position: Point) -> Point {
        let (Self { low, high }, Point { x, y }) = (self, position.limited(self.low, self.high));
        let feet = [Point::new(low.x, y), Point::new(high.x, y), Point::new(x, low.y), Point::new(x, high.y)];
        least(feet, |foot| foot.distance(position))
    }

    /// The first corner after `position`: clockwise for a `direction` of 1, and counter-clockwise for −1.
    fn next_corner(&self, position: Point, direction: f64) -> Point {
        let middle = (self.low + self.high) * 0.5;
        // The small angle makes the corner at `position` itself the last.
        least(self.corners(), |corner| {
            wrap_heading(direction * (position - middle).angle_to(corner - middle) - 1e-3)
        })
    }
}

fn least(points: [Point; 4], cost: impl Fn(Point) -> f64) -> Point {
    points.into_iter().fold(points[0], |best, point| if cost(point) < cost(best) { point } else { best })
}
