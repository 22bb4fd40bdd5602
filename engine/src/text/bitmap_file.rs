//! Detects which of the three BMFont formats a file is in, and runs its parser. No page image is opened here.

use std::fmt::Display;
use std::path::Path;

use super::bitmap_charset::RawFont;
use super::bitmap_font::BitmapFont;
use super::{bitmap_binary, bitmap_tags};
use crate::base::Result;
use crate::io::{Element, Encoding, File, FileSystem, Limits, extension_of};

impl BitmapFont {
    /// Reads a `.fnt` file, but not its page images.
    ///
    /// # Errors
    /// The file is missing or malformed.
    pub fn load(files: &FileSystem, path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&files.read(path)?, &files.limits())
    }

    /// Parses a font in any of the three formats, which are told apart by the file's content.
    pub(crate) fn parse(file: &File, limits: &Limits) -> Result<Self> {
        let parsed = if file.bytes().starts_with(bitmap_binary::MAGIC) {
            bitmap_binary::read(file.reader())
        } else if file.text().trim_start().starts_with('<') {
            Element::read(file, limits).and_then(|root| bitmap_tags::from_xml(&root))
        } else {
            bitmap_tags::from_text(&file.text())
        };
        let raw = parsed.map_err(|error| error.in_file(file.path()))?;
        Ok(finish(raw, file.encoding(), &file.path().display()))
    }

    /// Parses a font in the text format that has no file of its own.
    pub(crate) fn from_text(text: &str) -> Result<Self> {
        let raw = bitmap_tags::from_text(text)?;
        let name = format!("the font {:?}", raw.font.face);
        Ok(finish(raw, Encoding::default(), &name))
    }
}

/// Converts a font's character ids to code points, and logs its warnings under `name`.
fn finish(raw: RawFont, system_encoding: Encoding, name: &dyn Display) -> BitmapFont {
    let RawFont { mut font, charset, mut warnings } = raw;
    warnings.extend(charset.convert_ids(&mut font, system_encoding));
    for warning in warnings {
        log::warn!("{name}: {warning}");
    }
    font
}

/// Whether `file` is meant as a BMFont. A damaged font counts, so that it fails with a font's error.
pub(crate) fn is_bitmap_font(file: &File) -> bool {
    match &*extension_of(file.path()) {
        "fnt" => true,
        "xml" => file.text().to_ascii_lowercase().contains("<font"),
        "txt" => file.text().trim_start().starts_with("info "),
        _ => false,
    }
}
