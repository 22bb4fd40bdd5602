//! [`JointLookAt`]: a head, an eye or a turret that turns towards a target.

use super::{IkTarget, weight_methods};
use crate::base::{IntoVec3, Result, Vec3, check_finite};
use crate::nodes::{AnimatedMesh, AnimatedMeshNode};
use crate::scene::{CloneMap, ISceneNodeAnimator, SceneNode, UpdateStage};

/// Turns a joint of an animated mesh towards a target, by the shortest arc from where the clips point it. The solver is
/// [`Pose::joint_look_at`](crate::mesh::Pose::joint_look_at).
///
/// To spread a turn over a spine, add one for each joint, parents first, and give all but the last a low weight.
#[doc(alias = "aim")]
#[derive(Clone, Debug)]
pub struct JointLookAt {
    pub(crate) joint: String,
    pub(crate) target: IkTarget,
    pub(crate) forward: Vec3,
    pub(crate) max_degrees: f32,
    pub(crate) weight: f32,
}

impl JointLookAt {
    /// An animator for `node` that points the +Z axis of `joint` at `target`.
    ///
    /// # Errors
    /// The node's mesh has no such joint.
    pub fn new(node: &AnimatedMeshNode, joint: &str, target: impl Into<IkTarget>) -> Result<Self> {
        node.require_joint(joint)?;
        let joint = joint.to_owned();
        Ok(Self { joint, target: target.into(), forward: Vec3::unit_z(), max_degrees: 180.0, weight: 1.0 })
    }

    /// Sets the axis of the joint's own space that points at the target.
    #[must_use]
    pub fn with_forward(mut self, forward: impl IntoVec3) -> Self {
        let forward = forward.into_vec3();
        if check_finite("JointLookAt::with_forward", &forward) {
            self.forward = forward;
        }
        self
    }

    /// Limits how far the joint turns from where the clips point it. By default there is no limit.
    #[must_use]
    pub fn with_max_degrees(mut self, max_degrees: f32) -> Self {
        if check_finite("JointLookAt::with_max_degrees", &max_degrees) {
            self.max_degrees = max_degrees;
        }
        self
    }

    /// Changes what the joint looks at.
    pub fn set_target(&mut self, target: impl Into<IkTarget>) {
        self.target = target.into();
    }

    weight_methods!("JointLookAt");
}

impl ISceneNodeAnimator for JointLookAt {
    fn animate_node(&mut self, node: &SceneNode, _: u64) {
        if self.weight > 0.0
            && let Some(node) = node.downcast::<AnimatedMesh>()
            && let Some(joint) = node.joint_index(&self.joint)
            && let Some(target) = self.target.in_space_of(&node)
        {
            _ = node.edit_pose(|pose| pose.joint_look_at(joint, self.forward, target, self.max_degrees, self.weight));
        }
    }

    fn stage(&self) -> UpdateStage {
        UpdateStage::AfterPose
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        self.target.remap_target(map);
    }
}
