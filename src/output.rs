//! What commands print, and how they exit.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use comfy_table::{Table, presets};
use serde::Serialize;

/// Prints a line. Unlike `println!`, it does not panic when the reader has gone.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Prints one JSON document.
pub fn print_json(document: &impl Serialize) -> anyhow::Result<()> {
    print(serde_json::to_string_pretty(document)?)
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
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
