//! Rearranges keyframe tracks into a [`BakedAnimation`], once for each animation and skeleton.
//!
//! The tracks must be valid for the skeleton: no index and no length is checked here.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::discriminant;
use std::sync::Arc;

use wide::f32x4;

use super::baked::{MorphTrack, TargetLanes, TrackGroup, VALUES_PER_CUBIC_KEY, WideTracks};
use super::wide_math::{IDENTITY_ROTATIONS, LANES, write_lane};
use super::{BakedAnimation, JointHierarchy, unit_rotation};
use crate::animation::Interpolation;
use crate::base::{Quat, Vec3};

/// A keyframe track that is to be baked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SourceTrack<'a> {
    /// The time of each key, in frames.
    pub(crate) frames: &'a [f32],
    pub(crate) interpolation: Interpolation,
    /// The index of the joint or of the morph weight that the track animates.
    pub(crate) target: usize,
    pub(crate) values: SourceValues<'a>,
}

/// What a [`SourceTrack`] animates, with its stored values. The variants are those of `mesh::Keys`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SourceValues<'a> {
    Position(&'a [Vec3]),
    Rotation(&'a [Quat]),
    Scale(&'a [Vec3]),
    Weight(&'a [f32]),
    Shapes,
}

/// What the tracks of one [`TrackGroup`] have in common.
#[derive(PartialEq, Eq, Hash)]
struct GroupKey {
    frame_bits: Vec<u32>,
    interpolation: std::mem::Discriminant<Interpolation>,
}

impl BakedAnimation {
    /// Empty tracks are left out. Of several tracks that animate the same thing, the last counts.
    pub(crate) fn bake_tracks(hierarchy: &Arc<JointHierarchy>, tracks: &[SourceTrack<'_>]) -> Self {
        let mut animated = HashSet::new();
        let mut effective: Vec<_> = tracks.iter().rev().filter(|track| !track.frames.is_empty()).collect();
        effective.retain(|track| animated.insert((discriminant(&track.values), track.target)));

        let mut group_indices = HashMap::new();
        let mut groups: Vec<Vec<SourceTrack<'_>>> = Vec::new();
        for &track in effective.into_iter().rev() {
            let key = GroupKey {
                frame_bits: track.frames.iter().map(|frame| frame.to_bits()).collect(),
                interpolation: discriminant(&track.interpolation),
            };
            let index = *group_indices.entry(key).or_insert(groups.len());
            if index == groups.len() {
                groups.push(Vec::new());
            }
            groups[index].push(track);
        }
        Self { hierarchy: Arc::clone(hierarchy), groups: groups.iter().map(|tracks| bake_group(tracks)).collect() }
    }
}

/// The stored values of each joint's track, by the joint's index.
type ValuesByJoint<const N: usize> = BTreeMap<usize, Vec<[f32; N]>>;

/// `tracks` is not empty, and all of them have the same times and interpolation.
fn bake_group(tracks: &[SourceTrack<'_>]) -> TrackGroup {
    let SourceTrack { frames, interpolation, .. } = tracks[0];
    let is_cubic = interpolation == Interpolation::CubicSpline;
    let vectors = |values: &[Vec3]| values.iter().map(|&value| value.into()).collect();
    let rotation_components = |&rotation: &Quat| {
        // A cubic track holds tangents too, so its samples are normalised instead of its keys.
        let rotation = if is_cubic { rotation } else { unit_rotation(rotation) };
        rotation.v.extend(rotation.s).into()
    };

    let mut positions = ValuesByJoint::<3>::new();
    let mut rotations = ValuesByJoint::<4>::new();
    let mut scales = ValuesByJoint::<3>::new();
    let mut morph_tracks = Vec::new();
    for &SourceTrack { target, values, .. } in tracks {
        match values {
            SourceValues::Position(values) => _ = positions.insert(target, vectors(values)),
            SourceValues::Rotation(values) => {
                rotations.insert(target, values.iter().map(rotation_components).collect());
            }
            SourceValues::Scale(values) => _ = scales.insert(target, vectors(values)),
            SourceValues::Weight(values) => {
                morph_tracks.push(MorphTrack::Weight { index: target, values: values.to_vec() });
            }
            SourceValues::Shapes => morph_tracks.push(MorphTrack::Shapes { first: target }),
        }
    }

    let row_count = if is_cubic { frames.len() * VALUES_PER_CUBIC_KEY } else { frames.len() };
    TrackGroup {
        frames: frames.to_vec(),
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
