//! [`BakedAnimation`]: a cache of an animation's [`Keyframes`], laid out for sampling four joints at a time.
//!
//! A sample must be what `Keyframes::sample` gives, but for rounding and with rotations normalised. Baking moves keys
//! and never resamples them, so step keys, cubic keys and distant keys keep their exact curves.

use std::array::from_fn;
use std::sync::Arc;

use wide::f32x4;

use super::local_pose::JointBlock;
use super::wide_math::{Interpolator, LANES, select_lanes, unit_rotations};
use super::{JointHierarchy, JointTransform, LocalPose};
use crate::animation::keyframes::MS_PER_SECOND;
use crate::animation::segment::HermiteWeights;
use crate::animation::{FrameRate, Interpolation, Keyframes, Segment};

/// A cubic key is stored as its in-tangent, its value and its out-tangent.
const VALUES_PER_CUBIC_KEY: usize = Interpolation::CubicSpline.values_per_key();

/// An animation, baked for one skeleton. `baking.rs` makes it.
#[derive(Debug)]
pub(crate) struct BakedAnimation {
    pub(super) hierarchy: Arc<JointHierarchy>,
    pub(super) frame_rate: FrameRate,
    pub(super) groups: Vec<TrackGroup>,
}

/// The tracks that have the same key times and interpolation, so that one search finds the keys of them all.
#[derive(Debug)]
pub(super) struct TrackGroup {
    /// The time of each key.
    pub(super) times_ms: Vec<f64>,
    pub(super) interpolation: Interpolation,
    pub(super) positions: WideTracks<3>,
    /// The keys have unit length, unless they are cubic.
    pub(super) rotations: WideTracks<4>,
    pub(super) scales: WideTracks<3>,
    pub(super) morph_tracks: Vec<MorphTrack>,
}

/// The tracks of a group that animate the same part of their joints. The part has `N` components.
#[derive(Debug)]
pub(super) struct WideTracks<const N: usize> {
    /// Sorted by block.
    pub(super) targets: Vec<TargetLanes>,
    /// One row for each stored value of a track, with an entry for each target. A sample reads two adjacent rows.
    pub(super) values: Vec<[f32x4; N]>,
}

/// The joints of one block that have a track.
#[derive(Clone, Copy, Debug)]
pub(super) struct TargetLanes {
    pub(super) block: usize,
    /// All the bits are set in the lanes of those joints.
    pub(super) mask: f32x4,
}

#[derive(Debug)]
pub(super) enum MorphTrack {
    /// The keys of one morph weight, shared with its track.
    Weight { index: usize, keyframes: Arc<Keyframes<f32>> },
    /// Key n sets morph weight `first + n` to 1, and the weights of the other keys to 0.
    Shapes { first: usize },
}

impl BakedAnimation {
    /// Overwrites `pose` with the animation at `frame`. What no track animates is at rest.
    pub(crate) fn sample_pose(&self, frame: f32, pose: &mut LocalPose) {
        self.sample_over(self.hierarchy.rest_locals(), frame, pose);
    }

    /// As [`sample_pose`](Self::sample_pose), with `base` in place of the rest pose.
    pub(super) fn sample_over(&self, base: &LocalPose, frame: f32, pose: &mut LocalPose) {
        pose.copy_from(base);
        let time_ms = self.frame_rate.time_ms(frame);
        for group in &self.groups {
            if let Some(segment) = group.segment_at(time_ms) {
                group.sample_blocks(&segment, 0, &mut pose.blocks);
                group.sample_morph_weights(&segment, &mut pose.morph_weights);
            }
        }
    }

    /// One joint's local transform at `frame`. A joint that the skeleton lacks gives the identity.
    pub(crate) fn sample_joint(&self, joint: usize, frame: f32) -> JointTransform {
        let Some(&rest) = self.hierarchy.rest_locals().blocks.get(joint / LANES) else {
            return JointTransform::IDENTITY;
        };
        let mut blocks = [rest];
        let time_ms = self.frame_rate.time_ms(frame);
        for group in &self.groups {
            if let Some(segment) = group.segment_at(time_ms) {
                group.sample_blocks(&segment, joint / LANES, &mut blocks);
            }
        }
        blocks[0].read_joint(joint % LANES)
    }
}

/// One stored value of a cubic track, and how much of that value a sample holds.
#[derive(Clone, Copy)]
struct HermiteTerm {
    row: usize,
    weight: f32,
}

/// The four terms of a cubic sample: the first key's value and out-tangent, and the second key's in-tangent and value.
fn hermite_terms(segment: &Segment) -> [HermiteTerm; 4] {
    let weights = HermiteWeights::new(segment.amount as f32, (segment.duration / MS_PER_SECOND) as f32);
    [
        HermiteTerm { row: VALUES_PER_CUBIC_KEY * segment.from + 1, weight: weights.start },
        HermiteTerm { row: VALUES_PER_CUBIC_KEY * segment.from + 2, weight: weights.out_tangent },
        HermiteTerm { row: VALUES_PER_CUBIC_KEY * segment.to, weight: weights.in_tangent },
        HermiteTerm { row: VALUES_PER_CUBIC_KEY * segment.to + 1, weight: weights.end },
    ]
}

impl TrackGroup {
    /// The amount is always 0 between step keys.
    fn segment_at(&self, time_ms: f64) -> Option<Segment> {
        let segment = Segment::find(&self.times_ms, |&key_ms| key_ms, time_ms)?;
        Some(if self.interpolation == Interpolation::Step { Segment { amount: 0.0, ..segment } } else { segment })
    }

    /// Writes the group's joints into `blocks`, which is the part of a pose that starts at block `first_block`.
    fn sample_blocks(&self, segment: &Segment, first_block: usize, blocks: &mut [JointBlock]) {
        let Self { times_ms: _, interpolation, positions, rotations, scales, morph_tracks: _ } = self;
        let mut output = BlockRange { first_block, blocks };
        if *interpolation == Interpolation::CubicSpline {
            let terms = hermite_terms(segment);
            let rotation_at = |target| unit_rotations(&rotations.hermite(target, &terms));
            output.store(positions, |block| &mut block.position, |target| positions.hermite(target, &terms));
            output.store(rotations, |block| &mut block.rotation, rotation_at);
            output.store(scales, |block| &mut block.scale, |target| scales.hermite(target, &terms));
        } else {
            let between = Interpolator::new(f32x4::splat(segment.amount as f32));
            let [from, to] = positions.rows(segment);
            output.store(positions, |block| &mut block.position, |target| between.lerp(&from[target], &to[target]));
            let [from, to] = rotations.rows(segment);
            output.store(rotations, |block| &mut block.rotation, |target| between.slerp(&from[target], &to[target]));
            let [from, to] = scales.rows(segment);
            output.store(scales, |block| &mut block.scale, |target| between.lerp(&from[target], &to[target]));
        }
    }

    fn sample_morph_weights(&self, segment: &Segment, weights: &mut [f32]) {
        for track in &self.morph_tracks {
            match *track {
                MorphTrack::Weight { index, ref keyframes } => weights[index] = keyframes.value_in(*segment),
                MorphTrack::Shapes { first } => {
                    let shape_weights = &mut weights[first..][..self.times_ms.len()];
                    shape_weights.fill(0.0);
                    shape_weights[segment.to] = segment.amount as f32;
                    shape_weights[segment.from] += 1.0 - segment.amount as f32;
                }
            }
        }
    }
}

impl<const N: usize> WideTracks<N> {
    /// The values of all the targets at each of the two keys. Not for cubic tracks.
    #[inline(always)]
    fn rows(&self, segment: &Segment) -> [&[[f32x4; N]]; 2] {
        let count = self.targets.len();
        [&self.values[segment.from * count..][..count], &self.values[segment.to * count..][..count]]
    }

    fn hermite(&self, target: usize, terms: &[HermiteTerm; 4]) -> [f32x4; N] {
        let value = |term: &HermiteTerm| &self.values[term.row * self.targets.len() + target];
        from_fn(|component| terms.iter().map(|term| value(term)[component] * term.weight).sum())
    }
}

/// The consecutive blocks of a pose that are being sampled.
struct BlockRange<'a> {
    first_block: usize,
    blocks: &'a mut [JointBlock],
}

impl BlockRange<'_> {
    /// For each target of `tracks` in the range, writes `value_of` the target's index to `part` of the target's joints.
    #[inline(always)]
    fn store<const N: usize>(
        &mut self,
        tracks: &WideTracks<N>,
        part: impl Fn(&mut JointBlock) -> &mut [f32x4; N],
        value_of: impl Fn(usize) -> [f32x4; N],
    ) {
        for (index, target) in tracks.targets.iter().enumerate() {
            if let Some(block) = self.blocks.get_mut(target.block.wrapping_sub(self.first_block)) {
                block.animated_lanes |= target.mask.move_mask();
                let value = value_of(index);
                let stored = part(block);
                *stored = if target.mask.all() { value } else { select_lanes(target.mask, &value, stored) };
            }
        }
    }
}
