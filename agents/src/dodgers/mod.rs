//! The duel's handcrafted dodgers. A new one is a file, and a line in the registry and in each match below.

mod barrage;
pub(crate) mod forecast;
pub mod generated;
pub(crate) mod goto_surfer;
pub(crate) mod gun_prediction;
pub(crate) mod neural_surfer;
pub(crate) mod oracle;
pub(crate) mod random;
pub mod samples;
pub(crate) mod search;
pub(crate) mod sparring;
mod still;
pub(crate) mod surfer;
pub mod unaided;

use sidestep_core::duel::surf::{Pace, Surf};
use sidestep_core::duel::{Belief, DODGER, Drive, Duel, DuelConfig, Observer, Percept};
use sidestep_core::random::Key;

use self::forecast::experts::Experts;
use crate::Observe;
use crate::registry::{AsDuel, USUAL_FOOTPRINT};
use crate::{Dodger, Privileged};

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
    /// Searches as `goto-surfer` does, over a network's forecast of where the gun fires.
    NeuralSurfer = "neural-surfer": neural_surfer::NeuralSurfer,
    /// The same, with no handcrafted model of the gun: its networks learn that during the battle.
    Unaided = "unaided": unaided::Unaided,
    /// Cheats: it sees the bullets, and so shows the floor.
    Oracle = "oracle": oracle::Oracle,
    /// One of an endless family of movements, by its seed.
    Generated = "generated": generated::Generated,
    ;
    fn label(dodger: &mut Handcrafted, duel: &Duel, new_round: Option<Key>, frame_skip: u32) -> Drive {
        // An action that lasts one turn can be corrected in the next, and needs no planning.
        let pace = (frame_skip > 1).then_some(Pace { action: duel.action_kind(), frame_skip });
        if let Some(surf) = dodger.surf() {
            surf.pace = pace;
        }
        dodger.play(duel, new_round)
    }

    fn observer(config: &DuelConfig) -> Option<Observe<Duel>> {
        let (mut observer, pace) = (Observer::empty(config.observation), config.pace());
        Some(Box::new(move |duel, new_round| {
            if let Some(key) = new_round {
                observer.start_round(&duel.percepts()[DODGER].setup, pace, key);
            }
            observer.see(duel.percepts()[DODGER]);
        }))
    }

    fn as_duel(&self) -> Option<AsDuel<'_, Self>> {
        Some((self, |drive| drive))
    }

    fn dodger_footprint(dodger: &Handcrafted) -> usize {
        USUAL_FOOTPRINT + match dodger {
            Handcrafted::NeuralSurfer(_) => Experts::footprint(),
            Handcrafted::Unaided(_) => unaided::Learned::FOOTPRINT,
            _ => 0,
        }
    }
}

impl Handcrafted {
    /// This dodger as one that needs only percepts. All do but `oracle`.
    pub(crate) fn honest_mut(&mut self) -> Option<&mut dyn Dodger<Duel>> {
        match self {
            Self::Still(dodger) => Some(&mut **dodger),
            Self::Random(dodger) => Some(&mut **dodger),
            Self::GunPrediction(dodger) => Some(&mut **dodger),
            Self::Surfer(dodger) => Some(&mut **dodger),
            Self::GotoSurfer(dodger) => Some(&mut **dodger),
            Self::NeuralSurfer(dodger) => Some(&mut **dodger),
            Self::Unaided(dodger) => Some(&mut **dodger),
            Self::Generated(dodger) => Some(&mut **dodger),
            Self::Oracle(_) => None,
        }
    }

    /// What it believed as it answered `percept`.
    pub(crate) fn belief_at(&self, percept: &Percept) -> Option<Belief> {
        match self {
            Self::Still(_) | Self::Random(_) => None,
            Self::GunPrediction(dodger) => Dodger::belief(&**dodger, percept),
            Self::Surfer(dodger) => Dodger::belief(&**dodger, percept),
            Self::GotoSurfer(dodger) => Dodger::belief(&**dodger, percept),
            Self::NeuralSurfer(dodger) => Dodger::belief(&**dodger, percept),
            Self::Unaided(dodger) => Dodger::belief(&**dodger, percept),
            Self::Generated(dodger) => Dodger::belief(&**dodger, percept),
            Self::Oracle(dodger) => Some(dodger.surf.belief(percept)),
        }
    }

    /// Its waves, if it looks ahead at all.
    fn surf(&mut self) -> Option<&mut Surf> {
        match self {
            Self::Still(_) | Self::Random(_) => None,
            Self::GunPrediction(dodger) => Some(&mut dodger.surf),
            Self::Surfer(dodger) => Some(&mut dodger.surf),
            Self::GotoSurfer(dodger) => Some(&mut dodger.surf),
            Self::NeuralSurfer(dodger) => Some(&mut dodger.surf),
            Self::Unaided(dodger) => Some(&mut dodger.surf),
            Self::Generated(dodger) => dodger.surf(),
            Self::Oracle(dodger) => Some(&mut dodger.surf),
        }
    }
}
