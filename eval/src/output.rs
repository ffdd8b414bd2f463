//! What commands print, and how they exit.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use comfy_table::{Table, presets};
use serde::Serialize;

/// Prints a line. Unlike `println!`, it never panics, and a reader that has gone is no error.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    print_with(|stdout| write!(stdout, "{text}"))
}

/// Prints one JSON document.
pub fn print_json(document: &impl Serialize) -> anyhow::Result<()> {
    print_with(|stdout| Ok(serde_json::to_writer_pretty(stdout, document)?))
}

fn print_with(write: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>) -> anyhow::Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    match write(&mut stdout).and_then(|()| writeln!(stdout)).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints a line on stderr. Unlike `eprintln!`, it does not panic when that is closed or full.
pub fn note(text: impl Display) {
    // There is nowhere left to tell of a failure.
    let _ = writeln!(io::stderr(), "{text}");
}

/// Tells where a page was written.
pub fn saved(page: &Path, json: bool) -> anyhow::Result<()> {
    let page = page.display().to_string();
    if json { print_json(&serde_json::json!({ "html": page })) } else { print(format!("Saved {page}")) }
}

/// An empty table with these column headings. It prints as Markdown, so it can be pasted.
pub fn table(headings: impl IntoIterator<Item = impl Display>) -> Table {
    let mut table = Table::new();
    table.load_preset(presets::ASCII_MARKDOWN).set_header(headings.into_iter().map(|text| text.to_string()));
    table
}

/// Reports an error with its causes, and gives it the exit code of bad input.
pub fn exit(result: anyhow::Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        note(format!("error: {error:#}"));
        ExitCode::from(2)
    })
}
