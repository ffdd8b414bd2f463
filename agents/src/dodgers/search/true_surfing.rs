//! True surfing: on every turn, compare going on, stopping and reversing.

use sidestep_core::duel::surf::{Predictor, Ride, Surf};
use sidestep_core::duel::{Drive, Percept};

/// The share of a future's exposure that the next few waves' moves are unlikely to take off it.
const LASTING: f64 = 0.92;

/// The drive whose future is the safest. `direction` is the last turn's choice, which wins ties.
pub fn true_surf(surf: &Surf, percept: &Percept, direction: &mut i8) -> Drive {
    let Some(predictor) = &surf.predictor(percept) else { return Drive::default() };
    *direction = match predictor.waves() {
        0 => predictor.retreat(),
        _ => Tree::grow(predictor).safest(Level::FIRST, 0, *direction, f64::INFINITY).0,
    };
    predictor.drive(*direction)
}

/// Every way to hold one direction through each wave in turn. A level is played all at once, so to play a ride
/// that turns out not to be needed costs less than to wait and see.
struct Tree {
    /// Level by level. Each level has a ride from every parent in the first of the [`DIRECTIONS`], then in the next.
    rides: Vec<Ride>,
}

/// Stops are the shortest rides, so they go together at the end.
const DIRECTIONS: [i8; 3] = [1, -1, 0];

/// The rides through one wave.
#[derive(Clone, Copy)]
struct Level {
    /// The index of the first.
    start: usize,
    /// How many rides the level before has.
    parents: usize,
}

impl Level {
    const FIRST: Self = Self { start: 0, parents: 1 };

    fn next(self) -> Self {
        Self { start: self.start + 3 * self.parents, parents: 3 * self.parents }
    }
}

impl Tree {
    fn grow(predictor: &Predictor<'_>) -> Self {
        let end = (0..predictor.waves()).fold(Level::FIRST, |level, _| level.next());
        let mut rides = Vec::with_capacity(end.start);
        rides.extend(DIRECTIONS.map(|direction| Ride::new(predictor.now(), direction)));
        predictor.ride(&mut rides, 0);
        let mut level = Level::FIRST;
        for index in 1..predictor.waves() {
            for direction in DIRECTIONS {
                for parent in level.start..level.next().start {
                    rides.push(Ride::new(rides[parent].future, direction));
                }
            }
            level = level.next();
            predictor.ride(&mut rides[level.start..], index);
        }
        Self { rides }
    }

    /// The best direction to hold on `level` after the ride `parent` of the level before, and its cost with all that
    /// follows. Whatever is likely to cost `bound` or more is passed over.
    fn safest(&self, level: Level, parent: usize, first: i8, bound: f64) -> (i8, f64) {
        let mut best = (first, bound);
        for direction in [first, (first + 2) % 3 - 1, (first + 3) % 3 - 1] {
            let place =
                DIRECTIONS.iter().take_while(|&&other| other != direction).count() * level.parents + parent;
            let ride = &self.rides[level.start + place];
            let mut cost = ride.risk;
            if level.next().start == self.rides.len() {
                cost += ride.exposure;
            } else if cost + LASTING * ride.exposure >= best.1 {
                continue;
            } else {
                cost += self.safest(level.next(), place, direction, best.1 - cost).1 + 1e-12;
            }
            if cost < best.1 {
                best = (direction, cost);
            }
        }
        best
    }
}
