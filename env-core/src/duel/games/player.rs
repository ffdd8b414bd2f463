//! Who sits in a seat: a body and a gun.

use std::sync::Arc;

use super::{Candidate, Script};
use crate::Aim;
use crate::config::Spec;
use crate::duel::family::Seeds;
use crate::duel::rules::Flight;
use crate::duel::shooters::{Gunner, Mover, Tactician};
use crate::duel::{Belief, Command, Drive, Movement, NamedGun, Percept, Percepts, Power, Setup};
use crate::lanes::{Each, LaneSet, Lanes, One, Real};
use crate::random::{Key, Purpose};
use crate::weights::Weights;

/// Answers one seat's percepts with its commands, in each lane. Every game and the real engine seat it.
///
/// | Half | Is played by one of |
/// |---|---|
/// | Body | A [`Movement`], or the [`Script`] `S`, which may also be a whole robot |
/// | Gun | A [`Gunner`] with the config's power, or a [`Tactician`], which chooses its own |
///
/// A script and a gun may each be a policy. A half that has none of these is *outside*: whoever holds the player fills in
/// that part of the command before [`act`](Self::act), which leaves it as it is.
#[derive(Clone, Debug)]
pub struct Player<L: Lanes = One, S: Script = ()> {
    pub(super) mover: Box<Each<Option<Mover>, L>>,
    /// The lanes in which that does more than stand still.
    roaming: LaneSet,
    /// It has none unless a lane has had a gun.
    pub(super) gunner: Option<Box<Gunner<L>>>,
    /// The lanes in which that fires, and those of them in which it plays lane by lane.
    armed: LaneSet,
    pub(super) thinking: LaneSet,
    /// It has none in a game that is handed no scripts.
    pub(super) scripts: Option<Box<Each<Scripts<S>, L>>>,
    /// The lanes in which one of those is seated.
    scripted: LaneSet,
}

/// The halves that play lane by lane, each with its spec.
#[derive(Clone, Debug)]
pub(super) struct Scripts<S> {
    /// The key of their draws in this round.
    pub key: Key,
    pub body: Option<(Arc<str>, S)>,
    pub gun: Option<Box<(Arc<str>, Tactician)>>,
}

impl<S> Default for Scripts<S> {
    fn default() -> Self {
        Self { key: Key::default(), body: None, gun: None }
    }
}

impl<L: Lanes, S: Script> Default for Player<L, S> {
    fn default() -> Self {
        Self {
            mover: Box::default(),
            roaming: LaneSet::NONE,
            gunner: None,
            armed: LaneSet::NONE,
            thinking: LaneSet::NONE,
            scripts: None,
            scripted: LaneSet::NONE,
        }
    }
}

/// Each `start_` method starts the round `key` for some of its halves. A half that sits there already keeps what it has
/// learned, unless the battle is new.
impl<S: Script> Player<One, S> {
    pub(super) fn start_mover(&mut self, movement: Movement, key: Key) {
        let mut mover = self.mover.take().unwrap_or_default();
        mover.start_round(movement, key);
        self.seat_mover(Some(mover));
    }

    pub(super) fn start_gunner(
        &mut self,
        gun: Option<NamedGun>,
        setup: &Setup,
        powers: Power,
        key: Key,
        purpose: Purpose,
    ) {
        let gunner = gun.map(|gun| {
            let mut gunner = self.take_gunner().unwrap_or_default();
            gunner.start_round(gun, setup, powers, key, purpose);
            gunner
        });
        self.seat_gunner(gunner);
    }

    pub(super) fn start_scripts(
        &mut self,
        body: Option<Candidate<'_, S>>,
        gun: Option<Candidate<'_, Tactician>>,
        seeds: &Seeds,
        key: Key,
    ) {
        fn stay_or_enter<T: Clone>(
            seated: Option<(Arc<str>, T)>,
            (spec, novice): Candidate<'_, T>,
        ) -> (Arc<str>, T) {
            seated.filter(|seated| seated.0 == *spec).unwrap_or_else(|| (spec.clone(), novice.clone()))
        }
        let mut seated = if key.round == 0 { Scripts::default() } else { self.take_scripts() };
        // A policy that takes over the label of one like it is the same body, with new weights.
        if let Some(((old, script), (new, novice))) = seated.body.as_mut().zip(body)
            && old != new
            && Spec::split_label(new).0.is_some_and(|label| Spec::split_label(old).0 == Some(label))
            && script.take_weights(novice)
        {
            *old = new.clone();
        }
        let mut body = body.map(|body| stay_or_enter(seated.body, body));
        let mut gun = gun.map(|gun| stay_or_enter(seated.gun.map(|seated| *seated), gun));
        body.iter_mut().for_each(|(_, body)| body.draw(seeds, key));
        gun.iter_mut().for_each(|(_, gun)| gun.draw(seeds, key));
        self.seat_scripts(Scripts { key, body, gun: gun.map(Box::new) });
    }

    pub(super) fn seat_mover(&mut self, mover: Option<Mover>) {
        self.roaming = mover.as_ref().is_some_and(|mover| mover.movement != Movement::Still).into();
        **self.mover = mover;
    }

    pub(super) fn seat_gunner(&mut self, gunner: Option<Box<Gunner>>) {
        self.armed = gunner.is_some().into();
        self.thinking = gunner.as_ref().map_or(LaneSet::NONE, |gunner| gunner.reads_whole());
        self.gunner = gunner;
    }

    pub(super) fn seat_scripts(&mut self, scripts: Scripts<S>) {
        self.scripted = (scripts.body.is_some() || scripts.gun.is_some()).into();
        ***self.scripts.get_or_insert_default() = scripts;
    }

    pub(super) fn take_gunner(&mut self) -> Option<Box<Gunner>> {
        self.gunner.take().filter(|_| self.armed.any())
    }

    pub(super) fn take_scripts(&mut self) -> Scripts<S> {
        self.scripts.as_mut().map(|scripts| std::mem::take(&mut scripts[0])).unwrap_or_default()
    }

    /// Tells its halves the last percept of a round, as [`Script::end_round`].
    pub fn end_round(&mut self, percept: &Percept, is_decided: bool) {
        self.gunner.iter_mut().for_each(|gunner| gunner.end_round(percept, is_decided));
        if let Some(scripts) = &mut self.scripts {
            scripts.body.iter_mut().for_each(|body| body.1.end_round(percept, is_decided));
            scripts.gun.iter_mut().for_each(|gun| gun.1.gunner.end_round(percept, is_decided));
        }
    }

    /// Tells an outside gun where to aim in the coming decision. Any other gun takes no notice.
    pub fn hand_aim(&mut self, aim: Aim) {
        self.gunner.iter_mut().for_each(|gunner| gunner.hand_aim(aim));
    }

    /// As [`act`](Self::act), for a single environment in which an outside body does `drive`.
    pub fn decide(&mut self, percept: &Percept, drive: Drive) -> Command {
        let mut command = drive.into();
        self.act(&percept.into(), |_| std::iter::empty(), One::ALL, &mut command);
        command
    }

    /// Who fires its gun with the config's power, if anyone does.
    pub fn gunner(&self) -> Option<&Gunner> {
        self.gunner.as_deref().filter(|_| self.armed.any())
    }

    /// Its body or whole robot, if that is a script.
    pub fn script(&self) -> Option<&S> {
        self.scripts.as_ref()?.body.as_ref().map(|(_, script)| script)
    }

    /// What results call that script. Each seed that it has drawn follows its half, or else the label.
    pub(super) fn script_name(&self) -> Option<String> {
        let (spec, script) = self.scripts.as_ref()?.body.as_ref()?;
        let seeds =
            script.drawn_seeds().map(|seed| seed.map_or(String::new(), |seed| format!(":seed={seed}")));
        Some(match (Spec::split_label(spec).0, spec.split_once('+')) {
            (None, Some((body, gun))) => format!("{body}{}+{gun}{}", seeds[0], seeds[1]),
            (label, _) => format!("{}{}", label.unwrap_or(spec), seeds.concat()),
        })
    }

    /// What its script believed as it answered `percept`.
    pub fn belief(&self, percept: &Percept) -> Option<Belief> {
        self.script()?.belief(percept)
    }

    /// The policies that it plays by.
    pub(super) fn weights(&self) -> impl Iterator<Item = Weights> {
        let tactician = self.scripts.as_ref().and_then(|scripts| scripts.gun.as_ref());
        let gunners = self.gunner().into_iter().chain(tactician.map(|gun| &gun.1.gunner));
        gunners.filter_map(Gunner::weights).cloned().chain(self.script().into_iter().flat_map(S::weights))
    }
}

impl<L: Lanes, S: Script> Player<L, S> {
    /// Fills in its halves' parts of `command` for the turn after `percepts`, in the lanes `on`. A script is shown the
    /// `true_bullets` of its lane.
    #[inline(always)]
    pub fn act<Bullets: Iterator<Item = Flight>>(
        &mut self,
        percepts: &Percepts<'_, L>,
        true_bullets: impl Fn(usize) -> Bullets,
        on: LaneSet,
        command: &mut Command<L::Double>,
    ) {
        for lane in self.roaming & on {
            if let Some(mover) = &mut self.mover[lane] {
                command.drive.set_lane(lane, mover.decide(percepts.whole(lane)));
            }
        }
        if let Some(scripts) = &mut self.scripts {
            for lane in self.scripted & on {
                let own = scripts[lane].act(percepts.whole(lane), true_bullets(lane), command.lane(lane));
                command.set_lane(lane, own);
            }
        }
        if let Some(gunner) = &mut self.gunner {
            gunner.act(percepts, command, self.armed & on);
        }
    }

    /// The lanes in which it needs its [whole percept](Percepts::whole).
    #[inline(always)]
    pub fn reads_whole(&self) -> LaneSet {
        self.roaming | self.thinking | self.scripted
    }

    /// The lanes in which its [`gunner`](Self::gunner) will fire again with `energy`.
    #[inline(always)]
    pub fn can_fire(&self, energy: L::Double) -> LaneSet {
        match &self.gunner {
            Some(gunner) => self.armed & gunner.can_fire(energy),
            None => LaneSet::NONE,
        }
    }

    /// The most shots that `energy` is good for in `lane`.
    pub(super) fn shots_left(&self, lane: usize, energy: &L::Double) -> f64 {
        let gunner = self.gunner.as_ref().filter(|_| self.armed.has(lane));
        gunner.map_or(0.0, |gunner| gunner.shots_left(lane, energy.lane(lane)))
    }

    /// Trades all that it has in `lane` for that of a single environment.
    pub fn swap_lane(&mut self, lane: usize, one: &mut Player<One, S>) {
        let Self { mover, roaming, gunner, armed, thinking, scripts, scripted } = self;
        if armed.has(lane) || one.armed.any() {
            gunner.get_or_insert_default().swap_lane(lane, one.gunner.get_or_insert_default());
        }
        if scripts.is_some() || one.scripts.is_some() {
            scripts.get_or_insert_default().swap_lane(lane, one.scripts.get_or_insert_default());
        }
        mover.swap_lane(lane, &mut one.mover);
        roaming.swap_lane(lane, &mut one.roaming);
        armed.swap_lane(lane, &mut one.armed);
        thinking.swap_lane(lane, &mut one.thinking);
        scripted.swap_lane(lane, &mut one.scripted);
    }
}

impl<S: Script> Scripts<S> {
    #[inline(never)]
    fn act(
        &mut self,
        percept: &Percept,
        true_bullets: impl Iterator<Item = Flight>,
        mut command: Command,
    ) -> Command {
        let new_round = (percept.turn == 0).then_some(self.key);
        if let Some((_, body)) = &mut self.body {
            body.act(percept, true_bullets, new_round, &mut command);
        }
        self.gun.as_mut().map_or(command, |gun| gun.1.decide(percept, command.drive, new_round))
    }
}
