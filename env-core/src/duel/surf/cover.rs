//! What one more of the dodger's bullets would spare it, by the shadows that it casts on the waves in flight.

use std::f64::consts::PI;

use super::shadows::{OwnBullets, PENUMBRA};
use super::{Danger, Future, MOST_WAVES, Predictor};
use crate::duel::Span;
use crate::duel::rules::bullet_damage;
use crate::geometry::Point;

/// A way through all the waves.
struct Way {
    cost: f64,
    /// What it covers on each wave, as [`in_chances`] gives it.
    covered: [Span; MOST_WAVES],
}

/// The ways that a dodger could take, against which shots are tried.
pub struct Cover<'a> {
    predictor: Predictor<'a>,
    ways: Vec<Way>,
}

impl<'a> Cover<'a> {
    /// Each of the `ways` has passed every wave of the `predictor`, and comes with its cost.
    pub fn new(predictor: Predictor<'a>, ways: impl Iterator<Item = (Future, f64)>) -> Self {
        let way = |(future, cost): (Future, f64)| {
            let mut covered = future.covered;
            for (span, threat) in covered.iter_mut().zip(predictor.threats) {
                *span = in_chances(&threat.danger, *span);
            }
            Way { cost, covered }
        };
        Self { predictor, ways: ways.map(way).collect() }
    }

    /// The damage to expect on the best way, behind a bullet that leaves `origin` in the turn `fired` and flies by `step`.
    /// Its penumbras halve what earlier ones left, as they do in play, though a `Danger` counts only one.
    pub fn damage_behind(&self, origin: Point, step: Point, fired: u32) -> f64 {
        let Predictor { percept, threats, .. } = self.predictor;
        let bullet = OwnBullets::only(origin, step, fired);
        let mut shades = Vec::new();
        for (index, threat) in threats.iter().enumerate() {
            let shadows = bullet.shadows(&percept.setup, &threat.wave, threat.contact);
            let penumbras = bullet.penumbras(&percept.setup, &threat.wave, threat.contact);
            let harm = PENUMBRA * self.predictor.harm(index);
            shades.extend(
                shadows.iter().chain(&penumbras).map(|&span| (index, harm, in_chances(&threat.danger, span))),
            );
        }
        let cost = |way: &Way| {
            shades
                .iter()
                .fold(way.cost, |cost, &(index, harm, shade)| cost - harm * way.covered[index].overlap(shade))
        };
        let least = self.ways.iter().map(cost).fold(f64::INFINITY, f64::min);
        least * bullet_damage(threats[0].wave.power) / self.predictor.harm(0)
    }
}

/// The chances that the bullet lies below the ends of `span`. Two such spans overlap by the chance that it lies in both.
fn in_chances(danger: &Danger, span: Span) -> Span {
    let below = |high| danger.within(Span { low: -PI, high });
    Span { low: below(span.low), high: below(span.high) }
}
