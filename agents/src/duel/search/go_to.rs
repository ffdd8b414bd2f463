//! Go-to surfing: pick the safest point that can be reached on each wave, and drive there.

use sidestep_core::duel::Drive;
use sidestep_core::duel::surf::{Future, Predictor};

/// How many of the best ways through one wave are followed into the next.
const BEAM: usize = 4;
/// The turns between one stopping place that is tried and the next.
const STRIDE: u32 = 2;

/// The ways through a wave that are tried.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Legs {
    /// Those that go one way, and then stop.
    ToRest,
    /// Also those that wait or turn back, and so cross any point at speed. That can be narrower.
    Any,
}

/// The way through the first wave: go in `direction`, and from the turn `until`, in the direction `then`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    pub(crate) direction: i8,
    pub(crate) until: u32,
    pub(crate) then: i8,
}

/// One way through the waves so far.
#[derive(Clone, Copy)]
struct Path {
    plan: Plan,
    future: Future,
    risk: f64,
    /// `risk`, with the exposure where it ends.
    cost: f64,
}

impl Plan {
    /// This turn's drive. It plans anew if the picture has `changed`.
    pub fn drive(&mut self, predictor: &Predictor<'_>, legs: Legs, changed: bool) -> Drive {
        let now = predictor.now();
        if predictor.waves() == 0 {
            *self = Self::holding(predictor.retreat());
        } else if changed {
            *self = Self::safest(predictor, legs);
        }
        predictor.drive(&now.motion, if now.turn < self.until { self.direction } else { self.then })
    }

    fn holding(direction: i8) -> Self {
        Self { direction, until: u32::MAX, then: 0 }
    }

    fn safest(predictor: &Predictor<'_>, legs: Legs) -> Self {
        let mut paths = vec![Path { plan: Self::default(), future: predictor.now(), risk: 0.0, cost: 0.0 }];
        let mut planned = false;
        for index in 0..predictor.waves() {
            // A wave that is all but past leaves no choice to plan for.
            let chooses = !planned && !predictor.has_passed(&paths[0].future, index);
            let mut longer = Vec::with_capacity(32 * paths.len());
            for path in &paths {
                branch(predictor, legs, &path.future, index, |leg, future| {
                    let risk = path.risk + predictor.risk(&future, index);
                    let plan = if chooses { leg } else { path.plan };
                    longer.push(Path { plan, future, risk, cost: risk + predictor.exposure(&future) });
                });
            }
            planned |= chooses;
            paths = distinct_best(longer);
        }
        paths[0].plan
    }
}

/// Hands `found` each way from `from` through wave `index`: holding a direction, or changing it once.
fn branch(
    predictor: &Predictor<'_>,
    legs: Legs,
    from: &Future,
    index: usize,
    mut found: impl FnMut(Plan, Future),
) {
    found(Plan::default(), predictor.ride(*from, 0, index));
    let (firsts, seconds): (&[i8], &[i8]) = match legs {
        Legs::ToRest => (&[1, -1], &[0]),
        Legs::Any => (&[1, -1, 0], &[0, 1, -1]),
    };
    for &direction in firsts {
        let mut future = *from;
        while !predictor.has_passed(&future, index) {
            predictor.step(&mut future, direction);
            if predictor.has_passed(&future, index) {
                found(Plan::holding(direction), future);
            } else if (future.turn - from.turn).is_multiple_of(STRIDE) {
                for &then in seconds.iter().filter(|&&then| then != direction) {
                    found(Plan { direction, until: future.turn, then }, predictor.ride(future, then, index));
                }
            }
        }
    }
}

/// The cheapest paths that do not end alike, so that the beam holds real alternatives.
fn distinct_best(mut paths: Vec<Path>) -> Vec<Path> {
    paths.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    // Where it would be a few turns on tells apart both place and speed.
    let bound_for = |path: &Path| path.future.motion.position + path.future.motion.step() * 4.0;
    let mut best: Vec<Path> = Vec::with_capacity(BEAM);
    for path in paths {
        if best.len() < BEAM && best.iter().all(|kept| bound_for(kept).distance(bound_for(&path)) > 24.0) {
            best.push(path);
        }
    }
    best
}
