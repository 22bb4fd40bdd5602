//! A mesh's joints, animations and deformations, validated once so that posing can index them without checks.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::deformation::{Deformation, DeformationData};
use super::pose_buffers::{PoseBuffers, SkinBinding, SkinDefinition};
use super::rig_animations::BakedAnimations;
use super::rig_contents::RigContents;
use super::{Binding, JointData, RigData};
use crate::animation::{HierarchyJoint, JointHierarchy};
use crate::base::{Error, ErrorKind, Result};
use crate::video::GeometryData;

/// The validated animation data of a mesh, which all of its poses share.
#[derive(Debug)]
pub(crate) struct Rig {
    pub(crate) data: RigContents,
    /// The part of the rig that other threads read while they pose.
    pub(super) skin: Arc<SkinDefinition>,
    pub(super) baked: BakedAnimations,
    /// The index of the first joint that has each name.
    joint_indices: FxHashMap<String, usize>,
    /// The index of the first clip that has each name.
    clip_indices: FxHashMap<String, usize>,
    /// One deformation for each mesh buffer.
    pub(crate) parts: Vec<Deformation>,
}

/// A [`Rig`] as plain data, which any thread can make.
pub(super) struct PreparedRig {
    data: RigContents,
    skin: Arc<SkinDefinition>,
    joint_indices: FxHashMap<String, usize>,
    parts: Vec<DeformationData>,
}

impl PreparedRig {
    pub(super) fn new(data: RigData, parts: Vec<DeformationData>) -> Result<Self> {
        let data = RigContents::new(data)?;
        let skin = Arc::new(skin_definition(&data, &parts));
        // In reverse, so that the first of several joints with one name is inserted last.
        let joint_indices =
            data.joints.iter().enumerate().rev().map(|(index, joint)| (joint.name.clone(), index)).collect();
        Ok(Self { data, skin, joint_indices, parts })
    }

    /// Each part in the rest pose, or `None` where that is its bind geometry.
    pub(super) fn rest_geometries(&self) -> Vec<Option<GeometryData>> {
        let rest_pose = PoseBuffers::new(&self.skin);
        self.parts.iter().map(|part| part.posed(&rest_pose)).collect()
    }

    pub(super) fn into_rig(self) -> Rig {
        let Self { data, skin, joint_indices, parts } = self;
        let baked = BakedAnimations::new(data.animations.len());
        let parts = parts.into_iter().map(DeformationData::into_deformation).collect();
        let clip_indices =
            data.clips.iter().enumerate().rev().map(|(index, clip)| (clip.name.clone(), index)).collect();
        Rig { data, skin, baked, joint_indices, clip_indices, parts }
    }
}

impl Rig {
    /// The rest pose, with its matrices computed.
    pub(super) fn rest_pose(&self) -> PoseBuffers {
        PoseBuffers::new(&self.skin)
    }

    pub(super) fn joint_named(&self, name: &str) -> Option<usize> {
        self.joint_indices.get(name).copied()
    }

    pub(super) fn clip_named(&self, name: &str) -> Option<usize> {
        self.clip_indices.get(name).copied()
    }

    /// The frame of the last key of the first animation.
    pub(super) fn last_frame(&self) -> f32 {
        self.data.last_frame(0)
    }
}

fn skin_definition(data: &RigContents, parts: &[DeformationData]) -> SkinDefinition {
    let to_joint = |joint: &JointData| HierarchyJoint { parent: joint.parent, rest: joint.rest.into() };
    let to_binding =
        |binding: &Binding| SkinBinding { joint: binding.joint, inverse_bind: binding.inverse_bind.into() };
    let hierarchy = JointHierarchy::new(data.joints.iter().map(to_joint).collect(), data.morph_weights.clone());
    SkinDefinition {
        hierarchy: Arc::new(hierarchy),
        bindings: data.bindings.iter().map(to_binding).collect(),
        part_bounds: parts.iter().filter_map(DeformationData::deformation_bounds).collect(),
    }
}

/// Fails with a [`Malformed`](ErrorKind::Malformed) error that has this `cause`, unless `condition` holds.
pub(super) fn require(condition: bool, cause: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::new(ErrorKind::Malformed, cause)) }
}
