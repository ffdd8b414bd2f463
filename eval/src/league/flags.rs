//! The flags that say which league is played, and where its result goes.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use sidestep_agents::Registry;
use sidestep_agents::league::{League, NamedAgent, Side, Suite, opponent_key};
use sidestep_agents::record::{Pick, Recording};
use sidestep_agents::seat::{Files, SpecParser};
use sidestep_agents::versus::Versus;
use sidestep_core::Game;
use sidestep_core::config::{Config, Settings, canonical};

use super::folder::{self, Report};
use super::replays::Rounds;
use crate::flags::{GameFlags, read_named, read_settings};
use crate::output;
use crate::tables::Medium;

/// Who plays whom, and how often.
#[derive(clap::Args)]
pub struct LeagueFlags {
    /// Names, names with options (surfer:flattener=off) or paths of .safetensors policies, and in
    /// `versus` DODGER+GUN; LABEL=AGENT renames one, and policies with one label are pooled as training
    /// seeds [default: all that `sidestep list` shows]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub agents: Vec<String>,
    /// The shooters that each agent meets: names, names with options (knn:neighbours=8) or paths of guns'
    /// policies; LABEL=SHOOTER renames one. In `gun` they are dodgers, and in `versus` robots [default: the
    /// config's, but in `versus` the agents themselves]
    #[arg(long, visible_alias = "opponents", value_name = "X,Y", value_delimiter = ',')]
    pub shooters: Vec<String>,
    /// Battles of each agent against each shooter [default: the suite's, or else 4]
    #[arg(long, value_name = "N")]
    pub battles: Option<u32>,
    /// Fixes every start and every random draw [default: the suite's, or else 0]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Play each variant of a suite: five-guns, ladder, full-duel, unseen, unseen-duel, unseen-frozen,
    /// unseen-dodgers or a TOML file
    #[arg(long, value_name = "NAME|FILE")]
    pub suite: Option<String>,
    /// Whom to rank: agents, or shooters by how badly the agents do against them
    #[arg(long, value_name = "WHOM", default_value_t)]
    pub rank: Side,
    /// The game and its config.
    #[command(flatten)]
    pub game: GameFlags,
}

impl LeagueFlags {
    /// The league that the flags describe.
    pub fn league<G: Registry>(&self) -> anyhow::Result<League<G>> {
        let mut settings = self.game.settings()?;
        let key = opponent_key(&G::Config::default().settings());
        if !self.shooters.is_empty() {
            let typed = Settings::default().and(key, filled(&self.shooters.join(",")).collect::<Vec<_>>());
            settings.extend(&read_named(&typed, Path::new(""))?);
        }
        if G::NAME == Versus::NAME && settings.get(key).is_none() && self.suite.is_none() {
            settings.extend(&read_named(&Settings::default().and(key, self.agents::<G>()?), Path::new(""))?);
        }
        let suite = self.suite.as_deref().map(suite).transpose()?.unwrap_or_default();
        let (battles, seed) = (self.battles.unwrap_or(suite.battles()), self.seed.unwrap_or(suite.seed()));
        Ok(League::of_suite(&suite, &settings, battles, seed)?)
    }

    /// Each agent as it was typed. A robot is checked here, as it may be an opponent too.
    pub fn agents<G: Registry>(&self) -> anyhow::Result<Vec<String>> {
        let mut parser = SpecParser::from_here();
        let typed = if self.agents.is_empty() {
            NamedAgent::<G>::built_in().into_iter().map(Into::into).collect()
        } else {
            parser.split_agents::<G>(&self.agents)
        };
        for robot in typed.iter().filter(|_| G::NAME == Versus::NAME) {
            parser.agent::<G>(robot)?;
        }
        Ok(typed)
    }
}

fn filled(list: &str) -> impl Iterator<Item = &str> {
    Files::from_here().split_list(list).into_iter().map(str::trim).filter(|name| !name.is_empty())
}

/// The built-in suite of this name, or else that of the file.
pub fn suite(name: &str) -> anyhow::Result<Suite> {
    if let Some((_, suite)) = Suite::built_in().find(|(known, _)| *known == canonical(name, '-')) {
        return Ok(suite);
    }
    if !Path::new(name).exists() {
        let names: Vec<_> = Suite::built_in().map(|(name, _)| name).collect();
        bail!("unknown suite `{name}`; allowed: {}, or the path of a TOML file", names.join(", "));
    }
    Suite::from_settings(read_settings(name.as_ref())?).with_context(|| name.to_owned())
}

/// Which rounds are recorded, and where they go.
#[derive(clap::Args)]
pub struct RecordFlags {
    /// Save rounds of each pairing here, for `sidestep replay`; the page of --out links to their replays, and
    /// shows where on the waves each dodger is hit
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// The rounds to record
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        default_value = "first,last,worst",
        requires = "record"
    )]
    keep: Vec<Pick>,
}

impl RecordFlags {
    /// Whether any are.
    pub fn is_on(&self) -> bool {
        self.record.is_some()
    }

    /// Fails now if they could not be saved later.
    pub fn check(&self) -> anyhow::Result<()> {
        self.record.as_deref().map_or(Ok(()), folder::check)
    }

    /// Those of `recordings` that were asked for.
    pub fn keep(&self, mut recordings: Vec<Recording>) -> Rounds {
        recordings.retain(|recording| self.keep.contains(&recording.about.pick));
        Rounds { recordings, folder: self.record.clone() }
    }
}

/// Where a result goes.
#[derive(clap::Args)]
pub struct OutputFlags {
    /// Save the result here as JSON, CSV, Markdown and a web page; an earlier one moves to DIR/earlier
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Print the result as one JSON document
    #[arg(long)]
    pub json: bool,
}

impl OutputFlags {
    /// Fails now if the result could not be saved later, when the work would be lost.
    pub fn check(&self) -> anyhow::Result<()> {
        self.out.as_deref().map_or(Ok(()), folder::check)
    }

    /// Where finished battles are kept: the folder of `--out`, or else the user's cache.
    pub fn folder_for_battles(&self) -> PathBuf {
        let named = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let cache = named.unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"));
        self.out.clone().unwrap_or(cache.join("sidestep"))
    }

    /// Saves `report` if asked to, and prints it. Saving comes first, since printing can block or fail, and a
    /// failure of either does not stop the other.
    pub fn publish(&self, report: &impl Report) -> anyhow::Result<()> {
        self.save(report).and(self.print(report))
    }

    pub(super) fn save(&self, report: &impl Report) -> anyhow::Result<()> {
        self.out.as_deref().map_or(Ok(()), |out| folder::save(out, report)).and(report.save_elsewhere())
    }

    pub(super) fn print(&self, report: &impl Report) -> anyhow::Result<()> {
        if self.json {
            output::print_json(report.document())
        } else {
            output::print(report.markdown(Medium::Terminal))
        }
    }
}
