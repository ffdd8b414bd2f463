//! The duel from the shooter's seat. A step is one shot: the learner aims, and a script swings and fires.

mod config;
pub(crate) mod game;

use sidestep_core::Game;
use sidestep_core::config::{ConfigError, Settings, Spec};
use sidestep_core::duel::{Belief, Drive, GunName, Gunsight, NamedGun, Setup};
use sidestep_core::random::Key;
use sidestep_core::weights::Policies;

pub use config::{GunConfig, GunReward};
pub use game::GunGame;

use crate::Observe;
use crate::seat::{Order, Player, Tactician};
use crate::{AgentInfo, Privileged, Registry};

/// The scripted guns are this game's handcrafted agents.
impl Registry for GunGame {
    type Handcrafted = Tactician;

    fn roster() -> Vec<AgentInfo> {
        let info = |gun: &GunName| AgentInfo { name: gun.name(), about: gun.about(), options: gun.options() };
        GunName::ALL.iter().map(info).collect()
    }

    fn recruit(name: &str, options: &Settings) -> Option<Result<Tactician, ConfigError>> {
        let spec = Spec { options: options.clone(), ..Spec::plain(name.parse::<GunName>().ok()?.name()) }
            .to_string();
        Some(
            NamedGun::named(&spec)
                .map(|_| Tactician::named(&spec, &Policies::default()).expect("it names a gun")),
        )
    }

    fn observer(config: &GunConfig) -> Option<Observe<Self>> {
        let (mut sight, powers, frame_skip) = (Gunsight::default(), config.power, config.schedule.frame_skip);
        Some(Box::new(move |game, new_round| {
            if let Some(key) = new_round {
                sight.start_round(powers, frame_skip, key);
            }
            sight.see(game.percept());
            if sight.is_aiming() {
                sight.begin_step(0);
            }
        }))
    }

    fn dodger_footprint(gun: &Tactician) -> usize {
        gun.footprint(&Setup::default())
    }
}

/// It fires with the config's `power`, as it does in the duel.
impl Privileged<GunGame> for Tactician {
    fn play(&mut self, game: &GunGame, new_round: Option<Key>) -> Order {
        let percept = game.percept();
        if let Some(key) = new_round {
            self.start_gun(&percept.setup, game.sight.powers(), key);
        }
        let command = self.gunner.decide(percept, Drive::default());
        Order::Direct { command, power: self.gunner.power() }
    }

    fn belief(&self, _: &GunGame) -> Option<Belief> {
        None
    }
}
