//! Maps that are given by path. A config holds a map's text, so the command line reads it first.

use std::path::Path;

use anyhow::Context;
use serde_json::Value;
use sidestep_agents::seat::paths::{split_list, unbracketed};
use sidestep_core::arena::{Map, MapError, MapFault, MapName};
use sidestep_core::config::{Settings, canonical};

use crate::files::{Limit, read_text};

/// `settings`, with the file's text in place of each path under a key `map`, in variants too.
/// Relative paths start at `folder`.
pub fn read_maps(settings: &Settings, folder: &Path) -> anyhow::Result<Settings> {
    let mut keys = serde_json::to_value(settings)?;
    visit(&mut keys, false, folder)?;
    Ok(serde_json::from_value::<Settings>(keys)?.with_policies(settings.policies()))
}

fn visit(value: &mut Value, is_map: bool, folder: &Path) -> anyhow::Result<()> {
    match value {
        Value::Object(table) => {
            table.iter_mut().try_for_each(|(key, value)| visit(value, canonical(key, '_') == "map", folder))
        }
        Value::Array(items) => items.iter_mut().try_for_each(|item| visit(item, is_map, folder)),
        Value::String(word) if is_map && !word.contains(['\n', '\r']) && word.parse::<MapName>().is_err() => {
            let path = folder.join(&word);
            let is_file = |path: &str| folder.join(path).is_file();
            let items = split_list(unbracketed(word, is_file), is_file);
            if path.is_file() {
                let text = read_text(&path, Limit::MAP)?;
                *value = text.parse::<Map>().with_context(|| path.display().to_string())?.to_string().into();
            } else if items != [word.as_str()] {
                *value = items.into_iter().map(str::trim).collect();
                visit(value, is_map, folder)?;
            } else if let Err(MapError { fault: MapFault::Symbol { .. }, .. }) = word.parse::<Map>() {
                anyhow::bail!(
                    "`map` cannot be {word:?}: there is no file {}; allowed: {}, or a map's path or text",
                    path.display(),
                    MapName::NAMES.join(", ")
                );
            }
            Ok(())
        }
        _ => Ok(()),
    }
}
