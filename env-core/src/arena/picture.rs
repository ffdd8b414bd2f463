//! The world in shapes.

use super::grid::Grid;
use super::map::cells;
use super::{Arena, DODGER, Map, Percept, RADIUS, Supply, TILE, Tile, World};
use crate::geometry::Point;
use crate::scene::{self, Canvas, Colour, Gauge, Scene, Scoreboard, Shape};
use crate::{Game, Viewable, Viewer};

const WALL: Colour = [88, 96, 112];
const PIT: Colour = [74, 20, 32];
const GOAL: Colour = [0, 158, 115];
const HEALTH: Colour = [204, 121, 167];
const AMMUNITION: Colour = [240, 228, 66];

/// The least that things measure in a picture, in its pixels, so that a large map still shows them.
const LEAST_BODY_RADIUS: f64 = 3.0;
const LEAST_MISSILE_RADIUS: f64 = 1.0;
const LEAST_POWER_UP_SIDE: f64 = 4.0;
const LEAST_GOAL_SIDE: f64 = 8.0;
/// A picture of fewer pixels across halves those, or bodies would be wider than the gaps between walls.
const SMALL_PICTURE: usize = 240;

impl Viewable for Arena {
    /// A percept has all there is to see, so nothing needs remembering.
    type Viewer = ();

    fn score(&self, _: usize, (): &()) -> [u64; 2] {
        let tally = self.tally();
        [tally.goals, tally.hits]
    }
}

impl Viewer<Percept> for () {
    fn see(&mut self, _: &Percept) {}

    fn scene(&self, Percept { world, .. }: &Percept, score: [u64; 2], canvas: Canvas) -> Scene {
        let gauges = [Some(Gauge { level: world.dodger().health, full: world.full_health }), None];
        Scene { scoreboard: Some(Scoreboard { gauges, score }), ..scene(world, canvas.below_scoreboard()) }
    }
}

pub(super) fn scene(world: &World, canvas: Canvas) -> Scene {
    let square = |cell, side: f64| {
        let (centre, half) = (Map::centre(cell), Point::new(side, side) * 0.5);
        Shape::Rectangle { low: centre - half, high: centre + half }
    };
    let (width, height) = world.map.size();
    let size = Point::new(width as f64, height as f64) * TILE;
    let pixel = canvas.pixel(size) * if canvas.width < SMALL_PICTURE { 0.5 } else { 1.0 };
    let tiles = cells((width, height)).filter_map(|cell| match world.map.tile(cell) {
        Tile::Floor => None,
        Tile::Wall => Some((square(cell, TILE), WALL)),
        Tile::Pit => Some((square(cell, TILE), PIT)),
    });
    let power_ups = world.power_ups.iter().filter(|power_up| power_up.wait == 0).map(|power_up| {
        let colour = if power_up.supply == Supply::Health { HEALTH } else { AMMUNITION };
        (square(power_up.cell, (TILE / 4.0).max(LEAST_POWER_UP_SIDE * pixel)), colour)
    });
    let bodies = world.bodies.iter().enumerate().filter(|&(index, body)| index == DODGER || body.is_alive());
    let bodies = bodies.map(|(index, body)| {
        let colour = if index == DODGER { scene::DODGER } else { scene::SHOOTER };
        (Shape::disc(body.position, RADIUS.max(LEAST_BODY_RADIUS * pixel)), colour)
    });
    let missiles = world.missiles.iter().map(|missile| {
        let (from, to) = (missile.flight.at(-0.5), missile.flight.position);
        let radius = (3.0 + missile.flight.damage / 20.0).min(RADIUS).max(LEAST_MISSILE_RADIUS * pixel);
        (Shape::Stroke { from, to, radius }, scene::BULLET)
    });
    let goal = (square(world.goal, TILE.max(LEAST_GOAL_SIDE * pixel)), GOAL);
    let shapes = tiles.chain([goal]).chain(power_ups).chain(bodies).chain(missiles);
    Scene { size, shapes: shapes.collect(), scoreboard: None }
}
