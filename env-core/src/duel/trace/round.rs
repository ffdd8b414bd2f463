//! What is done alike with a trace of either format.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::compare::Comparison;
use super::score::Scorer;
use super::{Frame, Notes, RobotView, TraceError, Verdict};
use crate::duel::{Belief, Percept, Setup};

/// One engine's format, by way of its header.
pub(super) trait Format: Serialize + DeserializeOwned {
    /// What goes into a turn.
    type Inputs: Clone + fmt::Debug + Serialize + DeserializeOwned;
    /// What comes of it.
    type Results: Clone + fmt::Debug + Serialize + DeserializeOwned;

    fn setup(&self) -> Setup;
    fn notes(&self) -> &Notes;
    /// Refuses a header that cannot be played from, or whose turns are not all there.
    fn check(&self, lines: &[Line<Self>]) -> Result<(), TraceError>;
    /// The robots as the round starts.
    fn robots(&self) -> [RobotView; 2];
    fn frame(results: &Self::Results, last: &Frame) -> Frame;
}

/// A format that holds all that is needed to play a round again.
pub(super) trait Playable: Format {
    /// The world that it is played in.
    type World;

    fn start(&self) -> Self::World;
    /// Plays one turn, and returns it as the engine would have written it.
    fn play(world: &mut Self::World, inputs: &Self::Inputs) -> Line<Self>;
    /// The percepts that the detector is scored on.
    fn tell(world: &Self::World, percepts: &mut [Percept; 2]);
}

/// One turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Line<F: Format> {
    pub turn: u32,
    #[serde(flatten)]
    pub inputs: F::Inputs,
    #[serde(flatten)]
    pub results: F::Results,
    /// What the dodger believed once it was told of this turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub belief: Option<Belief>,
    /// The same for the second robot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_belief: Option<Belief>,
}

#[derive(Clone, Debug)]
pub(super) struct Round<F: Format> {
    pub header: F,
    pub lines: Vec<Line<F>>,
}

impl<F: Format> Round<F> {
    /// Each line comes with its number in the file.
    pub fn parse(first: (usize, &str), turns: &[(usize, &str)]) -> Result<Self, TraceError> {
        let header: F = parse_line(first, false)?;
        let Setup { field, gun_cooling_rate, .. } = header.setup();
        let refuse =
            |key, value: f64, allowed| Err(TraceError::Header { key, value: value.to_string(), allowed });
        for (key, side) in [("width", field.x), ("height", field.y)] {
            if !(100.0..=100_000.0).contains(&side) {
                return refuse(key, side, "100 to 100000");
            }
        }
        if gun_cooling_rate <= 0.0 {
            return refuse("gun_cooling_rate", gun_cooling_rate, "a number above 0");
        }

        let mut lines = Vec::with_capacity(turns.len());
        for (expected, &(number, text)) in (1..).zip(turns) {
            let line: Line<F> = parse_line((number, text), expected == turns.len())?;
            if line.turn as usize != expected {
                return Err(TraceError::Order { line: number, found: line.turn, expected });
            }
            lines.push(line);
        }
        header.check(&lines)?;
        Ok(Self { header, lines })
    }

    pub fn verify(&self) -> Verdict
    where
        F: Playable,
    {
        let (mut world, mut comparison, mut scorer) =
            (self.header.start(), Comparison::default(), Scorer::default());
        let mut percepts = [(); 2].map(|()| Percept { setup: self.header.setup(), ..Percept::default() });
        let mut verdict = Verdict::default();
        for line in &self.lines {
            F::tell(&world, &mut percepts);
            scorer.hear(&percepts);
            let replayed = F::play(&mut world, &line.inputs);
            verdict.turns += 1;
            verdict.divergence = comparison
                .first_difference(line.turn, &line.inputs, &replayed.inputs)
                .or_else(|| comparison.first_difference(line.turn, &line.results, &replayed.results));
            if verdict.divergence.is_some() {
                break;
            }
        }
        if verdict.divergence.is_none() {
            F::tell(&world, &mut percepts);
            scorer.hear(&percepts);
        }
        Verdict { max_error: comparison.max_error, detector: scorer.score, ..verdict }
    }

    pub fn last_beliefs(&mut self) -> Option<[&mut Option<Belief>; 2]> {
        self.lines.last_mut().map(|line| [&mut line.belief, &mut line.second_belief])
    }

    pub fn frames(&self) -> Vec<Frame> {
        let mut frames = vec![Frame { robots: self.header.robots(), ..Frame::default() }];
        for (last, line) in self.lines.iter().enumerate() {
            frames.push(Frame {
                turn: line.turn,
                belief: line.belief.clone(),
                ..F::frame(&line.results, &frames[last])
            });
        }
        frames
    }
}

impl<F: Format> fmt::Display for Round<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.lines.iter().map(serde_json::to_string);
        std::iter::once(serde_json::to_string(&self.header))
            .chain(lines)
            .try_for_each(|line| writeln!(out, "{}", line.map_err(|_| fmt::Error)?))
    }
}

pub(super) fn parse_line<T: DeserializeOwned>(
    (line, text): (usize, &str),
    is_last: bool,
) -> Result<T, TraceError> {
    serde_json::from_str(text).map_err(|error| {
        if error.is_eof() && is_last {
            return TraceError::CutInLine(line);
        }
        // The parser saw one line alone, so the place that it names would mislead.
        let problem = error.to_string().replace(&format!(" at line 1 column {}", error.column()), "");
        TraceError::Line { line, column: error.column(), problem }
    })
}

/// Refuses any number of turns but the one that a header promises.
pub(super) fn check_length(found: usize, promised: usize) -> Result<(), TraceError> {
    match found.cmp(&promised) {
        std::cmp::Ordering::Less => Err(TraceError::CutShort { found, promised }),
        std::cmp::Ordering::Equal => Ok(()),
        std::cmp::Ordering::Greater => Err(TraceError::TooLong { found, promised }),
    }
}
