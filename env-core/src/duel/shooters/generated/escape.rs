//! How far round a wave the target can get, which is the scale of its guess factors.

use serde::{Deserialize, Serialize};

use crate::duel::rules::{MAX_SPEED, escape_angle};
use crate::duel::shooters::votes::HALF_PROFILE;
use crate::duel::{Setup, Target};
use crate::geometry::Point;
use crate::lanes::Real;

/// The angles of the guess factors 1 and −1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Escape {
    /// 1 if the target was going clockwise, and −1 if not.
    pub direction: f32,
    /// How far it can get that way, in radians.
    pub ahead: f32,
    /// How far the other way.
    pub astern: f32,
}

impl Escape {
    /// As if the target were at top speed either way, and there were no walls.
    pub fn crude(target: &Target, speed: f64) -> Self {
        let angle = escape_angle(speed) as f32;
        Self { direction: target.direction as f32, ahead: angle, astern: angle }
    }

    /// Allowing for the walls, and for the time that it takes to speed up or turn round.
    pub fn precise(setup: &Setup, target: &Target, speed: f64) -> Self {
        // A target with no room to move still has a width.
        let least = HALF_PROFILE / target.distance.at_least(HALF_PROFILE);
        let velocity = target.motion.velocity.abs();
        let sides = [1.0, -1.0];
        let ways = sides.map(|side| way_out(target, side * target.direction));
        let lags = sides.map(|side| lag(side * velocity));

        // The bullet's flight decides how far the target gets, and that the flight. A few rounds settle both. They
        // are long chains of roots and quotients, so the CPU is given the two sides to work on together.
        let mut ends = [target.motion.position; 2];
        for _ in 0..3 {
            for side in 0..2 {
                let turns = target.gun.distance(ends[side]) / speed;
                let run = (MAX_SPEED * turns - lags[side]).at_least(0.0);
                ends[side] = along_walls(setup, target.motion.position, ways[side], run);
            }
        }
        let [ahead, astern] = [0, 1].map(|side| {
            let angle = target.axis().angle_to(ends[side] - target.gun);
            (sides[side] * target.direction * angle).at_least(least) as f32
        });
        Self { direction: target.direction as f32, ahead, astern }
    }

    /// The guess factor of a clockwise `offset`.
    pub fn factor(self, offset: f64) -> f32 {
        let angle = offset as f32 * self.direction;
        angle / if angle < 0.0 { self.astern } else { self.ahead }
    }

    /// The clockwise offset of a guess `factor`.
    pub fn offset(self, factor: f32) -> f64 {
        f64::from(factor * self.direction * if factor < 0.0 { self.astern } else { self.ahead })
    }
}

/// The unit vector along which `target` flees in `direction`.
#[inline(always)]
fn way_out(target: &Target, direction: f64) -> Point {
    // The widest angle is reached by going straight across. A slight slant turns it inward at a wall.
    (target.axis().right() * direction - target.axis() * 0.05).unit()
}

/// How far a robot at `velocity` falls behind one at top speed. It gains 1 a turn, and brakes by 2.
fn lag(velocity: f64) -> f64 {
    let lacking = MAX_SPEED - velocity.at_least(0.0);
    let braking_turns = -velocity.at_most(0.0) / 2.0;
    lacking * (lacking - 1.0).at_least(0.0) / 2.0 + braking_turns * (MAX_SPEED + braking_turns - 1.0)
}

/// The end of a straight `run` from `start`, along `way` or as near to that as the walls allow.
#[inline(always)]
fn along_walls(setup: &Setup, start: Point, way: Point, run: f64) -> Point {
    let free = start + way * run;
    let stopped = setup.inside(free);
    let gone = stopped - start;
    let rest = |gone: f64, way: f64| (run * run - gone * gone).at_least(0.0).sqrt().copysign(way);
    if stopped.x != free.x {
        setup.inside(start + Point::new(gone.x, rest(gone.x, way.y)))
    } else if stopped.y != free.y {
        setup.inside(start + Point::new(rest(gone.y, way.x), gone.y))
    } else {
        free
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;
    use crate::duel::{Motion, Rules};

    #[test]
    fn the_lag_is_that_of_the_rules() {
        for start in [-8.0, -6.0, -2.0, 0.0, 1.0, 5.0, 8.0] {
            let mut velocity = start;
            let mut behind = 0.0;
            for _ in 0..20 {
                velocity = Rules::Classic.accelerate(velocity, MAX_SPEED);
                behind += MAX_SPEED - velocity;
            }
            assert!((lag(start) - behind).abs() < 1e-9, "from {start}: {} against {behind}", lag(start));
        }
    }

    #[test]
    fn turning_round_and_walls_narrow_the_precise_angle() {
        let heading_east_at = |x: f64| {
            let motion = Motion::new(Point::new(x, 500.0), FRAC_PI_2, MAX_SPEED);
            Escape::precise(&Setup::default(), &Target::new(Point::new(x, 100.0), motion, 0.0, 400.0), 14.0)
        };
        let crude = escape_angle(14.0) as f32;
        let (open, cornered) = (heading_east_at(400.0), heading_east_at(740.0));
        assert!((open.ahead - crude).abs() < 0.01, "{open:?}");
        assert!((0.6 * crude..0.8 * crude).contains(&open.astern), "{open:?}");
        assert!(cornered.ahead < 0.5 * crude, "{cornered:?}");
        for factor in [-1.0, -0.3, 0.0, 0.8] {
            assert!((cornered.factor(cornered.offset(factor)) - factor).abs() < 1e-6);
        }
    }
}
