//! The dodger's waves in shapes.

use crate::duel::{Belief, BelievedWave};
use crate::geometry::Point;
use crate::scene::{Colour, Shape};

const FRONT: Colour = [156, 165, 182];
const DANGER: Colour = [176, 64, 84];

/// The straight pieces that make the curve of a front.
const PIECES: usize = 32;
/// How far behind a front its worst danger reaches.
const DANGER_DEPTH: f64 = 30.0;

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
