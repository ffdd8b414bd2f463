//! Enums whose values users give by name.

/// A name in lower case, trimmed, with `separator` between its words whichever was typed.
pub fn canonical(name: &str, separator: char) -> String {
    name.trim().to_lowercase().replace(['-', '_'], separator.encode_utf8(&mut [0; 4]))
}

/// A name that is none of those allowed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("unknown name `{name}`; allowed: {}", allowed.join(", "))]
pub struct UnknownName {
    /// What was given.
    pub name: String,
    /// What could have been.
    pub allowed: &'static [&'static str],
}

/// Declares an enum that is parsed, shown and serialised by name. The first variant is the default.
/// One more may follow a semicolon: it has a name to show, but is not listed and cannot be parsed.
///
/// ```
/// sidestep_core::names! {
///     /// Which way.
///     pub enum Way {
///         /// With the clock.
///         Clockwise = "clockwise",
///         /// Against it.
///         Counter = "counter-clockwise",
///     }
/// }
/// assert_eq!("Counter_Clockwise".parse(), Ok(Way::Counter));
/// ```
#[macro_export]
macro_rules! names {
    ($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $text:literal),+ $(,)?
        $(; $(#[$unlisted_meta:meta])* $unlisted:ident = $unlisted_text:literal)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis enum $name {
            $($(#[$variant_meta])* $variant,)+
            $($(#[$unlisted_meta])* $unlisted,)?
        }

        impl $name {
            /// Every value, the default first.
            $vis const ALL: &'static [Self] = &[$(Self::$variant),+];
            /// Their names.
            $vis const NAMES: &'static [&'static str] = &[$($text),+];

            /// The name that users know this by.
            $vis const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                    $(Self::$unlisted => $unlisted_text,)?
                }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::config::UnknownName;

            fn from_str(name: &str) -> Result<Self, $crate::config::UnknownName> {
                match $crate::config::canonical(name, '-').as_str() {
                    $($text => Ok(Self::$variant),)+
                    _ => Err($crate::config::UnknownName { name: name.into(), allowed: Self::NAMES }),
                }
            }
        }

        impl $crate::config::Domain<$name> for $crate::config::Any {
            fn read(
                &self,
                value: &$crate::serde_json::Value,
                _: &$crate::weights::Policies,
            ) -> Result<$name, $crate::config::Fault> {
                value.as_str().and_then(|name| name.parse().ok()).ok_or(None)
            }

            fn allowed(&self) -> String {
                $name::NAMES.join(", ")
            }
        }

        impl $crate::serde::Serialize for $name {
            fn serialize<S: $crate::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> $crate::serde::Deserialize<'de> for $name {
            fn deserialize<D: $crate::serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let name: String = $crate::serde::Deserialize::deserialize(deserializer)?;
                name.parse().map_err($crate::serde::de::Error::custom)
            }
        }
    };
}
