//! Drawing a scene as pixels.

use sidestep_core::Inspect;
use sidestep_core::geometry::Point;
use sidestep_core::lanes::Real;
use sidestep_core::scene::{Colour, FLOOR, Scene, Shape};
pub(super) use sidestep_core::scene::{HEIGHT, WIDTH};

use crate::protocol::Refusal;

/// What there is to draw of `game`.
pub(super) fn scene(game: &impl Inspect, with_waves: bool) -> Result<Scene, Refusal> {
    const NO_WAVES: &str = "there are no waves to draw; allowed: the duel, with an `observation` that tracks them, such as `waves`";
    if with_waves {
        game.scene_with_waves().ok_or_else(|| Refusal::invalid(NO_WAVES))
    } else {
        Ok(game.scene())
    }
}

/// Draws `scene` as large as fits, in the middle of the black `pixels`.
pub(super) fn draw(scene: &Scene, pixels: &mut [Colour]) {
    let canvas = Point::new(WIDTH as f64, HEIGHT as f64);
    let scale = (canvas.x / scene.size.x).min(canvas.y / scene.size.y);
    let place = |point: Point| point * scale + (canvas - scene.size * scale) * 0.5;
    let floor = (Shape::Rectangle { low: Point::default(), high: scene.size }, FLOOR);
    for &(shape, colour) in [&floor].into_iter().chain(&scene.shapes) {
        match shape {
            // Snapped to pixels, so that neighbouring cells of a map leave no seam.
            Shape::Rectangle { low, high } => paint(pixels, place(low), place(high), colour, |_| 1.0),
            Shape::Stroke { from, to, radius } => {
                let (from, to, radius) = (place(from), place(to), radius * scale);
                let margin = Point::new(radius + 1.0, radius + 1.0);
                let low = Point::new(from.x.min(to.x), from.y.min(to.y)) - margin;
                let high = Point::new(from.x.max(to.x), from.y.max(to.y)) + margin;
                paint(pixels, low, high, colour, |pixel| {
                    let along =
                        ((pixel - from).dot(to - from) / (to - from).dot(to - from)).bounded(0.0, 1.0);
                    (radius + 0.5 - pixel.distance(from + (to - from) * along)).bounded(0.0, 1.0)
                });
            }
        }
    }
}

/// Blends `colour` into each pixel between two corners, by the share of it that `cover` gives.
fn paint(pixels: &mut [Colour], low: Point, high: Point, colour: Colour, cover: impl Fn(Point) -> f64) {
    let span = |low: f64, high: f64, size: usize| low.round() as usize..(high.round() as usize).min(size);
    for y in span(low.y, high.y, HEIGHT) {
        for x in span(low.x, high.x, WIDTH) {
            let share = cover(Point::new(x as f64 + 0.5, y as f64 + 0.5));
            for (under, over) in pixels[y * WIDTH + x].iter_mut().zip(colour) {
                *under = (f64::from(*under) * (1.0 - share) + f64::from(over) * share + 0.5) as u8;
            }
        }
    }
}
