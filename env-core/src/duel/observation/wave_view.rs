//! One wave of the `waves` observation: where the dodger can get to on it, and what may be there.

use super::note::{Front, Note, SUSPECTS, Suspect, Suspects};
use super::stance::StanceInputs;
use crate::duel::rules::{MAX_POWER, MAX_SPEED, Walls};
use crate::duel::{BelievedWave, Motion, Percept, Rules, Span, Wave};
use crate::fields::{Signed, Unit};
use crate::geometry::Point;
use crate::lanes::Real;

/// The places on a wave that are sampled.
const SAMPLES: usize = 7;
/// Each is this share of the way from where braking would end, back or on to the reach's end.
const SHARES: [f32; 8] = [-1.0, -2.0 / 3.0, -1.0 / 3.0, 0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0, 1.0];
/// A bullet that passes this far from a sample no longer shows in it.
const NEAR: f64 = 60.0;

crate::observation! {
    pub(super) struct WaveView<R> {
        present: Unit<R>,
        turns_to_impact: Unit<R>,
        power: Unit<R>,
        /// The dodger's own offset, as a share of the escape angle.
        offset: Signed<R>,
        /// The way that it was moving when the shot was aimed.
        direction: Signed<R>,
        /// Drawn once for the wave, so that a greedy policy can still be unpredictable.
        dice: Signed<R>,
        /// How far it can still get, each way.
        reach_back: Signed<R>,
        reach_on: Signed<R>,
        /// How far to the side the head-on, linear and circular bullets would pass it.
        aims: [Signed<R>; 3],
        /// The same for the likeliest of the bullets found before, and how likely that is.
        suspect: Signed<R>,
        suspect_weight: Unit<R>,
        /// The same for the place where it has most often been.
        habit: Signed<R>,
        found: [Unit<R>; SAMPLES],
        visited: [Unit<R>; SAMPLES],
        aimed: [Unit<R>; SAMPLES],
    }
}

impl<R: Real> WaveView<R> {
    /// `note` at the end of `turn`. It is all zeros where the wave is not `present`.
    #[inline(always)]
    pub fn of(rules: Rules, stance: &StanceInputs<R>, note: &Note<R>, turn: R, present: R::Mask) -> Self {
        let (front, side) = (&note.front, stance.side);
        let reach = Reach::new(rules, &stance.walls, &stance.me, front, turn, side);
        let offset = front.axis.angle_to(stance.me.position - front.origin);
        let (own, direction) = (side * offset / front.escape_angle, side * front.direction);

        // From here on, lengths are along the wave, from the dodger.
        let (scale, escape) = (side * reach.distance, reach.distance * front.escape_angle);
        let head_on = -offset * scale;
        let linear = (front.linear - offset) * scale;
        let circular = (front.circular - offset) * scale;
        let found = Marks::new(&note.suspects, direction, own, escape, present);
        let visited = Marks::new(&note.habits, direction, own, escape, present);

        // A single environment has its samples side by side in vectors, which an eighth fills up.
        let [mut found_at, mut visited_at, mut aimed_at] = [[Unit::default(); 8]; 3];
        for index in 0..if R::LANES == 1 { 8 } else { SAMPLES } {
            let place = reach.place(SHARES[index].into());
            let miss =
                (head_on - place).abs().at_most((linear - place).abs()).at_most((circular - place).abs());
            found_at[index] = found.sum_at(place).into();
            visited_at[index] = visited.most_at(place).into();
            aimed_at[index] = (R::when(present, 1.0) - miss * (1.0 / NEAR)).into();
        }
        Self {
            present: Unit::flag(present),
            turns_to_impact: R::when(present, (reach.turns + 3.0) * (1.0 / 48.0)).into(),
            power: R::when(present, front.power * (1.0 / MAX_POWER)).into(),
            offset: R::when(present, own).into(),
            direction: R::when(present, direction).into(),
            dice: R::when(present, note.noise).into(),
            reach_back: squashed(present, reach.back, 100.0),
            reach_on: squashed(present, reach.on, 100.0),
            aims: [
                squashed(present, head_on, 50.0),
                squashed(present, linear, 50.0),
                squashed(present, circular, 50.0),
            ],
            suspect: squashed(found.weights[0].gt(0.0), found.lengths[0], 50.0),
            suspect_weight: found.weights[0].into(),
            habit: squashed(visited.weights[0].gt(0.0), visited.lengths[0], 50.0),
            found: samples(found_at),
            visited: samples(visited_at),
            aimed: samples(aimed_at),
        }
    }
}

/// Any `length` as a number within ±1, where one of `half` becomes 1/2. It is 0 where it is not `shown`.
#[inline(always)]
fn squashed<R: Real>(shown: R::Mask, length: R, half: f64) -> Signed<R> {
    R::when(shown, length / (length.abs() + half)).into()
}

/// The samples without the eighth.
#[inline(always)]
fn samples<R: Real>([samples @ .., _]: [Unit<R>; 8]) -> [Unit<R>; SAMPLES] {
    samples
}

/// Suspects, as lengths along a wave from the dodger.
struct Marks<R> {
    lengths: [R; SUSPECTS],
    weights: [R; SUSPECTS],
    slopes: [R; SUSPECTS],
}

impl WaveView<f64> {
    /// That of a `wave` on which nothing is suspected.
    pub fn of_bare(percept: &Percept, wave: &Wave, stance: &StanceInputs) -> Self {
        let note = Note { front: wave.into(), ..Note::default() };
        Self::of(percept.setup.rules, stance, &note, percept.turn.into(), true)
    }
}

impl<R: Real> Marks<R> {
    /// The dodger is at the guess factor `own`, and one of 1 lies `escape` along the wave in `direction`.
    #[inline(always)]
    fn new(suspects: &Suspects<R>, direction: R, own: R, escape: R, present: R::Mask) -> Self {
        let mut marks = Self { lengths: [own; SUSPECTS], weights: [own; SUSPECTS], slopes: [own; SUSPECTS] };
        for (rank, Suspect { guess_factor, weight }) in suspects.all().into_iter().enumerate() {
            marks.lengths[rank] = (guess_factor * direction - own) * escape;
            marks.weights[rank] = R::when(present, weight);
            marks.slopes[rank] = marks.weights[rank] * (1.0 / NEAR);
        }
        marks
    }

    /// How much they show together at `place`. Each shows all its weight right there, and nothing at [`NEAR`] to either side.
    #[inline(always)]
    fn sum_at(&self, place: R) -> R {
        let [a, b, c, d] = self.seen_from(place);
        (a.at_least(0.0) + b.at_least(0.0)) + (c.at_least(0.0) + d.at_least(0.0))
    }

    /// The most that any one shows there. It is negative if none is near.
    #[inline(always)]
    fn most_at(&self, place: R) -> R {
        let [a, b, c, d] = self.seen_from(place);
        a.at_least(b).at_least(c.at_least(d))
    }

    #[inline(always)]
    fn seen_from(&self, place: R) -> [R; SUSPECTS] {
        let mut shows = self.slopes;
        for (shows, &length) in shows.iter_mut().zip(&self.lengths) {
            *shows = (R::from(NEAR) - (place - length).abs()) * *shows;
        }
        shows
    }
}

impl Note {
    /// `wave` for a replay, with the found bullets as its danger.
    pub fn believed(&self, percept: &Percept, wave: &Wave) -> BelievedWave {
        let (setup, me) = (&percept.setup, &percept.me.motion);
        let reach = Reach::new(setup.rules, &setup.walls(), me, &wave.into(), percept.turn.into(), 1.0);
        let marks =
            Marks::new(&self.suspects, wave.target.direction, 0.0, reach.distance * wave.escape_angle, true);
        let found = |step: i8| {
            let place = f64::from(step) / 15.0 * reach.distance * wave.escape_angle;
            marks.sum_at(place).min(1.0) as f32
        };
        let [low, high] =
            [reach.back, reach.on].map(|length| wave.offset(me.position) + length / reach.distance);
        BelievedWave {
            danger: (-15..=15).map(found).collect(),
            reachable: Some(Span { low, high }),
            ..wave.believed(percept.turn)
        }
    }
}

/// About where along a wave the dodger can be when it arrives. Predicting each turn would cost more
/// than all the rest of a step.
struct Reach<R> {
    distance: R,
    turns: R,
    back: R,
    stop: R,
    on: R,
}

impl<R: Real> Reach<R> {
    /// `side` is the sign of a clockwise offset.
    #[inline(always)]
    fn new(rules: Rules, walls: &Walls<R>, me: &Motion<R>, front: &Front<R>, turn: R, side: R) -> Self {
        let way = me.position - front.origin;
        let distance = way.length().at_least(1.0);
        let turns = (distance - front.radius(turn)) / front.speed;
        let (along, time): (Point<R>, R) = (way.right() * (side / distance), turns.at_least(1.0));

        // Only part of each step is along the wave, though given time the body can turn to it.
        let aligned = me.facing.dot(along);
        let share = aligned.abs() + (-aligned.abs() + 1.0) * (time * (1.0 / 30.0)).at_most(0.8);
        let speed = me.velocity * aligned.sign();
        let back =
            (walls.inside(me.position + along * (-share * run(-speed, time))) - me.position).dot(along);
        let on = (walls.inside(me.position + along * (share * run(speed, time))) - me.position).dot(along);
        let stop = (rules.braking_distance(speed) * aligned.abs()).copysign(speed);
        Self { distance, turns, back, stop: stop.at_most(on).at_least(back), on }
    }

    /// The place at one of the [`SHARES`].
    #[inline(always)]
    fn place(&self, share: f64) -> R {
        self.stop + (if share < 0.0 { self.stop - self.back } else { self.on - self.stop }) * share
    }
}

/// How far a robot gets in `turns` if it makes for top speed from `speed`, which may be negative.
#[inline(always)]
fn run<R: Real>(speed: R, turns: R) -> R {
    let braking = (speed * -0.5).bounded(0.0, turns);
    let (start, left) = (speed.at_least(0.0), turns - braking);
    let gaining = (-start + MAX_SPEED).at_most(left);
    braking * (speed + braking + 1.0)
        + gaining * (start + (gaining + 1.0) * 0.5)
        + (left - gaining) * MAX_SPEED
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::duel::Drive;

    #[test]
    fn a_run_is_as_long_as_the_rules_make_it() {
        for (speed, turns) in
            [-8.0, -4.0, 0.0, 3.0, 8.0].into_iter().flat_map(|v| [1, 3, 9, 30].map(|t| (v, t)))
        {
            let ahead = |motion, _| Rules::Classic.advance(&motion, Drive { speed: MAX_SPEED, turn: 0.0 });
            let end = (0..turns).fold(Motion::new(Point::default(), 0.0, speed), ahead);
            assert!((run(speed, f64::from(turns)) - end.position.y).abs() < 1e-9, "from {speed} for {turns}");
        }
    }
}
