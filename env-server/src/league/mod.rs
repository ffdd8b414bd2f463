//! A session in which a client's policy, or its guns, play a league.
//!
//! Every battle of every fixture is a row of one batch, so the client is asked for all at once.

mod guns;
mod policy;
mod rows;

use sidestep_agents::league::{DEFAULT_BATTLES, League, MAX_BATTLES, Suite};
use sidestep_agents::{GameName, for_game};
use sidestep_core::config::{Any, Rule, Settings};
use sidestep_core::{Game, Inspect};

use self::guns::GunLeague;
use self::policy::PolicyLeague;
use crate::policies::{LISTING, Listing, POLICIES, Sent};
use crate::protocol::{Refusal, Request};
use crate::session::Opening;
use crate::spaces::CONFIG;

/// The name of a client's policy that is given none.
const POLICY: &str = "policy";

sidestep_core::config! {
    /// The keys of `league`.
    struct Entry {
        /// The game.
        game: GameName = GameName::default(), in Any;
        /// The game's config. Each of its shooters is met.
        config: Settings = Settings::default(), in CONFIG;
        /// Variants of the config, each of which is played.
        suite: Option<Settings> = None, in Rule("an object of a suite's keys", |_| true);
        /// The names among the config's `shooter` that are the client's own guns.
        guns: Vec<String> = Vec::new(), in Rule("a list of texts", |_| true);
        /// The built-in agent that dodges those guns, in place of the client.
        agent: Option<String> = None, in Rule("an agent's name", |_| true);
        /// The dodger's name on the leaderboard.
        name: Option<String> = None, in Rule(
            "a text of 1 to 1000 bytes",
            |name: &Option<String>| name.iter().all(|name| (1..=1000).contains(&name.trim().len())),
        );
        /// The battles against each shooter. Left out, they are the suite's.
        battles: u32 = DEFAULT_BATTLES, in 1..=MAX_BATTLES;
        /// Fixes every start and every random draw. Left out, it is the suite's.
        seed: u64 = 0, in 0..=u64::MAX;
        /// Whether the first, last and worst round of each cell are recorded.
        record: bool = false, in Any;
        /// The most threads to work on.
        threads: usize = 1024, in 1..=1024;
        /// The name and the length of each file in the array `policies`.
        policy_files: Listing = Vec::new(), in LISTING;
    }
}

/// Reads a `league`.
pub(crate) fn opening(request: &Request) -> Result<Opening, Refusal> {
    let mut entry: Entry = request.keys(&["policy", POLICIES])?;
    let sent = Sent::new(request, &entry.policy_files)?;
    if !request.has("battles") {
        entry.battles = entry.suite()?.battles();
    }
    if !request.has("seed") {
        entry.seed = entry.suite()?.seed();
    }
    let policy = request.array("policy").map(|file| file.bytes.clone());
    let has_guns = !entry.guns.is_empty();
    if !has_guns && (entry.agent.is_some() || policy.is_some()) {
        return Err(Refusal::invalid("`agent` and `policy` need `guns`, or the client has nothing to play"));
    }
    if has_guns && entry.game != GameName::Duel {
        return Err(Refusal::no_own_gun(entry.game));
    }

    let threads = entry.threads;
    let envs = entry.battles as usize * for_game!(entry.game, G => G::SHOOTERS.len());
    let open = move |lease| {
        let entry = Entry { config: entry.config.with_policies(&*sent.shelve()?), ..entry };
        if has_guns {
            GunLeague::open(&entry, policy.as_deref(), lease)
        } else {
            for_game!(entry.game, G => PolicyLeague::<G>::open(&entry, lease))
        }
    };
    Ok(Opening { threads, envs, open: Box::new(open) })
}

impl Entry {
    fn suite(&self) -> Result<Suite, Refusal> {
        let keys = self.suite.clone().map(|keys| keys.with_policies(self.config.policies()));
        Ok(keys.map(Suite::from_settings).transpose()?.unwrap_or_default())
    }

    /// The league of the suite, with `config` laid over it.
    fn league<G: Game>(&self, config: &Settings) -> Result<League<G>, Refusal> {
        Ok(League::of_suite(&self.suite()?, config, self.battles, self.seed)?)
    }

    /// What a policy is called.
    fn policy_name(&self) -> &str {
        self.name.as_deref().unwrap_or(POLICY)
    }
}
