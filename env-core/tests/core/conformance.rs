//! What must hold of every game, whatever its config: one table of tests, run over each. The games of
//! `sidestep-agents` use this file too.

use ndarray::{Array1, Array2, s};
use sidestep_core::config::{Config, Settings};
use sidestep_core::random::{Key, Purpose};
use sidestep_core::{
    Action, ActionSpace, Actions, Autoreset, Batch, BatchError, Env, Game, Inspect, Outcome, Reset,
};

use crate::common;

/// Short rounds and battles, so that a few hundred steps cross many of both.
const SHORT: &str = "max_turns=90 rounds=3";

type Frame = (Array2<f32>, Array1<Outcome>);

fn batch<G: Game>(words: &str, seeds: std::ops::Range<u64>, autoreset: Autoreset) -> Batch<G> {
    Batch::new(common::config(&format!("{SHORT} {words}")), seeds, autoreset)
}

/// Steps by random actions that depend on nothing but each row's seed and `time`.
fn step<G: Game>(batch: &mut Batch<G>, time: u64) -> Frame {
    let rows = batch.count();
    let draw = |row: usize, axis| {
        Key { seed: batch.progress(row).key.seed, battle: time, round: axis, run: 9 }
            .stream(Purpose::Agent)
            .uniform()
    };
    let mut observations = Array2::zeros((rows, batch.width()));
    match batch.action_space() {
        ActionSpace::Discrete(count) => {
            let choices = Array1::from_shape_fn(rows, |row| (draw(row, 0) * f64::from(count)) as i64);
            batch.step(Actions::Discrete(choices.view()), observations.view_mut())
        }
        ActionSpace::Continuous => {
            let axes = Array2::from_shape_fn((rows, Action::AXES), |(row, axis)| {
                3.0 * draw(row, axis as u32) as f32 - 1.5
            });
            batch.step(Actions::Continuous(axes.view()), observations.view_mut())
        }
    }
    .unwrap();
    (observations, batch.outcomes().to_owned())
}

fn play<G: Game>(batch: &mut Batch<G>, steps: u64) -> Vec<Frame> {
    (0..steps).map(|time| step(batch, time)).collect()
}

fn observe<G: Game>(batch: &Batch<G>) -> Array2<f32> {
    let mut observations = Array2::zeros((batch.count(), batch.width()));
    batch.observe(observations.view_mut());
    observations
}

pub fn threads_and_neighbours_change_nothing<G: Game>(words: &str) {
    let on = |threads, seeds| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| play(&mut batch::<G>(words, seeds, Autoreset::NextStep), 200))
    };
    let (one, three, alone) = (on(1, 0..150), on(3, 0..150), on(1, 77..78));
    assert!(one == three);
    for ((observations, outcomes), (own, outcome)) in one.iter().zip(&alone) {
        assert_eq!((observations.slice(s![77..78, ..]), outcomes[77]), (own.view(), outcome[0]));
    }
}

pub fn vector_instructions_change_nothing<G: Game>(words: &str) {
    // The switch is the whole process's.
    static SWITCH: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _held = SWITCH.lock();
    let [plain, wide] = [false, true].map(|allowed| {
        sidestep_core::allow_vector_instructions(allowed);
        let mut batch = batch::<G>(&format!("{words} max_turns=400"), 0..30, Autoreset::NextStep);
        (play(&mut batch, 600), serde_json::to_string(batch.envs()).unwrap())
    });
    assert!(plain == wide);
}

pub fn a_block_plays_as_its_games_would_alone<G: Game>(words: &str) {
    // Rounds are long enough to end in deaths, and rows that differ from the first are left out of its block.
    let configs = ["max_turns=700", "max_turns=333", "max_turns=700 frame_skip=2"]
        .map(|own| common::config::<G::Config>(&format!("{SHORT} {words} {own}")));
    let env = |seed: u64| (Env::new(&configs[[0, 0, 1, 0, 2][seed as usize % 5]], seed), ());
    let batch = |seeds: std::ops::Range<u64>| {
        Batch::<G>::from_envs(configs[0].clone(), seeds.map(env).collect(), Autoreset::SameStep)
    };
    let mut together = batch(0..5);
    let frames = play(&mut together, 800);
    for row in 0..5 {
        let mut alone = batch(row as u64..row as u64 + 1);
        for (time, (observations, outcomes)) in frames.iter().enumerate() {
            let (own, outcome) = step(&mut alone, time as u64);
            assert_eq!((observations.row(row), outcomes[row]), (own.row(0), outcome[0]), "{row} at {time}");
        }
        assert!(
            serde_json::to_string(together.env(row)).unwrap() == serde_json::to_string(alone.env(0)).unwrap()
        );
    }
}

pub fn a_step_observes_each_row_as_it_would_alone<G: Game>(words: &str) {
    // The last rows do not fill the lanes.
    let mut batch = batch::<G>(words, 0..13, Autoreset::NextStep);
    for time in 0..300 {
        let (together, _) = step(&mut batch, time);
        // This takes some out of their blocks, and the next step puts them back.
        batch.env(time as usize % 13);
        if time % 5 == 0 {
            batch.envs();
        }
        assert_eq!(together.mapv(f32::to_bits), observe(&batch).mapv(f32::to_bits), "step {time}");
    }
}

pub fn observations_keep_their_bounds_and_have_distinct_names<G: Game>(words: &str) {
    let mut batch = batch::<G>(words, 0..20, Autoreset::SameStep);
    let fields = G::fields(batch.config());
    let names: std::collections::HashSet<_> = fields.iter().map(|field| &field.name).collect();
    assert_eq!(names.len(), batch.width());
    for (observations, outcomes) in play(&mut batch, 300) {
        assert!(outcomes.iter().all(|outcome| outcome.reward.is_finite()));
        for (value, field) in observations.iter().zip(fields.iter().cycle()) {
            assert!((field.low..=field.high).contains(value), "{} is {value}", field.name);
        }
    }
}

pub fn reseeding_equals_making_afresh<G: Game>(words: &str) {
    let mut used = batch::<G>(words, 50..56, Autoreset::NextStep);
    play(&mut used, 170);
    used.reset(|row| Reset::Seed(row as u64));
    assert!(play(&mut used, 200) == play(&mut batch::<G>(words, 0..6, Autoreset::NextStep), 200));
}

pub fn a_battle_owes_nothing_to_the_one_before<G: Game>(words: &str) {
    let mut used = batch::<G>(&format!("{words} episode=battle"), 4..5, Autoreset::SameStep);
    (0..).find(|&time| step(&mut used, time).1[0].battle_started);
    let fresh = vec![(Env::<G>::at(used.config(), 4, 1, 0), ())];
    let mut fresh = Batch::from_envs(used.config().clone(), fresh, Autoreset::SameStep);
    assert_eq!(observe(&used), observe(&fresh));
    assert!(play(&mut used, 300) == play(&mut fresh, 300));
}

pub fn starts_do_not_depend_on_earlier_play<G: Inspect>(words: &str) {
    let [mut played, mut idle] = [(); 2].map(|()| batch::<G>(words, 0..6, Autoreset::Disabled));
    play(&mut played, 10);
    for batch in [&mut played, &mut idle] {
        batch.reset(|_| Reset::Next);
    }
    for (played, idle) in played.envs().iter().zip(idle.envs()) {
        let canvas = Default::default();
        assert_eq!((played.key().round, played.game().scene(canvas)), (1, idle.game().scene(canvas)));
    }
}

pub fn saved_state_has_the_same_future<G: Game>(words: &str) {
    let mut original = batch::<G>(words, 0..10, Autoreset::NextStep);
    play(&mut original, 160);
    let saved = serde_json::to_string(original.envs()).unwrap();
    let envs: Vec<Env<G>> = original.config().policies().lend(|| serde_json::from_str(&saved)).unwrap();
    let rows = envs.into_iter().map(|env| (env, ())).collect();
    let mut restored = Batch::from_envs(original.config().clone(), rows, Autoreset::NextStep);
    assert!(play(&mut restored, 200) == play(&mut original, 200));
}

pub fn a_refused_step_changes_nothing<G: Game>(words: &str) {
    let mut batch = batch::<G>(words, 0..3, Autoreset::NextStep);
    let (mut untouched, mut out) = (self::batch::<G>(words, 0..3, Autoreset::NextStep), observe(&batch));
    let (out_of_range, too_few) = (Array1::from(vec![0, 0, 1 << 30]), Array1::from(vec![0, 0]));
    let not_a_number = Array2::from_shape_fn((3, 2), |(row, _)| if row == 2 { f32::NAN } else { 0.0 });
    for actions in [
        Actions::Discrete(out_of_range.view()),
        Actions::Discrete(too_few.view()),
        Actions::Continuous(not_a_number.view()),
    ] {
        assert!(matches!(batch.step(actions, out.view_mut()), Err(BatchError::Action(_))));
    }
    assert!(play(&mut batch, 50) == play(&mut untouched, 50));
}

pub fn frame_skip_sums_turns_and_stops_at_the_end_of_a_round<G: Game>(words: &str) {
    // A frame skip moves the moment of each aim, and with it the shot.
    if G::fields(&common::config(words)).iter().any(|field| field.name.ends_with("aiming")) {
        return an_aim_is_asked_for_only_as_a_step_begins::<G>(words);
    }
    let [single, skipping] = [1, 7].map(|skip| {
        let config = common::config(&format!("{SHORT} {words} episode=battle frame_skip={skip}"));
        common::episode::<G>(&config, 3, |_| G::Command::default())
    });
    assert_eq!(single.1, skipping.1);
    assert_eq!(single.1.len(), 3);
    assert!((single.0 - skipping.0).abs() < 1e-9);
}

/// Whether a step is one shot, and not `frame_skip` turns.
fn steps_by_shots<G: Game>(words: &str) -> bool {
    G::policy_game(&common::config(words)) == "gun"
}

fn an_aim_is_asked_for_only_as_a_step_begins<G: Game>(words: &str) {
    let mut batch = batch::<G>(&format!("{words} frame_skip=7"), 0..5, Autoreset::SameStep);
    for time in 0..100 {
        step(&mut batch, time);
        for env in batch.envs().iter().filter(|env| env.turn() > 0) {
            assert!(env.turn() % 7 == 0 && (env.game().summary().is_aiming || !steps_by_shots::<G>(words)));
        }
    }
}

pub fn a_time_limit_truncates<G: Game>(words: &str) {
    let mut batch = batch::<G>(&format!("{words} max_turns=2 frame_skip=1"), 0..1, Autoreset::NextStep);
    let expected = &[(false, false), (false, true), (false, false)][steps_by_shots::<G>(words).into()..];
    let ends: Vec<_> =
        play(&mut batch, expected.len() as u64).iter().map(|(_, outcomes)| outcomes[0]).collect();
    assert_eq!(ends.iter().map(|end| (end.terminated, end.truncated)).collect::<Vec<_>>(), expected);
    assert_eq!(ends.last(), Some(&Outcome { round_started: true, ..Outcome::default() }));
    assert_eq!(batch.last_round(0).turns, 2);
}

pub fn a_new_config_waits_for_the_next_round<G: Game>(words: &str) {
    let mut batch = batch::<G>(&format!("{words} max_turns=5 frame_skip=1"), 0..1, Autoreset::SameStep);
    let shorter = batch.configs().with(&Settings::default().and("max_turns", 2)).unwrap();
    batch.set_configs(shorter).unwrap();
    let ended = |time| step(&mut batch, time).1[0].truncated.then(|| batch.last_round(0).turns);
    assert_eq!((1..=9).filter_map(ended).take(3).collect::<Vec<_>>(), [5, 2, 2]);
}

pub fn a_config_is_its_own_settings<G: Game>(words: &str) {
    let config: G::Config = common::config(words);
    assert_eq!(G::Config::from_settings(&config.settings()), Ok(config));
}

macro_rules! conform {
    ($($name:ident: $game:ty = $words:expr,)+) => {$(
        mod $name {
            crate::conformance::conform!(@tests $game, $words =>
                threads_and_neighbours_change_nothing vector_instructions_change_nothing
                a_block_plays_as_its_games_would_alone a_step_observes_each_row_as_it_would_alone
                observations_keep_their_bounds_and_have_distinct_names
                reseeding_equals_making_afresh a_battle_owes_nothing_to_the_one_before
                starts_do_not_depend_on_earlier_play saved_state_has_the_same_future a_refused_step_changes_nothing
                frame_skip_sums_turns_and_stops_at_the_end_of_a_round a_time_limit_truncates
                a_new_config_waits_for_the_next_round a_config_is_its_own_settings);
        }
    )+};
    (@tests $game:ty, $words:expr => $($test:ident)+) => {$(
        #[test]
        fn $test() {
            crate::conformance::$test::<$game>($words);
        }
    )+};
}

pub(crate) use conform;
