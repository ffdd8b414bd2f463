//! The duel's promises: bullets are invisible, dying never pays, and the guns do what they say.

use crate::common::{config, episode};
use serde_json::Value;
use sidestep_core::duel::rules::MAX_SPEED;
use sidestep_core::duel::steering::{Orbit, head};
use sidestep_core::duel::{Drive, Duel, DuelConfig, Percept};
use sidestep_core::geometry::Point;
use sidestep_core::random::{Key, Purpose};
use sidestep_core::{Action, Game, Inspect, Measure, Tally};

fn observation(duel: &Duel, config: &DuelConfig) -> Vec<f32> {
    let mut out = vec![0.0; Duel::fields(config).len()];
    duel.observe(&mut out);
    out
}

/// The same duel, but for the heading of its one bullet.
fn with_bullet_bent(duel: &Duel, angle: f64) -> Duel {
    fn bend(state: &mut Value, angle: f64) -> usize {
        match state {
            Value::Object(bullet) if bullet.contains_key("step") && bullet.contains_key("power") => {
                let step: Point = serde_json::from_value(bullet["step"].clone()).unwrap();
                bullet["step"] = serde_json::to_value(step.turned(Point::along(angle))).unwrap();
                1
            }
            Value::Object(fields) => fields.values_mut().map(|field| bend(field, angle)).sum(),
            Value::Array(items) => items.iter_mut().map(|item| bend(item, angle)).sum(),
            _ => 0,
        }
    }
    let mut state = serde_json::to_value(duel).unwrap();
    assert_eq!(bend(&mut state, angle), 1);
    serde_json::from_value(state).unwrap()
}

#[test]
fn where_a_bullet_flies_shows_in_nothing_until_it_lands() {
    for (kind, is_blind) in [("waves", true), ("scan", true), ("oracle", false)] {
        for seed in 0..20 {
            let config: DuelConfig = config(&format!("shooter=head-on observation={kind}"));
            let mut hitting = Duel::new(&config, Key { seed, ..Key::default() });
            while hitting.projectiles().next().is_none() {
                hitting.turn(Drive::default());
            }
            let mut missing = with_bullet_bent(&hitting, 2.5);
            while hitting.tally().hits == 0 {
                assert_eq!(hitting.percept(), missing.percept());
                assert_eq!(observation(&hitting, &config) == observation(&missing, &config), is_blind);
                hitting.turn(Drive::default());
                missing.turn(Drive::default());
            }
            assert_eq!(missing.tally().hits, 0);
            assert_ne!(hitting.percept(), missing.percept());
        }
    }
}

fn ram(percept: &Percept) -> Drive {
    let (me, enemy) = (&percept.me.motion, percept.scan.unwrap().motion.position);
    Drive { speed: MAX_SPEED, turn: me.facing.angle_to(enemy - me.position) }
}

/// Takes a run at the wall ahead, again and again.
fn batter_walls(percept: &Percept) -> Drive {
    let at_speed = percept.me.motion.velocity > 0.0 || percept.turn % 30 >= 12;
    Drive { speed: if at_speed { MAX_SPEED } else { -MAX_SPEED }, turn: 0.0 }
}

#[test]
fn dying_early_by_walls_or_ramming_never_beats_standing_still() {
    let (mut early, mut wall_hits) = ([0, 0], 0);
    for words in
        ["shooter=head-on", "shooter=random", "shooter=linear power=0.5", "shooter=random rules=tank-royale"]
    {
        for seed in 0..30 {
            let config = config(words);
            let (standing, stood) = episode::<Duel>(&config, seed, |_| Drive::default());
            for (way, rash) in [batter_walls, ram].into_iter().enumerate() {
                let (reward, round) = episode::<Duel>(&config, seed, |duel| rash(duel.percept()));
                wall_hits += round[0].wall_hits;
                if round[0].deaths == 1 {
                    assert!(reward <= standing + 1e-9, "{words}, seed {seed}: {reward} against {standing}");
                    early[way] += u32::from(round[0].turns < stood[0].turns);
                }
            }
        }
    }
    assert!(early.iter().all(|&deaths| deaths > 20) && wall_hits > 500, "{early:?}, {wall_hits}");
}

#[test]
fn rewards_add_up_to_what_they_are_defined_as() {
    let still = |words| episode::<Duel>(&config(words), 1, |_| Drive::default());
    assert!((still("shooter=head-on").0 - -200.0 / 25.0).abs() < 1e-9);

    // Seven hits kill, and give the shooter 63 back. Each shot that it fired took 3.
    let mut fired = 0;
    let (reward, _) = episode::<Duel>(&config("shooter=head-on reward=hits"), 1, |duel| {
        fired = duel.tally().shots as usize + duel.projectiles().count();
        Drive::default()
    });
    assert_eq!(reward, -7.0 - ((163 - 3 * fired - 1) / 3) as f64);

    let (plain, shaped) = (still("shooter=random").0, still("shooter=random reward=near-miss").0);
    assert!(shaped < plain && shaped > plain - 0.3 * 50.0);
}

#[test]
fn a_round_ends_when_the_shooter_is_spent() {
    let circle = |duel: &Duel| duel.command(Action::Discrete(0));
    let rounds =
        (0..20).map(|seed| episode::<Duel>(&config("shooter=head-on action=orbit"), seed, circle).1[0]);
    let clean: Vec<_> = rounds.filter(|round| round.hits == 0).collect();
    assert!(!clean.is_empty());
    assert!(clean.iter().all(|round| (round.shots, round.deaths) == (33, 0) && round.turns < 650));
}

#[test]
fn the_nearest_action_to_an_action_is_itself() {
    let duel = Duel::new(&config(""), Key::default());
    assert!((0..9).map(Action::Discrete).all(|action| duel.action(duel.command(action)) == action));
    let (duel, action) =
        (Duel::new(&config("action=continuous"), Key::default()), Action::Continuous([0.5, -0.25]));
    assert_eq!(duel.action(duel.command(action)), action);
}

#[test]
fn orbiting_keeps_off_the_walls() {
    for rules in ["classic", "tank-royale"] {
        let config = config(&format!("shooter=head-on episode=battle rules={rules}"));
        let (mut rng, mut direction) = (Key::default().stream(Purpose::Agent), 1.0);
        let (_, rounds) = episode::<Duel>(&config, 2, |duel| {
            direction = if rng.chance(0.05) { rng.below(3) as f64 - 1.0 } else { direction };
            let Percept { setup, me, scan, .. } = duel.percept();
            Orbit { centre: scan.unwrap().motion.position, distance: 900.0, lean: 1.0 }
                .drive(setup, &me.motion, direction)
        });
        let battle: Tally = rounds.into_iter().sum();
        assert!(battle.wall_hits <= 3, "{rules}: {} in {} turns", battle.wall_hits, battle.turns);
    }
}

/// The hit rate of `gun`, after the first two rounds, on a dodger that shuttles up and down the field
/// with a pause at one end.
fn hit_rate_on_a_shuttle(gun: &str, leg: u32) -> f64 {
    let config = config(&format!("shooter={gun} episode=battle rounds=12 field=[1200,1200] power=2"));
    let battles = (0..4).flat_map(|seed| {
        let shuttle = |duel: &Duel| {
            let Percept { setup, me, turn, scan, .. } = duel.percept();
            let across = (me.motion.position - scan.unwrap().motion.position).right();
            let speed = [MAX_SPEED, -MAX_SPEED, 0.0][(turn % (2 * leg + 7) / leg) as usize];
            Drive { speed, turn: if *turn < 20 { head(setup, &me.motion, across, 0.0).turn } else { 0.0 } }
        };
        episode::<Duel>(&config, seed, shuttle).1.split_off(2)
    });
    // A wall breaks the period.
    let periodic: Tally = battles.filter(|round| round.wall_hits == 0).sum();
    assert!(periodic.shots > 50);
    Measure::HIT_RATE.of(&periodic)
}

#[test]
fn pattern_and_knn_nearly_always_hit_a_periodic_mover() {
    for leg in [17, 26, 40] {
        let rates = ["pattern", "knn", "virtual-guns", "linear"].map(|gun| hit_rate_on_a_shuttle(gun, leg));
        println!("leg {leg}: {rates:?}");
        assert!(rates[..3].iter().all(|&rate| rate > 0.9) && rates[3] < 0.5, "leg {leg}: {rates:?}");
    }
}
