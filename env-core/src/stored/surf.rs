//! What a surfer remembers, whether it is a dodger or the `surf` observation.

use super::allowed::Length;
use super::sound::{self, BULLET_SPEED, IN_FLIGHT, TURN};
use crate::duel::learning::{Memory, VirtualWaves};
use crate::duel::rules::escape_angle;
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

    struct Models {
        weighted: bool;
        flattener: bool;
        weights: [f32; 12];
        memories: [Memory<f32>; 8];
        forecasts: Vec<(u32, [surf::Danger; 12])>, in IN_FLIGHT;
        waves: VirtualWaves<(Situation, f32)>;
        speed: f64, in BULLET_SPEED;
        turn: u32;
    }
}

impl From<surf::Models> for Models {
    fn from(models: surf::Models) -> Self {
        let surf::Models {
            weighted,
            flattener,
            weights,
            memories,
            forecasts,
            waves,
            speed,
            spare: _,
            escape_angle: _,
            turn,
        } = models;
        let dangers = |surf::Forecast { turn, escape_angle, workings }| {
            (turn, workings.tables.each_ref().map(|table| surf::Danger::of_table(table, escape_angle)))
        };
        let forecasts = forecasts.into_iter().map(dangers).collect();
        Self { weighted, flattener, weights, memories, forecasts, waves, speed, turn }
    }
}

impl From<Models> for surf::Models {
    fn from(stored: Models) -> Self {
        let Models { weighted, flattener, weights, memories, forecasts, waves, speed, turn } = stored;
        let table =
            |danger: surf::Danger| danger.below.try_into().expect("its length was checked as it was read");
        let forecast = |(turn, dangers): (u32, [surf::Danger; 12])| surf::Forecast {
            turn,
            escape_angle: dangers[0].escape_angle,
            workings: surf::Workings::new(dangers.map(table)),
        };
        let forecasts = forecasts.into_iter().map(forecast).collect();
        let escape_angle = escape_angle(speed);
        Self {
            weighted,
            flattener,
            weights,
            memories,
            forecasts,
            spare: None,
            waves,
            speed,
            escape_angle,
            turn,
        }
    }
}
