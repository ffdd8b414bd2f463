//! On made-up battles, where the truth is known, the 95% intervals cover it about 95% of the time.
//!
//! As in real play, shots are not independent. Each start is easier or harder for every agent and
//! against every shooter, and each battle has its own luck besides.

use sidestep_agents::league::{Cell, Estimate, Leaderboard, League, Timing, digest};
use sidestep_core::arena::Arena;
use sidestep_core::config::Settings;
use sidestep_core::duel::Duel;
use sidestep_core::random::Stream;
use sidestep_core::{Inspect, Tally};

/// Enough that chance moves a coverage by about half a percent.
const TRIALS: u32 = 2000;

/// How far a start, and a battle's own luck, can move a rate, as shares of it.
const START: f64 = 0.5;
const LUCK: f64 = 0.2;

/// Two agents' battles against two shooters, in which `rates` of all shots hit and as many of all
/// seconds bring a goal.
fn made_up<G: Inspect>(league: &League<G>, rates: [f64; 2], rng: &mut Stream) -> Leaderboard {
    let starts: Vec<_> =
        (0..league.fixtures()[0].battles).map(|_| 1.0 + rng.between(-START, START)).collect();
    let mut cells = Vec::new();
    for (agent, rate) in ["a", "b"].into_iter().zip(rates) {
        for fixture in league.fixtures() {
            let mut cell = Cell::new(agent, fixture);
            for (battle, start) in (0..).zip(&starts) {
                let (chance, shots) =
                    (rate * start * (1.0 + rng.between(-LUCK, LUCK)), 100 + rng.below(200) as u64);
                let hits = (0..shots).filter(|_| rng.chance(chance)).count() as u64;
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
fn coverage<G: Inspect>(battles: u32, rates: [f64; 2], unit: f64) -> [f64; 3] {
    let league =
        League::<G>::new(&Settings::default().and("shooter", &G::SHOOTERS[..2]), battles, 0).unwrap();
    let (mut rng, mut covered) = (Stream::default(), [0; 3]);
    for _ in 0..TRIALS {
        let leaderboard = made_up(&league, rates, &mut rng);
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

/// The seeds of the leagues that a policy plays in.
type Leagues = fn(u64) -> Vec<u64>;

/// How often the intervals of a training method's hit rate, and of its lead over a baseline, hold the truth.
/// The guns are as unlike as those of results/unseen. Each of the `policies` plays every one of its `leagues`' seeds.
fn coverage_over_policies(policies: u64, spread: f64, leagues: Leagues) -> [f64; 2] {
    const GUNS: u32 = 20;
    const TRIALS: u32 = 1000;
    let stored = Leaderboard::from_json(include_str!("../../results/unseen/leaderboard.json")).unwrap();
    let battles = &stored.cells().iter().find(|cell| cell.agent == "learned").unwrap().battles;
    let guns: Vec<_> = battles.iter().map(|one| one.tally.hits as f64 / one.tally.shots as f64).collect();
    let truth = guns.iter().sum::<f64>() / guns.len() as f64;

    let settings = Settings::default().and("shooter", "linear");
    let all: Vec<_> =
        (0..policies.max(2)).map(|seed| League::<Duel>::new(&settings, GUNS, seed).unwrap()).collect();
    let (mut rng, mut covered) = (Stream::default(), [0; 2]);
    for _ in 0..TRIALS {
        let met: Vec<Vec<_>> =
            all.iter().map(|_| (0..GUNS).map(|_| guns[rng.below(guns.len())]).collect()).collect();
        let mut results = Vec::new();
        for policy in 0..=policies {
            let (agent, skill) =
                if policy < policies { ("ppo", 1.0 + rng.between(-spread, spread)) } else { ("base", 2.0) };
            for seed in leagues(policy % policies) {
                let league = &all[seed as usize];
                let mut cell = Cell::new(agent, &league.fixtures()[0]);
                for (battle, rate) in (0..).zip(&met[seed as usize]) {
                    let hits = (1e4 * rate * skill * (1.0 + rng.between(-LUCK, LUCK))).round() as u64;
                    cell.count(battle, 0, Tally { rounds: 1, shots: 10_000, hits, ..Tally::default() });
                }
                let mut result = league.leaderboard([cell], Timing::default());
                result.identify(agent, &digest(&policy.to_le_bytes()));
                results.push(result);
            }
        }
        let merged = Leaderboard::merge(results).unwrap();
        let ranking = merged.ranking();
        for (count, estimate) in covered.iter_mut().zip([ranking.places[0].score, ranking.lead(0).unwrap()]) {
            *count += u32::from((estimate.interval[0]..=estimate.interval[1]).contains(&truth));
        }
    }
    covered.map(|count| f64::from(count) / f64::from(TRIALS))
}

#[test]
fn intervals_count_the_spread_of_training_seeds_and_of_guns_once_each() {
    let designs: [(&str, Leagues); 3] = [
        ("one league", |_| vec![0]),
        ("a league each", |policy| vec![policy]),
        ("two leagues", |_| vec![0, 1]),
    ];
    for (design, leagues) in designs {
        for (policies, spread) in [(10, 0.4), (5, 0.0)] {
            let shares = coverage_over_policies(policies, spread, leagues);
            println!("{policies} policies, {spread}, {design}: {shares:?}");
            assert!(
                shares.iter().all(|share| (0.925..=0.985).contains(share)),
                "{policies}, {design}: {shares:?}"
            );
        }
    }
}
