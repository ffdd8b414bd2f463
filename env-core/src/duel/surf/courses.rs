//! The courses that the `surf` observation shows, with one course of one environment in each lane.
//!
//! A block of environments fills a vector with each kind of course, and a single one has its three side by side.

use super::chances::Chances;
use super::driver::small_arcsine;
use super::outlook::Outlook;
use super::{Future, MOST_WAVES, Predictor};
use crate::duel::Span;
use crate::duel::rules::{MAX_SPEED, MAX_TURN};
use crate::lanes::{Job, Lanes, Mask, Real, on_widest};

/// The turns of a course after which the danger is read. Near ones are less than a robot's width apart.
pub(crate) const MARKS: [u32; 9] = [2, 4, 6, 8, 10, 13, 16, 20, 24];
/// The sine of a little more than twice [`MAX_TURN`].
const SHARP_TURN: f64 = 0.35;

/// What comes of holding a direction up to the last mark, and then stopping. One that stops at once has no marks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Course {
    /// Its first drive, as shares of the top speed and of twice the sharpest turn.
    pub speed: f32,
    pub turn: f32,
    /// How far from the enemy its last mark is.
    pub distance: f32,
    pub waves: [Passage; MOST_WAVES],
}

/// What a course would add to the chance that one wave hits. Each is a square root, which keeps small chances apart.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Passage {
    /// The danger if the dodger stood at each mark, or crossed the wave if that came sooner.
    pub marks: [f32; MARKS.len()],
    /// The danger of the exact span that it covers.
    pub danger: f32,
    /// The same against a shot at random.
    pub exposure: f32,
}

/// Follows each predictor's course in the direction beside it. All must have the same rules and options.
pub(crate) fn follow(starts: &[(&Predictor<'_>, i8)]) -> Vec<Course> {
    on_widest(Courses(starts))
}

pub(super) struct Courses<'a>(pub &'a [(&'a Predictor<'a>, i8)]);

impl Job for Courses<'_> {
    type Output = Vec<Course>;

    fn run<L: Lanes>(self) -> Vec<Course> {
        let mut courses = vec![Course::default(); self.0.len()];
        L::vectorize(
            #[inline(always)]
            || {
                for (starts, courses) in self.0.chunks(L::WIDTH).zip(courses.chunks_mut(L::WIDTH)) {
                    follow_in_lanes::<L>(starts, courses);
                }
            },
        );
        courses
    }
}

#[inline(always)]
fn follow_in_lanes<L: Lanes>(starts: &[(&Predictor<'_>, i8)], courses: &mut [Course]) {
    // Lanes that are left over repeat the first.
    let start = |lane: usize| *starts.get(lane).unwrap_or(&starts[0]);
    let (mut outlook, mut future) =
        (Outlook::<L>::new(starts[0].0), starts[0].0.now().convert::<L::Single>());
    for (lane, (predictor, _)) in starts.iter().enumerate().skip(1) {
        outlook.set_lane(lane, predictor);
        future.set_lane(lane, &predictor.now());
    }
    let direction = L::Single::from_fn(|lane| start(lane).1.into());
    let mut tolls = arrayvec::ArrayVec::<_, MOST_WAVES>::new();
    for index in 0..outlook.waves {
        let chances = Chances::<L>::new(|lane| Some(&start(lane).0.threats.get(index)?.danger));
        tolls.push(Toll::new(chances, future.covered[index]));
    }

    let circles = !direction.equals(0.0);
    if circles.any() {
        let first = outlook.driver.steer(outlook.rules, &future.pose, direction);
        write(courses, first.speed / MAX_SPEED, |course| &mut course.speed);
        let turn = small_arcsine(first.sine.limited(SHARP_TURN)) / (2.0 * MAX_TURN);
        write(courses, turn, |course| &mut course.turn);

        let mut elapsed = 0;
        for (mark, turns) in MARKS.into_iter().enumerate() {
            while elapsed < turns {
                outlook.advance(&mut future, circles, direction);
                outlook.sweep(&mut future, circles, 1.0.into(), 0);
                elapsed += 1;
            }
            for (index, toll) in tolls.iter().enumerate() {
                let danger = toll.danger(standing(&outlook, &future, index));
                write(courses, danger, |course| &mut course.waves[index].marks[mark]);
            }
        }
        let distance = future.pose.position.distance(outlook.driver.centre);
        write(courses, distance, |course| &mut course.distance);
    }

    for (index, toll) in tolls.iter().enumerate() {
        outlook.ride(&mut future, 0.0.into(), index);
        write(courses, toll.danger(future.covered[index]), |course| &mut course.waves[index].danger);
        write(courses, toll.exposure(future.covered[index]), |course| &mut course.waves[index].exposure);
    }
}

/// Writes each lane of `column` to that `field` of its course.
#[inline(always)]
fn write(courses: &mut [Course], column: impl Real, field: impl Fn(&mut Course) -> &mut f32) {
    for (lane, course) in courses.iter_mut().enumerate() {
        *field(course) = column.lane(lane) as f32;
    }
}

/// What the dodger would have covered of wave `index`, if it stood from where it is in `future`.
#[inline(always)]
fn standing<L: Lanes>(outlook: &Outlook<L>, future: &Future<L::Single>, index: usize) -> Span<L::Single> {
    let (front, mut covered) = (&outlook.fronts[index], future.covered[index]);
    let way = future.pose.position - front.origin;
    let body = Span::around(front.axis.angle_to(way), outlook.rules.half_angle(way));
    covered.set_where(outlook.is_coming(future, index), covered.join(body));
    covered
}

/// What it costs to cover more of a wave. What is covered already has not hit, and so costs nothing more.
struct Toll<'a, L: Lanes> {
    chances: Chances<'a, L>,
    spent_danger: L::Single,
    spent_exposure: L::Single,
}

impl<'a, L: Lanes> Toll<'a, L> {
    #[inline(always)]
    fn new(chances: Chances<'a, L>, covered: Span<L::Single>) -> Self {
        Self { spent_danger: chances.within(covered), spent_exposure: chances.exposure(covered), chances }
    }

    #[inline(always)]
    fn danger(&self, span: Span<L::Single>) -> L::Single {
        (self.chances.within(span) - self.spent_danger).at_least(0.0).sqrt()
    }

    #[inline(always)]
    fn exposure(&self, span: Span<L::Single>) -> L::Single {
        (self.chances.exposure(span) - self.spent_exposure).at_least(0.0).sqrt()
    }
}
