//! What holds in every round, under either rule set.

use proptest::prelude::*;
use proptest::test_runner::{Config as Runs, RngSeed};
use sidestep_core::Game;
use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::games::Referee;
use sidestep_core::duel::rules::{COLLISION_DAMAGE, MAX_SPEED, bullet_bonus, bullet_damage, bullet_speed};
use sidestep_core::duel::trace::{Recorder, Trace};
use sidestep_core::duel::{
    Command, Drive, Duel, DuelConfig, Event, Movement, Percept, Rules, Setup, Sighting,
};
use sidestep_core::geometry::{Point, wrap_bearing};
use sidestep_core::lanes::{Lanes, One};
use sidestep_core::random::{Key, Purpose, Stream};

/// One turn, as both robots were told of it.
struct Turn<'a> {
    before: &'a [Percept; 2],
    commands: &'a [Command; 2],
    after: &'a [Percept; 2],
}

fn whim(rng: &mut Stream) -> Drive {
    Drive { speed: [-9.0, 0.0, 9.0, rng.between(-8.0, 8.0)][rng.below(4)], turn: rng.between(-0.2, 0.2) }
}

/// Plays a round on a small field, short of the zap, between robots that drive at random and fire
/// near each other.
fn play(rules: Rules, seed: u64, mut check: impl FnMut(Turn<'_>)) {
    let setup = Setup { rules, field: Point::new(400.0, 400.0), ..Setup::default() };
    let key = Key { seed, ..Key::default() };
    let (mut game, mut rng) = (Referee::empty(rules), key.stream(Purpose::Agent));
    game.start_round(setup, key);
    let told = |game: &Referee| [0, 1].map(|seat| game.percept(seat).clone());
    let (mut percepts, mut commands) = (told(&game), [Command::default(); 2]);
    while percepts[0].turn < 440 && !game.deaths().any() {
        for (command, percept) in commands.iter_mut().zip(&percepts) {
            if rng.chance(0.1) {
                command.drive = whim(&mut rng);
                command.fire = rng.between(0.0, 3.0);
            }
            let aim = percept.scan.unwrap().bearing + rng.between(-0.3, 0.3);
            command.gun_turn = wrap_bearing(aim - percept.me.gun_heading);
        }
        game.play(&commands, One::ALL, [One::ALL; 2]);
        let before = std::mem::replace(&mut percepts, told(&game));
        check(Turn { before: &before, commands: &commands, after: &percepts });
    }
}

fn has(percept: &Percept, is_kind: fn(&Event) -> bool) -> bool {
    percept.events.iter().any(is_kind)
}

fn bumped(percept: &Percept) -> bool {
    has(percept, |event| matches!(event, Event::HitWall { .. } | Event::HitRobot { .. }))
}

fn rule_sets() -> impl Strategy<Value = Rules> {
    prop::sample::select(Rules::ALL)
}

proptest! {
    #![proptest_config(Runs { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Runs::with_cases(200) })]

    #[test]
    fn robots_keep_within_the_field_and_their_limits(rules in rule_sets(), seed: u64) {
        play(rules, seed, |Turn { after, .. }| for Percept { me, setup, .. } in after {
            assert!(setup.inside(me.motion.position).distance(me.motion.position) < 1e-9, "{me:?}");
            assert!(me.motion.velocity.abs() <= MAX_SPEED && me.gun_heat >= 0.0, "{me:?}");
            assert!(me.motion.facing.distance(Point::along(me.motion.heading)) < 1e-12, "{me:?}");
            assert!(me.energy >= 0.0 || rules == Rules::TankRoyale, "{me:?}");
        });
    }

    #[test]
    fn events_account_for_all_energy_but_what_walls_take(rules in rule_sets(), seed: u64) {
        play(rules, seed, |Turn { before, after, .. }| for (before, after) in before.iter().zip(after) {
            let change = |event: &Event| match event {
                Event::Fired { bullet } => -bullet.power,
                Event::BulletHit { bullet, .. } => bullet_bonus(bullet.power),
                Event::HitByBullet { bullet, .. } => -bullet_damage(bullet.power),
                Event::HitRobot { .. } => -COLLISION_DAMAGE,
                _ => 0.0,
            };
            let loss = before.me.energy + after.events.iter().map(change).sum::<f64>() - after.me.energy;
            let most = if has(after, |event| matches!(event, Event::HitWall { .. })) { 3.0 } else { 0.0 };
            // Nearer to zero, classic rules round energy away.
            assert!(before.me.energy < 40.0 || (-1e-9..most + 1e-9).contains(&loss), "{after:?}");
        });
    }

    #[test]
    fn the_predictor_s_rules_predict_every_free_move(rules in rule_sets(), seed: u64) {
        play(rules, seed, |Turn { before, commands, after }| for robot in 0..2 {
            let (before, after) = (&before[robot], &after[robot]);
            let predicted = rules.advance(&before.me.motion, commands[robot].drive);
            let is_free = after.setup.inside(predicted.position) == predicted.position && !bumped(before) && !bumped(after);
            // Tank Royale takes no orders for the first turn.
            if is_free && before.turn > 0 && before.me.energy > 20.0 {
                let moved = after.me.motion;
                // Classic rules snap a heading to an axis within 1e-5.
                assert!(wrap_bearing(moved.heading - predicted.heading).abs() <= 1e-5, "{moved:?}, {predicted:?}");
                assert!(moved.position.distance(predicted.position) <= 1e-4 && moved.velocity == predicted.velocity);
            }
        });
    }

    #[test]
    fn a_bullet_hits_exactly_when_it_lies_in_the_hit_span(rules in rule_sets(), seed: u64) {
        let (mut flying, mut has_collided): (Vec<(Sighting, u32)>, bool) = (Vec::new(), false);
        play(rules, seed, |Turn { before, after: [target, shooter], .. }| {
            let mut hits = Vec::new();
            for event in &shooter.events {
                match event {
                    Event::Fired { bullet } => flying.push((*bullet, target.turn)),
                    Event::BulletHit { bullet, .. } => hits.push(bullet.id),
                    Event::BulletMissed { bullet } | Event::BulletHitBullet { bullet, .. } => {
                        flying.retain(|(known, _)| known.id != bullet.id);
                    }
                    // A collision leaves a classic robot's box apart from the robot.
                    Event::HitRobot { .. } => has_collided = true,
                    _ => {}
                }
            }
            // Classic bullets move before the robots, and Tank Royale's after them.
            let met = if rules == Rules::Classic { &before[0] } else { target };
            for (bullet, fired) in flying.iter().filter(|_| !has_collided) {
                let speed = bullet_speed(bullet.power);
                let near = f64::from(met.turn + 1 - fired) * speed;
                let centre = met.me.motion.position - bullet.position;
                let span = rules.hit_span(centre, Point::along(bullet.heading), near, near + speed);
                assert_eq!(span.is_some_and(|span| span.contains(0.0)), hits.contains(&bullet.id), "{span:?}");
            }
            flying.retain(|(bullet, _)| !hits.contains(&bullet.id));
        });
    }
}

proptest! {
    #![proptest_config(Runs { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Runs::with_cases(24) })]

    #[test]
    fn a_recorded_duel_replays_from_its_text_and_its_shots_are_heard(
        rules in rule_sets(), movement in prop::sample::select(Movement::ALL), seed: u64,
    ) {
        let keys = Settings::default().and("rules", rules.name()).and("shooter_movement", movement.name());
        let keys = keys.and("shooter", "random").and("dodger_gun", "random").and("power", vec![0.1, 3.0]);
        let key = Key { seed, ..Key::default() };
        let (mut duel, mut rng) = (Duel::new(&DuelConfig::from_settings(&keys).unwrap(), key), key.stream(Purpose::Agent));
        let (mut recorder, mut drive, mut is_over) = (Recorder::new(duel.as_match(), Default::default()), Drive::default(), false);
        while !is_over {
            drive = if rng.chance(0.1) { whim(&mut rng) } else { drive };
            is_over = duel.turn(drive).over;
            recorder.turn(duel.as_match());
        }
        let trace: Trace = recorder.finish().parse().unwrap();
        let (verdict, last) = (trace.verify(), trace.frames.last().unwrap());
        prop_assert_eq!((verdict.divergence, verdict.max_error), (None, 0.0));
        prop_assert_eq!(last.robots[0].position, duel.percept().me.motion.position);
        // A shot in the very turn of a wall hit cannot always be told from it.
        let score = verdict.detector;
        prop_assert!(score.shots > 0 && score.missed + score.phantom + score.wrong_power <= 2, "{score:?}");
    }
}

#[test]
fn a_killing_blow_counts_for_the_energy_that_was_left() {
    for rules in Rules::ALL {
        let config = DuelConfig::from_settings(
            &Settings::default().and("rules", rules.name()).and("shooter", "head-on"),
        );
        let mut duel = Duel::new(&config.unwrap(), Key::default());
        while !duel.turn(Drive::default()).over {}
        // Seven hits of 16 would make 112.
        assert_eq!((duel.tally().hits, duel.tally().damage), (7, 100.0), "{rules:?}");
    }
}
