//! A policy as named tensors, in both directions. docs/policies.md gives the names.

use std::collections::BTreeMap;

use ndarray::{Array, Array1, Array2, ArrayD, Dimension, Ix1, Ix2};
use sidestep_core::Action;

use super::gru::{GATES, Gru};
use super::header::{MLP_FORMAT, RECURRENT_FORMAT};
use super::network::Recurrent;
use super::{Header, Layer, Network, Normalisation, Policy, PolicyError, Scaling};

/// The most numbers that a layer may take. Its outputs are padded, so a thin one outgrows its file.
const WIDEST: usize = 1 << 16;
/// The most numbers that a policy may remember. Every battle and every snapshot holds them.
const LONGEST_MEMORY: usize = 1 << 13;
/// What `torch.compile` and `DistributedDataParallel` put in the names of a module that they wrap.
const WRAPPERS: [&str; 2] = ["_orig_mod", "module"];

impl Policy {
    /// A policy of `tensors`, by the names that they have in a file.
    pub fn new(mut header: Header, tensors: BTreeMap<String, ArrayD<f32>>) -> Result<Self, PolicyError> {
        let mut tensors = Tensors::new(tensors)?;
        let has_gru = tensors.left.keys().any(|name| name.starts_with("gru."));
        if has_gru && header.format < RECURRENT_FORMAT {
            let problem = format!("`format` is {}; allowed with a GRU: {RECURRENT_FORMAT}", header.format);
            return Err(PolicyError::Header(problem));
        }
        header.format = if has_gru { RECURRENT_FORMAT } else { MLP_FORMAT };

        let mut recurrent = has_gru.then(|| tensors.recurrent()).transpose()?;
        let layers = tensors.layers("layers")?;
        let takes = layers.first().ok_or_else(|| tensors.missing("layers.0.weight"))?.inputs();
        if let Some(recurrent) = &mut recurrent {
            recurrent.bypassed = is_bypassed(recurrent, takes)?;
        }

        let mut network = Network { scaling: None, recurrent, layers, activation: header.activation };
        if ![0, network.inputs()].contains(&header.fields.len()) {
            let (names, inputs) = (header.fields.len(), network.inputs());
            return Err(PolicyError::Header(format!("`fields` has {names} names for {inputs} inputs")));
        }
        if header.normalisation == Normalisation::Standard {
            network.scaling = Some(tensors.scaling(network.inputs())?);
        }
        let log_std = tensors.has("log_std").then(|| tensors.vector("log_std", Action::AXES)).transpose()?;

        match tensors.left.keys().next() {
            Some(name) => Err(wrong(name, "has no place in the network that its header describes")),
            None => Ok(Self { header, network, log_std }),
        }
    }

    /// The tensors that [`new`](Self::new) would make it of again.
    pub fn tensors(&self) -> BTreeMap<String, ArrayD<f32>> {
        let mut tensors = BTreeMap::new();
        let mut add = |[weight, bias]: [String; 2], layer: &Layer| {
            tensors.insert(weight, layer.weight().into_dyn());
            tensors.insert(bias, layer.bias().to_owned().into_dyn());
        };
        if let Some(Recurrent { encoder, grus, .. }) = &self.network.recurrent {
            for (index, layer) in encoder.iter().enumerate() {
                add(layer_names("encoder", index), layer);
            }
            for (index, gru) in grus.iter().enumerate() {
                let [input, hidden] = gru_names(Some(index));
                add(input, &gru.input);
                add(hidden, &gru.hidden);
            }
        }
        for (index, layer) in self.network.layers.iter().enumerate() {
            add(layer_names("layers", index), layer);
        }
        if let Some(Scaling { mean, std }) = &self.network.scaling {
            tensors.insert("observation_mean".into(), mean.clone().into_dyn());
            tensors.insert("observation_std".into(), std.clone().into_dyn());
        }
        tensors.extend(self.log_std.iter().map(|log_std| ("log_std".into(), log_std.clone().into_dyn())));
        tensors
    }
}

/// The names of the weight and the bias of a linear layer, in the list `encoder` or `layers`.
pub fn layer_names(list: &str, index: usize) -> [String; 2] {
    ["weight", "bias"].map(|part| format!("{list}.{index}.{part}"))
}

/// The same for the two halves of one `layer` of a `torch.nn.GRU`, or of a `GRUCell`, which has no layers.
pub fn gru_names(layer: Option<usize>) -> [[String; 2]; 2] {
    let ending = layer.map(|layer| format!("_l{layer}")).unwrap_or_default();
    ["ih", "hh"].map(|half| ["weight", "bias"].map(|part| format!("gru.{part}_{half}{ending}")))
}

/// Whether a first layer that `takes` so many numbers is given what the GRU reads, as well as its memory.
fn is_bypassed(recurrent: &Recurrent, takes: usize) -> Result<bool, PolicyError> {
    let reads = recurrent.grus[0].input.inputs();
    let gives = recurrent.grus[recurrent.grus.len() - 1].width();
    if takes != gives && takes != reads + gives {
        let both = reads + gives;
        let problem = format!("takes {takes} numbers, but the GRU gives {gives}, or {both} with its inputs");
        return Err(wrong("layers.0.weight", problem));
    }
    Ok(takes != gives)
}

struct Tensors {
    /// Those that have not yet found their place, without any wrappers in their names.
    left: BTreeMap<String, ArrayD<f32>>,
    /// All the names, as they were given.
    given: Vec<String>,
}

impl Tensors {
    fn new(tensors: BTreeMap<String, ArrayD<f32>>) -> Result<Self, PolicyError> {
        let given = tensors.keys().cloned().collect();
        let mut left = BTreeMap::new();
        for (name, tensor) in tensors {
            let parts: Vec<_> = name.split('.').filter(|part| !WRAPPERS.contains(part)).collect();
            if left.insert(parts.join("."), tensor).is_some() {
                return Err(wrong(&parts.join("."), "is there twice, with and without a wrapper's prefix"));
            }
        }
        Ok(Self { left, given })
    }

    fn missing(&self, name: &str) -> PolicyError {
        let names = crate::listed(self.given.iter().map(|name| format!("`{name:.100}`")));
        wrong(
            name,
            format!("is missing; the file has {}", if names.is_empty() { "no tensors" } else { &names }),
        )
    }

    fn has(&self, name: &str) -> bool {
        self.left.contains_key(name)
    }

    /// The linear layers of `list`, if there are any.
    fn layers(&mut self, list: &str) -> Result<Vec<Layer>, PolicyError> {
        let mut layers: Vec<Layer> = Vec::new();
        loop {
            let [weight, bias] = layer_names(list, layers.len());
            if !self.has(&weight) {
                return Ok(layers);
            }
            let weight = self.weight(&weight, layers.last().map(Layer::outputs))?;
            layers.push(Layer::new(weight.view(), self.vector(&bias, weight.nrows())?));
        }
    }

    fn recurrent(&mut self) -> Result<Recurrent, PolicyError> {
        let encoder = self.layers("encoder")?;
        let is_cell = self.has(&gru_names(None)[0][0]);
        let mut grus = vec![self.gru((!is_cell).then_some(0), encoder.last().map(Layer::outputs))?];
        while self.has(&gru_names(Some(grus.len()))[0][0]) {
            grus.push(self.gru(Some(grus.len()), grus.last().map(Gru::width))?);
        }
        let memory: usize = grus.iter().map(Gru::width).sum();
        if memory > LONGEST_MEMORY {
            let problem = format!("remembers {memory} numbers; allowed: up to {LONGEST_MEMORY}");
            return Err(wrong("gru", problem));
        }
        Ok(Recurrent { encoder, grus, bypassed: false })
    }

    /// One `layer` of a GRU, which is `given` so many numbers if something comes before it.
    fn gru(&mut self, layer: Option<usize>, given: Option<usize>) -> Result<Gru, PolicyError> {
        let [[input_name, input_bias], [hidden_name, hidden_bias]] = gru_names(layer);
        let input = self.weight(&input_name, given)?;
        let hidden = self.weight(&hidden_name, None)?;
        let width = hidden.ncols();
        let gates = GATES * width;
        for (name, weight) in [(&hidden_name, &hidden), (&input_name, &input)] {
            if weight.nrows() != gates {
                let problem = format!("has {} rows; a GRU of {width} units has {gates}", weight.nrows());
                return Err(wrong(name, problem));
            }
        }
        // PyTorch's `bias=False` leaves out both.
        let biased = self.has(&input_bias) || self.has(&hidden_bias);
        let mut bias = |name: &str| if biased { self.vector(name, gates) } else { Ok(Array1::zeros(gates)) };
        Ok(Gru {
            input: Layer::new(input.view(), bias(&input_bias)?),
            hidden: Layer::new(hidden.view(), bias(&hidden_bias)?),
        })
    }

    fn scaling(&mut self, inputs: usize) -> Result<Scaling, PolicyError> {
        let mean = self.vector("observation_mean", inputs)?;
        let std = self.vector("observation_std", inputs)?;
        if std.iter().any(|&std| std <= 0.0) {
            return Err(wrong("observation_std", "holds a number that is not above 0"));
        }
        Ok(Scaling { mean, std })
    }

    /// The weight of a layer that is `given` so many numbers, if another comes before it.
    fn weight(&mut self, name: &str, given: Option<usize>) -> Result<Array2<f32>, PolicyError> {
        let weight = self.take::<Ix2>(name)?;
        let takes = weight.ncols();
        if takes > WIDEST {
            return Err(wrong(name, format!("takes {takes} numbers; allowed: up to {WIDEST}")));
        }
        if let Some(given) = given.filter(|&given| given != takes) {
            return Err(wrong(name, format!("takes {takes} numbers, but the layer before gives {given}")));
        }
        Ok(weight)
    }

    fn vector(&mut self, name: &str, length: usize) -> Result<Array1<f32>, PolicyError> {
        let vector = self.take::<Ix1>(name)?;
        if vector.len() != length {
            return Err(wrong(name, format!("has {} numbers; expected {length}", vector.len())));
        }
        Ok(vector.as_standard_layout().into_owned())
    }

    fn take<D: Dimension>(&mut self, name: &str) -> Result<Array<f32, D>, PolicyError> {
        let array = self.left.remove(name).ok_or_else(|| self.missing(name))?;
        if !array.iter().all(|float| float.is_finite()) {
            return Err(wrong(name, "holds a NaN or an infinity"));
        }
        let problem =
            format!("has the shape {:?}; expected {}-D, not empty", array.shape(), D::NDIM.unwrap_or(0));
        array.into_dimensionality().ok().filter(|array| !array.is_empty()).ok_or_else(|| wrong(name, problem))
    }
}

pub(super) fn wrong(name: &str, problem: impl Into<String>) -> PolicyError {
    PolicyError::Tensor { name: name.into(), problem: problem.into() }
}
