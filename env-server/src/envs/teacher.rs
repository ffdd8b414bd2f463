//! The teacher that a client asks for: by its name, or by the bytes of a policy.

use sidestep_agents::policy::Policy;
use sidestep_agents::seat::AgentKind;
use sidestep_agents::{Registry, Teacher};
use sidestep_core::weights::Policies;

use super::snapshot::checksum;
use crate::protocol::Refusal;

/// The array of `make` that holds a policy's file.
pub(super) const POLICY: &str = "teacher_policy";

/// The teacher of a session.
pub(super) struct SessionTeacher<G: Registry> {
    /// What a snapshot knows it by. That is a policy's contents, since a path may change, and so may
    /// what `learned` stands for.
    pub identity: String,
    /// As it is before it has seen anything.
    pub fresh: Teacher<G>,
    /// Its name, if it is built in.
    name: Option<String>,
}

impl<G: Registry> SessionTeacher<G> {
    /// The teacher whose `policy` was sent, or else the built-in one of that `name`, if there is either. A robot's
    /// halves may be among `policies`.
    pub fn new(
        name: Option<&str>,
        policy: Option<&[u8]>,
        policies: &Policies,
        learner: &G::Config,
    ) -> Result<Option<Self>, Refusal> {
        let (identity, kind) = match (name, policy) {
            (name, Some(file)) => {
                (of_file(file), AgentKind::policy(name.unwrap_or(POLICY), Policy::from_bytes(file))?)
            }
            (Some(path), None) if path.trim().to_lowercase().ends_with(".safetensors") => {
                return Err(Refusal::invalid(format!(
                    "the server opens no file, such as {path}; allowed: its bytes, as the array `{POLICY}`"
                )));
            }
            (Some(name), None) => match AgentKind::built_in(name, policies)? {
                AgentKind::Policy(policy) => (of_file(&policy.to_bytes()), AgentKind::Policy(policy)),
                kind => (name.into(), kind),
            },
            (None, None) => return Ok(None),
        };
        let name = name.filter(|_| policy.is_none()).map(Into::into);
        let fresh = Teacher::new(kind)?.suiting(learner)?;
        // A namesake may stand in for a shipped policy.
        let shipped = fresh.policy().filter(|_| name.is_some());
        let identity = shipped.map_or(identity, |policy| of_file(&policy.to_bytes()));
        Ok(Some(Self { identity, fresh, name }))
    }

    /// Becomes the shipped policy of this `identity`, if that has had its name. So a snapshot that was taught by the
    /// `learned` of an earlier release keeps that teacher.
    pub fn switch_to(&mut self, identity: &str) {
        let Some(name) = self.name.as_ref().filter(|_| identity != self.identity) else { return };
        let mut namesakes = Policy::namesakes::<G>(name).map(|(_, policy)| policy);
        let namesake = namesakes.find(|policy| of_file(&policy.to_bytes()) == identity);
        if let Some(Ok(fresh)) = namesake.map(|policy| Teacher::new(AgentKind::Policy(policy.into()))) {
            (self.identity, self.fresh) = (identity.into(), fresh);
        }
    }
}

/// The identity of the policy in `file`.
fn of_file(file: &[u8]) -> String {
    format!("policy {:08x}", u32::from_le_bytes(checksum(file)))
}
