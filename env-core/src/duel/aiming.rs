//! Where to aim at a target that keeps its course. Guns fire these aims, and dodgers lay them on their waves.

use super::rules::Walls;
use super::{Setup, Target};
use crate::geometry::Point;
use crate::lanes::Real;

/// The offset at which a bullet meets a target that keeps its velocity, or stops at a wall.
#[inline(always)]
pub fn linear(setup: &Setup, target: &Target, speed: f64) -> f64 {
    linear_in_lanes(&setup.walls(), target, speed)
}

/// The same in each lane.
#[inline(always)]
pub(super) fn linear_in_lanes<R: Real>(walls: &Walls<R>, target: &Target<R>, speed: R) -> R {
    // The first k at which k·speed reaches |way + k·step|, without taking the steps.
    let (way, step) = (target.motion.position - target.gun, target.motion.step());
    let (closing, outward) = (speed * speed - step.dot(step), way.dot(step));
    let meeting = (outward + (outward * outward + closing * way.dot(way)).sqrt()) / closing;
    let turns = meeting.at_most(walls.steps_left(target.motion.position, step));
    let steps = turns.abs().whole_part().copysign(turns) + 1.0;
    way.angle_to(walls.inside(target.motion.position + step * steps) - target.gun)
}

/// The same for a target that also keeps turning as it last did.
#[inline]
pub fn circular(setup: &Setup, target: &Target, speed: f64) -> f64 {
    if target.turn_rate == 0.0 || target.motion.velocity == 0.0 {
        return linear(setup, target, speed);
    }
    let (turn, (low, high)) = (Point::along(target.turn_rate), setup.bounds());
    let (low, high, way) = (low - target.gun, high - target.gun, target.motion.position - target.gun);
    let (mut at, mut step, mut flown) = (way, target.motion.step(), 0.0);
    while (flown * flown < at.dot(at))
        & (at.x >= low.x)
        & (at.x <= high.x)
        & (at.y >= low.y)
        & (at.y <= high.y)
    {
        at += step;
        step = step.turned(turn);
        flown += speed;
    }
    way.angle_to(at.limited(low, high))
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;
    use crate::duel::Motion;
    use crate::random::{Key, Purpose};

    /// The definition, step by step.
    fn stepped(setup: &Setup, target: &Target, speed: f64, turn_rate: f64) -> f64 {
        let (mut at, mut heading, mut steps) = (target.motion.position, target.motion.heading, 0.0);
        while steps * speed < target.gun.distance(at) {
            at += Point::along(heading) * target.motion.velocity;
            heading += turn_rate;
            steps += 1.0;
            if setup.inside(at) != at {
                at = setup.inside(at);
                break;
            }
        }
        target.axis().angle_to(at - target.gun)
    }

    #[test]
    fn the_short_cuts_aim_as_the_definitions_do() {
        let (setup, mut rng) = (Setup::default(), Key::default().stream(Purpose::Start));
        for _ in 0..20_000 {
            let [gun, at] = [(); 2].map(|()| Point::new(rng.between(18.0, 782.0), rng.between(18.0, 582.0)));
            let motion = Motion::new(at, rng.between(0.0, 6.2), rng.below(17) as f64 - 8.0);
            let mut target = Target::new(gun, motion, (at - gun).bearing(), gun.distance(at));
            target.turn_rate = rng.between(-0.1, 0.1);
            let speed = rng.between(11.0, 19.7);
            assert!((linear(&setup, &target, speed) - stepped(&setup, &target, speed, 0.0)).abs() < 1e-9);
            let turning = stepped(&setup, &target, speed, target.turn_rate);
            assert!((circular(&setup, &target, speed) - turning).abs() < 1e-9);
        }
    }

    #[test]
    fn a_target_that_drives_along_a_wall_that_it_touches_is_led() {
        let (setup, gun) = (Setup::default(), Point::new(400.0, 300.0));
        let aim = |at: Point, heading: f64| {
            let motion = Motion::new(at, heading, 8.0);
            circular(&setup, &Target::new(gun, motion, (at - gun).bearing(), gun.distance(at)), 11.0)
        };
        for (quarters, (x, y)) in (0..).zip([(18.0, 300.0), (400.0, 582.0), (782.0, 300.0), (400.0, 18.0)]) {
            let at = Point::new(x, y);
            for heading in [quarters, (quarters + 2) % 4].map(|quarters| f64::from(quarters) * FRAC_PI_2) {
                let (touching, beside) = (aim(at, heading), aim(at + (gun - at).unit() * 0.01, heading));
                assert!((touching - beside).abs() < 1e-3 && touching.abs() > 0.5, "{touching} and {beside}");
            }
        }
    }
}
