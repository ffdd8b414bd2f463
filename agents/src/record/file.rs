//! A recording as a file: its name, and what its header says of where it came from.

use std::io::{self, BufRead, BufReader, Read, Write};

use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use flate2::{Compression, Crc};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sidestep_core::Tally;

use super::{FirstHits, Footage, Pick, Profile};
use crate::Member;

/// The name of the one variant of a league that has no suite.
pub const PLAIN: &str = "default";

/// One recorded round, as a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    /// The file's name, which is safe in any folder whatever the agent is called.
    pub name: String,
    /// Which round it is.
    pub about: About,
    /// Gzipped JSON Lines.
    pub bytes: Vec<u8>,
}

/// Which round of which league a recording is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct About {
    /// The release that played it.
    pub version: String,
    /// The agent's name.
    pub agent: String,
    /// Which of the runs that share that name, from 0.
    #[serde(default)]
    pub run: u32,
    /// The shooter's name.
    pub shooter: String,
    /// Its halves that are generated.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub generated: Vec<Member>,
    /// The variant's.
    pub variant: String,
    /// The league's seed.
    pub seed: u64,
    /// The battle, from 0.
    pub battle: u32,
    /// The round of that battle, from 0.
    pub round: u32,
    /// Why it was kept.
    pub pick: Pick,
    /// The round's counts.
    pub tally: Tally,
    /// The whole battle's counts, which tie it to a result.
    pub battle_tally: Tally,
    /// The dodger's profile over every round of the cell, so that it does not depend on which were kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
    /// Where this round shows a hit of each segment.
    #[serde(default, skip_serializing_if = "FirstHits::is_empty")]
    pub first_hits: FirstHits,
}

impl Recording {
    /// How every recording's name ends.
    pub const ENDING: &str = ".jsonl.gz";

    pub(super) fn new(about: About, footage: &dyn Footage) -> Self {
        let text = footage.write(Map::from_iter([(About::KEY.into(), json!(about))]));
        Self::zipped(about, &text)
    }

    /// The same round, with a header that says `about`.
    pub fn with_about(&self, about: About) -> io::Result<Self> {
        if about == self.about {
            return Ok(self.clone());
        }
        let text = io::read_to_string(GzDecoder::new(&self.bytes[..]))?;
        let (header, turns) = text.split_once('\n').unwrap_or((&text, ""));
        let mut header: Map<String, Value> = serde_json::from_str(header)?;
        header.insert(About::KEY.into(), json!(about));
        Ok(Self::zipped(about, &format!("{}\n{turns}", Value::Object(header))))
    }

    fn zipped(about: About, text: &str) -> Self {
        let mut zip = GzEncoder::new(Vec::new(), Compression::default());
        let bytes = zip.write_all(text.as_bytes()).and_then(|()| zip.finish());
        Self::of(about, bytes.expect("memory takes any bytes"))
    }

    /// The recording in a gzipped file's `bytes`, or `None` if no league made it. Only its header is read.
    pub fn open(bytes: Vec<u8>) -> io::Result<Option<Self>> {
        const LONGEST_HEADER: u64 = 1 << 26;
        let mut header = String::new();
        BufReader::new(GzDecoder::new(&bytes[..]).take(LONGEST_HEADER)).read_line(&mut header)?;
        Ok(About::of(&serde_json::from_str(&header)?).map(|about| Self::of(about, bytes)))
    }

    fn of(about: About, bytes: Vec<u8>) -> Self {
        Self { name: about.stem() + Self::ENDING, about, bytes }
    }
}

impl About {
    /// Its key in a header.
    pub(super) const KEY: &str = "recorded";

    /// What the `notes` of a header say, if a league wrote them.
    pub fn of(notes: &Map<String, Value>) -> Option<Self> {
        Self::deserialize(notes.get(Self::KEY)?).ok()
    }

    /// The file's name without its ending, such as `surfer-vs-linear-worst`.
    pub fn stem(&self) -> String {
        let variant =
            if self.variant == PLAIN { String::new() } else { format!("-in-{}", slug(&self.variant)) };
        format!("{}-vs-{}{variant}-{}", slug(&self.agent), slug(&self.shooter), self.label())
    }

    /// What tells it from the other rounds of its cell, such as `worst`, or `worst-2` in the second run.
    pub fn label(&self) -> String {
        if self.run == 0 {
            self.pick.to_string()
        } else {
            format!("{}-{}", self.pick, u64::from(self.run) + 1)
        }
    }
}

/// `name` in letters that every file system takes. If that changes it, a checksum keeps it apart
/// from other names.
fn slug(name: &str) -> String {
    const LONGEST: usize = 48;
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_lowercase();
    slug.truncate(LONGEST);
    if slug == name {
        return slug;
    }
    let mut checksum = Crc::new();
    checksum.update(name.as_bytes());
    format!("{slug}_{:08x}", checksum.sum())
}
