//! Fonts, and the laying out of text in them.

mod bitmap_font;
mod bitmap_layout;
mod glyph_atlas;
mod typesetter;

pub use bitmap_font::{BitmapFont, BitmapFontFormat, Glyph};
pub use bitmap_layout::{PlacedGlyph, TextLayout};

pub(crate) use glyph_atlas::GlyphQuad;
pub(crate) use typesetter::{Face, ShapedText, Typesetter};

/// Where each line lies within the widest.
#[doc(alias = "TextHAlignment")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

impl Align {
    /// The part of a line's spare room that goes before it.
    fn share(self) -> f32 {
        match self {
            Self::Left => 0.0,
            Self::Center => 0.5,
            Self::Right => 1.0,
        }
    }
}

/// How text is broken into lines and placed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TextOptions {
    /// Where each line lies.
    pub align: Align,
    /// Lines are broken to fit this: between words or Chinese characters, and failing that anywhere.
    pub max_width: Option<f32>,
    /// Whether a character that a bitmap font lacks is left out, as cocos2d-x does. If not, it shows as a box.
    pub skips_missing: bool,
}
