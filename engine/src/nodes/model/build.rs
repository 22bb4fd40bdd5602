//! Makes the nodes of one copy of a model.

use std::rc::Rc;

use super::{ModelExtras, ModelLink, ModelNode};
use crate::animation::unit_rotation;
use crate::base::Handle;
use crate::mesh::Model;
use crate::mesh::model::{Content, LayoutNode};
use crate::mesh::model_data::{CameraData, Lens, NodeTransform};
use crate::nodes::deformed_mesh::Bone;
use crate::nodes::{AnimatedMesh, DeformedMesh, Light};
use crate::scene::{Camera, Projection, SceneNode, forward_to_root};

/// The far plane of a camera that sees without end, as a multiple of its near plane. A depth buffer of 24 bits tells
/// little apart beyond that.
const ENDLESS_FAR_RATIO: f32 = 1e5;

impl SceneNode {
    /// Adds a copy of `model`: a root, and under it a node for each of the file's. The copy shows the file's rest pose,
    /// and plays nothing until it is asked to.
    #[doc(alias = "instantiate", alias = "spawn_scene")]
    pub fn add_model(&self, model: &Handle<Model>) -> ModelNode {
        let root = self.add_node(AnimatedMesh::new(model.skeleton()));
        let mut nodes: Vec<Option<SceneNode>> = Vec::with_capacity(model.layout.nodes.len());
        for (index, layout) in model.layout.nodes.iter().enumerate() {
            let parent = layout.parent.map_or(Some(&*root), |parent| nodes[parent].as_ref());
            let node = parent.and_then(|parent| add_layout_node(parent, layout, model));
            if let (Some(node), Some(Some(extras))) = (&node, model.extras.get(index)) {
                node.insert_component(ModelExtras(Rc::clone(extras)));
            }
            nodes.push(node);
        }
        bind_deformed_parts(model, &root, &nodes);
        _ = root.with_mut_untracked(|kind| {
            let pose = kind.pose.as_mut().map(|pose| &mut pose.buffers.locals);
            kind.model = Some(Box::new(ModelLink::new(model, &root, &nodes, pose)));
        });
        root.refresh_kind_traits();
        ModelNode(root)
    }
}

forward_to_root!(add_model(model: &Handle<Model>) -> ModelNode);

fn add_layout_node(parent: &SceneNode, layout: &LayoutNode, model: &Model) -> Option<SceneNode> {
    let node: SceneNode = match &layout.content {
        Content::Omitted => return None,
        Content::Empty => parent.add_empty(),
        Content::Mesh(mesh) => parent.add_mesh(&model.meshes[*mesh]).into(),
        Content::DeformedMesh { mesh, .. } => parent.add_node(DeformedMesh::new(&model.meshes[*mesh])?).into(),
        Content::Light(light) => parent.add_node(Light(**light)).into(),
        Content::Camera(camera) => parent.add_node(camera_of(camera)).into(),
    };
    node.set_name(&layout.name);
    node.set_visible(layout.is_visible);
    match layout.transform {
        NodeTransform::Parts { position, rotation, scale } => {
            node.set_position(position);
            node.set_orientation(unit_rotation(rotation));
            node.set_scale(scale);
        }
        NodeTransform::Matrix(matrix) => node.store_matrix(matrix),
    }
    Some(node)
}

fn camera_of(&CameraData { index: _, lens, near, far }: &CameraData) -> Camera {
    let default = Camera::default();
    let projection = match lens {
        Lens::Perspective { fov_degrees } => Projection::Perspective { fov_degrees },
        Lens::Orthographic { height } => Projection::Orthographic { height },
    };
    let far = far.unwrap_or((near * ENDLESS_FAR_RATIO).max(default.far).min(f32::MAX));
    Camera { follows_rotation: true, projection, near, far, ..default }
}

/// Gives each skinned or morphed part its bones and its weights. A bone may come after its part, so this waits until
/// all the nodes exist.
pub(super) fn bind_deformed_parts(model: &Model, root: &SceneNode, nodes: &[Option<SceneNode>]) {
    let rest_weights = model.skeleton().rig().map_or(&[][..], |rig| &rig.data.morph_weights);
    for (layout, node) in model.layout.nodes.iter().zip(nodes) {
        let Content::DeformedMesh { mesh, skin, weights } = &layout.content else { continue };
        let Some(part) = node.as_ref().and_then(SceneNode::downcast::<DeformedMesh>) else { continue };
        part.set_animated_weights(&rest_weights[weights.clone()]);
        let bones = skin.iter().flat_map(|&skin| {
            let bindings = model.layout.meshes[*mesh].bindings.iter();
            bindings.filter_map(move |&binding| model.layout.skins[skin].get(binding))
        });
        let bones = bones.map(|binding| Bone::new(nodes[binding.joint].as_ref(), binding.inverse_bind));
        part.set_bones(Some(root), bones.collect());
    }
}
