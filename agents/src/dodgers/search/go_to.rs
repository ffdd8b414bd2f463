//! Go-to surfing: pick the safest point that can be reached on each wave, and drive there.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::surf::{Cover, Future, Predictor, Ride, Surf};
use sidestep_core::duel::{Drive, Percept};
use sidestep_core::geometry::Point;
use sidestep_core::validate;

use super::DIRECTION;

/// How many of the best ways through one wave are followed into the next.
const BEAM: usize = 4;
/// The turns between one stopping place that is tried and the next.
const STRIDE: u32 = 2;
/// One more bullet seldom leaves a way less than this share of its risk.
const LEAST_RISK_LEFT: f64 = 0.6;

/// The ways through a wave that are tried.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Legs {
    /// The ways that go one way, and then stop.
    ToRest,
    /// Also the ways that wait or turn back, and so cross any point at speed. That can be narrower.
    Any,
}

/// The way through the first wave: go in `direction`, and from the turn `until`, in the direction `then`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Manoeuvre {
    direction: i8,
    until: u32,
    #[serde(default)]
    then: i8,
}

validate!(Manoeuvre: direction in DIRECTION, then in DIRECTION);

/// One way through the waves so far.
#[derive(Clone, Copy)]
struct Path {
    plan: Manoeuvre,
    future: Future,
    risk: f64,
    exposure: f64,
}

/// A way to lengthen a path through one more wave.
#[derive(Clone, Copy)]
struct Branch {
    /// The index of that path in the beam.
    path: usize,
    leg: Manoeuvre,
}

impl Manoeuvre {
    /// This turn's drive. It plans anew if the picture has `changed`.
    pub fn drive(&mut self, surf: &Surf, percept: &Percept, legs: Legs, changed: bool) -> Drive {
        let Some(predictor) = &surf.predictor(percept) else { return Drive::default() };
        if predictor.waves() == 0 {
            *self = Self::holding(predictor.retreat());
        } else if changed {
            *self = search(predictor, legs, Keep::Safest)[0].plan;
        }
        predictor.drive(if predictor.turn() < self.until { self.direction } else { self.then })
    }

    fn holding(direction: i8) -> Self {
        Self { direction, until: u32::MAX, then: 0 }
    }
}

/// The ways that a shot's shadows could make the safest.
pub fn cover(predictor: Predictor<'_>, legs: Legs) -> Cover<'_> {
    let paths = search(&predictor, legs, Keep::All);
    let least = paths.iter().map(|path| path.risk + path.exposure).fold(f64::INFINITY, f64::min);
    let hopeful = paths.iter().filter(|path| LEAST_RISK_LEFT * path.risk + path.exposure <= least);
    Cover::new(predictor, hopeful.map(|path| (path.future, path.risk + path.exposure)))
}

/// Which ways through the last wave a search returns.
#[derive(Clone, Copy)]
enum Keep {
    Safest,
    All,
}

fn search(predictor: &Predictor<'_>, legs: Legs, keep: Keep) -> Vec<Path> {
    let mut beam =
        vec![Path { plan: Manoeuvre::default(), future: predictor.now(), risk: 0.0, exposure: 0.0 }];
    let mut planned = false;
    for index in 0..predictor.waves() {
        // A wave that is all but past leaves no choice to plan for.
        let chooses = !planned && !predictor.has_passed(&beam[0].future, index);
        let (branches, mut rides) = branch(predictor, legs, &beam, index);
        predictor.ride(&mut rides, index);
        let lengthen = |best: usize| {
            let (Branch { path, leg }, Ride { future, risk, exposure, .. }) = (branches[best], rides[best]);
            let plan = if chooses { leg } else { beam[path].plan };
            Path { plan, future, risk: beam[path].risk + risk, exposure }
        };
        let best = |width| distinct_best(&beam, &branches, &rides).take(width).map(lengthen).collect();
        beam = match keep {
            _ if index + 1 < predictor.waves() => best(BEAM),
            Keep::Safest => best(1),
            Keep::All => (0..rides.len()).map(lengthen).collect(),
        };
        planned |= chooses;
    }
    beam
}

/// Each way from the `beam` through wave `index`, holding a direction or changing it once, and the ride that ends it.
fn branch(predictor: &Predictor<'_>, legs: Legs, beam: &[Path], index: usize) -> (Vec<Branch>, Vec<Ride>) {
    let (firsts, seconds): (&[i8], &[i8]) = match legs {
        Legs::ToRest => (&[1, -1], &[0]),
        Legs::Any => (&[1, -1, 0], &[0, 1, -1]),
    };
    let from_each_path = |&direction: &i8| beam.iter().map(move |path| Ride::new(path.future, direction));
    let trunks: Vec<Ride> = firsts.iter().flat_map(from_each_path).collect();
    let forks = predictor.forks(&trunks, index, STRIDE);

    let most = beam.len() + forks.len() * seconds.len().min(2);
    let (mut branches, mut rides) = (Vec::with_capacity(most), Vec::with_capacity(most));
    let mut add = |path: usize, leg: Manoeuvre, from: &Future| {
        branches.push(Branch { path, leg });
        rides.push(Ride::new(*from, leg.then));
    };
    for (path, Path { future, .. }) in beam.iter().enumerate() {
        add(path, Manoeuvre::default(), future);
    }
    for &then in seconds {
        for fork in &forks {
            let (path, direction) = (fork.trunk % beam.len(), trunks[fork.trunk].direction);
            if !fork.is_end && then != direction {
                let until = predictor.turn() + fork.future.elapsed();
                add(path, Manoeuvre { direction, until, then }, &fork.future);
            } else if fork.is_end && then == 0 {
                add(path, Manoeuvre::holding(direction), &fork.future);
            }
        }
    }
    (branches, rides)
}

/// The indices of the cheapest branches that do not end alike, so that the beam holds real alternatives.
fn distinct_best(beam: &[Path], branches: &[Branch], rides: &[Ride]) -> impl Iterator<Item = usize> {
    let candidate = |(index, (branch, ride)): (usize, (&Branch, &Ride))| Candidate {
        index,
        cost: beam[branch.path].risk + ride.risk + ride.exposure,
        bound_for: ride.future.bound_for(4.0),
    };
    let mut left: Vec<Candidate> = branches.iter().zip(rides).enumerate().map(candidate).collect();
    let mut last: Option<Candidate> = None;
    std::iter::from_fn(move || {
        if let Some(last) = last {
            left.retain(|other| other.bound_for.distance(last.bound_for) > 24.0);
        }
        let rank = |candidate: &Candidate| branches[candidate.index].rank();
        last =
            left.iter().min_by(|a, b| a.cost.total_cmp(&b.cost).then_with(|| rank(a).cmp(&rank(b)))).copied();
        Some(last?.index)
    })
}

/// A branch that has been played.
#[derive(Clone, Copy)]
struct Candidate {
    index: usize,
    /// Its risk on all waves so far, with the exposure where it ends.
    cost: f64,
    /// Where it would be a few turns on, which tells apart both place and speed.
    bound_for: Point,
}

impl Branch {
    /// Of branches that cost the same, the lowest wins, since the order in which they are made depends on the CPU.
    /// That is the one from the best path, and then a stop at once, the clockwise way, and the earliest change.
    fn rank(&self) -> impl Ord {
        let Manoeuvre { direction, until, then } = self.leg;
        let place = |direction: i8, order: [i8; 3]| order.iter().position(|&other| other == direction);
        (self.path, until > 0, place(direction, [1, -1, 0]), until, place(then, [0, 1, -1]))
    }
}
