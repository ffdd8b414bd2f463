//! Recorded rounds.
