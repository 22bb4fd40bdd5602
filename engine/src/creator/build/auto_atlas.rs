//! The layout of an AutoAtlas (a `.pac` file): which page each sprite frame goes on, and where. This needs only the
//! frames' sizes.

use std::cmp::Reverse;

use super::max_rects::{Bin, Heuristic};
use crate::base::Rect;
use crate::creator::Uuid;
use crate::creator::lenient::Lenient;
use crate::io::Limits;
use crate::sprite::FrameShape;

/// The longest side of a frame or a page, which keeps sums of sides far from overflowing.
const MAX_SIDE: u32 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PageFormat {
    Png,
    Jpeg,
    WebP,
}

/// The settings in a `.pac` file's meta.
#[derive(Clone, Copy, Debug)]
pub(super) struct AtlasOptions {
    max_size: [u32; 2],
    padding: u32,
    allows_rotation: bool,
    is_square: bool,
    is_power_of_two: bool,
    heuristic: Heuristic,
    pub(super) format: PageFormat,
    pub(super) quality: u8,
    /// Whether transparent texels take the colour of their visible neighbours.
    pub(super) bleeds_contour: bool,
    /// Whether each frame's edge is extruded by one texel.
    pub(super) bleeds_padding: bool,
    /// Whether frames that nothing uses are left out.
    pub(super) filters_unused: bool,
    pub(super) is_pixel_art: bool,
}

pub(super) struct Page {
    /// The options of the AutoAtlas that the page belongs to.
    pub(super) options: AtlasOptions,
    pub(super) size: [u32; 2],
    pub(super) frames: Vec<PackedFrame>,
}

/// A sprite frame, with its shape in its own image and its shape on its page.
#[derive(Clone)]
pub(super) struct PackedFrame {
    pub(super) uuid: Uuid,
    pub(super) source: FrameShape,
    pub(super) packed: FrameShape,
}

impl PackedFrame {
    fn size(&self) -> [u32; 2] {
        [self.source.rect.width, self.source.rect.height].map(|side| (side as u32).clamp(1, MAX_SIDE))
    }
}

impl AtlasOptions {
    pub(super) fn read(meta: Lenient<'_>, limits: &Limits) -> Self {
        let within = |key, default, range| meta.get(key).integer_or(default, range);
        let side = limits.image_side.min(MAX_SIDE);
        Self {
            max_size: [within("maxWidth", 1024, 1..=side), within("maxHeight", 1024, 1..=side)],
            padding: within("padding", 2, 0..=side),
            allows_rotation: meta.get("allowRotation").flag_or(true),
            is_square: meta.get("forceSquared").flag(),
            is_power_of_two: meta.get("powerOfTwo").flag_or(true),
            heuristic: meta.any_of(&["heuristices", "heuristics"]).choice(&[
                ("BestAreaFit", Heuristic::Area),
                ("BestShortSideFit", Heuristic::ShortSide),
                ("BestLongSideFit", Heuristic::LongSide),
                ("BottomLeftRule", Heuristic::BottomLeft),
                ("ContactPointRule", Heuristic::ContactPoint),
            ]),
            format: meta.get("format").choice(&[
                ("png", PageFormat::Png),
                ("jpg", PageFormat::Jpeg),
                ("webp", PageFormat::WebP),
            ]),
            quality: within("quality", 80, 0..=100) as u8,
            bleeds_contour: meta.get("contourBleed").flag(),
            bleeds_padding: meta.get("paddingBleed").flag(),
            filters_unused: meta.get("filterUnused").flag(),
            is_pixel_art: meta.get("filterMode").text() == Some("point"),
        }
    }

    /// Packs `frames` onto as many pages as they need. A frame that is larger than a page is left out.
    pub(super) fn pack(&self, mut frames: Vec<PackedFrame>) -> Vec<Page> {
        // Longest side first. Sorted by area, long thin frames would be left for the last pages, with nothing to fill
        // the gaps.
        frames.sort_by_key(|frame| {
            let [width, height] = frame.size();
            (Reverse((width.max(height), width.min(height))), frame.uuid)
        });
        let max_size = self.max_size.map(|side| if self.is_power_of_two { 1 << side.ilog2() } else { side });
        let max_size = if self.is_square { [max_size[0].min(max_size[1]); 2] } else { max_size };
        let mut pages: Vec<_> = std::iter::from_fn(|| self.fill(max_size, &mut frames)).collect();
        // The last page is seldom full. Its frames would lie along its edges unless it is repacked smaller.
        while let Some(last) = pages.last_mut()
            && let Some(smaller) = self.shrunk(last)
        {
            *last = smaller;
        }
        pages
    }

    /// The same frames on a page that is one step smaller, if they fit.
    fn shrunk(&self, page: &Page) -> Option<Page> {
        let [width, height] = page.size;
        let smaller = |side: u32| if self.is_power_of_two { side / 2 } else { side * 7 / 8 };
        let mut sizes = vec![[smaller(width), height], [width, smaller(height)]];
        sizes.sort_by_key(|size| size[0].max(size[1]));
        let sizes = if self.is_square { vec![[smaller(width); 2]] } else { sizes };
        sizes.into_iter().find_map(|size| {
            let mut waiting = page.frames.clone();
            let page = self.fill(size, &mut waiting)?;
            waiting.is_empty().then_some(page)
        })
    }

    /// Fills one page with the frames that fit, and removes those from `waiting`. `None` if no frame fits.
    fn fill(&self, max_size: [u32; 2], waiting: &mut Vec<PackedFrame>) -> Option<Page> {
        // Each cell includes the gap to its right and below it, which may hang over the page's edge.
        let margin = u32::from(self.bleeds_padding);
        let gap = self.padding.max(2 * margin);
        let mut bin = Bin::new(max_size.map(|side| side + gap - 2 * margin), self.heuristic, self.allows_rotation);
        let mut extent = [1; 2];
        let try_place = |frame: &mut PackedFrame| {
            let size = frame.size().map(|side| side + gap);
            let Some(cell) = bin.insert(size) else { return false };
            let corner = cell.min.map(|coordinate| (coordinate + margin) as f32);
            frame.packed = FrameShape {
                rect: Rect::at(corner, frame.source.rect.size()),
                rotated: cell.size() != size,
                ..frame.source.clone()
            };
            extent = [0, 1].map(|axis| extent[axis].max(cell.max[axis] + 2 * margin - gap));
            true
        };
        let frames: Vec<_> = waiting.extract_if(.., try_place).collect();
        let size = extent.map(|side| if self.is_power_of_two { side.next_power_of_two() } else { side });
        let size = if self.is_square { [size[0].max(size[1]); 2] } else { size };
        (!frames.is_empty()).then_some(Page { options: *self, size, frames })
    }
}
