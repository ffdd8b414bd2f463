//! On made-up battles, where the truth is known, the 95% intervals cover it about 95% of the time.
//!
//! As in real play, shots are not independent. Each start is easier or harder for every agent and
//! against every shooter, and each battle has its own luck besides.

use sidestep_agents::league::{Cell, Estimate, Leaderboard, League, Timing};
use sidestep_core::arena::Arena;
use sidestep_core::config::Settings;
use sidestep_core::duel::Duel;
use sidestep_core::random::Stream;
use sidestep_core::{Game, Tally};

/// Enough that chance moves a coverage by about half a percent.
const TRIALS: u32 = 2000;

/// How far a start, and a battle's own luck, can move a rate, as shares of it.
const START: f64 = 0.5;
const LUCK: f64 = 0.2;

/// Two agents' battles against two shooters, in which `rates` of all shots hit and as many of all
/// seconds bring a goal.
fn made_up<G: Game>(league: &League<G>, rates: [f64; 2], dice: &mut Stream) -> Leaderboard {
    let starts: Vec<_> =
        (0..league.fixtures()[0].battles).map(|_| 1.0 + dice.between(-START, START)).collect();
    let mut cells = Vec::new();
    for (agent, rate) in ["a", "b"].into_iter().zip(rates) {
        for fixture in league.fixtures() {
            let mut cell = Cell::new(agent, fixture);
            for (battle, start) in (0..).zip(&starts) {
                let (chance, shots) =
                    (rate * start * (1.0 + dice.between(-LUCK, LUCK)), 100 + dice.below(200) as u64);
                let hits = (0..shots).filter(|_| dice.chance(chance)).count() as u64;
                let turns = shots * u64::from(G::TURNS_PER_SECOND);
                cell.count(
                    battle,
                    0,
                    Tally { rounds: 1, turns, shots, hits, goals: hits, ..Tally::default() },
                );
            }
            cells.push(cell);
        }
    }
    league.leaderboard(cells, Timing::default())
}

/// How often the intervals of one cell, of an agent's mean and of a difference hold the truth.
/// `unit` turns a rate into the figure that the game ranks by.
fn coverage<G: Game>(battles: u32, rates: [f64; 2], unit: f64) -> [f64; 3] {
    let league =
        League::<G>::new(&Settings::default().and("shooter", &G::SHOOTERS[..2]), battles, 0).unwrap();
    let (mut dice, mut covered) = (Stream::default(), [0; 3]);
    for _ in 0..TRIALS {
        let leaderboard = made_up(&league, rates, &mut dice);
        let ranking = leaderboard.ranking();
        let difference = &ranking.differences[0];
        let checks = [
            (leaderboard.pools()[0].estimate(&G::MEASURES[0]), rates[0]),
            (ranking.places.iter().find(|place| place.agent == "a").unwrap().score, rates[0]),
            (
                difference.estimate,
                if difference.agent == "a" { rates[0] - rates[1] } else { rates[1] - rates[0] },
            ),
        ];
        for (count, (Estimate { interval: [low, high], .. }, truth)) in covered.iter_mut().zip(checks) {
            *count += u32::from((low..=high).contains(&(unit * truth)));
        }
    }
    covered.map(|count| f64::from(count) / f64::from(TRIALS))
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    for (battles, rates) in [(4, [0.1, 0.12]), (20, [0.02, 0.02]), (20, [0.5, 0.4])] {
        for shares in [coverage::<Duel>(battles, rates, 1.0), coverage::<Arena>(battles, rates, 60.0)] {
            println!("{battles} battles at {rates:?}: {shares:?}");
            assert!(
                shares.iter().all(|share| (0.93..=0.97).contains(share)),
                "{battles}, {rates:?}: {shares:?}"
            );
        }
    }
}

#[test]
fn intervals_err_on_the_wide_side_when_hardly_anything_hits() {
    let shares = coverage::<Duel>(4, [0.001, 0.002], 1.0);
    assert!(shares.iter().all(|&share| share >= 0.95), "{shares:?}");
}

#[test]
fn pairing_tells_apart_agents_whose_own_intervals_overlap() {
    let league = League::<Duel>::new(&Settings::default(), 20, 0).unwrap();
    let leaderboard = made_up(&league, [0.2, 0.22], &mut Stream::default());
    let places = leaderboard.ranking().places;
    assert!(places[0].score.interval[1] > places[1].score.interval[0]);
    assert_eq!([(places[0].agent, places[0].rank), (places[1].agent, places[1].rank)], [("a", 1), ("b", 2)]);
}
