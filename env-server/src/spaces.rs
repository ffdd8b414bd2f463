//! What every kind of session is told of a config, and tells of its spaces.

use ndarray::ArrayViewMut2;
use serde_json::json;
use sidestep_core::config::{Rule, Settings};
use sidestep_core::duel::Percept;
use sidestep_core::{Action, ActionSpace, Game};

use crate::protocol::{Array, Reply};

/// What a request's `config` takes. The game checks the keys.
pub(crate) const CONFIG: Rule<Settings> = Rule("an object of the game's config keys", |_| true);

/// A reply that gives `config` in full, and the spaces that follow from it.
pub(crate) fn describe<G: Game>(config: &G::Config) -> Reply {
    let mut actions = match G::action_space(config) {
        ActionSpace::Discrete(choices) => json!({ "kind": "discrete", "choices": choices }),
        ActionSpace::Continuous => json!({ "kind": "continuous", "axes": Action::AXES }),
    };
    let parts = G::action_parts(config);
    if parts.len() > 1 {
        actions["parts"] = json!(parts);
    }
    Reply::default().and("config", config).and("fields", G::fields(config)).and("action_space", actions)
}

/// The observations that `write` puts straight into the outgoing frame.
pub(crate) fn observations(envs: usize, width: usize, write: impl FnOnce(ArrayViewMut2<'_, f32>)) -> Array {
    Array::filled("observations", &[envs, width], |out| {
        write(ArrayViewMut2::from_shape((envs, width), out).expect("the frame has this shape"));
    })
}

/// The array `percepts`, with a row for each of those that a client's guns are `shown`.
pub(crate) fn percepts<'a>(shown: impl ExactSizeIterator<Item = &'a Percept>) -> Array {
    const COLUMNS: usize = Percept::COLUMNS.len();
    Array::filled("percepts", &[shown.len(), COLUMNS], |out: &mut [f32]| {
        for (out, percept) in out.as_chunks_mut::<COLUMNS>().0.iter_mut().zip(shown) {
            *out = percept.row().map(|value| value as f32);
        }
    })
}
