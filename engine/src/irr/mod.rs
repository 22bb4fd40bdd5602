//! Irrlicht's `.irr` scene files, read by [`SceneManager::load_scene`](crate::scene::SceneManager::load_scene).
//!
//! A file is parsed whole into plain records, and only then turned into nodes, by a factory for each type name.

mod animators;
mod attributes;
mod document;
mod factories;
mod loading;
mod materials;
mod mesh_file;
mod nodes;

pub use attributes::{AttributeValue, Attributes};
pub use factories::LoadContext;
pub use loading::{LoadedNode, LoadedScene};

pub(crate) use mesh_file::IrrMeshLoader;
