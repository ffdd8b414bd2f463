//! What a policy answers, and the check that it is an action at all.

use ndarray::{ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::lanes::{Lanes, MOST_LANES};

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

    /// Its choice, or 0 if it is continuous.
    #[inline(always)]
    pub fn choice(self) -> u32 {
        if let Self::Discrete(choice) = self { choice } else { 0 }
    }

    #[inline]
    fn clipped(axes: [f32; Self::AXES]) -> Self {
        Self::Continuous(axes.map(|axis| axis.clamp(-1.0, 1.0)))
    }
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
pub enum ActionError {
    #[error("the actions are {given} of shape {shape:?}; expected {wanted} of shape {wanted_shape:?}")]
    Shape { given: &'static str, shape: Vec<usize>, wanted: &'static str, wanted_shape: Vec<usize> },
    #[error("action {action} of environment {index} is out of range; allowed: 0 to {last}")]
    Range { index: usize, action: i64, last: u32 },
    #[error("the action of environment {index} is NaN; allowed: numbers, which are clipped to [-1, 1]")]
    NotANumber { index: usize },
}

impl Actions<'_> {
    /// Checks that these are `envs` actions of `space`.
    pub fn check(&self, space: ActionSpace, envs: usize) -> Result<(), ActionError> {
        match (self, space) {
            (Self::Discrete(choices), ActionSpace::Discrete(count)) if choices.len() == envs => {
                // A choice that is out of range sets the sign bit. That runs on vectors, as a search would not.
                let signs = |choice: i64| choice | i64::from(count - 1).wrapping_sub(choice);
                if choices.fold(0, |bits, &choice| bits | signs(choice)) >= 0 {
                    return Ok(());
                }
                let index = choices.iter().take_while(|&&choice| signs(choice) >= 0).count();
                Err(ActionError::Range { index, action: choices[index], last: count - 1 })
            }
            (Self::Continuous(axes), ActionSpace::Continuous) if axes.dim() == (envs, Action::AXES) => {
                match axes.iter().position(|value| value.is_nan()) {
                    Some(place) => Err(ActionError::NotANumber { index: place / Action::AXES }),
                    None => Ok(()),
                }
            }
            _ => {
                let (given, shape) = match self {
                    Self::Discrete(choices) => ("integers", choices.shape().to_vec()),
                    Self::Continuous(axes) => ("floats", axes.shape().to_vec()),
                };
                let (wanted, wanted_shape) = match space {
                    ActionSpace::Discrete(_) => ("integers", vec![envs]),
                    ActionSpace::Continuous => ("floats", vec![envs, Action::AXES]),
                };
                Err(ActionError::Shape { given, shape, wanted, wanted_shape })
            }
        }
    }

    /// The action of the environment at `index`, once [`check`](Self::check) has passed.
    #[inline]
    pub fn get(&self, index: usize) -> Action {
        match self {
            Self::Discrete(choices) => Action::Discrete(choices[index] as u32),
            Self::Continuous(axes) => Action::clipped(std::array::from_fn(|axis| axes[[index, axis]])),
        }
    }

    /// Hands them to `work` as a slice, once [`check`](Self::check) has passed. Only a view with gaps is copied.
    pub(crate) fn as_slice<T>(&self, work: impl FnOnce(ActionSlice<'_>) -> T) -> T {
        const STANDARD: &str = "it is in standard layout";
        match self {
            Self::Discrete(choices) => {
                work(ActionSlice::Discrete(choices.as_standard_layout().as_slice().expect(STANDARD)))
            }
            Self::Continuous(axes) => work(ActionSlice::Continuous(
                axes.as_standard_layout().as_slice().expect(STANDARD).as_chunks().0,
            )),
        }
    }
}

/// The checked actions of neighbouring environments, such as the lanes of a block.
#[derive(Clone, Copy, Debug)]
pub enum ActionSlice<'a> {
    /// A choice for each.
    Discrete(&'a [i64]),
    /// A row for each.
    Continuous(&'a [[f32; Action::AXES]]),
}

impl ActionSlice<'_> {
    /// Those from `first` on.
    #[inline(always)]
    pub(crate) fn from(self, first: usize) -> Self {
        match self {
            Self::Discrete(choices) => Self::Discrete(&choices[first..]),
            Self::Continuous(axes) => Self::Continuous(&axes[first..]),
        }
    }

    /// The action at `index`.
    #[inline(always)]
    pub fn get(self, index: usize) -> Action {
        match self {
            Self::Discrete(choices) => Action::Discrete(choices[index] as u32),
            Self::Continuous(axes) => Action::clipped(axes[index]),
        }
    }

    /// The choice of each lane. It is 0 in a lane that has none.
    #[inline(always)]
    pub fn choices<L: Lanes>(self) -> [u32; MOST_LANES] {
        let mut lanes = [0; MOST_LANES];
        let mut copy =
            |choices: &[i64]| lanes.iter_mut().zip(choices).for_each(|(lane, &choice)| *lane = choice as u32);
        match self {
            // A length that is known as the code is compiled needs no loop.
            Self::Discrete(choices) if choices.len() >= L::WIDTH => copy(&choices[..L::WIDTH]),
            Self::Discrete(choices) => copy(choices),
            Self::Continuous(_) => {}
        }
        lanes
    }
}
