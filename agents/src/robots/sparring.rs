//! Ways to move that dodge nothing, and still beat robots that do not expect them.

use sidestep_core::duel::rules::MAX_SPEED;
use sidestep_core::duel::steering::head;
use sidestep_core::duel::{Drive, Percept, Scan};

/// Drives at where the enemy will be by the time that it is halfway there.
pub(super) fn ram(percept: &Percept, enemy: &Scan) -> Drive {
    let lead = enemy.motion.step() * (0.5 * enemy.distance / MAX_SPEED);
    let goal = percept.setup.inside(enemy.motion.position + lead);
    head(&percept.setup, &percept.me.motion, goal - percept.me.motion.position, MAX_SPEED)
}

/// Keeps to the point opposite the enemy, through the middle of the field. So it dodges as well as that does.
pub(super) fn mirror(percept: &Percept, enemy: &Scan) -> Drive {
    /// The turns in which it means to make up what it lags by.
    const CATCH_UP: f64 = 6.0;
    let me = &percept.me.motion;
    let lag = percept.setup.field - enemy.motion.position - me.position;
    let way = lag * (1.0 / CATCH_UP) - enemy.motion.step();
    if way.length() < 0.01 {
        Drive::default()
    } else {
        head(&percept.setup, me, way, way.length().min(MAX_SPEED))
    }
}
