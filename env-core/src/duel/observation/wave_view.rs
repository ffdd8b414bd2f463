//! One wave of the `waves` observation: where the dodger can get to on it, and what may be there.

use super::evidence::{SUSPECTS, Suspect};
use crate::duel::rules::{MAX_POWER, MAX_SPEED};
use crate::duel::{BelievedWave, Percept, Span, Wave};
use crate::fields::{Signed, Unit};
use crate::geometry::{Point, at_least, at_most};

/// Each sample's share of the way from where braking would end, back or on to the reach's end.
/// The eighth only fills the vector.
const SHARES: [f32; 8] = [-1.0, -2.0 / 3.0, -1.0 / 3.0, 0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0, 0.0];
const SAMPLES: usize = 7;
/// A bullet that passes this far from a sample no longer shows in it.
const NEAR: f32 = 60.0;

crate::observation! {
    pub(super) struct WaveView {
        present: Unit,
        turns_to_impact: Unit,
        power: Unit,
        /// The dodger's own offset, as a share of the escape angle.
        offset: Signed,
        /// The way that it was moving when the shot was aimed.
        direction: Signed,
        /// Drawn once for the wave, so that a greedy policy can still be unpredictable.
        dice: Signed,
        /// How far it can still get, each way.
        reach_back: Signed,
        reach_on: Signed,
        /// How far to the side the head-on, linear and circular bullets would pass it.
        aims: [Signed; 3],
        /// The same for the likeliest of the bullets found before, and how likely that is.
        suspect: Signed,
        suspect_weight: Unit,
        /// The same for the place where it has most often been.
        habit: Signed,
        found: [Unit; SAMPLES],
        visited: [Unit; SAMPLES],
        aimed: [Unit; SAMPLES],
    }
}

/// What the observation keeps beside each of the tracker's waves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Note {
    /// The wave's own `turn`, which tells it from the others.
    pub turn: u32,
    pub dice: f32,
    pub suspects: [Suspect; SUSPECTS],
    pub habits: [Suspect; SUSPECTS],
    /// The offsets on which its bullet would have hit so far.
    pub covered: Option<Span>,
}

impl WaveView {
    /// `side` is the sign of a clockwise offset.
    #[inline(always)]
    pub fn of(percept: &Percept, wave: Option<(&Wave, &Note)>, side: f64) -> Self {
        let Some((wave, note)) = wave else { return Self::default() };
        let reach = Reach::new(percept, wave, side);
        let offset = wave.offset(percept.me.motion.position);

        // From here on, lengths are along the wave, from the dodger.
        let (own, direction) =
            ((side * offset / wave.escape_angle) as f32, (side * wave.target.direction) as f32);
        let escape = (reach.distance * wave.escape_angle) as f32;
        let aims = wave.simple_aims.map(|aim| (side * (aim - offset) * reach.distance) as f32);
        let lengths = |suspects: &[Suspect; SUSPECTS]| {
            suspects.map(|suspect| (suspect.guess_factor * direction - own) * escape)
        };
        let (suspects, habits) = (lengths(&note.suspects), lengths(&note.habits));
        let [back, stop, on] = [reach.back, reach.stop, reach.on].map(|length| length as f32);
        let mut places = SHARES;
        for share in &mut places {
            *share = stop + *share * if *share < 0.0 { stop - back } else { on - stop };
        }

        let [mut found, mut visited, mut aimed] = [[0.0; SHARES.len()]; 3];
        for (&at, suspect) in suspects.iter().zip(&note.suspects) {
            for (found, place) in found.iter_mut().zip(&places) {
                *found += suspect.weight * nearness(at - place);
            }
        }
        for (&at, habit) in habits.iter().zip(&note.habits) {
            for (visited, place) in visited.iter_mut().zip(&places) {
                *visited = greater(*visited, habit.weight * nearness(at - place));
            }
        }
        for aim in aims {
            for (aimed, place) in aimed.iter_mut().zip(&places) {
                *aimed = greater(*aimed, nearness(aim - place));
            }
        }
        let weight = note.suspects[0].weight;

        Self {
            present: true.into(),
            turns_to_impact: ((reach.turns + 3.0) * (1.0 / 48.0)).into(),
            power: (wave.power * (1.0 / MAX_POWER)).into(),
            offset: own.into(),
            direction: direction.into(),
            dice: note.dice.into(),
            reach_back: squash(back, 100.0),
            reach_on: squash(on, 100.0),
            aims: aims.map(|aim| squash(aim, 50.0)),
            suspect: squash(if weight > 0.0 { suspects[0] } else { 0.0 }, 50.0),
            suspect_weight: weight.into(),
            habit: squash(if note.habits[0].weight > 0.0 { habits[0] } else { 0.0 }, 50.0),
            found: samples(found),
            visited: samples(visited),
            aimed: samples(aimed),
        }
    }
}

impl Note {
    /// `wave` for a replay, with the found bullets as its danger.
    pub fn believed(&self, percept: &Percept, wave: &Wave) -> BelievedWave {
        let (reach, offset) = (Reach::new(percept, wave, 1.0), wave.offset(percept.me.motion.position));
        let escape = (reach.distance * wave.escape_angle) as f32;
        let found = |step: i8| {
            let guess_factor = f32::from(step) / 15.0 * wave.target.direction as f32;
            let near =
                |suspect: &Suspect| suspect.weight * nearness((suspect.guess_factor - guess_factor) * escape);
            self.suspects.iter().map(near).sum::<f32>().min(1.0)
        };
        let [low, high] = [reach.back, reach.on].map(|length| offset + length / reach.distance);
        BelievedWave {
            danger: (-15..=15).map(found).collect(),
            reachable: Some(Span { low, high }),
            ..wave.believed(percept.turn)
        }
    }
}

/// About where along a wave the dodger can be when it arrives. Predicting each turn would cost more
/// than all the rest of a step.
struct Reach {
    distance: f64,
    turns: f64,
    back: f64,
    stop: f64,
    on: f64,
}

impl Reach {
    #[inline(always)]
    fn new(percept: &Percept, wave: &Wave, side: f64) -> Self {
        let (setup, me) = (&percept.setup, &percept.me.motion);
        let way = me.position - wave.origin;
        let distance = at_least(way.length(), 1.0);
        let turns = (distance - wave.radius(percept.turn)) / wave.speed;
        let (along, time): (Point, f64) = (way.right() * (side / distance), at_least(turns, 1.0));

        // Only part of each step is along the wave, though given time the body can turn to it.
        let aligned = me.facing.dot(along);
        let share = aligned.abs() + (1.0 - aligned.abs()) * at_most(time * (1.0 / 30.0), 0.8);
        let speed = me.velocity * 1f64.copysign(aligned);
        let slide = |length: f64| (setup.inside(me.position + along * length) - me.position).dot(along);
        let (back, on) = (slide(-share * run(-speed, time)), slide(share * run(speed, time)));
        let stop = (setup.rules.braking_distance(speed) * aligned.abs()).copysign(speed);
        let stop = at_least(at_most(stop, on), back);
        Self { distance, turns, back, stop, on }
    }
}

/// How far a robot gets in `turns` if it makes for top speed from `speed`, which may be negative.
#[inline]
fn run(speed: f64, turns: f64) -> f64 {
    let braking = at_most(at_least(-0.5 * speed, 0.0), turns);
    let (start, left) = (at_least(speed, 0.0), turns - braking);
    let gaining = at_most(MAX_SPEED - start, left);
    braking * (speed + braking + 1.0)
        + gaining * (start + 0.5 * (gaining + 1.0))
        + (left - gaining) * MAX_SPEED
}

#[inline(always)]
fn samples(lanes: [f32; 8]) -> [Unit; SAMPLES] {
    // If the compiler sees that the last lane is unused, it splits all the work on them into 4, 2 and 1.
    let [samples @ .., _] = std::hint::black_box(lanes.map(Unit::from));
    samples
}

/// 1 for a bullet that passes through the middle, down to 0 for one that is `NEAR` to either side.
#[inline]
fn nearness(miss: f32) -> f32 {
    greater(1.0 - miss.abs() * (1.0 / NEAR), 0.0)
}

/// Unlike `f32::max`, this is one instruction.
#[inline]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Any length, within ±1. One of `half` becomes 1/2.
#[inline]
fn squash(length: f32, half: f32) -> Signed {
    (length / (length.abs() + half)).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::duel::{Drive, Motion, Rules};

    #[test]
    fn a_run_is_as_long_as_the_rules_make_it() {
        for (speed, turns) in
            [-8.0, -4.0, 0.0, 3.0, 8.0].into_iter().flat_map(|v| [1, 3, 9, 30].map(|t| (v, t)))
        {
            let ahead = |motion, _| Rules::Classic.advance(&motion, Drive { speed: MAX_SPEED, turn: 0.0 });
            let end = (0..turns).fold(Motion::new(Point::default(), 0.0, speed), ahead);
            assert!((run(speed, turns.into()) - end.position.y).abs() < 1e-9, "from {speed} for {turns}");
        }
    }
}
