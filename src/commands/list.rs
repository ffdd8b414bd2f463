//! `sidestep list`.

use serde::Serialize;
use serde_json::Value;
use sidestep_agents::league::{NamedAgent, Suite};
use sidestep_agents::policy::Policy;
use sidestep_agents::{AgentInfo, GameName, Registry, for_game};
use sidestep_core::ActionSpace;
use sidestep_core::arena::Weapon;
use sidestep_core::config::{Config, KeyInfo, Settings};
use sidestep_core::duel::GunName;
use sidestep_core::fields::Field;
use sidestep_eval::flags::GameFlags;
use sidestep_eval::{league, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameFlags,
    /// Show only this suite: its variants, and the keys of each
    #[arg(long, value_name = "NAME|FILE", conflicts_with_all = ["game", "config", "set"])]
    suite: Option<String>,
    /// Print JSON, which has every observation field with its bounds
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listing {
    game: &'static str,
    /// Those that `eval` plays unless it is told which.
    agents: Vec<&'static str>,
    other_policies: Vec<&'static str>,
    shooters: &'static [&'static str],
    agent_details: Vec<AgentInfo>,
    /// Only the duel's guns have any.
    shooter_details: Vec<AgentInfo>,
    suites: Vec<SuiteInfo>,
    config: Vec<KeyInfo>,
    /// The keys of each table in the arena's `weapons`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    weapon_keys: Vec<KeyInfo>,
    /// What `--config` and `--set` gave, with each map as its text.
    given: Settings,
    observation: Vec<Field>,
    /// How many choices there are, unless actions are continuous.
    actions: Option<u32>,
}

#[derive(Serialize)]
struct SuiteInfo {
    name: &'static str,
    about: String,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        if let Some(name) = &self.suite {
            let keys = league::suite(name)?.settings();
            return if self.json { output::print_json(&keys) } else { output::print(suite_text(&keys)) };
        }
        let listing = for_game!(self.game.game, G => self.listing::<G>())?;
        if self.json { output::print_json(&listing) } else { output::print(listing.sections().join("\n\n")) }
    }

    fn listing<G: Registry>(&self) -> anyhow::Result<Listing> {
        let given = self.game.settings()?;
        let config = G::Config::from_settings(&given)?;
        let agents = NamedAgent::<G>::built_in();
        let details = |&name: &&'static str| {
            let learned = AgentInfo {
                name,
                about: "The policy that comes with Sidestep.",
                options: Vec::new(),
                adapts: true,
            };
            G::roster().into_iter().find(|agent| agent.name == name).unwrap_or(learned)
        };
        let guns = GunName::ALL.iter().filter(|_| self.game.game == GameName::Duel);
        let guns = guns.map(|gun| AgentInfo {
            name: gun.name(),
            about: gun.about(),
            options: gun.options(),
            adapts: gun.adapts(),
        });
        let suites = Suite::built_in().filter(|(_, suite)| suite.game == Some(self.game.game));
        Ok(Listing {
            game: G::NAME,
            agent_details: agents.iter().map(details).collect(),
            other_policies: Policy::shipped_names(self.game.game)
                .filter(|name| !agents.contains(name))
                .collect(),
            agents,
            shooters: G::SHOOTERS,
            shooter_details: guns.collect(),
            suites: suites.map(|(name, suite)| SuiteInfo { name, about: suite.about }).collect(),
            config: G::Config::keys(),
            weapon_keys: if self.game.game == GameName::Arena { Weapon::keys() } else { Vec::new() },
            given,
            observation: G::fields(&config),
            actions: match G::action_space(&config) {
                ActionSpace::Discrete(choices) => Some(choices),
                ActionSpace::Continuous => None,
            },
        })
    }
}

impl Listing {
    fn sections(&self) -> Vec<String> {
        let described = |player: &AgentInfo| {
            let options = player.options.iter().map(|option| key(option, "    "));
            [entry(player.name, player.about)].into_iter().chain(options).collect::<Vec<_>>().join("\n")
        };
        let agents = self.agent_details.iter().map(described);
        let mut shooters: Vec<_> = self.shooter_details.iter().map(described).collect();
        if shooters.is_empty() {
            shooters.push(format!("  {}", self.shooters.join(", ")));
        }
        let observation = format!("Observation: {} floats", self.observation.len());
        [
            section("Agents (options go after a colon: AGENT:KEY=VALUE)", agents),
            section(
                "Other policies, which play only when named",
                [format!("  {}", self.other_policies.join(", "))],
            ),
            section("Shooters", shooters),
            section("Suites", self.suites.iter().map(|suite| entry(suite.name, &suite.about))),
            section("Config keys, with their defaults", self.config.iter().map(|info| key(info, "  "))),
            section("Keys of each of the weapons", self.weapon_keys.iter().map(|info| key(info, "  "))),
            section(&observation, field_lines(&self.observation)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// What a suite is for, the keys that its variants share, and those of each.
fn suite_text(suite: &Settings) -> String {
    let entries = |table: &Value| table.as_object().cloned().unwrap_or_default();
    let lines = |table: &Value| entries(table).into_iter().map(|(key, value)| format!("\n  {key} = {value}"));
    let part = |heading: &str, table: &Value| format!("{heading}{}", lines(table).collect::<String>());
    let suite = serde_json::json!(suite);
    let mut parts =
        vec![suite["about"].as_str().unwrap_or_default().into(), part("All variants", &suite["config"])];
    parts.extend(suite.get("battles").map(|battles| format!("Battles: {battles}")));
    parts.extend(suite.get("seed").map(|seed| format!("Seed: {seed}")));
    parts.extend(
        entries(&suite["variants"]).iter().map(|(name, keys)| part(&format!("Variant {name}"), keys)),
    );
    parts.join("\n\n").trim_start().into()
}

fn section(heading: &str, lines: impl IntoIterator<Item = String>) -> Option<String> {
    let lines: Vec<_> = lines.into_iter().collect();
    (!lines.is_empty()).then(|| format!("{heading}\n{}", lines.join("\n")))
}

fn entry(name: &str, about: &str) -> String {
    format!("  {name:14}  {about}")
}

fn key(KeyInfo { name, about, default, allowed }: &KeyInfo, indent: &str) -> String {
    let default = match default {
        Value::String(word) => word.clone(),
        Value::Null => "none".into(),
        other => other.to_string(),
    };
    format!("{indent}{name} = {default}\n{indent}    {about} Allowed: {allowed}.")
}

/// A line for each field with its index, and one for all the floats of an array.
fn field_lines(fields: &[Field]) -> Vec<String> {
    let array = |field: &Field| {
        field
            .name
            .rsplit_once('.')
            .filter(|(_, last)| last.parse::<usize>().is_ok())
            .map(|(name, _)| name.to_owned())
    };
    let mut start = 0;
    let line = |run: &[Field]| {
        let Field { name, low, high } = &run[0];
        let name = array(&run[0]).map_or(name.clone(), |array| format!("{array}.0 to .{}", run.len() - 1));
        start += run.len();
        format!("  {:4}  {name:40}{low} to {high}", start - run.len())
    };
    fields.chunk_by(|a, b| array(a).is_some() && array(a) == array(b)).map(line).collect()
}
