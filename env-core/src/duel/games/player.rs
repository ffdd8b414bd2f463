//! Who sits in a seat: a body and a gun, each of them scripted or outside.

use crate::Aim;
use crate::duel::shooters::{Gunner, Mover};
use crate::duel::{Command, DODGER, Drive, DuelConfig, Movement, Percept, Percepts};
use crate::lanes::{Each, LaneSet, Lanes, One, Real};
use crate::random::{Key, Purpose};

/// Answers one seat's percepts with its commands, in each lane. The batch, the league and the real engine all seat it.
///
/// A half that is *outside* is played by whoever holds the player: a policy, a handcrafted dodger or a Python
/// callable. Its drive is passed to [`act`](Self::act), and its aim to [`hand_aim`](Self::hand_aim) just before.
#[derive(Clone, Debug, Default)]
pub struct Player<L: Lanes = One> {
    /// The script that drives, unless the body is outside.
    pub(crate) body: Box<Each<Option<Mover>, L>>,
    /// The lanes that have one, and those in which it does more than stand still.
    pub(crate) scripted: LaneSet,
    pub(crate) roaming: LaneSet,
    /// It has none unless a lane has had a gun.
    pub(crate) gunner: Option<Box<Gunner<L>>>,
    /// The lanes in which that fires. The others hold their fire.
    pub(crate) armed: LaneSet,
    /// Those in which it plays lane by lane.
    pub(crate) thinking: LaneSet,
}

impl Player {
    /// A player with these halves.
    pub(crate) fn of(body: Option<Mover>, gunner: Option<Box<Gunner>>) -> Self {
        let mut player = Self { gunner, ..Self::default() };
        player.seat(body);
        player
    }

    /// Starts the round `key` in `seat`, with the halves that `config` gives to that seat. At round 0
    /// it forgets all.
    ///
    /// | Seat | Body | Gun |
    /// |---|---|---|
    /// | [`DODGER`] | Outside | `dodger_gun` |
    /// | [`SHOOTER`](crate::duel::SHOOTER) | `shooter_movement` | `shooter`, which may be outside |
    pub fn start_round(&mut self, seat: usize, config: &DuelConfig, key: Key) {
        let (movement, gun, purpose) = if seat == DODGER {
            (None, config.dodger_gun.map(Into::into), Purpose::DodgerGun)
        } else {
            (Some(config.movement_in(key)), Some(config.gun_in(key)), Purpose::Shooter)
        };
        let body = movement.map(|movement| {
            let mut mover = self.body.take().unwrap_or_default();
            mover.start_round(movement, key);
            mover
        });
        self.gunner = gun.map(|gun| {
            let mut gunner = self.gunner.take().filter(|_| self.armed.any()).unwrap_or_default();
            let gun = config.seeded(gun, key, purpose);
            gunner.start_round(gun, &config.setup_in(key), config.power, key, purpose);
            gunner
        });
        self.seat(body);
    }

    /// Tells an outside gun where to aim in the coming decision. Any other gun takes no notice.
    pub fn hand_aim(&mut self, aim: Aim) {
        self.gunner.iter_mut().for_each(|gunner| gunner.hand_aim(aim));
    }

    /// As [`act`](Self::act), for a single environment.
    pub fn decide(&mut self, percept: &Percept, outside: Drive) -> Command {
        let mut command = Command::default();
        self.act(&percept.into(), &outside, One::ALL, &mut command);
        command
    }

    /// Who fires its gun, if it has one.
    pub fn gunner(&self) -> Option<&Gunner> {
        self.gunner.as_deref().filter(|_| self.armed.any())
    }

    /// Seats `body` beside its gunner, and notes which kind each is.
    fn seat(&mut self, body: Option<Mover>) {
        self.armed = self.gunner.is_some().into();
        self.thinking = self.gunner.as_ref().map_or(LaneSet::NONE, |gunner| gunner.reads_whole());
        self.scripted = body.is_some().into();
        self.roaming = body.as_ref().is_some_and(|mover| mover.movement != Movement::Still).into();
        **self.body = body;
    }
}

impl<L: Lanes> Player<L> {
    /// Fills in `command` for the turn after `percepts`, in the lanes `on`. `outside` is the drive of a body that is outside.
    #[inline(always)]
    pub fn act(
        &mut self,
        percepts: &Percepts<'_, L>,
        outside: &Drive<L::Double>,
        on: LaneSet,
        command: &mut Command<L::Double>,
    ) {
        let (is_outside, zero) = ((L::ALL - self.scripted).into(), 0.0.into());
        command.drive.speed = L::Double::when(is_outside, outside.speed);
        command.drive.turn = L::Double::when(is_outside, outside.turn);
        (command.gun_turn, command.radar_turn, command.fire) = (zero, zero, zero);
        for lane in self.roaming & on {
            if let Some(mover) = &mut self.body[lane] {
                command.drive.set_lane(lane, mover.decide(percepts.whole(lane)));
            }
        }
        if let Some(gunner) = &mut self.gunner {
            gunner.act(percepts, command, self.armed & on);
        }
    }

    /// The lanes in which it needs its [whole percept](Percepts::whole).
    #[inline(always)]
    pub fn reads_whole(&self) -> LaneSet {
        self.roaming | self.thinking
    }

    /// The lanes in which it will fire again with `energy`.
    #[inline(always)]
    pub fn can_fire(&self, energy: L::Double) -> LaneSet {
        match &self.gunner {
            Some(gunner) => self.armed & gunner.can_fire(energy),
            None => LaneSet::NONE,
        }
    }

    /// The most shots that `energy` is good for in `lane`.
    pub(crate) fn shots_left(&self, lane: usize, energy: &L::Double) -> f64 {
        let gunner = self.gunner.as_ref().filter(|_| self.armed.has(lane));
        gunner.map_or(0.0, |gunner| gunner.shots_left(lane, energy.lane(lane)))
    }

    /// Trades all that it has in `lane` for that of a single environment.
    pub fn swap_lane(&mut self, lane: usize, one: &mut Player) {
        let Self { body, scripted, roaming, gunner, armed, thinking } = self;
        if armed.has(lane) || one.armed.any() {
            gunner.get_or_insert_default().swap_lane(lane, one.gunner.get_or_insert_default());
        }
        body.swap_lane(lane, &mut one.body);
        scripted.swap_lane(lane, &mut one.scripted);
        roaming.swap_lane(lane, &mut one.roaming);
        armed.swap_lane(lane, &mut one.armed);
        thinking.swap_lane(lane, &mut one.thinking);
    }
}
