//! Ranks agents against shooters.
