//! Observations as named structs, which yield their own field names and bounds.
//!
//! Declare one with [`observation!`](crate::observation) from [`Unit`]s, [`Signed`]s, arrays and
//! other such structs. The leaves limit their values, so the bounds are always true. One with a type parameter
//! holds the observations of a whole block, as columns.

use serde::{Deserialize, Serialize};

use crate::lanes::{Lanes, Mask, Real, Single};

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

impl Field {
    /// `fields`, as the members of `group`.
    pub(crate) fn under(group: &str, fields: Vec<Self>) -> Vec<Self> {
        fields.into_iter().map(|field| Self { name: format!("{group}.{}", field.name), ..field }).collect()
    }
}

/// Something that is written as a fixed run of floats.
pub trait Fields {
    /// How many floats.
    const LEN: usize;

    /// Appends a [`Field`] for each float, named from `path` down.
    fn describe(path: &str, fields: &mut Vec<Field>);

    /// Writes the floats to the start of `out`. Of columns, it writes the first lane.
    fn write(&self, out: &mut [f32]);

    /// The name and bounds of each float, in order.
    fn fields() -> Vec<Field> {
        let mut fields = Vec::with_capacity(Self::LEN);
        Self::describe("", &mut fields);
        fields
    }
}

/// Fields that have a float for each lane.
pub trait FieldColumns<R: Real>: Fields {
    /// Writes the columns to the start of `out`.
    fn write_columns(&self, out: &mut [R]);
}

/// Writes each lane of `view`, which has `LEN` fields, as a row of `out`. The rows start `stride` floats apart.
#[inline(always)]
pub(crate) fn write_rows<L: Lanes, const LEN: usize>(
    view: &impl FieldColumns<L::Single>,
    out: &mut [f32],
    stride: usize,
) {
    let mut columns = [L::Single::default(); LEN];
    view.write_columns(&mut columns);
    L::write_rows(&columns, out, stride);
}

/// A float limited to [0, 1].
pub type Unit<R = Single> = Limited<R, 0>;
/// A float limited to [−1, 1].
pub type Signed<R = Single> = Limited<R, -1>;

/// A float limited to [`LOW`, 1].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limited<R: Real, const LOW: i8>(R);

impl<R: Real, const LOW: i8> Limited<R, LOW> {
    /// 1 where `mask` is true, and 0 elsewhere.
    #[inline(always)]
    pub fn flag(mask: R::Mask) -> Self {
        Self(R::when(mask, 1.0))
    }
}

impl<R: Real, const LOW: i8> From<R> for Limited<R, LOW> {
    #[inline(always)]
    fn from(value: R) -> Self {
        Self(value.bounded(f64::from(LOW), 1.0))
    }
}

impl<const LOW: i8> From<f32> for Limited<Single, LOW> {
    #[inline]
    fn from(value: f32) -> Self {
        Single(value).into()
    }
}

impl<const LOW: i8> From<f64> for Limited<Single, LOW> {
    #[inline]
    fn from(value: f64) -> Self {
        Single::from(value).into()
    }
}

impl<const LOW: i8> From<bool> for Limited<Single, LOW> {
    #[inline]
    fn from(value: bool) -> Self {
        Self::flag(value)
    }
}

impl<R: Real, const LOW: i8> Fields for Limited<R, LOW> {
    const LEN: usize = 1;

    fn describe(path: &str, fields: &mut Vec<Field>) {
        fields.push(Field { name: path.trim_start_matches('.').into(), low: LOW.into(), high: 1.0 });
    }

    #[inline]
    fn write(&self, out: &mut [f32]) {
        out[0] = self.0.lane(0) as f32;
    }
}

impl<R: Real, const LOW: i8> FieldColumns<R> for Limited<R, LOW> {
    #[inline(always)]
    fn write_columns(&self, out: &mut [R]) {
        out[0] = self.0;
    }
}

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
}

impl<R: Real, T: FieldColumns<R>, const N: usize> FieldColumns<R> for [T; N] {
    #[inline(always)]
    fn write_columns(&self, out: &mut [R]) {
        for (index, item) in self.iter().enumerate() {
            item.write_columns(&mut out[index * T::LEN..]);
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
}

impl<R: Real, A: FieldColumns<R>, B: FieldColumns<R>> FieldColumns<R> for (A, B) {
    #[inline(always)]
    fn write_columns(&self, out: &mut [R]) {
        self.0.write_columns(out);
        self.1.write_columns(&mut out[A::LEN..]);
    }
}

/// Something that is all zeros where it is absent. Unlike an `Option`, it can be absent in some lanes only.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Maybe<T, M = bool> {
    pub present: M,
    pub value: T,
}

impl<T: Default> From<Option<T>> for Maybe<T> {
    fn from(value: Option<T>) -> Self {
        Self { present: value.is_some(), value: value.unwrap_or_default() }
    }
}

impl<T: Fields, M: Mask> Fields for Maybe<T, M> {
    const LEN: usize = T::LEN;

    fn describe(path: &str, fields: &mut Vec<Field>) {
        T::describe(path, fields);
    }

    fn write(&self, out: &mut [f32]) {
        if self.present.lanes().has(0) { self.value.write(out) } else { out[..T::LEN].fill(0.0) }
    }
}

impl<R: Real, T: FieldColumns<R>> FieldColumns<R> for Maybe<T, R::Mask> {
    #[inline(always)]
    fn write_columns(&self, out: &mut [R]) {
        self.value.write_columns(out);
        if (!self.present).any() {
            for column in &mut out[..T::LEN] {
                column.set_where(!self.present, 0.0.into());
            }
        }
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
    ($($(#[$doc:meta])* $vis:vis struct $name:ident $(<$real:ident>)? {
        $($(#[$field_doc:meta])* $field:ident: $kind:ty),* $(,)?
    })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        $vis struct $name $(<$real: $crate::lanes::Real = $crate::lanes::Single>)? {
            $($(#[$field_doc])* $vis $field: $kind),*
        }

        impl $(<$real: $crate::lanes::Real>)? $crate::fields::Fields for $name $(<$real>)? {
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
        }

        $crate::observation!(@columns $name [$($real)?] $($field: $kind),*);
    )+};

    (@columns $name:ident [] $($field:ident: $kind:ty),*) => {};

    (@columns $name:ident [$real:ident] $($field:ident: $kind:ty),*) => {
        impl<$real: $crate::lanes::Real> $crate::fields::FieldColumns<$real> for $name<$real> {
            #[inline(always)]
            fn write_columns(&self, out: &mut [$real]) {
                $(
                    let (part, out) = out.split_at_mut(<$kind as $crate::fields::Fields>::LEN);
                    $crate::fields::FieldColumns::write_columns(&self.$field, part);
                )*
                let _ = out;
            }
        }
    };
}
