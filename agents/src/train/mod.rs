//! Proximal policy optimisation in `tch`.
