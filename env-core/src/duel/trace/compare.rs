//! Finds the first field in which a trace and its replay differ.

use std::f64::consts::TAU;
use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

/// The most by which a number may differ.
pub const TOLERANCE: f64 = 1e-9;

/// The first field in which a replay differs from its trace.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Divergence {
    /// The turn.
    pub turn: u32,
    /// The path to the field, such as `robots[1].x`.
    pub field: String,
    /// What the trace has there. Null if it has nothing.
    pub recorded: Value,
    /// What the rules give.
    pub replayed: Value,
}

impl fmt::Display for Divergence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { turn, field, recorded, replayed } = self;
        let [recorded, replayed] = [recorded, replayed]
            .map(|value| if value.is_null() { "nothing".into() } else { value.to_string() });
        write!(out, "turn {turn}, {field}: the trace has {recorded}, the rules give {replayed}")
    }
}

/// Compares turns as JSON, so that no field can be forgotten.
#[derive(Default)]
pub(super) struct Comparison {
    pub max_error: f64,
}

impl Comparison {
    pub fn first_difference<T: Serialize>(
        &mut self,
        turn: u32,
        recorded: &T,
        replayed: &T,
    ) -> Option<Divergence> {
        let found = self.walk("", &json!(recorded), &json!(replayed))?;
        Some(Divergence { turn, field: found.field.trim_start_matches('.').into(), ..found })
    }

    fn walk(&mut self, name: &str, recorded: &Value, replayed: &Value) -> Option<Divergence> {
        let under = |step: String, found: Divergence| Divergence { field: step + &found.field, ..found };
        let same = match (recorded, replayed) {
            // An event's `type` comes first, so events of two kinds differ before their fields can.
            (Value::Object(fields), Value::Object(_)) => {
                return fields.iter().find_map(|(name, value)| {
                    self.walk(name, value, &replayed[name]).map(|found| under(format!(".{name}"), found))
                });
            }
            (Value::Array(ours), Value::Array(theirs)) => {
                return (0..ours.len().max(theirs.len())).find_map(|index| {
                    let found = self.walk(name, &recorded[index], &replayed[index]);
                    found.map(|found| under(format!("[{index}]"), found))
                });
            }
            (Value::Number(a), Value::Number(b)) if a.is_f64() => {
                let error = difference(name, a.as_f64()?, b.as_f64()?);
                self.max_error = self.max_error.max(error.min(f64::MAX));
                error <= TOLERANCE
            }
            _ => recorded == replayed,
        };
        (!same).then(|| Divergence {
            turn: 0,
            field: String::new(),
            recorded: recorded.clone(),
            replayed: replayed.clone(),
        })
    }
}

/// Angles differ modulo a full turn: the last digit of an arctangent can turn π into −π.
fn difference(name: &str, a: f64, b: f64) -> f64 {
    let (difference, is_named) = ((a - b).abs(), |ending| name.ends_with(ending));
    let modulo = |turn: f64| (difference % turn).min(turn - difference % turn);
    if is_named("heading") || is_named("bearing") {
        modulo(TAU)
    } else if is_named("direction") {
        modulo(360.0)
    } else {
        difference
    }
}
