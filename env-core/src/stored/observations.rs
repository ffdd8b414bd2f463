//! What the observations remember.

use serde::{Deserialize, Serialize};

use super::allowed::{Checked, Each, fields};
use super::sound::{self, NUMBER};
use crate::duel::observation::{Memory, listener, percept, scan, waves};
use crate::duel::surf::{Models, Surf};
use crate::duel::tracker::EndedWave;
use crate::duel::{self, Motion, Span};
use crate::lanes::{Real, Single};

#[derive(Serialize, Deserialize)]
enum Observer {
    Scan(Recent),
    Waves { watcher: Box<waves::WaveWatcher>, oracle: bool },
    Percept(Box<percept::PerceptWatcher>),
    Listener(Box<listener::Listener>),
}

crate::stored! {
    struct Recent {
        frame_skip: u32;
        turns_left: u32;
        enemy_energy: Option<f64>;
        enemy_energy_change: f64;
        hit_by_power: f64;
        bullet_hit_power: f64;
        hit_wall: bool;
        hit_robot: bool;
        #[serde(default)]
        glimpse: Option<Motion>;
    }

    struct PerceptWatcher for percept::PerceptWatcher {
        frame_skip: u32;
        happenings: percept::Happenings;
    }

    struct Listener for listener::Listener {
        surf: Surf;
        models: Option<Models>;
        orbits: bool;
        frame_skip: u32, in 1..=sound::MOST_TURNS;
        news: listener::News;
    }

    struct News for listener::News {
        ended: Option<EndedWave>, in Each(ended_wave);
        covered: Option<Span>;
        exposure: f64, in NUMBER;
        risk: f64, in NUMBER;
        hit_wall: bool;
    }
}

crate::stored_as!(duel::Observer => Observer);

pub(super) fn ended_wave(ended: &EndedWave) -> Checked {
    fields!(ended: wave in sound::wave)
}

impl From<duel::Observer> for Observer {
    fn from(observer: duel::Observer) -> Self {
        match observer.0 {
            Memory::Scan(recent) => Self::Scan(recent.into()),
            Memory::Waves { watcher, oracle } => Self::Waves { watcher, oracle },
            Memory::Percept(watcher) => Self::Percept(watcher.into_inner()),
            Memory::Listener { listeners, surfs } => {
                let listener = listeners.into_inner();
                // One that has not yet started a round has no models to tell its kind by.
                Self::Listener(if surfs && listener.models.is_none() {
                    listener::Listener::surf().into()
                } else {
                    listener
                })
            }
        }
    }
}

impl From<Observer> for duel::Observer {
    fn from(observer: Observer) -> Self {
        Self(match observer {
            Observer::Scan(recent) => Memory::Scan(recent.into()),
            Observer::Waves { watcher, oracle } => Memory::Waves { watcher, oracle },
            Observer::Percept(watcher) => Memory::Percept(watcher.into()),
            Observer::Listener(listener) => {
                Memory::Listener { surfs: listener.models.is_some(), listeners: listener.into() }
            }
        })
    }
}

impl From<scan::Recent> for Recent {
    fn from(recent: scan::Recent) -> Self {
        Self {
            frame_skip: recent.frame_skip.0 as u32,
            turns_left: recent.turns_left.0 as u32,
            enemy_energy: recent.met.any().then_some(recent.enemy_energy),
            enemy_energy_change: recent.enemy_energy_change.lane(0),
            hit_by_power: recent.hit_by_power.lane(0),
            bullet_hit_power: recent.bullet_hit_power.lane(0),
            hit_wall: recent.hit_wall.into(),
            hit_robot: recent.hit_robot.into(),
            glimpse: recent.glimpsed.any().then(|| recent.glimpse.lane(0)),
        }
    }
}

impl From<Recent> for scan::Recent {
    fn from(recent: Recent) -> Self {
        Self {
            frame_skip: Single(recent.frame_skip as f32),
            turns_left: Single(recent.turns_left as f32),
            met: recent.enemy_energy.is_some().into(),
            enemy_energy: recent.enemy_energy.unwrap_or_default(),
            enemy_energy_change: recent.enemy_energy_change.into(),
            hit_by_power: recent.hit_by_power.into(),
            bullet_hit_power: recent.bullet_hit_power.into(),
            hit_wall: recent.hit_wall.into(),
            hit_robot: recent.hit_robot.into(),
            glimpsed: recent.glimpse.is_some().into(),
            glimpse: recent.glimpse.unwrap_or_default().convert(),
        }
    }
}
