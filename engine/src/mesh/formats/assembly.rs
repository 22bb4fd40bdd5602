//! Building blocks that several parsers share: missing normals, texture matrices, keyframe tracks and skeletons.

use cgmath::SquareMatrix;

use super::binary::{NO_NORMAL, require_finite};
use crate::base::{Mat4, Result, Vec2, vec2};
use crate::io::Reader;
use crate::mesh::normals::SmoothNormals;
use crate::mesh::{Binding, Interpolation, JointData, Keys, MeshPart, RigData, Track};
use crate::video::TextureMatrix;

/// Computes a smooth normal for each vertex whose normal is `NO_NORMAL`.
pub(super) fn fill_in_normals(part: &mut MeshPart) {
    if part.vertices.iter().any(|vertex| vertex.normal == NO_NORMAL) {
        let mut normals = SmoothNormals::default();
        normals.add(&part.vertices, &part.indices);
        for vertex in part.vertices.iter_mut().filter(|vertex| vertex.normal == NO_NORMAL) {
            normals.apply(std::slice::from_mut(vertex));
        }
    }
}

/// The texture matrix for the mapping uv · `scale` + `offset` of a format whose v axis points up. The engine's points
/// down.
pub(super) fn texture_matrix_with_v_up(scale: Vec2, offset: Vec2) -> TextureMatrix {
    let offset_down = (1.0 - scale.y - offset.y).clamp(f32::MIN, f32::MAX);
    TextureMatrix::from_columns([vec2(scale.x, 0.0), vec2(0.0, scale.y), vec2(offset.x, offset_down)])
}

/// A track with a key at each whole frame.
pub(super) fn track_of_every_frame(frames: usize, keys: Keys) -> Track {
    Track::new((0..frames).map(|frame| frame as f32).collect(), keys, Interpolation::Linear)
}

/// A value at a frame, as a file lists it.
#[derive(Clone, Copy)]
pub(super) struct Keyframe<T> {
    pub(super) frame: f32,
    pub(super) value: T,
}

/// Builds a rig whose bind pose is its rest pose. Each joint gets one binding, which has the joint's index.
#[derive(Default)]
pub(super) struct SkeletonBuilder {
    joints: Vec<JointData>,
    bindings: Vec<Binding>,
    /// Each joint's global transform in the rest pose.
    globals: Vec<Mat4>,
    tracks: Vec<Track>,
}

impl SkeletonBuilder {
    /// Adds `joint`, whose parent must have been added already, and returns its index. An error is reported at `start`.
    pub(super) fn add_joint(&mut self, start: Reader<'_>, joint: JointData) -> Result<usize> {
        let global = joint.parent.map_or(joint.rest, |parent| self.globals[parent] * joint.rest);
        // A joint that is scaled to zero has no inverse.
        let inverse = global.invert().unwrap_or(Mat4::identity());
        for number in [global, inverse].into_iter().flat_map(Into::<[[f32; 4]; 4]>::into).flatten() {
            require_finite(start, number)?;
        }
        self.bindings.push(Binding::new(self.joints.len(), inverse));
        self.globals.push(global);
        self.joints.push(joint);
        Ok(self.joints.len() - 1)
    }

    /// A joint's global transform in the rest pose: from its space to the mesh's.
    pub(super) fn global(&self, joint: usize) -> Mat4 {
        self.globals[joint]
    }

    /// For each joint, whether it or one of its ancestors has a track.
    pub(super) fn animated_joints(&self) -> Vec<bool> {
        let mut is_animated = vec![false; self.joints.len()];
        for track in &self.tracks {
            if let Keys::Position(joint, _) | Keys::Rotation(joint, _) | Keys::Scale(joint, _) = track.keys {
                is_animated[joint] = true;
            }
        }
        for (index, joint) in self.joints.iter().enumerate() {
            is_animated[index] |= joint.parent.is_some_and(|parent| is_animated[parent]);
        }
        is_animated
    }

    /// Adds a linear track on `joint`, unless `keys` is empty. The keys may be in any order. `property` is the variant
    /// of [`Keys`] to make.
    pub(super) fn add_track<T>(
        &mut self,
        joint: usize,
        mut keys: Vec<Keyframe<T>>,
        property: fn(usize, Vec<T>) -> Keys,
    ) {
        if !keys.is_empty() {
            keys.sort_by(|a, b| a.frame.total_cmp(&b.frame));
            let (frames, values) = keys.into_iter().map(|key| (key.frame, key.value)).unzip();
            self.tracks.push(Track::new(frames, property(joint, values), Interpolation::Linear));
        }
    }

    pub(super) fn into_rig(self, frames_per_second: f32) -> RigData {
        let Self { joints, bindings, tracks, globals: _ } = self;
        let animations = if tracks.is_empty() { Vec::new() } else { vec![tracks] };
        RigData { joints, bindings, animations, frames_per_second, ..RigData::default() }
    }
}
