//! A match in shapes.

use super::{DODGER, Referee, SHOOTER};
use crate::duel::rules::HALF_WIDTH;
use crate::duel::{Belief, BelievedWave, Rules};
use crate::geometry::Point;
use crate::scene::{self, Colour, Scene, Shape};

/// Robocode's usual speed.
pub(super) const TURNS_PER_SECOND: u32 = 30;

const FRONT: Colour = [156, 165, 182];
const DANGER: Colour = [176, 64, 84];

/// The straight pieces that make the curve of a front.
const PIECES: usize = 32;
/// How far behind a front its worst danger reaches.
const DANGER_DEPTH: f64 = 30.0;

/// The robots and their bullets.
pub(super) fn scene(referee: &Referee) -> Scene {
    let setup = referee.percept(DODGER).setup;
    let flip = |point: Point| Point::new(point.x, setup.field.y - point.y);
    let mut shapes = Vec::new();
    for (robot, colour, bullets) in
        [(DODGER, scene::DODGER, scene::DODGER), (SHOOTER, scene::SHOOTER, scene::BULLET)]
    {
        let status = referee.world().status(robot);
        let (centre, half) = (flip(status.motion.position), Point::new(HALF_WIDTH, HALF_WIDTH));
        let body = match setup.rules {
            Rules::Classic => Shape::Rectangle { low: centre - half, high: centre + half },
            Rules::TankRoyale => Shape::disc(centre, HALF_WIDTH),
        };
        let pointer = if robot == SHOOTER { Point::along(status.gun_heading) } else { status.motion.facing };
        let tip = flip(status.motion.position + pointer * (1.5 * HALF_WIDTH));
        shapes
            .extend([(body, colour), (Shape::Stroke { from: centre, to: tip, radius: 2.0 }, scene::BULLET)]);
        let flights = referee.world().flights(robot);
        shapes
            .extend(flights.map(|bullet| (Shape::disc(flip(bullet.position), 2.0 + bullet.power), bullets)));
    }
    Scene { size: setup.field, shapes }
}

/// Each wave's front across its escape angle, and behind it a comb whose teeth are its danger.
/// What lies outside the `field` is left out.
pub(super) fn waves(belief: &Belief, field: Point) -> Vec<(Shape, Colour)> {
    let is_inside = |point: Point| (0.0..=field.x).contains(&point.x) && (0.0..=field.y).contains(&point.y);
    let flip = |point: Point| Point::new(point.x, field.y - point.y);
    let mut shapes = Vec::new();
    let mut line = |from: Point, to: Point, colour: Colour| {
        if is_inside(from) && is_inside(to) {
            shapes.push((Shape::Stroke { from: flip(from), to: flip(to), radius: 1.25 }, colour));
        }
    };
    for wave in &belief.waves {
        let depth = DANGER_DEPTH.min(wave.radius / 4.0);
        for (tooth, &danger) in wave.danger.iter().enumerate().filter(|&(_, &danger)| danger > 0.0) {
            let share = tooth as f64 / (wave.danger.len() - 1) as f64;
            line(point(wave, share, 0.0), point(wave, share, depth * f64::from(danger)), DANGER);
        }
        for piece in 0..PIECES {
            let [from, to] = [piece, piece + 1].map(|end| point(wave, end as f64 / PIECES as f64, 0.0));
            line(from, to, FRONT);
        }
    }
    shapes
}

/// The point that lies a `share` of the way across the front of `wave`, and some way `behind` it.
fn point(wave: &BelievedWave, share: f64, behind: f64) -> Point {
    let heading = wave.bearing + wave.escape_angle * (2.0 * share - 1.0);
    wave.origin + Point::along(heading) * (wave.radius - behind)
}
