//! Wording that several messages share.

/// `items` with commas between them. Those past the first few are only counted.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    const MOST: usize = 20;
    let mut items = items.into_iter();
    let first: Vec<_> = items.by_ref().take(MOST).map(|item| item.to_string()).collect();
    match items.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
