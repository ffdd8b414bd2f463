//! `sidestep describe`: how guns aim and dodgers move, in words.

use anyhow::{bail, ensure};
use serde::Serialize;
use sidestep_agents::dodgers::generated::DodgerRecipe;
use sidestep_agents::league::{League, MAX_BATTLES, Suite};
use sidestep_agents::seat::{Body, Files, Player, Role, label};
use sidestep_agents::versus::Versus;
use sidestep_agents::{Family, GameName, Registry, for_game};
use sidestep_core::config::{KeyInfo, Settings, Spec};
use sidestep_core::duel::family::TRAINING_SEEDS;
use sidestep_core::duel::shooters::generated::Recipe;
use sidestep_core::duel::{Duel, NamedGun};
use sidestep_core::weights::Policies;
use sidestep_eval::{league, output};

const NO_ARENA: &str = "the arena's shooters have no descriptions; allowed: the games duel, gun and versus";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sidestep describe generated:seed=7 knn
  sidestep describe --game gun generated:seed=7
  sidestep describe --suite unseen --battles 10")]
pub struct Args {
    /// Shooters as `eval --shooters` takes them, such as generated:seed=7
    #[arg(value_name = "SHOOTER", required_unless_present = "suite", conflicts_with = "suite")]
    #[arg(value_delimiter = ',')]
    shooters: Vec<String>,
    /// The game that they are opponents in: guns in `duel`, dodgers in `gun`, and DODGER+GUN in `versus`
    /// [default: the suite's, or else duel]
    #[arg(long, value_name = "GAME")]
    game: Option<GameName>,
    /// Describe the generated opponent of each battle that `eval` plays of this suite
    #[arg(long, value_name = "NAME|FILE")]
    suite: Option<String>,
    /// How many of those battles [default: the suite's]
    #[arg(long, value_name = "N", conflicts_with = "shooters")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_BATTLES)))]
    battles: Option<u32>,
    /// The seed that `eval` was given [default: the suite's]
    #[arg(long, value_name = "S", conflicts_with = "shooters")]
    seed: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Descriptions {
    shooters: Vec<Description>,
}

#[derive(Serialize)]
struct Description {
    shooter: String,
    role: Family,
    #[serde(flatten)]
    met: Option<Meeting>,
    #[serde(flatten)]
    generated: Option<Generated>,
    description: Vec<String>,
}

/// Where in a suite an opponent is met.
#[derive(Serialize)]
struct Meeting {
    variant: String,
    battle: u32,
}

#[derive(Serialize)]
struct Generated {
    seed: u64,
    kind: &'static str,
    set: &'static str,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let shooters = match &self.suite {
            Some(suite) => self.met_in(suite)?,
            None => self.named()?,
        };
        if self.json {
            return output::print_json(&Descriptions { shooters });
        }
        output::print(shooters.iter().map(Description::text).collect::<Vec<_>>().join("\n\n"))
    }

    fn named(&self) -> anyhow::Result<Vec<Description>> {
        let role = match self.game.unwrap_or_default() {
            GameName::Duel => Role::Gun,
            GameName::Gun => Role::Body,
            GameName::Versus => Role::Robot,
            GameName::Arena => bail!(NO_ARENA),
        };
        let describe_halves = |text: &str| -> anyhow::Result<Vec<_>> {
            let player = if role == Role::Robot { Spec::split_label(text).1 } else { text };
            role.halves(player, Files::Closed)
                .into_iter()
                .map(|(role, half)| Description::named(role, half))
                .collect()
        };
        let pieces = self.shooters.iter().map(String::as_str).filter(|piece| !piece.trim().is_empty());
        let mut described = Vec::new();
        for player in Spec::split_list(pieces, |text| describe_halves(text).is_ok()) {
            described.extend(describe_halves(&player)?);
        }
        Ok(described)
    }

    fn met_in(&self, name: &str) -> anyhow::Result<Vec<Description>> {
        let suite = league::suite(name)?;
        let met = match self.game.or(suite.game).unwrap_or_default() {
            GameName::Arena => bail!(NO_ARENA),
            game => for_game!(game, G => self.met::<G>(&suite)),
        }?;
        ensure!(
            !met.is_empty(),
            "the suite `{name}` has no generated gun or dodger; allowed: one that has, such as unseen"
        );
        Ok(met)
    }

    /// The generated opponents in the battles of `suite`, each under the spec that plays it again.
    fn met<G: Registry>(&self, suite: &Suite) -> anyhow::Result<Vec<Description>> {
        let (battles, seed) = (self.battles.unwrap_or(suite.battles()), self.seed.unwrap_or(suite.seed()));
        let league = League::<G>::of_suite(suite, &Settings::default(), battles, seed)?;
        let mut met = Vec::new();
        for fixture in league.fixtures() {
            let found = (0..battles).map(|battle| (battle, fixture.generated_in(battle)));
            for (battle, halves) in found.take_while(|(_, halves)| !halves.is_empty()) {
                for half in halves {
                    let described = match half.role {
                        Family::Dodger => Description::of_dodger(half.spec(), &DodgerRecipe::of(half.seed)),
                        Family::Gun => Description::of_gun(half.spec(), &Recipe::of(half.seed)),
                    };
                    let meeting = Meeting { variant: fixture.variant.clone(), battle };
                    met.push(Description { met: Some(meeting), ..described });
                }
            }
        }
        Ok(met)
    }
}

impl Description {
    /// That of the gun or the dodger of `text`.
    fn named(role: Role, text: &str) -> anyhow::Result<Self> {
        match role {
            Role::Gun => {
                let gun = NamedGun::named(text)?;
                let plain = || built_in(gun.gun().about(), gun.gun().options(), &gun.options());
                Ok(match gun.recipe() {
                    Some(recipe) => Self::of_gun(gun.name(), &recipe),
                    None => Self::new(gun.name(), Family::Gun, None, plain()),
                })
            }
            Role::Body => {
                let (name, player) = label(text, Files::Closed);
                let body = Body::named(player, &Policies::default()).map_err(anyhow::Error::msg)?;
                if let (Some(recipe), _) = body.robot().recipes() {
                    return Ok(Self::of_dodger(name, recipe));
                }
                let spec: Spec = player.parse()?;
                let mut known = Duel::roster().into_iter().chain(Versus::roster());
                let Some(info) = known.find(|info| info.name == spec.name) else {
                    bail!("`{name}` has no description; allowed: a scripted dodger");
                };
                Ok(Self::new(name, Family::Dodger, None, built_in(info.about, info.options, &spec.options)))
            }
            Role::Robot => bail!("`{text}` has no halves to describe; allowed: DODGER+GUN"),
        }
    }

    fn of_gun(name: String, recipe: &Recipe) -> Self {
        Self::new(
            name,
            Family::Gun,
            Some(Generated::new(recipe.seed(), recipe.kind().name())),
            recipe.description(),
        )
    }

    fn of_dodger(name: String, recipe: &DodgerRecipe) -> Self {
        Self::new(
            name,
            Family::Dodger,
            Some(Generated::new(recipe.seed(), recipe.kind().name())),
            recipe.description(),
        )
    }

    fn new(shooter: String, role: Family, generated: Option<Generated>, description: Vec<String>) -> Self {
        Self { shooter, role, met: None, generated, description }
    }

    fn text(&self) -> String {
        // People count from 1, as the replays do.
        let met = self.met.as_ref().map(|met| format!("Battle {} of {}: ", met.battle + 1, met.variant));
        let generated =
            self.generated.as_ref().map(|Generated { kind, set, .. }| format!(" ({kind}, {set} set)"));
        let heading = [met, Some(self.shooter.clone()), generated].into_iter().flatten().collect::<String>();
        format!("{heading}\n  {}", self.description.join("\n  "))
    }
}

impl Generated {
    fn new(seed: u64, kind: &'static str) -> Self {
        Self { seed, kind, set: if TRAINING_SEEDS.contains(&seed) { "training" } else { "test" } }
    }
}

/// What `sidestep list` says `about` a player, with the values that its `options` were `given`.
fn built_in(about: &str, options: Vec<KeyInfo>, given: &Settings) -> Vec<String> {
    let options = options.into_iter().map(|option| {
        let value = given.get(option.name).unwrap_or(&option.default);
        let shown = if value.is_null() { "none".into() } else { value.to_string().replace('"', "") };
        format!("{} = {shown}: {}", option.name, option.about)
    });
    [about.to_owned()].into_iter().chain(options).collect()
}
