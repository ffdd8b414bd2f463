//! What stands between a policy and its robot.

use serde::{Deserialize, Serialize};

use crate::duel::rules::{Flight, MIN_POWER};
use crate::duel::{
    ActionKind, Belief, Command, Gunsight, GunsightKind, ObservationKind, Observer, Pace, Percept, Percepts,
    Power, Setup, direct,
};
use crate::fields::Field;
use crate::geometry::wrap_bearing;
use crate::lanes::{Each, LaneSet, Lanes, One};
use crate::random::Key;
use crate::stored::Allowed;
use crate::{Action, ActionSpace, Schedule};

/// What the agent of `gun` or `versus` does in one turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    /// A policy's action, which the game's scripts carry out.
    Action(Action),
    /// What a script has decided for itself.
    Direct {
        /// In `gun`, its drive is ignored.
        command: Command,
        /// The power of its next shot, for a learner to copy.
        power: f64,
    },
    /// What a robot has decided that turns a radar of its own.
    Controls(Command),
}

impl Default for Order {
    fn default() -> Self {
        Self::Action(Action::Discrete(0))
    }
}

/// What a policy sees and answers. It drives, aims or does both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interface {
    /// What it drives by, if it drives. Under the `direct` action, that serves the whole robot.
    pub observation: Option<ObservationKind>,
    /// What it aims by, if it picks aims for a [`Gunsight`] to swing to and fire.
    pub gunsight: Option<GunsightKind>,
    /// How it drives.
    pub action: ActionKind,
}

impl Interface {
    /// The floats of its observation. A half alone has those of its own game.
    pub(super) fn fields(self) -> Vec<Field> {
        let gun = self.gunsight.map_or(Vec::new(), GunsightKind::fields);
        let Some(body) = self.observation else { return gun };
        let gun = match self.action {
            ActionKind::Direct => Field::under("controls", direct::fields()),
            _ => Field::under("gun", gun),
        };
        [body.fields(), gun].concat()
    }

    /// The parts of its action.
    pub(super) fn parts(self) -> Vec<u32> {
        let drives = match self.action.space() {
            _ if self.action == ActionKind::Direct => return direct::PARTS.into(),
            ActionSpace::Discrete(drives) => self.observation.map(|_| drives),
            ActionSpace::Continuous => None,
        };
        let gun = if self.gunsight.is_some() { Gunsight::parts(Power::ANY) } else { Vec::new() };
        drives.into_iter().chain(gun).collect()
    }

    /// An upper bound on the bytes that its harness keeps.
    pub fn footprint(self, setup: &Setup) -> usize {
        let observer = self.observation.map_or(0, |observation| observation.footprint(setup));
        // In a batch, the block has a blank gunsight for each.
        let sights = |kind: GunsightKind| kind.footprint(setup) + GunsightKind::Shots.footprint(setup);
        size_of::<Harness>() + observer + self.gunsight.map_or(0, sights)
    }
}

/// Makes a policy's observations of percepts, and commands of its actions, in each lane.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    remote = "Self",
    bound(
        serialize = "Observer<L>: Serialize, Each<Gunsight, L>: Serialize, Each<u32, L>: Serialize",
        deserialize = "Observer<L>: Deserialize<'de>, Each<Gunsight, L>: Deserialize<'de>, Each<u32, L>: Deserialize<'de>"
    )
)]
pub struct Harness<L: Lanes = One> {
    pub(super) observer: Option<Observer<L>>,
    pub(super) sight: Option<Each<Gunsight, L>>,
    action: ActionKind,
    pub(super) frame_skip: Each<u32, L>,
}

crate::validate!(Harness: frame_skip in |skip: &Each<u32>| Schedule::FRAME_SKIPS.check(&**skip));

impl Harness {
    /// The power that was last chosen, or 0 if it does not aim.
    pub fn power(&self) -> f64 {
        self.sight.as_ref().map_or(0.0, |sight| sight.power())
    }

    /// Starts the round `key`. At round 0 it forgets all.
    pub fn start_round(&mut self, setup: &Setup, key: Key) {
        let (action, frame_skip) = (self.action, *self.frame_skip);
        if let Some(observer) = &mut self.observer {
            observer.start_round(setup, Pace { action, frame_skip }, key);
        }
        if let Some(sight) = &mut self.sight {
            sight.start_round(setup, Power::ANY, frame_skip, key);
        }
    }

    /// Writes the observation for the percept last seen. Only the `oracle` observation looks at `true_bullets`.
    pub fn write(&self, percept: &Percept, true_bullets: impl Iterator<Item = Flight>, out: &mut [f32]) {
        let (width, body_width) = (out.len(), self.body_width(out.len()));
        if let Some(observer) = &self.observer {
            observer.write(percept, true_bullets, &mut out[..body_width]);
        }
        self.write_gun(&percept.into(), One::ALL, &mut out[body_width..], width);
    }

    /// The action that comes nearest to `command`, for a next shot of `power`.
    pub(super) fn nearest(&self, percept: &Percept, command: Command, power: f64) -> Action {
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

    /// The waves behind its observation, if that has any.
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
    /// A harness with no round in any lane, for steps of `frame_skip` turns.
    pub fn new(Interface { observation, gunsight, action }: Interface, frame_skip: u32) -> Self {
        let observer = observation.map(Observer::empty);
        let sight = gunsight.map(|kind| Each::from_fn(|_| Gunsight::new(kind)));
        Self { observer, sight, action, frame_skip: Each::from_fn(|_| frame_skip) }
    }

    /// What it was made for.
    pub fn interface(&self) -> Interface {
        let observation = self.observer.as_ref().map(Observer::kind);
        Interface {
            observation,
            gunsight: self.sight.as_ref().map(|sight| sight[0].kind()),
            action: self.action,
        }
    }

    /// Trades all that it has in `lane` for that of a single environment with the same interface.
    pub(super) fn swap_lane(&mut self, lane: usize, one: &mut Harness) {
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
    pub(super) fn reads_whole(&self) -> LaneSet {
        self.observer.as_ref().filter(|_| self.is_direct()).map_or(L::ALL, Observer::reads_whole)
    }

    /// Takes in the percepts of the lanes `on`. Call it for every turn.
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

    /// As [`Game::prefetch`](crate::Game::prefetch).
    #[inline(always)]
    pub(super) fn prefetch(&self, hops: usize) {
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
    pub(super) fn write_all(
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

    /// Whether `lane` has a choice to make after `turn`. A gun alone has one only for each shot.
    #[inline]
    pub fn begins_step(&self, lane: usize, turn: u32) -> bool {
        let is_aiming = || self.sight.as_ref().is_some_and(|sight| sight[lane].is_aiming());
        (self.frame_skip[lane] == 1 || turn.is_multiple_of(self.frame_skip[lane]))
            && (self.observer.is_some() || is_aiming() || turn == 0)
    }

    /// Fills in the `commands` that the `choices` of the lanes `on` come to.
    #[inline(always)]
    pub(super) fn act(
        &mut self,
        percepts: &Percepts<'_, L>,
        choices: &[u32],
        on: LaneSet,
        commands: &mut Command<L::Double>,
    ) {
        for lane in on {
            let command = match self.is_direct() {
                true => direct::command(choices[lane]),
                false => self.command(lane, percepts.whole(lane), Action::Discrete(choices[lane])),
            };
            commands.set_lane(lane, command);
        }
    }

    /// What `action` comes to in `lane`. As a step begins, its aim is taken up too.
    #[inline(never)]
    pub fn command(&mut self, lane: usize, percept: &Percept, action: Action) -> Command {
        if self.is_direct() {
            return direct::command(action.choice());
        }
        let (body, gun) = match action {
            Action::Discrete(choice) => (Action::Discrete(choice % self.drives()), choice / self.drives()),
            continuous => (continuous, 0),
        };
        let (drive, begins_step) = (self.action.drive(body, percept), self.begins_step(lane, percept.turn));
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
                self.sight.as_ref().map_or(0, |sight| sight[0].kind().width())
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
