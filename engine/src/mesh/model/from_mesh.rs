//! The model of a format that has no tree of nodes: a node for each joint, and then one for each part.

use cgmath::SquareMatrix;

use super::ModelSource;
use crate::base::{Mat4, Result};
use crate::io::Limits;
use crate::mesh::model_data::{ModelData, ModelMeshData, NodeData, NodeTransform};
use crate::mesh::{MeshData, RigData};

impl ModelSource {
    /// `mesh` may be from a user's loader, and so need not be valid.
    pub(crate) fn from_mesh_data(mesh: MeshData, limits: &Limits) -> Result<Self> {
        let MeshData { parts, materials, images, rig, markers } = mesh;
        let RigData { joints, bindings, morph_weights, animations, clips, frames_per_second } = rig;
        let joints = joints.into_iter();
        let mut nodes: Vec<_> =
            joints.map(|joint| NodeData::new(joint.name, joint.parent, NodeTransform::Matrix(joint.rest))).collect();
        let mut meshes = Vec::with_capacity(parts.len());
        for part in parts {
            nodes.push(NodeData {
                mesh: Some(meshes.len()),
                skin: if part.influences.is_empty() { None } else { Some(0) },
                morph_weights: 0..if part.morph_targets.is_empty() { 0 } else { morph_weights.len() },
                ..NodeData::new(part.name.clone(), None, NodeTransform::Matrix(Mat4::identity()))
            });
            meshes.push(ModelMeshData { name: part.name.clone(), parts: vec![part], variant_materials: Vec::new() });
        }
        let skins = vec![bindings];
        let data =
            ModelData { nodes, meshes, skins, materials, images, weights: morph_weights, ..ModelData::default() };
        data.validate()?;

        // The animations are validated with the skeleton, when that becomes a mesh.
        let source = Self::from_model_data(data, limits)?;
        Ok(Self { skeleton: RigData { animations, clips, frames_per_second, ..source.skeleton }, markers, ..source })
    }
}
