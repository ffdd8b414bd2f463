//! One running Robocode, and the link to it.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout};

use anyhow::{Context, anyhow, bail};

use crate::messages::{Message, Repository};
use crate::site::{Jvm, PUPPETS, Site};

pub struct Engine<'a> {
    jvm: Jvm<'a>,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    line: String,
    repository: Repository,
}

impl<'a> Engine<'a> {
    /// Starts one, and waits until it has found its robots.
    pub fn start(site: &'a Site) -> anyhow::Result<Self> {
        let (jvm, input, output) = site.launch()?;
        let (output, line, repository) = (BufReader::new(output), String::new(), Repository::default());
        let mut engine = Self { jvm, input, output, line, repository };
        match engine.hear().context("Robocode did not start")? {
            Message::Ready(repository) => Ok(Self { repository, ..engine }),
            Message::Refused(reason) => bail!(reason),
            _ => bail!("Robocode began a battle unasked"),
        }
    }

    pub fn version(&self) -> &str {
        &self.repository.version
    }

    /// The engine's number for the robot `name`: a class, with or without its version.
    pub fn find(&self, name: &str) -> anyhow::Result<usize> {
        let robots = &self.repository.robots;
        if let Some(index) = robots.iter().position(|robot| robot == name) {
            return Ok(index);
        }
        let fits = |robot: &str| {
            robot.eq_ignore_ascii_case(name)
                || robot.split_once(' ').is_some_and(|(class, _)| class.eq_ignore_ascii_case(name))
        };
        let list = |is_listed: &dyn Fn(&str) -> bool| {
            let listed = robots.iter().filter(|robot| is_listed(robot));
            let mut names: Vec<_> = listed.map(|robot| format!("java:{robot}")).collect();
            names.sort();
            names.join(", ")
        };
        match (0..robots.len()).filter(|&index| fits(&robots[index])).collect::<Vec<_>>()[..] {
            [index] => Ok(index),
            [] => bail!(
                "unknown robot `java:{name}`; --robots names the folder that holds its jar, or the top folder \
                 of its compiled package. It must be compiled for this Java or an earlier one. Allowed now: {}",
                list(&|robot| !PUPPETS.contains(&robot))
            ),
            _ => bail!("`java:{name}` could be any of {}; name one", list(&fits)),
        }
    }

    /// Waits for the next message.
    pub fn hear(&mut self) -> anyhow::Result<Message> {
        self.line.clear();
        if self.output.read_line(&mut self.line)? == 0 {
            return Err(self.gone());
        }
        serde_json::from_str(&self.line).with_context(|| format!("the bridge said {:?}", self.line))
    }

    /// Answers the last message.
    pub fn answer(&mut self, words: &[&dyn Display]) -> anyhow::Result<()> {
        let line = words.iter().map(ToString::to_string).collect::<Vec<_>>().join("\t") + "\n";
        self.input.write_all(line.as_bytes()).map_err(|_| self.gone())
    }

    fn gone(&self) -> anyhow::Error {
        match self.jvm.last_words() {
            words if words.is_empty() => anyhow!("the JVM exited"),
            words => anyhow!("the JVM exited, and last said:\n{words}"),
        }
    }
}
