//! When an animated mesh is posed: not as it is changed, but when the pose is needed.
//!
//! A change or a new time only marks the pose stale and queues the node. The [`PoseSystem`] poses the queue in the pose
//! step and before drawing. Whatever reads the pose earlier must call `pose_on_demand` first.

use std::mem::take;
use std::rc::Rc;

use super::pose_job::{AbsoluteJoints, PoseJob, PoseStatus};
use super::pose_system::PoseSystem;
use super::{AnimatedMesh, AnimatedMeshNode, JointFollower};
use crate::animation::PoseRecipe;
use crate::base::Transform;
use crate::mesh::{Pose, Rig};

/// How far an animated mesh's pose is from being up to date, and the memory that updating it reuses.
#[derive(Clone, Debug, Default)]
pub(super) struct Posing {
    pub(super) status: PoseStatus,
    /// Whether `edit_pose` has changed the pose since it was sampled. Sampling again would undo that edit, so a change
    /// of playback then waits for the next frame.
    pub(super) is_edited: bool,
    /// The pose system's [step count](PoseSystem::step_count) at the latest `edit_pose`.
    edited_in_step: u64,
    /// Whether the node is in the pose system's queue.
    pub(super) is_queued: bool,
    /// `Some` if the joints' absolute matrices are computed with each pose.
    pub(super) absolute_joints: Option<AbsoluteJoints>,
    recipe: PoseRecipe,
}

impl Posing {
    /// The state for a copy of the node, which is in no queue yet.
    pub(super) fn for_copy(&self) -> Self {
        Self { is_queued: false, ..self.clone() }
    }

    fn discard_pose(&mut self) {
        self.status = PoseStatus::NeedsSampling;
        self.is_edited = false;
    }
}

/// A pose that has been taken out of its node to be computed.
pub(super) struct LentPose {
    /// The part of the pose that must stay on the node's thread.
    pub(super) rig: Rc<Rig>,
    pub(super) job: PoseJob,
}

impl AnimatedMesh {
    /// Takes out all that posing needs, until [`return_pose`](Self::return_pose). No user code may run in between.
    /// `None` if there is nothing to compute.
    pub(super) fn lend_pose(&mut self) -> Option<LentPose> {
        // A node that is queued twice has lent its pose already.
        let posed_rig = &*self.pose.as_ref()?.rig;
        if !self.mesh.rig().is_some_and(|rig| std::ptr::eq(rig, posed_rig)) {
            // `edit_pose` was given a closure that put another mesh's pose in place of this one.
            self.pose = Some(Pose::new(&self.mesh)?);
            self.posing.discard_pose();
        }
        if self.posing.status == PoseStatus::NeedsSampling {
            self.posing.recipe.clear();
            self.mixer.write_recipe(&mut self.posing.recipe);
            if let Some(model) = &mut self.model
                && let Some(pose) = &mut self.pose
                && !model.prepare_sampling(&self.posing.recipe, &mut pose.buffers.locals)
            {
                self.posing.status = PoseStatus::Solved;
            }
        }
        let lacks_absolute_joints = self.posing.absolute_joints.as_ref().is_some_and(|joints| !joints.are_current);
        if self.posing.status == PoseStatus::Solved && !lacks_absolute_joints {
            return None;
        }
        let Pose { rig, buffers } = self.pose.take()?;
        let job = PoseJob {
            status: self.posing.status,
            recipe: take(&mut self.posing.recipe),
            base: self.model.as_mut().map(|model| take(&mut model.base)),
            joint_overrides: take(&mut self.joint_overrides),
            morph_overrides: take(&mut self.morph_overrides),
            buffers,
            absolute_joints: self.posing.absolute_joints.take(),
        };
        Some(LentPose { rig, job })
    }

    /// Takes back a pose whose job has run. The caller must then call [`publish_pose`](AnimatedMeshNode::publish_pose).
    pub(super) fn return_pose(&mut self, lent: LentPose) {
        let PoseJob { status, recipe, joint_overrides, morph_overrides, buffers, absolute_joints, base } = lent.job;
        if let (Some(model), Some(base)) = (&mut self.model, base) {
            model.base = base;
        }
        self.pose = Some(Pose { rig: lent.rig, buffers });
        self.joint_overrides = joint_overrides;
        self.morph_overrides = morph_overrides;
        self.posing.status = status;
        self.posing.recipe = recipe;
        self.posing.absolute_joints = absolute_joints;
        self.baked_mesh.take();
    }
}

impl AnimatedMeshNode {
    /// Applies `change` at the node's present time, and marks the pose stale.
    pub(super) fn edit(&self, change: impl FnOnce(&mut AnimatedMesh)) {
        let outcome = self.with_mut_untracked(|kind| {
            self.move_to_present(kind);
            change(kind);
            kind.mixer.advance(kind.time_ms);
            // A paused node has no next frame to wait for.
            if !kind.posing.is_edited || self.is_paused_in_tree() {
                kind.posing.discard_pose();
            }
        });
        match outcome {
            Ok(()) => {
                self.edit_flags(|edits| edits.kind = true);
                self.wake_model();
                self.request_pose();
            }
            Err(error) => log::warn!("{error}"),
        }
    }

    /// Moves playback on to the node's present time. If that time has changed, the pose becomes stale.
    pub(super) fn advance_to_now(&self) {
        if self.with_mut_untracked(|kind| self.advance_kind(kind)).unwrap_or(false) {
            self.request_pose();
        }
    }

    /// The kind's updater. Each frame starts from the clips, even if the time stands still, so that edits of the pose
    /// do not add up.
    pub(super) fn queue_for_pose_step(&self) {
        if self.put_still_model_to_sleep() {
            return;
        }
        _ = self.with_mut_untracked(|kind| {
            self.advance_kind(kind);
            if kind.posing.is_edited {
                kind.posing.discard_pose();
            }
            kind.posing.is_queued = true;
        });
        self.push_to_pose_queue();
    }

    /// The pose step skips a paused node, which so keeps its edited pose. The first edit of a later frame must start
    /// from the clips all the same, or the edits would add up.
    pub(super) fn discard_earlier_frames_edits(&self) {
        let Some(scene) = self.scene_manager() else { return };
        let step = scene.device_system(PoseSystem::default).step_count();
        _ = self.with_mut_untracked(|kind| {
            if kind.posing.is_edited && kind.posing.edited_in_step != step && self.is_paused_in_tree() {
                kind.posing.discard_pose();
            }
            kind.posing.edited_in_step = step;
        });
    }

    /// Brings the pose, the bounds and the followers up to the node's present time, on this thread. Inside the node's
    /// own `with`, `with_mut` or `render`, the pose stays as it is.
    pub(super) fn pose_on_demand(&self) {
        let has_changed = self.with_mut_untracked(|kind| {
            // Also when the node's own time has stood still: a copy needs to know how long the node has been paused.
            self.move_to_present(kind);
            if kind.posing.status == PoseStatus::Solved {
                return false;
            }
            let Some(mut lent) = kind.lend_pose() else { return false };
            lent.job.run_job();
            kind.return_pose(lent);
            true
        });
        if has_changed.unwrap_or(false) {
            self.publish_pose();
        }
    }

    /// Makes sure that a stale pose is computed before it is drawn.
    pub(super) fn request_pose(&self) {
        self.invalidate_bounds();
        let was_queued = self.with_mut_untracked(|kind| std::mem::replace(&mut kind.posing.is_queued, true));
        if !was_queued.unwrap_or(true) {
            self.push_to_pose_queue();
        }
    }

    /// Gives the scene the bounds of a new pose, and moves the followers to their joints.
    pub(super) fn publish_pose(&self) {
        if self.publish_model_pose() {
            return;
        }
        for child in self.follower_children() {
            if let Some(follower) = child.downcast::<JointFollower>()
                && let Ok(joint) = follower.with(|follower| follower.joint)
                && let Ok(Some(matrix)) = self.with(|kind| kind.pose.as_ref()?.joint_matrix(joint))
            {
                follower.set_transform(Transform::from_matrix(matrix));
            }
        }
        self.refresh_kind_traits();
    }

    fn push_to_pose_queue(&self) {
        if let Some(scene) = self.scene_manager() {
            scene.device_system(PoseSystem::default).enqueue_node(self);
        } else {
            // With no scene manager there is no queue, and the node may be given to a scene and drawn at any moment.
            _ = self.with_mut_untracked(|kind| kind.posing.is_queued = false);
            self.pose_on_demand();
        }
    }

    /// Returns whether the node's time has changed.
    fn advance_kind(&self, kind: &mut AnimatedMesh) -> bool {
        let has_moved = kind.time_ms != self.own_time_ms();
        if has_moved {
            self.move_to_present(kind);
        }
        has_moved
    }

    fn move_to_present(&self, kind: &mut AnimatedMesh) {
        let time_ms = self.own_time_ms();
        if kind.time_ms != time_ms {
            kind.posing.discard_pose();
        }
        kind.time_ms = time_ms;
        kind.mixer.advance(time_ms);
        kind.timer_ms = self.scene_manager().map_or(0, |scene| scene.timer().time_ms());
    }
}
