//! What a game's saved state is checked against. Snapshots, pickles and checkpoints share that state.
//!
//! The state is the game's own structs, which derive serde's traits and are written by field name.
//! Files of earlier releases must keep opening, so a field that is renamed keeps its stored name with
//! `#[serde(rename = "…")]`, a new field has `#[serde(default)]`, and a cache has `#[serde(skip)]`.
//!
//! Stored bytes may be damaged, so a struct says what a field allows wherever a later turn relies on
//! that: an index, a length, or a number that ends a loop. It does so with `remote = "Self"` and
//! [`validate!`](crate::validate), which always go together. The bounds are loose, since a state that a
//! game can reach must never be refused.
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use sidestep_core::stored::{Every, Length};
//!
//! #[derive(Serialize, Deserialize)]
//! #[serde(remote = "Self")]
//! struct Lap {
//!     times: Vec<f32>,
//!     #[serde(rename = "best")]
//!     fastest: usize,
//! }
//!
//! sidestep_core::validate!(Lap as lap:
//!     times in Length(1..=9),
//!     times in Every(0.0..=60.0),
//!     fastest in 0..=lap.times.len() - 1,
//! );
//!
//! let damaged = serde_json::from_str::<Lap>(r#"{"times": [9.5, 8.0], "best": 2}"#);
//! assert!(damaged.is_err_and(|error| error.to_string().starts_with("Lap.fastest is 2; allowed: 0 to 1")));
//! ```
//!
//! A `Wave`, a `Target` and a `Percept` validate themselves in this way. A type that is also read from
//! configs or results, such as `Tally`, has a method instead, which its holder names: `tally in Tally::check`.
//!
//! Only state that is kept in columns needs a second struct to be stored as. That struct lies beside the
//! state, with `From` each way, and [`stored_as!`](crate::stored_as) joins the two.

mod allowed;
mod bounds;

pub use allowed::{Allowed, Checked, Every, Length, field};
pub use bounds::*;

/// Checks fields of `value` in turn, each against an [`Allowed`], and evaluates to the first fault.
#[macro_export]
macro_rules! check_fields {
    ($value:ident: $($field:ident in $allowed:expr),+ $(,)?) => {
        Ok(())$(.and_then(|()| $crate::stored::field(stringify!($field), &$value.$field, $allowed)))+
    };
}

/// Implements serde's traits for a struct that derives them with `remote = "Self"`, so that reading it
/// also checks its fields. The [module](crate::stored) has an example.
///
/// The derived code becomes the struct's own `deserialize`, which checks nothing. So code that reads such a
/// struct by hand calls `Deserialize::deserialize`.
///
/// `as name` lets a check refer to other fields. A generic struct declares its parameters in brackets:
/// `validate!(Trail<N> as trail where [const N: usize]: …)`.
#[macro_export]
macro_rules! validate {
    ($type:ty: $($checks:tt)+) => {
        $crate::validate!($type as value: $($checks)+);
    };
    ($type:ty as $value:ident $(where [$($generics:tt)+])?: $($checks:tt)+) => {
        // `Self::serialize` and `Self::deserialize` are the derived functions, and not the traits' own.
        impl<$($($generics)+)?> serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }

        impl<'de, $($($generics)+)?> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let $value = Self::deserialize(deserializer)?;
                match $crate::check_fields!($value: $($checks)+) {
                    Ok(()) => Ok($value),
                    Err(fault) => Err(serde::de::Error::custom(format!("{}{fault}", stringify!($type)))),
                }
            }
        }
    };
}

/// Writes and reads a game's own type as a stored one, by `From` each way. That is for state that is kept as columns.
#[macro_export]
macro_rules! stored_as {
    ($($own:ty => $stored:ty),+ $(,)?) => {$(
        impl serde::Serialize for $own {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(&<$stored>::from(self.clone()), serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $own {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$stored as serde::Deserialize>::deserialize(deserializer).map(Self::from)
            }
        }
    )+};
}
