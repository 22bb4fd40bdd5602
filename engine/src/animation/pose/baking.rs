//! Rearranges the [`Keyframes`] of an animation's tracks into a [`BakedAnimation`], once for each animation and skeleton.
//!
//! The tracks must be valid for the skeleton: no index and no length is checked here.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::convert::identity;
use std::mem::discriminant;
use std::sync::Arc;

use wide::f32x4;

use super::baked::{MorphTrack, TargetLanes, TrackGroup, WideTracks};
use super::wide_math::{IDENTITY_ROTATIONS, LANES, write_lane};
use super::{BakedAnimation, JointHierarchy, PoseKeys, PoseTrack, unit_rotation};
use crate::animation::{FrameRate, Interpolation, Keyframes};
use crate::base::{Quat, Vec3};

/// What the tracks of one [`TrackGroup`] have in common.
#[derive(PartialEq, Eq, Hash)]
struct GroupKey {
    time_bits: Vec<u64>,
    interpolation: Interpolation,
}

impl BakedAnimation {
    /// Empty tracks are left out. Of several tracks that animate the same thing, the last counts. The animation is
    /// sampled by frames of `frame_rate`.
    pub(crate) fn bake_tracks(hierarchy: &Arc<JointHierarchy>, tracks: &[PoseTrack], frame_rate: FrameRate) -> Self {
        let mut animated = HashSet::new();
        let mut effective: Vec<_> = tracks.iter().rev().filter(|track| !track.keys.is_empty()).collect();
        effective.retain(|track| animated.insert((discriminant(&track.keys), track.target)));

        let mut group_indices = HashMap::new();
        let mut groups: Vec<Vec<&PoseTrack>> = Vec::new();
        for track in effective.into_iter().rev() {
            let key = GroupKey {
                time_bits: track.keys.times_ms().into_iter().map(f64::to_bits).collect(),
                interpolation: track.keys.interpolation(),
            };
            let index = *group_indices.entry(key).or_insert(groups.len());
            if index == groups.len() {
                groups.push(Vec::new());
            }
            groups[index].push(track);
        }
        let groups = groups.iter().map(|tracks| bake_group(tracks)).collect();
        Self { hierarchy: Arc::clone(hierarchy), frame_rate, groups }
    }
}

/// The stored values of each joint's track, by the joint's index.
type ValuesByJoint<const N: usize> = BTreeMap<usize, Vec<[f32; N]>>;

/// `tracks` is not empty, and all of them have the same times and interpolation.
fn bake_group(tracks: &[&PoseTrack]) -> TrackGroup {
    let times_ms = tracks[0].keys.times_ms();
    let interpolation = tracks[0].keys.interpolation();
    let vectors = |keyframes: &Keyframes<Vec3>| keyframes.packed_values(identity).map(Into::into).collect();
    let rotation_components = |rotation: Quat| {
        // A cubic track holds tangents too, so its samples are normalised instead of its keys.
        let rotation = if interpolation == Interpolation::CubicSpline { rotation } else { unit_rotation(rotation) };
        rotation.v.extend(rotation.s).into()
    };

    let mut positions = ValuesByJoint::<3>::new();
    let mut rotations = ValuesByJoint::<4>::new();
    let mut scales = ValuesByJoint::<3>::new();
    let mut morph_tracks = Vec::new();
    for &&PoseTrack { target, ref keys } in tracks {
        match keys {
            PoseKeys::Position(keyframes) => _ = positions.insert(target, vectors(keyframes)),
            PoseKeys::Rotation(keyframes) => {
                rotations.insert(target, keyframes.packed_values(identity).map(rotation_components).collect());
            }
            PoseKeys::Scale(keyframes) => _ = scales.insert(target, vectors(keyframes)),
            PoseKeys::Weight(keyframes) => {
                morph_tracks.push(MorphTrack::Weight { index: target, keyframes: Arc::clone(keyframes) });
            }
            PoseKeys::Shapes(_) => morph_tracks.push(MorphTrack::Shapes { first: target }),
        }
    }

    let row_count = times_ms.len() * interpolation.values_per_key();
    TrackGroup {
        times_ms,
        interpolation,
        positions: interleave(&positions, row_count, [f32x4::ZERO; 3]),
        rotations: interleave(&rotations, row_count, IDENTITY_ROTATIONS),
        scales: interleave(&scales, row_count, [f32x4::ONE; 3]),
        morph_tracks,
    }
}

/// Puts each joint's values into the joint's lane. The lanes of joints that have no track hold `filler`.
fn interleave<const N: usize>(tracks: &ValuesByJoint<N>, row_count: usize, filler: [f32x4; N]) -> WideTracks<N> {
    let mut blocks: Vec<usize> = tracks.keys().map(|joint| joint / LANES).collect();
    blocks.dedup();
    let mut targets: Vec<_> = blocks.iter().map(|&block| TargetLanes { block, mask: f32x4::ZERO }).collect();
    let mut values = vec![filler; row_count * blocks.len()];
    for (joint, track) in tracks {
        let target = blocks.partition_point(|&block| block < joint / LANES);
        targets[target].mask.as_array_mut()[joint % LANES] = f32::from_bits(u32::MAX);
        for (row, &value) in track.iter().enumerate() {
            write_lane(&mut values[row * blocks.len() + target], joint % LANES, value);
        }
    }
    WideTracks { targets, values }
}
