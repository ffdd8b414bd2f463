//! The policies that a config names, as they travel beside it.
//!
//! The array `policies` holds their files one after another, and the header's `policy_files` the name and
//! the length of each.

use sidestep_agents::policy::Shelf;
use sidestep_agents::seat::{Files, spell_out};
use sidestep_core::config::{Rule, Settings};
use sidestep_core::weights::Policies;

use crate::protocol::{Array, Refusal, Reply, Request};

pub(crate) const POLICIES: &str = "policies";
/// Each file's name, for errors, and its length.
pub(crate) type Listing = Vec<(String, usize)>;
pub(crate) const LISTING: Rule<Listing> = Rule("a list of pairs of a name and a length", |_| true);

/// The files that came with a request, not yet read.
pub(crate) struct Sent(Vec<(String, Vec<u8>)>);

impl Sent {
    pub fn new(request: &Request, listing: &Listing) -> Result<Self, Refusal> {
        let mut bytes = request.array(POLICIES).map_or(&[][..], |array| &array.bytes);
        let cut =
            |(name, length): &(String, usize)| Some((name.clone(), bytes.split_off(..*length)?.to_vec()));
        let files: Option<_> = listing.iter().map(cut).collect();
        let misfit =
            || Refusal::invalid(format!("the lengths in `policy_files` must add up to that of `{POLICIES}`"));
        files.filter(|_| bytes.is_empty()).map(Self).ok_or_else(misfit)
    }

    /// Reads them.
    pub fn shelve(&self) -> Result<Shelf, Refusal> {
        let mut shelf = Shelf::default();
        for (name, file) in &self.0 {
            shelf.add(file).map_err(|problem| Refusal::invalid(format!("{name:.200}: {problem}")))?;
        }
        Ok(shelf)
    }
}

/// `config`, whose players may name the built-in policies and `policies`, but no file.
pub(crate) fn resolved(config: &Settings, policies: &Policies) -> Result<Settings, Refusal> {
    Ok(spell_out(&config.clone().with_policies(policies), Files::Closed)?)
}

/// `reply` with the files on `shelf`, if there are any. A client needs them to make the same configs again.
pub(crate) fn tell(reply: Reply, shelf: &Shelf) -> Reply {
    let (listing, files): (Vec<_>, Vec<_>) =
        shelf.files().map(|(digest, file)| ((digest, file.len()), file)).unzip();
    if files.is_empty() {
        return reply;
    }
    reply.and("policy_files", listing).with([Array::blob(POLICIES, files.concat())])
}
