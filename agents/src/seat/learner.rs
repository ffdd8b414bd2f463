//! What stands between a policy and its robot.

use sidestep_core::duel::rules::{Flight, MAX_POWER, MIN_POWER};
use sidestep_core::duel::{
    ActionKind, Belief, Command, Drive, Duel, DuelConfig, Gunsight, ObservationKind, Observer, Percept,
    Power, Setup,
};
use sidestep_core::random::{Key, Purpose, Stream};
use sidestep_core::weights::Weights;
use sidestep_core::{Action, ActionSpace};

use crate::policy::{Policy, PolicyError};
use crate::versus::{Versus, VersusConfig};

/// All the powers that the rules allow.
pub(crate) const ANY_POWER: Power = Power { low: MIN_POWER, high: MAX_POWER };

/// Makes a policy's observations of percepts, and commands of its actions. It has a body, a gun or both.
#[derive(Clone, Debug)]
pub(crate) struct Harness {
    pub observer: Option<Observer>,
    pub sight: Option<Gunsight>,
    pub action: ActionKind,
    pub frame_skip: u32,
}

impl Harness {
    pub fn new(
        observation: Option<ObservationKind>,
        has_gun: bool,
        action: ActionKind,
        frame_skip: u32,
    ) -> Self {
        let observer = observation
            .map(|observation| Observer::new(&DuelConfig { observation, ..DuelConfig::default() }));
        Self { observer, sight: has_gun.then(Gunsight::default), action, frame_skip }
    }

    pub fn footprint(&self, setup: &Setup) -> usize {
        let observer = self.observer.as_ref().map_or(0, |observer| observer.kind().footprint(setup));
        size_of::<Self>() + observer + self.sight.as_ref().map_or(0, |_| Gunsight::footprint(setup))
    }

    /// At round 0 it forgets all.
    pub fn start_round(&mut self, setup: &Setup, key: Key) {
        let &mut Self { action, frame_skip, .. } = self;
        if let Some(observer) = &mut self.observer {
            observer.start_round(&DuelConfig { action, frame_skip, ..DuelConfig::on(setup) }, key);
        }
        if let Some(sight) = &mut self.sight {
            sight.start_round(ANY_POWER, frame_skip, key);
        }
    }

    #[inline(always)]
    pub fn see(&mut self, percept: &Percept) {
        if let Some(observer) = &mut self.observer {
            observer.see(percept);
        }
        if let Some(sight) = &mut self.sight {
            sight.see(percept);
        }
    }

    /// As [`Game::prefetch`](sidestep_core::Game::prefetch).
    #[inline(always)]
    pub fn prefetch(&self, percept: &Percept, hops: usize) {
        if let Some(observer) = &self.observer {
            observer.prefetch(hops);
        }
        if let Some(sight) = &self.sight {
            sight.prefetch(percept, hops);
        }
    }

    /// The body's observation, and then the gun's.
    pub fn write(&self, percept: &Percept, true_bullets: impl Iterator<Item = Flight>, out: &mut [f32]) {
        let (body, gun) = out.split_at_mut(self.body_width(out.len()));
        if let Some(observer) = &self.observer {
            observer.write(percept, true_bullets, body);
        }
        if let Some(sight) = &self.sight {
            sight.write(percept, gun);
        }
    }

    /// How many of an observation's `width` floats are the body's.
    #[inline]
    pub fn body_width(&self, width: usize) -> usize {
        width - self.sight.as_ref().map_or(0, |_| Gunsight::WIDTH)
    }

    #[inline]
    pub fn is_aiming(&self) -> bool {
        self.sight.as_ref().is_some_and(Gunsight::is_aiming)
    }

    /// Whether it has a choice to make after `percept`. A gun alone has one only for each shot.
    #[inline]
    pub fn begins_step(&self, percept: &Percept) -> bool {
        percept.turn.is_multiple_of(self.frame_skip)
            && (self.observer.is_some() || self.is_aiming() || percept.turn == 0)
    }

    /// The drive of `action`. As a step begins, its aim is taken up too.
    #[inline]
    pub fn act(&mut self, percept: &Percept, action: Action) -> Drive {
        let drives = self.drives();
        let (body, gun) = match action {
            Action::Discrete(choice) => (Action::Discrete(choice % drives), choice / drives),
            continuous => (continuous, 0),
        };
        let begins_step = self.begins_step(percept);
        if let Some(sight) = self.sight.as_mut().filter(|_| begins_step) {
            sight.begin_step(gun);
        }
        self.action.drive(body, percept)
    }

    /// `drive`, with what its gun does if it has one.
    #[inline]
    pub fn fire(&mut self, percept: &Percept, drive: Drive) -> Command {
        self.sight.as_mut().map_or(drive.into(), |sight| sight.decide(percept, drive))
    }

    /// The action that comes nearest to `command`, for a next shot of `power`.
    pub fn nearest(&self, percept: &Percept, command: Command, power: f64) -> Action {
        let gun = self.sight.as_ref().map_or(0, |sight| sight.nearest(percept, command.gun_turn, power));
        match self.action.nearest(command.drive, percept) {
            Action::Discrete(body) => Action::Discrete(body % self.drives() + self.drives() * gun),
            continuous => continuous,
        }
    }

    pub fn belief(&self, percept: &Percept) -> Option<Belief> {
        self.observer.as_ref()?.belief(percept)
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

/// A policy in its harness, as an opponent.
#[derive(Clone, Debug)]
pub(crate) struct Learner {
    pub weights: Weights,
    pub harness: Harness,
    pub memory: Vec<f32>,
    pub dice: Stream,
    /// The last that it chose.
    pub action: Action,
}

impl Learner {
    /// A policy of the duel.
    pub fn body(weights: Weights) -> Result<Self, PolicyError> {
        let own = Policy::of(&weights).config::<Duel>(&DuelConfig::default())?;
        Ok(Self::new(weights, Harness::new(Some(own.observation), false, own.action, own.frame_skip)))
    }

    /// A policy of `versus`.
    pub fn whole(weights: Weights) -> Result<Self, PolicyError> {
        let own = Policy::of(&weights).config::<Versus>(&VersusConfig::default())?;
        Ok(Self::new(weights, own.harness()))
    }

    fn new(weights: Weights, harness: Harness) -> Self {
        let memory = vec![0.0; weights.network().memory()];
        Self { weights, harness, memory, dice: Stream::default(), action: Action::Discrete(0) }
    }

    pub fn footprint(&self, setup: &Setup) -> usize {
        size_of::<Self>() + size_of_val(&self.memory[..]) + self.harness.footprint(setup)
    }

    /// Whether it is shown the true bullets.
    pub fn cheats(&self) -> bool {
        self.harness.observer.as_ref().is_some_and(|observer| observer.kind() == ObservationKind::Oracle)
    }

    /// `new_round` is the round's key, on its first turn.
    pub fn decide(
        &mut self,
        percept: &Percept,
        true_bullets: impl Iterator<Item = Flight>,
        new_round: Option<Key>,
    ) -> Command {
        if let Some(key) = new_round {
            self.harness.start_round(&percept.setup, key);
            self.dice = key.stream(Purpose::Agent);
        }
        self.harness.see(percept);
        if self.harness.begins_step(percept) {
            let policy = Policy::of(&self.weights);
            let mut observation = vec![0.0; policy.inputs()];
            self.harness.write(percept, true_bullets, &mut observation);
            self.action = policy.step(&observation, &mut self.memory, &mut self.dice);
        }
        let drive = self.harness.act(percept, self.action);
        self.harness.fire(percept, drive)
    }
}
