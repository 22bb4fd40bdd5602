//! [`ModelNode`], the handle to the root of a model's copy.

use std::ops::Deref;

use super::ModelLink;
use crate::base::{Aabb, Error, ErrorKind, Handle, Result};
use crate::mesh::model::Content;
use crate::mesh::{Mesh, Model};
use crate::nodes::{AnimatedMesh, AnimatedMeshNode, CameraNode, LightNode};
use crate::scene::{CloneMap, Remap, SceneNode};

/// A counted handle to the root of a copy of a [`Model`], from [`SceneNode::add_model`].
///
/// The root's descendants are ordinary nodes, which [`find_by_name`](SceneNode::find_by_name) finds. Through `Deref` the
/// handle has the whole mixer of an [`AnimatedMeshNode`], and each of the file's nodes is one of its joints.
///
/// ```no_run
/// # use marshlight::prelude::*;
/// # let device = Device::builder().driver(DriverType::Null).build()?;
/// # let scene = device.scene_manager();
/// let house = scene.add_model(&scene.model("house.glb")?);
/// house.find_by_name("door").unwrap().rotate([0.0, 90.0, 0.0]);
/// house.play("windmill")?;
/// # Ok::<(), marshlight::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelNode(pub(super) AnimatedMeshNode);

impl SceneNode {
    /// A handle to this node as the root of a model, if it is one.
    pub fn as_model(&self) -> Option<ModelNode> {
        let root = self.downcast::<AnimatedMesh>()?;
        root.with(|kind| kind.model.is_some()).ok()?.then_some(ModelNode(root))
    }
}

impl ModelNode {
    /// Adds an owner. `clone` does the same.
    #[must_use = "the new owner is the handle returned"]
    pub fn grab(&self) -> Self {
        self.clone()
    }

    /// Drops this handle, as leaving scope does, and returns whether that destroyed the root.
    pub fn drop(self) -> bool {
        self.0.drop()
    }

    /// As [`SceneNode::duplicate`]. The copy plays on from the same pose, by itself.
    ///
    /// # Errors
    /// As for [`SceneNode::duplicate`].
    pub fn duplicate(&self) -> Result<Self> {
        self.0.duplicate().map(Self)
    }

    /// The model that this is a copy of. `None` only inside the root's own `with_mut` or `edit_pose`.
    pub fn model(&self) -> Option<Handle<Model>> {
        self.read_link(|link| link.model.grab())
    }

    /// The name of the material variant in use, or `None` for the file's default materials.
    pub fn variant(&self) -> Option<String> {
        self.read_link(|link| Some(link.model.layout.variants[link.variant?].clone()))?
    }

    /// Gives this copy the materials of one of the model's [variants](Model::variant_names), or with `None` its default
    /// ones. Only the materials that differ between the two variants are replaced.
    ///
    /// # Errors
    /// The model has no such variant, or [`Busy`](ErrorKind::Busy) inside the root's `with_pose` or `edit_pose`.
    #[doc(alias = "KHR_materials_variants")]
    pub fn set_variant<'a>(&self, name: impl Into<Option<&'a str>>) -> Result<()> {
        let name = name.into();
        self.with_mut(|kind| {
            let Some(link) = &mut kind.model else { return Ok(()) };
            let names = link.model.variant_names();
            let variant = name.map(|name| {
                names.iter().position(|listed| listed == name).ok_or_else(|| {
                    let cause = format!("there is no variant {name:?}; there are {names:?}");
                    Error::new(ErrorKind::NotFound, cause).in_file(link.model.debug_name())
                })
            });
            link.switch_variant(variant.transpose()?);
            Ok(())
        })?
    }

    /// The model's lights, in the order of their nodes. Each is a child of the file's node that has the light.
    pub fn lights(&self) -> Vec<LightNode> {
        let lights = self.nodes_with(|content| matches!(content, Content::Light(_)));
        lights.iter().filter_map(SceneNode::downcast).collect()
    }

    /// The model's cameras, in the order of their nodes. Each is a child of the file's node that has the camera, and is
    /// not active until you [make it so](crate::scene::SceneManager::set_active_camera).
    pub fn cameras(&self) -> Vec<CameraNode> {
        let cameras = self.nodes_with(|content| matches!(content, Content::Camera(_)));
        cameras.iter().filter_map(SceneNode::downcast).collect()
    }

    /// The camera that has this number in the file, on the first node that uses it.
    pub fn camera(&self, index: usize) -> Option<CameraNode> {
        self.nodes_with(|content| matches!(content, Content::Camera(camera) if camera.index == index))
            .first()?
            .downcast()
    }

    /// The box in world space around the meshes under the root that are not hidden, in their present pose. `None` if
    /// there are none.
    pub fn visible_bounds(&self) -> Option<Aabb> {
        let mut bounds: Option<Aabb> = None;
        let mut stack = self.children();
        while let Some(node) = stack.pop() {
            if !node.is_visible() {
                continue;
            }
            node.append_children_to(&mut stack);
            let has_indices = |mesh: Handle<Mesh>| {
                mesh.buffers().iter().any(|buffer| !buffer.geometry().primitive_indices().is_empty())
            };
            if node.kind_mesh().is_some_and(has_indices) {
                let of_node = node.absolute_bounds();
                bounds = Some(bounds.map_or(of_node, |bounds| bounds.union(of_node)));
            }
        }
        bounds
    }

    fn nodes_with(&self, is_wanted: impl Fn(&Content) -> bool) -> Vec<SceneNode> {
        let collect = |link: &ModelLink| {
            let wanted = link.model.layout.nodes.iter().enumerate().filter(|(_, node)| is_wanted(&node.content));
            wanted.filter_map(|(index, _)| link.node(index)).collect()
        };
        self.read_link(collect).unwrap_or_default()
    }

    pub(super) fn read_link<R>(&self, read: impl FnOnce(&ModelLink) -> R) -> Option<R> {
        self.get_or(None, |kind| kind.model.as_deref().map(read))
    }
}

impl Deref for ModelNode {
    type Target = AnimatedMeshNode;

    fn deref(&self) -> &AnimatedMeshNode {
        &self.0
    }
}

impl From<ModelNode> for AnimatedMeshNode {
    fn from(model: ModelNode) -> Self {
        model.0
    }
}

impl From<ModelNode> for SceneNode {
    fn from(model: ModelNode) -> Self {
        model.0.into()
    }
}

impl PartialEq<SceneNode> for ModelNode {
    fn eq(&self, other: &SceneNode) -> bool {
        self.0 == *other
    }
}

impl PartialEq<ModelNode> for SceneNode {
    fn eq(&self, other: &ModelNode) -> bool {
        *self == other.0
    }
}

impl Remap for ModelNode {
    fn remap(&mut self, map: &CloneMap) {
        self.0.remap(map);
    }
}
