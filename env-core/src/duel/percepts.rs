//! One seat's percept in each lane of a block.

use super::rules::Walls;
use super::{Event, Motion, Percept, Rules, Scan, Setup, Status};
use crate::geometry::Point;
use crate::lanes::{LaneSet, Lanes, ListsView, One, Real};

/// What one seat has been told in each lane: a [`Percept`] as columns. Players are handed this and nothing else.
#[derive(Clone, Copy, Debug)]
pub struct Percepts<'a, L: Lanes = One> {
    /// The rule set, which is the same in all lanes.
    pub rules: Rules,
    /// The heat that a gun loses in a turn.
    pub gun_cooling_rate: &'a L::Double,
    /// The turn that has just been played.
    pub turn: L::Double,
    /// The robot itself.
    pub me: &'a Status<L::Double>,
    /// The lanes in which the radar found the enemy.
    pub scanned: LaneSet,
    /// What happened in that turn.
    pub events: ListsView<'a, Event, L>,
    pub(super) field: &'a Point<L::Double>,
    pub(super) enemy: &'a Motion<L::Double>,
    pub(super) enemy_energy: &'a L::Double,
    pub(super) distance: &'a L::Double,
    pub(super) bearing: &'a L::Double,
    pub(super) setups: &'a [Setup],
    /// By lane. Only those that were asked for are up to date.
    pub(super) rows: &'a [Percept],
}

impl<'a, L: Lanes> Percepts<'a, L> {
    /// The field's walls.
    #[inline(always)]
    pub fn walls(&self) -> Walls<L::Double> {
        Walls { size: *self.field }
    }

    /// The enemy. It is only to be believed in the lanes [`scanned`](Self::scanned).
    #[inline(always)]
    pub(super) fn scan(&self) -> Scan<L::Double> {
        Scan {
            motion: *self.enemy,
            energy: *self.enemy_energy,
            distance: *self.distance,
            bearing: *self.bearing,
        }
    }

    /// The same in one lane.
    #[inline(always)]
    pub(super) fn scan_in(&self, lane: usize) -> Scan {
        let [energy, distance, bearing] =
            [self.enemy_energy, self.distance, self.bearing].map(|column| column.lane(lane));
        Scan { motion: self.enemy.lane(lane), energy, distance, bearing }
    }

    /// The rules and the field of `lane`.
    #[inline(always)]
    pub fn setup(&self, lane: usize) -> &'a Setup {
        &self.setups[lane]
    }

    /// The turn that has just been played there.
    #[inline(always)]
    pub fn turn_in(&self, lane: usize) -> u32 {
        self.turn.lane(lane) as u32
    }

    /// The whole percept of `lane`, for a player that plays lane by lane. That must have asked for it as the turn
    /// was [played](super::games::Referee::play).
    #[inline(always)]
    pub fn whole(&self, lane: usize) -> &'a Percept {
        let percept = &self.rows[lane];
        assert_eq!(percept.turn, self.turn_in(lane), "nobody asked for this lane's whole percept");
        percept
    }
}

impl<'a> From<&'a Percept> for Percepts<'a> {
    #[inline(always)]
    fn from(percept: &'a Percept) -> Self {
        const ORIGIN: Point = Point::new(0.0, 0.0);
        const NOWHERE: Motion = Motion { position: ORIGIN, heading: 0.0, facing: ORIGIN, velocity: 0.0 };
        let scan = percept.scan.as_ref().unwrap_or(&Scan {
            motion: NOWHERE,
            energy: 0.0,
            distance: 0.0,
            bearing: 0.0,
        });
        Self {
            rules: percept.setup.rules,
            gun_cooling_rate: &percept.setup.gun_cooling_rate,
            turn: percept.turn.into(),
            me: &percept.me,
            scanned: percept.scan.is_some().into(),
            events: percept.events.as_slice().into(),
            field: &percept.setup.field,
            enemy: &scan.motion,
            enemy_energy: &scan.energy,
            distance: &scan.distance,
            bearing: &scan.bearing,
            setups: std::slice::from_ref(&percept.setup),
            rows: std::slice::from_ref(percept),
        }
    }
}
