//! One wave of the `waves` observation: where the dodger can get to on it, and what may be there.

use super::evidence::{SUSPECTS, Suspect};
use crate::columns::{each, lanewise};
use crate::duel::rules::{MAX_POWER, MAX_SPEED};
use crate::duel::{BelievedWave, Motion, Percept, Setup, Span, Wave};
use crate::fields::{Maybe, Signed, Unit};
use crate::geometry::{Point, at_least, at_most};

/// Each sample's share of the way from where braking would end, back or on to the reach's end.
const SHARES: [f32; SAMPLES] = [-1.0, -2.0 / 3.0, -1.0 / 3.0, 0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0];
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

lanewise! {
    /// All that the view of a wave needs of it and its note.
    pub(super) struct WaveGlance {
        present: bool,
        origin: Point,
        axis: Point,
        radius: f64,
        speed: f64,
        power: f64,
        escape_angle: f64,
        direction: f64,
        simple_aims: [f64; 3],
        dice: f32,
        suspects: [Suspect; SUSPECTS],
        habits: [Suspect; SUSPECTS],
    }
}

impl WaveGlance {
    /// `wave` at the end of `turn`, with nothing thought of it.
    #[inline]
    pub fn bare(wave: &Wave, turn: u32) -> Self {
        Self {
            present: true,
            origin: wave.origin,
            axis: wave.axis,
            radius: wave.radius(turn),
            speed: wave.speed,
            power: wave.power,
            escape_angle: wave.escape_angle,
            direction: wave.target.direction,
            simple_aims: wave.simple_aims,
            ..Self::default()
        }
    }
}

impl WaveView {
    /// `side` is the sign of a clockwise offset.
    #[inline(always)]
    pub fn of(setup: &Setup, me: &Motion, wave: &WaveGlance, side: f64) -> Maybe<Self> {
        let reach = Reach::new(setup, me, wave, side);
        let offset = wave.axis.angle_to(me.position - wave.origin);
        let own = (side * offset / wave.escape_angle) as f32;
        let direction = (side * wave.direction) as f32;

        // From here on, lengths are along the wave, from the dodger.
        let escape = (reach.distance * wave.escape_angle) as f32;
        let length_to = |suspect: Suspect| (suspect.guess_factor * direction - own) * escape;
        let aims = each(wave.simple_aims, |aim| (side * (aim - offset) * reach.distance) as f32);
        let (back, stop, on) = (reach.back as f32, reach.stop as f32, reach.on as f32);
        let places = each(SHARES, |share| stop + share * if share < 0.0 { stop - back } else { on - stop });

        let shows = |suspect: Suspect, place: f32| suspect.weight * nearness(length_to(suspect) - place);
        let found = |place| each(wave.suspects, |suspect| shows(suspect, place)).iter().sum::<f32>();
        let visited = |place| greatest(each(wave.habits, |habit| shows(habit, place)));
        let aimed = |place| greatest(each(aims, |aim| nearness(aim - place)));
        let likeliest = |suspect: Suspect| if suspect.weight > 0.0 { length_to(suspect) } else { 0.0 };

        let value = Self {
            present: true.into(),
            turns_to_impact: ((reach.turns + 3.0) * (1.0 / 48.0)).into(),
            power: (wave.power * (1.0 / MAX_POWER)).into(),
            offset: own.into(),
            direction: direction.into(),
            dice: wave.dice.into(),
            reach_back: squash(back, 100.0),
            reach_on: squash(on, 100.0),
            aims: each(aims, |aim| squash(aim, 50.0)),
            suspect: squash(likeliest(wave.suspects[0]), 50.0),
            suspect_weight: wave.suspects[0].weight.into(),
            habit: squash(likeliest(wave.habits[0]), 50.0),
            found: each(
                places,
                #[inline(always)]
                |place| found(place).into(),
            ),
            visited: each(
                places,
                #[inline(always)]
                |place| visited(place).into(),
            ),
            aimed: each(
                places,
                #[inline(always)]
                |place| aimed(place).into(),
            ),
        };
        Maybe { present: wave.present, value }
    }
}

impl Note {
    /// This note and its `wave`, at the end of `turn`.
    #[inline]
    pub(super) fn glance(&self, wave: &Wave, turn: u32) -> WaveGlance {
        WaveGlance {
            dice: self.dice,
            suspects: self.suspects,
            habits: self.habits,
            ..WaveGlance::bare(wave, turn)
        }
    }

    /// `wave` for a replay, with the found bullets as its danger.
    pub fn believed(&self, percept: &Percept, wave: &Wave) -> BelievedWave {
        let me = &percept.me.motion;
        let reach = Reach::new(&percept.setup, me, &self.glance(wave, percept.turn), 1.0);
        let offset = wave.offset(me.position);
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
    fn new(setup: &Setup, me: &Motion, wave: &WaveGlance, side: f64) -> Self {
        let way = me.position - wave.origin;
        let distance = at_least(way.length(), 1.0);
        let turns = (distance - wave.radius) / wave.speed;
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

/// The greatest of `values`, or 0.
#[inline]
fn greatest<const N: usize>(values: [f32; N]) -> f32 {
    values.iter().fold(0.0, |most, &value| greater(most, value))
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
    use crate::duel::{Drive, Rules};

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
