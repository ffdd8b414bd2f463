//! A robot as a jar that plays alone.
//!
//! Every jar holds the same Java, the twin in `robot/`, and a blueprint that says which of its parts to use and
//! with which weights. The twin is built in as compiled classes, so exporting needs no Java.

mod class_name;

use std::io::{Cursor, Read, Write};

use anyhow::{Context, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use sidestep_agents::robots::Robot;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

pub use class_name::{ClassName, Version};

use crate::class_file;

/// The sources of `robot/` and their classes, as `./x robot` leaves them.
const TEMPLATE: &[u8] = include_bytes!("../../robot/template.jar");
/// The class that holds the blueprint.
const WEIGHTS: &str = "template/twin/Weights";
/// A robot must read its blueprint as its first round starts.
const MOST_MEBIBYTES: usize = 8;
/// A string in a class has under 64 KiB.
const PAGE: usize = 60_000;

/// What the ladder wants the jar to be called.
pub fn file_name(class: &ClassName, version: &Version) -> String {
    format!("{class}_{version}.jar")
}

/// The bytes of the jar. The same robot always gives the same.
pub fn jar(robot: &Robot, class: &ClassName, version: &Version) -> anyhow::Result<Vec<u8>> {
    let blueprint = robot.blueprint()?;
    ensure!(
        blueprint.len() <= MOST_MEBIBYTES << 20,
        "its weights are too large; allowed: up to {MOST_MEBIBYTES} MiB"
    );
    let text = BASE64_STANDARD.encode(blueprint);
    let pages: Vec<_> =
        (0..text.len()).step_by(PAGE).map(|start| &text[start..text.len().min(start + PAGE)]).collect();

    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, bytes: &[u8]| {
        // With a fixed date, the same robot always gives the same bytes.
        jar.start_file(name, SimpleFileOptions::default().last_modified_time(DateTime::DEFAULT))?;
        anyhow::Ok(jar.write_all(bytes)?)
    };
    add("META-INF/MANIFEST.MF", format!("Manifest-Version: 1.0\r\nrobots: {class}\r\n\r\n").as_bytes())?;
    add(&class.in_classes("template/Bot.properties"), properties(class, version).as_bytes())?;

    let mut template = ZipArchive::new(Cursor::new(TEMPLATE))?;
    for index in 0..template.len() {
        let (mut file, mut bytes) = (template.by_index(index)?, Vec::new());
        file.read_to_end(&mut bytes)?;
        let name = file.name()?;
        let bytes = match name.rsplit_once('.') {
            Some((WEIGHTS, "class")) => class_file::of_text(&class.in_classes(WEIGHTS), &pages),
            Some((_, "class")) => class_file::reworded(&bytes, |text| class.in_classes(text))
                .context("the built-in twin is damaged")?,
            Some((WEIGHTS, _)) => {
                let joined = format!("\"{}\")", pages.join("\")\n                .concat(\""));
                let source = class.in_source(str::from_utf8(&bytes)?);
                source.replace("\"\"", &format!("\"\"\n                .concat({joined}")).into()
            }
            Some(_) => class.in_source(str::from_utf8(&bytes)?).into(),
            None => continue,
        };
        add(&class.in_classes(&name), &bytes)?;
    }
    Ok(jar.finish()?.into_inner())
}

/// What Robocode finds a robot by.
fn properties(class: &ClassName, version: &Version) -> String {
    format!(
        "robot.classname={class}\nrobot.version={version}\nrobot.description=Made with Sidestep {}\n\
         robot.java.source.included=true\nrobot.include.source=true\nrobocode.version=1.9.3.9\n",
        env!("CARGO_PKG_VERSION")
    )
}
