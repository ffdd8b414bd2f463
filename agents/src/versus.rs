//! Hands the game `versus` its robots, which are also its handcrafted agents.

use sidestep_core::Game;
use sidestep_core::config::{Any, ConfigError, List, NamedPlayer, Optional};
use sidestep_core::duel::games::{self, Candidate, Lineup, Order, Script, VersusKeys};
use sidestep_core::duel::shooters::Tactician;
use sidestep_core::duel::{ActionKind, Belief, Setup};
use sidestep_core::random::Key;
use sidestep_core::weights::Policies;

use crate::policy::Policy;
use crate::robots::Robot;
use crate::seat::{Body, Honest, Named, Player, Role};
use crate::{AgentError, AgentInfo, Privileged, Registry};

/// The whole game, against any robot.
pub type Versus = games::Versus<VersusConfig>;

/// The robots that `Versus-v0` draws from, and what each does.
const ROBOTS: [(&str, &str); 6] = [
    ("random+linear", "A beginner's robot. Any DODGER+GUN is one, and either half may be a policy's path."),
    ("gun-prediction+guess-factor", "Dodges the simple guns, and learns where to fire."),
    ("goto-surfer+virtual-guns", "A strong surfer with the strongest scripted gun."),
    ("rammer", "Drives at the enemy, and fires `circular`."),
    ("mirror", "Copies the enemy's moves through the middle of the field, and fires `guess-factor`."),
    (
        "shielder",
        "Stands and shoots down bullets that it can predict. If it cannot, it is `random+guess-factor`.",
    ),
];
const CHAMPION: (&str, &str) =
    ("champion", "The strongest: `neural-surfer` with a gun of its own, and a shield.");
const ROBOT_NAMES: [&str; ROBOTS.len()] =
    [ROBOTS[0].0, ROBOTS[1].0, ROBOTS[2].0, ROBOTS[3].0, ROBOTS[4].0, ROBOTS[5].0];

sidestep_core::config! {
    /// The config of `versus`.
    pub struct VersusConfig {
        /// The other robot, or a list from which each battle draws one.
        opponent: List<Named<Robot>> = Named::built_in(ROBOT_NAMES), in Any;
        /// A dodger that drives for the learner, which then only fires.
        body: Option<Named<Body>> = None, in Optional(Honest);
        /// A gun that fires for the learner, which then only drives.
        gun: Option<Named<Tactician>> = None, in Optional(Any);
        ..game: VersusKeys = VersusKeys::default();
    } checked by check
}

fn check(config: &VersusConfig) -> Result<(), ConfigError> {
    let seeds = config.game.seeds();
    config.opponents().chain(config.body()).try_for_each(|(_, robot)| robot.check_seeds(&seeds))?;
    config.gun().map_or(Ok(()), |(_, gun)| gun.check_seeds(&seeds))?;
    is_whole_if_direct(config)
}

/// A robot's own controls cannot be shared with a script.
fn is_whole_if_direct(config: &VersusConfig) -> Result<(), ConfigError> {
    let scripted = [("body", config.body.is_some()), ("gun", config.gun.is_some())];
    match scripted
        .into_iter()
        .find(|&(_, is_scripted)| is_scripted && config.game.action == ActionKind::Direct)
    {
        Some((half, _)) => Err(ConfigError::BadValue {
            key: "action".into(),
            value: format!("\"direct\" while a script plays the `{half}`"),
            allowed: format!("drive, orbit, or direct with {half}=none"),
        }),
        None => Ok(()),
    }
}

impl Lineup<VersusKeys> for VersusConfig {
    type Script = Robot;

    const OPPONENTS: &'static [&'static str] = &ROBOT_NAMES;

    fn game(&self) -> &VersusKeys {
        &self.game
    }

    fn opponents(&self) -> impl ExactSizeIterator<Item = Candidate<'_, Robot>> {
        self.opponent.iter().map(Named::candidate)
    }

    fn body(&self) -> Option<Candidate<'_, Robot>> {
        self.body.as_ref().map(Named::robot)
    }

    fn gun(&self) -> Option<Candidate<'_, Tactician>> {
        self.gun.as_ref().map(Named::candidate)
    }
}

impl Registry for Versus {
    type Handcrafted = Robot;

    fn roster() -> Vec<AgentInfo> {
        let all = ROBOTS.into_iter().chain([CHAMPION]);
        all.map(|(name, about)| AgentInfo {
            name,
            about,
            options: Vec::new(),
            adapts: Role::Robot.adapts(name),
        })
        .collect()
    }

    fn handcrafted_among(agent: &str, policies: &Policies) -> Result<Robot, AgentError> {
        let named = Named::<Robot>::parse(agent, policies);
        let named =
            named.map_err(|fault| AgentError::Robot(format!("{fault}; allowed: {}", Robot::allowed())))?;
        Ok(named.novice().clone())
    }

    fn embody(policy: &Policy) -> Option<Robot> {
        Robot::whole_of(Policy::weights(&policy.to_bytes()).ok()?).ok()
    }

    fn can_teach(robot: &Robot, learner: &VersusConfig) -> Result<(), AgentError> {
        if robot.has_own_radar() && learner.game.action != ActionKind::Direct {
            let cause =
                "the teacher's action is `direct`, and it would be blind with nobody to turn its radar";
            return Err(AgentError::Robot(format!("{cause}; allowed: a learner with action=direct")));
        }
        Ok(())
    }

    fn policies_of(robot: &Robot) -> Policies {
        robot.weights().into_iter().collect()
    }

    fn dodger_footprint(robot: &Robot) -> usize {
        robot.footprint(&Setup::default())
    }
}

impl Privileged<Versus> for Robot {
    fn play(&mut self, game: &Versus, new_round: Option<Key>) -> Order {
        if let Some((last, is_decided)) =
            game.last_ending().filter(|_| new_round.is_some_and(|key| key.round > 0))
        {
            self.end_round(last, *is_decided);
        }
        let percept = game.as_match().referee.percept_by_radar(0, self.has_own_radar());
        let command = self.decide(&percept, new_round);
        if self.has_own_radar() {
            Order::Controls(command)
        } else {
            Order::Direct { command, power: self.power() }
        }
    }

    fn belief(&self, game: &Versus) -> Option<Belief> {
        Script::belief(self, game.percept())
    }
}
