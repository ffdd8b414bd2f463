//! Web pages that need no server and no network: each holds its own style, script and data.

pub mod curves;
pub mod profile;
pub mod replay;
pub(crate) mod report;

mod chart;

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

/// The page of a folder.
pub const INDEX: &str = "index.html";

/// Each file's path from here, and its text.
macro_rules! embed {
    ($($path:literal),+ $(,)?) => { [$(($path, include_str!($path))),+] };
}

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    let pages = embed![
        "templates/arena.html",
        "templates/curves.html",
        "templates/duel.html",
        "templates/page.html",
        "templates/parts.html",
        "templates/profile.html",
        "templates/replay.html",
        "templates/report.html",
        "templates/rumble.html",
    ];
    for (path, text) in pages {
        templates.add_template(path.trim_start_matches("templates/"), text).expect("the template is valid");
    }
    templates.add_function("inline", inline);
    templates
});

/// A style sheet or a script, to go inside a page. A page's scripts become one module, so their
/// imports of each other are left out.
fn inline(path: &str) -> minijinja::Value {
    let assets = embed![
        "script/address.js",
        "script/arena.js",
        "script/charts.js",
        "script/duel.js",
        "script/options.js",
        "script/overflow.js",
        "script/player.js",
        "script/profile.js",
        "script/svg.js",
        "script/tags.js",
        "script/timeline.js",
        "script/tooltip.js",
        "script/viewer.js",
        "script/wounds.js",
        "style/field.css",
        "style/page.css",
        "style/phone.css",
        "style/profile.css",
        "style/replay.css",
        "style/report.css",
        "vendor/LICENSE",
        "vendor/chart.umd.min.js",
    ];
    let (_, text) = assets.iter().find(|(known, _)| *known == path).expect("the asset is listed");
    let lines: Vec<_> = text.lines().filter(|line| !line.starts_with("import ")).collect();
    minijinja::Value::from_safe_string(lines.join("\n"))
}

/// Whether a page may be saved at `path`: nothing is there, or an empty file, or a page with the same `signature`.
pub fn may_replace(path: &Path, signature: &str) -> bool {
    // Only styles and names come before a signature.
    const HEAD: u64 = 1 << 20;
    let Ok(present) = fs::metadata(path) else { return true };
    let mut head = Vec::new();
    if !present.is_file() || File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut head)).is_err()
    {
        return false;
    }
    let head = String::from_utf8_lossy(&head);
    head.is_empty() || (head.starts_with("<!doctype html>") && head.contains(signature))
}

/// Fills a template. It escapes every value that is not marked as safe.
pub fn render(template: &str, values: impl Serialize) -> anyhow::Result<String> {
    Ok(TEMPLATES.get_template(template)?.render(values)?)
}
