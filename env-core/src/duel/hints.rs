//! What the coming turn of a duel will read from the heap, so that the batch can fetch it early.
//! No result depends on this file: a hint that is missing or wrong only costs time.

use std::collections::VecDeque;

use super::observation::Kind;
use super::observation::wave_view::Note;
use super::observation::waves::WaveWatcher;
use super::shooters::generated::way::Learned;
use super::shooters::{AnyGun, Gunner};
use super::{Duel, Gunsight, Observer, Percept, SHOOTER, Wave, World};
use crate::cpu::{prefetch, prefetch_between, prefetch_end, prefetch_first};

/// As many bullets as usually fly at once.
const USUAL: usize = 3;

/// As [`Game::prefetch`](crate::Game::prefetch).
#[inline(always)]
pub(super) fn duel(duel: &Duel, hops: usize) {
    match &duel.world {
        World::Classic(world, _) if hops == 1 => prefetch_first::<{ USUAL + 1 }, _>(&world.bullets),
        World::TankRoyale(world) if hops == 1 => prefetch(&**world),
        _ => {}
    }
    duel.observer.prefetch(hops);
    match duel.controllers[SHOOTER].gunner() {
        Some(gunner) if hops == 1 => prefetch(gunner),
        Some(gunner) if gunner.gun.learns() => {
            learner(gunner, &duel.percepts[SHOOTER], hops.saturating_sub(1))
        }
        _ => {}
    }
}

impl Observer {
    /// As [`Game::prefetch`](crate::Game::prefetch).
    #[inline(always)]
    pub fn prefetch(&self, hops: usize) {
        if let Kind::Waves { watcher, .. } = &self.0 {
            waves(watcher, hops);
        } else if let (Kind::Listener(listener), 1 | 2) = (&self.0, hops) {
            listener.models.iter().for_each(|models| models.prefetch(hops));
        }
    }
}

impl Gunsight {
    /// As [`Game::prefetch`](crate::Game::prefetch).
    #[inline(always)]
    pub fn prefetch(&self, percept: &Percept, hops: usize) {
        if hops == 1 {
            prefetch_first::<{ USUAL + 1 }, _>(&self.shots);
            prefetch_first::<1, _>(&percept.events);
            self.plan.as_deref().into_iter().for_each(prefetch);
        }
        if hops == 2 && self.plan.is_none() && percept.me.gun_heat < 4.0 * percept.setup.gun_cooling_rate {
            prefetch(&*self.log);
            prefetch(&*self.dice);
            self.outlook.as_deref().into_iter().for_each(prefetch);
        }
    }
}

impl World {
    /// As [`Game::prefetch`](crate::Game::prefetch), where both robots fire.
    #[inline(always)]
    pub fn prefetch(&self, hops: usize) {
        if let (Self::Classic(world, shuffler), 1) = (self, hops) {
            prefetch_first::<{ 2 * USUAL + 1 }, _>(&world.bullets);
            prefetch_first::<1, _>(&world.order.bullets);
            prefetch(&**shuffler);
        }
    }
}

fn learner(gunner: &Gunner, percept: &Percept, hops: usize) {
    let lessons = &gunner.backlog.lessons;
    if hops == 1 {
        prefetch_first::<1, _>(&lessons[lessons.len()..]);
    }
    if gunner.is_about_to_aim(percept) {
        if hops == 2 {
            prefetch(&lessons[..]);
            prefetch(&*gunner.dice);
        }
        gun(&gunner.gun, hops);
    }
}

#[inline(always)]
fn waves(watcher: &WaveWatcher, hops: usize) {
    let WaveWatcher { tracker, notes, evidence, visits, .. } = watcher;
    match hops {
        1 => {
            prefetch_between(&watcher.orbits, &tracker.waves, USUAL * size_of::<Wave>());
            prefetch_between(&evidence.matches, notes, USUAL * size_of::<Note>());
        }
        2 => {
            queue(&visits.moments);
        }
        3 => {
            if let Some(next) = visits.moments.front() {
                prefetch(&visits.counts[usize::from(next.segment)]);
            }
            // A shot is about to be heard.
            if tracker.enemy_gun_heat() == 0.0 {
                prefetch(&*evidence.finds);
                prefetch(&*watcher.dice);
            }
        }
        _ => {}
    }
}

/// Where a gun will write what it has to learn.
fn gun(any: &AnyGun, hops: usize) {
    match (any, hops) {
        (AnyGun::GuessFactor(gun), 1) => prefetch(&**gun),
        (AnyGun::Pattern(gun), 1) => prefetch(&**gun),
        (AnyGun::Knn(gun), 1) => prefetch(&**gun),
        (AnyGun::AntiSurfer(gun), 1) => prefetch(&**gun),
        (AnyGun::VirtualGuns(gun), 1) => prefetch(&**gun),
        (AnyGun::Generated(gun), 1) => prefetch(&**gun),
        (AnyGun::GuessFactor(gun), 2) => whole_queue(&gun.waves.waves),
        (AnyGun::Pattern(gun), 2) => {
            prefetch_end(&gun.speeds);
            prefetch_end(&gun.turns);
            prefetch_end(&gun.trail.poses);
        }
        (AnyGun::Knn(gun), 2) => {
            whole_queue(&gun.waves.waves);
            queue(&gun.contest.waves.waves);
            gun.shots.prefetch_next();
            gun.turns.prefetch_next();
            prefetch_end(&gun.habits.moments);
            prefetch_end(&gun.habits.trail.poses);
        }
        (AnyGun::AntiSurfer(gun), 2) => {
            queue(&gun.waves.waves);
            queue(&gun.contest.waves.waves);
            prefetch(&gun.visits.notes[..]);
        }
        // Its rivals lie a hop too far, and are waited for all at once.
        (AnyGun::VirtualGuns(virtual_guns), 2) => {
            queue(&virtual_guns.contest.waves.waves);
            virtual_guns.guns.iter().for_each(|rival| gun(rival, 1));
            virtual_guns.guns.iter().for_each(|rival| gun(rival, 2));
        }
        (AnyGun::Generated(gun), 2) => {
            prefetch(&gun.shots.flying[..]);
            whole_queue(&gun.waves.waves);
            gun.learned.iter().for_each(way);
        }
        _ => {}
    }
}

/// The same for one of a generated gun's ways to aim.
fn way(learned: &Learned) {
    match learned {
        Learned::Neighbours(visits) => visits.prefetch_next(),
        Learned::Network(layers) => prefetch(&**layers),
        Learned::Pattern(pattern) => {
            prefetch_end(&pattern.speeds);
            prefetch_end(&pattern.turns);
            prefetch_end(&pattern.trail.poses);
        }
        Learned::Habits(habits) => {
            prefetch_end(&habits.moments);
            prefetch_end(&habits.trail.poses);
        }
        Learned::Rule(_) | Learned::Bins(_) => {}
    }
}

/// Both of its ends.
#[inline]
fn queue<T>(items: &VecDeque<T>) {
    let (older, newer) = items.as_slices();
    prefetch_end(&older[..0]);
    prefetch_end(if newer.is_empty() { older } else { newer });
}

fn whole_queue<T>(items: &VecDeque<T>) {
    let (older, newer) = items.as_slices();
    prefetch(older);
    prefetch(newer);
}
