//! Triangle meshes: generated shapes, mesh processing, skeletal and morph animation, and a parser for each file format.

mod buffers;
mod bvh;
mod deformation;
mod deformation_bounds;
mod flat_materials;
mod flatten;
mod formats;
mod joint_drive;
mod joints;
mod loader;
mod marker;
pub(crate) mod model;
pub(crate) mod model_data;
mod model_validation;
mod normals;
mod origin;
mod pose;
mod pose_buffers;
mod pose_ik;
mod prepared;
mod rig;
mod rig_animations;
mod rig_contents;
mod rig_data;
mod shapes;
mod tangents;
mod tools;
mod triangle_search;

pub use buffers::{Mesh, MeshBuffer};
pub use joint_drive::JointDrive;
pub use loader::{IMeshLoader, MaterialData, MeshData, MeshPart};
pub use marker::Marker;
pub use model::Model;
pub use pose::Pose;
pub use rig_data::{Binding, Influence, JointData, Keys, MeshClip, MorphTarget, RigData, Track};
pub use triangle_search::TriangleSearch;

pub use crate::animation::{Interpolation, JointTransform};

pub(crate) use bvh::FaceLocation;
pub(crate) use formats::BuiltInLoader;
pub(crate) use model::{ModelSource, PreparedModel};
pub(crate) use origin::Origin;
pub(crate) use pose_buffers::PoseBuffers;
pub(crate) use prepared::{MaterialTexture, Prepared, PreparedMesh, TexturesByName, load_textures};
pub(crate) use rig::Rig;
pub(crate) use triangle_search::FoundTriangle;
