//! From a seed to its recipe. The numbers here are the family: how common each thing is, and its range.

use sidestep_core::duel::family::{FamilyKind, one_of, spread};
use sidestep_core::duel::rules::{MAX_SPEED, MAX_TURN};
use sidestep_core::duel::surf::SurfOptions;
use sidestep_core::random::{Key, Purpose, Stream};

use super::recipe::{
    AtWall, Bins, Change, Circling, DodgerKind, DodgerRecipe, Gait, MOVES, Move, Moves, Path, Style, Surfing,
    Turns,
};
use crate::dodgers::sparring::Reflection;

/// Each with its share in percent.
const KINDS: [(usize, DodgerKind); 13] = [
    (7, DodgerKind::Walls),
    (7, DodgerKind::Circles),
    (7, DodgerKind::Weave),
    (9, DodgerKind::Oscillator),
    (4, DodgerKind::Corners),
    (8, DodgerKind::StopAndGo),
    (13, DodgerKind::Orbit),
    (5, DodgerKind::Routine),
    (7, DodgerKind::Points),
    (6, DodgerKind::MinimumRisk),
    (3, DodgerKind::Rammer),
    (2, DodgerKind::Mirror),
    (22, DodgerKind::Surfer),
];

/// The kinds of a second gait. Most robots fall back on something random.
const SECOND_KINDS: [(usize, DodgerKind); 5] = [
    (6, DodgerKind::Orbit),
    (1, DodgerKind::Oscillator),
    (1, DodgerKind::StopAndGo),
    (1, DodgerKind::Points),
    (1, DodgerKind::MinimumRisk),
];

/// The stream that the dodger of `seed` is drawn from. Its kind is the first draw.
fn stream_of(seed: u64) -> Stream {
    Key { seed, ..Key::default() }.stream(Purpose::DodgerRecipe)
}

impl FamilyKind for DodgerKind {
    const SEEDS_KEY: &'static str = "dodger_seeds";

    fn of(seed: u64) -> Self {
        one_of(&mut stream_of(seed), &KINDS)
    }
}

impl DodgerRecipe {
    /// The recipe of `seed`.
    pub fn of(seed: u64) -> Self {
        let rng = &mut stream_of(seed);
        let kind = one_of(rng, &KINDS);
        let style = match gait(rng, kind) {
            Some(first) => Style::Gaits { first, change: change(rng, kind).map(Box::new) },
            None => Style::Surfing(surfing(rng)),
        };
        Self { seed, kind, style }
    }
}

fn change(rng: &mut Stream, first: DodgerKind) -> Option<Change> {
    let chance = match first {
        DodgerKind::StopAndGo => 0.55,
        DodgerKind::Orbit | DodgerKind::Oscillator => 0.25,
        _ => 0.1,
    };
    let kind = rng.chance(chance).then(|| one_of(rng, &SECOND_KINDS))?;
    Some(Change { gait: gait(rng, kind)?, hits: spread(rng, 3.0, 40.0) as u32, alternates: rng.chance(0.35) })
}

/// A gait of `kind`. A surfer has none.
fn gait(rng: &mut Stream, kind: DodgerKind) -> Option<Gait> {
    let path = match kind {
        DodgerKind::Walls => Path::Walls { margin: margin(rng), pivots: rng.chance(0.6) },
        DodgerKind::Circles => Path::Arcs {
            turn_rate: turn_rate(rng, 2.0),
            swing: None,
            at_wall: one_of(rng, &[(2, AtWall::Scrape), (1, AtWall::Rebound), (1, AtWall::Reverse)]),
        },
        DodgerKind::Weave => Path::Arcs {
            turn_rate: turn_rate(rng, 0.5),
            swing: Some(turns(rng, 10.0, 80.0)),
            at_wall: one_of(rng, &[(3, AtWall::Rebound), (2, AtWall::Reverse)]),
        },
        DodgerKind::Oscillator => {
            let leg = spread(rng, 8.0, 70.0);
            let back = if rng.chance(0.65) { leg } else { leg * rng.between(0.4, 1.0) };
            Path::Oscillation {
                legs: [leg as u32, back as u32],
                pause: if rng.chance(0.3) { spread(rng, 4.0, 30.0) as u32 } else { 0 },
                circling: rng.chance(0.75).then(|| circling(rng)),
            }
        }
        DodgerKind::Routine => Path::Routine {
            moves: routine(rng),
            at_wall: if rng.chance(0.6) { AtWall::Rebound } else { AtWall::Scrape },
        },
        DodgerKind::Corners => Path::Corners {
            margin: rng.between(4.0, 20.0),
            roam: if rng.chance(0.3) { 0.0 } else { rng.between(60.0, 150.0) },
            stay: rng.chance(0.5).then(|| spread(rng, 60.0, 400.0) as u32),
        },
        DodgerKind::StopAndGo => Path::StopAndGo {
            circling: circling(rng),
            run: turns(rng, 5.0, 12.0),
            reversal: one_of(rng, &[(6, 0.0), (1, 0.2), (2, 0.5), (1, 1.0)]),
        },
        DodgerKind::Orbit => Path::Orbit {
            circling: circling(rng),
            flights: rng.chance(0.8).then(|| spread(rng, 0.25, 2.5)),
            shot_reversal: one_of(rng, &[(14, 0.0), (2, 0.25), (3, 0.5), (1, 1.0)]),
            speed_turns: rng.chance(0.35).then(|| spread(rng, 6.0, 60.0)),
        },
        DodgerKind::Points => Path::Points {
            reach: spread(rng, 100.0, 700.0),
            margin: margin(rng),
            pause: if rng.chance(0.3) { turns(rng, 3.0, 25.0) } else { [0, 0] },
            pivots: rng.chance(0.35),
        },
        DodgerKind::MinimumRisk => Path::MinimumRisk {
            reach: spread(rng, 100.0, 300.0),
            distance: rng.between(300.0, 700.0),
            sideways: spread(rng, 0.3, 3.0),
            hears_shots: rng.chance(0.3),
        },
        DodgerKind::Rammer => Path::Ram { lead: if rng.chance(0.4) { 0.0 } else { rng.between(0.2, 1.0) } },
        DodgerKind::Mirror => Path::Mirror(one_of(
            rng,
            &[(4, Reflection::Centre), (1, Reflection::LeftRight), (1, Reflection::TopBottom)],
        )),
        DodgerKind::Surfer => return None,
    };
    let follows_enemy = matches!(path, Path::Ram { .. } | Path::Mirror(_));
    let is_slow = !follows_enemy && rng.chance(if kind == DodgerKind::Circles { 0.6 } else { 0.2 });
    Some(Gait {
        path,
        top_speed: if is_slow { rng.between(3.0, MAX_SPEED) } else { MAX_SPEED },
        flinches: !follows_enemy && rng.chance(if kind == DodgerKind::Corners { 0.6 } else { 0.25 }),
    })
}

/// As in a beginner's loop of `ahead`, `back` and `turnRight`, drives alternate with arcs, pivots and pauses.
fn routine(rng: &mut Stream) -> Moves {
    let mut moves = [Move::default(); MOVES];
    let count = 3 + rng.below(MOVES - 2);
    for (index, step) in moves[..count].iter_mut().enumerate() {
        let (drives, bends) = match index % 2 {
            0 => (true, rng.chance(0.35)),
            _ => (rng.chance(0.4), rng.chance(0.8)),
        };
        let [sense, side] = [(); 2].map(|()| one_of(rng, &[(1, 1.0), (1, -1.0)]));
        *step = Move {
            speed: if drives { sense * MAX_SPEED } else { 0.0 },
            turn_rate: if bends { side * turn_rate(rng, 1.0) } else { 0.0 },
            turns: spread(rng, 5.0, 35.0) as u32,
        };
    }
    Moves(moves)
}

/// Many robots drive right up to a wall.
fn margin(rng: &mut Stream) -> f64 {
    if rng.chance(0.5) { 3.0 } else { rng.between(10.0, 80.0) }
}

/// Many robots turn as fast as the rules let them.
fn turn_rate(rng: &mut Stream, least_degrees: f64) -> f64 {
    if rng.chance(0.55) { MAX_TURN } else { rng.between(least_degrees, 4.0).to_radians() }
}

/// A time of about `low` to `high` turns, which is as often fixed as not.
fn turns(rng: &mut Stream, low: f64, high: f64) -> Turns {
    let mean = spread(rng, low, high);
    let play = if rng.chance(0.5) { 0.0 } else { rng.between(0.2, 0.7) };
    [1.0 - play, 1.0 + play].map(|share| (mean * share).ceil() as u32)
}

fn circling(rng: &mut Stream) -> Circling {
    Circling {
        distance: rng.between(150.0, 700.0),
        lean: if rng.chance(0.2) { 0.0 } else { spread(rng, 0.1, 1.0) },
        bounces: rng.chance(0.45),
    }
}

fn surfing(rng: &mut Stream) -> Surfing {
    let bins = rng.chance(0.7).then(|| bins(rng));
    // Those who wrote a better danger model mostly wrote the other refinements too.
    let care = if bins.is_some() { 0.3 } else { 0.75 };
    let options = SurfOptions {
        waves: if rng.chance(care) { 2 } else { 1 },
        exact_spans: rng.chance(care),
        gun_heat_waves: rng.chance(care / 2.0),
        weighted_models: rng.chance(care),
        flattener: rng.chance(0.4),
        shadows: rng.chance(care / 2.0),
        distance: rng.between(300.0, 900.0),
    };
    Surfing { options, goes_to: rng.chance(0.4), bins }
}

fn bins(rng: &mut Stream) -> Bins {
    Bins {
        slices: [
            one_of(rng, &[(1, 1), (2, 3), (1, 5)]),
            one_of(rng, &[(1, 1), (1, 3)]),
            one_of(rng, &[(2, 1), (1, 3)]),
        ],
        width: spread(rng, 0.7, 3.0) as f32,
        keep: if rng.chance(0.35) { 1.0 } else { 1.0 - spread(rng, 0.02, 0.6) as f32 },
        flattener: if rng.chance(0.25) { spread(rng, 0.1, 1.0) as f32 } else { 0.0 },
    }
}
