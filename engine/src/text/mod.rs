//! Fonts, and the laying out of text in them.

mod bitmap_font;
mod bitmap_layout;
mod glyph_atlas;
mod glyph_outline;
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
    pub(crate) fn share(self) -> f32 {
        match self {
            Self::Left => 0.0,
            Self::Center => 0.5,
            Self::Right => 1.0,
        }
    }
}

/// Where text lies in a box of another height.
#[doc(alias = "TextVAlignment")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum VerticalAlign {
    #[default]
    Top,
    Center,
    Bottom,
}

impl VerticalAlign {
    /// The part of the spare room that goes above the text.
    pub(crate) fn share(self) -> f32 {
        match self {
            Self::Top => 0.0,
            Self::Center => 0.5,
            Self::Bottom => 1.0,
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
    /// From one line to the next, with the glyphs in the middle of it; `None` for the font's own.
    pub line_height: Option<f32>,
    /// What is added between one character and the next.
    pub letter_spacing: f32,
}

impl TextOptions {
    /// The width of a line that moved the pen so far. The spacing after its last character is no part of it.
    fn line_width(&self, pen: f32) -> f32 {
        if pen == 0.0 { 0.0 } else { pen - self.letter_spacing }
    }

    /// With every length put through `scale`.
    pub(crate) fn scaled(self, scale: impl Fn(f32) -> f32) -> Self {
        let (max_width, line_height) = (self.max_width.map(&scale), self.line_height.map(&scale));
        Self { max_width, line_height, letter_spacing: scale(self.letter_spacing), ..self }
    }
}
