//! `sidestep describe`: how guns aim, in words.

use anyhow::ensure;
use serde::Serialize;
use sidestep_agents::league::{League, MAX_BATTLES};
use sidestep_core::config::{Settings, Spec};
use sidestep_core::duel::shooters::generated::{Recipe, TRAINING_SEEDS};
use sidestep_core::duel::{Duel, NamedGun};
use sidestep_eval::{league, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sidestep describe generated:seed=7 knn
  sidestep describe --suite unseen --battles 10")]
pub struct Args {
    /// Shooters as `eval --shooters` takes them, such as generated:seed=7
    #[arg(value_name = "SHOOTER", required_unless_present = "suite", conflicts_with = "suite")]
    #[arg(value_delimiter = ',')]
    shooters: Vec<String>,
    /// Describe the generated gun of each battle that `eval` plays of this suite
    #[arg(long, value_name = "NAME|FILE")]
    suite: Option<String>,
    /// How many of those battles [default: the suite's]
    #[arg(long, value_name = "N", conflicts_with = "shooters")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_BATTLES)))]
    battles: Option<u32>,
    /// The seed that `eval` was given
    #[arg(long, value_name = "S", default_value_t = 0, conflicts_with = "shooters")]
    seed: u64,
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
    #[serde(flatten)]
    met: Option<Meeting>,
    #[serde(flatten)]
    generated: Option<Generated>,
    description: Vec<String>,
}

/// Where in a suite a gun is met.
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
        let named = |text: &String| Ok(Description::of(&NamedGun::named(text)?));
        let pieces = self.shooters.iter().map(String::as_str).filter(|piece| !piece.trim().is_empty());
        let guns = Spec::split_list(pieces, |text| NamedGun::named(text).is_ok());
        let shooters = match &self.suite {
            Some(suite) => self.met_in(suite)?,
            None => guns.iter().map(named).collect::<anyhow::Result<_>>()?,
        };
        if self.json {
            return output::print_json(&Descriptions { shooters });
        }
        output::print(shooters.iter().map(Description::text).collect::<Vec<_>>().join("\n\n"))
    }

    fn met_in(&self, name: &str) -> anyhow::Result<Vec<Description>> {
        let suite = league::suite(name)?;
        let battles = self.battles.unwrap_or(suite.battles());
        let league = League::<Duel>::of_suite(&suite, &Settings::default(), battles, self.seed)?;
        let mut met = Vec::new();
        for fixture in league.fixtures() {
            let guns = (0..battles).map(|battle| (battle, fixture.gun_in(battle)));
            for (battle, gun) in guns.take_while(|(_, gun)| gun.recipe().is_some()) {
                let meeting = Meeting { variant: fixture.variant.clone(), battle };
                met.push(Description { met: Some(meeting), ..Description::of(&gun) });
            }
        }
        ensure!(
            !met.is_empty(),
            "the suite `{name}` has no generated gun; allowed: one that has, such as unseen"
        );
        Ok(met)
    }
}

impl Description {
    fn of(gun: &NamedGun) -> Self {
        let recipe = gun.recipe();
        Self {
            shooter: gun.name(),
            met: None,
            generated: recipe.as_ref().map(Generated::of),
            description: recipe.map_or_else(|| built_in(gun), |recipe| recipe.description()),
        }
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
    fn of(recipe: &Recipe) -> Self {
        let set = if TRAINING_SEEDS.contains(&recipe.seed()) { "training" } else { "test" };
        Self { seed: recipe.seed(), kind: recipe.kind().name(), set }
    }
}

/// What `sidestep list` says of the gun, with the values that its options have here.
fn built_in(gun: &NamedGun) -> Vec<String> {
    let given = gun.options();
    let options = gun.gun().options().into_iter().map(|option| {
        let value = given.get(option.name).unwrap_or(&option.default);
        let shown = if value.is_null() { "none".into() } else { value.to_string().replace('"', "") };
        format!("{} = {shown}: {}", option.name, option.about)
    });
    [gun.gun().about().to_owned()].into_iter().chain(options).collect()
}
