//! What results call a player.

use sidestep_core::config::{Spec, canonical};

use super::Files;

/// The class that `spec` gives, and any options after it, if it has the form `java:CLASS`.
pub fn java_class(spec: &str) -> Option<&str> {
    let (prefix, class) = spec.split_once(':')?;
    prefix.trim().eq_ignore_ascii_case("java").then_some(class.trim())
}

/// Splits `text` into the name to show and the player. Without a label, that name is the player in canonical form,
/// or its path if it is one of `files`.
pub fn label<'a>(text: &'a str, files: Files<'_>) -> (String, &'a str) {
    let name = match (Spec::split_label(text), java_class(text), text.split_once(':')) {
        _ if matches!(files, Files::In(folder) if folder.join(text).is_file()) => text.into(),
        ((Some(label), player), ..) => return (label.into(), player),
        (_, Some(robot), _) => match robot.split_once(':') {
            Some((class, options)) => format!("java:{}:{}", class.trim(), options.to_lowercase()),
            None => format!("java:{robot}"),
        },
        (_, _, Some((name, options))) => format!("{}:{}", canonical(name, '-'), options.to_lowercase()),
        _ => canonical(text, '-'),
    };
    (name, text)
}
