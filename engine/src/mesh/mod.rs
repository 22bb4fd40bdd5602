//! Meshes: made from numbers, or read from files.

mod bvh;
mod deformation;
mod formats;
mod keys;
mod loader;
mod marker;
mod model;
mod normals;
mod origin;
mod pose;
mod rig;
mod rig_data;
mod shapes;
mod tools;

pub use loader::{IMeshLoader, MaterialData, MeshData, MeshPart};
pub use marker::Marker;
pub use model::{Mesh, MeshBuffer};
pub use pose::JointDrive;
pub use rig_data::{Binding, Influence, Interpolation, JointData, Keys, MeshClip, MorphTarget, RigData, Track};

pub(crate) use bvh::{Face, Sweep};
pub(crate) use formats::BuiltInLoader;
pub(crate) use origin::Origin;
pub(crate) use pose::Pose;
pub(crate) use rig::Rig;
