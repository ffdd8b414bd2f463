//! Finds the paths within a spec or a list, whose separators they may hold: `runs/lr=0.1,gamma=0.9/…`.
//!
//! The text cannot tell which comma belongs to a path, so the file system is asked.

/// No path has more bytes.
const LONGEST: usize = 4096;

/// `text` at the same length, with `_` for each separator that lies within a path that `is_file` accepts.
pub(super) fn masked(text: &str, is_file: impl Fn(&str) -> bool) -> String {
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
