//! What every column, and every struct of columns, would otherwise repeat.

/// Marks each of these functions `inline(always)`.
macro_rules! inlined {
    ($($function:item)+) => { $(#[inline(always)] $function)+ };
}

/// The operators of a tuple struct, field by field, with itself or an `f64` on the right.
macro_rules! arithmetic {
    ([$($generics:tt)*] $name:ty: $($field:tt)+) => {
        arithmetic!(Add add [$($generics)*] $name: $($field)+);
        arithmetic!(Sub sub [$($generics)*] $name: $($field)+);
        arithmetic!(Mul mul [$($generics)*] $name: $($field)+);
        arithmetic!(Div div [$($generics)*] $name: $($field)+);

        impl<$($generics)*> std::ops::Neg for $name {
            type Output = Self;
            inlined! { fn neg(self) -> Self { Self($(-self.$field),+) } }
        }
    };
    ($operator:ident $method:ident [$($generics:tt)*] $name:ty: $($field:tt)+) => {
        impl<$($generics)*> std::ops::$operator for $name {
            type Output = Self;
            inlined! { fn $method(self, other: Self) -> Self { Self($(self.$field.$method(other.$field)),+) } }
        }

        impl<$($generics)*> std::ops::$operator<f64> for $name {
            type Output = Self;
            inlined! { fn $method(self, other: f64) -> Self { self.$method(Self::from(other)) } }
        }
    };
}

pub(super) use {arithmetic, inlined};

/// Gives a struct of [`Real`](crate::lanes::Real)s the methods that those have for single lanes and for masks.
#[doc(hidden)]
#[macro_export]
macro_rules! numbers {
    ($($name:ident { $($field:ident),+ $(,)? })+) => {$(
        #[allow(dead_code, reason = "few structs need all of these")]
        impl<R: $crate::lanes::Real> $name<R> {
            /// What it is in `lane`.
            #[inline(always)]
            pub fn lane(&self, lane: usize) -> $name<f64> {
                $name { $($field: self.$field.lane(lane)),+ }
            }

            /// Changes that.
            #[inline(always)]
            pub fn set_lane(&mut self, lane: usize, value: $name<f64>) {
                $(self.$field.set_lane(lane, value.$field);)+
            }

            /// Becomes `value` where `mask` is true.
            #[inline(always)]
            pub fn set_where(&mut self, mask: R::Mask, value: Self) {
                $(self.$field.set_where(mask, value.$field);)+
            }

            /// Itself in another type: one value in every lane, or doubles as singles.
            #[inline(always)]
            pub fn convert<S: $crate::lanes::Real + From<R>>(self) -> $name<S> {
                $name { $($field: self.$field.convert()),+ }
            }

            /// Trades what it is in `lane` for that of a single environment.
            #[inline(always)]
            pub fn swap_lane<S: $crate::lanes::Real>(&mut self, lane: usize, one: &mut $name<S>) {
                $(self.$field.swap_lane(lane, &mut one.$field);)+
            }
        }
    )+};
}

/// Lets single environments into and out of a struct of columns. After a `;` come the fields that are arrays of
/// columns. One that is left out does not compile.
#[doc(hidden)]
#[macro_export]
macro_rules! columns {
    ($name:ident { $($field:ident),* $(; $($array:ident),+)? }) => {
        impl<L: $crate::lanes::Lanes> $name<L> {
            /// Trades all that it has in `lane` for that of a single environment.
            pub fn swap_lane(&mut self, lane: usize, one: &mut $name<$crate::lanes::One>) {
                #[allow(unused_imports, reason = "only a field of plain numbers needs it")]
                use $crate::lanes::Real as _;
                let Self { $($field,)* $($($array),+)? } = self;
                $($field.swap_lane(lane, &mut one.$field);)*
                $($(for (own, theirs) in $array.iter_mut().zip(&mut one.$array) {
                    own.swap_lane(lane, theirs);
                })+)?
            }
        }
    };
}

/// Evaluates an expression with the instructions of a width, as in `vectorized!(L, self.step())`.
#[doc(hidden)]
#[macro_export]
macro_rules! vectorized {
    ($lanes:ident, $work:expr) => {
        $lanes::vectorize(
            #[inline(always)]
            || $work,
        )
    };
}
