//! Traces: a round as JSON Lines, in the format of either real engine's recorder.
//!
//! A [`Recorder`] or a [`Transcript`] writes that text, and a [`Trace`] is parsed from it. A trace can be
//! [verified](Trace::verify) against the rules, and shown as [`Frame`]s whatever its rule set.

mod classic;
mod compare;
mod frame;
mod recorder;
mod round;
mod score;
mod tank_royale;

use std::str::FromStr;

use serde_json::{Map, Value};

pub use classic::Transcript;
pub use compare::{Divergence, TOLERANCE};
pub use frame::{BulletView, Frame, RobotView};
pub use recorder::Recorder;
pub use score::DetectorScore;

use self::round::{Format, Round};
use super::{Belief, Rules, Setup};

/// The newest format that can be read, and the one that is written.
pub const FORMAT: u64 = 1;

/// What a header says beyond what the rules need, such as who played.
pub type Notes = Map<String, Value>;

/// One round, turn by turn.
#[derive(Clone, Debug)]
pub struct Trace {
    /// The rules and the field.
    pub setup: Setup,
    /// The rest of the header.
    pub notes: Notes,
    /// What the trace says of the start and of each turn, in terms that both rule sets share.
    pub frames: Vec<Frame>,
    /// For each of those frames, what the second robot believed, if that was recorded.
    pub second_beliefs: Vec<Option<Belief>>,
    round: AnyRound,
}

#[derive(Clone, Debug)]
enum AnyRound {
    Classic(Round<classic::Header>),
    TankRoyale(Round<tank_royale::Header>),
    Observed,
}

/// What came of replaying a trace.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    /// The turns replayed, up to and with the first that diverged.
    pub turns: u64,
    /// The largest difference between a number in the trace and the same in the replay.
    pub max_error: f64,
    /// The first field that differs by more than [`TOLERANCE`].
    pub divergence: Option<Divergence>,
    /// How well the shots of those turns were heard.
    pub detector: DetectorScore,
}

/// Why a text is no trace.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum TraceError {
    #[error(
        "not a trace of a duel; allowed: JSON Lines whose first line is a header with `format`, and with \
         `engine` (classic Robocode) or `\"rules\": \"tank-royale\"`"
    )]
    Foreign,
    #[error("the trace has format {0}; allowed: {FORMAT}. A newer format needs a newer Sidestep")]
    Format(Value),
    #[error("the header's `{key}` is {value}; allowed: {allowed}")]
    Header { key: &'static str, value: String, allowed: &'static str },
    #[error("line {line}, column {column}: {problem}")]
    Line { line: usize, column: usize, problem: String },
    #[error("line {line} holds turn {found}; allowed: turn {expected}, as turns count up from 1")]
    Order { line: usize, found: u32, expected: usize },
    #[error("the trace is cut off in the middle of line {0}")]
    CutInLine(usize),
    #[error("the trace is cut off after turn {found}: its header promises {promised} turns")]
    CutShort { found: usize, promised: usize },
    #[error("the trace is cut off after turn {0}: the round is not over")]
    Unfinished(usize),
    #[error("the trace has {found} turns; allowed: the {promised} that its header promises")]
    TooLong { found: usize, promised: usize },
}

impl Trace {
    fn new<F: Format>(round: Round<F>, wrap: fn(Round<F>) -> AnyRound) -> Self {
        let beliefs = round.lines.iter().map(|line| line.second_belief.clone());
        Self {
            setup: round.header.setup(),
            notes: round.header.notes().clone(),
            frames: round.frames(),
            second_beliefs: [None].into_iter().chain(beliefs).collect(),
            round: wrap(round),
        }
    }

    /// Whether it is a [`Transcript`], which has no commands.
    pub fn is_observed(&self) -> bool {
        matches!(self.round, AnyRound::Observed)
    }

    /// Plays the trace's commands from its header, through the step function that training uses and
    /// without ever resynchronising, and compares every field of every turn. Without commands, no turn is played.
    pub fn verify(&self) -> Verdict {
        match &self.round {
            AnyRound::Classic(round) => round.verify(),
            AnyRound::TankRoyale(round) => round.verify(),
            AnyRound::Observed => Verdict::default(),
        }
    }
}

impl FromStr for Trace {
    type Err = TraceError;

    /// Tells the two formats apart by the header. Blank lines and a byte-order mark are ignored.
    fn from_str(text: &str) -> Result<Self, TraceError> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
        let lines: Vec<_> = lines.filter(|(_, line)| !line.trim().is_empty()).collect();
        let (&first, turns) = lines.split_first().ok_or(TraceError::Foreign)?;
        let header: Notes = match round::parse_line(first, turns.is_empty()) {
            Err(TraceError::Line { .. }) => Err(TraceError::Foreign),
            header => header,
        }?;
        let rules = match header.get("rules") {
            Some(name) if name == Rules::TankRoyale.name() => Rules::TankRoyale,
            _ if header.contains_key("engine") => Rules::Classic,
            _ => return Err(TraceError::Foreign),
        };
        match header.get("format").ok_or(TraceError::Foreign)? {
            format if format != FORMAT => Err(TraceError::Format(format.clone())),
            _ if header.get(classic::Observed::KEY).is_some_and(|flag| flag == true) => {
                Ok(Self::new(Round::<classic::Observed>::parse(first, turns)?, |_| AnyRound::Observed))
            }
            _ if rules == Rules::Classic => Ok(Self::new(Round::parse(first, turns)?, AnyRound::Classic)),
            _ => Ok(Self::new(Round::parse(first, turns)?, AnyRound::TankRoyale)),
        }
    }
}
