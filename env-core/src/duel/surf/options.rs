//! The parts of surfing, each of which can be switched off to see what it is worth.

use crate::config::Any;

pub const MOST_WAVES: usize = 4;

crate::config! {
    /// The options of `surfer` and `goto-surfer`.
    pub struct SurfOptions {
        /// How many waves to look ahead.
        waves: usize = 2, in 1..=MOST_WAVES;
        /// Work out the exact angles that the robot covers while a wave crosses it.
        exact_spans: bool = true, in Any;
        /// Dodge a shot from the turn that it is aimed, by the enemy's gun heat.
        gun_heat_waves: bool = true, in Any;
        /// Weigh each model of the gun by how well it has predicted bullets.
        weighted_models: bool = true, in Any;
        /// Also avoid the angles that it has visited, where a learning gun will aim.
        flattener: bool = true, in Any;
        /// Count as safe the angles that its own bullets have swept.
        shadows: bool = true, in Any;
        /// The distance from the shooter to make for.
        distance: f64 = 900.0, in 100.0..=5000.0;
    }
}
