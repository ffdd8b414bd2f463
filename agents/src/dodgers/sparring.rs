//! Ways to move that dodge nothing, and still beat robots that do not expect them.

use sidestep_core::duel::rules::MAX_SPEED;
use sidestep_core::duel::steering::head;
use sidestep_core::duel::{Drive, Percept, Scan};
use sidestep_core::geometry::Point;

/// Where a mirror stands, as seen from its enemy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reflection {
    /// Opposite, through the middle of the field.
    Centre,
    /// As far from the right wall as the enemy is from the left.
    LeftRight,
    /// Likewise from the top and the bottom.
    TopBottom,
}

/// Drives at where the enemy will be by the time that it is halfway there.
pub(crate) fn ram(percept: &Percept, enemy: &Scan) -> Drive {
    ram_with_lead(percept, enemy, 0.5)
}

/// Drives at where the enemy will be by the time that it has gone this `share` of the way.
pub(crate) fn ram_with_lead(percept: &Percept, enemy: &Scan, share: f64) -> Drive {
    let lead = enemy.motion.step() * (share * enemy.distance / MAX_SPEED);
    let goal = percept.setup.inside(enemy.motion.position + lead);
    head(&percept.setup, &percept.me.motion, goal - percept.me.motion.position, MAX_SPEED)
}

/// Keeps to the enemy's `reflection`. So it dodges as well as that does.
pub(crate) fn mirror(percept: &Percept, enemy: &Scan, reflection: Reflection) -> Drive {
    /// The turns in which it means to make up what it lags by.
    const CATCH_UP: f64 = 6.0;
    let me = &percept.me.motion;
    let reflect = |own: Point, opposite: Point| match reflection {
        Reflection::Centre => opposite,
        Reflection::LeftRight => Point::new(opposite.x, own.y),
        Reflection::TopBottom => Point::new(own.x, opposite.y),
    };
    let (position, step) = (enemy.motion.position, enemy.motion.step());
    let lag = reflect(position, percept.setup.field - position) - me.position;
    let way = lag * (1.0 / CATCH_UP) + reflect(step, -step);
    if way.length() < 0.01 {
        Drive::default()
    } else {
        head(&percept.setup, me, way, way.length().min(MAX_SPEED))
    }
}
