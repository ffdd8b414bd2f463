//! A match in shapes.

use super::{DODGER, Referee, SHOOTER};
use crate::duel::rules::HALF_WIDTH;
use crate::duel::{Belief, BelievedWave, Rules};
use crate::geometry::Point;
use crate::scene::{self, Canvas, Colour, Scene, Shape};

/// Robocode's usual speed.
pub(super) const TURNS_PER_SECOND: u32 = 30;

const FRONT: Colour = [156, 165, 182];
const DANGER: Colour = [176, 64, 84];

/// Half the width of a wave's lines.
const WAVE_RADIUS: f64 = 1.25;
/// The most straight pieces that make the curve of a front, and the pixels by which they may stray from it.
const MOST_PIECES: usize = 64;
const STRAY: f64 = 0.15;
/// How far behind a front its worst danger reaches.
const DANGER_DEPTH: f64 = 30.0;

/// The robots and their bullets.
pub(super) fn scene(referee: &Referee) -> Scene {
    let setup = referee.percept(DODGER).setup;
    let mut shapes = Vec::new();
    for (robot, colour, bullets) in
        [(DODGER, scene::DODGER, scene::DODGER), (SHOOTER, scene::SHOOTER, scene::BULLET)]
    {
        let status = referee.world().status(robot);
        let centre = status.motion.position;
        let body = match setup.rules {
            Rules::Classic => Shape::Square { centre, radius: HALF_WIDTH },
            Rules::TankRoyale => Shape::disc(centre, HALF_WIDTH),
        };
        let pointer = if robot == SHOOTER { Point::along(status.gun_heading) } else { status.motion.facing };
        let tip = centre + pointer * (1.5 * HALF_WIDTH);
        shapes
            .extend([(body, colour), (Shape::Stroke { from: centre, to: tip, radius: 2.0 }, scene::BULLET)]);
        let flights = referee.world().flights(robot);
        shapes.extend(flights.map(|bullet| (Shape::disc(bullet.position, 2.0 + bullet.power), bullets)));
    }
    flipped(setup.field, shapes)
}

/// Each wave's front, and behind it a comb whose teeth are its danger.
pub(super) fn waves(belief: &Belief, field: Point) -> Vec<(Shape, Colour)> {
    let mut shapes = Vec::new();
    for wave in &belief.waves {
        let depth = DANGER_DEPTH.min(wave.radius / 4.0);
        for (tooth, &danger) in wave.danger.iter().enumerate().filter(|&(_, &danger)| danger > 0.0) {
            let share = tooth as f64 / (wave.danger.len() - 1) as f64;
            let (from, to) = (point(wave, share, 0.0), point(wave, share, depth * f64::from(danger)));
            shapes.push((Shape::Stroke { from, to, radius: WAVE_RADIUS }, DANGER));
        }
        shapes.extend(front(wave, Canvas::default().pixel(field)));
    }
    flipped(field, shapes).shapes
}

/// The front of `wave` across its escape angle, where one pixel covers `pixel` units of the field.
pub(super) fn front(wave: &BelievedWave, pixel: f64) -> impl Iterator<Item = (Shape, Colour)> {
    // A chord across the angle a strays from its circle by about r·a²/8.
    let widest = (8.0 * STRAY * pixel / wave.radius).sqrt();
    let pieces = (2.0 * wave.escape_angle / widest) as usize;
    let (pieces, radius) = (pieces.clamp(1, MOST_PIECES), WAVE_RADIUS.max(0.5 * pixel));
    let mut last = point(wave, 0.0, 0.0);
    (1..=pieces).map(move |end| {
        let to = point(wave, end as f64 / pieces as f64, 0.0);
        (Shape::Stroke { from: std::mem::replace(&mut last, to), to, radius }, FRONT)
    })
}

/// The point that lies a `share` of the way across the front of `wave`, and some way `behind` it.
fn point(wave: &BelievedWave, share: f64, behind: f64) -> Point {
    let heading = wave.bearing + wave.escape_angle * (2.0 * share - 1.0);
    wave.origin + Point::along(heading) * (wave.radius - behind)
}

/// The scene of `shapes` on a `field`, whose y points up.
pub(super) fn flipped(field: Point, mut shapes: Vec<(Shape, Colour)>) -> Scene {
    for (shape, _) in &mut shapes {
        match shape {
            Shape::Rectangle { low, high } => (low.y, high.y) = (field.y - high.y, field.y - low.y),
            Shape::Square { centre, .. } => centre.y = field.y - centre.y,
            Shape::Stroke { from, to, .. } => (from.y, to.y) = (field.y - from.y, field.y - to.y),
        }
    }
    Scene { size: field, shapes, scoreboard: None }
}
