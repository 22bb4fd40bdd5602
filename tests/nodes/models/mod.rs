//! Models as trees of nodes.

mod playing;
mod skins;
mod structure;
