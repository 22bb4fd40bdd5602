//! Packs the shadow maps of a frame into one texture. The maps of a light are one block, two tiles wide.

use std::cmp::Reverse;

use crate::gpu::{Extent, Region};
use crate::graphics::shadows::{MAX_SHADOWED_LIGHTS, MIN_RESOLUTION};

/// The maps of one light, which all have one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    /// The column of the block's first texel in the atlas.
    pub(crate) x: u32,
    /// The row of that texel, from the bottom.
    pub(crate) y: u32,
    /// The texels along a side of each map.
    pub(crate) resolution: u32,
    pub(crate) map_count: u32,
}

impl Block {
    /// A block that [`pack`] has yet to place.
    pub(super) fn new(resolution: u32, map_count: u32) -> Self {
        Self { x: 0, y: 0, resolution, map_count }
    }

    /// The texels of the light's map number `map`.
    pub(super) fn tile(self, map: u32) -> Region {
        let side = self.resolution;
        Region { x: self.x + map % 2 * side, y: self.y + map / 2 * side, width: side, height: side }
    }

    fn size(self) -> Extent {
        Extent::new(self.map_count.min(2) * self.resolution, self.map_count.div_ceil(2) * self.resolution)
    }
}

/// Places `blocks`, which are in order of importance, and returns the size of their atlas. While they need more than
/// `max_side` texels a side, the largest is halved. `None` if they do not fit at the least resolution.
pub(super) fn pack(blocks: &mut [Block], max_side: u32) -> Option<Extent> {
    loop {
        let widest = blocks.iter().map(|block| block.size().width).max()?;
        let best_shelf_width = (1..=MAX_SHADOWED_LIGHTS as u32)
            .map(|multiple| (widest * multiple).min(max_side))
            .map(|shelf_width| (shelf_width, place_on_shelves(blocks, shelf_width)))
            .filter(|(_, size)| longer_side(*size) <= max_side)
            .min_by_key(|&(_, size)| (area(size), longer_side(size)));
        if let Some((shelf_width, _)) = best_shelf_width {
            return Some(place_on_shelves(blocks, shelf_width));
        }
        // Of equal blocks this takes the last, which is the least important.
        let can_shrink = blocks.iter_mut().filter(|block| block.resolution > MIN_RESOLUTION);
        let largest = can_shrink.max_by_key(|block| area(block.size()))?;
        largest.resolution = (largest.resolution / 2).max(MIN_RESOLUTION);
    }
}

/// Places the blocks in rows, tallest first, and returns the size that they cover.
fn place_on_shelves(blocks: &mut [Block], shelf_width: u32) -> Extent {
    let mut order: [usize; MAX_SHADOWED_LIGHTS] = std::array::from_fn(|index| index);
    let order = &mut order[..blocks.len()];
    order.sort_unstable_by_key(|&index| (Reverse(blocks[index].size().height), index));
    let mut covered = Extent::new(0, 0);
    let (mut x, mut y) = (0, 0);
    for &index in &*order {
        let size = blocks[index].size();
        if x + size.width > shelf_width {
            (x, y) = (0, covered.height);
        }
        blocks[index] = Block { x, y, ..blocks[index] };
        x += size.width;
        covered = Extent::new(covered.width.max(x), covered.height.max(y + size.height));
    }
    covered
}

fn area(size: Extent) -> u64 {
    u64::from(size.width) * u64::from(size.height)
}

fn longer_side(size: Extent) -> u32 {
    size.width.max(size.height)
}
