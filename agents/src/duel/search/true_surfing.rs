//! True surfing: on every turn, compare going on, stopping and reversing.

use sidestep_core::duel::Drive;
use sidestep_core::duel::surf::{Future, Predictor};

/// The drive whose future is the safest. `direction` is the last turn's choice, which wins ties.
pub fn true_surf(predictor: &Predictor<'_>, direction: &mut i8) -> Drive {
    let now = predictor.now();
    *direction = match predictor.waves() {
        0 => predictor.retreat(),
        _ => safest(predictor, &now, 0, *direction, f64::INFINITY).0,
    };
    predictor.drive(&now.motion, *direction)
}

/// The best direction to hold until wave `index` has passed, and its cost with all that follows.
/// Whatever would cost `bound` or more is not played out.
fn safest(predictor: &Predictor<'_>, from: &Future, index: usize, first: i8, bound: f64) -> (i8, f64) {
    let mut best = (first, bound);
    for direction in [first, (first + 2) % 3 - 1, (first + 3) % 3 - 1] {
        let future = predictor.ride(*from, direction, index);
        let mut cost = predictor.risk(&future, index);
        if index + 1 == predictor.waves() {
            cost += predictor.exposure(&future);
        } else {
            let least = predictor.least_exposure(&future);
            if cost + least >= best.1 {
                continue;
            }
            cost += safest(predictor, &future, index + 1, direction, best.1 - cost).1 + 1e-12;
        }
        if cost < best.1 {
            best = (direction, cost);
        }
    }
    best
}
