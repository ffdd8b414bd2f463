//! The duel's dodgers keep their standing against the guns. These are short battles with room for
//! chance; `results/` has the measured figures.

use sidestep_agents::{Privileged, Registry};
use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::{Duel, DuelConfig, Event};
use sidestep_core::geometry::wrap_bearing;
use sidestep_core::{Env, Game, Inspect, Measure, Tally};

const SIMPLE: [&str; 3] = ["head-on", "linear", "circular"];

/// Plays a battle, and shows `watch` the dodger and the duel before each turn.
fn battle(agent: &str, words: &str, mut watch: impl FnMut(&dyn Privileged<Duel>, &Duel)) -> Tally {
    let mut settings = Settings::default().and("episode", "battle");
    words.split_whitespace().for_each(|word| settings.extend(&word.parse().unwrap()));
    let config = DuelConfig::from_settings(&settings).unwrap();
    let (mut env, mut dodger, mut tally) =
        (Env::<Duel>::new(&config, 7), Duel::handcrafted(agent).unwrap(), Tally::default());
    while env.end().is_none() {
        let new_round = (env.turn() == 0).then(|| env.key());
        let steer = |duel: &Duel| {
            let drive = dodger.play(duel, new_round);
            watch(&dodger, duel);
            drive
        };
        if env.step(&config, steer, &mut ()).round_ended {
            tally += *env.last_round();
        }
    }
    tally
}

fn hit_rate(agent: &str, gun: &str, words: &str) -> f64 {
    Measure::HIT_RATE.of(&battle(agent, &format!("shooter={gun} {words}"), |_, _| ()))
}

#[test]
fn head_on_hits_still() {
    assert!(hit_rate("still", "head-on", "") > 0.8);
}

#[test]
fn gun_prediction_beats_the_simple_guns_and_no_others() {
    let worst =
        SIMPLE.map(|gun| hit_rate("gun-prediction", gun, "rounds=15")).into_iter().fold(0.0, f64::max);
    assert!(worst < 0.03, "{worst}");
    for gun in ["pattern", "knn"] {
        assert!(hit_rate("gun-prediction", gun, "rounds=15") > 0.1, "{gun}");
    }
}

#[test]
fn surfers_beat_the_simple_guns_under_both_rule_sets() {
    for agent in ["surfer", "goto-surfer", "neural-surfer", "unaided"] {
        for rules in ["classic", "tank-royale"] {
            let rates = SIMPLE.map(|gun| hit_rate(agent, gun, &format!("rounds=12 rules={rules}")));
            assert!(rates.iter().all(|&rate| rate < 0.01), "{agent}, {rules}: {rates:?}");
        }
    }
}

#[test]
fn the_flattener_is_what_holds_off_a_learning_gun() {
    let [on, off] = ["goto-surfer", "goto-surfer:flattener=off"].map(|agent| hit_rate(agent, "knn", ""));
    assert!(on < 0.09 && off > 0.1, "{on} against {off}");
}

#[test]
fn unaided_holds_off_guns_that_learn() {
    for gun in ["guess-factor", "knn"] {
        let rate = hit_rate("unaided", gun, "rounds=15");
        assert!(rate < 0.09, "{gun}: {rate}");
    }
}

#[test]
fn the_oracle_is_all_but_never_hit() {
    assert!(hit_rate("oracle", "random", "") < 0.003);
}

#[test]
fn the_oracle_gets_through_a_barrage() {
    for rules in ["classic", "tank-royale"] {
        let barrage = format!("power=0.1 gun_cooling_rate=1 rounds=3 max_turns=400 rules={rules}");
        for gun in ["head-on", "linear", "knn"] {
            let [oracle, random] = ["oracle", "random"].map(|agent| hit_rate(agent, gun, &barrage));
            assert!(oracle < 0.03 && random > 0.1, "{rules}, {gun}: {oracle} against {random}");
        }
    }
}

#[test]
fn every_option_changes_how_a_surfer_plays() {
    let words = "shooter=guess-factor dodger_gun=random rounds=4 field=[400,400]";
    for agent in ["surfer", "goto-surfer", "neural-surfer", "unaided"] {
        let usual = battle(agent, words, |_, _| ());
        for option in Duel::roster().into_iter().find(|info| info.name == agent).unwrap().options {
            let other = match option.name {
                "waves" => "1",
                "distance" => "200",
                _ => "off",
            };
            assert_ne!(
                battle(&format!("{agent}:{}={other}", option.name), words, |_, _| ()),
                usual,
                "{}",
                option.name
            );
        }
    }
}

#[test]
fn no_bullet_arrives_inside_a_shadow() {
    for rules in ["classic", "tank-royale"] {
        let (mut arrivals, mut shot_down, mut shaded) = (0, 0, 0.0);
        let words = format!(
            "shooter=random dodger_gun=head-on shooter_movement=orbit power=[0.1,3] rounds=50 rules={rules}"
        );
        battle("goto-surfer", &words, |dodger, duel| {
            let percept = duel.percept();
            shot_down +=
                percept.events.iter().filter(|event| matches!(event, Event::BulletHitBullet { .. })).count();
            for wave in dodger.belief(duel).unwrap().waves {
                if wave.radius + 60.0 < wave.origin.distance(percept.me.motion.position) {
                    continue;
                }
                // The wave is upon the dodger, and its bullet, if it still flies, has arrived.
                let on_wave = |at| (wave.origin.distance(at) - wave.radius).abs() < 1e-6;
                for bullet in duel.projectiles().filter(|bullet| on_wave(bullet.position)) {
                    if wave.radius >= wave.origin.distance(percept.me.motion.position) {
                        let offset = wrap_bearing(bullet.velocity.bearing() - wave.bearing);
                        assert!(
                            !wave.shadows.iter().any(|shadow| shadow.contains(offset)),
                            "{rules}: {wave:?}"
                        );
                        arrivals += 1;
                        shaded += wave
                            .shadows
                            .iter()
                            .map(|shadow| shadow.width() / (2.0 * wave.escape_angle))
                            .sum::<f64>();
                    }
                }
            }
        });
        // Had the shadows been in the wrong places, about `shaded` of the arrivals would have been in one.
        assert!(
            arrivals > 1000 && shot_down > 10 && shaded > 15.0,
            "{rules}: {arrivals}, {shot_down}, {shaded}"
        );
    }
}

#[test]
fn a_bad_name_or_option_says_what_is_allowed() {
    for (agent, words) in [
        ("surfr", ["surfr", "goto-surfer"]),
        ("surfer:flat=off", ["flat", "flattener"]),
        ("still:waves=1", ["waves", "no keys"]),
    ] {
        let message = Duel::handcrafted(agent).unwrap_err().to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}
