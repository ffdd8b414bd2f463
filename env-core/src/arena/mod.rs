//! The arena: visible missiles among walls and pits, and somewhere to go.
