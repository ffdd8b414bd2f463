//! What the `surf` observation adds to `heard`: the danger along three courses, which are to circle on, to
//! circle back and to stop. docs/observations.md defines each field.

use super::heard_view::WAVES;
use crate::duel::surf::courses::{self, MARKS};
use crate::duel::surf::{MODELS, Models, Predictor};
use crate::fields::{Fields, Signed, Unit};

crate::observation! {
    pub(super) struct SurfView {
        /// The chance by their danger that the waves which ended in this step had of hitting.
        risk: Unit,
        /// How far each of the surfers' guesses at the gun is trusted.
        trust: [Unit; MODELS],
        back: Course,
        on: Course,
        threats: [ThreatView; WAVES],
    }

    pub(super) struct Course {
        /// Its first drive.
        speed: Signed,
        turn: Signed,
        /// How much farther from the enemy it ends.
        gain: Signed,
    }

    /// All zeros if there is no such wave.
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

/// All that one view is made from, and where it goes.
pub(super) struct SurfInputs<'a> {
    pub predictor: Predictor<'a>,
    pub models: &'a Models,
    pub risk: f64,
    /// The direction that counts as on.
    pub on: i8,
    /// To the enemy.
    pub distance: f64,
    pub out: &'a mut [f32],
}

impl SurfView {
    /// Writes the views of `envs`, whose courses are all followed side by side.
    pub fn write_all(envs: &mut [SurfInputs<'_>]) {
        for envs in envs.chunk_by_mut(|a, b| a.predictor.rules() == b.predictor.rules()) {
            // Like goes with like, since a vector takes as long as its longest course.
            let mut starts = Vec::with_capacity(3 * envs.len());
            for way in [-1, 1, 0] {
                starts.extend(envs.iter().map(|env| (&env.predictor, way * env.on)));
            }
            let (courses, count) = (courses::follow(&starts), envs.len());
            for (index, env) in envs.iter_mut().enumerate() {
                let [back, on, stop] = [0, 1, 2].map(|way| &courses[way * count + index]);
                Self::of(env, back, stop, on).write(env.out);
            }
        }
    }

    fn of(
        env: &SurfInputs<'_>,
        back: &courses::Course,
        stop: &courses::Course,
        on: &courses::Course,
    ) -> Self {
        let course = |course: &courses::Course| Course {
            speed: course.speed.into(),
            turn: course.turn.into(),
            gain: ((f64::from(course.distance) - env.distance) / 150.0).into(),
        };
        let threat = |index: usize| ThreatView {
            back: Crossing::of(&back.waves[index]),
            stop: Crossing::of(&stop.waves[index]),
            on: Crossing::of(&on.waves[index]),
            marks_back: back.waves[index].marks.map(Unit::from),
            marks_on: on.waves[index].marks.map(Unit::from),
        };
        Self {
            risk: env.risk.into(),
            trust: env.models.weights.map(|weight| weight.sqrt().into()),
            back: course(back),
            on: course(on),
            threats: std::array::from_fn(threat),
        }
    }
}

impl Crossing {
    fn of(passage: &courses::Passage) -> Self {
        Self { danger: passage.danger.into(), exposure: passage.exposure.into() }
    }
}
