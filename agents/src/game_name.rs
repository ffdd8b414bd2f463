//! The names of the games.

sidestep_core::names! {
    /// The games, as `--game` and the wire name them.
    pub enum GameName {
        /// Robocode one on one.
        Duel = "duel",
        /// Visible missiles among walls and pits.
        Arena = "arena",
        /// The duel from the shooter's seat.
        Gun = "gun",
        /// Whole robots, to the death.
        Versus = "versus",
    }
}
