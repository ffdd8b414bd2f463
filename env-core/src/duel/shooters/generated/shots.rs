//! A generated gun's real shots, each followed until its wave has wholly passed the target.

use serde::{Deserialize, Serialize};

use super::features::Note;
use super::recipe::MOST_WAYS;
use crate::duel::rules::{BULLET_SPEEDS, HALF_WIDTH};
use crate::duel::{Rules, Setup, Span, Target};
use crate::geometry::Point;
use crate::lanes::Real;
use crate::stored::{IN_FLIGHT, TURN, near_field, unit_vector};
use crate::validate;

/// An aim that the next turn's shot would fly along.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct Aimed {
    pub note: Note,
    /// The unit vector that offsets are taken from.
    pub axis: Point,
    pub speed: f64,
    /// Each way's offset.
    pub proposed: [f32; MOST_WAYS],
    /// The bullet's.
    pub offset: f64,
}

validate!(Aimed: axis in unit_vector, speed in BULLET_SPEEDS);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct Shot {
    pub aimed: Aimed,
    pub origin: Point,
    /// The turn whose command fired it.
    pub turn: u32,
    /// The offsets that would have hit so far.
    pub covered: Option<Span>,
    /// The target's offset and width as the wave reached its centre.
    pub centred: Option<Span>,
}

validate!(Shot: origin in near_field, turn in TURN);

/// A shot that has passed, with the spans of [`Shot`].
pub(super) struct Passage {
    pub aimed: Aimed,
    pub covered: Span,
    pub centred: Span,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct Shots {
    pub aimed: Option<Aimed>,
    /// Oldest first.
    pub flying: Vec<Shot>,
}

validate!(Shots: flying in IN_FLIGHT);

impl Shot {
    fn radius(&self, turn: u32) -> f64 {
        f64::from(turn.saturating_sub(self.turn)) * self.aimed.speed
    }

    fn has_passed(&self, position: Point, turn: u32) -> bool {
        let way = position - self.origin;
        let behind = self.radius(turn) - Rules::Classic.reach();
        behind > 0.0 && behind * behind > way.dot(way)
    }
}

impl Shots {
    pub(super) fn footprint(setup: &Setup) -> usize {
        Self::room(setup) * size_of::<Shot>()
    }

    /// A wave is followed for a few turns after its bullet would have left the field.
    fn room(setup: &Setup) -> usize {
        setup.most_bullets() + 4
    }

    pub(super) fn start_round(&mut self, setup: &Setup) {
        self.aimed = None;
        self.flying.clear();
        self.flying.reserve_exact(Self::room(setup));
    }

    /// Starts the shot that was last aimed.
    pub(super) fn fire(&mut self, origin: Point, turn: u32) {
        if let Some(aimed) = self.aimed.take() {
            self.flying.push(Shot { aimed, origin, turn, covered: None, centred: None });
        }
    }

    /// Notes what a target that ends `turn` at `position` covers of each wave.
    pub(super) fn cover(&mut self, rules: Rules, position: Point, turn: u32) {
        for shot in &mut self.flying {
            let way = position - shot.origin;
            let near = shot.radius(turn);
            let far = near + shot.aimed.speed;
            let Some(span) = rules.hit_span(way, shot.aimed.axis, near, far) else { continue };
            shot.covered = Some(shot.covered.map_or(span, |covered| covered.join(span)));
            if shot.centred.is_none() && far >= way.length() {
                let half_width = HALF_WIDTH / way.length().at_least(HALF_WIDTH);
                shot.centred = Some(Span::around(shot.aimed.axis.angle_to(way), half_width));
            }
        }
    }

    /// Takes out the oldest shot that has passed `position`. One that did so unseen is only dropped.
    pub(super) fn take_passed(&mut self, position: Point, turn: u32) -> Option<Passage> {
        let passed = self.flying.iter().position(|shot| shot.has_passed(position, turn))?;
        let Shot { aimed, covered, centred, .. } = self.flying.remove(passed);
        Some(Passage { aimed, covered: covered?, centred: centred.or(covered)? })
    }

    /// The guess factor at which `target` stands on the oldest shot, signed by its present direction.
    pub(super) fn factor_on_oldest(&self, target: &Target) -> f32 {
        self.flying.first().map_or(0.0, |Shot { aimed, origin, .. }| {
            let escape = aimed.note.escape;
            let factor = escape.factor(aimed.axis.angle_to(target.motion.position - *origin));
            factor * escape.direction * target.direction as f32
        })
    }
}
