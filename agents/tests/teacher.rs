//! A learner that does just as its teacher says, and the names of agents.

use sidestep_agents::league::{League, NamedAgent};
use sidestep_agents::seat::SpecParser;
use sidestep_agents::versus::Versus;
use sidestep_agents::{Registry, Teacher};
use sidestep_core::arena::Arena;
use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::Duel;
use sidestep_core::random::{Purpose, spread_seed};
use sidestep_core::{Env, Measure, Tally, Watcher};

fn settings(words: &str) -> Settings {
    let mut settings = Settings::default().and("episode", "battle");
    words.split_whitespace().for_each(|word| settings.extend(&word.parse().unwrap()));
    settings
}

/// The counts of one battle. On every `save_every`th step, the teacher goes through a snapshot.
fn follow<G: Registry>(name: &str, words: &str, seed: u64, save_every: u32) -> Tally {
    let config = G::Config::from_settings(&settings(words)).unwrap();
    let mut env = Env::<G>::new(&config, seed);
    let novice = Teacher::new(SpecParser::from_here().agent::<G>(name).unwrap().kind).unwrap();
    let mut teacher = novice.clone();
    teacher.see(&env);
    for step in 1.. {
        if env.end().is_some() {
            break;
        }
        if step % save_every == 0 {
            let saved = serde_json::to_string(&teacher.save()).unwrap();
            teacher = novice
                .resume(novice.policies().lend(|| serde_json::from_str(&saved)).unwrap(), &env)
                .unwrap();
        }
        let action = env.game().action(teacher.label());
        env.step(&config, |game| game.command(action), &mut teacher);
    }
    env.episode_tally()
}

#[test]
fn a_learner_with_a_frame_skip_is_seldom_hit_by_the_five_guns() {
    let rate = |gun| {
        let tally = follow::<Duel>("surfer", &format!("shooter={gun} frame_skip=3 rounds=15"), 1, u32::MAX);
        Measure::HIT_RATE.of(&tally)
    };
    let rates = ["head-on", "linear", "circular", "random", "guess-factor"].map(rate);
    assert!(rates.iter().sum::<f64>() / 5.0 < 0.03, "{rates:?}");
}

#[test]
fn every_surfer_plans_for_every_action() {
    for name in ["gun-prediction", "surfer", "goto-surfer", "neural-surfer", "oracle"] {
        for action in ["drive", "orbit", "continuous"] {
            let words = format!("shooter=linear frame_skip=4 rounds=3 action={action}");
            let tally = follow::<Duel>(name, &words, 2, u32::MAX);
            assert!(Measure::HIT_RATE.of(&tally) < 0.06, "{name} with {action}: {tally:?}");
        }
    }
}

fn in_the_league<G: Registry>(words: &str) -> Tally {
    let league = League::<G>::new(&settings(words), 1, 0).unwrap();
    league.play(&[NamedAgent::named("learned-1").unwrap()]).unwrap().cells()[0].battles[0].tally
}

#[test]
fn following_a_policy_is_playing_it_whatever_the_learner_sees() {
    let seed = spread_seed(Purpose::League, 0, 0);
    let words = "shooter=guess-factor rounds=3 frame_skip=3";
    let taught = follow::<Duel>("learned-1", &format!("{words} observation=scan"), seed, 100);
    assert_eq!(taught, in_the_league::<Duel>(words));

    let words = "shooter=direct rounds=2 max_turns=200 frame_skip=2";
    assert_eq!(follow::<Arena>("learned", words, seed, 30), in_the_league::<Arena>(words));
}

#[test]
fn a_saved_surfer_teaches_on_as_it_would_have() {
    let words = "shooter=guess-factor frame_skip=3 rounds=2";
    for name in ["goto-surfer", "neural-surfer", "unaided"] {
        assert_eq!(follow::<Duel>(name, words, 3, 50), follow::<Duel>(name, words, 3, u32::MAX));
    }
}

#[test]
fn a_saved_robot_that_is_made_of_policies_teaches_on_as_it_would_have() {
    let words = "opponent=rammer rounds=1 max_turns=200";
    for name in ["learned", "learned-1+learned"] {
        assert_eq!(follow::<Versus>(name, words, 3, 50), follow::<Versus>(name, words, 3, u32::MAX));
    }
}

#[test]
fn commas_and_equals_signs_may_be_part_of_a_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trial_gamma=0.99,lr=0.0003/policy.safetensors");
    sidestep_agents::store::save(&path, include_bytes!("../weights/duel-learned.safetensors")).unwrap();
    let path = path.display();

    let typed = format!("still,surfer:waves=1,shadows=off,{path},random,best={path},,java:a.B");
    let pieces: Vec<_> = typed.split(',').map(String::from).collect();
    let name = |text: String| SpecParser::from_here().agent::<Duel>(&text).unwrap().name;
    let names: Vec<_> = SpecParser::from_here().split_agents::<Duel>(&pieces).into_iter().map(name).collect();
    assert_eq!(
        names,
        ["still", "surfer:waves=1:shadows=off", &path.to_string(), "random", "best", "java:a.B"]
    );

    let error = |text| NamedAgent::<Duel>::named(text).err().unwrap().to_string();
    assert!(error("runs/lr=1/gone.safetensors").starts_with("runs/lr=1/gone.safetensors: cannot read"));
    let gone = ["still", "runs/lr=1", "n=2/gone.safetensors"].map(String::from);
    assert_eq!(
        SpecParser::from_here().split_agents::<Duel>(&gone),
        ["still", "runs/lr=1,n=2/gone.safetensors"]
    );
    assert!(error("java:a.B").contains("sidestep robocode"));
}
