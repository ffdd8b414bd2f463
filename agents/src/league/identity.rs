//! What a run is of, whatever it is called.
//!
//! A name is for people, and two policies may share one. An identity is a text that tells them
//! apart, so that a merge joins the parts of one run and never those of two.

use sha2::{Digest, Sha256};

use super::Leaderboard;

/// Begins the identity of an agent whose name was a default.
const UNNAMED: &str = "unnamed:";

/// An identity for whatever `bytes` are: `sha256:` and their digest.
pub fn digest(bytes: &[u8]) -> String {
    let digits: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{digits}")
}

impl Leaderboard {
    /// Gives all cells of `agent` an identity: any text that is equal for the same player, and
    /// differs for another. [`digest`] makes one from weights or code.
    ///
    /// [`merge`](Self::merge) takes results of one name, seed and identity for parts of one run.
    /// Those that differ in identity are separate runs, which are pooled under their name. The
    /// document lists identities under `identities`, and leaves that key out if there are none.
    /// [`League::play`](super::League::play) calls this for each [`Agent`](super::Agent) that has an identity.
    pub fn identify(&mut self, agent: &str, identity: &str) {
        for cell in self.cells.iter().filter(|cell| cell.agent == agent) {
            self.identities.insert((agent.into(), cell.run), identity.into());
        }
    }

    /// The same for an agent whose name nobody chose, such as a Python callable that is called
    /// `policy` by default. A merge never pools two of these: each gets a name of its own.
    pub fn identify_unnamed(&mut self, agent: &str, identity: &str) {
        self.identify(agent, &format!("{UNNAMED}{identity}"));
    }

    /// The identity of one run of `agent`, if it has one.
    pub fn identity(&self, agent: &str, run: u32) -> Option<&str> {
        self.identities.get(&(agent.into(), run)).map(String::as_str)
    }
}

/// A name of its own for the agent of `identity`, if `name` was only a default.
pub(super) fn own_name(name: &str, identity: &str) -> Option<String> {
    Some(format!("{}{}", default_name(name, identity), suffix(identity)?))
}

/// `name` without what [`own_name`] may have added.
pub(super) fn default_name<'a>(name: &'a str, identity: &str) -> &'a str {
    suffix(identity).and_then(|suffix| name.strip_suffix(&suffix)).unwrap_or(name)
}

fn suffix(identity: &str) -> Option<String> {
    let mark = digest(identity.strip_prefix(UNNAMED)?.as_bytes());
    Some(format!("-{}", &mark[mark.len() - 8..]))
}
