//! Which of the generated guns or dodgers an opponent is.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::shooters::generated::{GunKind, Recipe};

use crate::dodgers::generated::{DodgerKind, DodgerRecipe};
use crate::robots::Robot;

sidestep_core::names! {
    /// The two families of generated players.
    pub enum Family {
        /// The movements.
        Dodger = "dodger",
        /// The guns.
        Gun = "gun",
    }
}

/// One generated gun or dodger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// Which of the two it is.
    pub role: Family,
    /// Its seed.
    pub seed: u64,
    /// The name of its kind.
    pub kind: String,
}

impl Family {
    /// The names of its kinds.
    pub fn kinds(self) -> &'static [&'static str] {
        match self {
            Self::Dodger => DodgerKind::NAMES,
            Self::Gun => GunKind::NAMES,
        }
    }
}

impl Member {
    /// The spec that plays it again.
    pub fn spec(&self) -> String {
        format!("generated:seed={}", self.seed)
    }

    pub(crate) fn of_gun(recipe: Recipe) -> Self {
        Self { role: Family::Gun, seed: recipe.seed(), kind: recipe.kind().to_string() }
    }

    fn of_dodger(recipe: &DodgerRecipe) -> Self {
        Self { role: Family::Dodger, seed: recipe.seed(), kind: recipe.kind().to_string() }
    }

    /// The halves of `robot` that are generated.
    pub(crate) fn halves_of(robot: Option<&Robot>) -> Vec<Self> {
        let (dodger, gun) = robot.map(Robot::recipes).unwrap_or_default();
        dodger.map(Self::of_dodger).into_iter().chain(gun.map(Self::of_gun)).collect()
    }
}
