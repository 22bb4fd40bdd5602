//! A mesh's joints, animations and deformations, validated once so that posing can index them without checks.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::deformation::Deformation;
use super::pose_buffers::{PoseBuffers, SkinBinding, SkinDefinition};
use super::rig_animations::BakedAnimations;
use super::{Binding, Interpolation, JointData, Keys, MeshClip, RigData, Track};
use crate::animation::{HierarchyJoint, JointHierarchy};
use crate::base::{Error, ErrorKind, Result};

/// The validated animation data of a mesh, which all of its poses share.
#[derive(Debug)]
pub(crate) struct Rig {
    pub(crate) data: RigData,
    /// The part of the rig that other threads read while they pose.
    pub(super) skin: Arc<SkinDefinition>,
    pub(super) baked: BakedAnimations,
    /// The index of the first joint that has each name.
    joint_indices: FxHashMap<String, usize>,
    /// One deformation for each mesh buffer.
    pub(crate) parts: Vec<Deformation>,
}

impl Rig {
    pub(super) fn new(mut data: RigData, parts: Vec<Deformation>) -> Result<Self> {
        validate(&data)?;
        if data.clips.is_empty() {
            // A file that names no clips gets one unnamed clip for each animation.
            for (animation, tracks) in data.animations.iter().enumerate() {
                if !tracks.is_empty() {
                    data.clips.push(MeshClip::new(String::new(), animation, 0.0, last_frame(tracks)));
                }
            }
        }
        let skin = Arc::new(skin_definition(&data, &parts));
        let baked = BakedAnimations::new(data.animations.len());
        // In reverse, so that the first of several joints with one name is inserted last.
        let joint_indices =
            data.joints.iter().enumerate().rev().map(|(index, joint)| (joint.name.clone(), index)).collect();
        Ok(Self { data, skin, baked, joint_indices, parts })
    }

    /// The rest pose, with its matrices computed.
    pub(super) fn rest_pose(&self) -> PoseBuffers {
        PoseBuffers::new(&self.skin)
    }

    pub(super) fn joint_named(&self, name: &str) -> Option<usize> {
        self.joint_indices.get(name).copied()
    }

    /// The frame of the last key of the first animation.
    pub(super) fn last_frame(&self) -> f32 {
        self.data.animations.first().map_or(0.0, |tracks| last_frame(tracks))
    }
}

fn skin_definition(data: &RigData, parts: &[Deformation]) -> SkinDefinition {
    let to_joint = |joint: &JointData| HierarchyJoint { parent: joint.parent, rest: joint.rest.into() };
    let to_binding =
        |binding: &Binding| SkinBinding { joint: binding.joint, inverse_bind: binding.inverse_bind.into() };
    let hierarchy = JointHierarchy::new(data.joints.iter().map(to_joint).collect(), data.morph_weights.clone());
    SkinDefinition {
        hierarchy: Arc::new(hierarchy),
        bindings: data.bindings.iter().map(to_binding).collect(),
        part_bounds: parts.iter().filter_map(Deformation::deformation_bounds).collect(),
    }
}

fn last_frame(tracks: &[Track]) -> f32 {
    tracks.iter().filter_map(|track| track.frames.last().copied()).fold(0.0, f32::max)
}

fn validate(data: &RigData) -> Result<()> {
    let joint_count = data.joints.len();
    require(data.frames_per_second.is_finite() && data.frames_per_second > 0.0, "the frame rate is not above 0")?;
    for (index, joint) in data.joints.iter().enumerate() {
        require(joint.parent.is_none_or(|parent| parent < index), "a joint comes before its parent")?;
    }
    for binding in &data.bindings {
        require(binding.joint < joint_count, "a skin uses a joint that is not there")?;
    }
    for track in data.animations.iter().flatten() {
        validate_track(track, joint_count, data.morph_weights.len())?;
    }
    for clip in &data.clips {
        let is_valid = clip.animation < data.animations.len() && (clip.last_frame - clip.first_frame).is_finite();
        require(is_valid, "a clip has no animation or no length")?;
    }
    Ok(())
}

fn validate_track(track: &Track, joint_count: usize, morph_weight_count: usize) -> Result<()> {
    let Track { frames, keys, interpolation } = track;
    let values_per_key = if *interpolation == Interpolation::CubicSpline { 3 } else { 1 };
    let expected_values = frames.len() * values_per_key;
    let (target_exists, value_count) = match keys {
        Keys::Position(joint, keys) | Keys::Scale(joint, keys) => (*joint < joint_count, keys.len()),
        Keys::Rotation(joint, keys) => (*joint < joint_count, keys.len()),
        Keys::Weight(index, keys) => (*index < morph_weight_count, keys.len()),
        Keys::Shapes(first) => (first.saturating_add(frames.len()) <= morph_weight_count, expected_values),
    };
    require(target_exists, "a track moves something that is not there")?;
    require(value_count == expected_values, "a track's keys and times differ in number")?;
    require(frames.is_sorted() && frames.iter().all(|frame| frame.is_finite()), "a track's times are out of order")
}

/// Fails with a [`Malformed`](ErrorKind::Malformed) error that has this `cause`, unless `condition` holds.
pub(super) fn require(condition: bool, cause: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::new(ErrorKind::Malformed, cause)) }
}
