//! Irrlicht's `.irr` scene files, read by [`SceneManager::load_scene`](crate::scene::SceneManager::load_scene) and
//! written by [`SceneManager::save_scene`](crate::scene::SceneManager::save_scene).
//!
//! A file is parsed whole into plain records, and only then turned into nodes, by a factory for each type name. Savers
//! turn nodes back into records. What Irrlicht has no attribute for has one that starts with `ml:`, which it ignores.

mod animator_savers;
mod animators;
mod attributes;
mod document;
mod factories;
mod kept;
mod key_map;
mod loading;
mod material_saving;
mod materials;
mod mesh_file;
mod node_savers;
mod nodes;
mod particle_saver;
mod particles;
mod save_context;
mod savers;
mod saving;
mod scenery;
mod setting;
mod shapes;
#[cfg(feature = "2d")]
mod text;
mod writer;

pub use attributes::{Attributes, FromAttribute};
pub use factories::LoadContext;
pub use loading::{LoadedNode, LoadedScene};
pub use save_context::SaveContext;
pub use setting::ToAttribute;

pub(crate) use mesh_file::IrrMeshLoader;

/// Of the `ml:` attributes. It goes up when one of them changes its meaning.
const FORMAT_VERSION: i32 = 1;
