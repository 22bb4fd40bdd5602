//! `.atlas` files, in both dialects.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::base::{Error, Place, Rect, Result, Vec2, vec2};
use crate::sprite::FrameShape;

/// One picture file of an atlas.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AtlasPage {
    /// The file's name.
    pub name: String,
    /// Its size in pixels, if the atlas gives that.
    pub size: Option<(u32, u32)>,
    /// Whether the atlas says that its colours have been multiplied by alpha.
    pub premultiplied: bool,
    pub(super) is_pixel_art: bool,
}

#[derive(Debug, Default)]
pub(super) struct Atlas {
    /// For errors. `None` if it was held inside another file.
    pub(super) file: Option<PathBuf>,
    pub(super) pages: Vec<AtlasPage>,
    pub(super) regions: Vec<Region>,
    by_name: HashMap<String, usize>,
}

#[derive(Debug)]
pub(super) struct Region {
    pub(super) name: String,
    pub(super) page: usize,
    pub(super) packing: Packing,
}

/// Where a picture lies on its page, and what was trimmed from it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Packing {
    /// Its top left corner, and its upright size.
    bounds: Rect,
    /// The pixels trimmed from the left and the bottom, and the untrimmed size, or 0 for that of `bounds`.
    trim: Rect,
    /// Anticlockwise.
    degrees: i32,
}

impl Packing {
    pub(super) fn of_frame(shape: &FrameShape) -> Self {
        let trim = Rect::at(shape.trimmed_box().min(), shape.source_size);
        Self { bounds: shape.rect, trim, degrees: if shape.rotated { 270 } else { 0 } }
    }

    pub(super) fn untrimmed(self) -> Self {
        Self { trim: Rect::default(), ..self }
    }

    fn whole_size(&self) -> Vec2 {
        let size = if self.trim.size() == vec2(0.0, 0.0) { self.bounds.size() } else { self.trim.size() };
        size.map(|side| side.max(f32::EPSILON))
    }

    /// The corners of the part that was kept, in fractions of the whole with y up, clockwise from the bottom left.
    pub(super) fn kept_corners(&self) -> [Vec2; 4] {
        let (kept, whole) = (Rect::at(self.trim.min(), self.bounds.size()), self.whole_size());
        [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(|corner| kept.point_at(corner).zip(whole, |a, b| a / b))
    }

    /// The pixel of the page for these fractions of the whole picture, with y down.
    pub(super) fn texel_at(&self, uv: Vec2) -> Vec2 {
        let (Rect { width, height, .. }, whole) = (self.bounds, self.whole_size());
        let (right, down) = (uv.x * whole.x - self.trim.x, (uv.y - 1.0) * whole.y + self.trim.y + height);
        self.bounds.min()
            + match self.degrees {
                90 => vec2(down, width - right),
                180 => vec2(width - right, height - down),
                270 => vec2(height - down, right),
                _ => vec2(right, down),
            }
    }
}

impl Atlas {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let (mut atlas, mut is_in_page) = (Self::default(), false);
        for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).map(str::trim).zip(1..) {
            match line.split_once(':') {
                _ if line.is_empty() => is_in_page = false,
                _ if !std::mem::replace(&mut is_in_page, true) => {
                    atlas.pages.push(AtlasPage { name: line.to_owned(), ..AtlasPage::default() });
                }
                Some((key, value)) => {
                    atlas.set(&key.trim().to_lowercase(), &value.trim().to_lowercase()).ok_or_else(|| {
                        Error::malformed(Place::Line(number), format!("{key} cannot be {:?}", value.trim()))
                    })?
                }
                None => {
                    atlas.by_name.entry(line.to_owned()).or_insert(atlas.regions.len());
                    let packing = Packing { bounds: Rect::default(), trim: Rect::default(), degrees: 0 };
                    atlas.regions.push(Region { name: line.to_owned(), page: atlas.pages.len() - 1, packing });
                }
            }
        }
        Ok(atlas)
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// Of the last region, or if its page has none yet, of that.
    fn set(&mut self, key: &str, value: &str) -> Option<()> {
        let Some(region) = self.regions.last_mut().filter(|region| region.page + 1 == self.pages.len()) else {
            let page = self.pages.last_mut()?;
            match key {
                "size" => {
                    page.size = Some(numbers(value)?.map(|side| side as u32).into())
                        .filter(|size: &(u32, u32)| size.0.min(size.1) > 0)
                }
                "filter" => page.is_pixel_art = value.ends_with("nearest") && !value.contains("linear"),
                "pma" => page.premultiplied = value.parse().ok()?,
                _ => {}
            }
            return Some(());
        };
        let Packing { bounds, trim, degrees } = &mut region.packing;
        match key {
            "xy" => [bounds.x, bounds.y] = numbers(value)?,
            "size" => [bounds.width, bounds.height] = numbers(value)?,
            "bounds" => [bounds.x, bounds.y, bounds.width, bounds.height] = numbers(value)?,
            "offset" => [trim.x, trim.y] = numbers(value)?,
            "orig" => [trim.width, trim.height] = numbers(value)?,
            "offsets" => [trim.x, trim.y, trim.width, trim.height] = numbers(value)?,
            "rotate" => {
                *degrees = value.parse().map(|turned| if turned { 90 } else { 0 }).or_else(|_| value.parse()).ok()?
            }
            _ => {}
        }
        Some(())
    }
}

fn numbers<const COUNT: usize>(text: &str) -> Option<[f32; COUNT]> {
    let numbers = text.split(',').map(|word| word.trim().parse().ok().filter(|number: &f32| number.is_finite()));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
