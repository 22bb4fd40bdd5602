//! Where a `.pac` file puts its pictures. This needs only their sizes.

use std::cmp::Reverse;

use super::max_rects::{Bin, Rule};
use crate::base::{Rect, Result};
use crate::creator::Uuid;
use crate::io::{Json, Limits};
use crate::sprite::FrameShape;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PageFormat {
    Png,
    Jpeg,
    WebP,
}

/// From a `.pac` file's meta.
#[derive(Clone, Copy, Debug)]
pub(super) struct AtlasOptions {
    most: [u32; 2],
    padding: u32,
    may_turn: bool,
    is_square: bool,
    is_power_of_two: bool,
    rule: Rule,
    pub(super) format: PageFormat,
    pub(super) quality: u8,
    pub(super) bleeds_contour: bool,
    pub(super) bleeds_padding: bool,
    pub(super) filters_unused: bool,
    pub(super) is_pixel_art: bool,
}

pub(super) struct Page {
    pub(super) size: [u32; 2],
    pub(super) pictures: Vec<Picture>,
}

/// A frame, as it lies in its own file and on its page.
#[derive(Clone)]
pub(super) struct Picture {
    pub(super) frame: Uuid,
    pub(super) source: FrameShape,
    pub(super) packed: FrameShape,
}

impl Picture {
    fn size(&self) -> [u32; 2] {
        [self.source.rect.width, self.source.rect.height].map(|side| (side as u32).clamp(1, 1 << 20))
    }
}

impl AtlasOptions {
    pub(super) fn read(meta: Json<'_>, limits: &Limits) -> Result<Self> {
        let within = |key, usual, range: std::ops::RangeInclusive<u32>| {
            let number = u32::try_from(meta.get(key).integer_or(usual)?).ok().filter(|number| range.contains(number));
            number
                .ok_or_else(|| meta.get(key).error(format!("this should be from {} to {}", range.start(), range.end())))
        };
        let side = limits.image_side.min(1 << 20);
        Ok(Self {
            most: [within("maxWidth", 1024, 1..=side)?, within("maxHeight", 1024, 1..=side)?],
            padding: within("padding", 2, 0..=side)?,
            may_turn: meta.get("allowRotation").flag_or(true)?,
            is_square: meta.get("forceSquared").flag()?,
            is_power_of_two: meta.get("powerOfTwo").flag_or(true)?,
            rule: meta.any_of(&["heuristices", "heuristics"]).choice(&[
                ("BestAreaFit", Rule::Area),
                ("BestShortSideFit", Rule::ShortSide),
                ("BestLongSideFit", Rule::LongSide),
                ("BottomLeftRule", Rule::BottomLeft),
                ("ContactPointRule", Rule::ContactPoint),
            ])?,
            format: meta.get("format").choice(&[
                ("png", PageFormat::Png),
                ("jpg", PageFormat::Jpeg),
                ("webp", PageFormat::WebP),
            ])?,
            quality: within("quality", 80, 0..=100)? as u8,
            bleeds_contour: meta.get("contourBleed").flag()?,
            bleeds_padding: meta.get("paddingBleed").flag()?,
            filters_unused: meta.get("filterUnused").flag()?,
            is_pixel_art: meta.get("filterMode").optional_text()? == Some("point"),
        })
    }

    /// A picture that is larger than a page is on none.
    pub(super) fn pack(&self, mut pictures: Vec<Picture>) -> Vec<Page> {
        // Longest first. By area, the long thin ones would be left for the last pages, with nothing to go between them.
        pictures.sort_by_key(|picture| {
            let [width, height] = picture.size();
            (Reverse((width.max(height), width.min(height))), picture.frame)
        });
        let most = self.most.map(|side| if self.is_power_of_two { 1 << side.ilog2() } else { side });
        let most = if self.is_square { [most[0].min(most[1]); 2] } else { most };
        let mut pages: Vec<_> = std::iter::from_fn(|| self.fill(most, &mut pictures)).collect();
        // The last is seldom full, and lies along its edges unless it is made smaller.
        while let Some(last) = pages.last_mut()
            && let Some(smaller) = self.shrunk(last)
        {
            *last = smaller;
        }
        pages
    }

    fn shrunk(&self, page: &Page) -> Option<Page> {
        let ([width, height], less) =
            (page.size, |side: u32| if self.is_power_of_two { side / 2 } else { side * 7 / 8 });
        let mut sizes = vec![[less(width), height], [width, less(height)]];
        sizes.sort_by_key(|size| size[0].max(size[1]));
        let sizes = if self.is_square { vec![[less(width); 2]] } else { sizes };
        sizes.into_iter().find_map(|size| {
            let mut pictures = page.pictures.clone();
            self.fill(size, &mut pictures).filter(|_| pictures.is_empty())
        })
    }

    /// Takes what fits out of `waiting`.
    fn fill(&self, most: [u32; 2], waiting: &mut Vec<Picture>) -> Option<Page> {
        // Each cell has the gap to its right and below it, which may hang over the page's edge.
        let margin = u32::from(self.bleeds_padding);
        let gap = self.padding.max(2 * margin);
        let mut bin = Bin::new(most.map(|side| side + gap - 2 * margin), self.rule, self.may_turn);
        let mut extent = [1; 2];
        let place = |picture: &mut Picture| {
            let size = picture.size().map(|side| side + gap);
            let placed = bin.place(size).inspect(|cell| {
                let corner = cell.min.map(|along| (along + margin) as f32);
                picture.packed = FrameShape {
                    rect: Rect::at(corner, picture.source.rect.size()),
                    rotated: cell.size() != size,
                    ..picture.source.clone()
                };
                extent = [0, 1].map(|axis| extent[axis].max(cell.max[axis] + 2 * margin - gap));
            });
            placed.is_some()
        };
        let pictures: Vec<_> = waiting.extract_if(.., place).collect();
        let size = extent.map(|side| if self.is_power_of_two { side.next_power_of_two() } else { side });
        let size = if self.is_square { [size[0].max(size[1]); 2] } else { size };
        (!pictures.is_empty()).then_some(Page { size, pictures })
    }
}
