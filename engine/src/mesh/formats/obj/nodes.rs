//! An OBJ file as a model: a node for each object, and under it a node for each of its groups.

use std::collections::HashMap;

use cgmath::SquareMatrix;

use super::ObjContents;
use crate::base::Mat4;
use crate::mesh::model_data::{ModelData, ModelMeshData, NodeData, NodeTransform};

pub(super) fn model_of(ObjContents { mesh, objects }: ObjContents) -> ModelData {
    let mut model = ModelData { materials: mesh.materials, images: mesh.images, ..ModelData::default() };
    let mut node_by_parent_and_name = HashMap::new();
    let mut node_named = |nodes: &mut Vec<NodeData>, parent: Option<usize>, name: &str| -> usize {
        *node_by_parent_and_name.entry((parent, name.to_owned())).or_insert_with(|| {
            nodes.push(NodeData::new(name.to_owned(), parent, NodeTransform::Matrix(Mat4::identity())));
            nodes.len() - 1
        })
    };
    for (part, object) in mesh.parts.into_iter().zip(objects) {
        let object_node = (!object.is_empty()).then(|| node_named(&mut model.nodes, None, &object));
        let index = match object_node {
            Some(index) if part.name.is_empty() => index,
            parent => node_named(&mut model.nodes, parent, &part.name),
        };
        let node = &mut model.nodes[index];
        let mesh_index = *node.mesh.get_or_insert(model.meshes.len());
        match model.meshes.get_mut(mesh_index) {
            Some(node_mesh) => node_mesh.parts.push(part),
            None => {
                let name = node.name.clone();
                model.meshes.push(ModelMeshData { name, parts: vec![part], variant_materials: Vec::new() });
            }
        }
    }
    model
}
