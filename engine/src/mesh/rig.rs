//! What moves a mesh, once it has been checked.

use super::deformation::Deformation;
use super::pose::{Local, Pose};
use super::{Interpolation, Keys, MeshClip, RigData, Track};
use crate::base::{Aabb, Error, ErrorKind, Result};

#[derive(Debug)]
pub(crate) struct Rig {
    pub(crate) data: RigData,
    pub(super) rest: Vec<Local>,
    /// One for each mesh buffer.
    pub(crate) parts: Vec<Deformation>,
}

impl Rig {
    pub(super) fn new(mut data: RigData, parts: Vec<Deformation>) -> Result<Self> {
        let joints = data.joints.len();
        require(data.frames_per_second.is_finite() && data.frames_per_second > 0.0, "the frame rate is not above 0")?;
        require(
            data.joints.iter().zip(0..).all(|(joint, index)| joint.parent < Some(index)),
            "a joint comes before its parent",
        )?;
        require(data.bindings.iter().all(|binding| binding.joint < joints), "a skin uses a joint that is not there")?;
        data.animations.iter().flatten().try_for_each(|track| check(track, joints, data.morph_weights.len()))?;
        let is_sound = |clip: &MeshClip| {
            clip.animation < data.animations.len() && (clip.last_frame - clip.first_frame).is_finite()
        };
        require(data.clips.iter().all(is_sound), "a clip has no animation or no length")?;
        if data.clips.is_empty() {
            let whole = |(tracks, animation): (&Vec<Track>, _)| {
                MeshClip::new(String::new(), animation, 0.0, last_frame(tracks))
            };
            data.clips = data.animations.iter().zip(0..).filter(|(tracks, _)| !tracks.is_empty()).map(whole).collect();
        }
        Ok(Self { rest: data.joints.iter().map(|joint| Local::at_rest(joint.rest)).collect(), data, parts })
    }

    pub(crate) fn rest_pose(&self) -> Pose {
        let mut pose = Pose::default();
        pose.sample(self, None, 0.0);
        pose.solve(self);
        pose
    }

    /// Of its first animation.
    pub(crate) fn last_frame(&self) -> f32 {
        self.data.animations.first().map_or(0.0, |tracks| last_frame(tracks))
    }

    /// Holds every vertex, without moving any.
    pub(crate) fn bounds(&self, pose: &Pose) -> Aabb {
        self.parts.iter().filter_map(|part| part.bounds(pose)).reduce(Aabb::union).unwrap_or_default()
    }
}

fn last_frame(tracks: &[Track]) -> f32 {
    tracks.iter().filter_map(|track| track.frames.last().copied()).fold(0.0, f32::max)
}

fn check(Track { frames, keys, interpolation }: &Track, joints: usize, weights: usize) -> Result<()> {
    let wanted = frames.len() * if *interpolation == Interpolation::CubicSpline { 3 } else { 1 };
    let (is_in_range, values) = match keys {
        Keys::Position(joint, keys) | Keys::Scale(joint, keys) => (*joint < joints, keys.len()),
        Keys::Rotation(joint, keys) => (*joint < joints, keys.len()),
        Keys::Weight(index, keys) => (*index < weights, keys.len()),
        Keys::Shapes(first) => (first.saturating_add(frames.len()) <= weights, wanted),
    };
    require(is_in_range, "a track moves something that is not there")?;
    require(values == wanted, "a track's keys and times differ in number")?;
    require(frames.is_sorted() && frames.iter().all(|frame| frame.is_finite()), "a track's times are out of order")
}

pub(super) fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::new(ErrorKind::Malformed, otherwise)) }
}
