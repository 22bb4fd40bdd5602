//! [`Model`]: a file's tree of nodes as a template, with the meshes and materials that all its copies share.
//!
//! `source.rs` lays a model out as plain data, on any thread. `handles.rs` then makes its meshes and textures.

mod from_mesh;
mod handles;
mod source;

use std::ops::Range;
use std::rc::Rc;

pub(crate) use handles::PreparedModel;
use serde_json::Value;
pub(crate) use source::ModelSource;

use super::model_data::{AnimatedValue, CameraData, NodeTransform};
use super::{Binding, Marker, Mesh, MeshClip};
use crate::base::Handle;
use crate::video::{LightData, Material};

/// A file's nodes, meshes, materials and animations. [`SceneManager::model`](crate::scene::SceneManager::model) loads
/// one, and [`SceneNode::add_model`](crate::scene::SceneNode::add_model) makes any number of copies of it.
///
/// A model is immutable. Its copies share its meshes and textures, and the root of each is one of its owners.
pub struct Model {
    skeleton: Handle<Mesh>,
    pub(crate) layout: Layout,
    /// One for each of the layout's meshes.
    pub(crate) meshes: Vec<Handle<Mesh>>,
    /// By the file's numbers. A material that nothing uses is the default one.
    pub(crate) materials: Vec<Material>,
    /// The `extras` of each of the file's nodes.
    pub(crate) extras: Vec<Option<Rc<Value>>>,
}

/// All of a model that needs no handle. Every index is in range.
#[derive(Debug)]
pub(crate) struct Layout {
    /// First the file's nodes, whose indices are those of the skeleton's joints. Then the children that the engine adds
    /// for instances, lights and cameras. Each parent comes before its children.
    pub(crate) nodes: Vec<LayoutNode>,
    pub(crate) meshes: Vec<LayoutMesh>,
    pub(crate) skins: Vec<Vec<Binding>>,
    pub(crate) variants: Vec<String>,
    pub(crate) animated_values: Vec<AnimatedValue>,
    /// The meshes that use each material, in any variant.
    pub(crate) material_users: Vec<Vec<usize>>,
    /// The nodes that have morph weights.
    pub(crate) morphed_nodes: Vec<usize>,
}

#[derive(Debug)]
pub(crate) struct LayoutNode {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    pub(crate) transform: NodeTransform,
    pub(crate) is_visible: bool,
    pub(crate) content: Content,
    /// The child that holds this node's light.
    pub(crate) light: Option<usize>,
    /// The child that holds this node's camera.
    pub(crate) camera: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    /// The node is outside the file's scene and no skin needs it, so no copy has it.
    Omitted,
    Empty,
    Mesh(usize),
    /// `weights` is a range of the skeleton's morph weights.
    DeformedMesh {
        mesh: usize,
        skin: Option<usize>,
        weights: Range<usize>,
    },
    Light(Box<LightData>),
    Camera(CameraData),
}

#[derive(Debug, Default)]
pub(crate) struct LayoutMesh {
    /// The nodes that show the mesh.
    pub(crate) nodes: Vec<usize>,
    /// The entries of a node's skin that the mesh uses. The mesh's own bindings count in this list.
    pub(crate) bindings: Vec<usize>,
    /// The number of morph weights that the mesh's targets use.
    pub(crate) weight_count: usize,
    /// One for each mesh buffer.
    pub(crate) materials: Vec<PartMaterials>,
}

/// The materials of one mesh buffer.
#[derive(Debug)]
pub(crate) struct PartMaterials {
    pub(crate) default: Option<usize>,
    /// Each variant that lists the buffer, with its material.
    pub(crate) by_variant: Vec<(usize, usize)>,
}

impl PartMaterials {
    pub(crate) fn in_variant(&self, variant: Option<usize>) -> Option<usize> {
        let listed = self.by_variant.iter().find(|&&(listed, _)| Some(listed) == variant);
        listed.map(|&(_, material)| material).or(self.default)
    }
}

impl Model {
    /// The animation clips, in the file's order.
    pub fn clips(&self) -> &[MeshClip] {
        self.skeleton.clips()
    }

    /// The names of the material variants, in the file's order.
    pub fn variant_names(&self) -> &[String] {
        &self.layout.variants
    }

    /// A mesh with no triangles that has the model's clips, and a joint for each of the file's nodes. Pass it to
    /// [`add_clips_from`](crate::nodes::AnimatedMeshNode::add_clips_from) to play those clips on another node.
    pub fn skeleton(&self) -> &Handle<Mesh> {
        &self.skeleton
    }

    /// The entities that the model's file defines, such as a level's spawn points and items.
    pub fn markers(&self) -> &[Marker] {
        self.skeleton.markers()
    }

    /// The number of triangles in one copy. A mesh counts once for each node and each instance that shows it.
    pub fn triangle_count(&self) -> usize {
        self.meshes
            .iter()
            .zip(&self.layout.meshes)
            .map(|(mesh, layout)| mesh.triangle_count() * layout.nodes.len())
            .sum()
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Model({} nodes, {} meshes)", self.layout.nodes.len(), self.meshes.len())
    }
}
