//! Meshes: made from numbers, or read from files.

mod loader;
mod model;
mod normals;
mod obj;
mod shapes;

pub use loader::{IMeshLoader, MaterialData, MeshData, MeshPart};
pub use model::{Mesh, MeshBuffer};

pub(crate) use obj::ObjLoader;
