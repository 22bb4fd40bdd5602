//! [`TwoBoneIk`]: an arm or a leg that reaches for a target.

use super::{IkTarget, require_limb, weight_methods};
use crate::base::Result;
use crate::nodes::{AnimatedMesh, AnimatedMeshNode};
use crate::scene::{CloneMap, ISceneNodeAnimator, SceneNode, UpdateStage};

/// Bends a limb of an animated mesh, so that the limb's end reaches a target. A target that is out of reach is pointed
/// at with a straight limb. The solver is [`Pose::two_bone_ik`](crate::mesh::Pose::two_bone_ik).
///
/// ```
/// # use marshlight::prelude::*;
/// use marshlight::animators::TwoBoneIk;
///
/// fn hold_the_rail(hero: &AnimatedMeshNode, rail: &SceneNode) -> marshlight::Result<()> {
///     let elbow_hint = hero.add_empty();
///     elbow_hint.set_position([1.0, 0.5, -1.0]);
///     hero.add_animator(TwoBoneIk::new(hero, "hand.R", rail)?.with_pole(&elbow_hint));
///     Ok(())
/// }
/// ```
#[derive(Clone, Debug)]
pub struct TwoBoneIk {
    pub(crate) end_joint: String,
    pub(crate) target: IkTarget,
    pub(crate) pole: Option<IkTarget>,
    pub(crate) weight: f32,
}

impl TwoBoneIk {
    /// An animator for `node` that turns the parent and the grandparent of `end_joint`, such as a hand or a foot.
    ///
    /// # Errors
    /// The node's mesh has no such joint, or the joint has no grandparent.
    pub fn new(node: &AnimatedMeshNode, end_joint: &str, target: impl Into<IkTarget>) -> Result<Self> {
        require_limb(node, end_joint)?;
        Ok(Self { end_joint: end_joint.to_owned(), target: target.into(), pole: None, weight: 1.0 })
    }

    /// Points the elbow or knee towards `pole`. With no pole, the limb keeps the plane that the clips bend it in.
    #[doc(alias = "hint")]
    #[must_use]
    pub fn with_pole(self, pole: impl Into<IkTarget>) -> Self {
        Self { pole: Some(pole.into()), ..self }
    }

    /// Changes what the limb reaches for.
    pub fn set_target(&mut self, target: impl Into<IkTarget>) {
        self.target = target.into();
    }

    weight_methods!("TwoBoneIk");
}

impl ISceneNodeAnimator for TwoBoneIk {
    fn animate_node(&mut self, node: &SceneNode, _: u64) {
        if self.weight > 0.0
            && let Some(node) = node.downcast::<AnimatedMesh>()
            && let Some(end) = node.joint_index(&self.end_joint)
            && let Some(target) = self.target.in_space_of(&node)
        {
            let pole = self.pole.as_ref().and_then(|pole| pole.in_space_of(&node));
            _ = node.edit_pose(|pose| pose.two_bone_ik(end, target, pole, self.weight));
        }
    }

    fn stage(&self) -> UpdateStage {
        UpdateStage::AfterPose
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        let Self { end_joint: _, target, pole, weight: _ } = self;
        target.remap_target(map);
        if let Some(pole) = pole {
            pole.remap_target(map);
        }
    }
}
