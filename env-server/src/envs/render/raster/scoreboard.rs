//! Drawing a scoreboard: each side's bar, with its level under the outer end and its score under the inner.

use sidestep_core::geometry::Point;
use sidestep_core::scene::{Canvas, Colour, DODGER, Gauge, SHOOTER, Scoreboard};

use super::Raster;

const EMPTY: Colour = [48, 54, 66];
const SCORE: Colour = [235, 238, 245];

/// Each digit's five rows from the top, as an octal figure whose bits are the row's three dots.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
/// In dots, as is all below: the room that a digit takes, with the gap after it.
const PITCH: f64 = 4.0;
const BAR_TOP: f64 = 1.0;
const BAR_HEIGHT: f64 = 2.0;
const TEXT_TOP: f64 = 4.0;
/// On a narrower board, the levels would run into the scores, and are left to the bars.
const WIDTH_FOR_LEVELS: f64 = 60.0;

pub(super) fn draw(Scoreboard { gauges, score }: &Scoreboard, canvas: Canvas, raster: &mut Raster<'_>) {
    let mut board = Board { raster, dot: canvas.dot() as f64 };
    let width = (canvas.width / canvas.dot()) as f64;
    let middle = (width / 2.0).floor();
    let sides = [(1.0, middle - 2.0, DODGER), (width - 1.0, middle + 3.0, SHOOTER)];
    for (side, (outer, inner, colour)) in sides.into_iter().enumerate() {
        board.number(score[side], inner, outer, SCORE);
        let Some(Gauge { level, full }) = gauges[side] else { continue };
        board.bar(outer, inner, EMPTY);
        board.bar(outer, outer + (inner - outer) * (level / full).clamp(0.0, 1.0), colour);
        if width >= WIDTH_FOR_LEVELS {
            board.number(level.ceil() as u64, outer, inner, colour);
        }
    }
    // The colon between the scores.
    board.dot(middle, TEXT_TOP + 1.0, SCORE);
    board.dot(middle, TEXT_TOP + 3.0, SCORE);
}

/// A raster in square dots of `dot` pixels a side.
struct Board<'a, 'b> {
    raster: &'a mut Raster<'b>,
    dot: f64,
}

impl Board<'_, '_> {
    fn bar(&mut self, from: f64, to: f64, colour: Colour) {
        let (low, high) = (Point::new(from.min(to), BAR_TOP), Point::new(from.max(to), BAR_TOP + BAR_HEIGHT));
        self.raster.rectangle(low * self.dot, high * self.dot, colour);
    }

    /// Writes `number` with one end at `edge`, and the rest on the side of `toward`.
    fn number(&mut self, number: u64, edge: f64, toward: f64, colour: Colour) {
        let text = number.to_string();
        let mut left = if toward > edge { edge } else { edge + 1.0 - PITCH * text.len() as f64 };
        for digit in text.bytes() {
            let dots = DIGITS[usize::from(digit - b'0')];
            for place in (0..15u8).filter(|place| dots >> (14 - place) & 1 == 1) {
                self.dot(left + f64::from(place % 3), TEXT_TOP + f64::from(place / 3), colour);
            }
            left += PITCH;
        }
    }

    fn dot(&mut self, x: f64, y: f64, colour: Colour) {
        self.raster.rectangle(Point::new(x, y) * self.dot, Point::new(x + 1.0, y + 1.0) * self.dot, colour);
    }
}
