//! The node kind that plays a mesh's animations. `animated_mesh_posing.rs` says when its pose is computed.

use std::cell::OnceCell;

use super::animated_mesh_posing::Posing;
use super::mixer::Mixer;
use super::model::ModelLink;
use crate::base::{Aabb, Handle};
use crate::mesh::{JointDrive, Mesh, Pose};
use crate::scene::{CloneMap, DrawContext, ISceneNode, Node, SceneNode};

/// A handle to an [`AnimatedMesh`].
#[doc(alias = "IAnimatedMeshSceneNode")]
pub type AnimatedMeshNode = Node<AnimatedMesh>;

/// The node kind that plays a mesh's animations. Nodes share the mesh, and each owns only its pose.
///
/// The joints are posed in each frame, and give the node's bounds. The vertices are skinned only when the node is
/// drawn or picked.
///
/// The root of a [model](super::ModelNode) is of this kind too. It draws nothing, and poses the model's nodes.
#[derive(Debug)]
pub struct AnimatedMesh {
    pub(super) mesh: Handle<Mesh>,
    /// What is playing.
    pub(super) mixer: Mixer,
    /// Sorted by joint. One joint's drives are in the order in which they apply.
    pub(crate) joint_overrides: Vec<JointOverride>,
    /// Sorted by index.
    pub(crate) morph_overrides: Vec<MorphOverride>,
    /// The node's own time, up to which playback has been advanced.
    pub(super) time_ms: u64,
    /// The device timer's time at that moment. It is ahead of `time_ms` by the time that the node has spent paused.
    pub(super) timer_ms: u64,
    /// `None` if the mesh has nothing to animate.
    pub(super) pose: Option<Pose>,
    pub(super) posing: Posing,
    /// The mesh skinned on the CPU for collision. Made on demand, and discarded when the pose changes.
    pub(super) baked_mesh: OnceCell<Handle<Mesh>>,
    /// `Some` for the root of a model, whose `mesh` is only a skeleton.
    pub(super) model: Option<Box<ModelLink>>,
}

/// What [`AnimatedMeshNode::drive_joint`] has set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JointOverride {
    pub(crate) joint: usize,
    pub(crate) drive: JointDrive,
}

/// What [`AnimatedMeshNode::set_morph_weight`] has set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MorphOverride {
    pub(crate) index: usize,
    pub(crate) weight: f32,
}

/// The node kind that [`AnimatedMeshNode::add_joint_follower`] makes. Its parent keeps it on a joint.
#[doc(alias = "IBoneSceneNode")]
#[derive(Clone, Debug)]
pub struct JointFollower {
    pub(crate) joint: usize,
}

impl AnimatedMesh {
    pub(super) fn new(mesh: &Handle<Mesh>) -> Self {
        Self {
            mesh: mesh.grab(),
            mixer: Mixer::new(),
            joint_overrides: Vec::new(),
            morph_overrides: Vec::new(),
            time_ms: 0,
            timer_ms: 0,
            pose: Pose::new(mesh),
            posing: Posing::default(),
            baked_mesh: OnceCell::new(),
            model: None,
        }
    }
}

impl ISceneNode for AnimatedMesh {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        self.model.is_none().then_some(&self.mesh)
    }

    fn renders_itself(&self) -> bool {
        self.pose.as_ref().is_some_and(Pose::deforms_vertices)
    }

    fn solid_mesh(&self) -> Option<Handle<Mesh>> {
        let mesh = match &self.pose {
            _ if self.model.is_some() => return None,
            Some(pose) => self.baked_mesh.get_or_init(|| pose.bake(&self.mesh)),
            None => &self.mesh,
        };
        Some(mesh.grab())
    }

    fn bounds(&self) -> Option<Aabb> {
        self.model.is_none().then(|| self.pose.as_ref().map_or(self.mesh.bounds(), Pose::bounds))
    }

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        if let Some(pose) = &self.pose {
            context.draw_skinned(pose, |buffer| node.material_at(buffer));
        }
    }

    fn updater(&self) -> Option<fn(&SceneNode)> {
        if self.model.as_ref().is_some_and(|model| !model.is_awake) {
            return None;
        }
        Some(|node| {
            if let Some(node) = node.downcast::<Self>() {
                node.queue_for_pose_step();
            }
        })
    }

    fn bounds_updater(&self) -> Option<fn(&SceneNode)> {
        Some(pose_if_animated_mesh)
    }

    fn descendants_updater(&self) -> Option<fn(&SceneNode)> {
        if self.model.as_ref()?.is_awake { Some(pose_if_animated_mesh) } else { None }
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        if let Some(model) = &mut self.model {
            model.remap_nodes(map);
        }
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        // The copy has never been paused, so its own time is the timer's.
        let paused_ms = self.timer_ms.wrapping_sub(self.time_ms);
        Box::new(Self {
            mesh: self.mesh.grab(),
            mixer: self.mixer.shifted(paused_ms),
            joint_overrides: self.joint_overrides.clone(),
            morph_overrides: self.morph_overrides.clone(),
            time_ms: self.timer_ms,
            pose: self.pose.clone(),
            posing: self.posing.for_copy(),
            baked_mesh: OnceCell::new(),
            model: self.model.clone(),
            ..*self
        })
    }
}

pub(super) fn pose_if_animated_mesh(node: &SceneNode) {
    if let Some(node) = node.downcast::<AnimatedMesh>() {
        node.pose_on_demand();
    }
}

impl ISceneNode for JointFollower {
    fn transform_updater(&self) -> Option<fn(&SceneNode)> {
        Some(|follower| {
            if let Some(parent) = follower.parent() {
                pose_if_animated_mesh(&parent);
            }
        })
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}
