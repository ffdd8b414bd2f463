//! Policy files: what they compute, how `eval` plays them, and how a bad one is refused.

mod common;

use std::path::Path;

use common::{json, refused};
use serde_json::{Value, json};
use sidestep_agents::policy::Policy;
use sidestep_core::Action;
use sidestep_core::duel::ObservationKind;
use sidestep_core::random::Stream;

/// A file as another tool would write it, from docs/policies.md alone.
#[derive(Clone)]
struct File {
    header: Value,
    tensors: Vec<(&'static str, Vec<usize>, Vec<f32>)>,
}

impl File {
    /// Random weights for `scan` and `orbit`.
    fn new() -> Self {
        let (inputs, mut dice) = (ObservationKind::Scan.fields().len(), Stream::default());
        let shapes = [
            ("layers.0.weight", vec![40, inputs]),
            ("layers.0.bias", vec![40]),
            ("layers.1.weight", vec![3, 40]),
            ("layers.1.bias", vec![3]),
        ];
        let tensors = shapes.map(|(name, shape): (_, Vec<usize>)| {
            let floats = (0..shape.iter().product()).map(|_| 0.3 * dice.normal() as f32).collect();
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

    fn tensor(mut self, name: &'static str, shape: &[usize], floats: &[f32]) -> Self {
        self.tensors.retain(|(known, ..)| *known != name);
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
fn saving_and_loading_changes_nothing() {
    let policy = Policy::from_bytes(&File::new().bytes()).unwrap();
    let again = Policy::from_bytes(&policy.to_bytes()).unwrap();
    assert_eq!((&again, again.to_bytes()), (&policy, policy.to_bytes()));
}

#[test]
fn a_policy_plays_under_its_own_settings_and_alike_in_any_company() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), &File::new().bytes());
    let battles = |result: &Value| {
        let cell = result["cells"].as_array().unwrap().iter().find(|cell| cell["agent"] == *path).unwrap();
        cell["battles"].as_array().unwrap()[..2].to_vec()
    };
    let alone = eval(&path, &["--battles", "2", "--threads", "1"]);
    let others = ["--battles", "5", "--threads", "3", "--set", "action=continuous", "--set", "frame_skip=9"];
    assert_eq!(battles(&alone), battles(&eval(&format!("still,{path},learned"), &others)));

    write(folder.path(), &File::new().with("choice", "best").bytes());
    assert_ne!(battles(&alone), battles(&eval(&path, &["--battles", "2"])));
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
        (good().with("format", 2).with("memory", "lstm").bytes(), &["format is 2", "upgrade"]),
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
fn no_damaged_byte_panics() {
    let (whole, mut dice) = (File::new().bytes(), Stream::default());
    let mut refusals = 0;
    for _ in 0..3000 {
        let mut bytes = whole.clone();
        bytes[dice.below(600)] = b"0123456789,\"-e\xff"[dice.below(15)];
        match Policy::from_bytes(&bytes) {
            Ok(policy) => drop(policy.act(&vec![0.5; policy.inputs()], &mut dice)),
            Err(_) => refusals += 1,
        }
    }
    assert!(refusals > 1000);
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
fn the_shipped_policy_dodges_the_five_guns() {
    let result =
        json(["eval", "--agents", "learned", "--suite", "five-guns", "--battles", "3", "--seed", "77"]);
    let rates = result["cells"].as_array().unwrap().iter().map(|cell| cell["hit_rate"].as_f64().unwrap());
    let mean = rates.sum::<f64>() / 5.0;
    assert!(mean < 0.025, "{mean}");
}
