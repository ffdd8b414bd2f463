//! A policy as a `.safetensors` file. docs/policies.md gives the format.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::Path;

use ndarray::ArrayD;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};

use super::tensors::wrong;
use super::{Header, Policy, PolicyError};

/// The whole header is under one key, since the order of several would differ from save to save.
const HEADER_KEY: &str = "sidestep";
/// The most bytes that a policy may have.
const LIMIT: u64 = 256 << 20;

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(LIMIT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LIMIT {
        return Err(io::Error::other(format!("it is too large; allowed: up to {} MiB", LIMIT >> 20)));
    }
    Ok(bytes)
}

impl Policy {
    /// Reads the bytes of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PolicyError> {
        let damaged = |error: SafeTensorError| PolicyError::Damaged(error.to_string());
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let text = metadata.metadata().as_ref().and_then(|metadata| metadata.get(HEADER_KEY));
        let text =
            text.ok_or_else(|| PolicyError::Header(format!("the metadata has no key `{HEADER_KEY}`")))?;
        let header = Header::parse(text)?;

        let array = |(name, view): (String, TensorView<'_>)| {
            if view.dtype() != Dtype::F32 {
                return Err(wrong(&name, format!("is {}; allowed: F32", view.dtype())));
            }
            let floats = view.data().as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
            let array = ArrayD::from_shape_vec(view.shape(), floats);
            array.map(|array| (name, array)).map_err(|error| PolicyError::Damaged(error.to_string()))
        };
        let tensors = SafeTensors::deserialize(bytes).map_err(damaged)?.tensors();
        Self::new(header, tensors.into_iter().map(array).collect::<Result<_, _>>()?)
    }

    /// The bytes of its file. Equal policies give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let arrays = self.tensors();
        let bytes = |array: &ArrayD<f32>| array.iter().flat_map(|float| float.to_le_bytes()).collect();
        let data: Vec<Vec<u8>> = arrays.values().map(bytes).collect();
        let views = arrays.iter().zip(&data).map(|((name, array), data)| {
            (
                name,
                TensorView::new(Dtype::F32, array.shape().to_vec(), data).expect("the data fits its shape"),
            )
        });
        let header = serde_json::to_string(&self.header).expect("a header is plain data");
        safetensors::serialize(views, Some(HashMap::from([(HEADER_KEY.into(), header)])))
            .expect("the tensors are whole")
    }
}
