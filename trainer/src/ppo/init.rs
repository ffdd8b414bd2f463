//! Starting a run from a policy: its shape, its scaling and its weights.

use std::collections::BTreeMap;
use std::fmt::Display;

use ndarray::{Array1, ArrayD, Axis};
use serde_json::{Value, json};
use sidestep_agents::gun::GunGame;
use sidestep_agents::policy::{Activation, Policy, PolicyError, gru_names, layer_names, outputs};
use sidestep_agents::seat::{Files, Role};
use sidestep_agents::versus::Versus;
use sidestep_agents::{GameName, Registry};
use sidestep_core::Game;
use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::Duel;
use tch::Tensor;

use super::Trainer;
use super::graft::graft;
use crate::{TrainConfig, TrainError};

/// The keys under which the policy in the file `path` can be trained on as it is: its shape, its
/// observation, its action, its frame skip and its choice.
pub fn inherited_settings<G: Registry>(path: &str) -> Result<Settings, TrainError> {
    let (policy, shape) = load::<G>(path)?;
    let mut settings = policy.header().settings::<G>().map_err(|problem| misfit(path, problem))?;
    settings.set("choice", policy.header().choice.name());
    settings.set("actor", shape.actor);
    if shape.memory > 0 {
        settings.set("memory", shape.memory);
        settings.set("memory_after", shape.memory_after);
    }
    Ok(settings)
}

/// What `init` meant in a config that has these widths as its `actor`. A run's own config lists them, so one from an
/// earlier release still starts from what `learned` was then.
pub fn init_that_fits<G: Registry>(init: &str, actor: &Value) -> String {
    let candidates: Vec<String> = match Role::Robot.halves(init, Files::from_here())[..] {
        [(_, body), (_, gun)] if G::NAME == Versus::NAME => {
            let with_guns = |body| names::<GunGame>(gun).into_iter().map(move |gun| format!("{body}+{gun}"));
            names::<Duel>(body).into_iter().flat_map(with_guns).collect()
        }
        _ => names::<G>(init).into_iter().map(Into::into).collect(),
    };
    let fits = |init: &str| load::<G>(init).is_ok_and(|(_, shape)| json!(shape.actor) == *actor);
    candidates.into_iter().find(|candidate| fits(candidate)).unwrap_or_else(|| init.into())
}

/// `name`, and then the shipped policies that have had it.
fn names<G: Game>(name: &str) -> Vec<&str> {
    let mut names = vec![name];
    for (former, _) in Policy::namesakes::<G>(name).skip(1) {
        names.push(former);
    }
    names
}

/// A network in the terms of the trainer's keys.
struct Shape {
    actor: Vec<usize>,
    memory: usize,
    memory_after: usize,
}

impl<G: Registry> Trainer<G> {
    /// Takes the weights and the scaling of the policy that the plan's `init` names.
    pub fn inherit(&mut self) -> Result<(), TrainError> {
        let path = &self.plan.train.init;
        // With a scripted half, the policy is one of the other half's game.
        let game: GameName = G::policy_game(&self.plan.game).parse().expect("a policy's game is built in");
        let (policy, shape) = sidestep_agents::for_game!(game, Own => load::<Own>(path))?;
        let own = policy.config::<G>(&self.plan.game).map_err(|problem| misfit(path, problem))?;
        check_fit(&self.plan.train, &self.plan.game.settings(), &shape, &own.settings())?;
        let (gives, needs) = (policy.network().outputs(), outputs::<G>(&self.plan.game));
        // A gun that only aims may learn to choose its power.
        if gives > needs || (gives < needs && game != GameName::Gun) {
            return Err(misfit(path, PolicyError::Outputs { gives, needs }));
        }

        let mut tensors = policy.tensors();
        for name in layer_names("layers", depth(&tensors, "layers") - 1) {
            tensors.entry(name).and_modify(|last| add_blank_rows(last, needs - gives));
        }
        let inputs = policy.inputs();
        let mut vector = |name: &str, absent: f32| {
            tensors.remove(name).map_or_else(|| Array1::from_elem(inputs, absent), |found| found.into_flat())
        };
        self.normaliser.fix(vector("observation_mean", 0.0), vector("observation_std", 1.0));
        if let (Some(ours), Some(theirs)) = (self.actor.distribution.log_std(), tensors.get("log_std")) {
            ours.detach().copy_(&tensor(theirs));
        }

        let network = &self.actor.network;
        let has_memory = shape.memory > 0;
        let lists = ["encoder", "layers"].into_iter();
        let names =
            lists.flat_map(|list| (0..depth(&tensors, list)).map(move |index| layer_names(list, index)));
        for (ours, names) in network.encoder.iter().chain(&network.mlp.layers).zip(names) {
            ours.iter().zip(names).for_each(|(ours, name)| fill(ours, &tensors[&name], has_memory));
        }
        if let Some(gru) = network.gru.as_ref().filter(|_| has_memory) {
            let ours = gru.input.iter().chain(&gru.hidden);
            for (ours, name) in ours.zip(gru_names(Some(0)).as_flattened()) {
                ours.detach().copy_(&tensor(&tensors[name]));
            }
        }
        Ok(())
    }
}

fn add_blank_rows(array: &mut ArrayD<f32>, rows: usize) {
    let blank = ArrayD::zeros([&[rows], &array.shape()[1..]].concat());
    array.append(Axis(0), blank.view()).expect("the rows are alike");
}

/// Copies `theirs` into `ours`. Our layer after the GRU takes what that reads and then its memory. Theirs
/// may take just the one or the other, and then ours starts out ignoring the rest.
fn fill(ours: &Tensor, theirs: &ArrayD<f32>, they_have_memory: bool) {
    let theirs = tensor(theirs);
    let columns = |tensor: &Tensor| tensor.size()[tensor.dim() - 1];
    let first = if they_have_memory { columns(ours) - columns(&theirs) } else { 0 };
    ours.detach().zero_().narrow(-1, first, columns(&theirs)).copy_(&theirs);
}

/// The policy in `path`, if it is one of `G` that the trainer's network can hold.
fn load<G: Registry>(path: &str) -> Result<(Policy, Shape), TrainError> {
    let policy = match Role::Robot.halves(path, Files::from_here())[..] {
        [(_, body), (_, gun)] if G::NAME == Versus::NAME => {
            graft(&load::<Duel>(body)?.0, &load::<GunGame>(gun)?.0)
                .map_err(|problem| misfit(path, problem))?
        }
        _ => Policy::named::<G>(path)
            .unwrap_or_else(|| Policy::load(path.as_ref()))
            .map_err(|problem| misfit(path, problem))?,
    };
    policy.config::<G>(&G::Config::default()).map_err(|problem| misfit(path, problem))?;
    if policy.header().activation != Activation::Relu {
        let problem = format!("its activation is {}, and the trainer's is relu", policy.header().activation);
        return Err(misfit(path, problem));
    }
    let tensors = policy.tensors();
    if tensors.contains_key(&gru_names(Some(1))[0][0]) {
        return Err(misfit(path, "its GRU has several layers, and the trainer's has one"));
    }
    let width = |list, index| tensors[&layer_names(list, index)[1]].len();
    let memory_after = depth(&tensors, "encoder");
    let before = (0..memory_after).map(|index| width("encoder", index));
    let after = (0..depth(&tensors, "layers") - 1).map(|index| width("layers", index));
    let shape =
        Shape { actor: before.chain(after).collect(), memory: policy.network().memory(), memory_after };
    Ok((policy, shape))
}

/// Refuses a run whose keys differ from the policy's. An MLP may be given a memory.
fn check_fit(train: &TrainConfig, game: &Settings, shape: &Shape, own: &Settings) -> Result<(), TrainError> {
    let mut keys: Vec<_> = ["observation", "action", "gunsight"]
        .map(|key| (key, json!(own.get(key)), json!(game.get(key))))
        .into();
    keys.push(("actor", json!(shape.actor), json!(train.actor)));
    if shape.memory > 0 {
        keys.push(("memory", json!(shape.memory), json!(train.memory)));
        keys.push(("memory_after", json!(shape.memory_after), json!(train.encoder_layers())));
    }
    match keys.into_iter().find(|(_, theirs, ours)| theirs != ours) {
        Some((key, theirs, ours)) => Err(misfit(
            &train.init,
            format!("its `{key}` is {theirs}, and this run's is {ours}; leave that key out"),
        )),
        None => Ok(()),
    }
}

/// How many linear layers `list` has.
fn depth(tensors: &BTreeMap<String, ArrayD<f32>>, list: &str) -> usize {
    (0..).take_while(|&index| tensors.contains_key(&layer_names(list, index)[0])).count()
}

fn tensor(array: &ArrayD<f32>) -> Tensor {
    let shape: Vec<i64> = array.shape().iter().map(|&size| size as i64).collect();
    Tensor::from_slice(array.as_slice().expect("standard layout")).reshape(shape)
}

fn misfit(path: &str, problem: impl Display) -> TrainError {
    TrainError::Init { policy: path.into(), problem: problem.to_string() }
}
