//! Digests of what the release did, kept in a table beside the test that plays them again.
//!
//! A line of a table is a digest and the words of its case. Whatever is digested is public behaviour,
//! reached by released names, so these tests build at the release too. `tests/compatibility/make.sh`
//! runs them there to write the tables. A table is never written from later code.

use std::fmt::Write;

use rayon::prelude::*;
use sidestep_core::Tally;
use sidestep_core::config::Settings;

/// Holds the path to which a table is written, in place of being checked.
const WRITE_TO: &str = "SIDESTEP_WRITE_PINS";

/// Settings from `KEY=VALUE` words.
pub fn settings(words: &str) -> Settings {
    let mut settings = Settings::default();
    words.split_whitespace().for_each(|word| settings.extend(&word.parse().unwrap()));
    settings
}

/// Plays every case, with vector instructions and without, and names those that `table` has otherwise.
pub fn check(table: &str, cases: &[String], play: impl Fn(&str) -> Digest + Sync) {
    for vectors in [true, false] {
        sidestep_core::allow_vector_instructions(vectors);
        let lines: Vec<_> = cases.par_iter().map(|case| format!("{:016x} {case}", play(case).0)).collect();
        if let Some(path) = std::env::var_os(WRITE_TO) {
            return std::fs::write(path, lines.join("\n") + "\n").unwrap();
        }
        assert_eq!(table.lines().count(), cases.len(), "the table has a line for each case");
        let mut differing = String::new();
        for (line, pinned) in lines.iter().zip(table.lines()).filter(|(line, pinned)| line != pinned) {
            writeln!(differing, "  released: {pinned}\n       now: {line}").unwrap();
        }
        assert!(differing.is_empty(), "with vector instructions = {vectors}, these differ:\n{differing}");
    }
}

/// A hash of 64 bits. It is defined here, since a library's may change between versions.
#[derive(Default)]
pub struct Digest(u64);

impl Digest {
    /// Each step can be undone, so a single word that differs always shows.
    pub fn word(&mut self, word: impl Into<u64>) {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        self.0 = (self.0 ^ word.into()).wrapping_add(1).wrapping_mul(ODD).rotate_left(29);
    }

    pub fn floats(&mut self, floats: impl IntoIterator<Item = impl Into<f64>>) {
        floats.into_iter().for_each(|float| self.word(float.into().to_bits()));
    }

    pub fn text(&mut self, text: &str) {
        text.bytes().for_each(|byte| self.word(byte));
    }

    pub fn tally(&mut self, tally: &Tally) {
        let Tally { rounds, turns, shots, hits, deaths, wall_hits, goals, forfeited_turns, .. } = *tally;
        for count in [rounds, turns, shots, hits, deaths, wall_hits, goals, forfeited_turns] {
            self.word(count);
        }
        self.floats([tally.damage, tally.distance]);
    }
}
