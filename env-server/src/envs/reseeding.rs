//! Whether a new seed makes an opponent forget what it has learned, so that the client can warn its user.

use std::collections::HashSet;

use serde_json::Value;
use sidestep_agents::Registry;
use sidestep_agents::league::opponent_key;
use sidestep_agents::seat::Role;
use sidestep_core::arena::Arena;
use sidestep_core::config::{Config, Spec};
use sidestep_core::{Env, Game};

use super::watchers::WatchedBatch;

/// Whether any environment at `indices` is in the middle of its first battle against an opponent that learns.
pub(super) fn cuts_learning_short<G: Registry>(
    batch: &mut WatchedBatch<G>,
    mut indices: impl Iterator<Item = usize>,
) -> bool {
    // Reading a config is slow, and most environments share theirs.
    let mut asked = HashSet::new();
    indices.any(|index| {
        let env = batch.env(index);
        let Some(name) = is_mid_battle(env).then(|| env.game().shooter_name()) else { return false };
        let configs = batch.configs();
        asked.insert((configs.places()[index], name.clone())) && learns::<G>(configs.of(index), &name)
    })
}

fn is_mid_battle<G: Game>(env: &Env<G>) -> bool {
    let rounds_ended = env.key().round.saturating_add(env.end().is_some().into());
    env.key().battle == 0 && (1..env.schedule().rounds).contains(&rounds_ended)
}

/// Whether the opponent that results call `name` learns. That may be a label, so `config` says who it is.
fn learns<G: Game>(config: &G::Config, name: &str) -> bool {
    let keys = config.settings();
    if G::NAME == Arena::NAME || keys.get("seats").is_some_and(|seats| seats == 2) {
        return false;
    }
    let key = opponent_key(&keys);
    let specs = keys.get(key).and_then(Value::as_array).into_iter().flatten();
    let mut labelled = specs.filter_map(Value::as_str).map(Spec::split_label);
    let spec = labelled.find(|(label, _)| *label == Some(name)).map_or(name, |(_, spec)| spec);
    Role::of(key).is_some_and(|role| role.adapts(spec))
}
