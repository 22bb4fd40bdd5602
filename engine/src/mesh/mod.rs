//! Meshes: made from numbers, or read from files.

mod formats;
mod loader;
mod model;
mod normals;
mod rig_data;
mod shapes;

pub use loader::{IMeshLoader, MaterialData, MeshData, MeshPart};
pub use model::{Mesh, MeshBuffer};
pub use rig_data::{Binding, Influence, Interpolation, JointData, Keys, MeshClip, MorphTarget, RigData, Track};

pub(crate) use formats::BuiltInLoader;
