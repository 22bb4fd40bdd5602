//! Reading and overriding the joints and morph weights of an animated mesh node.

use std::mem::discriminant;
use std::ops::Range;

use super::pose_job::{AbsoluteJoints, PoseStatus};
use super::{AnimatedMeshNode, JointFollower, JointOverride, MorphOverride};
use crate::animation::JointTransform;
use crate::base::{Affine, Error, ErrorKind, Mat4, Result, check_finite};
use crate::mesh::{JointDrive, Pose};
use crate::scene::Node;

/// Each getter gives the pose at the node's present time, with every change so far, at any point in a frame.
impl AnimatedMeshNode {
    /// The matrix from a joint's space to the node's. `None` if no joint or tag has this name.
    pub fn joint(&self, name: &str) -> Option<Mat4> {
        self.read_pose(|pose| pose.joint_matrix(pose.joint_index(name)?))
    }

    /// The index of the first joint with this name. The node's [mesh](Self::mesh) has the joint's parent and rest pose.
    pub fn joint_index(&self, name: &str) -> Option<usize> {
        self.get_or(None, |kind| kind.mesh.joint_index(name))
    }

    /// The transform of the joint with this [index](Self::joint_index), relative to the joint's parent.
    pub fn local_joint(&self, joint: usize) -> Option<JointTransform> {
        self.read_pose(|pose| pose.local(joint))
    }

    /// The matrix from the space of the joint with this [index](Self::joint_index) to world space.
    pub fn absolute_joint(&self, joint: usize) -> Option<Mat4> {
        if let Some(node) = self.model_node_of_joint(joint) {
            return Some(node.absolute_transform());
        }
        let to_world = self.absolute_transform();
        self.pose_on_demand();
        self.get_or(None, |kind| {
            let cached = kind.posing.absolute_joints.as_ref().and_then(|joints| joints.cached_matrix(joint, to_world));
            let computed =
                || Some(Affine::from(to_world).times(kind.pose.as_ref()?.buffers.model_matrices.get(joint)?));
            cached.or_else(computed).map(Mat4::from)
        })
    }

    /// Sets whether each frame computes every joint's [absolute matrix](Self::absolute_joint) along with the pose, on
    /// all cores. That suits a program that reads most joints of many nodes, as for hit boxes. It changes no result,
    /// and is off by default.
    pub fn set_precomputes_absolute_joints(&self, precomputes: bool) {
        let joints = if precomputes { Some(AbsoluteJoints::new(self.absolute_transform())) } else { None };
        self.set(|kind| kind.posing.absolute_joints = joints);
    }

    /// Calls `read` with the solved pose at the node's present time.
    ///
    /// # Errors
    /// The mesh has no joints, morph targets or animations, or [`Busy`](ErrorKind::Busy) inside this node's `edit_pose`.
    pub fn with_pose<R>(&self, read: impl FnOnce(&Pose) -> R) -> Result<R> {
        self.pose_for_reading();
        self.with(|kind| kind.pose.as_ref().map(read))?.ok_or_else(no_pose)
    }

    /// Calls `change` with the solved pose, after the clips, the drives and earlier edits. The pose is solved again
    /// afterwards, so `change` need not call [`Pose::solve`].
    ///
    /// An edit lasts for one frame, because the next pose step starts from the clips again. So call this from an
    /// animator of [`UpdateStage::AfterPose`](crate::scene::UpdateStage::AfterPose), or between `animate` and `draw`. A
    /// change of playback or of a drive that comes after the edit shows in the next frame.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// fn add_big_head(hero: &AnimatedMeshNode, head: usize) {
    ///     let grow = Animator::from_fn(move |node, _| {
    ///         let Some(hero) = node.downcast::<AnimatedMesh>() else { return };
    ///         _ = hero.edit_pose(|pose| pose.drive_joint(head, JointDrive::Scale(vec3(2.0, 2.0, 2.0))));
    ///     });
    ///     hero.add_animator(grow.in_stage(UpdateStage::AfterPose));
    /// }
    /// ```
    ///
    /// # Errors
    /// The mesh has no joints, morph targets or animations, or [`Busy`](ErrorKind::Busy) inside this node's
    /// `with_pose` or `edit_pose`.
    #[doc(alias = "SkeletonModifier", alias = "OnAnimatorIK")]
    pub fn edit_pose<R>(&self, change: impl FnOnce(&mut Pose) -> R) -> Result<R> {
        self.discard_earlier_frames_edits();
        self.pose_for_reading();
        // The guard queues the node even if `change` panics, so that a half-edited pose is solved before it is drawn.
        scopeguard::defer! {
            self.wake_model();
            self.request_pose();
        }
        self.with_mut_untracked(|kind| {
            let pose = kind.pose.as_mut().ok_or_else(no_pose)?;
            kind.posing.status = PoseStatus::NeedsSolving;
            kind.posing.is_edited = true;
            Ok(change(pose))
        })?
    }

    /// Adds a child that follows a joint. Attach a sword, a light or another mesh to that child. In a model,
    /// the follower is a child of the joint's own node.
    ///
    /// # Errors
    /// No joint has that name.
    #[doc(alias = "getJointNode")]
    pub fn add_joint_follower(&self, joint: &str) -> Result<Node<JointFollower>> {
        let joint = self.require_joint(joint)?;
        if let Some(node) = self.model_node_of_joint(joint) {
            return Ok(node.add_node(JointFollower { joint }));
        }
        let follower = self.add_node(JointFollower { joint });
        self.edit(|kind| {
            // An edited pose is not sampled again in this frame, and followers are placed only after a pose job.
            if kind.posing.status == PoseStatus::Solved {
                kind.posing.status = PoseStatus::NeedsSolving;
            }
        });
        Ok(follower)
    }

    /// Overrides a joint's animation, replacing an earlier drive of the same variant. `None` removes all of the joint's
    /// drives.
    ///
    /// # Errors
    /// No joint has that name.
    #[doc(alias = "setJointMode")]
    pub fn drive_joint(&self, joint: &str, drive: impl Into<Option<JointDrive>>) -> Result<()> {
        let joint = self.require_joint(joint)?;
        match drive.into() {
            None => self.edit(|kind| _ = kind.joint_overrides.drain(range_of(&kind.joint_overrides, joint))),
            Some(drive) if check_finite("AnimatedMeshNode::drive_joint", &drive) => {
                self.edit(|kind| set_drive(&mut kind.joint_overrides, JointOverride { joint, drive }));
            }
            Some(_) => {}
        }
        Ok(())
    }

    /// Overrides the weight of a morph target, by its number in the file. `None` returns the weight to the animation.
    pub fn set_morph_weight(&self, index: usize, weight: impl Into<Option<f32>>) {
        let weight = weight.into();
        if weight.is_none_or(|weight| check_finite("AnimatedMeshNode::set_morph_weight", &weight)) {
            self.edit(|kind| {
                let overrides = &mut kind.morph_overrides;
                match (overrides.binary_search_by_key(&index, |old| old.index), weight) {
                    (Ok(position), Some(weight)) => overrides[position].weight = weight,
                    (Ok(position), None) => _ = overrides.remove(position),
                    (Err(position), Some(weight)) => overrides.insert(position, MorphOverride { index, weight }),
                    (Err(_), None) => {}
                }
            });
        }
    }

    /// The weight of a morph target in the present pose. `None` for a number that the mesh lacks.
    pub fn morph_weight(&self, index: usize) -> Option<f32> {
        self.read_pose(|pose| pose.morph_weight(index))
    }

    /// As [`joint_index`](Self::joint_index), with an error that names the joint and the mesh's file.
    pub(crate) fn require_joint(&self, name: &str) -> Result<usize> {
        self.joint_index(name).ok_or_else(|| {
            Error::new(ErrorKind::NotFound, format!("there is no joint {name:?}")).in_file(self.mesh().debug_name())
        })
    }

    /// Tells the precomputed absolute joints, if there are any, where the node is.
    pub(super) fn note_absolute_transform(&self) {
        if self.with(|kind| kind.posing.absolute_joints.is_some()).unwrap_or(false) {
            let to_world = self.absolute_transform();
            _ = self.with_mut_untracked(|kind| {
                if let Some(joints) = &mut kind.posing.absolute_joints {
                    joints.set_node_to_world(to_world);
                }
            });
        }
    }

    fn read_pose<R>(&self, read: impl FnOnce(&Pose) -> Option<R>) -> Option<R> {
        self.pose_for_reading();
        self.get_or(None, |kind| read(kind.pose.as_ref()?))
    }
}

/// Where the drives of `joint` are in a list that is sorted by joint.
fn range_of(overrides: &[JointOverride], joint: usize) -> Range<usize> {
    overrides.partition_point(|old| old.joint < joint)..overrides.partition_point(|old| old.joint <= joint)
}

/// Makes `new` the last of its joint's drives, in place of one of the same variant.
fn set_drive(overrides: &mut Vec<JointOverride>, new: JointOverride) {
    let mut range = range_of(overrides, new.joint);
    let end = range.end;
    match range.find(|&position| discriminant(&overrides[position].drive) == discriminant(&new.drive)) {
        Some(position) => {
            overrides[position] = new;
            overrides[position..end].rotate_left(1);
        }
        None => overrides.insert(end, new),
    }
}

fn no_pose() -> Error {
    Error::new(ErrorKind::InvalidCall, "the node's mesh has no joints, morph targets or animations")
}
