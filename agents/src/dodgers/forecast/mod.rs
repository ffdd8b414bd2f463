//! The learned model of a gun, over which `neural-surfer` searches.
//!
//! A battle shows too few bullets to learn a gun from nothing: about one wave in fifteen gives its bullet
//! away. So plain [`experts`] do the remembering, and each guesses where a gun of one kind would fire.
//! Their [`merits`] say how well those guesses have held. What is learned, beforehand and from the true
//! bullets of thousands of guns, is the [`gate`]: a network that reads the merits and says whom to believe.
//! The [`mixture`] puts the three together.

pub mod curve;
pub mod experts;
pub mod gate;
pub mod merits;
pub mod mixture;

mod dodger_state;
