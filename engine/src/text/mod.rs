//! Font files, text layout and glyph rasterisation. Nothing here knows a node: labels are in `sprite`.
//!
//! The `bitmap_*` files parse BMFont files and lay out their glyphs. `typesetter` shapes TrueType and OpenType text,
//! and `glyph_atlas` caches the rasterised glyphs in textures.

mod bitmap_binary;
mod bitmap_channels;
mod bitmap_charset;
mod bitmap_file;
mod bitmap_font;
mod bitmap_layout;
mod bitmap_tags;
mod glyph_atlas;
mod glyph_dilation;
mod options;
mod outline_font;
mod typesetter;

pub use bitmap_font::{BitmapFont, BitmapFontFormat, Glyph};
pub use bitmap_layout::{PlacedGlyph, TextLayout};
pub use options::{Align, TextOptions, VerticalAlign};
pub use outline_font::OutlineFont;

pub(crate) use bitmap_channels::{PageChannels, PageConversion};
pub(crate) use bitmap_file::is_bitmap_font;
pub(crate) use glyph_atlas::{GlyphQuad, GlyphSlot};
pub(crate) use outline_font::is_outline_font;
pub(crate) use typesetter::{Face, ShapedText, Typesetter};
