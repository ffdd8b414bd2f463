//! A policy as a `.safetensors` file. docs/policies.md gives the format.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Read};
use std::path::Path;

use ndarray::{Array, Array1, ArrayD, ArrayViewD, Dimension, Ix1, Ix2};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use sidestep_core::Action;

use super::{Header, Layer, Network, Normalisation, Policy, PolicyError, Scaling};

/// The whole header is under one key, since the order of several would differ from save to save.
const HEADER_KEY: &str = "sidestep";
/// The most bytes that a policy may have.
const LIMIT: u64 = 256 << 20;
/// The most numbers that a layer may take. Its outputs are padded, so a thin one outgrows its file.
const WIDEST: usize = 1 << 16;

pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(LIMIT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LIMIT {
        return Err(io::Error::other(format!("it is too large; allowed: up to {} MiB", LIMIT >> 20)));
    }
    Ok(bytes)
}

impl Policy {
    /// A policy of `tensors`, by the names that they have in a file.
    pub fn new(header: Header, tensors: BTreeMap<String, ArrayD<f32>>) -> Result<Self, PolicyError> {
        let mut tensors = Tensors(tensors);
        let mut layers: Vec<Layer> = Vec::new();
        while layers.is_empty() || tensors.0.contains_key(&format!("layers.{}.weight", layers.len())) {
            let name = |part| format!("layers.{}.{part}", layers.len());
            let weight = tensors.take::<Ix2>(&name("weight"))?;
            if weight.ncols() > WIDEST {
                let problem = format!("takes {} numbers; allowed: up to {WIDEST}", weight.ncols());
                return Err(wrong(&name("weight"), problem));
            }
            if let Some(given) = layers.last().map(|last| last.bias().len()).filter(|&n| n != weight.ncols())
            {
                let problem = format!("takes {} numbers, but the layer before gives {given}", weight.ncols());
                return Err(wrong(&name("weight"), problem));
            }
            layers.push(Layer::new(weight.view(), tensors.vector(&name("bias"), weight.nrows())?));
        }

        let mut network = Network { scaling: None, layers, activation: header.activation };
        if ![0, network.inputs()].contains(&header.fields.len()) {
            let (names, inputs) = (header.fields.len(), network.inputs());
            return Err(PolicyError::Header(format!("`fields` has {names} names for {inputs} inputs")));
        }
        if header.normalisation == Normalisation::Standard {
            let mean = tensors.vector("observation_mean", network.inputs())?;
            let std = tensors.vector("observation_std", network.inputs())?;
            if std.iter().any(|&std| std <= 0.0) {
                return Err(wrong("observation_std", "holds a number that is not above 0"));
            }
            network.scaling = Some(Scaling { mean, std });
        }
        let has_deviation = tensors.0.contains_key("log_std");
        let log_std = has_deviation.then(|| tensors.vector("log_std", Action::AXES)).transpose()?;

        match tensors.0.keys().next() {
            Some(name) => Err(wrong(name, "has no place in the network that its header describes")),
            None => Ok(Self { header, network, log_std }),
        }
    }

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
        let mut arrays: Vec<(String, ArrayViewD<'_, f32>)> = Vec::new();
        let weights: Vec<_> = self.network.layers.iter().map(Layer::weight).collect();
        for (index, layer) in self.network.layers.iter().enumerate() {
            arrays.push((format!("layers.{index}.weight"), weights[index].view().into_dyn()));
            arrays.push((format!("layers.{index}.bias"), layer.bias().into_dyn()));
        }
        if let Some(Scaling { mean, std }) = &self.network.scaling {
            arrays.push(("observation_mean".into(), mean.view().into_dyn()));
            arrays.push(("observation_std".into(), std.view().into_dyn()));
        }
        arrays.extend(self.log_std.iter().map(|log_std| ("log_std".into(), log_std.view().into_dyn())));

        let bytes =
            |array: &ArrayViewD<'_, f32>| array.iter().flat_map(|float| float.to_le_bytes()).collect();
        let data: Vec<Vec<u8>> = arrays.iter().map(|(_, array)| bytes(array)).collect();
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

/// The tensors that have not yet found their place.
struct Tensors(BTreeMap<String, ArrayD<f32>>);

impl Tensors {
    fn take<D: Dimension>(&mut self, name: &str) -> Result<Array<f32, D>, PolicyError> {
        let array = self.0.remove(name).ok_or_else(|| wrong(name, "is missing"))?;
        if !array.iter().all(|float| float.is_finite()) {
            return Err(wrong(name, "holds a NaN or an infinity"));
        }
        let problem =
            format!("has the shape {:?}; expected {}-D, not empty", array.shape(), D::NDIM.unwrap_or(0));
        array.into_dimensionality().ok().filter(|array| !array.is_empty()).ok_or_else(|| wrong(name, problem))
    }

    fn vector(&mut self, name: &str, length: usize) -> Result<Array1<f32>, PolicyError> {
        let vector = self.take::<Ix1>(name)?;
        if vector.len() != length {
            return Err(wrong(name, format!("has {} numbers; expected {length}", vector.len())));
        }
        Ok(vector.as_standard_layout().into_owned())
    }
}

fn wrong(name: &str, problem: impl Into<String>) -> PolicyError {
    PolicyError::Tensor { name: name.into(), problem: problem.into() }
}
