//! What a stored field may hold.

use std::fmt::Debug;
use std::ops::RangeInclusive;

/// A fault is the end of a sentence that the field's name begins, such as `[3].speed is NaN; …`.
pub type Checked = Result<(), String>;

/// A test of a `T`: a range, a function, or one of this module's structs.
pub trait Allowed<T> {
    /// Says what is wrong with `value`, if anything is.
    fn check(&self, value: &T) -> Checked;
}

/// Checks `value`, and puts its `name` before any fault.
pub fn field<T>(name: &str, value: &T, allowed: impl Allowed<T>) -> Checked {
    allowed.check(value).map_err(|fault| format!(".{name}{fault}"))
}

impl<T: PartialOrd + Debug> Allowed<T> for RangeInclusive<T> {
    fn check(&self, value: &T) -> Checked {
        match self.contains(value) {
            true => Ok(()),
            false => Err(format!(" is {value:?}; allowed: {}", in_words(self))),
        }
    }
}

impl<T, F: Fn(&T) -> Checked> Allowed<T> for F {
    fn check(&self, value: &T) -> Checked {
        self(value)
    }
}

/// A list with so many items.
pub struct Length(pub RangeInclusive<usize>);

impl Length {
    /// A list with `count` items, and no other number.
    pub fn exactly(count: usize) -> Self {
        Self(count..=count)
    }
}

impl<List> Allowed<List> for Length
where
    for<'a> &'a List: IntoIterator,
{
    fn check(&self, list: &List) -> Checked {
        match list.into_iter().count() {
            count if self.0.contains(&count) => Ok(()),
            count => Err(format!(" has {count} items; allowed: {}", in_words(&self.0))),
        }
    }
}

/// A list or an option, each of whose items is allowed.
pub struct Every<A>(pub A);

impl<List, T, A: Allowed<T>> Allowed<List> for Every<A>
where
    for<'a> &'a List: IntoIterator<Item = &'a T>,
{
    fn check(&self, list: &List) -> Checked {
        for (index, item) in list.into_iter().enumerate() {
            self.0.check(item).map_err(|fault| format!("[{index}]{fault}"))?;
        }
        Ok(())
    }
}

fn in_words<T: PartialEq + Debug>(range: &RangeInclusive<T>) -> String {
    match (range.start(), range.end()) {
        (low, high) if low == high => format!("{low:?}"),
        (low, high) => format!("{low:?} to {high:?}"),
    }
}
