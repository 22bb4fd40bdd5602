//! Absolute transforms, recomputed only where something moved.
//!
//! A setter marks its node and all its descendants stale, and stops at a node that is stale already.
//! So a fresh node has only
//! fresh ancestors: a getter refreshes the stale ones before it answers, and nobody reads last frame's position.
//! Slots are recomputed in blocks of four; with SIMD, the other three in a block cost nothing extra.
//!
//! A rotation is kept in the form in which it was set, as Euler angles or as a quaternion. Read it through `get` or
//! `orientation`, which convert: the raw Euler angles of a node that has a quaternion are NaN.

mod parallel;
mod refresh;
mod waves;

use std::ops::BitOr;

use wide::f32x4;

use super::bit_set::BitSet;
use super::culling::WorldBoxes;
use super::journal::Journal;
use super::lanes::{self, WideAabb, WideAffine, WideMat3, WideQuat, WideVec3, ZEROS};
use super::sparse::Sparse;
use super::tree::Tree;
use super::{NONE, Slot};
use crate::base::{
    Aabb, Affine, Quat, Transform, Vec2, Vec3, euler_to_quat, prefetch, prefetch_item, quat_to_euler, vec2, vec3,
};

/// The number of slots that are stored and recomputed together, one in each SIMD lane.
pub(super) const BLOCK_SLOTS: usize = 4;

/// How many slots ahead the animator pass prefetches relative transforms, in a scene that lies in tree order in memory.
/// Without it, `marshlight bench animate` takes about 6% longer.
const SEQUENTIAL_PREFETCH_SLOTS: usize = 32;

/// Stands in for the Euler angles of a node whose rotation is a quaternion. Setters refuse NaN, so no node has these
/// angles. With a marker in place of a flag, setting angles has nothing to clear.
const USES_QUATERNION: Vec3 = vec3(f32::NAN, 0.0, 0.0);

/// A part of a node's relative transform.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::scene) enum TransformPart {
    Position,
    Rotation,
    Scale,
}

/// Which parts of a relative transform have changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::scene) struct ChangedParts(u8);

impl ChangedParts {
    pub(in crate::scene) const NONE: Self = Self(0);

    /// Only `part` if `has_changed`, and otherwise none.
    #[inline(always)]
    pub(in crate::scene) fn of(part: TransformPart, has_changed: bool) -> Self {
        Self(u8::from(has_changed) << part as u8)
    }

    #[inline(always)]
    pub(in crate::scene) fn contains(self, part: TransformPart) -> bool {
        self.0 & (1 << part as u8) != 0
    }
}

impl BitOr for ChangedParts {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The inputs of the absolute transforms of four neighbouring slots. No relative matrix is cached, because reading one
/// from memory takes as long as computing its sines.
#[derive(Clone, Copy)]
struct Block {
    /// Indexed by `TransformPart`.
    relative: [WideVec3; 3],
    local_boxes: WideAabb,
}

impl Block {
    /// One part of the relative transform in `lane`. `quaternions` is only called for a node that has a quaternion.
    #[inline(always)]
    fn part<'a>(&self, lane: usize, part: TransformPart, quaternions: impl FnOnce() -> &'a WideQuat) -> Vec3 {
        // Were this to return a `Vec3`, the compiler would pass the common path's value through memory as well, and
        // the processor would stall on reading it back.
        #[cold]
        #[inline(never)]
        fn derive_angles(quaternions: &WideQuat, lane: usize) -> [f32; 3] {
            quat_to_euler(lanes::get_quat(quaternions, lane)).into()
        }
        let value = lanes::get(&self.relative[part as usize], lane);
        if part == TransformPart::Rotation && value.x.is_nan() {
            let [x, y, z] = derive_angles(quaternions(), lane);
            return vec3(x, y, z);
        }
        value
    }

    #[inline(always)]
    fn transform<'a>(&self, lane: usize, quaternions: impl FnOnce() -> &'a WideQuat) -> Transform {
        let [position, _, scale] = &self.relative;
        let rotation = self.part(lane, TransformPart::Rotation, quaternions);
        Transform { position: lanes::get(position, lane), rotation, scale: lanes::get(scale, lane) }
    }

    #[inline(always)]
    fn set_parts(&mut self, lane: usize, transform: &Transform, changed: ChangedParts) {
        let [position, rotation, scale] = &mut self.relative;
        if changed.contains(TransformPart::Position) {
            lanes::set(position, lane, transform.position);
        }
        if changed.contains(TransformPart::Rotation) {
            lanes::set(rotation, lane, transform.rotation);
        }
        if changed.contains(TransformPart::Scale) {
            lanes::set(scale, lane, transform.scale);
        }
    }

    /// The rotation and scale of the four relative transforms, as matrices.
    #[inline(always)]
    fn rotation_scale<'a>(&self, scale: &WideVec3, quaternions: impl FnOnce() -> &'a WideQuat) -> WideMat3 {
        let degrees = &self.relative[TransformPart::Rotation as usize];
        let uses_quaternion = degrees[0].is_nan();
        if uses_quaternion.any() {
            lanes::mixed_rotation_scale(uses_quaternion, quaternions(), degrees, scale)
        } else {
            lanes::rotation_scale(degrees, scale)
        }
    }
}

/// The shears of a 2D node, in degrees, and what a model's node may have besides.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::scene) struct Shear {
    pub(in crate::scene) skew: Vec2,
    /// How far the node's x and y axes are each rotated on their own.
    pub(in crate::scene) axis_angles: Vec2,
    /// How much of the node's scaled x and y axes is added to its z axis.
    pub(in crate::scene) z_lean: Vec2,
}

impl Shear {
    const NONE: Self = Self { skew: vec2(0.0, 0.0), axis_angles: vec2(0.0, 0.0), z_lean: vec2(0.0, 0.0) };
}

#[derive(Default)]
pub(in crate::scene) struct Transforms {
    shears: Sparse<Shear>,
    blocks: Vec<Block>,
    /// By block, as far as the last block that was ever given a quaternion. A lane counts only while the node's Euler
    /// angles are `USES_QUATERNION`.
    quaternions: Vec<WideQuat>,
    absolute: Vec<[Affine; BLOCK_SLOTS]>,
    pub(super) world_boxes: WorldBoxes,
    /// The slots whose entries in `absolute` and `world_boxes` are out of date.
    stale: BitSet,
    /// Is told of each slot that becomes stale.
    pub(super) journal: Journal,
    /// Changes whenever a relative position, rotation or scale may have.
    pub(in crate::scene) edit_count: u64,
    /// Scratch space for the stale ancestors of one node.
    ancestor_stack: Vec<Slot>,
    /// Scratch space for the descendants of one node.
    descendant_queue: Vec<Slot>,
    /// Scratch space for the nodes with children that worker threads have moved. Empty between uses.
    moved_parents: BitSet,
    /// Scratch space for the parent's absolute transform of each word of slots that worker threads are to refresh.
    word_parents: Vec<Option<Affine>>,
}

/// All that absolute transforms are computed from, apart from the tree.
#[derive(Clone, Copy)]
struct Inputs<'a> {
    blocks: &'a [Block],
    quaternions: &'a [WideQuat],
    shears: &'a [Shear],
}

impl Inputs<'_> {
    /// The rotation, scale and shear of a block's four relative transforms, as matrices.
    #[inline(always)]
    fn linear_parts(self, block: usize) -> WideMat3 {
        let scale = &self.blocks[block].relative[TransformPart::Scale as usize];
        let quaternions = || &self.quaternions[block];
        let shears = self.shears.get(block * BLOCK_SLOTS..).unwrap_or_default();
        if shears.iter().take(BLOCK_SLOTS).all(|shear| *shear == Shear::NONE) {
            return self.blocks[block].rotation_scale(scale, quaternions);
        }
        let shears: [_; BLOCK_SLOTS] = std::array::from_fn(|lane| shears.get(lane).copied().unwrap_or(Shear::NONE));
        lanes::rotation_scale_shear(
            &self.blocks[block].rotation_scale(&[f32x4::ONE; 3], quaternions),
            scale,
            shears.map(|shear| shear.skew),
            shears.map(|shear| shear.axis_angles),
            shears.map(|shear| shear.z_lean),
        )
    }

    /// The absolute transforms of a block's four slots, whose `parents` have the absolute transforms `parent(lane)`.
    #[inline(always)]
    fn absolute<'p>(
        self,
        block: usize,
        parents: [Slot; BLOCK_SLOTS],
        parent: impl Fn(usize) -> &'p Affine,
    ) -> WideAffine {
        let position = &self.blocks[block].relative[TransformPart::Position as usize];
        let linear = &self.linear_parts(block);
        // Neighbours are mostly siblings, and often children of the root, which is seldom moved. Without those two
        // special cases, `marshlight bench static` takes about 7% longer.
        if parents != [parents[0]; BLOCK_SLOTS] {
            lanes::compose(lanes::interleave([parent(0), parent(1), parent(2), parent(3)]), linear, position)
        } else if parent(0).is_identity() {
            lanes::affine(linear, position)
        } else {
            lanes::compose(lanes::splat(parent(0)), linear, position)
        }
    }
}

/// A node's relative transform, for copying it.
pub(super) struct TransformSnapshot {
    relative: Transform,
    quaternion: Option<Quat>,
    shear: Shear,
}

#[inline]
fn block_and_lane(slot: Slot) -> (usize, usize) {
    (slot as usize / BLOCK_SLOTS, slot as usize % BLOCK_SLOTS)
}

impl Transforms {
    pub(super) fn grow_to(&mut self, capacity: usize) {
        let Self {
            shears: _,
            blocks,
            quaternions: _,
            absolute,
            world_boxes,
            stale,
            journal: _,
            edit_count: _,
            ancestor_stack: _,
            descendant_queue: _,
            moved_parents,
            word_parents: _,
        } = self;
        let block_count = capacity / BLOCK_SLOTS;
        blocks.resize(block_count, Block { relative: [ZEROS, ZEROS, [f32x4::ONE; 3]], local_boxes: WideAabb::POINTS });
        absolute.resize(block_count, [Affine::IDENTITY; BLOCK_SLOTS]);
        world_boxes.grow_to(block_count);
        stale.grow_to(capacity);
        moved_parents.grow_to(capacity);
    }

    pub(super) fn snapshot(&self, slot: Slot) -> TransformSnapshot {
        // The local box comes from the node's kind. All else is derived from the first three fields.
        let Self {
            shears: _,
            blocks: _,
            quaternions: _,
            absolute: _,
            world_boxes: _,
            stale: _,
            journal: _,
            edit_count: _,
            ancestor_stack: _,
            descendant_queue: _,
            moved_parents: _,
            word_parents: _,
        } = self;
        TransformSnapshot { relative: self.relative(slot), quaternion: self.quaternion(slot), shear: self.shear(slot) }
    }

    pub(super) fn restore(&mut self, tree: &Tree, slot: Slot, snapshot: TransformSnapshot) {
        let TransformSnapshot { relative, quaternion, shear } = snapshot;
        self.set_relative(tree, slot, relative);
        if let Some(quaternion) = quaternion {
            self.set_orientation(tree, slot, quaternion);
        }
        self.set_shear(tree, slot, shear);
    }

    /// Gives the slot of a new node, which has no children, the identity transform.
    pub(super) fn reset(&mut self, slot: Slot) {
        let (block, lane) = block_and_lane(slot);
        let [position, rotation, scale] = &mut self.blocks[block].relative;
        let identity = Transform::IDENTITY;
        lanes::set(position, lane, identity.position);
        lanes::set(rotation, lane, identity.rotation);
        lanes::set(scale, lane, identity.scale);
        self.shears.set(slot, Shear::NONE, Shear::NONE);
        self.stale.insert(slot);
        self.journal.note(slot);
    }

    #[inline(always)]
    pub(in crate::scene) fn get(&self, slot: Slot, part: TransformPart) -> Vec3 {
        let (block, lane) = block_and_lane(slot);
        self.blocks[block].part(lane, part, || &self.quaternions[block])
    }

    /// The node's rotation, if it was set as a quaternion.
    #[inline]
    fn quaternion(&self, slot: Slot) -> Option<Quat> {
        let (block, lane) = block_and_lane(slot);
        let degrees = lanes::get(&self.blocks[block].relative[TransformPart::Rotation as usize], lane);
        if degrees.x.is_nan() { Some(lanes::get_quat(&self.quaternions[block], lane)) } else { None }
    }

    pub(in crate::scene) fn orientation(&self, slot: Slot) -> Quat {
        self.quaternion(slot).unwrap_or_else(|| euler_to_quat(self.get(slot, TransformPart::Rotation)))
    }

    /// Stores `orientation`, which must have unit length.
    #[inline]
    pub(in crate::scene) fn set_orientation(&mut self, tree: &Tree, slot: Slot, orientation: Quat) {
        if self.quaternion(slot) == Some(orientation) {
            return;
        }
        let (block, lane) = block_and_lane(slot);
        self.edit_count = self.edit_count.wrapping_add(1);
        if self.quaternions.len() <= block {
            self.quaternions.resize(block + 1, WideQuat::default());
        }
        lanes::set_quat(&mut self.quaternions[block], lane, orientation);
        lanes::set(&mut self.blocks[block].relative[TransformPart::Rotation as usize], lane, USES_QUATERNION);
        self.invalidate(tree, slot);
    }

    #[inline(always)]
    pub(in crate::scene) fn set(&mut self, tree: &Tree, slot: Slot, part: TransformPart, value: Vec3) {
        let (block, lane) = block_and_lane(slot);
        self.edit_count = self.edit_count.wrapping_add(1);
        let vectors = &mut self.blocks[block].relative[part as usize];
        if self.stale.contains(slot) {
            lanes::set(vectors, lane, value);
        } else if lanes::get(vectors, lane) != value {
            lanes::set(vectors, lane, value);
            self.invalidate(tree, slot);
        }
    }

    /// Prefetches what a setter of the node's position or rotation will read.
    #[inline(always)]
    pub(super) fn prefetch_for_setter(&self, tree: &Tree, slot: Slot) {
        const RELATIVE_LINES: usize = 3;
        prefetch(&raw const self.blocks[slot as usize / BLOCK_SLOTS].relative, RELATIVE_LINES);
        prefetch_item(&tree.first_children, slot as usize);
    }

    /// Prefetches what the next node in this slot will write.
    #[inline(always)]
    pub(super) fn prefetch_for_reset(&self, slot: Slot) {
        const UNALIGNED_BLOCK_LINES: usize = 5;
        prefetch(&raw const self.blocks[slot as usize / BLOCK_SLOTS], UNALIGNED_BLOCK_LINES);
    }

    /// Prefetches a quarter of a block that lies further on, so that four neighbouring slots prefetch all of it.
    #[inline(always)]
    pub(super) fn prefetch_sequential(&self, slot: Slot) {
        let offset = (slot as usize + SEQUENTIAL_PREFETCH_SLOTS) * (size_of::<Block>() / BLOCK_SLOTS);
        prefetch(self.blocks.as_ptr().wrapping_byte_add(offset), 1);
    }

    #[inline(always)]
    pub(in crate::scene) fn relative(&self, slot: Slot) -> Transform {
        let (block, lane) = block_and_lane(slot);
        self.blocks[block].transform(lane, || &self.quaternions[block])
    }

    /// Stores the `changed` parts of `transform`. A quaternion stays unless the rotation is among them.
    #[inline(always)]
    pub(in crate::scene) fn set_parts(
        &mut self,
        tree: &Tree,
        slot: Slot,
        transform: &Transform,
        changed: ChangedParts,
    ) {
        if changed != ChangedParts::NONE {
            let (block, lane) = block_and_lane(slot);
            self.blocks[block].set_parts(lane, transform, changed);
            self.edit_count = self.edit_count.wrapping_add(1);
            self.invalidate(tree, slot);
        }
    }

    pub(in crate::scene) fn set_relative(&mut self, tree: &Tree, slot: Slot, transform: Transform) {
        self.set(tree, slot, TransformPart::Position, transform.position);
        self.set(tree, slot, TransformPart::Rotation, transform.rotation);
        self.set(tree, slot, TransformPart::Scale, transform.scale);
    }

    pub(in crate::scene) fn shear(&self, slot: Slot) -> Shear {
        self.shears.get(slot).copied().unwrap_or(Shear::NONE)
    }

    pub(in crate::scene) fn set_shear(&mut self, tree: &Tree, slot: Slot, shear: Shear) {
        self.shears.set(slot, shear, Shear::NONE);
        self.invalidate(tree, slot);
    }

    pub(in crate::scene) fn clear_shear(&mut self, tree: &Tree, slot: Slot) {
        self.set_shear(tree, slot, Shear::NONE);
    }

    /// The transform from the node's local space to its parent's.
    pub(in crate::scene) fn relative_affine(&self, slot: Slot) -> Affine {
        let (block, lane) = block_and_lane(slot);
        lanes::deinterleave(&lanes::affine(
            &self.linear_parts(block),
            &self.blocks[block].relative[TransformPart::Position as usize],
        ))[lane]
    }

    #[inline(always)]
    fn linear_parts(&self, block: usize) -> WideMat3 {
        self.inputs().linear_parts(block)
    }

    #[inline(always)]
    fn inputs(&self) -> Inputs<'_> {
        Inputs { blocks: &self.blocks, quaternions: &self.quaternions, shears: self.shears.as_slice() }
    }

    #[inline]
    pub(in crate::scene) fn local_box(&self, slot: Slot) -> Aabb {
        let (block, lane) = block_and_lane(slot);
        let WideAabb { center, extent } = &self.blocks[block].local_boxes;
        let center = lanes::get(center, lane);
        let extent = lanes::get(extent, lane);
        Aabb::new(center - extent, center + extent)
    }

    pub(super) fn set_local_box(&mut self, tree: &Tree, slot: Slot, bounds: Aabb) {
        let (block, lane) = block_and_lane(slot);
        let WideAabb { center, extent } = &mut self.blocks[block].local_boxes;
        if lanes::get(center, lane) != bounds.center() || lanes::get(extent, lane) != bounds.size() / 2.0 {
            lanes::set(center, lane, bounds.center());
            lanes::set(extent, lane, bounds.size() / 2.0);
            self.invalidate(tree, slot);
            // The spatial index does not refresh a node that has no size, so this one may have been stale for long.
            self.journal.note(slot);
        }
    }

    /// Marks the node and its descendants stale.
    #[inline(always)]
    pub(super) fn invalidate(&mut self, tree: &Tree, slot: Slot) {
        if self.stale.insert(slot) {
            self.journal.note(slot);
            if tree.first_child(slot) != NONE {
                self.invalidate_descendants(tree, slot);
            }
        }
    }

    /// Chooses the faster walk for the subtree's layout in memory. With only the first, `marshlight bench hierarchy
    /// --shuffled` takes about 40% longer. With only the second, `marshlight bench hierarchy` takes about 18% longer.
    #[inline(never)]
    fn invalidate_descendants(&mut self, tree: &Tree, top: Slot) {
        if self.journal.is_on {
            tree.walk(top, |slot| {
                self.journal.note(slot);
                self.stale.insert(slot) || slot == top
            });
        } else if tree.has_adjacent_children(top) {
            tree.walk(top, |slot| self.stale.insert(slot) || slot == top);
        } else {
            tree.walk_unordered(top, &mut self.descendant_queue, |slot| self.stale.set(slot, true));
        }
    }

    /// The node's absolute transform, which is first refreshed if it is stale.
    #[inline]
    pub(in crate::scene) fn absolute(&mut self, tree: &Tree, slot: Slot) -> Affine {
        if self.stale.contains(slot) {
            self.refresh_with_ancestors(tree, slot);
        }
        self.all_absolute()[slot as usize]
    }

    /// The absolute transforms, indexed by slot. Those of stale slots are out of date.
    #[inline]
    pub(super) fn all_absolute(&self) -> &[Affine] {
        self.absolute.as_flattened()
    }
}
