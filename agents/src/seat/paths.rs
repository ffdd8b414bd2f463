//! Finds the paths within a spec or a list, whose separators they may hold: `runs/lr=0.1,gamma=0.9/…`.
//!
//! The text cannot tell which comma belongs to a path, so the file system is asked.

use std::path::Path;

use crate::policy::Policy;

/// No path has more bytes.
const LONGEST: usize = 4096;

/// Whether paths may be opened.
#[derive(Clone, Copy, Debug)]
pub enum Files<'a> {
    /// No, as on a server. They are left as they are, for the config to refuse.
    Closed,
    /// From this folder.
    In(&'a Path),
}

impl Files<'_> {
    /// The folder that the process runs in.
    pub fn from_here() -> Files<'static> {
        Files::In(Path::new(""))
    }

    /// Cuts a list of players at each comma that lies in no path.
    pub fn split_list(self, list: &str) -> Vec<&str> {
        split_list(list, |path| self.has(path) || self.lacks(path))
    }

    /// Whether `text` is meant as the path of one policy that is not there, so that the error is about that.
    fn lacks(self, text: &str) -> bool {
        let starts_in_folder = || text.split(',').next().is_some_and(|start| start.contains('/'));
        let is_one = || text.to_lowercase().matches(".safetensors").count() == 1;
        let holds_no_file = || !text.split([',', '=', '+']).any(|piece| self.has(piece.trim()));
        matches!(self, Self::In(_))
            && Policy::is_path(text)
            && starts_in_folder()
            && is_one()
            && holds_no_file()
    }

    /// `text` at the same length, with `_` for each separator that lies within the path of a file.
    pub(super) fn masked(self, text: &str) -> String {
        match self {
            Self::Closed => text.into(),
            Self::In(_) => masked(text, |path| self.has(path)),
        }
    }

    /// Whether `path` is that of a policy or a jar that is there.
    pub(super) fn has(self, path: &str) -> bool {
        let Self::In(folder) = self else { return false };
        let is_jar = || Path::new(path).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jar"));
        (Policy::is_path(path) || is_jar()) && folder.join(path).is_file()
    }
}

/// `text` at the same length, with `_` for each separator that lies within a path that `is_file` accepts.
fn masked(text: &str, is_file: impl Fn(&str) -> bool) -> String {
    let starts = text.match_indices([',', '=', '+', '[']).map(|(at, _)| at + 1);
    let ends: Vec<_> =
        text.match_indices([',', '+', ':', ']']).map(|(at, _)| at).chain([text.len()]).collect();
    let mut masked = String::new();
    for start in [0].into_iter().chain(starts) {
        if start < masked.len() {
            continue;
        }
        let [first, last] = [start, start + LONGEST].map(|limit| ends.partition_point(|&end| end <= limit));
        let mut longest_first = ends[first..last].iter().rev().map(|&end| &text[start..end]);
        if let Some(path) = longest_first.find(|path| is_file(path.trim())) {
            masked += &text[masked.len()..start];
            masked += &path.replace([',', '=', '+', ':', '[', ']'], "_");
        }
    }
    masked += &text[masked.len()..];
    masked
}

/// Cuts `list` at each comma that lies in no path that `is_file` accepts.
pub fn split_list(list: &str, is_file: impl Fn(&str) -> bool) -> Vec<&str> {
    let mut start = 0;
    let item = |masked: &str| {
        let item = &list[start..start + masked.len()];
        start += masked.len() + 1;
        item
    };
    masked(list, is_file).split(',').map(item).collect()
}

/// `list` without the brackets around it. A shell takes the quotes off `["a","b"]`, and leaves those.
pub fn unbracketed(list: &str, is_file: impl Fn(&str) -> bool) -> &str {
    let masked = masked(list, is_file);
    let start = masked.len() - masked.trim_start_matches('[').len();
    &list[start..masked.trim_end_matches(']').len().max(start)]
}
