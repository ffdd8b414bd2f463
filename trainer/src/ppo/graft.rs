//! One network for a whole robot, made of a dodger's and a gun's.
//!
//! They stand side by side in each layer, with zeros between them. So the robot starts out driving as the
//! one does and aiming as the other, and can learn to let each tell the other.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, ArrayD, Axis, Ix2, concatenate, s};
use sidestep_agents::policy::{Header, Normalisation, Policy, layer_names};
use sidestep_agents::versus::{Versus, VersusConfig};
use sidestep_core::config::Config;
use sidestep_core::duel::{Duel, Gunsight};

/// The robot's policy, or why there is none. Unless the gun chooses its power, all powers start out alike.
pub(crate) fn graft(body: &Policy, gun: &Policy) -> Result<Policy, String> {
    let (ours, theirs) = (body.tensors(), gun.tensors());
    let depth = |tensors: &BTreeMap<String, _>| tensors.keys().filter(|name| name.ends_with(".bias")).count();
    if body.network().memory() + gun.network().memory() > 0 || depth(&ours) != depth(&theirs) {
        return Err("its halves must be MLPs with the same number of layers".into());
    }
    let settings = body.header().settings::<Duel>().map_err(|error| error.to_string())?;
    let settings = settings.and("gunsight", gun.header().gunsight.name());
    let config = VersusConfig::from_settings(&settings).map_err(|error| error.to_string())?;

    let mut tensors = BTreeMap::new();
    for (name, absent) in [("observation_mean", 0.0), ("observation_std", 1.0)] {
        let part = |tensors: &BTreeMap<String, ArrayD<f32>>, inputs| {
            tensors
                .get(name)
                .map_or_else(|| Array1::from_elem(inputs, absent), |found| found.flatten().into_owned())
        };
        let both = concatenate![Axis(0), part(&ours, body.inputs()), part(&theirs, gun.inputs())];
        tensors.insert(name.into(), both.into_dyn());
    }
    let unchosen = (Gunsight::AIMS + Gunsight::POWERS) as usize - gun.network().outputs();
    for index in 0..depth(&ours) {
        let [weight, bias] = layer_names("layers", index);
        let blank = if index + 1 == depth(&ours) { unchosen } else { 0 };
        let biases =
            concatenate![Axis(0), ours[&bias].flatten(), theirs[&bias].flatten(), Array1::zeros(blank)];
        tensors.insert(bias, biases.into_dyn());
        let weights = side_by_side(&ours[&weight], &theirs[&weight], blank);
        tensors.insert(weight, weights.into_dyn());
    }
    let header = Header {
        normalisation: Normalisation::Standard,
        choice: body.header().choice,
        ..Header::new::<Versus>(&config)
    };
    Policy::new(header, tensors).map_err(|error| error.to_string())
}

/// The two along the diagonal, over `blank` rows of zeros.
fn side_by_side(first: &ArrayD<f32>, second: &ArrayD<f32>, blank: usize) -> Array2<f32> {
    let [first, second] =
        [first, second].map(|weight| weight.view().into_dimensionality::<Ix2>().expect("a weight is 2-D"));
    let (rows, columns) = first.dim();
    let mut both = Array2::zeros((rows + second.nrows() + blank, columns + second.ncols()));
    both.slice_mut(s![..rows, ..columns]).assign(&first);
    both.slice_mut(s![rows..rows + second.nrows(), columns..]).assign(&second);
    both
}
