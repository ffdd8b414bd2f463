//! The duel's handcrafted dodgers. A new one is a file, and a line in the roster below.

mod random;
mod still;

use sidestep_core::duel::Duel;

use crate::Dodger;

crate::roster::roster! { Duel,
    /// Never moves.
    Still = "still": still::Still,
    /// Circles the shooter, and changes direction and speed at random.
    Random = "random": random::Random,
}

impl Handcrafted {
    /// This dodger as one that needs only percepts, and so can play in a real engine. All do but
    /// `oracle`.
    pub fn honest(self) -> Option<Box<dyn Dodger<Duel>>> {
        match self {
            Self::Still(dodger) => Some(dodger),
            Self::Random(dodger) => Some(dodger),
        }
    }
}
