//! Observations as named structs, which yield their own field names and bounds.
//!
//! Declare one with [`observation!`](crate::observation) from [`Unit`]s, [`Signed`]s, arrays and
//! other such structs. The leaves limit their values, so the bounds are always true.

use serde::{Deserialize, Serialize};

/// One float of an observation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// Its path in the struct, such as `waves.0.power`.
    pub name: String,
    /// The least value that it takes.
    pub low: f32,
    /// The greatest.
    pub high: f32,
}

/// Something that is written as a fixed run of floats.
pub trait Fields {
    /// How many floats.
    const LEN: usize;

    /// Appends a [`Field`] for each float, named from `path` down.
    fn describe(path: &str, fields: &mut Vec<Field>);

    /// Writes the floats to the start of `out`.
    fn write(&self, out: &mut [f32]);

    /// Hands the floats to `take`, in order.
    fn each_float(&self, take: &mut impl FnMut(f32)) {
        let mut floats = vec![0.0; Self::LEN];
        self.write(&mut floats);
        floats.into_iter().for_each(take);
    }

    /// The name and bounds of each float, in order.
    fn fields() -> Vec<Field> {
        let mut fields = Vec::with_capacity(Self::LEN);
        Self::describe("", &mut fields);
        fields
    }
}

macro_rules! leaf {
    ($(#[$doc:meta])* $name:ident, $low:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name(f32);

        impl From<f32> for $name {
            #[inline]
            fn from(value: f32) -> Self {
                let raised = if value > $low { value } else { $low };
                Self(if raised < 1.0 { raised } else { 1.0 })
            }
        }

        impl From<f64> for $name {
            #[inline]
            fn from(value: f64) -> Self {
                Self::from(value as f32)
            }
        }

        impl From<bool> for $name {
            #[inline]
            fn from(value: bool) -> Self {
                Self(f32::from(u8::from(value)))
            }
        }

        impl Fields for $name {
            const LEN: usize = 1;

            fn describe(path: &str, fields: &mut Vec<Field>) {
                fields.push(Field { name: path.trim_start_matches('.').into(), low: $low, high: 1.0 });
            }

            #[inline]
            fn write(&self, out: &mut [f32]) {
                out[0] = self.0;
            }

            #[inline(always)]
            fn each_float(&self, take: &mut impl FnMut(f32)) {
                take(self.0);
            }
        }
    };
}

leaf!(
    /// A float limited to [0, 1].
    Unit, 0.0
);
leaf!(
    /// A float limited to [−1, 1].
    Signed, -1.0
);

impl<T: Fields, const N: usize> Fields for [T; N] {
    const LEN: usize = N * T::LEN;

    fn describe(path: &str, fields: &mut Vec<Field>) {
        (0..N).for_each(|index| T::describe(&format!("{path}.{index}"), fields));
    }

    #[inline]
    fn write(&self, out: &mut [f32]) {
        for (item, out) in self.iter().zip(out[..Self::LEN].chunks_exact_mut(T::LEN)) {
            item.write(out);
        }
    }

    #[inline(always)]
    fn each_float(&self, take: &mut impl FnMut(f32)) {
        for item in self {
            item.each_float(take);
        }
    }
}

/// The fields of one and then of the other, under their own names.
impl<A: Fields, B: Fields> Fields for (A, B) {
    const LEN: usize = A::LEN + B::LEN;

    fn describe(path: &str, fields: &mut Vec<Field>) {
        A::describe(path, fields);
        B::describe(path, fields);
    }

    #[inline]
    fn write(&self, out: &mut [f32]) {
        self.0.write(out);
        self.1.write(&mut out[A::LEN..]);
    }

    #[inline(always)]
    fn each_float(&self, take: &mut impl FnMut(f32)) {
        self.0.each_float(take);
        self.1.each_float(take);
    }
}

/// Something that is all zeros while it is absent. Unlike an `Option`, it is made without a branch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Maybe<T> {
    pub present: bool,
    pub value: T,
}

impl<T: Default> From<Option<T>> for Maybe<T> {
    fn from(value: Option<T>) -> Self {
        Self { present: value.is_some(), value: value.unwrap_or_default() }
    }
}

impl<T: Fields> Fields for Maybe<T> {
    const LEN: usize = T::LEN;

    fn describe(path: &str, fields: &mut Vec<Field>) {
        T::describe(path, fields);
    }

    fn write(&self, out: &mut [f32]) {
        if self.present { self.value.write(out) } else { out[..T::LEN].fill(0.0) }
    }

    #[inline(always)]
    fn each_float(&self, take: &mut impl FnMut(f32)) {
        self.value.each_float(&mut |float| take(if self.present { float } else { 0.0 }));
    }
}

/// Declares a struct that implements [`Fields`](crate::fields::Fields).
///
/// ```
/// use sidestep_core::fields::{Fields, Signed, Unit};
///
/// sidestep_core::observation! {
///     struct Sight { distance: Unit, sides: [Signed; 2] }
/// }
/// assert_eq!(Sight::fields()[2].name, "sides.1");
///
/// let mut out = [0.0; Sight::LEN];
/// Sight { distance: 1.5.into(), sides: [(-0.5).into(), true.into()] }.write(&mut out);
/// assert_eq!(out, [1.0, -0.5, 1.0]);
/// ```
#[macro_export]
macro_rules! observation {
    ($($(#[$doc:meta])* $vis:vis struct $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $kind:ty),* $(,)?
    })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        $vis struct $name {
            $($(#[$field_doc])* $vis $field: $kind),*
        }

        impl $crate::fields::Fields for $name {
            const LEN: usize = 0 $(+ <$kind as $crate::fields::Fields>::LEN)*;

            fn describe(path: &str, fields: &mut Vec<$crate::fields::Field>) {
                $(<$kind as $crate::fields::Fields>::describe(
                    &format!("{path}.{}", stringify!($field)),
                    fields,
                );)*
            }

            #[inline]
            fn write(&self, out: &mut [f32]) {
                let out = &mut out[..<Self as $crate::fields::Fields>::LEN];
                $(
                    let (part, out) = out.split_at_mut(<$kind as $crate::fields::Fields>::LEN);
                    $crate::fields::Fields::write(&self.$field, part);
                )*
                debug_assert!(out.is_empty());
            }

            #[inline(always)]
            fn each_float(&self, take: &mut impl FnMut(f32)) {
                $($crate::fields::Fields::each_float(&self.$field, take);)*
            }
        }
    )+};
}
