//! The real engines' trace formats, and replaying them through the rules.
