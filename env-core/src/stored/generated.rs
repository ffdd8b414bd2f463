//! A generated gun: its seed, from which its recipe is drawn again, and what it has learned.

use super::allowed::{Checked, Each, field, fields};
use super::sound::{self, BULLET_SPEED, IN_FLIGHT, TURN, VELOCITY};
use crate::duel::Span;
use crate::duel::learning::VirtualWaves;
use crate::duel::shooters::generated::way::Learned;
use crate::duel::shooters::generated::{self, Recipe, escape, features, network, profile, shots};
use crate::geometry::Point;

crate::stored! {
    struct Generated {
        seed: u64;
        learned: Vec<Learned>, in fits(*seed), in Each(mean_speed);
        scores: [f32; 4];
        history: features::History;
        shots: shots::Shots;
        waves: VirtualWaves<shots::Note>, in in_flight;
        luck: Option<f64>, in Each(-1.0..=1.0);
    }

    struct History for features::History {
        haunt: Option<Point>, in Each(sound::place);
        steady_turns: u16;
        last_factor: f32, in -2.0..=2.0;
        shots: u16;
    }

    struct Shots for shots::Shots {
        aimed: Option<shots::Aimed>;
        flying: Vec<shots::Shot>, in IN_FLIGHT;
    }

    struct Shot for shots::Shot {
        aimed: shots::Aimed;
        origin: Point, in sound::place;
        turn: u32, in TURN;
        covered: Option<Span>;
        centred: Option<Span>;
    }

    struct Aimed for shots::Aimed {
        note: shots::Note;
        axis: Point, in sound::way;
        speed: f64, in BULLET_SPEED;
        proposed: [f32; 4];
        offset: f64;
    }

    struct Note for shots::Note {
        features: [u8; 16];
        escape: escape::Escape;
    }

    struct Escape for escape::Escape {
        direction: f32;
        ahead: f32;
        astern: f32;
    }

    struct Visit for profile::Visit {
        middle: i8;
        half_width: u8;
        outcome: profile::Outcome;
    }

    struct Layers for network::Layers {
        hidden: [[f32; 16]; 17];
        output: [[f32; 32]; 17];
    }
}

impl From<generated::Generated> for Generated {
    fn from(gun: generated::Generated) -> Self {
        let generated::Generated { recipe, learned, scores, history, shots, waves, luck } = gun;
        Self { seed: recipe.seed(), learned: Vec::from_iter(learned), scores, history, shots, waves, luck }
    }
}

impl From<Generated> for generated::Generated {
    fn from(stored: Generated) -> Self {
        let Generated { seed, learned, scores, history, shots, waves, luck } = stored;
        let learned = learned.into_iter().collect();
        Self { recipe: Recipe::of(seed), learned, scores, history, shots, waves, luck }
    }
}

fn fits(seed: u64) -> impl Fn(&Vec<Learned>) -> Checked {
    move |learned| match Recipe::of(seed).fits(learned) {
        true => Ok(()),
        false => Err(format!(" is not the memory of the gun whose seed is {seed}")),
    }
}

/// Of all that is learned, only this goes into an aim as a number. The rest chooses among bins.
fn mean_speed(learned: &Learned) -> Checked {
    match learned {
        Learned::Rule(mean) => field("Rule", mean, VELOCITY),
        _ => Ok(()),
    }
}

fn in_flight(waves: &VirtualWaves<shots::Note>) -> Checked {
    fields!(waves: waves in IN_FLIGHT)
}
