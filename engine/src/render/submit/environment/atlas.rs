//! The layout of a cube atlas, which `shaders/include/cube_atlas.glsl` explains and repeats.

use crate::gpu::{Extent, Region};

fn face_size(level: u32) -> u32 {
    12 + (2 << level)
}

/// The six faces of `level`.
pub(super) fn region_of(level: u32) -> Region {
    let size = face_size(level);
    Region { x: 0, y: 12 * level + size - 14, width: 6 * size, height: size }
}

/// The size of an atlas whose last level is `mirror_level`.
pub(crate) fn atlas_size(mirror_level: u32) -> Extent {
    let last = region_of(mirror_level);
    Extent::new(last.width, last.y + last.height)
}

/// The first level that is as sharp as a panorama of this width, with faces of 76, 140 or at most 268 texels.
pub(super) fn mirror_level_for(width: u32) -> u32 {
    (5..7).find(|&level| 4 * face_size(level) >= width).unwrap_or(7)
}
