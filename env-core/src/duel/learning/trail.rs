//! Where the target has been, so that a gun can play a piece of its past forward from the present.

use serde::{Deserialize, Serialize};

use super::Nearest;
use crate::cpu::prefetch_first;
use crate::duel::{Setup, Target};
use crate::geometry::Point;
use crate::stored::Length;
use crate::validate;

/// Positions are kept in eighths of a unit.
const FINE: f64 = 8.0;
/// Headings are kept as one of this many sectors.
const SECTORS: u16 = 1 << 14;
const SECTOR: f64 = std::f64::consts::TAU / SECTORS as f64;
/// The turns of a future that are tried at once. Few bullets fly for longer.
const AT_ONCE: usize = 48;
/// A future that ends farther outside the field than this is not believed.
const MOST_OUTSIDE: f64 = 40.0;

/// The target's last poses, oldest first.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct Trail<const CAPACITY: usize> {
    pub poses: Vec<Pose>,
    /// Whether the target last moved astern. Which end leads makes no difference to a pose.
    pub astern: bool,
    new_round: bool,
}

validate!(Trail<CAPACITY> as trail where [const CAPACITY: usize]: poses in Length(0..=CAPACITY));

/// Six bytes, since thousands are kept for each environment.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Pose {
    x: u16,
    y: u16,
    travel: Travel,
}

/// The way that the target travels: two flags in the lowest bits, and above them the sector of its heading.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Travel(u16);

impl Travel {
    #[inline]
    fn new(sector: u16, clockwise: bool, starts_round: bool) -> Self {
        Self(sector << 2 | u16::from(clockwise) << 1 | u16::from(starts_round))
    }

    /// Whether this is a round's first turn.
    #[inline]
    fn starts_round(self) -> bool {
        self.0 & 1 != 0
    }

    /// Whether it goes clockwise round the gun.
    #[inline]
    fn clockwise(self) -> bool {
        self.0 & 2 != 0
    }

    #[inline]
    fn sector(self) -> u16 {
        self.0 >> 2
    }
}

impl Pose {
    #[inline]
    fn position(self) -> Point {
        Point::new(self.x.into(), self.y.into()) * (1.0 / FINE)
    }

    /// The unit vectors along its travel, and across that toward the gun's side.
    #[inline]
    fn frame(self) -> [Point; 2] {
        let ahead = Point::along(f64::from(self.travel.sector()) * SECTOR);
        [ahead, ahead.right() * if self.travel.clockwise() { 1.0 } else { -1.0 }]
    }
}

impl<const CAPACITY: usize> Default for Trail<CAPACITY> {
    fn default() -> Self {
        Self { poses: Vec::with_capacity(CAPACITY), astern: false, new_round: true }
    }
}

impl<const CAPACITY: usize> Trail<CAPACITY> {
    pub const FOOTPRINT: usize = CAPACITY * size_of::<Pose>();

    pub fn start_round(&mut self) {
        self.astern = false;
        self.new_round = true;
    }

    /// Adds this turn's pose.
    #[inline]
    pub fn record(&mut self, target: &Target) {
        let motion = &target.motion;
        self.astern = (motion.velocity < 0.0) | ((motion.velocity == 0.0) & self.astern);
        let heading = (motion.heading / SECTOR + 0.5) as u16;
        let sector = heading.wrapping_add(u16::from(self.astern) * (SECTORS / 2)) % SECTORS;
        let travel = Travel::new(sector, target.direction > 0.0, std::mem::take(&mut self.new_round));
        let fine = |length: f64| (length * FINE + 0.5) as u16;
        log::<CAPACITY, _>(
            &mut self.poses,
            Pose { x: fine(motion.position.x), y: fine(motion.position.y), travel },
        );
    }

    /// Calls `vote` with the clockwise offset at which a bullet at `speed` meets the future of each of these past
    /// `moments`, and with a weight. The nearer count for more, though less so the greater `slack` is.
    #[inline(always)]
    pub fn replay(
        &self,
        setup: &Setup,
        target: &Target,
        speed: f64,
        moments: &Nearest,
        slack: f32,
        mut vote: impl FnMut(f64, f32),
    ) {
        let since = |age: u32| &self.poses[self.poses.len().saturating_sub(1 + age as usize)..];
        // Only a few futures can be on their way from memory at once.
        let mut unfetched = moments.iter();
        let mut fetch = |count: usize| {
            unfetched.by_ref().take(count).for_each(|moment| prefetch_first::<AT_ONCE, _>(since(moment.age)));
        };
        fetch(3);

        let Some(&now) = self.poses.last() else { return };
        let replay = Replay::new(setup, target, speed, now);
        for moment in moments.iter().filter(|moment| (moment.age as usize) < self.poses.len()) {
            fetch(1);
            if let Some(offset) = replay.offset(since(moment.age)) {
                let distance = moment.distance as f32 + slack;
                vote(offset, 1.0 / (distance * distance));
            }
        }
    }
}

/// Plays pieces of the past forward from the present, while a bullet flies.
struct Replay<'a> {
    setup: &'a Setup,
    target: &'a Target,
    speed: f64,
    frame: [Point; 2],
    /// How far the bullet has flown after each number of turns.
    flown: [f64; AT_ONCE + 1],
}

impl<'a> Replay<'a> {
    #[inline]
    fn new(setup: &'a Setup, target: &'a Target, speed: f64, now: Pose) -> Self {
        let mut flown = [0.0; AT_ONCE + 1];
        for turn in 0..AT_ONCE {
            flown[turn + 1] = flown[turn] + speed;
        }
        Self { setup, target, speed, frame: now.frame(), flown }
    }

    /// The offset at which the bullet meets a target that now moves as it did through `poses`. None if
    /// that runs into the end of a round, or well out of the field.
    #[inline(always)]
    fn offset(&self, poses: &[Pose]) -> Option<f64> {
        let Target { motion, gun, .. } = *self.target;
        let (&then, later) = poses.split_first()?;
        let ([ahead, inward], [was_ahead, was_inward]) = (self.frame, then.frame());
        let way_to = |position: Point| {
            let moved = position - then.position();
            motion.position - gun + ahead * moved.dot(was_ahead) + inward * moved.dot(was_inward)
        };
        let meets = |position: Point, flown: f64| flown * flown >= way_to(position).dot(way_to(position));

        let skipped = match later.first_chunk() {
            Some(poses) => {
                let way = gun - motion.position;
                let gun_then = then.position() + was_ahead * way.dot(ahead) + was_inward * way.dot(inward);
                self.uneventful_turns(poses, gun_then)
            }
            None => 0,
        };
        let mut flown = self.flown[skipped];
        let &last = later[skipped..].iter().find(|&&pose| {
            flown += self.speed;
            pose.travel.starts_round() || meets(pose.position(), flown)
        })?;

        let end = gun + way_to(last.position());
        let inside = self.setup.inside(end);
        let believed = !last.travel.starts_round() && inside.distance(end) < MOST_OUTSIDE;
        believed.then(|| self.target.axis().angle_to(inside - gun))
    }

    /// How many of `poses` come before any that starts a round, or may meet a bullet from `gun`. Loops that never
    /// leave early run on vectors, so this is sooner found than by trying each in turn.
    #[inline(always)]
    fn uneventful_turns(&self, poses: &[Pose; AT_ONCE], gun: Point) -> usize {
        /// Far more than single precision can be off by.
        const MARGIN: f32 = 0.25;

        let [mut xs, mut ys, mut starts] = [[0; AT_ONCE]; 3];
        for (turn, pose) in poses.iter().enumerate() {
            xs[turn] = i32::from(pose.x);
            ys[turn] = i32::from(pose.y);
            starts[turn] = i32::from(pose.travel.starts_round());
        }
        let [gun_x, gun_y, speed] = [gun.x, gun.y, self.speed].map(|length| (length * FINE) as f32);
        let mut first = AT_ONCE as i32;
        for turn in 0..AT_ONCE {
            let (x, y) = (xs[turn] as f32 - gun_x, ys[turn] as f32 - gun_y);
            let reach = (turn as i32 + 1) as f32 * speed + MARGIN * FINE as f32;
            let ends = (starts[turn] != 0) | (x * x + y * y <= reach * reach);
            first = first.min(if ends { turn as i32 } else { AT_ONCE as i32 });
        }
        first as usize
    }
}

/// The target's speed in quarters of a unit, and its turn rate toward the gun or away from it, so that a move matches
/// its mirror image.
#[inline]
pub(crate) fn speed_and_turn(target: &Target) -> [u8; 2] {
    let speed = target.motion.velocity.abs() * 4.0 + 0.5;
    let turn = target.turn_rate * target.direction * 120.0 + 128.5;
    [speed as u8, turn as u8]
}

/// Adds `entry` to a log that forgets its oldest eighth when it is full.
#[inline]
pub(crate) fn log<const CAPACITY: usize, T>(entries: &mut Vec<T>, entry: T) {
    if entries.len() >= CAPACITY {
        entries.drain(..CAPACITY / 8);
    }
    entries.push(entry);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::duel::{Drive, Motion, Percept, Rules};
    use crate::random::Stream;

    #[test]
    fn a_replay_ends_where_trying_each_turn_does() {
        let mut rng = Stream::default();
        let mut trail = Trail::<512>::default();
        let mut target =
            Target::new(Point::new(50.0, 50.0), Motion::new(Point::new(400.0, 300.0), 0.0, 0.0), 0.0, 430.0);
        for turn in 0..500 {
            if turn % 170 == 0 {
                trail.start_round();
            }
            let drive = Drive { speed: rng.between(-8.0, 8.0), turn: rng.between(-0.2, 0.2) };
            target.motion = Rules::Classic.advance(&target.motion, drive);
            trail.record(&target);
        }
        let setup = Percept::default().setup;
        let replay = Replay::new(&setup, &target, 11.0, trail.poses[499]);
        let mut met = 0;
        for start in 0..400 {
            // With one pose too few to try them at once, the plain loop does it all.
            if let Some(plain) = replay.offset(&trail.poses[start..start + AT_ONCE]) {
                assert_eq!(replay.offset(&trail.poses[start..]), Some(plain));
                met += 1;
            } else if trail.poses[start + 1..start + 20].iter().any(|pose| pose.travel.starts_round()) {
                assert_eq!(replay.offset(&trail.poses[start..]), None);
            }
        }
        assert!(met > 200, "{met}");
    }
}
