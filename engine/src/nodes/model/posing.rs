//! Where the posing of an animated mesh differs for the root of a model. Each method does nothing for any other node.

use super::link::BlendedWrite;
use crate::mesh::Pose;
use crate::nodes::pose_job::PoseStatus;
use crate::nodes::{AnimatedMesh, AnimatedMeshNode};
use crate::scene::SceneNode;

impl AnimatedMeshNode {
    /// Notes an edit of playback or of the pose, and makes the model take part in frames.
    pub(in crate::nodes) fn wake_model(&self) {
        let has_woken = self.with_mut_untracked(|kind| {
            kind.model.as_mut().is_some_and(|model| {
                model.is_edited = true;
                !std::mem::replace(&mut model.is_awake, true)
            })
        });
        if has_woken.unwrap_or(false) {
            self.refresh_kind_traits();
        }
    }

    /// Takes a model that plays nothing, and whose nodes have its last pose, out of the frames. Returns whether it did.
    pub(in crate::nodes) fn put_still_model_to_sleep(&self) -> bool {
        let is_asleep = self.with_mut_untracked(|kind| {
            let Some(model) = &mut kind.model else { return false };
            model.is_awake =
                kind.pose.is_some() && (model.is_edited || model.recipe.has_animation() || !kind.mixer.is_at_rest());
            !model.is_awake
        });
        let is_asleep = is_asleep.unwrap_or(false);
        if is_asleep {
            self.refresh_kind_traits();
        }
        is_asleep
    }

    /// As `pose_on_demand`. A model's pose also takes in what the program has set on the nodes since it was sampled.
    pub(in crate::nodes) fn pose_for_reading(&self) {
        self.pose_on_demand();
        let has_changed = self.with_mut_untracked(|kind| {
            let AnimatedMesh { model: Some(model), pose: Some(pose), posing, .. } = kind else { return false };
            let version = Some(self.graph_version());
            let is_read = std::mem::replace(&mut model.read_at, version) == version;
            let has_changed = !is_read && model.read_nodes(&mut pose.buffers.locals);
            if has_changed && posing.status == PoseStatus::Solved {
                posing.status = PoseStatus::NeedsSolving;
            }
            has_changed
        });
        if has_changed.unwrap_or(false) {
            self.pose_on_demand();
        }
    }

    /// Gives a model's nodes their transforms, morph weights and animated values. Returns whether this is a model.
    pub(in crate::nodes) fn publish_model_pose(&self) -> bool {
        let blended = self.with_mut_untracked(|kind| {
            let AnimatedMesh { model: Some(model), pose: Some(Pose { buffers, .. }), .. } = kind else { return None };
            model.apply_channels(&buffers.locals.morph_weights);
            Some(model.write_nodes(&buffers.locals))
        });
        let Ok(Some(blended)) = blended else { return false };
        for BlendedWrite { node, changes } in blended {
            node.without_blends(|| node.store_transform(changes));
        }
        true
    }

    /// The node that stands for a joint of a model.
    pub(in crate::nodes) fn model_node_of_joint(&self, joint: usize) -> Option<SceneNode> {
        self.with(|kind| kind.model.as_ref().filter(|_| joint < kind.mesh.joint_count())?.node(joint)).ok()?
    }
}
