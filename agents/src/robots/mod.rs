//! Whole robots, which both drive and fire.

pub(crate) mod champion;
