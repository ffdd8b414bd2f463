//! Stepping does not allocate, and an environment stays as small as it claims.
#![allow(unsafe_code, reason = "counting allocations takes a global allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use ndarray::{Array1, Array2};
use sidestep_core::duel::{Duel, GunName};
use sidestep_core::random::{Key, Purpose};
use sidestep_core::{Actions, Autoreset, Batch, Inspect};

use crate::common;

struct Counting;

thread_local! {
    static CALLS: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
}

// SAFETY: every call is passed on to the system's allocator as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        CALLS.set(CALLS.get() + 1);
        BYTES.set(BYTES.get() + layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.set(BYTES.get() - layout.size() as isize);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The bytes of a lane in a block, which an environment takes beside those with which it starts its rounds outside.
const LANE: usize = 10_000;

/// The allocations in 3,000 steps, which cross many rounds, and the bytes of each environment then.
fn measure<G: Inspect>(config: G::Config, rows: usize) -> (usize, usize) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let (mut rng, mut actions) = (Key::default().stream(Purpose::Agent), Array1::zeros(rows));
        let mut observations = Array2::zeros((rows, G::fields(&config).len()));
        let before = BYTES.get();
        let mut batch = Batch::<G>::new(config, 0..rows as u64, Autoreset::NextStep);
        let calls = CALLS.get();
        for _ in 0..3000 {
            actions.map_inplace(|action| *action = rng.below(9) as i64);
            batch.step(Actions::Discrete(actions.view()), observations.view_mut()).unwrap();
        }
        (CALLS.get() - calls, (BYTES.get() - before) as usize / rows)
    })
}

#[test]
fn a_duel_steps_without_allocating_and_within_its_footprint() {
    for (index, gun) in GunName::NAMES.iter().enumerate() {
        let config = common::config(&format!("shooter={gun}"));
        // 130 rows are enough for the batch to split them.
        let rows = if index < 4 { 130 } else { 12 };
        let (footprint, (allocations, bytes)) = (Duel::footprint(&config), measure::<Duel>(config, rows));
        println!("{gun}: {bytes} bytes, of at most {footprint}");
        assert_eq!(allocations, 0, "{gun}");
        assert!(bytes <= footprint, "{gun}: {bytes} against {footprint}");
        assert!(bytes < LANE + if index < 4 { 16_000 } else { 128_000 }, "{gun}: {bytes}");
    }
}

#[test]
fn so_does_every_generated_gun() {
    let footprint = Duel::footprint(&common::config("shooter=generated"));
    for seed in 0..150 {
        let (allocations, bytes) =
            measure::<Duel>(common::config(&format!("shooter=generated:seed={seed}")), 1);
        assert_eq!(allocations, 0, "{seed}");
        assert!(bytes <= footprint.min(128_000), "{seed}: {bytes} against {footprint}");
    }
}
