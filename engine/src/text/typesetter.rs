//! TrueType and OpenType text, shaped and broken into lines by cosmic-text.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use cosmic_text::fontdb::{Database, Source};
use cosmic_text::{Attrs, Buffer, Family, FontSystem, LayoutGlyph, Metrics, Shaping, Stretch, Style, Weight};

use super::TextOptions;
use super::glyph_atlas::{GlyphAtlas, GlyphQuad};
use crate::base::{Error, Place, Rect, Result, Vec2, vec2};
use crate::video::VideoDriver;

const LINE_SPACING: f32 = 1.2;
/// Larger glyphs are magnified.
const MOST_PIXELS_AN_EM: f32 = 512.0;

/// What picks one font among those that have been loaded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Face {
    family: Rc<str>,
    weight: Weight,
    style: Style,
    stretch: Stretch,
}

impl Default for Face {
    fn default() -> Self {
        Self { family: "DejaVu Sans".into(), weight: Weight::NORMAL, style: Style::Normal, stretch: Stretch::Normal }
    }
}

/// Text that has been shaped, in points, with y down from its top left corner.
#[derive(Clone, Debug)]
pub(crate) struct ShapedText {
    pub(crate) size: Vec2,
    font_size: f32,
    /// Each with the start of its line's baseline.
    glyphs: Vec<(LayoutGlyph, Vec2)>,
}

/// A device's fonts. Any of them stands in for a glyph that another lacks.
pub(crate) struct Typesetter {
    fonts: RefCell<FontSystem>,
    atlas: RefCell<GlyphAtlas>,
    /// They are only searched for when a glyph is missing, since that takes a while.
    pub(crate) may_load_system_fonts: Cell<bool>,
}

impl Default for Typesetter {
    fn default() -> Self {
        let mut database = Database::new();
        database.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())));
        let fonts = FontSystem::new_with_locale_and_db(sys_locale::get_locale().unwrap_or_default(), database).into();
        Self { fonts, atlas: RefCell::default(), may_load_system_fonts: Cell::new(true) }
    }
}

impl Typesetter {
    pub(crate) fn add_font(&self, bytes: Vec<u8>) -> Result<Face> {
        // fontdb sets memory aside for as many fonts as a collection claims.
        if let [b't', b't', b'c', b'f', _, _, _, _, a, b, c, d, ref offsets @ ..] = *bytes
            && u32::from_be_bytes([a, b, c, d]) as usize > offsets.len() / 4
        {
            return Err(Error::malformed(Place::Offset(8), "this collection claims more fonts than it has room for"));
        }
        let mut fonts = self.fonts.borrow_mut();
        let ids = fonts.db_mut().load_font_source(Source::Binary(Arc::new(bytes)));
        let face = ids.first().and_then(|&id| fonts.db().face(id)).and_then(|info| {
            Some(Face {
                family: info.families.first()?.0.as_str().into(),
                weight: info.weight,
                style: info.style,
                stretch: info.stretch,
            })
        });
        face.filter(|face| fonts.get_font(ids[0], face.weight).is_some()).ok_or_else(|| {
            ids.iter().for_each(|&id| fonts.db_mut().remove_face(id));
            Error::malformed(Place::Offset(0), "this is not a whole TrueType or OpenType font")
        })
    }

    pub(crate) fn shape(&self, text: &str, face: &Face, font_size: f32, options: TextOptions) -> ShapedText {
        let fonts = &mut *self.fonts.borrow_mut();
        // cosmic-text panics on a height of 0.
        let line_height = options.line_height.map_or((font_size * LINE_SPACING).ceil(), |height| height.max(0.01));
        let attributes = Attrs::new()
            .family(Family::Name(&face.family))
            .weight(face.weight)
            .style(face.style)
            .stretch(face.stretch)
            .letter_spacing(options.letter_spacing / font_size);
        let mut buffer = Buffer::new_empty(Metrics::new(font_size, line_height));
        buffer.set_size(fonts, options.max_width.map(|width| width + options.letter_spacing), None);
        // These end a paragraph too, and cosmic-text panics on a line that holds two of different directions.
        let text = &text.replace(['\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2029}'], "\n");
        loop {
            buffer.set_text(fonts, text, &attributes, Shaping::Advanced, Some(cosmic_text::Align::Left));
            let lacks_a_glyph = buffer.layout_runs().flat_map(|line| line.glyphs).any(|glyph| glyph.glyph_id == 0);
            if !(lacks_a_glyph && self.may_load_system_fonts.replace(false)) {
                break;
            }
            fonts.db_mut().load_system_fonts();
        }
        let width = buffer.layout_runs().map(|line| options.line_width(line.line_w)).fold(0.0, f32::max).ceil();
        let glyphs = buffer.layout_runs().flat_map(|line| {
            // A line that runs from right to left does not start at 0.
            let left = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::MAX, f32::min);
            let start = vec2((width - options.line_width(line.line_w)) * options.align.share() - left, line.line_y);
            line.glyphs.iter().map(move |glyph| (glyph.clone(), start))
        });
        let lines = if text.is_empty() { 0 } else { buffer.layout_runs().count() };
        ShapedText { size: vec2(width, lines as f32 * line_height), font_size, glyphs: glyphs.collect() }
    }

    /// The glyphs as pictures that are sharp at `pixels_per_point`, placed in points with y up from the top left corner.
    /// Each is thickened by `spread` points all round.
    pub(crate) fn rasterize(
        &self,
        text: &ShapedText,
        pixels_per_point: f32,
        spread: f32,
        driver: &VideoDriver,
    ) -> Result<Vec<GlyphQuad>> {
        let (fonts, atlas) = (&mut *self.fonts.borrow_mut(), &mut *self.atlas.borrow_mut());
        let scale = pixels_per_point.min(MOST_PIXELS_AN_EM / text.font_size);
        let quads = text.glyphs.iter().map(|(glyph, start)| {
            let glyph = glyph.physical((start.x * scale, (start.y * scale).round()), scale);
            Ok(atlas.quad(glyph.cache_key, spread * scale, fonts, driver)?.map(|quad| {
                let corner = quad.rect.min() + vec2(glyph.x as f32, -glyph.y as f32);
                GlyphQuad { rect: Rect::at(corner / scale, quad.rect.size() / scale), ..quad }
            }))
        });
        quads.filter_map(Result::transpose).collect()
    }
}
