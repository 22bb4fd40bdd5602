//! The parser of `.atlas` files. One grammar covers the old keys (`xy`, `size`, `offset`, `orig`) and those of 4.x
//! (`bounds`, `offsets`).

use std::collections::HashMap;
use std::path::PathBuf;

use unicode_normalization::UnicodeNormalization;

use crate::base::{Error, ErrorKind, Place, Rect, Result, Vec2, vec2};
use crate::io::{File, NOT_UTF_8_ADVICE, has_undecoded_bytes};
use crate::sprite::FrameShape;
use crate::video::Filter;

/// A page of an atlas: one image file, into which regions are packed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AtlasPage {
    /// The name of the image file.
    pub name: String,
    /// The page's size in pixels, if the atlas gives it.
    pub size: Option<(u32, u32)>,
    /// Whether the atlas says that the image has premultiplied alpha.
    pub premultiplied: bool,
    /// Whether the atlas has a `pma` key for the page, be it true or false.
    pub(super) has_pma_key: bool,
    /// `None` for the layer's filter.
    pub(super) min_filter: Option<Filter>,
    pub(super) mag_filter: Option<Filter>,
    /// Whether the texture repeats along x and along y.
    pub(super) repeats: [bool; 2],
    /// Whether the page's `format` asks for the image's grey level to be used as alpha.
    pub(super) is_alpha_only: bool,
}

#[derive(Debug, Default)]
pub(super) struct Atlas {
    /// For error messages. `None` if the atlas was embedded in another file.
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

/// Where a region lies on its page, and how the packer trimmed and rotated it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Packing {
    /// The top left corner on the page, and the trimmed size before any rotation.
    bounds: Rect,
    /// The pixels trimmed from the left and from the bottom, and the original size. A size of 0 stands for the size of
    /// `bounds`.
    trim: Rect,
    /// The rotation on the page, anticlockwise: 0, 90, 180 or 270.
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

    /// The pixels of the page that the region covers.
    pub(super) fn footprint(&self) -> Rect {
        let Rect { x, y, width, height } = self.bounds;
        if self.degrees % 180 == 0 { self.bounds } else { Rect::new(x, y, height, width) }
    }

    fn original_size(&self) -> Vec2 {
        let size = if self.trim.size() == vec2(0.0, 0.0) { self.bounds.size() } else { self.trim.size() };
        size.map(|side| side.max(f32::EPSILON))
    }

    /// The corners of the trimmed region, in fractions of the original image with y up, clockwise from the bottom left.
    pub(super) fn trimmed_corners(&self) -> [Vec2; 4] {
        let trimmed = Rect::at(self.trim.min(), self.bounds.size());
        let original = self.original_size();
        let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
        corners.map(|corner| trimmed.point_at(corner).zip(original, |a, b| a / b))
    }

    /// The position on the page, in pixels, for a UV of the original image. v points down.
    pub(super) fn texel_at(&self, uv: Vec2) -> Vec2 {
        let Rect { width, height, .. } = self.bounds;
        let original = self.original_size();
        // Measured from the top left corner of the trimmed region.
        let right = uv.x * original.x - self.trim.x;
        let down = (uv.y - 1.0) * original.y + self.trim.y + height;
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
    pub(super) fn read(file: &File) -> Result<Self> {
        let atlas = Self::parse(&file.text()).map_err(|error| error.in_file(file.path()))?;
        Ok(Self { file: Some(file.path().to_owned()), ..atlas })
    }

    pub(super) fn parse(text: &str) -> Result<Self> {
        let mut atlas = Self::default();
        let mut is_in_page = false;
        for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).map(str::trim).zip(1..) {
            match line.split_once(':') {
                _ if line.is_empty() => is_in_page = false,
                _ if !is_in_page => {
                    is_in_page = true;
                    atlas.pages.push(AtlasPage { name: line.to_owned(), ..AtlasPage::default() });
                }
                Some((key, value)) => {
                    atlas.set_property(&key.trim().to_lowercase(), &value.trim().to_lowercase()).ok_or_else(|| {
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
        // A packer takes region names from file names, whose accents macOS decomposes. So the composed form is a name
        // too.
        for (index, region) in atlas.regions.iter().enumerate().filter(|(_, region)| !region.name.is_ascii()) {
            atlas.by_name.entry(region.name.nfc().collect()).or_insert(index);
        }
        Ok(atlas)
    }

    /// The index of the first region of this name.
    pub(super) fn find(&self, name: &str) -> Result<usize> {
        if let Some(&index) = self.by_name.get(name).or_else(|| self.by_name.get(&name.nfc().collect::<String>())) {
            return Ok(index);
        }
        let file = self.file.as_ref().map_or("the atlas".into(), |file| file.to_string_lossy());
        let mut cause = format!("no region of {file} is named {name:?}");
        let names = self.regions.iter().map(|region| &*region.name);
        if !name.is_ascii()
            && let Some(unreadable) = names.chain([name]).find(|name| has_undecoded_bytes(name))
        {
            cause += &format!(", and the name {unreadable:?} cannot be read: {NOT_UTF_8_ADVICE}");
        }
        Err(Error::new(ErrorKind::NotFound, cause))
    }

    /// Sets a key of the last region or, if the last page has no region yet, of that page. `None` if the value is
    /// invalid.
    fn set_property(&mut self, key: &str, value: &str) -> Option<()> {
        let Some(region) = self.regions.last_mut().filter(|region| region.page + 1 == self.pages.len()) else {
            return self.pages.last_mut()?.set_property(key, value);
        };
        let Packing { bounds, trim, degrees } = &mut region.packing;
        match key {
            "xy" => [bounds.x, bounds.y] = parse_numbers(value)?,
            "size" => [bounds.width, bounds.height] = parse_numbers(value)?,
            "bounds" => [bounds.x, bounds.y, bounds.width, bounds.height] = parse_numbers(value)?,
            "offset" => [trim.x, trim.y] = parse_numbers(value)?,
            "orig" => [trim.width, trim.height] = parse_numbers(value)?,
            "offsets" => [trim.x, trim.y, trim.width, trim.height] = parse_numbers(value)?,
            "rotate" => *degrees = parse_rotation(value)?,
            _ => {}
        }
        Some(())
    }
}

impl AtlasPage {
    /// `value` is in lower case. `None` if it is invalid for the key.
    fn set_property(&mut self, key: &str, value: &str) -> Option<()> {
        match key {
            "size" => {
                let [width, height] = parse_numbers(value)?.map(|side| side as u32);
                self.size = (width > 0 && height > 0).then_some((width, height));
            }
            "filter" => {
                let (min, mag) = value.split_once(',').unwrap_or((value, value));
                self.min_filter = filter_named(min.trim());
                // Mipmaps play no part in magnifying.
                self.mag_filter = filter_named(mag.trim()).filter(|&filter| filter == Filter::Nearest);
            }
            "repeat" => self.repeats = [value.contains('x'), value.contains('y')],
            "format" => self.is_alpha_only = matches!(value, "alpha" | "intensity"),
            "pma" => {
                self.premultiplied = value.parse().ok()?;
                self.has_pma_key = true;
            }
            // `scale` needs nothing: attachments have their own sizes, and are fitted to regions by fractions.
            _ => {}
        }
        Some(())
    }
}

fn filter_named(name: &str) -> Option<Filter> {
    match name {
        "nearest" => Some(Filter::Nearest),
        _ if name.starts_with("mipmap") => Some(Filter::Trilinear),
        _ => None,
    }
}

/// A region's `rotate` value in degrees: 0, 90, 180 or 270.
fn parse_rotation(text: &str) -> Option<i32> {
    match text {
        "false" => Some(0),
        "true" => Some(90),
        _ => text.parse().ok().filter(|degrees| degrees % 90 == 0).map(|degrees: i32| degrees.rem_euclid(360)),
    }
}

/// Exactly `COUNT` finite numbers, separated by commas.
fn parse_numbers<const COUNT: usize>(text: &str) -> Option<[f32; COUNT]> {
    let numbers = text.split(',').map(|word| word.trim().parse().ok().filter(|number: &f32| number.is_finite()));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
