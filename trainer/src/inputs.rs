//! What the networks are given.

use ndarray::ArrayView2;
use sidestep_agents::policy::Scaling;
use tch::{Device, Kind, Tensor};

/// One or more steps of some environments: a row for each environment, then the same for the next step.
#[derive(Debug)]
pub(crate) struct Inputs {
    /// Standardised, and in the networks' precision.
    pub observations: Tensor,
    /// If the policy has a memory.
    pub past: Option<Past>,
}

/// What a policy with a memory brings to those steps.
#[derive(Debug)]
pub(crate) struct Past {
    /// What each environment's last step before them left.
    pub memory: Tensor,
    /// A column that is 0 in each row which starts a battle, and else 1.
    pub kept: Tensor,
}

impl Inputs {
    /// One step.
    pub fn new(
        observations: ArrayView2<'_, f32>,
        past: Option<Past>,
        scaling: &Scaling,
        (kind, device): (Kind, Device),
    ) -> Self {
        let mut floats = observations.to_slice().expect("standard layout").to_vec();
        floats.chunks_mut(observations.ncols()).for_each(|row| scaling.apply(row));
        let rows = Tensor::from_slice(&floats).view([observations.nrows() as i64, -1]);
        Self { observations: rows.to(device).to_kind(kind), past }
    }

    /// `steps`, one after another.
    pub fn join(steps: &[Self]) -> Self {
        let observations: Vec<_> = steps.iter().map(|step| &step.observations).collect();
        let kept: Vec<_> = steps.iter().flat_map(|step| &step.past).map(|past| &past.kept).collect();
        let past = |first: &Past| Past { memory: first.memory.shallow_clone(), kept: Tensor::cat(&kept, 0) };
        Self { observations: Tensor::cat(&observations, 0), past: steps[0].past.as_ref().map(past) }
    }

    /// Some `rows`. With a memory, they must be all the steps of some environments, in order.
    pub fn select(&self, rows: &Tensor) -> Self {
        let past = |Past { memory, kept }: &Past| {
            let steps = kept.size()[0] / memory.size()[0];
            // In the first step, a row's number is its environment's.
            let envs = rows.narrow(0, 0, rows.size()[0] / steps);
            Past { memory: memory.index_select(0, &envs), kept: kept.index_select(0, rows) }
        };
        Self { observations: self.observations.index_select(0, rows), past: self.past.as_ref().map(past) }
    }

    /// `count` environments of one step, from the `first` on.
    pub fn narrow(&self, first: i64, count: i64) -> Self {
        let rows = |tensor: &Tensor| tensor.narrow(0, first, count);
        let past = |Past { memory, kept }: &Past| Past { memory: rows(memory), kept: rows(kept) };
        Self { observations: rows(&self.observations), past: self.past.as_ref().map(past) }
    }

    /// One step as the value function takes it. That has no memory of its own, and reads the policy's.
    pub fn for_critic(&self) -> Tensor {
        match &self.past {
            Some(Past { memory, kept }) => beside(&self.observations, &(memory * kept)),
            None => self.observations.shallow_clone(),
        }
    }
}

/// Each row of `rows`, and then that of `memory` in the same precision.
pub(crate) fn beside(rows: &Tensor, memory: &Tensor) -> Tensor {
    Tensor::cat(&[rows, &memory.to_kind(rows.kind())], 1)
}
