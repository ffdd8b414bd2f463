//! The auxiliary loss, which the key `foresight` weighs: the policy predicts where the next bullet will pass.
//!
//! A hit is rare and partly luck. The true bullet is known in every step of training, and to predict
//! it takes just what dodging does: a model of the gun. The policy is asked for it, and never shown it.

use sidestep_agents::Registry;
use sidestep_core::Game;
use sidestep_core::duel::rules::Flight;
use sidestep_core::duel::{ActionKind, Percept, SHOOTER};
use tch::{Kind, Reduction, Tensor};

/// The places among which it chooses. The middle one is dead on.
pub(crate) const BINS: usize = 21;
/// The label of a step in which no bullet is coming.
const NO_BULLET: i64 = -1;
/// Half of the bins lie within this distance, so they are finest where a bullet would hit.
const NEAR: f64 = 100.0;

/// The bin in which the next bullet to arrive would pass a dodger that stood still.
pub(crate) fn label<G: Registry>(game: &G) -> i64 {
    let Some((duel, _)) = game.as_duel() else { return NO_BULLET };
    let miss = next_miss(duel.percept(), duel.action_kind(), duel.world().flights(SHOOTER));
    miss.map_or(NO_BULLET, |miss| {
        let squashed = miss / (miss.abs() + NEAR);
        (0.5 * (squashed + 1.0) * BINS as f64) as i64
    })
}

/// How far to the side of the dodger the first of `bullets` to reach it passes. As in the observations,
/// that is positive the way that the action leads on: clockwise under `orbit`, and else nose first.
fn next_miss(percept: &Percept, action: ActionKind, bullets: impl Iterator<Item = Flight>) -> Option<f64> {
    let me = &percept.me.motion;
    let turns_away =
        |bullet: &Flight| (me.position - bullet.position).dot(bullet.step) / bullet.step.dot(bullet.step);
    let coming = bullets.filter(|bullet| turns_away(bullet) > 0.0);
    let next = coming.min_by(|a, b| turns_away(a).total_cmp(&turns_away(b)))?;
    let clockwise = next.step.unit().right();
    let on =
        if action == ActionKind::Orbit || clockwise.dot(me.facing) >= 0.0 { clockwise } else { -clockwise };
    Some((next.position - me.position).dot(on))
}

/// The mean cross-entropy of `logits`, [bins, rows], over the rows in which a bullet is coming.
pub(crate) fn loss(logits: &Tensor, labels: &Tensor) -> Tensor {
    let logs = logits.log_softmax(0, None).tr();
    let total = logs.g_nll_loss::<Tensor>(labels, None, Reduction::Sum, NO_BULLET);
    total / counted(labels).clamp_min(1.0)
}

/// How many terms that is the mean of.
pub(crate) fn counted(labels: &Tensor) -> Tensor {
    labels.ne(NO_BULLET).sum(Kind::Float)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use sidestep_core::Env;
    use sidestep_core::config::{Config, Settings};
    use sidestep_core::duel::{Drive, Duel, DuelConfig, Motion};
    use sidestep_core::geometry::Point;

    use super::*;

    #[test]
    fn the_miss_is_that_of_the_first_bullet_to_arrive_and_positive_the_way_on() {
        // All fly up at a dodger in the origin: one has passed, and a fast one will overtake a slow one.
        let bullets =
            [(5.0, 10.0, 11.0), (-70.0, -200.0, 11.0), (30.0, -220.0, 19.0)].map(|(x, y, speed)| Flight {
                position: Point::new(x, y),
                step: Point::new(0.0, speed),
                power: 1.0,
            });
        let miss = |heading, action, bullets: &[Flight]| {
            let mut percept = Percept::default();
            percept.me.motion = Motion::new(Point::default(), heading, 0.0);
            next_miss(&percept, action, bullets.iter().copied()).map(f64::round)
        };
        assert_eq!(miss(FRAC_PI_2, ActionKind::Drive, &bullets), Some(30.0));
        assert_eq!(miss(-FRAC_PI_2, ActionKind::Drive, &bullets), Some(-30.0));
        assert_eq!(miss(-FRAC_PI_2, ActionKind::Orbit, &bullets), Some(30.0));
        assert_eq!(miss(FRAC_PI_2, ActionKind::Drive, &bullets[..1]), None);
    }

    #[test]
    fn a_head_on_shot_at_a_still_dodger_is_in_the_middle_bin() {
        let config = DuelConfig::from_settings(&Settings::default().and("shooter", "head-on")).unwrap();
        let mut env = Env::<Duel>::new(&config, 1);
        let mut labels = vec![label(env.game())];
        while env.end().is_none() {
            env.step(&config, |_| Drive::default(), &mut ());
            labels.push(label(env.game()));
        }
        labels.sort_unstable();
        labels.dedup();
        assert_eq!(labels, [NO_BULLET, BINS as i64 / 2]);
    }

    #[test]
    fn steps_without_a_bullet_count_for_nothing() {
        let logits = Tensor::from_slice(&[0.0, 9.0, 3f32.ln(), -9.0]).view([2, 2]);
        let of = |labels: [i64; 2]| loss(&logits, &Tensor::from_slice(&labels)).double_value(&[]);
        assert!((of([0, NO_BULLET]) - 4f64.ln()).abs() < 1e-6);
        assert_eq!(of([NO_BULLET; 2]), 0.0);
    }
}
