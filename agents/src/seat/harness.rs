//! What stands between a policy and its robot.

use sidestep_core::duel::rules::{Flight, MAX_POWER, MIN_POWER};
use sidestep_core::duel::{
    ActionKind, Belief, Command, Drive, Gunsight, ObservationKind, Observer, Pace, Percept, Percepts, Power,
    Setup, direct,
};
use sidestep_core::geometry::wrap_bearing;
use sidestep_core::lanes::{Each, LaneSet, Lanes, One};
use sidestep_core::random::Key;
use sidestep_core::{Action, ActionSpace};

/// All the powers that the rules allow.
pub(crate) const ANY_POWER: Power = Power { low: MIN_POWER, high: MAX_POWER };

/// Makes a policy's observations of percepts, and commands of its actions, in each lane. It has a body, a gun or both.
/// Under the `direct` action, its body's observer serves the whole robot.
#[derive(Clone, Debug)]
pub(crate) struct Harness<L: Lanes = One> {
    pub observer: Option<Observer<L>>,
    pub sight: Option<Each<Gunsight, L>>,
    pub action: ActionKind,
    pub frame_skip: Each<u32, L>,
}

impl Harness {
    pub fn new(
        observation: Option<ObservationKind>,
        has_gun: bool,
        action: ActionKind,
        frame_skip: u32,
    ) -> Self {
        let observer = observation.map(Observer::empty);
        Self { observer, sight: has_gun.then(Each::default), action, frame_skip: frame_skip.into() }
    }

    pub fn footprint(&self, setup: &Setup) -> usize {
        let observer = self.observer.as_ref().map_or(0, |observer| observer.kind().footprint(setup));
        // In a batch, the block has a blank gunsight for each.
        size_of::<Self>() + observer + self.sight.as_ref().map_or(0, |_| 2 * Gunsight::footprint(setup))
    }

    /// At round 0 it forgets all.
    pub fn start_round(&mut self, setup: &Setup, key: Key) {
        let (action, frame_skip) = (self.action, *self.frame_skip);
        if let Some(observer) = &mut self.observer {
            observer.start_round(setup, Pace { action, frame_skip }, key);
        }
        if let Some(sight) = &mut self.sight {
            sight.start_round(ANY_POWER, frame_skip, key);
        }
    }

    /// As [`write_all`](Self::write_all). Only the `oracle` observation looks at `true_bullets`.
    pub fn write(&self, percept: &Percept, true_bullets: impl Iterator<Item = Flight>, out: &mut [f32]) {
        let (width, body_width) = (out.len(), self.body_width(out.len()));
        if let Some(observer) = &self.observer {
            observer.write(percept, true_bullets, &mut out[..body_width]);
        }
        self.write_gun(&percept.into(), One::ALL, &mut out[body_width..], width);
    }

    /// The action that comes nearest to `command`, for a next shot of `power`.
    pub fn nearest(&self, percept: &Percept, command: Command, power: f64) -> Action {
        if self.is_direct() {
            let (radar_turn, fire) = (radar_turn(percept), shot(percept, command, power));
            return Action::Discrete(direct::nearest(Command { radar_turn, fire, ..command }));
        }
        let gun = self.sight.as_ref().map_or(0, |sight| sight.nearest(percept, command.gun_turn, power));
        match self.action.nearest(command.drive, percept) {
            Action::Discrete(body) => Action::Discrete(body % self.drives() + self.drives() * gun),
            continuous => continuous,
        }
    }

    pub fn belief(&self, percept: &Percept) -> Option<Belief> {
        self.observer.as_ref()?.belief(percept)
    }
}

/// A script leaves its radar to the game. In its place, this sweeps just past the enemy, or spins to find it.
fn radar_turn(percept: &Percept) -> f64 {
    const PAST: f64 = 0.15;
    let toward = percept.scan.map(|scan| wrap_bearing(scan.bearing - percept.me.radar_heading));
    toward.map_or(f64::INFINITY, |toward| toward + PAST.copysign(toward))
}

/// A script waits until its gun is exactly on its aim, which steps of a fixed size never bring about. In its place,
/// this fires `power` once the gun is near.
fn shot(percept: &Percept, command: Command, power: f64) -> f64 {
    const NEAR: f64 = 2f64.to_radians();
    let can_fire =
        percept.scan.is_some() && percept.me.gun_heat == 0.0 && percept.me.energy > power + MIN_POWER;
    if command.fire == 0.0 && can_fire && command.gun_turn.abs() < NEAR { power } else { command.fire }
}

impl<L: Lanes> Harness<L> {
    /// No round in any lane, and room for harnesses like `one`.
    pub fn like(one: &Harness) -> Self {
        Self {
            observer: one.observer.as_ref().map(|observer| Observer::empty(observer.kind())),
            sight: one.sight.as_ref().map(|_| Each::default()),
            action: one.action,
            frame_skip: Each::default(),
        }
    }

    /// Whether `one` has the same parts.
    pub fn admits(&self, one: &Harness) -> bool {
        self.observer.as_ref().map(Observer::kind) == one.observer.as_ref().map(Observer::kind)
            && self.sight.is_some() == one.sight.is_some()
            && self.action == one.action
    }

    /// Trades all that it has in `lane` for that of a single environment that it admits.
    pub fn swap_lane(&mut self, lane: usize, one: &mut Harness) {
        if let Some((own, theirs)) = self.observer.as_mut().zip(one.observer.as_mut()) {
            own.swap_lane(lane, theirs);
        }
        if let Some((own, theirs)) = self.sight.as_mut().zip(one.sight.as_mut()) {
            own.swap_lane(lane, theirs);
        }
        self.frame_skip.swap_lane(lane, &mut one.frame_skip);
    }

    /// Whether the policy has the robot's own controls, and so turns its radar too.
    #[inline(always)]
    pub fn is_direct(&self) -> bool {
        self.action == ActionKind::Direct
    }

    /// The lanes in which it needs its [whole percept](Percepts::whole).
    #[inline(always)]
    pub fn reads_whole(&self) -> LaneSet {
        self.observer.as_ref().filter(|_| self.is_direct()).map_or(L::ALL, Observer::reads_whole)
    }

    #[inline(always)]
    pub fn see(&mut self, percepts: &Percepts<'_, L>, on: LaneSet) {
        if let Some(observer) = &mut self.observer {
            observer.see_all(percepts, on);
        }
        if let Some(sight) = &mut self.sight {
            on.into_iter().for_each(|lane| sight[lane].see(percepts.whole(lane)));
        }
    }

    /// Ends the waves of its own shots in `lane`, whose round has been decided.
    pub fn end_round(&mut self, lane: usize) {
        if let Some(sight) = &mut self.sight {
            sight[lane].end_round();
        }
    }

    /// As [`Game::prefetch`](sidestep_core::Game::prefetch).
    #[inline(always)]
    pub fn prefetch(&self, hops: usize) {
        if let Some(observer) = &self.observer {
            observer.prefetch(hops);
        }
        if let Some(sight) = &self.sight {
            sight.as_slice().iter().for_each(|sight| sight.prefetch(hops));
        }
    }

    /// Writes the body's observation and then the gun's, together `width` floats, to rows of `out` that start `stride`
    /// apart. Rows of other lanes than those `on` may get anything.
    #[inline(always)]
    pub fn write_all(
        &self,
        percepts: &Percepts<'_, L>,
        on: LaneSet,
        out: &mut [f32],
        width: usize,
        stride: usize,
    ) {
        if let Some(observer) = &self.observer {
            observer.write_all(percepts, |_| std::iter::empty(), on, out, stride);
        }
        self.write_gun(percepts, on, &mut out[self.body_width(width)..], stride);
    }

    #[inline]
    pub fn is_aiming(&self, lane: usize) -> bool {
        self.sight.as_ref().is_some_and(|sight| sight[lane].is_aiming())
    }

    /// Whether `lane` has a choice to make after `turn`. A gun alone has one only for each shot.
    #[inline]
    pub fn begins_step(&self, lane: usize, turn: u32) -> bool {
        (self.frame_skip[lane] == 1 || turn.is_multiple_of(self.frame_skip[lane]))
            && (self.observer.is_some() || self.is_aiming(lane) || turn == 0)
    }

    /// What `action` comes to in `lane`, once `steer` has had its say in the drive. As a step begins, its aim is taken
    /// up too.
    #[inline]
    pub fn command(
        &mut self,
        lane: usize,
        percept: &Percept,
        action: Action,
        steer: impl FnOnce(Drive) -> Drive,
    ) -> Command {
        if self.is_direct() {
            return direct::command(action.choice());
        }
        let (body, gun) = match action {
            Action::Discrete(choice) => (Action::Discrete(choice % self.drives()), choice / self.drives()),
            continuous => (continuous, 0),
        };
        let (drive, begins_step) =
            (steer(self.action.drive(body, percept)), self.begins_step(lane, percept.turn));
        let Some(sight) = self.sight.as_mut().map(|sight| &mut sight[lane]) else { return drive.into() };
        if begins_step {
            sight.begin_step(gun);
        }
        sight.decide(percept, drive)
    }

    #[inline(always)]
    fn write_gun(&self, percepts: &Percepts<'_, L>, on: LaneSet, out: &mut [f32], stride: usize) {
        if self.is_direct() {
            direct::write(percepts, out, stride);
        } else if let Some(sight) = &self.sight {
            on.into_iter()
                .for_each(|lane| sight[lane].write(percepts.whole(lane), &mut out[lane * stride..]));
        }
    }

    /// How many of an observation's `width` floats are the body's.
    #[inline(always)]
    fn body_width(&self, width: usize) -> usize {
        width
            - if self.is_direct() {
                direct::WIDTH
            } else {
                self.sight.as_ref().map_or(0, |_| Gunsight::WIDTH)
            }
    }

    /// How many discrete actions its body has.
    #[inline]
    fn drives(&self) -> u32 {
        match self.action.space() {
            ActionSpace::Discrete(count) if self.observer.is_some() => count,
            _ => 1,
        }
    }
}
