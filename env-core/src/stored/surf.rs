//! What a surfer remembers, whether it is a dodger or the `surf` observation.

use super::allowed::Length;
use super::sound::{self, BULLET_SPEED, IN_FLIGHT, TURN};
use crate::duel::learning::{Memory, VirtualWaves};
use crate::duel::surf::{self, SurfOptions, shadows};
use crate::duel::{Situation, Span, Tracker, Wave};
use crate::geometry::Point;

crate::stored! {
    struct Surf for surf::Surf, without pace ended {
        options: SurfOptions;
        tracker: Tracker;
        threats: Vec<surf::Threat>, in IN_FLIGHT;
        bullets: shadows::OwnBullets;
    }

    struct Threat for surf::Threat {
        wave: Wave, in sound::wave;
        danger: surf::Danger;
        covered: Option<Span>;
        contact: Option<u32>;
        expected: bool;
    }

    struct Danger for surf::Danger {
        below: Vec<f32>, in Length::exactly(161);
        escape_angle: f64;
        shadows: Vec<Span>, in IN_FLIGHT;
    }

    struct OwnBullet for shadows::OwnBullet {
        id: u32;
        origin: Point;
        step: Point;
        fired: u32, in TURN;
        ended: Option<u32>;
    }

    struct Models for surf::Models {
        weighted: bool;
        flattener: bool;
        weights: [f32; 12];
        memories: Vec<Memory<f32>>, in Length::exactly(8);
        forecasts: Vec<(u32, Vec<surf::Danger>)>, in IN_FLIGHT;
        waves: VirtualWaves<(Situation, f32)>;
        speed: f64, in BULLET_SPEED;
        turn: u32;
    }
}
