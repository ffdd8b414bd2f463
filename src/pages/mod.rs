//! Web pages that need no server and no network: each holds its own style, script and data.

pub mod curves;
pub(crate) mod replay;
pub(crate) mod report;

mod chart;

use std::sync::LazyLock;

use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

/// The page of a folder.
pub(crate) const INDEX: &str = "index.html";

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
        "script/player.js",
        "script/svg.js",
        "script/tags.js",
        "script/timeline.js",
        "script/viewer.js",
        "script/wounds.js",
        "style/field.css",
        "style/page.css",
        "style/phone.css",
        "style/replay.css",
        "style/report.css",
        "vendor/LICENSE",
        "vendor/chart.umd.min.js",
    ];
    let (_, text) = assets.iter().find(|(known, _)| *known == path).expect("the asset is listed");
    let lines: Vec<_> = text.lines().filter(|line| !line.starts_with("import ")).collect();
    minijinja::Value::from_safe_string(lines.join("\n"))
}

/// Fills a template. It escapes every value that is not marked as safe.
pub(crate) fn render(template: &str, values: impl Serialize) -> anyhow::Result<String> {
    Ok(TEMPLATES.get_template(template)?.render(values)?)
}
