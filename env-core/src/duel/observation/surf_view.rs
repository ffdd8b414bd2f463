//! What the `surf` observation adds to `heard`: the danger along three courses, which are to circle on, to
//! circle back and to stop. docs/observations.md defines each field.

use super::listener::{Listener, WAVES};
use super::stance::StanceGlance;
use crate::duel::rules::{MAX_SPEED, MAX_TURN};
use crate::duel::surf::{Future, MODELS, Models, Predictor, Threat, cover};
use crate::duel::{Rules, Span};
use crate::fields::{Maybe, Signed, Unit};

/// The turns of a course after which the danger is read. Near ones are less than a robot's width apart.
const MARKS: [u32; 9] = [2, 4, 6, 8, 10, 13, 16, 20, 24];

crate::observation! {
    pub(super) struct SurfView {
        /// The chance by their danger that the waves which ended in this step had of hitting.
        risk: Unit,
        /// How far each of the surfers' guesses at the gun is trusted.
        trust: [Unit; MODELS],
        back: Course,
        on: Course,
        threats: [Maybe<ThreatView>; WAVES],
    }

    pub(super) struct Course {
        /// Its first drive.
        speed: Signed,
        turn: Signed,
        /// How much farther from the enemy it ends.
        gain: Signed,
    }

    pub(super) struct ThreatView {
        back: Crossing,
        stop: Crossing,
        on: Crossing,
        /// The danger of standing at each mark of a course, or of crossing if the wave comes sooner.
        marks_back: [Unit; MARKS.len()],
        marks_on: [Unit; MARKS.len()],
    }

    /// What the exact span that a course covers on a wave would add to the chance of a hit.
    pub(super) struct Crossing {
        danger: Unit,
        /// The same against a shot at random.
        exposure: Unit,
    }
}

impl SurfView {
    pub fn of(predictor: &Predictor<'_>, listener: &Listener, models: &Models, glance: StanceGlance) -> Self {
        let threats = &listener.surf.threats[..predictor.waves().min(WAVES)];
        let (now, on) = (predictor.now(), glance.side as i8);
        let mut views = [ThreatView::default(); WAVES];
        let spent: [f64; WAVES] = std::array::from_fn(|index| threats.get(index).map_or(0.0, spent_danger));

        // Side by side, so that the CPU works on one while it waits for the other.
        let [mut behind, mut ahead] = [now; 2];
        for (mark, turns) in MARKS.into_iter().enumerate() {
            while ahead.turn < now.turn + turns {
                predictor.step(&mut behind, -on);
                predictor.step(&mut ahead, on);
            }
            for (index, (view, threat)) in views.iter_mut().zip(threats).enumerate() {
                let standing = |future| {
                    let span = standing(predictor, glance.setup.rules, threat, future, index);
                    added(span.map_or(0.0, |span| threat.danger.within(span)), spent[index])
                };
                view.marks_back[mark] = standing(&behind);
                view.marks_on[mark] = standing(&ahead);
            }
        }

        let course = |direction, end: &Future| {
            let drive = predictor.drive(&now.motion, direction);
            Course {
                speed: (drive.speed / MAX_SPEED).into(),
                turn: (drive.turn / (2.0 * MAX_TURN)).into(),
                gain: ((glance.enemy.distance(end.motion.position) - glance.distance) / 150.0).into(),
            }
        };
        let courses = [course(-on, &behind), course(on, &ahead)];

        // Past its last mark, a course stops.
        let mut futures = [behind, now, ahead];
        for (index, (view, threat)) in views.iter_mut().zip(threats).enumerate() {
            futures = futures.map(|future| predictor.ride(future, 0, index));
            [view.back, view.stop, view.on] =
                futures.map(|future| Crossing::of(threat, future.covered[index]));
        }
        Self {
            risk: listener.news.risk.into(),
            trust: models.weights.map(|weight| weight.sqrt().into()),
            back: courses[0],
            on: courses[1],
            threats: std::array::from_fn(|index| Maybe {
                present: index < threats.len(),
                value: views[index],
            }),
        }
    }
}

/// What the dodger would have covered of a threat's wave, if it stood from where it is in `future`.
#[inline]
fn standing(
    predictor: &Predictor<'_>,
    rules: Rules,
    threat: &Threat,
    future: &Future,
    index: usize,
) -> Option<Span> {
    let (mut covered, position) = (future.covered[index], future.motion.position);
    if !predictor.has_passed(future, index) {
        let half_angle = rules.half_angle(position - threat.wave.origin);
        cover(&mut covered, Some(Span::around(threat.wave.offset(position), half_angle)));
    }
    covered
}

/// The danger of what the dodger has covered so far.
fn spent_danger(threat: &Threat) -> f64 {
    threat.covered.map_or(0.0, |span| threat.danger.within(span))
}

/// What is covered already has not hit, and so costs nothing more. Roots keep small chances apart.
#[inline(always)]
fn added(chance: f64, spent: f64) -> Unit {
    (chance - spent).max(0.0).sqrt().into()
}

impl Crossing {
    #[inline(always)]
    fn of(threat: &Threat, span: Option<Span>) -> Self {
        let exposure = |span: Option<Span>| span.map_or(0.0, |span| threat.danger.exposure(span));
        Self {
            danger: added(span.map_or(0.0, |span| threat.danger.within(span)), spent_danger(threat)),
            exposure: added(exposure(span), exposure(threat.covered)),
        }
    }
}
