//! One copy of each map, however many environments read it from a snapshot.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use super::{Layout, Map, MapError, MapName};

/// The maps in use, by their canonical text. Being here keeps no map alive.
static IN_USE: LazyLock<Mutex<HashMap<String, Weak<Layout>>>> = LazyLock::new(|| {
    let shipped = MapName::ALL.iter().filter_map(|name| name.shipped());
    Mutex::new(shipped.map(|map| (map.to_string(), Arc::downgrade(&map.0))).collect())
});

impl TryFrom<String> for Map {
    type Error = MapError;

    /// As `parse`, but a map that is already in use is shared.
    fn try_from(text: String) -> Result<Self, MapError> {
        let in_use = || IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(layout) = in_use().get(&text).and_then(Weak::upgrade) {
            return Ok(Self(layout));
        }
        let map: Self = text.parse()?;
        let canonical = map.to_string();

        let mut in_use = in_use();
        // Sweeping only when the table is full keeps the cost of an entry constant.
        if in_use.len() == in_use.capacity() {
            in_use.retain(|_, layout| layout.strong_count() > 0);
        }
        let known = in_use.entry(canonical).or_default();
        let layout = known.upgrade().unwrap_or(map.0);
        *known = Arc::downgrade(&layout);
        Ok(Self(layout))
    }
}
