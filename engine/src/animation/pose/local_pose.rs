//! [`LocalPose`]: each joint's transform relative to its parent, and the ways to blend two such poses.
//!
//! Joint indices are not checked here. The public `mesh::Pose` checks them.

use std::array::from_fn;

use wide::{CmpNe, f32x4};

use super::JointTransform;
use super::wide_math::{
    IDENTITY_ROTATIONS, Interpolator, LANES, WideQuat, WideVec3, conjugates, quat_products, ratio_or_one, read_lane,
    write_lane,
};
use crate::base::Quat;

/// The local transforms of four consecutive joints.
#[derive(Clone, Copy, Debug)]
pub(super) struct JointBlock {
    pub(super) position: WideVec3,
    pub(super) rotation: WideQuat,
    pub(super) scale: WideVec3,
    /// One bit for each lane that a track or an edit has written to. A joint whose bit is clear is posed by its rest
    /// matrix, which may hold shear.
    pub(super) animated_lanes: i32,
}

impl JointBlock {
    const IDENTITY: Self =
        Self { position: [f32x4::ZERO; 3], rotation: IDENTITY_ROTATIONS, scale: [f32x4::ONE; 3], animated_lanes: 0 };

    pub(super) fn read_joint(&self, lane: usize) -> JointTransform {
        let [x, y, z, w] = read_lane(&self.rotation, lane);
        JointTransform {
            position: read_lane(&self.position, lane).into(),
            rotation: Quat::new(w, x, y, z),
            scale: read_lane(&self.scale, lane).into(),
        }
    }

    fn write_joint(&mut self, lane: usize, transform: JointTransform) {
        let JointTransform { position, rotation, scale } = transform;
        write_lane(&mut self.position, lane, position.into());
        write_lane(&mut self.rotation, lane, rotation.v.extend(rotation.s).into());
        write_lane(&mut self.scale, lane, scale.into());
    }

    #[inline(always)]
    fn interpolate_to(&mut self, target: &Self, interpolator: &Interpolator) {
        let Self { position, rotation, scale, animated_lanes } = self;
        *position = interpolator.lerp(position, &target.position);
        *rotation = interpolator.slerp(rotation, &target.rotation);
        *scale = interpolator.lerp(scale, &target.scale);
        *animated_lanes |= target.animated_lanes & interpolator.amount().cmp_ne(f32x4::ZERO).move_mask();
    }
}

/// A weight for each joint, by which a layer's own weight is multiplied.
#[derive(Clone, Debug)]
pub(crate) struct JointMask {
    blocks: Vec<f32x4>,
}

impl JointMask {
    /// `weights` is in the order of the joints. Joints beyond its end get a weight of 0.
    pub(crate) fn new(weights: &[f32]) -> Self {
        let to_block = |chunk: &[f32]| f32x4::new(from_fn(|lane| chunk.get(lane).copied().unwrap_or(0.0)));
        Self { blocks: weights.chunks(LANES).map(to_block).collect() }
    }
}

/// The local joint transforms and the morph weights of one pose.
#[derive(Clone, Debug, Default)]
pub(crate) struct LocalPose {
    /// The lanes after the last joint hold the identity.
    pub(super) blocks: Vec<JointBlock>,
    pub(crate) morph_weights: Vec<f32>,
}

impl LocalPose {
    /// A pose in which no joint counts as animated.
    pub(super) fn at_rest(joints: impl ExactSizeIterator<Item = JointTransform>, morph_weights: Vec<f32>) -> Self {
        let mut blocks = vec![JointBlock::IDENTITY; joints.len().div_ceil(LANES)];
        for (joint, transform) in joints.enumerate() {
            blocks[joint / LANES].write_joint(joint % LANES, transform);
        }
        Self { blocks, morph_weights }
    }

    /// Overwrites this pose with `source`, reusing the memory.
    #[inline]
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Self { blocks, morph_weights } = self;
        blocks.clear();
        blocks.extend_from_slice(&source.blocks);
        morph_weights.clear();
        morph_weights.extend_from_slice(&source.morph_weights);
    }

    pub(crate) fn joint_transform(&self, joint: usize) -> JointTransform {
        self.blocks[joint / LANES].read_joint(joint % LANES)
    }

    /// The rotation must have unit length.
    pub(crate) fn set_joint_transform(&mut self, joint: usize, transform: JointTransform) {
        let block = &mut self.blocks[joint / LANES];
        block.write_joint(joint % LANES, transform);
        block.animated_lanes |= 1 << (joint % LANES);
    }

    /// Gives a joint that is at rest other parts for the same matrix, as when a negative scale is on another axis.
    pub(crate) fn restate_joint(&mut self, joint: usize, transform: JointTransform) {
        self.blocks[joint / LANES].write_joint(joint % LANES, transform);
    }

    pub(super) fn is_joint_animated(&self, joint: usize) -> bool {
        self.blocks[joint / LANES].animated_lanes & (1 << (joint % LANES)) != 0
    }

    /// Moves each joint `amount` of the way to `target`, times the joint's weight in `mask`. A mask names only joints,
    /// so with one the morph weights stay as they are.
    pub(crate) fn blend_with(&mut self, target: &Self, amount: f32, mask: Option<&JointMask>) {
        self.combine_blocks(target, amount, mask, JointBlock::interpolate_to);
        if mask.is_none() {
            for (weight, target) in self.morph_weights.iter_mut().zip(&target.morph_weights) {
                *weight = *weight * (1.0 - amount) + target * amount;
            }
        }
    }

    /// Makes this pose the delta that changes nothing, for as many joints and morph weights as `shape` has.
    pub(super) fn set_to_zero_delta(&mut self, shape: &Self) {
        self.copy_from(shape);
        self.blocks.fill(JointBlock::IDENTITY);
        self.morph_weights.fill(0.0);
    }

    /// Turns this pose into the delta that [`add_delta`](Self::add_delta) would add to `reference` to give this pose.
    pub(super) fn subtract_reference(&mut self, reference: &Self) {
        for (block, reference) in self.blocks.iter_mut().zip(&reference.blocks) {
            block.position = from_fn(|axis| block.position[axis] - reference.position[axis]);
            block.rotation = quat_products(&conjugates(&reference.rotation), &block.rotation);
            block.scale = from_fn(|axis| ratio_or_one(block.scale[axis], reference.scale[axis]));
        }
        for (weight, reference) in self.morph_weights.iter_mut().zip(&reference.morph_weights) {
            *weight -= reference;
        }
    }

    /// Adds `amount` of a delta: positions add, scales multiply, and rotations turn about the joint's own axes. The
    /// mask works as in [`blend_with`](Self::blend_with).
    pub(super) fn add_delta(&mut self, delta: &Self, amount: f32, mask: Option<&JointMask>) {
        self.combine_blocks(delta, amount, mask, |block, delta, interpolator| {
            let mut weighted = JointBlock::IDENTITY;
            weighted.interpolate_to(delta, interpolator);
            block.position = from_fn(|axis| block.position[axis] + weighted.position[axis]);
            block.rotation = quat_products(&block.rotation, &weighted.rotation);
            block.scale = from_fn(|axis| block.scale[axis] * weighted.scale[axis]);
            block.animated_lanes |= weighted.animated_lanes;
        });
        if mask.is_none() {
            for (weight, delta) in self.morph_weights.iter_mut().zip(&delta.morph_weights) {
                *weight += delta * amount;
            }
        }
    }

    /// Calls `combine` with each block, the same block of `other`, and the block's masked amount.
    #[inline(always)]
    fn combine_blocks(
        &mut self,
        other: &Self,
        amount: f32,
        mask: Option<&JointMask>,
        combine: impl Fn(&mut JointBlock, &JointBlock, &Interpolator),
    ) {
        let pairs = self.blocks.iter_mut().zip(&other.blocks);
        if let Some(mask) = mask {
            for ((block, other), &weights) in pairs.zip(&mask.blocks) {
                if weights != f32x4::ZERO {
                    combine(block, other, &Interpolator::new(weights * amount));
                }
            }
        } else {
            let interpolator = Interpolator::new(amount.into());
            for (block, other) in pairs {
                combine(block, other, &interpolator);
            }
        }
    }
}
