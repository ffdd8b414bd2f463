//! What an exported robot is called.

use std::fmt;
use std::str::FromStr;

/// Robocode ignores a robot whose first package or whose own name is longer.
const LONGEST_PART: usize = 32;
/// With a version, that still makes a file name.
const LONGEST: usize = 128;
/// The package of the robot's other classes, within its own.
const TWIN: &str = "twin";

const KEYWORDS: &str = "_ abstract assert boolean break byte case catch char class const continue default do double \
    else enum extends false final finally float for goto if implements import instanceof int interface long native \
    new null package private protected public return short static strictfp super switch synchronized this throw \
    throws transient true try void volatile while";
/// Java or the engine loads what begins with these for itself.
const TAKEN: [&str; 7] = ["java.", "javax.", "kotlin.", "net.sf.robocode", "robocode", "sidestep.", "sun."];

/// A class and its package, as `me.Bot`.
#[derive(Clone, Debug)]
pub struct ClassName {
    package: String,
    name: String,
}

/// A robot's version, as `1.0`.
#[derive(Clone, Debug)]
pub struct Version(String);

impl FromStr for ClassName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (package, name) =
            text.rsplit_once('.').ok_or("it has no package; allowed: a name such as me.Bot")?;
        if let Some(part) = text.split('.').find(|part| !is_identifier(part)) {
            return Err(format!(
                "`{part}` is no name in Java; allowed: up to {LONGEST_PART} of A to Z, a to z, 0 to 9 and _, \
                 with no digit first, and no keyword"
            ));
        }
        if text.len() > LONGEST {
            return Err(format!("it is too long; allowed: up to {LONGEST} letters"));
        }
        if TAKEN.iter().any(|taken| text.to_lowercase().starts_with(taken)) {
            return Err(format!("the package `{package}` is taken; allowed: one of your own"));
        }
        if name == TWIN || package.split('.').next() == Some(name) {
            return Err(format!("`{name}` is also the name of a package; allowed: any other"));
        }
        Ok(Self { package: package.into(), name: name.into() })
    }
}

impl ClassName {
    /// A path or a constant of the template, under this name.
    pub(super) fn in_classes(&self, text: &str) -> String {
        let (folder, name) = (self.package.replace('.', "/"), &self.name);
        match text {
            "Bot.java" => format!("{name}.java"),
            _ if text.contains("template/Bot") => text.replace("template/Bot", &format!("{folder}/{name}")),
            _ => text.replace("template/", &format!("{folder}/")),
        }
    }

    /// The same for a source file.
    pub(super) fn in_source(&self, text: &str) -> String {
        let parts = text.split("class Bot ").map(|part| part.replace("template", &self.package));
        parts.collect::<Vec<_>>().join(&format!("class {} ", self.name))
    }
}

impl fmt::Display for ClassName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.package, self.name)
    }
}

impl FromStr for Version {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let fits = (1..=10).contains(&text.len())
            && text.ends_with(|letter: char| letter.is_ascii_alphanumeric())
            && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '.');
        fits.then(|| Self(text.into())).ok_or("allowed: up to 10 letters, digits and dots, such as 1.0")
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

fn is_identifier(part: &str) -> bool {
    (1..=LONGEST_PART).contains(&part.len())
        && !part.starts_with(|letter: char| letter.is_ascii_digit())
        && part.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !KEYWORDS.split(' ').any(|keyword| keyword == part)
}
