//! The contexts that factories and savers are given, and the assets that they resolve through them.
//!
//! The contexts, `stored` and `material` call each other, because assets refer to other assets: a stored mesh has
//! materials, and a material has a shader and textures. The recursion always goes in that order, so it ends.

pub(super) mod budget;
pub(super) mod load_context;
pub(super) mod material;
mod memo;
mod node_references;
mod paths;
pub(super) mod save_context;
pub(super) mod shapes;
pub(super) mod stored;
