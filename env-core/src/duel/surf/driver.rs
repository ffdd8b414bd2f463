//! How the dodger drives in a predicted future: [`Orbit::drive`] and [`Rules::advance`] in lanes of `f32`.
//!
//! Those two are the plain twins of this file. Each predicted turn has to wait for the one before it, so the time goes
//! to the longest chain of dependent operations, and two changes shorten that chain:
//!
//! - No heading is formed. A turn is known by its sine, which is a cross product, and the facing vector is rotated by
//!   it. That saves an arctangent, a sine and a cosine.
//! - Positions are measured from the middle of the field. A sign then tells which wall is the nearer on each axis,
//!   and the ways along those two walls can be worked out while the way round the enemy is.

use crate::duel::rules::{MAX_SPEED, Rules};
use crate::duel::steering::{CLEARANCE, Orbit, STICK};
use crate::duel::{Motion, Setup};
use crate::geometry::Point;
use crate::lanes::{Mask, Real};

/// The sine of 0.3, the widest angle by which a braking robot is taken to swing.
const WIDEST_SWING: f64 = 0.295_520_206_661_339_55;

/// Where a robot is, from the middle of the field, and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pose<R: Real = f64> {
    pub position: Point<R>,
    pub facing: Point<R>,
    pub velocity: R,
}

/// A drive whose turn is given by its sine. No turn is more than a right angle, since a robot can drive astern.
#[derive(Clone, Copy, Debug)]
pub(super) struct Steering<R: Real> {
    pub speed: R,
    pub sine: R,
}

/// Drives round an [`Orbit`], within the walls.
#[derive(Clone, Copy, Debug)]
pub(super) struct Driver<R: Real = f64> {
    /// The farthest that a robot's centre can be from the middle of the field, on each axis.
    corner: Point<R>,
    pub centre: Point<R>,
    /// What the lean loses with each unit of distance from the centre.
    lean_rate: R,
    most_lean: R,
}

crate::numbers! {
    Pose { position, facing, velocity }
    Driver { corner, centre, lean_rate, most_lean }
}

impl Pose {
    pub fn new(setup: &Setup, motion: &Motion) -> Self {
        Self {
            position: from_middle(setup, motion.position),
            facing: motion.facing,
            velocity: motion.velocity,
        }
    }
}

impl<R: Real> Pose<R> {
    /// Where a turn of `steering` takes a robot that meets no wall.
    #[inline(always)]
    pub fn after(&self, rules: Rules, steering: Steering<R>) -> Self {
        let velocity = rules.accelerate(self.velocity, steering.speed);
        let sine = steering.sine.limited(small_sine(rules.turn_limit(self.velocity, steering.speed)));
        let squared = sine * sine;
        let cosine = (R::from(1.0) - squared * 0.5) - squared * squared * (squared * 0.0625 + 0.125);
        let facing = self.facing.turned(Point::new(sine, cosine));
        let along = if rules == Rules::Classic { facing } else { self.facing };
        Self { position: self.position + along * velocity, facing, velocity }
    }
}

impl Driver {
    pub fn new(setup: &Setup, orbit: &Orbit) -> Self {
        Self {
            corner: from_middle(setup, setup.bounds().1),
            centre: from_middle(setup, orbit.centre),
            lean_rate: 2.0 / orbit.distance,
            most_lean: orbit.lean,
        }
    }
}

impl<R: Real> Driver<R> {
    /// One turn's steering at top speed: clockwise at 1 and counter-clockwise at −1. At 0 it stops, side on to the centre.
    #[inline(always)]
    pub fn steer(&self, rules: Rules, pose: &Pose<R>, direction: R) -> Steering<R> {
        let (outward, circles) = (pose.position - self.centre, !direction.equals(0.0));
        let mut way = outward.right();
        if circles.any() {
            let lean = (R::from(2.0) - outward.length() * self.lean_rate).limited(self.most_lean);
            way.set_where(circles, way * direction + outward * lean);
            way = way.unit();
            way.set_where(circles, self.smooth(pose.position, way, direction));
        } else {
            way = way.unit();
        }
        self.head(rules, pose, way, R::when(circles, MAX_SPEED))
    }

    /// `pose`, stopped dead at any wall that it has crossed.
    #[inline(always)]
    pub fn confine(&self, pose: Pose<R>) -> Pose<R> {
        Pose {
            position: pose.position.limited(-self.corner, self.corner),
            facing: pose.facing,
            velocity: R::when(self.allows(pose.position), pose.velocity),
        }
    }

    /// Where a robot's centre can be at `position`.
    #[inline(always)]
    pub fn allows(&self, position: Point<R>) -> R::Mask {
        position.x.abs().le(self.corner.x) & position.y.abs().le(self.corner.y)
    }

    /// As [`smooth`](crate::duel::steering::smooth). No field is so small that the stick reaches the farther walls.
    #[inline(always)]
    fn smooth(&self, position: Point<R>, way: Point<R>, direction: R) -> Point<R> {
        let side = Point::new(position.x.sign(), position.y.sign());
        let gap = self.corner - Point::new(position.x.abs(), position.y.abs());
        let stick = side * (STICK + CLEARANCE);

        // The wall at the side is the left or the right one, and the wall at the end is the top or the bottom one.
        let ([into_side, by_side], [into_end, by_end]) = (bend(gap.x, direction), bend(gap.y, direction));
        let along_side = Point::new(into_side, -by_side) * side.x;
        let along_end = Point::new(by_end, into_end) * side.y;
        // Bending away from one wall can lead into the next.
        let off_side = Point::select((along_side.y * stick.y).gt(gap.y), along_end, along_side);
        let off_end = Point::select((along_end.x * stick.x).gt(gap.x), along_side, along_end);

        let (meets_side, meets_end) = ((way.x * stick.x).gt(gap.x), (way.y * stick.y).gt(gap.y));
        // In a corner, the wall that the bend meets last decides.
        let side_decides = meets_side & (!meets_end | (side.x * side.y * direction).gt(0.0));
        Point::select(side_decides, off_side, Point::select(meets_end, off_end, way))
    }

    /// As [`head`](crate::duel::steering::head), for a `way` of length 1.
    #[inline(always)]
    fn head(&self, rules: Rules, pose: &Pose<R>, way: Point<R>, speed: R) -> Steering<R> {
        let Pose { position, facing, velocity } = *pose;
        let gear = facing.dot(way).sign();
        let next = (gear * velocity + 1.0).at_least(1.0);
        let needed = next + rules.braking_distance(next) + 1.0;
        let speed = R::when(self.allows(position + facing * gear * needed), gear * speed);
        let mut sine = facing.cross(way) * gear;

        let brakes = (speed * velocity).le(0.0) & !velocity.equals(0.0);
        if brakes.any() {
            let roll = facing * (velocity * velocity.abs() * 0.25);
            let swing = roll.right() * small_arcsine(sine.limited(WIDEST_SWING));
            let swerves = brakes & self.allows(position + roll) & !self.allows(position + roll + swing);
            sine = R::select(swerves, 0.0, sine);
        }
        Steering { speed, sine }
    }
}

/// The parts into a wall and along it of the unit vector that keeps the stick's tip off a wall that is `gap` away.
#[inline(always)]
fn bend<R: Real>(gap: R, direction: R) -> [R; 2] {
    let into = ((gap - CLEARANCE) * (1.0 / STICK)).limited(1.0);
    [into, direction * (R::from(1.0) - into * into).sqrt()]
}

/// `position` as a [`Pose`] measures it.
pub(super) fn from_middle(setup: &Setup, position: Point) -> Point {
    position - setup.field * 0.5
}

/// The sine of an angle that a robot can turn by in one turn.
#[inline(always)]
pub(super) fn small_sine<R: Real>(angle: R) -> R {
    let squared = angle * angle;
    angle + angle * squared * (squared * (1.0 / 120.0) - 1.0 / 6.0)
}

/// The angle that has this sine. It is within 3e-6 for up to 20°.
#[inline(always)]
pub(super) fn small_arcsine<R: Real>(sine: R) -> R {
    let squared = sine * sine;
    sine + sine * squared * (squared * (squared * (5.0 / 112.0) + 3.0 / 40.0) + 1.0 / 6.0)
}
