//! The whole game, alike for both seats: to the death, and for Robocode's points.

mod config;
pub(crate) mod game;
mod play;
pub(crate) mod side;

use sidestep_core::Game;
use sidestep_core::config::{ConfigError, NamedPlayer, Settings};
use sidestep_core::duel::{ActionKind, Belief, Setup};
use sidestep_core::random::Key;
use sidestep_core::weights::Policies;

pub use config::{VersusConfig, VersusReward};
pub use game::Versus;

use crate::policy::Policy;
use crate::seat::{Named, Order, Player, Robot};
use crate::{AgentError, AgentInfo, Privileged, Registry};

/// The robots that `Versus-v0` draws from, and what each does.
const ROBOTS: [(&str, &str); 6] = [
    ("random+linear", "A beginner's robot. Any DODGER+GUN is one, and either half may be a policy's path."),
    ("gun-prediction+guess-factor", "Dodges the simple guns, and learns where to fire."),
    ("goto-surfer+virtual-guns", "A strong surfer with the strongest scripted gun."),
    ("rammer", "Drives at the enemy, and fires `circular`."),
    ("mirror", "Copies the enemy's moves through the middle of the field, and fires `guess-factor`."),
    (
        "shielder",
        "Stands and shoots down bullets that it can foresee. If it cannot, it is `random+guess-factor`.",
    ),
];
const CHAMPION: (&str, &str) =
    ("champion", "The strongest: `neural-surfer` with a gun of its own, and a shield.");
const ROBOT_NAMES: [&str; ROBOTS.len()] =
    [ROBOTS[0].0, ROBOTS[1].0, ROBOTS[2].0, ROBOTS[3].0, ROBOTS[4].0, ROBOTS[5].0];

impl Registry for Versus {
    type Handcrafted = Robot;

    fn roster() -> Vec<AgentInfo> {
        let all = ROBOTS.into_iter().chain([CHAMPION]);
        all.map(|(name, about)| AgentInfo { name, about, options: Vec::new() }).collect()
    }

    fn recruit(name: &str, _: &Settings) -> Option<Result<Robot, ConfigError>> {
        Self::handcrafted(name).ok().map(Ok)
    }

    fn handcrafted_among(agent: &str, policies: &Policies) -> Result<Robot, AgentError> {
        let named = Named::<Robot>::parse(agent, policies);
        let named =
            named.map_err(|fault| AgentError::Robot(format!("{fault}; allowed: {}", Robot::allowed())))?;
        Ok(named.novice().clone())
    }

    fn embody(policy: &Policy) -> Option<Robot> {
        Robot::of_policy(Policy::weights(&policy.to_bytes()).ok()?).ok()
    }

    fn can_teach(robot: &Robot, pupil: &Settings) -> Result<(), AgentError> {
        if robot.has_own_radar()
            && pupil.get("action").is_none_or(|action| action != ActionKind::Direct.name())
        {
            let cause =
                "the teacher's action is `direct`, and it would be blind with nobody to turn its radar";
            return Err(AgentError::Robot(format!("{cause}; allowed: a pupil with action=direct")));
        }
        Ok(())
    }

    fn dodger_footprint(robot: &Robot) -> usize {
        robot.footprint(&Setup::default())
    }
}

impl Privileged<Versus> for Robot {
    fn play(&mut self, game: &Versus, new_round: Option<Key>) -> Order {
        if let Some((last, is_decided)) =
            game.ending.as_deref().filter(|_| new_round.is_some_and(|key| key.round > 0))
        {
            self.end_round(last, *is_decided);
        }
        let percept = game.duel.game.percept_by_radar(0, self.has_own_radar());
        let command = self.decide(&percept, new_round);
        if self.has_own_radar() {
            Order::Controls(command)
        } else {
            Order::Direct { command, power: self.power() }
        }
    }

    fn belief(&self, game: &Versus) -> Option<Belief> {
        Self::belief(self, game.percept())
    }
}
