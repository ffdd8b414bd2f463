//! Policy files: what they compute, how `eval` plays them, and how a bad one is refused.

mod common;

use std::path::Path;

use common::{json, refused};
use serde_json::{Value, json};
use sidestep_agents::Teacher;
use sidestep_agents::league::{League, Runner};
use sidestep_agents::policy::{Policy, PolicyRunner};
use sidestep_agents::seat::AgentKind;
use sidestep_core::config::Settings;
use sidestep_core::duel::{Duel, DuelConfig, ObservationKind};
use sidestep_core::random::{Purpose, Stream, spread_seed};
use sidestep_core::{Action, Env, Game, Schedule, Watcher};

/// A file as another tool would write it, from docs/policies.md alone.
#[derive(Clone)]
struct File {
    header: Value,
    tensors: Vec<(&'static str, Vec<usize>, Vec<f32>)>,
}

impl File {
    /// Random weights for `scan` and `orbit`.
    fn new() -> Self {
        Self::random([
            ("layers.0.weight", vec![40, ObservationKind::Scan.fields().len()]),
            ("layers.0.bias", vec![40]),
            ("layers.1.weight", vec![3, 40]),
            ("layers.1.bias", vec![3]),
        ])
    }

    /// The same with a GRU of 20 units after a layer of 12.
    fn recurrent() -> Self {
        let file = Self::random([
            ("encoder.0.weight", vec![12, ObservationKind::Scan.fields().len()]),
            ("encoder.0.bias", vec![12]),
            ("gru.weight_ih_l0", vec![60, 12]),
            ("gru.weight_hh_l0", vec![60, 20]),
            ("gru.bias_ih_l0", vec![60]),
            ("gru.bias_hh_l0", vec![60]),
            ("layers.0.weight", vec![3, 20]),
            ("layers.0.bias", vec![3]),
        ]);
        file.with("format", 2)
    }

    fn random<const N: usize>(shapes: [(&'static str, Vec<usize>); N]) -> Self {
        let mut rng = Stream::default();
        let tensors = shapes.map(|(name, shape): (_, Vec<usize>)| {
            let floats = (0..shape.iter().product()).map(|_| 0.3 * rng.normal() as f32).collect();
            (name, shape, floats)
        });
        let header = json!({
            "format": 1, "game": "duel", "observation": "scan", "action": "orbit", "frame_skip": 4,
            "activation": "relu", "choice": "sample",
        });
        Self { header, tensors: tensors.into() }
    }

    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.header[key] = value.into();
        self
    }

    fn without(mut self, name: &str) -> Self {
        self.tensors.retain(|(known, ..)| *known != name);
        self
    }

    fn policy(&self) -> Policy {
        Policy::from_bytes(&self.bytes()).unwrap()
    }

    fn tensor(mut self, name: &'static str, shape: &[usize], floats: &[f32]) -> Self {
        self = self.without(name);
        let floats = floats.iter().copied().cycle().take(shape.iter().product()).collect();
        self.tensors.push((name, shape.into(), floats));
        self
    }

    fn bytes(&self) -> Vec<u8> {
        let (mut index, mut data) =
            (json!({ "__metadata__": { "sidestep": self.header.to_string() } }), Vec::new());
        for (name, shape, floats) in &self.tensors {
            let start = data.len();
            data.extend(floats.iter().flat_map(|float| float.to_le_bytes()));
            index[name] = json!({ "dtype": "F32", "shape": shape, "data_offsets": [start, data.len()] });
        }
        let index = index.to_string();
        [&(index.len() as u64).to_le_bytes(), index.as_bytes(), &data].concat()
    }
}

fn write(folder: &Path, bytes: &[u8]) -> String {
    let path = folder.join("Mine.safetensors");
    std::fs::write(&path, bytes).unwrap();
    path.to_str().unwrap().into()
}

fn eval(agents: &str, more: &[&str]) -> Value {
    json([&["eval", "--agents", agents, "--shooters", "linear", "--set", "rounds=2"], more].concat())
}

#[test]
fn a_network_computes_what_the_manual_says() {
    let file = File::new()
        .with("normalisation", "standard")
        .with("action", "continuous")
        .with("choice", "best")
        .tensor("observation_mean", &[2], &[1.0, 0.0])
        .tensor("observation_std", &[2], &[2.0, 0.5])
        .tensor("layers.0.weight", &[3, 2], &[1.0, 2.0, -1.0, 0.0, 0.0, 0.5])
        .tensor("layers.0.bias", &[3], &[0.0, 0.0, 1.0])
        .tensor("layers.1.weight", &[2, 3], &[1.0, 1.0, 1.0, -0.25, 9.0, 0.0])
        .tensor("layers.1.bias", &[2], &[0.0, 0.25]);
    // [3, 0.5] is standardised to [1, 1], and the hidden layer makes [3, −1, 1.5] of that.
    let policy = Policy::from_bytes(&file.bytes()).unwrap();
    assert_eq!(policy.network().forward(&[3.0, 0.5]), [4.5, -0.5]);
    assert_eq!(policy.act(&[3.0, 0.5], &mut Stream::default()), Action::Continuous([1.0, -0.5]));

    let policy = Policy::from_bytes(&file.with("activation", "Tanh").bytes()).unwrap();
    let expected = 3f32.tanh() - 1f32.tanh() + 1.5f32.tanh();
    assert!((policy.network().forward(&[3.0, 0.5])[0] - expected).abs() < 1e-6);
}

#[test]
fn a_gru_computes_what_the_manual_says() {
    let ln_3 = 3f32.ln();
    let cell = File::random([])
        .with("format", 2)
        .tensor("gru.weight_ih", &[3, 1], &[0.0, ln_3, 1.0])
        .tensor("gru.weight_hh", &[3, 1], &[0.0, 0.0, 2.0])
        .tensor("gru.bias_ih", &[3], &[0.0, 0.0, -0.5])
        .tensor("gru.bias_hh", &[3], &[-ln_3, 0.0, 1.0])
        .tensor("layers.0.bias", &[1], &[0.0]);
    // For an input of 1 and a memory of −0.9, the reset gate is 1/4 and the update gate 3/4.
    let remembered = 0.75 * -0.9 + 0.25 * (1.0 - 0.5 + 0.25 * (2.0 * -0.9 + 1.0f32)).tanh();
    let alone = cell.clone().tensor("layers.0.weight", &[1, 1], &[2.0]);
    let with_its_input = cell.tensor("layers.0.weight", &[1, 2], &[3.0, 2.0]);
    for (file, expected) in [(alone, 2.0 * remembered), (with_its_input, 3.0 + 2.0 * remembered)] {
        let mut memory = [-0.9];
        let outputs = file.policy().network().step(&[1.0], &mut memory);
        assert!((memory[0] - remembered).abs() < 1e-6 && (outputs[0] - expected).abs() < 1e-6, "{outputs:?}");
    }
}

#[test]
fn one_observation_alone_is_answered_as_the_first_of_a_battle() {
    let policy = File::recurrent().policy();
    let observation = vec![0.5; policy.inputs()];
    let mut runner = PolicyRunner::new(policy.clone().into(), 1);
    runner.act([0], |_, out| out.copy_from_slice(&observation));
    assert_eq!(policy.act(&observation, &mut Stream::default()), runner.action(0));
    assert_eq!(policy.network().forward(&observation), policy.network().step(&observation, &mut [0.0; 20]));
}

#[test]
fn the_prefixes_of_pytorchs_wrappers_are_taken_off_and_any_other_is_shown() {
    let renamed = |prefix: &str| {
        let mut file = File::recurrent();
        file.tensors.iter_mut().for_each(|(name, ..)| *name = format!("{prefix}{name}").leak());
        file
    };
    for prefix in ["_orig_mod.", "module.", "_orig_mod.module."] {
        assert!(renamed(prefix).policy() == File::recurrent().policy());
    }
    let refusal = |file: File| Policy::from_bytes(&file.bytes()).unwrap_err().to_string();
    assert!(refusal(renamed("actor.")).contains("`actor.layers.0.weight`"));
    assert!(refusal(File::new().tensor("module.layers.1.bias", &[3], &[0.0])).contains("twice"));
}

#[test]
fn memory_outlasts_rounds_and_not_battles() {
    let policy = File::recurrent().policy();
    let config = policy
        .config::<Duel>(&DuelConfig {
            schedule: Schedule { rounds: 3, max_turns: 10, ..Default::default() },
            ..Default::default()
        })
        .unwrap();
    let mut runner = Runner::Policy(PolicyRunner::new(policy.clone().into(), 1).into());
    let mut env = Env::<Duel>::new(&config, 1);
    for _battle in 0..2 {
        let mut memory = vec![0.0; 20];
        for _round in 0..3 {
            while env.end().is_none() {
                let mut observation = vec![0.0; policy.inputs()];
                env.game().observe(&mut observation);
                policy.network().step(&observation, &mut memory);
                runner.decide(&env);
                assert!(matches!(&runner, Runner::Policy(policy) if policy.memory(0) == memory));
                env.step(&config, |game| runner.command(game), &mut ());
            }
            env.restart(&config, &mut (), &mut Default::default());
        }
    }
}

/// A teacher plays through the dodger that the real engine seats.
#[test]
fn a_teacher_with_a_memory_plays_as_the_league_does_through_any_snapshot() {
    let policy = File::recurrent().policy();
    let kind = AgentKind::<Duel>::Policy(policy.clone().into());
    let settings = Settings::default().and("rounds", 4).and("shooter", "linear");
    let league = League::<Duel>::new(&settings, 1, 0).unwrap();
    let played = league.play(&[policy.clone().agent("mine").unwrap()]).unwrap();

    let base: DuelConfig =
        sidestep_core::config::Config::from_settings(&settings.and("episode", "battle")).unwrap();
    let config = policy.config::<Duel>(&base).unwrap();
    let mut env = Env::<Duel>::new(&config, spread_seed(Purpose::League, 0, 0));
    let novice = Teacher::new(kind).unwrap();
    let mut teacher = novice.clone();
    teacher.see(&env);
    while env.end().is_none() {
        let mut saved = serde_json::to_value(teacher.save()).unwrap();
        teacher = novice.resume(serde_json::from_value(saved.clone()).unwrap(), &env).unwrap();
        saved["policy"][0]["memory"] = json!([0.5]);
        assert!(novice.resume(serde_json::from_value(saved).unwrap(), &env).is_none());

        let action = env.game().action(teacher.label());
        env.step(&config, |game| game.command(action), &mut teacher);
    }
    assert_eq!(env.episode_tally(), played.cells()[0].battles[0].tally);
}

#[test]
fn saving_and_loading_changes_nothing_and_only_a_memory_takes_format_2() {
    for (file, format) in [(File::new(), 1), (File::new().with("format", 2), 1), (File::recurrent(), 2)] {
        let policy = file.policy();
        let again = Policy::from_bytes(&policy.to_bytes()).unwrap();
        assert_eq!((&again, again.to_bytes()), (&policy, policy.to_bytes()));
        assert_eq!(again.header().format, format);
    }
}

#[test]
fn a_policy_plays_under_its_own_settings_and_alike_in_any_company() {
    for file in [File::new(), File::recurrent()] {
        let folder = tempfile::tempdir().unwrap();
        let path = write(folder.path(), &file.bytes());
        let battles = |result: &Value| {
            let cell =
                result["cells"].as_array().unwrap().iter().find(|cell| cell["agent"] == *path).unwrap();
            cell["battles"].as_array().unwrap()[..2].to_vec()
        };
        let alone = eval(&path, &["--battles", "2", "--threads", "1"]);
        let others =
            ["--battles", "5", "--threads", "3", "--set", "action=continuous", "--set", "frame_skip=9"];
        assert_eq!(battles(&alone), battles(&eval(&format!("still,{path},learned"), &others)));

        write(folder.path(), &file.with("choice", "best").bytes());
        assert_ne!(battles(&alone), battles(&eval(&path, &["--battles", "2"])));
    }
}

#[test]
fn a_bad_policy_is_refused_with_its_cause() {
    let (good, whole) = (File::new, File::new().bytes());
    let mut names: Vec<_> = ObservationKind::Scan.fields().into_iter().map(|field| field.name).collect();
    names[2] = "mood".into();
    let continuous = good().with("action", "continuous").tensor("layers.1.weight", &[2, 40], &[0.1]);
    let cases: [(Vec<u8>, &[&str]); _] = [
        (Vec::new(), &["Mine.safetensors", "damaged"]),
        (whole[..whole.len() - 1].to_vec(), &["damaged"]),
        (b"not a policy at all".to_vec(), &["damaged"]),
        (good().with("format", 3).with("memory", "lstm").bytes(), &["format is 3", "upgrade"]),
        (good().with("game", "arena").bytes(), &["`arena`", "`duel`"]),
        (good().with("observation", "waves").bytes(), &["observation", "takes 19 floats"]),
        (good().with("observation", "pixels").bytes(), &["pixels", "waves, scan"]),
        (good().with("observation", Value::Null).bytes(), &["missing", "observation"]),
        (good().with("fields", names).bytes(), &["another observation", "`mood`"]),
        (good().with("fields", ["x"]).bytes(), &["`fields` has 1 names"]),
        (good().with("action", "drive").bytes(), &["gives 3", "needs 9"]),
        (good().with("frame_skip", 0).bytes(), &["frame_skip", "from 1"]),
        (good().with("activation", "gelu").bytes(), &["gelu", "relu, tanh"]),
        (good().with("normalisation", "standard").bytes(), &["observation_mean", "missing"]),
        (good().tensor("layers.1.bias", &[3], &[f32::NAN]).bytes(), &["layers.1.bias", "NaN"]),
        (good().tensor("layers.1.weight", &[3, 39], &[0.1]).bytes(), &["layers.1.weight", "39", "40"]),
        (good().tensor("layers.0.weight", &[0, 19], &[0.1]).bytes(), &["layers.0.weight", "[0, 19]"]),
        (good().tensor("layers.3.weight", &[3, 3], &[0.1]).bytes(), &["layers.3.weight", "no place"]),
        (continuous.tensor("layers.1.bias", &[2], &[0.0]).bytes(), &["log_std"]),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (bytes, words) in cases {
        refused(["eval", "--agents", &write(folder.path(), &bytes)], words);
    }
    refused(
        ["eval", "--agents", "nowhere/policy.safetensors"],
        &["nowhere/policy.safetensors", "No such file"],
    );
}

#[test]
fn a_bad_gru_is_refused_with_its_cause() {
    let good = File::recurrent;
    let lstm =
        good().tensor("gru.weight_ih_l0", &[80, 12], &[0.1]).tensor("gru.weight_hh_l0", &[80, 20], &[0.1]);
    let cases: [(File, &[&str]); _] = [
        (good().with("format", 1), &["`format` is 1", "with a GRU: 2"]),
        (good().with("observation", "waves"), &["takes 19 floats"]),
        (good().without("gru.weight_hh_l0"), &["gru.weight_hh_l0", "missing"]),
        (good().without("gru.bias_ih_l0"), &["gru.bias_ih_l0", "missing"]),
        (good().without("layers.0.weight"), &["layers.0.weight", "missing"]),
        (lstm, &["gru.weight_hh_l0", "80 rows", "20 units has 60"]),
        (good().tensor("gru.weight_ih_l0", &[57, 12], &[0.1]), &["gru.weight_ih_l0", "57 rows"]),
        (good().tensor("gru.weight_ih_l0", &[60, 11], &[0.1]), &["gru.weight_ih_l0", "takes 11", "gives 12"]),
        (good().tensor("gru.bias_hh_l0", &[20], &[0.1]), &["gru.bias_hh_l0", "expected 60"]),
        (good().tensor("gru.weight_hh_l0", &[60, 20], &[f32::INFINITY]), &["gru.weight_hh_l0", "infinity"]),
        (good().tensor("gru.weight_ih_l0_reverse", &[60, 12], &[0.1]), &["_reverse", "no place"]),
        (good().tensor("gru.weight_ih_l1", &[60, 20], &[0.1]), &["gru.weight_hh_l1", "missing"]),
        (good().tensor("layers.0.weight", &[3, 21], &[0.1]), &["takes 21", "gives 20, or 32"]),
        (File::new().tensor("encoder.0.weight", &[19, 19], &[0.1]), &["encoder.0.weight", "no place"]),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (file, words) in cases {
        refused(["eval", "--agents", &write(folder.path(), &file.bytes())], words);
    }
}

#[test]
fn no_damaged_byte_panics() {
    let (files, mut rng) = ([File::new().bytes(), File::recurrent().bytes()], Stream::default());
    let mut refusals = 0;
    for whole in files.iter().cycle().take(6000) {
        let mut bytes = whole.clone();
        bytes[rng.below(900)] = b"0123456789,\"-e\xff"[rng.below(15)];
        match Policy::from_bytes(&bytes) {
            Ok(policy) => {
                PolicyRunner::new(policy.into(), 1).act([0], |_, observation| observation.fill(0.5))
            }
            Err(_) => refusals += 1,
        }
    }
    assert!(refusals > 2000);
}

#[test]
fn a_policy_of_the_first_format_still_plays() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compatibility/policy-1.safetensors");
    let policy = Policy::load(path.as_ref()).unwrap();
    let logits = policy.network().forward(&vec![0.5; policy.inputs()]);
    assert!(
        logits.iter().zip([-0.0302134, 0.0323965]).all(|(found, known)| (found - known).abs() < 1e-6),
        "{logits:?}"
    );
    assert!(eval(path, &["--battles", "1"])["cells"][0]["shots"].as_u64().unwrap() > 0);
}

#[test]
fn a_policy_of_the_second_format_still_plays() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compatibility/policy-2.safetensors");
    let policy = Policy::load(path.as_ref()).unwrap();
    let mut memory = [0.0; 8];
    let means = [0.5, -0.5].map(|float| policy.network().step(&vec![float; policy.inputs()], &mut memory));
    let known = [0.931678, -0.309667, 0.252651, -0.228467];
    assert!(means.concat().iter().zip(known).all(|(found, known)| (found - known).abs() < 1e-5), "{means:?}");
    assert!(eval(path, &["--battles", "1"])["cells"][0]["shots"].as_u64().unwrap() > 0);
}

#[test]
fn the_shipped_policy_dodges_the_five_guns() {
    let result =
        json(["eval", "--agents", "learned", "--suite", "five-guns", "--battles", "3", "--seed", "77"]);
    let rates = result["cells"].as_array().unwrap().iter().map(|cell| cell["hit_rate"].as_f64().unwrap());
    let mean = rates.sum::<f64>() / 5.0;
    assert!(mean < 0.025, "{mean}");
}
