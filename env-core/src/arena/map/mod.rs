//! The ground: what stands where, and what that means to a body or a missile.

mod generate;
mod shared;
mod text;

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

pub use text::{MapError, MapFault};

use super::grid::{self, Grid, Sides};
use super::{Cell, Move, RADIUS, Tile};
use crate::geometry::Point;

/// The side of a tile. No splash reaches through a wall this thick.
pub const TILE: f64 = 128.0;

/// The neighbours that a body's box overlaps, by the edge or corner of its tile that it is at.
static OVERLAPS: [[Sides; 3]; 3] = {
    use Move::*;
    [
        [Sides::of(&[West, NorthWest, North]), Sides::of(&[North]), Sides::of(&[North, NorthEast, East])],
        [Sides::of(&[West]), Sides::of(&[]), Sides::of(&[East])],
        [Sides::of(&[West, SouthWest, South]), Sides::of(&[South]), Sides::of(&[South, SouthEast, East])],
    ]
};

crate::names! {
    /// The maps that the config's `map` takes by name.
    pub enum MapName {
        /// Almost no cover.
        Open = "open",
        /// Cover everywhere, and no long walls.
        Pillars = "pillars",
        /// Six rooms, and the doors between them.
        Rooms = "rooms",
        /// Walkways over pits.
        Ledges = "ledges",
        /// A new map for each battle.
        Generated = "generated",
    }
}

impl MapName {
    /// The map of this name, unless it is generated.
    pub fn shipped(self) -> Option<&'static Map> {
        static SHIPPED: LazyLock<[Map; 4]> = LazyLock::new(|| {
            let texts = [
                include_str!("open.map"),
                include_str!("pillars.map"),
                include_str!("rooms.map"),
                include_str!("ledges.map"),
            ];
            texts.map(|text| text.parse().expect("a shipped map is sound"))
        });
        SHIPPED.get(self as usize)
    }
}

crate::names! {
    /// What a power-up gives.
    pub enum Supply {
        /// Health, to anyone who lacks some.
        Health = "health",
        /// Ammunition, to a hunter.
        Ammunition = "ammunition",
    }
}

/// A tile, and what lies around it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Square {
    pub tile: Tile,
    pub exits: Sides,
    pub walls: Sides,
    pub pits: Sides,
}

/// A grid of tiles, with wall all around it. Clones share it, and it is written as its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Map(Arc<Layout>);

#[derive(Debug, PartialEq)]
struct Layout {
    size: (usize, usize),
    squares: Vec<Square>,
    reachable: Vec<Cell>,
    /// The power-ups that its text marks, and then those that were added for it.
    supplies: Vec<(Cell, Supply)>,
    marked: usize,
}

impl Map {
    /// The most tiles along a side of a map to play on.
    pub const MAX_SIDE: usize = 256;
    /// The most power-ups that a map may mark.
    pub const MAX_SUPPLIES: usize = 32;

    /// `tiles` is row by row. Each kind of power-up that `supplies` lacks gets two places.
    fn new(width: usize, tiles: &[Tile], mut supplies: Vec<(Cell, Supply)>) -> Self {
        let size = (width, tiles.len() / width);
        let tile = |cell| grid::index(size, cell).map_or(Tile::Wall, |index| tiles[index]);
        let square = |cell: Cell| {
            let around = |kind| Sides::those(|side| tile(cell.beside(side)) == kind);
            let exits = around(Tile::Floor).without_cut_corners();
            Square { tile: tile(cell), exits, walls: around(Tile::Wall), pits: around(Tile::Pit) }
        };
        let squares: Vec<_> = cells(size).map(square).collect();
        let reachable = largest_region(size, &squares);
        let marked = supplies.len();
        for (supply, sevenths) in [(Supply::Health, [1, 6]), (Supply::Ammunition, [2, 5])] {
            if supplies.iter().all(|&(_, present)| present != supply) {
                let places = sevenths.iter().filter_map(|part| reachable.get(reachable.len() * part / 7));
                supplies.extend(places.map(|&cell| (cell, supply)));
            }
        }
        Self(Arc::new(Layout { size, squares, reachable, supplies, marked }))
    }

    /// The tile of `cell`. Outside the map it is wall.
    #[inline]
    pub fn tile(&self, cell: Cell) -> Tile {
        self.square(cell).tile
    }

    /// The largest stretch of floor that hangs together, row by row. All play is on it.
    pub fn reachable(&self) -> &[Cell] {
        &self.0.reachable
    }

    /// Where the power-ups lie.
    pub fn supplies(&self) -> &[(Cell, Supply)] {
        &self.0.supplies
    }

    /// The cell that `point` lies in.
    #[inline]
    pub fn cell(point: Point) -> Cell {
        Cell((point.x / TILE) as i32, (point.y / TILE) as i32)
    }

    /// The middle of `cell`.
    #[inline]
    pub fn centre(Cell(x, y): Cell) -> Point {
        Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5) * TILE
    }

    /// What a body at `position` meets: a wall that its box overlaps, or else the tile under its middle.
    #[inline]
    pub fn ground(&self, position: Point) -> Tile {
        let cell = Self::cell(position);
        let (square, offset) = (self.square(cell), position - Self::centre(cell));
        let band = |offset: f64| {
            usize::from(offset >= RADIUS - TILE / 2.0) + usize::from(offset > TILE / 2.0 - RADIUS)
        };
        if square.walls.meets(OVERLAPS[band(offset.y)][band(offset.x)]) { Tile::Wall } else { square.tile }
    }

    /// As much of `step` as a body at `position` can take: it slides along a wall that it meets.
    #[inline]
    pub fn slide(&self, position: Point, step: Point) -> Point {
        let steps = [step, Point::new(step.x, 0.0), Point::new(0.0, step.y)];
        steps.into_iter().find(|&step| self.ground(position + step) != Tile::Wall).unwrap_or_default()
    }

    /// The share of the way from `from` to `to` that a missile flies before it meets a wall.
    pub(crate) fn clear_share(&self, from: Point, to: Point) -> f64 {
        let (mut cell, way) = (Self::cell(from), to - from);
        let inside = from - Self::centre(cell);
        // For each axis: its step, the share at its next border, and the share between two borders.
        let axis = |way: f64, inside: f64| {
            let (sign, pace) = (1f64.copysign(way), 1.0 / way.abs());
            let border = if way == 0.0 { pace } else { (TILE / 2.0 - inside * sign) * pace };
            (sign as i32, border, TILE * pace)
        };
        let (mut x, mut y) = (axis(way.x, inside.x), axis(way.y, inside.y));
        loop {
            let share = x.1.min(y.1);
            if share >= 1.0 {
                return 1.0;
            }
            if x.1 < y.1 {
                cell.0 += x.0;
                x.1 += x.2;
            } else {
                cell.1 += y.0;
                y.1 += y.2;
            }
            if self.tile(cell) == Tile::Wall {
                return share;
            }
        }
    }

    #[inline]
    pub(super) fn square(&self, cell: Cell) -> Square {
        let outside = Square { tile: Tile::Wall, ..Square::default() };
        grid::index(self.0.size, cell).map_or(outside, |index| self.0.squares[index])
    }
}

impl Grid for Map {
    #[inline]
    fn size(&self) -> (usize, usize) {
        self.0.size
    }

    #[inline]
    fn is_open(&self, cell: Cell) -> bool {
        self.tile(cell) == Tile::Floor
    }

    #[inline]
    fn exits(&self, cell: Cell) -> Sides {
        self.square(cell).exits
    }
}

/// Every cell of a grid, row by row.
pub(super) fn cells((width, height): (usize, usize)) -> impl Iterator<Item = Cell> {
    (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| Cell(x, y)))
}

fn largest_region(size: (usize, usize), squares: &[Square]) -> Vec<Cell> {
    let at = |Cell(x, y)| y as usize * size.0 + x as usize;
    let mut unseen: Vec<_> = squares.iter().map(|square| square.tile == Tile::Floor).collect();
    let mut largest = Vec::new();
    for seed in cells(size) {
        let mut claim = |cell: &Cell| std::mem::take(&mut unseen[at(*cell)]);
        let (mut region, mut done) = (Vec::from_iter(Some(seed).filter(&mut claim)), 0);
        while let Some(&cell) = region.get(done) {
            region.extend(squares[at(cell)].exits.map(|side| cell.beside(side)).filter(&mut claim));
            done += 1;
        }
        if region.len() > largest.len() {
            largest = region;
        }
    }
    largest.sort_unstable_by_key(|&cell| at(cell));
    largest
}
