//! Prefab-style overrides for nodes that a custom factory creates, and for models.
//!
//! A factory may return a whole subtree. The descendants of its node are called parts. Loading runs the factory
//! again, so a save writes only the differences from a baseline that was recorded when the factory returned.

pub(super) mod baseline;
pub(super) mod changes;
pub(super) mod part_names;
