//! The duel from the shooter's seat.

use ndarray::ArrayD;
use sidestep_agents::gun::GunGame;
use sidestep_agents::league::{League, NamedAgent};
use sidestep_agents::policy::{Header, Policy, choice};
use sidestep_agents::seat::AgentKind;
use sidestep_agents::{Registry, Teacher};
use sidestep_core::config::Settings;
use sidestep_core::duel::{Duel, Event, Gunsight, GunsightKind};
use sidestep_core::random::Stream;
use sidestep_core::{Action, Env, Game, Tally, Watcher};

use crate::common::config;

/// The step in which each bullet was fired, its power, and whether it hit.
#[derive(Default)]
struct Bullets {
    step: usize,
    fired: Vec<(usize, u32, f64)>,
    hit: Vec<u32>,
    /// Those that reached a wall with nothing near.
    missed: Vec<u32>,
}

impl Watcher<GunGame> for Bullets {
    fn see(&mut self, env: &Env<GunGame>) {
        let dodger = env.game().percept().scan.unwrap().motion.position;
        for event in &env.game().percept().events {
            match event {
                Event::Fired { bullet } => self.fired.push((self.step, bullet.id, bullet.power)),
                Event::BulletHit { bullet, .. } => self.hit.push(bullet.id),
                Event::BulletMissed { bullet } if bullet.position.distance(dodger) > 50.0 => {
                    self.missed.push(bullet.id)
                }
                _ => {}
            }
        }
    }
}

/// One round of random choices: each step's choice and what hindsight later said of it, and the bullets.
fn round(words: &str, seed: u64) -> (Vec<(u32, Option<u32>)>, Bullets) {
    let config = config(words);
    let (mut env, mut rng) = (Env::<GunGame>::new(&config, seed), Stream::default());
    let (mut steps, mut bullets) = (Vec::new(), Bullets::default());
    while env.end().is_none() {
        let choice = rng.below((Gunsight::AIMS * Gunsight::POWERS) as usize) as u32;
        bullets.step = steps.len();
        steps.push((choice, None));
        env.step(&config, |game| game.command(Action::Discrete(choice)), &mut bullets);
        for wave in env.game().summary().hindsight {
            assert_eq!(steps[bullets.step - wave.age as usize].1.replace(wave.hits), None);
        }
    }
    (steps, bullets)
}

#[test]
fn hindsight_has_the_aim_that_was_taken_exactly_when_its_bullet_hit() {
    let (mut hits, mut misses) = (0, 0);
    for rules in ["classic", "tank-royale", "classic gunsight=turns"] {
        for seed in 0..30 {
            let (steps, bullets) =
                round(&format!("dodger=random power=[0.5,3] shooter_movement=orbit rules={rules}"), seed);
            for (step, id, _) in &bullets.fired {
                let has_hit = bullets.hit.contains(id);
                let (choice, Some(aims)) = steps[*step] else {
                    assert!(!has_hit, "a hit has no hindsight");
                    continue;
                };
                if !has_hit && !bullets.missed.contains(id) {
                    continue;
                }
                assert_eq!(
                    aims >> (choice % Gunsight::AIMS) & 1 == 1,
                    has_hit,
                    "{rules}, seed {seed}, step {step}"
                );
                *if has_hit { &mut hits } else { &mut misses } += 1;
            }
        }
    }
    assert!(hits > 200 && misses > 2000, "{hits} hits and {misses} misses");
}

#[test]
fn each_step_but_the_first_fires_one_shot_of_the_power_that_was_picked() {
    for gunsight in GunsightKind::NAMES {
        let (steps, bullets) = round(&format!("dodger=oracle power=[1,2.2] gunsight={gunsight}"), 1);
        assert!(bullets.fired.iter().map(|shot| shot.0).eq(1..steps.len()));
        // The last is whatever was left.
        for (step, _, power) in &bullets.fired[..bullets.fired.len() - 1] {
            assert!((power - (1.0 + 0.2 * f64::from(steps[*step].0 / Gunsight::AIMS))).abs() < 1e-9);
        }
    }
}

/// The hit rate in a battle of a gun that takes the highest aim of one `curve`.
fn rate_of_peaks(curve: &str, dodger: &str, rounds: u32) -> f64 {
    let config = config(&format!("gunsight=turns dodger={dodger} rounds={rounds} episode=battle"));
    let fields = GunGame::fields(&config);
    let first = fields.iter().position(|field| field.name == format!("{curve}.0")).unwrap();
    let (mut env, mut bullets) = (Env::<GunGame>::new(&config, 1), Bullets::default());
    let mut observation = vec![0.0; fields.len()];
    while env.end().is_none() {
        env.game().observe(&mut observation);
        let aim = choice::best(&observation[first..][..Gunsight::AIMS as usize]);
        env.step(&config, |game| game.command(Action::Discrete(aim)), &mut bullets);
    }
    bullets.hit.len() as f64 / bullets.fired.len() as f64
}

#[test]
fn the_curves_of_every_turn_learn_a_rhythm_sooner_than_that_of_the_shots() {
    let rate = |curve| (0..8).map(|seed| rate_of_peaks(curve, &rhythmic(seed), 4)).sum::<f64>() / 8.0;
    let [alike, by_angle, by_path, blend] = ["alike", "by_angle", "by_path", "blend"].map(rate);
    assert!(by_angle.min(by_path).min(blend) > alike + 0.05, "{alike}, {by_angle}, {by_path} and {blend}");
}

#[test]
fn the_curve_of_patterns_learns_a_routine_best() {
    let routine = |seed: u32| rhythmic(seed).replace("oscillator", "routine");
    let rate = |curve| (0..12).map(|seed| rate_of_peaks(curve, &routine(seed), 12)).sum::<f64>() / 12.0;
    let [by_angle, by_path, by_pattern] = ["by_angle", "by_path", "by_pattern"].map(rate);
    assert!(by_pattern > by_angle.max(by_path) + 0.03, "{by_angle}, {by_path} and {by_pattern}");
}

fn rhythmic(seed: u32) -> String {
    format!("generated:kind=oscillator dodger_seeds=[{},{}]", 1000 * seed, 1000 * seed + 1000)
}

#[test]
fn a_policy_brings_its_own_gunsight_and_teaches_only_through_that() {
    let [shots, turns] = GunsightKind::NAMES
        .iter()
        .map(|name| config(&format!("gunsight={name}")))
        .collect::<Vec<_>>()
        .try_into()
        .unwrap();
    let blank = |config| {
        let tensors =
            [("layers.0.weight", vec![31, GunGame::fields(config).len()]), ("layers.0.bias", vec![31])];
        let tensors = tensors.map(|(name, shape)| (name.into(), ArrayD::zeros(shape)));
        let file = Policy::new(Header::new::<GunGame>(config), tensors.into()).unwrap().to_bytes();
        Policy::from_bytes(&file).unwrap()
    };
    for (own, other) in [(&shots, &turns), (&turns, &shots)] {
        assert_eq!(blank(own).config::<GunGame>(other).unwrap().game.gunsight, own.game.gunsight);
        let teacher = || Teacher::<GunGame>::new(AgentKind::Policy(blank(own).into())).unwrap();
        assert!(teacher().suiting(own).is_ok());
        assert!(teacher().suiting(other).is_err_and(|error| error.to_string().contains("`gunsight`")));
        let shipped = Policy::named::<GunGame>("learned").unwrap().unwrap();
        assert!(Teacher::<GunGame>::new(AgentKind::Policy(shipped.into())).unwrap().suiting(&shots).is_ok());
    }
}

fn battles<G: Registry>(agent: &str, keys: Settings) -> Vec<Tally> {
    let keys = keys.and("shooter_movement", "random").and("dodger_gun", "linear");
    let result = League::<G>::new(&keys, 3, 1).unwrap().play(&[NamedAgent::named(agent).unwrap()]).unwrap();
    result.cells()[0].battles.iter().map(|battle| battle.tally).collect()
}

#[test]
fn a_gun_plays_the_same_battles_from_either_game() {
    // As a shooter, a policy is not told of a round's last turn, and so learns a little less for the next.
    for (gun, rounds) in [("knn:neighbours=9", 3), ("learned", 1)] {
        let keys = || Settings::default().and("rounds", rounds);
        let as_agent = battles::<GunGame>(gun, keys().and("dodger", "gun-prediction"));
        assert_eq!(as_agent, battles::<Duel>("gun-prediction", keys().and("shooter", gun)));
        assert!(as_agent.iter().all(|battle| battle.hits > 0));
    }
}
