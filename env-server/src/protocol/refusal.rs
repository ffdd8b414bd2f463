//! Why the server did not carry out a request.

use std::fmt::Display;

use serde::Serialize;
use sidestep_agents::league::LeagueError;
use sidestep_agents::{AgentError, GameName};
use sidestep_core::BatchError;
use sidestep_core::config::ConfigError;

/// Why a request was not carried out.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Refusal {
    pub kind: RefusalKind,
    pub message: String,
}

/// What a client can do about a [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RefusalKind {
    Invalid,
    Limit,
    ResetNeeded,
    Protocol,
    NoSession,
    Internal,
}

impl Refusal {
    /// A message quotes what was sent, which can be of any length. Its end says what is allowed.
    const LONGEST: usize = 2000;

    pub fn new(kind: RefusalKind, message: impl Display) -> Self {
        let mut message = message.to_string();
        if message.len() > Self::LONGEST {
            let kept = (Self::LONGEST - '…'.len_utf8()) / 2;
            let middle = message.floor_char_boundary(kept)..message.ceil_char_boundary(message.len() - kept);
            message.replace_range(middle, "…");
        }
        Self { kind, message }
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(RefusalKind::Invalid, message)
    }

    pub fn limit(message: impl Display) -> Self {
        Self::new(RefusalKind::Limit, message)
    }

    pub fn internal(message: impl Display) -> Self {
        Self::new(RefusalKind::Internal, message)
    }

    pub fn no_own_gun(game: GameName) -> Self {
        Self::invalid(format!("`game` cannot be {game} for one's own gun; allowed: duel"))
    }

    pub fn no_session() -> Self {
        let message = "`session` names no open session; one ends with `close`, its connection or its server";
        Self::new(RefusalKind::NoSession, message)
    }
}

impl From<ConfigError> for Refusal {
    fn from(error: ConfigError) -> Self {
        Self::invalid(error)
    }
}

impl From<AgentError> for Refusal {
    fn from(error: AgentError) -> Self {
        Self::invalid(error)
    }
}

impl From<LeagueError> for Refusal {
    fn from(error: LeagueError) -> Self {
        Self::invalid(error)
    }
}

impl From<BatchError> for Refusal {
    fn from(error: BatchError) -> Self {
        let needs_reset = matches!(error, BatchError::NeedsReset { .. });
        Self::new(if needs_reset { RefusalKind::ResetNeeded } else { RefusalKind::Invalid }, error)
    }
}
