//! Random maps, of the size of the shipped ones.

use super::Map;
use crate::arena::Tile;
use crate::random::Stream;

const WIDTH: usize = 20;
const HEIGHT: usize = 15;
/// A map with less floor in one piece is drawn again.
const LEAST_FLOOR: usize = WIDTH * HEIGHT / 2;

impl Map {
    /// A map of long walls, blocks and pits. The same stream gives the same map.
    pub fn generate(rng: &mut Stream) -> Self {
        loop {
            let mut tiles = [Tile::Wall; WIDTH * HEIGHT];
            fill(&mut tiles, (1, 1), (WIDTH - 2, HEIGHT - 2), Tile::Floor);
            let pit_share = rng.uniform() * 0.6;
            for _ in 0..8 + rng.below(16) {
                let tile = if rng.chance(pit_share) { Tile::Pit } else { Tile::Wall };
                let size = match rng.below(4) {
                    0 => (3 + rng.below(5), 1),
                    1 => (1, 3 + rng.below(4)),
                    _ => (1 + rng.below(3), 1 + rng.below(2)),
                };
                let corner = (1 + rng.below(WIDTH - 1 - size.0), 1 + rng.below(HEIGHT - 1 - size.1));
                fill(&mut tiles, corner, size, tile);
            }
            let map = Self::new(WIDTH, &tiles, Vec::new());
            if map.reachable().len() >= LEAST_FLOOR {
                return map;
            }
        }
    }
}

fn fill(tiles: &mut [Tile], (x, y): (usize, usize), (width, height): (usize, usize), tile: Tile) {
    tiles.chunks_mut(WIDTH).skip(y).take(height).for_each(|row| row[x..x + width].fill(tile));
}
