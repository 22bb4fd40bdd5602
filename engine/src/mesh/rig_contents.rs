//! A loader's [`RigData`] in the form that a mesh keeps: validated, and with its packed tracks turned into [`Keyframes`].

use std::ops::Mul;
use std::sync::Arc;

use super::rig::require;
use super::{Binding, Interpolation, JointData, Keys, MeshClip, RigData, Track};
use crate::animation::{FrameRate, KeyInterpolation, Keyframe, Keyframes, PackedKeys, PoseKeys, PoseTrack};
use crate::base::Result;

/// The fields are those of [`RigData`]. Every index is in range.
#[derive(Debug)]
pub(crate) struct RigContents {
    pub(crate) joints: Vec<JointData>,
    pub(crate) bindings: Vec<Binding>,
    pub(crate) morph_weights: Vec<f32>,
    pub(crate) animations: Vec<Vec<PoseTrack>>,
    pub(crate) clips: Vec<MeshClip>,
    pub(crate) frames_per_second: f32,
}

impl RigContents {
    pub(super) fn new(data: RigData) -> Result<Self> {
        validate(&data)?;
        let RigData { joints, bindings, morph_weights, animations, clips, frames_per_second } = data;
        let rate = FrameRate::new(frames_per_second);
        let unpack_all = |tracks: Vec<Track>| tracks.into_iter().map(|track| unpack_track(track, rate)).collect();
        let animations = animations.into_iter().map(unpack_all).collect::<Result<_>>()?;
        let mut contents = Self { joints, bindings, morph_weights, animations, clips, frames_per_second };
        if contents.clips.is_empty() {
            // A file that names no clips gets one unnamed clip for each animation.
            contents.clips = (0..contents.animations.len())
                .filter(|&animation| !contents.animations[animation].is_empty())
                .map(|animation| MeshClip::new(String::new(), animation, 0.0, contents.last_frame(animation)))
                .collect();
        }
        Ok(contents)
    }

    /// A copy with the tracks packed again, to be written to a file.
    pub(crate) fn to_rig_data(&self) -> RigData {
        let pack_all = |tracks: &Vec<_>| tracks.iter().map(|track| pack_track(track, self.frame_rate())).collect();
        RigData {
            joints: self.joints.clone(),
            bindings: self.bindings.clone(),
            morph_weights: self.morph_weights.clone(),
            animations: self.animations.iter().map(pack_all).collect(),
            clips: self.clips.clone(),
            frames_per_second: self.frames_per_second,
        }
    }

    pub(super) fn frame_rate(&self) -> FrameRate {
        FrameRate::new(self.frames_per_second)
    }

    /// The frame of an animation's last key, or 0 if there is no such animation.
    pub(super) fn last_frame(&self, animation: usize) -> f32 {
        let tracks = self.animations.get(animation).into_iter().flatten();
        self.frame_rate().frame(tracks.map(|track| track.keys.duration_ms()).fold(0.0, f64::max))
    }
}

fn unpack_track(Track { frames, keys, interpolation }: Track, rate: FrameRate) -> Result<PoseTrack> {
    let (target, keys) = match keys {
        Keys::Position(joint, values) => {
            (joint, PoseKeys::Position(PackedKeys { frames, values, interpolation }.unpack(rate)?.into()))
        }
        Keys::Rotation(joint, values) => {
            (joint, PoseKeys::Rotation(PackedKeys { frames, values, interpolation }.unpack(rate)?.into()))
        }
        Keys::Scale(joint, values) => {
            (joint, PoseKeys::Scale(PackedKeys { frames, values, interpolation }.unpack(rate)?.into()))
        }
        Keys::Weight(index, values) => {
            (index, PoseKeys::Weight(PackedKeys { frames, values, interpolation }.unpack(rate)?.into()))
        }
        Keys::Shapes(first) => {
            // Shapes have no tangents, so a cubic track of them is linear.
            let way =
                if interpolation == Interpolation::Step { KeyInterpolation::Step } else { KeyInterpolation::Linear };
            let keys = frames.iter().map(|&frame| Keyframe::new(rate.time_ms(frame), (), way.clone()));
            (first, PoseKeys::Shapes(Arc::new(Keyframes::new(keys))))
        }
    };
    Ok(PoseTrack { target, keys })
}

fn pack_track(&PoseTrack { target, ref keys }: &PoseTrack, rate: FrameRate) -> Track {
    match keys {
        PoseKeys::Position(keyframes) => pack_keyframes(keyframes, rate, |values| Keys::Position(target, values)),
        PoseKeys::Rotation(keyframes) => pack_keyframes(keyframes, rate, |values| Keys::Rotation(target, values)),
        PoseKeys::Scale(keyframes) => pack_keyframes(keyframes, rate, |values| Keys::Scale(target, values)),
        PoseKeys::Weight(keyframes) => pack_keyframes(keyframes, rate, |values| Keys::Weight(target, values)),
        PoseKeys::Shapes(keyframes) => {
            Track::new(keyframes.frames(rate), Keys::Shapes(target), keyframes.packed_interpolation())
        }
    }
}

fn pack_keyframes<T: Copy + Mul<f32, Output = T>>(
    keyframes: &Keyframes<T>,
    rate: FrameRate,
    keys_of: impl FnOnce(Vec<T>) -> Keys,
) -> Track {
    let PackedKeys { frames, values, interpolation } = PackedKeys::pack(keyframes, rate);
    Track::new(frames, keys_of(values), interpolation)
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

pub(super) fn validate_track(track: &Track, joint_count: usize, morph_weight_count: usize) -> Result<()> {
    let Track { frames, keys, interpolation } = track;
    let expected_values = frames.len() * interpolation.values_per_key();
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
