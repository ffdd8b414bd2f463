//! The arena's handcrafted dodgers, in real rounds.

use sidestep_agents::{Privileged, Registry};
use sidestep_core::arena::dodge::Belief;
use sidestep_core::arena::{Arena, ArenaConfig, Map, Move, Tile};
use sidestep_core::config::{Config, Settings};
use sidestep_core::random::Key;
use sidestep_core::{Game, Tally};

const DODGING: [&str; 3] = ["brainworks", "greedy", "uniform"];

/// Plays one round, and shows `watch` each move and the belief behind it, before it is made.
fn round(agent: &str, keys: &str, seed: u64, mut watch: impl FnMut(&Arena, Move, Option<Belief>)) -> Tally {
    let mut settings = Settings::default().and("map", "open,pillars,rooms,ledges,generated");
    keys.split_whitespace().for_each(|key| settings.extend(&key.parse().unwrap()));
    let key = Key { seed, ..Key::default() };
    let mut arena = Arena::new(&ArenaConfig::from_settings(&settings).unwrap(), key);
    let mut dodger = Arena::handcrafted(agent).unwrap();
    for turn in 0..1200 {
        let step = dodger.play(&arena, (turn == 0).then_some(key));
        watch(&arena, step, dodger.belief(&arena));
        if arena.turn(step).over {
            break;
        }
    }
    let world = arena.world();
    assert_eq!(world.map.tile(Map::cell(world.dodger().position)), Tile::Floor, "{agent}, seed {seed}");
    arena.tally()
}

#[test]
fn none_runs_into_a_missile_or_draws_a_struck_option_while_a_safe_one_exists() {
    for agent in DODGING {
        let mut threatened = 0;
        for seed in 0..60 {
            round(agent, &format!("hunters={}", 1 + seed % 3), seed, |arena, step, belief| {
                let Some(options) = arena.percept().threatened_options(|_| true) else { return };
                let belief = belief.expect("it dodges whenever it is threatened");
                if belief.options.iter().any(|option| option.struck.is_none()) {
                    assert_eq!((belief.options[step as usize].struck, belief.chosen), (None, step));
                    assert_eq!(options[step as usize].damage, 0.0);
                    threatened += 1;
                }
            });
        }
        assert!(threatened > 1000);
    }
}

#[test]
fn the_three_differ_only_in_how_they_choose() {
    for seed in 0..30 {
        let until_first_dodge = DODGING.map(|agent| {
            let (mut steps, mut options) = (Vec::new(), None);
            round(agent, "", seed, |_, step, belief| {
                options = options.or(belief.map(|belief| belief.options));
                steps.extend(options.is_none().then_some(step));
            });
            (steps, options.unwrap())
        });
        assert!(until_first_dodge.iter().all(|play| *play == until_first_dodge[0]));
    }
}

#[test]
fn left_in_peace_all_reach_the_same_goals() {
    for seed in 0..10 {
        let straight = round("straight", "hunters=0", seed, |_, _, _| ());
        assert!(straight.goals >= 5, "seed {seed}");
        assert_eq!(DODGING.map(|agent| round(agent, "hunters=0", seed, |_, _, _| ())), [straight; 3]);
    }
}

/// The lengths of the holds of `agent` that ended with open floor ahead, in a hall without cover.
fn holds(agent: &str) -> Vec<u32> {
    let hall = vec![".".repeat(40); 40].join("\\n");
    let mut lengths = Vec::new();
    for seed in 0..40 {
        let (mut held, mut turns) = (None::<Belief>, 0);
        round(agent, &format!("map=\"{hall}\" weapon=rocket"), seed, |arena, _, belief| {
            if belief != held {
                let world = arena.world();
                let ahead = |held: &Belief| world.dodger().position + held.chosen.direction() * 16.0;
                if held.as_ref().is_some_and(|held| world.map.ground(ahead(held)) == Tile::Floor) {
                    lengths.push(turns);
                }
                (held, turns) = (belief, 0);
            }
            turns += 1;
        });
    }
    lengths.sort_unstable();
    lengths.dedup();
    lengths
}

#[test]
fn a_choice_is_held_for_15_to_30_turns_unless_a_new_missile_comes() {
    assert_eq!(holds("brainworks:early=off"), Vec::from_iter(15..=30));
    assert!(holds("brainworks")[0] < 15);
}

#[test]
fn hold_sets_that_time() {
    assert_eq!(holds("uniform:early=off:hold=4"), Vec::from_iter(4..=8));
}

#[test]
fn eagerness_sets_the_odds_of_brainworks_and_the_others_refuse_it() {
    let mut compared = 0;
    round("brainworks:eagerness=10", "", 0, |_, _, belief| {
        let Some(Belief { options, chances, .. }) = belief.filter(|it| it.chances[0] > 0.0) else { return };
        for (option, chance) in options.iter().zip(chances).filter(|&(_, chance)| chance > 0.0) {
            assert!((chance / chances[0] - 10f64.powf(option.help)).abs() < 1e-9);
            compared += 1;
        }
    });
    assert!(compared > 50, "{compared}");
    assert!(Arena::handcrafted("greedy:eagerness=10").unwrap_err().to_string().contains("unknown key"));
}

#[test]
fn dodging_pays_against_other_weapons_and_at_other_speeds() {
    for keys in [
        "weapons={name='ring',speed=200,missiles=12,spread=360}",
        "weapons={name='shotgun',missiles=5} running_speed=800",
        "weapons={name='slug',speed=150} running_speed=120",
    ] {
        let [straight, dodging] = ["straight", "brainworks"].map(|agent| {
            let tally: Tally = (0..12).map(|seed| round(agent, keys, seed, |_, _, _| ())).sum();
            assert!(tally.goals > 12, "{agent}, {keys}: {tally:?}");
            tally.hits as f64 / tally.shots as f64
        });
        assert!(straight > 1.5 * dodging, "{keys}: {straight} {dodging}");
    }
}

#[test]
fn dodging_is_worth_something_and_a_slow_reaction_costs() {
    let hit_rate = |agent| {
        let tally: Tally = (0..40).map(|seed| round(agent, "shooter=leading", seed, |_, _, _| ())).sum();
        tally.hits as f64 / tally.shots as f64
    };
    let [straight, slow, quick] = ["straight", "brainworks:reaction=5", "brainworks"].map(hit_rate);
    assert!(straight > 2.0 * quick && slow > 1.5 * quick, "{straight} {slow} {quick}");
}
