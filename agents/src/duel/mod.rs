//! The duel's handcrafted dodgers. A new one is a file, and a line in the registry and in `honest`.

mod goto_surfer;
mod gun_prediction;
mod oracle;
mod random;
mod still;
mod surf;
mod surfer;

use sidestep_core::duel::Duel;

use crate::Dodger;

crate::registry::registry! { Duel,
    /// Never moves.
    Still = "still": still::Still,
    /// Circles the shooter, and changes direction and speed at random.
    Random = "random": random::Random,
    /// Avoids where head-on, linear and circular shots would fly.
    GunPrediction = "gun-prediction": gun_prediction::GunPrediction,
    /// Learns where the gun fires, and chooses on every turn between going on, stopping and reversing.
    Surfer = "surfer": surfer::Surfer,
    /// Learns where the gun fires, picks the safest point that it can reach, and drives there.
    GotoSurfer = "goto-surfer": goto_surfer::GotoSurfer,
    /// Cheats: it sees the bullets, and so shows the floor.
    Oracle = "oracle": oracle::Oracle,
}

impl Handcrafted {
    /// This dodger as one that needs only percepts, and so can play in a real engine. All do but
    /// `oracle`.
    pub fn honest(self) -> Option<Box<dyn Dodger<Duel>>> {
        match self {
            Self::Still(dodger) => Some(dodger),
            Self::Random(dodger) => Some(dodger),
            Self::GunPrediction(dodger) => Some(dodger),
            Self::Surfer(dodger) => Some(dodger),
            Self::GotoSurfer(dodger) => Some(dodger),
            Self::Oracle(_) => None,
        }
    }
}
