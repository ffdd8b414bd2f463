//! Learned dodgers: the policy file, and playing one without libtorch.
