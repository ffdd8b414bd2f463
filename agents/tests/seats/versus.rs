//! Whole robots.

use sidestep_agents::league::{Leaderboard, League, NamedAgent};
use sidestep_agents::versus::Versus;
use sidestep_agents::{Privileged, Registry};
use sidestep_core::config::Settings;
use sidestep_core::duel::Event;
use sidestep_core::{Env, Game, Tally};

use crate::common::{config, episode};

fn round_robin(robots: &[&str], battles: u32, rounds: u32) -> Leaderboard {
    let keys = Settings::default().and("opponent", robots).and("rounds", rounds);
    let agents: Vec<_> = robots.iter().map(|robot| NamedAgent::named(robot).unwrap()).collect();
    League::<Versus>::new(&keys, battles, 3).unwrap().play(&agents).unwrap()
}

#[test]
fn neither_seat_is_favoured() {
    for robot in ["random+linear", "rammer"] {
        // With one robot there is no other seating to add.
        let result = round_robin(&[robot], 200, 5);
        let [low, high] = result.ranking().places[0].score.interval;
        assert!(0.46 < low && low < 0.5 && 0.5 < high && high < 0.54, "{robot}: {low} to {high}");
    }
}

#[test]
fn a_round_robin_counts_both_seats_and_no_robot_against_itself() {
    let result = round_robin(&["still+head-on", "random+linear"], 3, 2);
    let [first, second] = [0, 1].map(|pool| result.pools()[pool].tally());
    assert_eq!(result.cells().len(), 2);
    let places = result.ranking().places;
    let all = first.points + first.enemy_points + second.points + second.enemy_points;
    assert_eq!(places[0].agent, "random+linear");
    assert!((places[0].score.value - (second.points + first.enemy_points) / all).abs() < 1e-12);
    assert!((places[0].score.value + places[1].score.value - 1.0).abs() < 1e-12);
    assert_eq!(places[0].means[1], 1.0 - (second.deaths + first.kills) as f64 / 12.0);
}

#[test]
fn the_rewards_of_an_episode_are_its_lead_in_points() {
    let (reward, rounds) =
        episode::<Versus>(&config("opponent=rammer episode=battle rounds=4"), 0, |_| Default::default());
    let Tally { points, enemy_points, deaths, .. } = rounds.into_iter().sum();
    assert!(points > 0.0 && deaths > 0 && (100.0 * reward - (points - enemy_points)).abs() < 1e-6);
}

/// The share of the first robot's shots that the shielder shoots down in a round, if it fires with or without a tremor.
fn shielded(has_tremor: bool, seed: u64) -> f64 {
    let config = config("opponent=shielder");
    let (mut env, mut robot) =
        (Env::<Versus>::new(&config, seed), Versus::handcrafted("still+head-on").unwrap());
    let (mut fired, mut met) = (0.0, 0.0);
    while env.end().is_none() {
        let mut order = robot.play(env.game(), (env.turn() == 0).then(|| env.key()));
        let percept = env.game().percept();
        if let (sidestep_core::duel::games::Order::Direct { command, .. }, false) = (&mut order, has_tremor) {
            command.gun_turn =
                sidestep_core::geometry::wrap_bearing(percept.scan.unwrap().bearing - percept.me.gun_heading);
            command.fire = if percept.me.energy > 2.0 { 1.9 } else { 0.0 };
        }
        env.step(&config, |_| order, &mut ());
        for event in &env.game().percept().events {
            fired += f64::from(matches!(event, Event::Fired { .. }));
            met += f64::from(matches!(event, Event::BulletHitBullet { .. }));
        }
    }
    met / fired
}

#[test]
fn the_shielder_stops_an_exact_gun_and_not_one_with_a_tremor() {
    let mean = |has_tremor| (0..20).map(|seed| shielded(has_tremor, seed)).sum::<f64>() / 20.0;
    assert!(mean(false) > 0.85 && mean(true) < 0.1, "{} and {}", mean(false), mean(true));
}

#[test]
fn the_rammer_closes_in_and_the_mirror_keeps_opposite() {
    let strays = |opponent: &str, stray: fn(&Versus) -> f64| {
        let config = config(&format!("opponent={opponent} body=random gun=random max_turns=300"));
        let mut env = Env::<Versus>::new(&config, 2);
        let mut strays = Vec::new();
        while env.end().is_none() {
            env.step(&config, |_| Default::default(), &mut ());
            strays.push(stray(env.game()));
        }
        let late = &strays[strays.len() / 2..];
        late.iter().sum::<f64>() / late.len() as f64
    };
    assert!(strays("rammer", |game| game.percept().scan.unwrap().distance) < 100.0);
    let from_opposite = |game: &Versus| {
        let [first, second] = game.as_match().percepts().each_ref().map(|percept| percept.me.motion.position);
        (first + second).distance(game.percept().setup.field)
    };
    assert!(strays("mirror", from_opposite) < 40.0);
}
