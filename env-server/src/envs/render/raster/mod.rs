//! Drawing a scene as pixels.

mod scoreboard;

use std::ops::Range;

use sidestep_core::geometry::Point;
use sidestep_core::lanes::Real;
use sidestep_core::scene::{Canvas, Colour, FLOOR, Scene, Shape};

/// Draws `scene` as large as fits, in the middle of the black `pixels`, and below its scoreboard if it has one.
pub(super) fn draw(scene: &Scene, canvas: Canvas, pixels: &mut [Colour]) {
    let mut raster = Raster { pixels, width: canvas.width, rows: 0..canvas.height, columns: 0..canvas.width };
    let mut room = canvas;
    if let Some(scoreboard) = &scene.scoreboard {
        scoreboard::draw(scoreboard, canvas, &mut raster);
        room = canvas.below_scoreboard();
    }
    let scale = 1.0 / room.pixel(scene.size);
    let centre = Point::new(canvas.width as f64 / 2.0, canvas.height as f64 - room.height as f64 / 2.0);
    let place = |point: Point| centre + (point - scene.size * 0.5) * scale;
    let (low, high) = (place(Point::default()), place(scene.size));
    (raster.rows, raster.columns) = (span(low.y, high.y, &raster.rows), span(low.x, high.x, &raster.columns));
    raster.rectangle(low, high, FLOOR);
    for &(shape, colour) in &scene.shapes {
        match shape {
            Shape::Rectangle { low, high } => raster.rectangle(place(low), place(high), colour),
            Shape::Square { centre, radius } => raster.square(place(centre), radius * scale, colour),
            Shape::Stroke { from, to, radius } => {
                raster.stroke(place(from), place(to), radius * scale, colour)
            }
        }
    }
}

/// A picture's pixels, row by row, and the part of them that may be painted.
struct Raster<'a> {
    pixels: &'a mut [Colour],
    width: usize,
    rows: Range<usize>,
    columns: Range<usize>,
}

impl Raster<'_> {
    /// Snapped to pixels, so that neighbouring cells of a map leave no seam.
    fn rectangle(&mut self, low: Point, high: Point, colour: Colour) {
        let columns = span(low.x, high.x, &self.columns);
        let mut starts = span(low.y, high.y, &self.rows).map(|y| y * self.width + columns.start);
        let Some(first) = starts.next() else { return };
        // To copy a row is much quicker than to fill it, three bytes at a time.
        self.pixels[first..][..columns.len()].fill(colour);
        starts.for_each(|start| self.pixels.copy_within(first..first + columns.len(), start));
    }

    fn square(&mut self, centre: Point, radius: f64, colour: Colour) {
        let reach = radius + 0.5;
        let cover = |offset: f64| (reach - offset.abs()).min(1.0);
        for y in span(centre.y - reach, centre.y + reach, &self.rows) {
            for x in span(centre.x - reach, centre.x + reach, &self.columns) {
                let offset = middle(x, y) - centre;
                self.blend(x, y, colour, cover(offset.x) * cover(offset.y));
            }
        }
    }

    fn stroke(&mut self, from: Point, to: Point, radius: f64, colour: Colour) {
        let (way, reach) = (to - from, radius + 0.5);
        let inverse = 1.0 / way.dot(way).max(f64::MIN_POSITIVE);
        for y in span(from.y.min(to.y) - reach, from.y.max(to.y) + reach, &self.rows) {
            // Only the part of the segment that is within reach of this row can touch it.
            let x_at = |side: f64| match way.y {
                0.0 => from.x + way.x * side.max(0.0),
                _ => from.x + way.x * ((y as f64 + 0.5 + side * reach - from.y) / way.y).bounded(0.0, 1.0),
            };
            let (one, other) = (x_at(-1.0), x_at(1.0));
            for x in span(one.min(other) - reach, one.max(other) + reach, &self.columns) {
                let offset = middle(x, y) - from;
                let along = (offset.dot(way) * inverse).bounded(0.0, 1.0);
                self.blend(x, y, colour, reach - offset.distance(way * along));
            }
        }
    }

    /// Blends `colour` into a pixel, by the `share` of it that is covered.
    #[inline(always)]
    fn blend(&mut self, x: usize, y: usize, colour: Colour, share: f64) {
        if share > 0.0 {
            let (share, pixel) =
                ((share.min(1.0) * 256.0 + 0.5) as u32, &mut self.pixels[y * self.width + x]);
            let mix =
                |under: u8, over: u8| (u32::from(under) * (256 - share) + u32::from(over) * share + 128) >> 8;
            *pixel = [
                mix(pixel[0], colour[0]) as u8,
                mix(pixel[1], colour[1]) as u8,
                mix(pixel[2], colour[2]) as u8,
            ];
        }
    }
}

#[inline(always)]
fn middle(x: usize, y: usize) -> Point {
    Point::new(x as f64 + 0.5, y as f64 + 0.5)
}

/// The pixels, of those `allowed`, whose middles lie between `low` and `high`.
#[inline(always)]
fn span(low: f64, high: f64, allowed: &Range<usize>) -> Range<usize> {
    let nearest = |edge: f64| ((edge + 0.5) as usize).clamp(allowed.start, allowed.end);
    nearest(low)..nearest(high).max(nearest(low))
}
