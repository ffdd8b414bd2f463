//! Configs as people type them, and what they are told when a key is wrong.

use sidestep_core::config::{Config, ConfigError, Settings};
use sidestep_core::duel::{DuelConfig, GunName, Power, Rules};

fn from_toml(text: &str) -> Result<DuelConfig, ConfigError> {
    DuelConfig::from_settings(&Settings::from_toml(text)?)
}

fn set(assignment: &str) -> Result<DuelConfig, ConfigError> {
    DuelConfig::from_settings(&assignment.parse()?)
}

#[test]
fn a_file_as_people_save_it_equals_a_clean_one() {
    let clean = from_toml("rules = \"tank-royale\"\npower = 2.0\nrounds = 3\nfield = [500, 400]").unwrap();
    assert_eq!(
        (clean.rules, clean.power, clean.schedule.rounds, clean.battlefield.field.clone()),
        (Rules::TankRoyale, Power::fixed(2.0), 3, [500, 400].into())
    );
    let messy = "\u{feff}\r\nRules = 'Tank_Royale'\r\n\r\nPOWER = 2\r\nrounds = 3.0 # few\r\nfield = [500.0, 400]\r\n";
    assert_eq!(from_toml(messy), Ok(clean));
}

#[test]
fn a_list_of_shooters_survives_the_shell() {
    for assignment in [r#"shooter=["linear","knn"]"#, "shooter=[linear, KNN]", "shooter=linear,knn"] {
        assert_eq!(set(assignment).unwrap().shooter[..], [GunName::Linear.into(), GunName::Knn.into()]);
    }
}

#[test]
fn the_starter_files_are_valid_and_the_plain_one_holds_the_defaults() {
    assert_eq!(from_toml(include_str!("../../../configs/duel.toml")), Ok(DuelConfig::default()));
    from_toml(include_str!("../../../configs/duel-easy.toml")).unwrap();
    from_toml(include_str!("../../../configs/duel-hard.toml")).unwrap();
}

#[test]
fn the_default_shooters_are_the_nine() {
    assert_eq!(DuelConfig::default().shooter.len(), 9);
}

#[test]
fn a_refusal_names_the_key_the_value_and_what_is_allowed() {
    for (assignment, words) in [
        ("powr=2", ["powr", "2", "power"]),
        ("power=3.5", ["power", "3.5", "0.1 to 3"]),
        ("power=nan", ["power", "NaN", "0.1 to 3"]),
        ("power=[2,1]", ["power", "[2,1]", "[low, high]"]),
        ("gun_cooling_rate=inf", ["gun_cooling_rate", "inf", "0.01 to 1"]),
        ("shooter=sniper", ["shooter", "sniper", "virtual-guns"]),
        ("shooter=[]", ["shooter", "[]", "head-on"]),
        ("dodger_gun=7", ["dodger_gun", "7", "none, head-on"]),
        ("rounds=1.5", ["rounds", "1.5", "whole number"]),
        ("frame_skip=0", ["frame_skip", "0", "from 1"]),
        ("run=-1", ["run", "-1", "from 0"]),
        ("field=[800]", ["field", "[800]", "400 to 5000"]),
        ("wall_damage=maybe", ["wall_damage", "maybe", "true, false"]),
        ("power", ["power", "form", "KEY=VALUE"]),
    ] {
        let message = set(assignment).unwrap_err().to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{assignment}: {message}");
    }
}

#[test]
fn a_key_in_two_spellings_is_ambiguous() {
    assert_eq!(from_toml("power = 1\nPower = 2"), Err(ConfigError::Twice { key: "Power".into() }));
}
