//! The arena's handcrafted dodgers. A new one is a file, and a line in the registry below.

pub(crate) mod dodging;
mod straight;

use sidestep_core::arena::Arena;

crate::registry::registry! { Arena,
    /// Follows the shortest path, and never dodges.
    Straight = "straight": straight::Straight,
    /// Dodges by the safe option nearest the goal.
    Greedy = "greedy": dodging::Greedy,
    /// Dodges by any safe option, drawn evenly.
    Uniform = "uniform": dodging::Uniform,
    /// Dodges by any safe option, the more helpful the likelier.
    Brainworks = "brainworks": dodging::Brainworks,
}
