//! The arena's handcrafted dodgers.
