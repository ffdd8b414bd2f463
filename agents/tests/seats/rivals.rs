//! What a dodger and a gun need in order to learn at the same time.

use std::collections::BTreeMap;

use ndarray::ArrayD;
use sidestep_agents::gun::{GunConfig, GunGame};
use sidestep_agents::policy::{Choice, Header, Policy};
use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::{Duel, Gunsight};
use sidestep_core::random::Stream;
use sidestep_core::{Action, Env, Game, Tally};

use crate::common::{config, episode, settings};

/// The config of `words`, in which `key` is `policy` under `label`.
fn seating<C: Config>(words: &str, key: &str, label: &str, policy: &Policy) -> C {
    let weights = Policy::weights(&policy.to_bytes()).unwrap();
    let seated = Settings::default().and(key, format!("{label}={weights}"));
    let mut settings = settings(words).with_policies(&[weights].into_iter().collect());
    settings.extend(&seated);
    C::from_settings(&settings).unwrap()
}

/// Drives straight, and reverses now and then.
fn swaying() -> impl FnMut(&Duel) -> sidestep_core::duel::Drive {
    let (mut rng, mut action) = (Stream::default(), 1);
    move |duel| {
        action = if rng.below(15) == 0 { 8 - action } else { action };
        duel.command(Action::Discrete(action))
    }
}

#[test]
fn expected_hits_add_up_to_the_hits_of_a_gun_that_draws_its_aims() {
    let (inputs, aims) = (GunGame::fields(&GunConfig::default()).len(), Gunsight::AIMS as usize);
    let tensors = BTreeMap::from([
        ("layers.0.weight".into(), ArrayD::zeros(vec![aims, inputs])),
        ("layers.0.bias".into(), ArrayD::from_shape_fn(vec![aims], |aim| -0.2 * aim[0].abs_diff(15) as f32)),
    ]);
    let header = Header { choice: Choice::Sample, ..Header::new::<GunGame>(&GunConfig::default()) };
    let gun = Policy::new(header, tensors).unwrap();

    let words = "reward=expected-hits episode=battle rounds=60 power=1 wall_damage=off";
    let (reward, rounds) = episode::<Duel>(&seating(words, "shooter", "gun", &gun), 1, swaying());
    let hits = rounds.into_iter().sum::<Tally>().hits as f64;
    assert!(
        hits > 500.0 && reward.fract() != 0.0 && (reward + hits).abs() < 0.1 * hits,
        "{reward} for {hits}"
    );

    let (reward, rounds) =
        episode::<Duel>(&config(&format!("{words} shooter=linear rounds=3")), 1, swaying());
    assert_eq!(-reward, rounds.into_iter().sum::<Tally>().hits as f64);
}

/// The rounds of a battle whose opponent under `key` is a shipped `policy`, and from the third round on `next`.
fn rounds<G: Game>(
    key: &str,
    policy: &Policy,
    (label, next): (&str, &Policy),
    mut steer: impl FnMut(&G) -> G::Command,
) -> Vec<Tally> {
    let words = "episode=battle rounds=5";
    let configs: [G::Config; 2] = [seating(words, key, "rival", policy), seating(words, key, label, next)];
    let (mut env, mut rounds) = (Env::<G>::new(&configs[0], 3), Vec::new());
    while env.end().is_none() {
        let outcome = env.step(&configs[usize::from(!rounds.is_empty())], &mut steer, &mut ());
        rounds.extend(outcome.round_ended.then(|| *env.last_round()));
    }
    rounds
}

#[test]
fn a_policy_that_takes_over_a_label_plays_on_with_what_has_been_seen_of_the_battle() {
    fn check(policy: Policy, play: impl Fn(&Policy, (&str, &Policy)) -> Vec<Tally>) {
        // The same weights in another file, and other weights.
        let header = Header { training: "again".into(), ..policy.header().clone() };
        let copy = Policy::new(header.clone(), policy.tensors()).unwrap();
        let mut tensors = policy.tensors();
        *tensors.get_mut("layers.0.weight").unwrap() *= -1.0;
        let other = Policy::new(header, tensors).unwrap();

        let unbroken = play(&policy, ("rival", &policy));
        assert_eq!(play(&policy, ("rival", &copy)), unbroken);
        assert_ne!(play(&policy, ("stranger", &copy)), unbroken);
        assert_ne!(play(&policy, ("rival", &other)), unbroken);
    }
    let gun = Policy::named::<GunGame>("learned-1").unwrap().unwrap();
    check(gun, |policy, next| rounds::<Duel>("shooter", policy, next, swaying()));
    let dodger = Policy::named::<Duel>("learned-2").unwrap().unwrap();
    check(dodger, |policy, next| {
        rounds::<GunGame>("dodger", policy, next, |game| game.command(Action::Discrete(20)))
    });
}
