//! Steps from what a file holds to parts and a rig, which several formats share.

use cgmath::SquareMatrix;

use super::records::{NO_NORMAL, finite};
use crate::base::{Mat4, Result};
use crate::io::Reader;
use crate::mesh::normals::SmoothNormals;
use crate::mesh::{Binding, Interpolation, JointData, Keys, MeshPart, RigData, Track};

/// Gives a smooth normal to each vertex that has none.
pub(super) fn fill_in_normals(part: &mut MeshPart) {
    if part.vertices.iter().any(|vertex| vertex.normal == NO_NORMAL) {
        let mut normals = SmoothNormals::default();
        normals.add(&part.vertices, &part.indices);
        part.vertices.chunks_mut(1).filter(|one| one[0].normal == NO_NORMAL).for_each(|one| normals.apply(one));
    }
}

/// A track with a key at each whole frame.
pub(super) fn track_of_every_frame(frames: usize, keys: Keys) -> Track {
    Track::new((0..frames).map(|frame| frame as f32).collect(), keys, Interpolation::Linear)
}

/// Joints that are bound in their rest pose, each through the binding of its own number.
#[derive(Default)]
pub(super) struct Skeleton {
    joints: Vec<JointData>,
    bindings: Vec<Binding>,
    globals: Vec<Mat4>,
    tracks: Vec<Track>,
}

impl Skeleton {
    /// Adds the joint that was read at `place`, and returns its number.
    pub(super) fn add_joint(&mut self, place: Reader<'_>, joint: JointData) -> Result<usize> {
        let global = joint.parent.map_or(joint.rest, |parent| self.globals[parent] * joint.rest);
        // A joint of no size has no inverse.
        let inverse = global.invert().unwrap_or(Mat4::identity());
        for number in [global, inverse].into_iter().flat_map(Into::<[[f32; 4]; 4]>::into).flatten() {
            finite(place, number)?;
        }
        self.bindings.push(Binding::new(self.joints.len(), inverse));
        self.globals.push(global);
        self.joints.push(joint);
        Ok(self.joints.len() - 1)
    }

    /// From a joint's space to the mesh's, at rest.
    pub(super) fn global(&self, joint: usize) -> Mat4 {
        self.globals[joint]
    }

    /// For each joint, whether it or one above it has a track.
    pub(super) fn moving_joints(&self) -> Vec<bool> {
        let mut moves = vec![false; self.joints.len()];
        for track in &self.tracks {
            if let Keys::Position(joint, _) | Keys::Rotation(joint, _) | Keys::Scale(joint, _) = track.keys {
                moves[joint] = true;
            }
        }
        for (index, joint) in self.joints.iter().enumerate() {
            moves[index] |= joint.parent.is_some_and(|parent| moves[parent]);
        }
        moves
    }

    /// Makes a track of frames and values, which may be in any order, if there are any.
    pub(super) fn add_track<T>(&mut self, joint: usize, mut keys: Vec<(f32, T)>, kind: fn(usize, Vec<T>) -> Keys) {
        if !keys.is_empty() {
            keys.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (frames, values) = keys.into_iter().unzip();
            self.tracks.push(Track::new(frames, kind(joint, values), Interpolation::Linear));
        }
    }

    pub(super) fn into_rig(self, frames_per_second: f32) -> RigData {
        let Self { joints, bindings, tracks, .. } = self;
        let animations = if tracks.is_empty() { Vec::new() } else { vec![tracks] };
        RigData { joints, bindings, animations, frames_per_second, ..RigData::default() }
    }
}
