//! A policy plays the same, whichever seat it has.

use sidestep_agents::gun::GunGame;
use sidestep_agents::league::{League, NamedAgent};
use sidestep_agents::policy::{Policy, PolicyRunner, Shelf};
use sidestep_agents::versus::Versus;
use sidestep_agents::{Privileged, Registry};
use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::games::Order;
use sidestep_core::duel::{Command, Duel, DuelConfig};
use sidestep_core::random::Purpose;
use sidestep_core::{Env, Game, Inspect};

use crate::common::config;

fn learned<G: Game>() -> Policy {
    Policy::named::<G>("learned").unwrap().unwrap()
}

/// Both robots' commands as each round ends, in a battle whose outside seat the shipped policy plays.
fn battle<G: Game>(keys: &str, rng: Purpose, commands: fn(&G) -> [Command; 2]) -> Vec<[Command; 2]> {
    let policy = learned::<G>();
    let config = policy.config::<G>(&config(keys)).unwrap();
    let (mut env, mut runner) = (Env::<G>::new(&config, 5), PolicyRunner::new(policy.into(), 1));
    let mut endings = Vec::new();
    while endings.len() < 4 {
        if env.turn() == 0 {
            runner.start_round(0, env.key().stream(rng));
        }
        runner.act([0], |_, out| env.game().observe(out));
        if env.step(&config, |game| game.command(runner.action(0)), &mut ()).round_ended {
            endings.push(commands(env.game()));
            env.restart(&config, &mut (), &mut Default::default());
        }
    }
    endings
}

#[test]
fn a_dodger_and_a_gun_play_the_same_battle_whichever_is_the_opponent() {
    // The first are cut short with waves on their way, and the second are decided.
    for keys in ["max_turns=170 power=3", "field=[400,400] power=3"] {
        let shooter = format!("{keys} shooter=learned");
        let dodging = battle::<Duel>(&shooter, Purpose::Agent, |game| game.as_match().commands);
        let firing = battle(&format!("{keys} dodger=learned"), Purpose::Shooter, |game: &GunGame| {
            game.as_match().commands
        });
        assert_eq!(dodging, firing, "{keys}");
    }
}

#[test]
fn a_whole_robot_plays_the_same_battle_in_a_harness_of_its_own() {
    let keys = "opponent=random+linear";
    let config = learned::<Versus>().config::<Versus>(&config(keys)).unwrap();
    let (mut env, mut robot) = (Env::<Versus>::new(&config, 5), Versus::handcrafted("learned").unwrap());
    let mut endings = Vec::new();
    while endings.len() < 4 {
        let order: Order = robot.play(env.game(), (env.turn() == 0).then(|| env.key()));
        if env.play_turn(&config, order, &mut ()).round_ended {
            endings.push(env.game().as_match().commands);
            env.restart(&config, &mut (), &mut Default::default());
        }
    }
    assert_eq!(endings, battle(keys, Purpose::Agent, |game: &Versus| game.as_match().commands));
}

#[test]
fn a_half_that_a_whole_robot_has_replaced_is_told_nothing() {
    let keys = Settings::default().and("opponent", "random+linear").and("body", "learned-1");
    let agents = [NamedAgent::named("random+linear").unwrap()];
    let result = League::<Versus>::new(&keys, 40, 0).unwrap().play(&agents).unwrap();
    assert_eq!(result.pools()[0].tally().rounds, 40 * 35);
}

#[test]
fn a_digest_names_a_policy_only_for_whoever_is_handed_it() {
    let mut shelf = Shelf::default();
    let weights = shelf.add(include_bytes!("../../../tests/compatibility/policy-1-gun.safetensors")).unwrap();
    let settings = Settings::default().and("shooter", format!("mine={weights}"));
    let config = DuelConfig::from_settings(&settings.clone().with_policies(&shelf)).unwrap();
    let saved = serde_json::to_string(&Env::<Duel>::new(&config, 0)).unwrap();
    let restore = || serde_json::from_str::<Env<Duel>>(&saved).map(|env| env.game().shooter_name());

    assert_eq!(shelf.lend(restore).unwrap(), "mine");
    assert!(restore().unwrap_err().to_string().contains("no policy with the digest"));
    assert!(
        DuelConfig::from_settings(&settings).unwrap_err().to_string().contains("no policy with the digest")
    );
    assert_eq!(DuelConfig::from_settings(&config.settings()).unwrap(), config.with(&settings).unwrap());
}
