//! Golden files: tables of digests, kept beside the tests that play their cases again.
//!
//! The first line of a table names its columns. Each later line has a case's digests and then its words.
//! `./x golden` writes every table again from the present code.

use std::fmt::Write;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use sidestep_core::Tally;
use sidestep_core::config::Settings;

/// When this variable is set, a table is written before it is checked.
const WRITE: &str = "SIDESTEP_WRITE_GOLDEN";

/// Vector instructions are switched for the whole process, so checks take turns.
static SWITCH: Mutex<()> = Mutex::new(());

/// Settings from `KEY=VALUE` words.
pub fn settings(words: &str) -> Settings {
    let mut settings = Settings::default();
    words.split_whitespace().for_each(|word| settings.extend(&word.parse().unwrap()));
    settings
}

/// Plays every case, with vector instructions and without, and names the digests that differ from the table.
///
/// `file` is relative to the crate. `play` returns a digest for each of `columns`.
pub fn check<const N: usize>(
    file: &str,
    columns: [&str; N],
    cases: &[String],
    play: impl Fn(&str) -> [Digest; N] + Sync,
) {
    let _turn = SWITCH.lock().unwrap_or_else(PoisonError::into_inner);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    for vectors in [true, false] {
        sidestep_core::allow_vector_instructions(vectors);
        let played: Vec<_> =
            cases.par_iter().map(|case| play(case).map(|digest| format!("{:016x}", digest.0))).collect();
        if vectors && std::env::var_os(WRITE).is_some() {
            let heading = columns.map(|column| format!("{column:16} ")).concat() + "case\n";
            let lines =
                played.iter().zip(cases).map(|(digests, case)| format!("{} {case}\n", digests.join(" ")));
            std::fs::write(&path, heading + &lines.collect::<String>()).unwrap();
        }

        let table = std::fs::read_to_string(&path).unwrap();
        let golden: Vec<Vec<_>> =
            table.lines().skip(1).map(|line| line.splitn(N + 1, ' ').collect()).collect();
        assert!(golden.iter().map(|line| line[N]).eq(cases), "{file} has other cases: run `./x golden`");
        let mut moved = String::new();
        for (digests, line) in played.iter().zip(&golden) {
            let differing: Vec<_> =
                (0..N).filter(|&at| digests[at] != line[at]).map(|at| columns[at]).collect();
            if !differing.is_empty() {
                writeln!(moved, "  {}: {}", differing.join(" and "), line[N]).unwrap();
            }
        }
        assert!(
            moved.is_empty(),
            "with vector instructions = {vectors}, these differ from {file}:\n{moved}If that is meant, run `./x golden`."
        );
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
        let Tally { rounds, turns, shots, hits, deaths, wall_hits, goals, forfeited_turns, kills, .. } =
            *tally;
        for count in [rounds, turns, shots, hits, deaths, wall_hits, goals, forfeited_turns, kills] {
            self.word(count);
        }
        self.floats([tally.damage, tally.distance, tally.points, tally.enemy_points]);
    }
}
