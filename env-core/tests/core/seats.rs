//! Guns with options and labels, guns of one's own, lists to draw from, and a config for each row.

use std::collections::HashSet;

use ndarray::{Array1, Array2, s};
use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::{
    Drive, Duel, DuelConfig, Event, Gun, GunName, Movement, NamedGun, Percept, SHOOTER, Sight,
};
use sidestep_core::random::{Key, Stream};
use sidestep_core::{Actions, Aim, Autoreset, Batch, BatchError, Env, EnvConfigs, Game, Inspect, Tally};

use crate::common;

/// A movement with habits, for a gun to learn.
fn weave(duel: &Duel) -> Drive {
    let turn = duel.percept().turn;
    Drive { speed: if turn % 37 < 22 { 8.0 } else { -6.0 }, turn: if turn % 53 < 20 { 0.06 } else { -0.03 } }
}

fn battle(words: &str) -> DuelConfig {
    common::config(&format!("episode=battle rounds=4 {words}"))
}

fn rounds(config: &DuelConfig) -> Vec<Tally> {
    common::episode::<Duel>(config, 5, weave).1
}

fn against(gun: NamedGun, words: &str) -> DuelConfig {
    DuelConfig { shooter: NamedGun::list(&[gun]).unwrap(), ..battle(words) }
}

fn refusal(assignment: &str) -> String {
    DuelConfig::from_settings(&assignment.parse().unwrap()).unwrap_err().to_string()
}

#[derive(Clone)]
struct Fixed(Aim);

impl Gun for Fixed {
    fn aim(&mut self, _: &Sight<'_>, _: &mut Stream) -> f64 {
        self.0.offset
    }

    fn power(&mut self, _: &Percept) -> Option<f64> {
        self.0.power
    }
}

#[test]
fn a_gun_of_ones_own_that_aims_at_zero_is_head_on() {
    for words in ["", "power=[0.5,3] shooter_movement=orbit dodger_gun=linear", "rules=tank-royale"] {
        for offset in [0.0, f64::NAN] {
            let own = NamedGun::own("mine", move || Fixed(Aim { offset, power: None })).unwrap();
            assert_eq!(rounds(&against(own, words)), rounds(&battle(&format!("shooter=head-on {words}"))));
        }
    }
}

#[test]
fn a_gun_that_chooses_its_power_fires_as_if_the_config_had() {
    for (asked, fired) in [(1.2, 1.2), (0.0, 0.1), (9.0, 3.0)] {
        let own = NamedGun::own("mine", move || Fixed(Aim { offset: 0.0, power: Some(asked) })).unwrap();
        let expected = rounds(&battle(&format!("shooter=head-on power={fired}")));
        assert_eq!(rounds(&against(own, "power=2")), expected);
    }
}

#[test]
fn an_outside_gun_played_turn_by_turn_equals_the_same_gun_inside() {
    let aim = Aim { offset: 0.2, power: Some(2.0) };
    let config = against(NamedGun::outside("theirs").unwrap(), "frame_skip=3");
    let (mut env, mut played) = (Env::<Duel>::new(&config, 5), Vec::new());
    while env.end().is_none() {
        env.hand_aim(aim);
        let outcome = env.play_turn(&config, weave(env.game()), &mut ());
        played.extend(outcome.round_ended.then(|| *env.last_round()));
    }
    assert_eq!(played, rounds(&against(NamedGun::own("mine", move || Fixed(aim)).unwrap(), "")));
    assert_eq!(env.episode_tally(), played.into_iter().sum());
    assert_eq!(env.game().shooter_name(), "theirs");
}

#[test]
fn every_option_of_a_gun_changes_how_it_aims_and_its_default_does_not() {
    // One battle may draw a generated gun that is frozen anyway.
    let rounds = |config: &DuelConfig| [0, 5].map(|seed| common::episode::<Duel>(config, seed, weave).1);
    for gun in GunName::ALL {
        let plain = rounds(&battle(&format!("shooter={gun}")));
        for option in gun.options() {
            let with = |value: &str| rounds(&battle(&format!("shooter={gun}:{}={value}", option.name)));
            assert_eq!(with(&option.default.to_string()), plain, "{gun}:{}", option.name);
            let other = if let Some(is_on) = option.default.as_bool() {
                if is_on { "off" } else { "on" }
            } else if option.default.is_f64() {
                "0"
            } else if option.name == "kind" {
                "network"
            } else {
                "1"
            };
            assert_ne!(with(other), plain, "{gun}:{}", option.name);
        }
    }
}

#[test]
fn labels_and_options_survive_settings_and_saved_state() {
    let config = battle("shooter=Wide=KNN:neighbours=64,memory=100,linear");
    assert_eq!(
        config.settings().get("shooter").unwrap().to_string(),
        r#"["Wide=knn:neighbours=64:memory=100","linear"]"#
    );
    assert_eq!(DuelConfig::from_settings(&config.settings()).unwrap(), config);

    let restored = |seed| {
        let saved = serde_json::to_string(&Env::<Duel>::new(&config, seed)).unwrap();
        serde_json::from_str::<Env<Duel>>(&saved).unwrap().game().shooter_name()
    };
    assert_eq!((0..20).map(restored).collect::<HashSet<_>>(), ["Wide".into(), "linear".into()].into());
}

#[test]
fn a_bad_shooter_or_item_is_named() {
    for (assignment, words) in [
        ("shooter=linear,sniper,knn", "no shooter `sniper`"),
        ("shooter=own", "no shooter `own`"),
        ("shooter=knn:neighbours=0", "`neighbours` cannot be 0; allowed: a whole number from 1 to 128"),
        ("shooter=linear:lead=2", "unknown key `lead`"),
        ("shooter=a=linear,a=knn", "two different shooters are named `a`"),
        ("shooter_movement=orbit,hop", "\"hop\" is not allowed"),
        ("field=[[800,600],[20,600]]", "[20,600] is not allowed"),
        ("field=[]", "`field` cannot be []"),
    ] {
        assert!(refusal(assignment).contains(words), "{}", refusal(assignment));
    }
}

#[test]
fn each_battle_draws_its_movement_and_field_and_keeps_them() {
    let config = battle("shooter=linear,knn shooter_movement=still,ram field=[[800,600],[1000,1200]]");
    assert_eq!(DuelConfig::from_settings(&config.settings()).unwrap(), config);
    let mut drawn = HashSet::new();
    for seed in 0..60 {
        let key = Key { seed, ..Key::default() };
        let (gun, movement, field) =
            (config.gun_in(key).name(), config.movement_in(key), config.setup_in(key).field);
        if drawn.insert((gun.clone(), movement == Movement::Ram, field.x as u32)) {
            let alone =
                battle(&format!("shooter={gun} shooter_movement={movement} field=[{},{}]", field.x, field.y));
            assert_eq!(
                common::episode::<Duel>(&config, seed, weave),
                common::episode::<Duel>(&alone, seed, weave)
            );
        }
    }
    assert_eq!(drawn.len(), 8);
}

fn play(batch: &mut Batch<Duel>, rows: std::ops::Range<usize>) -> Vec<Array2<f32>> {
    let step = |time: usize| {
        let actions = Array1::from_iter(rows.clone().map(|row| ((time / 9 + row) % 9) as i64));
        let mut observations = Array2::zeros((rows.len(), batch.width()));
        batch.step(Actions::Discrete(actions.view()), observations.view_mut()).unwrap();
        observations
    };
    (0..500).map(step).collect()
}

#[test]
fn a_batch_with_variants_equals_separate_batches() {
    let base: DuelConfig = common::config("max_turns=120 rounds=2");
    let variants = ["shooter=knn", "frame_skip=3", "rules=tank-royale"].map(|word| word.parse().unwrap());
    let distinct =
        [base.clone()].into_iter().chain(variants.iter().map(|variant| base.with(variant).unwrap()));
    let configs = EnvConfigs::<Duel>::from_parts(distinct.collect(), vec![1, 2, 3, 1, 2, 3, 1]).unwrap();
    let rows = (0..7).map(|row| (Env::new(configs.of(row), row as u64), ())).collect();
    let together = play(&mut Batch::from_configs(configs, rows, Autoreset::NextStep), 0..7);
    for row in 0..7 {
        let mut alone = Batch::new(base.with(&variants[row % 3]).unwrap(), [row as u64], Autoreset::NextStep);
        for (all, own) in together.iter().zip(play(&mut alone, row..row + 1)) {
            assert_eq!(all.slice(s![row..row + 1, ..]), own);
        }
    }
}

#[test]
fn changing_some_rows_keeps_the_rest_and_does_not_grow() {
    let mut configs = EnvConfigs::<Duel>::new(DuelConfig::default(), 4);
    for rounds in 1..50 {
        let changes = configs.changes(&Settings::default().and("rounds", rounds), |row| row % 2 == 1);
        configs = configs.with_changes(&changes.unwrap()).unwrap();
    }
    assert_eq!([0, 1, 2, 3].map(|row| configs.of(row).schedule.rounds), [35, 49, 35, 49]);
    assert_eq!(configs.distinct().len(), 2);
    let changes = configs.changes(&"observation=scan".parse().unwrap(), |row| row == 0).unwrap();
    let refused = configs.with_changes(&changes).unwrap_err();
    assert_eq!(refused, BatchError::ChangesSpaces { key: "observation".into() });
}

#[test]
fn the_percept_observation_loses_no_event_to_a_frame_skip() {
    let config = battle(
        "episode=round observation=percept frame_skip=4 shooter=random dodger_gun=random power=0.1 gun_cooling_rate=1",
    );
    let column = |name| Percept::COLUMNS.iter().position(|&known| known == name).unwrap();
    let (mut env, mut out) = (Env::<Duel>::new(&config, 1), vec![0.0; Percept::COLUMNS.len()]);
    let (mut told, mut seen) = ([0; 2], [0.0; 2]);
    let mut tell = |percept: &Percept| {
        told[0] +=
            percept.events.iter().filter(|event| matches!(event, Event::BulletHitBullet { .. })).count();
        told[1] += percept.events.iter().filter(|event| matches!(event, Event::HitByBullet { .. })).count();
    };
    while env.end().is_none() {
        let steer = |duel: &Duel| {
            tell(duel.percept());
            if duel.percept().turn % 200 < 3 { weave(duel) } else { Drive::default() }
        };
        env.step(&config, steer, &mut ());
        env.game().observe(&mut out);
        seen[0] += out[column("bullets_met")];
        seen[1] += out[column("hit_by_count")];
        let theirs = env.game().percepts()[SHOOTER].row();
        assert_eq!(out[column("x")], theirs[column("enemy_x")] as f32);
    }
    tell(env.game().percept());
    assert_eq!(seen, told.map(|count| count as f32));
    assert!(told.iter().all(|&count| count > 0), "{told:?}");
}
