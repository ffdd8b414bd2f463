//! Hands the game `gun` its dodgers, and makes the scripted guns its handcrafted agents.

use sidestep_core::Game;
use sidestep_core::config::{Any, ConfigError, List, Spec};
use sidestep_core::duel::games::{self, Candidate, GunKeys, Lineup, Order};
use sidestep_core::duel::shooters::Tactician;
use sidestep_core::duel::{Belief, Drive, GunName, Gunsight, Setup};
use sidestep_core::random::Key;
use sidestep_core::weights::Policies;

use crate::registry::look_up;
use crate::robots::Robot;
use crate::seat::{Body, Named};
use crate::{AgentError, AgentInfo, Observe, Privileged, Registry};

/// The duel from the shooter's seat, against any dodger.
pub type GunGame = games::GunGame<GunConfig>;

/// The dodgers that `Gun-v0` draws from.
const DODGERS: [&str; 5] = ["still", "random", "gun-prediction", "surfer", "goto-surfer"];

sidestep_core::config! {
    /// The config of `gun`.
    pub struct GunConfig {
        /// Whom to fire at, or a list from which each battle draws one.
        dodger: List<Named<Body>> = Named::built_in(DODGERS), in Any;
        ..game: GunKeys = GunKeys::default();
    } checked by has_seeds_of_each_kind
}

fn has_seeds_of_each_kind(config: &GunConfig) -> Result<(), ConfigError> {
    config.opponents().try_for_each(|(_, dodger)| dodger.check_seeds(&config.game.seeds()))
}

impl Lineup<GunKeys> for GunConfig {
    type Script = Robot;

    const OPPONENTS: &'static [&'static str] = &DODGERS;

    fn game(&self) -> &GunKeys {
        &self.game
    }

    fn opponents(&self) -> impl ExactSizeIterator<Item = Candidate<'_, Robot>> {
        self.dodger.iter().map(Named::robot)
    }
}

impl Registry for GunGame {
    type Handcrafted = Tactician;

    fn roster() -> Vec<AgentInfo> {
        let info = |gun: &GunName| AgentInfo {
            name: gun.name(),
            about: gun.about(),
            options: gun.options(),
            adapts: gun.adapts(),
        };
        GunName::ALL.iter().map(info).collect()
    }

    fn handcrafted_among(spec: &str, policies: &Policies) -> Result<Tactician, AgentError> {
        look_up::<Self>(spec, |name, options| {
            let gun = Spec { options, ..Spec::plain(name.parse::<GunName>().ok()?.name()) };
            Some(Tactician::new(&gun.to_string(), policies))
        })
    }

    fn observer(config: &GunConfig) -> Option<Observe<Self>> {
        let (mut sight, powers, frame_skip) =
            (Gunsight::new(config.game.gunsight), config.game.power, config.game.schedule.frame_skip);
        Some(Box::new(move |game, new_round| {
            if let Some(key) = new_round {
                sight.start_round(&game.percept().setup, powers, frame_skip, key);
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
            self.start_gun(&percept.setup, game.powers(), key);
        }
        let command = self.gunner.decide(percept, Drive::default());
        Order::Direct { command, power: self.gunner.power() }
    }

    fn belief(&self, _: &GunGame) -> Option<Belief> {
        None
    }
}
