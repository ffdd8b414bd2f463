//! Runs a plain function on several values at once, with vector instructions.
//!
//! The values are laid out in *columns*: an array for each number in them, with a *lane* for each
//! value. A loop that takes a lane out, calls the function and puts the result back then reads and
//! writes whole arrays, and the compiler turns each of its sums into one instruction for all lanes.
//! Nothing is reordered or fused, so the bits are those of calling the function alone.
//!
//! That works while the function is inlined whole, has no loop of unknown length and cannot panic.
//! Otherwise it still gives the same result, a lane at a time.

use crate::cpu::{prefetch, vectorised_on};
use crate::fields::{Fields, Maybe};
use crate::transpose::columns_to_rows;

/// As many doubles as the widest vector holds.
pub(crate) const LANES: usize = 8;

/// A value that can be laid out in columns. Declare a struct to be one with [`lanewise!`].
pub(crate) trait Lanewise: Copy {
    type Columns: Copy;
    const ZEROS: Self::Columns;

    fn get(columns: &Self::Columns, lane: usize) -> Self;
    fn put(self, columns: &mut Self::Columns, lane: usize);
}

macro_rules! numbers {
    ($($number:ty = $zero:expr),+) => {$(
        impl Lanewise for $number {
            type Columns = [Self; LANES];
            const ZEROS: Self::Columns = [$zero; LANES];

            #[inline(always)]
            fn get(columns: &Self::Columns, lane: usize) -> Self {
                columns[lane]
            }

            #[inline(always)]
            fn put(self, columns: &mut Self::Columns, lane: usize) {
                columns[lane] = self;
            }
        }
    )+};
}

numbers!(f64 = 0.0, f32 = 0.0, u64 = 0, bool = false, crate::duel::Rules = crate::duel::Rules::Classic);

impl<T: Lanewise, const N: usize> Lanewise for [T; N] {
    type Columns = [T::Columns; N];
    const ZEROS: Self::Columns = [T::ZEROS; N];

    #[inline(always)]
    fn get(columns: &Self::Columns, lane: usize) -> Self {
        let mut items = [T::get(&columns[0], lane); N];
        for index in 1..N {
            items[index] = T::get(&columns[index], lane);
        }
        items
    }

    #[inline(always)]
    fn put(self, columns: &mut Self::Columns, lane: usize) {
        for index in 0..N {
            self[index].put(&mut columns[index], lane);
        }
    }
}

/// Makes structs [`Lanewise`]. With `struct` it declares them too, and with `impl` it repeats the
/// fields of one that is declared elsewhere.
macro_rules! lanewise {
    ($($(#[$doc:meta])* $vis:vis struct $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $kind:ty),+ $(,)?
    })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        $vis struct $name {
            $($(#[$field_doc])* $vis $field: $kind),+
        }
        $crate::columns::lanewise!(impl $name { $($field: $kind),+ });
    )+};

    ($(impl $name:ident { $($field:ident: $kind:ty),+ $(,)? })+) => {$(
        const _: () = {
            use $crate::columns::Lanewise;

            #[derive(Clone, Copy)]
            pub(crate) struct Columns {
                $($field: <$kind as Lanewise>::Columns),+
            }

            impl Lanewise for $name {
                type Columns = Columns;
                const ZEROS: Columns = Columns { $($field: <$kind as Lanewise>::ZEROS),+ };

                #[inline(always)]
                fn get(columns: &Columns, lane: usize) -> Self {
                    Self { $($field: Lanewise::get(&columns.$field, lane)),+ }
                }

                #[inline(always)]
                fn put(self, columns: &mut Columns, lane: usize) {
                    $(self.$field.put(&mut columns.$field, lane);)+
                }
            }
        };
    )+};
}
pub(crate) use lanewise;

/// As an array's `map`, but written out, since a loop within the loop over lanes spoils it.
#[inline(always)]
pub(crate) fn each<T: Copy, U: Copy + Default, const N: usize>(
    items: [T; N],
    function: impl Fn(T) -> U,
) -> [U; N] {
    let mut results = [U::default(); N];
    macro_rules! unrolled {
        ($($index:literal)+) => {$(
            if let (Some(result), Some(&item)) = (results.get_mut($index), items.get($index)) {
                *result = function(item);
            }
        )+};
    }
    const { assert!(N <= 12) };
    unrolled!(0 1 2 3 4 5 6 7 8 9 10 11);
    results
}

/// An observation that is a plain function of some numbers, and so can be made across lanes.
pub(crate) trait View: Fields + Sized {
    type From: Lanewise;

    fn of(from: Self::From) -> Maybe<Self>;
}

/// Writes the view of each of `values` to a row of `out`. `WIDTH` is the view's length.
pub(crate) fn observe<V: View, const WIDTH: usize>(
    mut values: impl Iterator<Item = V::From>,
    out: &mut [f32],
) {
    let mut inputs = Aligned(V::From::ZEROS);
    let mut outputs = Aligned([[0.0; LANES]; WIDTH]);
    for rows in out.chunks_mut(LANES * WIDTH) {
        for (lane, row) in rows.as_chunks::<WIDTH>().0.iter().enumerate() {
            values.next().expect("each row has a value").put(&mut inputs.0, lane % LANES);
            prefetch(row);
        }
        view_lanes::<V, WIDTH>(&inputs.0, &mut outputs.0);
        columns_to_rows(&outputs.0, rows);
    }
}

#[allow(clippy::needless_range_loop, reason = "the lane is the second index")]
fn view_lanes<V: View, const WIDTH: usize>(
    inputs: &<V::From as Lanewise>::Columns,
    outputs: &mut [[f32; LANES]; WIDTH],
) {
    vectorised_on(
        outputs,
        #[inline(always)]
        |outputs| {
            for lane in 0..LANES {
                let mut field = 0;
                V::of(Lanewise::get(inputs, lane)).each_float(&mut |float| {
                    outputs[field][lane] = float;
                    field += 1;
                });
            }
        },
    );
}

/// So that no column straddles two lines of the cache.
#[repr(align(64))]
struct Aligned<T>(T);
