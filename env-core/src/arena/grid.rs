//! Tiles, the cells that they lie in, and the nine ways to move.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use serde::{Deserialize, Serialize};

use crate::geometry::Point;

crate::names! {
    /// What the ground is made of.
    pub enum Tile {
        /// Open ground.
        Floor = "floor",
        /// Stops bodies and missiles.
        Wall = "wall",
        /// Kills bodies. Missiles fly over it.
        Pit = "pit",
    }
}

/// A column and a row, counted from the top left. Written as `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cell(pub i32, pub i32);

impl Cell {
    /// The cell that `step` leads to.
    #[inline]
    pub fn beside(self, step: Move) -> Self {
        let (x, y) = step.offset();
        Self(self.0 + x, self.1 + y)
    }

    /// The length of the shortest path to `other`, were nothing in the way.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        let (across, down) = (self.0.abs_diff(other.0), self.1.abs_diff(other.1));
        f64::from(across.max(down)) + (SQRT_2 - 1.0) * f64::from(across.min(down))
    }
}

crate::names! {
    /// Standing, or running in one of eight directions. The order is that of the actions.
    pub enum Move {
        /// Stand still.
        Stand = "stand",
        /// Up the map, toward −y.
        North = "north",
        /// Up and right.
        NorthEast = "north-east",
        /// Right, toward +x.
        East = "east",
        /// Down and right.
        SouthEast = "south-east",
        /// Down.
        South = "south",
        /// Down and left.
        SouthWest = "south-west",
        /// Left.
        West = "west",
        /// Up and left.
        NorthWest = "north-west",
    }
}

impl Move {
    /// How many there are.
    pub const COUNT: usize = 9;

    const OFFSETS: [(i32, i32); Self::COUNT] =
        [(0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

    /// The columns and rows that it crosses.
    #[inline]
    pub const fn offset(self) -> (i32, i32) {
        Self::OFFSETS[self as usize]
    }

    /// Whether it crosses both a column and a row.
    #[inline]
    pub const fn is_diagonal(self) -> bool {
        self as usize != 0 && (self as usize).is_multiple_of(2)
    }

    /// Its direction at length 1, or zero for standing.
    #[inline]
    pub fn direction(self) -> Point {
        let ((x, y), scale) = (self.offset(), if self.is_diagonal() { FRAC_1_SQRT_2 } else { 1.0 });
        Point::new(f64::from(x) * scale, f64::from(y) * scale)
    }

    /// The move that runs most nearly along `way`.
    pub fn nearest(way: Point) -> Self {
        let help = |step: Self| step.direction().dot(way);
        Self::ALL.iter().fold(Self::Stand, |best, &step| if help(step) > help(best) { step } else { best })
    }
}

/// A set of the eight directions. Iterating gives its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides(u16);

impl Sides {
    /// The directions that pass `test`.
    #[inline]
    pub fn those(test: impl Fn(Move) -> bool) -> Self {
        Self(Move::ALL[1..].iter().fold(0, |bits, &side| bits | u16::from(test(side)) << side as u16))
    }

    /// Exactly these directions.
    pub const fn of(mut sides: &[Move]) -> Self {
        let mut bits = 0;
        while let [side, rest @ ..] = sides {
            bits = bits | 1 << *side as u16;
            sides = rest;
        }
        Self(bits)
    }

    /// These directions, less each diagonal that lacks one of the two beside it.
    #[inline]
    pub fn without_cut_corners(self) -> Self {
        // North also follows north-west.
        let round = self.0 | (self.0 & 2) << 8;
        Self(self.0 & (0b0_1010_1010 | round << 1 & round >> 1))
    }

    /// Whether `side` is among them.
    #[inline]
    pub fn has(self, side: Move) -> bool {
        self.0 >> side as u16 & 1 != 0
    }

    /// Whether any of `others` is among them.
    #[inline]
    pub fn meets(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }
}

impl Iterator for Sides {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        let side = *Move::ALL.get(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(side)
    }
}

/// A world of square cells.
pub trait Grid {
    /// Its width and height.
    fn size(&self) -> (usize, usize);

    /// Whether a path may cross `cell`, which lies within the size.
    fn is_open(&self, cell: Cell) -> bool;

    /// The steps that can be taken from `cell`. Override it only to answer faster.
    fn exits(&self, cell: Cell) -> Sides {
        let open = |cell| index(self.size(), cell).is_some() && self.is_open(cell);
        Sides::those(|side| open(cell.beside(side))).without_cut_corners()
    }
}

/// Where `cell` comes when a grid of `size` is read row by row, if it lies within.
#[inline]
pub(super) fn index((width, height): (usize, usize), Cell(x, y): Cell) -> Option<usize> {
    let (x, y) = (x as usize, y as usize);
    (x < width && y < height).then(|| y * width + x)
}
