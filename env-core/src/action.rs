//! What a policy answers, and the check that it is an action at all.

use ndarray::{ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

/// The actions that a config allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ActionSpace {
    /// One of this many choices, counted from 0.
    Discrete(u32),
    /// [`Action::AXES`] numbers in [−1, 1].
    Continuous,
}

/// One environment's action.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// A choice.
    Discrete(u32),
    /// A number in [−1, 1] for each axis.
    Continuous([f32; Action::AXES]),
}

impl Action {
    /// How many numbers make a continuous action.
    pub const AXES: usize = 2;
}

/// What a gun that is outside answers in one turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    /// Clockwise from head-on, in radians.
    pub offset: f64,
    /// The power of the shot that flies along it, in place of the config's.
    pub power: Option<f64>,
}

/// Which aims would have hit, for one shot whose wave has ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hindsight {
    /// How many steps before the last its aim was chosen.
    pub age: u32,
    /// Bit i is set if aim i would have hit.
    pub hits: u32,
}

/// An action for each environment of a batch, not yet checked.
#[derive(Clone, Copy, Debug)]
pub enum Actions<'a> {
    /// A choice for each.
    Discrete(ArrayView1<'a, i64>),
    /// A row for each. Values beyond [−1, 1] are clipped.
    Continuous(ArrayView2<'a, f32>),
}

/// Why [`Actions`] were refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
#[non_exhaustive]
pub enum ActionError {
    #[error("the actions are {given} of shape {shape:?}; expected {wanted} of shape {wanted_shape:?}")]
    Shape { given: &'static str, shape: Vec<usize>, wanted: &'static str, wanted_shape: Vec<usize> },
    #[error("action {action} of environment {row} is out of range; allowed: 0 to {last}")]
    Range { row: usize, action: i64, last: u32 },
    #[error("the action of environment {row} is NaN; allowed: numbers, which are clipped to [-1, 1]")]
    NotANumber { row: usize },
}

impl Actions<'_> {
    /// Checks that these are `rows` actions of `space`.
    pub fn check(&self, space: ActionSpace, rows: usize) -> Result<(), ActionError> {
        match (self, space) {
            (Self::Discrete(choices), ActionSpace::Discrete(count)) if choices.len() == rows => {
                match choices.iter().position(|choice| !(0..i64::from(count)).contains(choice)) {
                    Some(row) => Err(ActionError::Range { row, action: choices[row], last: count - 1 }),
                    None => Ok(()),
                }
            }
            (Self::Continuous(axes), ActionSpace::Continuous) if axes.dim() == (rows, Action::AXES) => {
                match axes.iter().position(|value| value.is_nan()) {
                    Some(index) => Err(ActionError::NotANumber { row: index / Action::AXES }),
                    None => Ok(()),
                }
            }
            _ => {
                let (given, shape) = match self {
                    Self::Discrete(choices) => ("integers", choices.shape().to_vec()),
                    Self::Continuous(axes) => ("floats", axes.shape().to_vec()),
                };
                let (wanted, wanted_shape) = match space {
                    ActionSpace::Discrete(_) => ("integers", vec![rows]),
                    ActionSpace::Continuous => ("floats", vec![rows, Action::AXES]),
                };
                Err(ActionError::Shape { given, shape, wanted, wanted_shape })
            }
        }
    }

    /// The action of environment `row`, once [`check`](Self::check) has passed.
    #[inline]
    pub fn get(&self, row: usize) -> Action {
        match self {
            Self::Discrete(choices) => Action::Discrete(choices[row] as u32),
            Self::Continuous(axes) => {
                Action::Continuous(std::array::from_fn(|axis| axes[[row, axis]].clamp(-1.0, 1.0)))
            }
        }
    }
}
