//! Format 1 of a game's saved state, which snapshots, pickles and checkpoints share.
//!
//! The format is the structs declared here, by field name, and never changes but to gain a field
//! with a default. The games' own structs are written and read by way of them, so their private
//! fields can be renamed and laid out freely. A public type with no private field cannot change
//! either, and is stored as it is. So is a tuple struct, which is stored as what it wraps.
//!
//! Stored bytes may be damaged, so a field says what it allows wherever a later turn relies on
//! that: an index, a length, or a number that ends a loop. The bounds are loose, since a state that
//! a game can reach must never be refused.

pub mod allowed;
pub mod sound;

mod arena;
mod duel;
mod env;
mod generated;
mod guns;
mod gunsight;
mod observations;
mod surf;
mod tracker;
mod waves;
mod worlds;

pub(crate) use env::Env;
pub(crate) use generated::Generated;
pub(crate) use surf::Models;

/// Declares structs of format 1. Reading one checks each field against what follows its `in`, in
/// order. That is an [`Allowed`](crate::stored::allowed::Allowed), which may refer to other fields.
///
/// ```text
/// struct Lap for racing::Lap, without cache {
///     times: Vec<f32>, in Length(0..=9);
///     best as fastest: usize, in 0..=times.len();
/// }
/// ```
///
/// With `for`, the game's own struct is written and read as this one, field for field. It calls the
/// stored `best` `fastest`, and its `cache` is read as the default. Once it is laid out otherwise,
/// drop the `for`, write `From` both ways, and name it in [`stored_as!`](crate::stored_as).
#[doc(hidden)]
#[macro_export]
macro_rules! stored {
    ($(
        $(#[doc = $doc:literal])*
        struct $name:ident $(<$param:ident>)?
        $(for $(<const $constant:ident>)? $($own:ident)::+ $(<$argument:ident>)? $(, without $($unstored:ident)+)?)?
        { $($fields:tt)+ }
    )+) => {$(
        $crate::stored!(@declare $(#[doc = $doc])* $name [$($param)?] { $($fields)+ });
        $crate::stored!(
            @mirror $name [$($param)?] [$($($constant)?)?] [$($($own)::+ $(<$argument>)?)?]
            [$($($($unstored)+)?)?] { $($fields)+ }
        );
    )+};

    (@declare $(#[$doc:meta])* $name:ident [$($param:ident)?] {$(
        $(#[$meta:meta])* $field:ident $(as $renamed:ident)?: $kind:ty $(, in $allowed:expr)*;
    )+}) => {
        $(#[$doc])*
        #[derive(serde::Serialize, serde::Deserialize)]
        // Makes the derived code plain functions, for the traits below to call.
        #[serde(remote = "Self")]
        pub(crate) struct $name<$($param)?> {
            $($(#[$meta])* pub $field: $kind,)+
        }

        impl<$($param: serde::Serialize)?> serde::Serialize for $name<$($param)?> {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }

        impl<'de, $($param: serde::Deserialize<'de>)?> serde::Deserialize<'de> for $name<$($param)?> {
            #[allow(unused_variables, reason = "some fields allow anything")]
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let stored = Self::deserialize(deserializer)?;
                let Self { $($field),+ } = &stored;
                $($(
                    $crate::stored::allowed::field::<$kind>(stringify!($field), $field, $allowed)
                        .map_err(|fault| serde::de::Error::custom(format!("{}{fault}", stringify!($name))))?;
                )*)+
                Ok(stored)
            }
        }
    };

    (@mirror $name:ident $params:tt [] [] [] $fields:tt) => {};

    (@mirror $name:ident [$($param:ident)?] [$($constant:ident)?] [$own:ty] [$($unstored:ident)*] {$(
        $(#[$meta:meta])* $field:ident $(as $renamed:ident)?: $kind:ty $(, in $allowed:expr)*;
    )+}) => {
        impl<$($param: serde::Serialize)? $(const $constant: usize)?> serde::Serialize for $own {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeStruct;
                let Self { $($($renamed:)? $field,)+ $($unstored: _),* } = self;
                let count = [$(stringify!($field)),+].len();
                let mut fields = serializer.serialize_struct(stringify!($name), count)?;
                $(fields.serialize_field::<$kind>(stringify!($field), $field)?;)+
                fields.end()
            }
        }

        impl<'de, $($param: serde::Deserialize<'de>)? $(const $constant: usize)?> serde::Deserialize<'de> for $own {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let $name { $($field),+ } = serde::Deserialize::deserialize(deserializer)?;
                Ok(Self { $($($renamed:)? $field,)+ $($unstored: Default::default()),* })
            }
        }
    };
}

/// Writes and reads a game's own type as a stored one, by `From` each way. That is for state that is kept as columns.
#[doc(hidden)]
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
