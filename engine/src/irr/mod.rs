//! Irrlicht's `.irr` scene files, read by [`SceneManager::load_scene`](crate::scene::SceneManager::load_scene) and
//! written by [`SceneManager::save_scene`](crate::scene::SceneManager::save_scene).
//!
//! Loading parses the whole file into plain records, and then a factory for each type name turns them into nodes.
//! Savers turn nodes back into records. A setting that Irrlicht lacks is saved as an extension attribute, whose name
//! starts with `ml:`. Irrlicht ignores those.

// Each module imports only from those above it in this list. To follow a load or a save, start at the bottom.
//
// format     the XML and its plain records; knows no scene
// metadata   what a node or an animator carries from a load to the next save
// assets     the load and save contexts: paths, materials, and assets stored in the file
// savers     the registry of savers
// built_in   the factories and savers of the engine's own types
// factories  the registry of factories
// overrides  the differences between a node and what its factory creates
// load, save `load_scene` and `save_scene`
// irrmesh    the loader of `.irrmesh` files

mod assets;
mod built_in;
mod extras;
mod factories;
mod format;
mod irrmesh;
mod load;
mod metadata;
mod models;
mod overrides;
mod save;
mod savers;

pub use assets::load_context::LoadContext;
pub use assets::save_context::SaveContext;
pub use format::attributes::Attributes;
pub use format::values::{FromAttribute, ToAttribute};
pub use load::loaded_scene::{LoadedNode, LoadedScene};

pub(crate) use irrmesh::IrrMeshLoader;
