//! From a game's name to its type.

/// Evaluates an expression with a type alias bound to the game that a [`GameName`](crate::GameName) names.
///
/// ```
/// use sidestep_agents::{GameName, for_game};
/// use sidestep_core::Game;
///
/// assert_eq!(for_game!(GameName::Duel, G => G::NAME), "duel");
/// ```
#[macro_export]
macro_rules! for_game {
    ($name:expr, $game:ident => $body:expr) => {
        match $name {
            $crate::GameName::Duel => {
                type $game = $crate::core::duel::Duel;
                $body
            }
            $crate::GameName::Arena => {
                type $game = $crate::core::arena::Arena;
                $body
            }
            $crate::GameName::Gun => {
                type $game = $crate::gun::GunGame;
                $body
            }
            $crate::GameName::Versus => {
                type $game = $crate::versus::Versus;
                $body
            }
        }
    };
}
