//! The glyph metrics and kerning of a BMFont, as plain data. `bitmap_file` parses it.

use std::collections::HashMap;

use super::bitmap_channels::PageChannels;
use crate::base::{Rect, Vec2};

/// The file format of a BMFont.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum BitmapFontFormat {
    #[default]
    Text,
    Xml,
    Binary,
}

/// The metrics of one character of a [`BitmapFont`], in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Glyph {
    /// The glyph's rectangle on its page, measured from the page's top left corner.
    pub rect: Rect,
    /// BMFont's `xoffset` and `yoffset`: from the pen at the top of the line to the glyph's top left corner, with y
    /// down.
    pub offset: Vec2,
    /// BMFont's `xadvance`: how far the pen moves after this glyph.
    pub advance: f32,
    /// An index into [`BitmapFont::pages`].
    pub page: usize,
}

/// The content of a BMFont file. Lengths are in pixels. To draw with a font, see `SceneManager::font`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BitmapFont {
    /// The format that the file was in.
    pub format: BitmapFontFormat,
    /// The name of the typeface.
    pub face: String,
    /// The nominal font size.
    pub size: f32,
    /// The distance between baselines.
    pub line_height: f32,
    /// The distance from the top of a line to its baseline.
    pub base: f32,
    /// The page images, as the file names them.
    pub pages: Vec<String>,
    /// The glyphs, by code point.
    pub glyphs: HashMap<u32, Glyph>,
    /// The extra advance between a first and a second code point.
    pub kerning: HashMap<(u32, u32), f32>,
    /// What the colour channels of the pages hold.
    pub(crate) channels: PageChannels,
}

/// The error message for the glyph `id`, whose `page` is not among the font's `count` pages.
pub(super) fn no_such_page(id: u32, page: usize, count: usize) -> String {
    format!("glyph {id} is on page {page}, but the font has {count} pages")
}
