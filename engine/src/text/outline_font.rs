//! Reads the names and metrics of TrueType and OpenType fonts, and of font collections.

use std::path::Path;
use std::sync::Arc;

use cosmic_text::fontdb::{Database, FaceInfo, Source};
use cosmic_text::{FontSystem, Style};

use crate::base::{Error, Place, Result};
use crate::io::{File, FileSystem, extension_of};

/// The names and metrics of one font in a TrueType or OpenType file. To draw with a font, see `SceneManager::font`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OutlineFont {
    /// The family name, such as "DejaVu Sans".
    pub family: String,
    /// The PostScript name, such as "DejaVuSans-Bold".
    pub post_script_name: String,
    /// The weight class, from 1 to 1000: 400 is regular, and 700 is bold.
    pub weight: u16,
    /// Whether the font is italic or oblique.
    pub is_italic: bool,
    /// Whether all glyphs have the same advance.
    pub is_monospaced: bool,
    /// The number of glyphs.
    pub glyph_count: u16,
    /// The number of font units in an em.
    pub units_per_em: u16,
    /// The distance from the baseline up to the top of a line, in font units.
    pub ascent: f32,
    /// The distance from the baseline down to the bottom of a line, in font units.
    pub descent: f32,
}

impl OutlineFont {
    /// Reads the fonts in a file. There is one, unless the file is a collection.
    ///
    /// # Errors
    /// The file is missing or malformed.
    pub fn load_all(files: &FileSystem, path: impl AsRef<Path>) -> Result<Vec<Self>> {
        let file = files.read(path)?;
        let faces = parse_faces(file.bytes().to_vec()).map_err(|error| error.in_file(file.path()))?;
        let mut fonts = FontSystem::new_with_locale_and_db(String::new(), Database::new());
        let describe = |info: FaceInfo| {
            let id = fonts.db_mut().push_face_info(info.clone());
            let font = fonts.get_font(id, info.weight).ok_or_else(|| not_a_font().in_file(file.path()))?;
            let metrics = font.metrics();
            Ok(Self {
                family: info.families.into_iter().next().map(|(name, _)| name).unwrap_or_default(),
                post_script_name: info.post_script_name,
                weight: info.weight.0,
                is_italic: info.style != Style::Normal,
                is_monospaced: info.monospaced,
                glyph_count: metrics.glyph_count,
                units_per_em: metrics.units_per_em,
                ascent: metrics.ascent,
                descent: -metrics.descent,
            })
        };
        faces.into_iter().map(describe).collect()
    }
}

/// Whether the extension of `file` is that of a TrueType or OpenType font or collection.
pub(crate) fn is_outline_font(file: &File) -> bool {
    matches!(&*extension_of(file.path()), "ttf" | "otf" | "ttc" | "otc")
}

/// The faces in a font file, in the file's order. A file with none is an error.
pub(super) fn parse_faces(bytes: Vec<u8>) -> Result<Vec<FaceInfo>> {
    // fontdb allocates for as many fonts as a collection's header claims, so the count is checked first.
    if let [b't', b't', b'c', b'f', _, _, _, _, a, b, c, d, ref offsets @ ..] = *bytes
        && u32::from_be_bytes([a, b, c, d]) as usize > offsets.len() / 4
    {
        return Err(Error::malformed(Place::Offset(8), "this collection claims more fonts than it has room for"));
    }
    let mut database = Database::new();
    let ids = database.load_font_source(Source::Binary(Arc::new(bytes)));
    let faces: Vec<FaceInfo> = ids.iter().filter_map(|&id| database.face(id).cloned()).collect();
    if faces.is_empty() { Err(not_a_font()) } else { Ok(faces) }
}

pub(super) fn not_a_font() -> Error {
    Error::malformed(Place::Offset(0), "this is not a whole TrueType or OpenType font")
}
