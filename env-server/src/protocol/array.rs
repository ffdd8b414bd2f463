//! Arrays as they travel: little-endian, row by row, without padding.

use bytemuck::Pod;
use serde::{Deserialize, Serialize};

use super::Refusal;

sidestep_core::names! {
    /// The types of element, by NumPy's names.
    pub(crate) enum Dtype {
        Bool = "bool",
        Uint8 = "uint8",
        Int64 = "int64",
        Uint64 = "uint64",
        Float32 = "float32",
        Float64 = "float64",
    }
}

impl Dtype {
    fn size(self) -> usize {
        match self {
            Self::Bool | Self::Uint8 => 1,
            Self::Float32 => 4,
            Self::Int64 | Self::Uint64 | Self::Float64 => 8,
        }
    }
}

/// A number that arrays can hold.
pub(crate) trait Element: Pod {
    const DTYPE: Dtype;
}

macro_rules! elements {
    ($($kind:ty: $dtype:ident),+) => {
        $(impl Element for $kind { const DTYPE: Dtype = Dtype::$dtype; })+
    };
}

elements!(u8: Uint8, i64: Int64, u64: Uint64, f32: Float32, f64: Float64);

/// One array of a message. Its serde form is its entry in the header.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Array {
    pub name: String,
    dtype: Dtype,
    shape: Vec<usize>,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

impl Array {
    /// An array that `fill` writes in place, so that it reaches the socket without a copy.
    pub fn filled<T: Element>(name: &str, shape: &[usize], fill: impl FnOnce(&mut [T])) -> Self {
        let mut bytes = vec![0; shape.iter().product::<usize>() * size_of::<T>()];
        if !bytes.is_empty() {
            // The system's allocator aligns a block for any number that fits in it.
            fill(bytemuck::cast_slice_mut(&mut bytes));
        }
        Self { name: name.into(), dtype: T::DTYPE, shape: shape.into(), bytes }
    }

    /// A one-dimensional array of `values`.
    pub fn of<T: Element>(name: &str, values: impl ExactSizeIterator<Item = T>) -> Self {
        Self::filled(name, &[values.len()], |out| {
            out.iter_mut().zip(values).for_each(|(out, value)| *out = value)
        })
    }

    /// A one-dimensional array of `flags`.
    pub fn flags(name: &str, flags: impl ExactSizeIterator<Item = bool>) -> Self {
        Self::of(name, flags.map(u8::from)).into_flags()
    }

    /// This array of bytes, which are all 0 or 1, as one of booleans.
    pub fn into_flags(self) -> Self {
        Self { dtype: Dtype::Bool, ..self }
    }

    /// A file's worth of bytes.
    pub fn blob(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), dtype: Dtype::Uint8, shape: vec![bytes.len()], bytes }
    }

    /// Takes `bytes` as the contents, if they are as many as the header said.
    pub(super) fn attach(&mut self, bytes: Vec<u8>) -> Result<(), Refusal> {
        let Self { name, dtype, shape, .. } = self;
        let expected = shape.iter().fold(dtype.size(), |size, &side| size.saturating_mul(side));
        if bytes.len() != expected {
            return Err(Refusal::invalid(format!(
                "the frame of `{name}` has {} bytes; {dtype} of shape {shape:?} takes {expected}",
                bytes.len()
            )));
        }
        self.bytes = bytes;
        Ok(())
    }

    /// The elements, if the array is of type `T` and of `shape`.
    pub fn read<T: Element>(&self, shape: &[usize]) -> Result<Vec<T>, Refusal> {
        self.expect(T::DTYPE, shape)?;
        Ok(self.bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
    }

    /// The elements, if the array is of `count` booleans.
    pub fn read_flags(&self, count: usize) -> Result<Vec<bool>, Refusal> {
        self.expect(Dtype::Bool, &[count])?;
        Ok(self.bytes.iter().map(|&byte| byte != 0).collect())
    }

    fn expect(&self, wanted: Dtype, wanted_shape: &[usize]) -> Result<(), Refusal> {
        let Self { name, dtype, shape, .. } = self;
        if (*dtype, shape.as_slice()) == (wanted, wanted_shape) {
            return Ok(());
        }
        Err(Refusal::invalid(format!(
            "`{name}` is {dtype} of shape {shape:?}; expected {wanted} of shape {wanted_shape:?}"
        )))
    }
}
