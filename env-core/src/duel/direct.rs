//! The `direct` action: a robot's own controls, with no script between. docs/versus.md lists the choices.

use super::rules::classic::{GUN_TURN, RADAR_TURN};
use super::rules::{MAX_POWER, MAX_SPEED, MAX_TURN, MIN_POWER, START_HEAT};
use super::{Command, Drive, Percepts};
use crate::fields::{self, Field, Fields, Signed, Unit};
use crate::geometry::{Point, wrap_near_bearing};
use crate::lanes::{LaneSet, Lanes, Real};

const DEGREE: f64 = 1f64.to_radians();
const SPEEDS: [f64; 5] = [-MAX_SPEED, -MAX_SPEED / 2.0, 0.0, MAX_SPEED / 2.0, MAX_SPEED];
const BODY_TURNS: [f64; 7] = both_ways(&[DEGREE, 4.0 * DEGREE, MAX_TURN]);
/// The least is a sixth of a robot's width at a distance of 700.
const GUN_TURNS: [f64; 11] = both_ways(&[0.5 * DEGREE, 1.5 * DEGREE, 4.0 * DEGREE, 10.0 * DEGREE, GUN_TURN]);
const RADAR_TURNS: [f64; 9] = both_ways(&[2.0 * DEGREE, 8.0 * DEGREE, 20.0 * DEGREE, RADAR_TURN]);
const POWERS: [f64; 6] = [0.0, MIN_POWER, 0.5, 1.0, 2.0, MAX_POWER];

/// The choices in each part of an action: the speed, the turns of the body, the gun and the radar, and the power.
pub const PARTS: [u32; 5] = [
    SPEEDS.len() as u32,
    BODY_TURNS.len() as u32,
    GUN_TURNS.len() as u32,
    RADAR_TURNS.len() as u32,
    POWERS.len() as u32,
];
/// The floats that [`write`] adds to an observation.
pub const WIDTH: usize = <Controls>::LEN;

crate::observation! {
    /// What a robot needs to know of its own controls. Angles are measured from its body's heading.
    struct Controls<R> {
        gun_sin: Signed<R>,
        gun_cos: Signed<R>,
        radar_sin: Signed<R>,
        radar_cos: Signed<R>,
        gun_heat: Unit<R>,
        scanned: Unit<R>,
    }
}

/// These `turns` to the left, none, and these to the right.
const fn both_ways<const N: usize>(turns: &[f64]) -> [f64; N] {
    let (mut all, mut index) = ([0.0; N], 0);
    while index < turns.len() {
        (all[N / 2 - 1 - index], all[N / 2 + 1 + index]) = (-turns[index], turns[index]);
        index += 1;
    }
    all
}

/// What the action `choice` means. It is its first part, plus its second times the first's choices, and so on.
#[inline(always)]
pub fn command(mut choice: u32) -> Command {
    let mut next = |values: &[f64]| {
        let value = values[choice as usize % values.len()];
        choice /= values.len() as u32;
        value
    };
    let drive = Drive { speed: next(&SPEEDS), turn: next(&BODY_TURNS) };
    Command { drive, gun_turn: next(&GUN_TURNS), radar_turn: next(&RADAR_TURNS), fire: next(&POWERS) }
}

/// The action whose every part comes nearest to that of `command`. Any shot stays a shot.
pub fn nearest(command: Command) -> u32 {
    let fire = if command.fire > 0.0 { command.fire.max(MIN_POWER) } else { 0.0 };
    let parts: [(&[f64], f64); 5] = [
        (&POWERS, fire),
        (&RADAR_TURNS, command.radar_turn),
        (&GUN_TURNS, command.gun_turn),
        (&BODY_TURNS, command.drive.turn),
        (&SPEEDS, command.drive.speed),
    ];
    parts.into_iter().fold(0, |choice, (values, wanted)| {
        let beyond = values.windows(2).filter(|pair| wanted > pair[0].midpoint(pair[1])).count();
        choice * values.len() as u32 + beyond as u32
    })
}

/// The names and bounds of what [`write`] writes.
pub fn fields() -> Vec<Field> {
    <Controls>::fields()
}

/// Writes the state of the controls in each lane to a row of `out`. The rows start `stride` floats apart.
pub fn write<L: Lanes>(percepts: &Percepts<'_, L>, out: &mut [f32], stride: usize) {
    crate::vectorized!(L, {
        let (me, heading) = (percepts.me, percepts.me.motion.heading);
        let gun: Point<L::Single> =
            Point::roughly_along(wrap_near_bearing(me.gun_heading - heading).convert());
        let radar: Point<L::Single> =
            Point::roughly_along(wrap_near_bearing(me.radar_heading - heading).convert());
        let controls = Controls {
            gun_sin: gun.x.into(),
            gun_cos: gun.y.into(),
            radar_sin: radar.x.into(),
            radar_cos: radar.y.into(),
            gun_heat: (me.gun_heat.convert::<L::Single>() * (1.0 / START_HEAT)).into(),
            scanned: Unit::flag(<LaneSet>::into(percepts.scanned)),
        };
        fields::write_rows::<L, WIDTH>(&controls, out, stride);
    });
}
