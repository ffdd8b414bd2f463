//! What the coming turn of a duel will read from the heap, so that the batch can fetch it early.
//! No result depends on this file: a hint that is missing or wrong only costs time.

use std::collections::VecDeque;

use super::{DODGER, Match, Player, Referee, SHOOTER};
use crate::cpu::{prefetch, prefetch_end, prefetch_first};
use crate::duel::shooters::AnyGun;
use crate::duel::shooters::armament::Armament;
use crate::duel::shooters::generated::way::Learned;
use crate::duel::{Observer, Percept, World};
use crate::lanes::Lanes;

/// As [`Game::prefetch`](crate::Game::prefetch).
#[inline(always)]
pub(super) fn duel<L: Lanes>(game: &Match<L>, observer: &Observer<L>, hops: usize) {
    game.referee.prefetch(hops);
    observer.prefetch(hops);
    if hops == 1 && L::WIDTH > 1 && observer.reads_whole().any() {
        prefetch(&game.referee.percepts[DODGER]);
    }
    gunner(&game.players[SHOOTER], &game.referee, hops);
}

impl<L: Lanes> Referee<L> {
    /// As [`Game::prefetch`](crate::Game::prefetch).
    #[inline(always)]
    pub fn prefetch(&self, hops: usize) {
        match (&self.world, hops) {
            (World::Classic(world, shuffler), 1) if L::WIDTH == 1 => {
                prefetch(world.bullets.slots());
                prefetch(&*shuffler[0]);
            }
            (World::Classic(world, _), 1) => prefetch_first::<1, _>(world.bullets.slots()),
            (World::TankRoyale(worlds), 1) => prefetch(&**worlds),
            _ => {}
        }
        if hops == 1 && L::WIDTH == 1 {
            prefetch(&*self.percepts);
        }
    }
}

#[inline(always)]
fn gunner<L: Lanes>(player: &Player<L>, referee: &Referee<L>, hops: usize) {
    let Some(gunner) = &player.gunner else { return };
    if hops > 1 {
        for lane in player.thinking {
            learner(&gunner.armament[lane], &referee.percepts[SHOOTER][lane], hops - 1);
        }
    } else if L::WIDTH == 1 || player.thinking.any() {
        prefetch(&**gunner);
        prefetch(&referee.percepts[SHOOTER]);
    } else {
        prefetch(&gunner.linear);
        prefetch(&gunner.power);
        prefetch(&gunner.aim);
    }
}

fn learner(armament: &Armament, percept: &Percept, hops: usize) {
    let lessons = &armament.backlog.lessons;
    if hops == 1 {
        prefetch_first::<1, _>(&lessons[lessons.len()..]);
    }
    if armament.gun.learns() && armament.is_about_to_aim(percept) {
        if hops == 2 {
            prefetch(&lessons[..]);
            prefetch(&*armament.rng);
        }
        gun(&armament.gun, hops);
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
