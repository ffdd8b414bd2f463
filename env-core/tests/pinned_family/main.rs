//! Each seed's generated gun aims as the golden file says, bit for bit.

#[path = "../pinned/table.rs"]
mod table;

use sidestep_core::config::Config;
use sidestep_core::duel::{Drive, Duel, DuelConfig, SHOOTER};
use sidestep_core::random::{Key, Purpose};
use sidestep_core::{Env, Game, Inspect};

use table::Digest;

/// In each, so many `guns` are drawn, and each plays so many `turns`.
const CASES: [&str; 6] = [
    "guns=100 turns=1000",
    "guns=100 turns=1000 gun_seeds=[2147483648,4294967296]",
    "guns=40 turns=1000 gun_seeds=[0,200] shooter_movement=orbit,random power=[0.5,3]",
    "guns=40 turns=1000 rules=tank-royale shooter_movement=orbit dodger_gun=generated run=1",
    "guns=40 turns=500 shooter_movement=ram field=[400,400] gun_cooling_rate=1 power=0.1 run=2",
    // Long enough to fill every memory.
    "guns=20 turns=9000 power=0.5 gun_cooling_rate=0.25 run=3",
];

#[test]
fn the_family_matches_its_golden_file() {
    table::check("tests/pinned_family/digests.txt", ["aims"], &CASES.map(String::from), |case| [play(case)]);
}

fn play(case: &str) -> Digest {
    let mut settings = table::settings(&format!("shooter=generated episode=battle rounds=999 {case}"));
    let [guns, turns] = ["guns", "turns"].map(|key| settings.remove(key).unwrap().as_u64().unwrap());
    let config = DuelConfig::from_settings(&settings).unwrap();
    let mut digest = Digest::default();
    for seed in 0..guns {
        let mut env = Env::<Duel>::new(&config, seed);
        let mut rng = Key { seed, ..Key::default() }.stream(Purpose::Agent);
        let mut drive = Drive::default();
        digest.text(&env.game().shooter_name());
        for _ in 0..turns {
            if rng.chance(0.1) {
                drive = Drive { speed: 8.0 * (rng.below(3) as f64 - 1.0), turn: rng.between(-0.1, 0.1) };
            }
            env.step(&config, &mut |_: &Duel| drive, &mut ());
            digest.floats([env.game().as_match().commands[SHOOTER].gun_turn]);
        }
        digest.tally(&env.game().tally());
    }
    digest
}
