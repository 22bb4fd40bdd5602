//! Shapes, wraps and rasterises TrueType and OpenType text with cosmic-text.
//!
//! Shaping is in points and does not depend on the screen. Rasterising is a separate step, repeated when the scale
//! changes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use cosmic_text::fontdb::{Database, FaceInfo, Language, Source};
use cosmic_text::{Attrs, Buffer, CacheKey, Family, FontSystem, LayoutGlyph, Metrics, Shaping, Stretch, Style, Weight};
use rustc_hash::FxHashSet;

use super::glyph_atlas::{GlyphAtlas, GlyphQuad, MAX_DILATION_PIXELS, MAX_GLYPH_PIXELS};
use super::options::TextOptions;
use super::outline_font::{not_a_font, parse_faces};
use crate::base::{Rect, Result, Vec2, vec2};
use crate::video::VideoDriver;

const DEFAULT_LINE_HEIGHT_EMS: f32 = 1.2;
/// Larger text is rasterised at this size and magnified.
const MAX_PIXELS_PER_EM: f32 = 512.0;
/// Smaller text is rasterised at this size and minified. The hinter divides by the size, and takes a size of 0 to mean
/// font units.
const MIN_PIXELS_PER_EM: f32 = 1.0;
/// Glyph positions are 32-bit whole pixels, so a glyph further than this from its text's corner is left out.
const MAX_GLYPH_OFFSET_PIXELS: f32 = 1e9;
/// The area of 64 atlas pages. Text whose distinct glyphs would cover more is rasterised smaller and magnified.
const MAX_TEXELS_PER_TEXT: f32 = 64.0 * 1024.0 * 1024.0;
/// The [`Face::alias`] of the built-in font. The null character keeps it apart from real family names.
const BUILT_IN_ALIAS: &str = "\0built in";

/// cosmic-text panics on a line height of 0.
const MIN_LINE_HEIGHT: f32 = 0.01;
/// The id of `.notdef`, the box that a font draws for a character that it lacks.
const NOTDEF_GLYPH: u16 = 0;
/// These end a paragraph for the bidirectional algorithm, but not a line for cosmic-text, which panics on a line with
/// paragraphs of both directions. They are replaced with line feeds.
const PARAGRAPH_SEPARATORS: [char; 5] = ['\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2029}'];

/// The attributes that select one loaded font.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Face {
    /// A unique family name that was added to the font. cosmic-text selects by family, and files may share a real one.
    alias: Rc<str>,
    weight: Weight,
    style: Style,
    stretch: Stretch,
}

impl Default for Face {
    fn default() -> Self {
        Self { alias: BUILT_IN_ALIAS.into(), weight: Weight::NORMAL, style: Style::Normal, stretch: Stretch::Normal }
    }
}

fn with_alias(mut info: FaceInfo, alias: &str) -> FaceInfo {
    info.families.push((alias.to_owned(), Language::English_UnitedStates));
    info
}

/// Text that has been shaped, in points, with y down from its top left corner.
#[derive(Clone, Debug)]
pub(crate) struct ShapedText {
    pub(crate) size: Vec2,
    pub(crate) font_size: f32,
    glyphs: Vec<ShapedGlyph>,
}

#[derive(Clone, Debug)]
struct ShapedGlyph {
    glyph: LayoutGlyph,
    /// The point on the baseline of the glyph's line that the glyph is measured from.
    line_origin: Vec2,
}

/// The extent of a line of shaped text, in points with y up from the text's top left corner.
pub(crate) struct TextLine {
    pub(crate) left: f32,
    pub(crate) right: f32,
    pub(crate) baseline: f32,
}

impl ShapedText {
    /// Whether the text has a character that no font has, and so shows a box.
    pub(crate) fn has_missing_glyph(&self) -> bool {
        self.glyphs.iter().any(|shaped| shaped.glyph.glyph_id == NOTDEF_GLYPH)
    }

    /// The lines that have glyphs, from the top.
    pub(crate) fn lines(&self) -> Vec<TextLine> {
        let lines = self.glyphs.chunk_by(|a, b| a.line_origin == b.line_origin).map(|line| {
            let origin = line[0].line_origin;
            let glyphs = || line.iter().map(|shaped| &shaped.glyph);
            TextLine {
                left: origin.x + glyphs().map(|glyph| glyph.x).fold(f32::MAX, f32::min),
                right: origin.x + glyphs().map(|glyph| glyph.x + glyph.w).fold(f32::MIN, f32::max),
                baseline: -origin.y,
            }
        });
        lines.collect()
    }

    /// The pixels per point at which to rasterise the text: as near to `wanted` as the limits allow.
    fn raster_scale(&self, wanted: f32, dilation: f32) -> f32 {
        const SUBPIXEL_POSITIONS: usize = 4;
        let scale = wanted.min(MAX_PIXELS_PER_EM / self.font_size);
        let distinct: FxHashSet<_> =
            self.glyphs.iter().map(|shaped| (shaped.glyph.font_id, shaped.glyph.glyph_id)).collect();
        let image_count = self.glyphs.len().min(distinct.len() * SUBPIXEL_POSITIONS);
        let max_side = (MAX_TEXELS_PER_TEXT / image_count as f32).sqrt();
        let side = self.font_size * scale + 2.0 * (dilation * scale).min(MAX_DILATION_PIXELS);
        let scale = if side > max_side { scale * max_side / side } else { scale };
        scale.max(MIN_PIXELS_PER_EM / self.font_size)
    }
}

/// The outline fonts and the glyph atlas of one device. Every font is a fallback for the glyphs that others lack.
pub(crate) struct Typesetter {
    fonts: RefCell<FontSystem>,
    atlas: RefCell<GlyphAtlas>,
    /// Whether a missing glyph may still trigger a scan of the system's fonts. The scan is slow, so it waits for that.
    pub(crate) may_load_system_fonts: Cell<bool>,
}

impl Default for Typesetter {
    fn default() -> Self {
        let mut built_in = Database::new();
        built_in.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())));
        let mut database = Database::new();
        for info in built_in.faces() {
            database.push_face_info(with_alias(info.clone(), BUILT_IN_ALIAS));
        }
        let fonts = FontSystem::new_with_locale_and_db(sys_locale::get_locale().unwrap_or_default(), database).into();
        Self { fonts, atlas: RefCell::default(), may_load_system_fonts: Cell::new(true) }
    }
}

impl Typesetter {
    /// Adds the fonts of a file, and returns at least one face. If any font is damaged, none is added.
    pub(crate) fn add_fonts(&self, bytes: Vec<u8>) -> Result<Vec<Face>> {
        let fonts = &mut *self.fonts.borrow_mut();
        let mut added = Vec::new();
        let mut faces = Vec::new();
        for info in parse_faces(bytes)? {
            let alias = format!("\0font {}", fonts.db().len());
            let face = Face { alias: alias.into(), weight: info.weight, style: info.style, stretch: info.stretch };
            let id = fonts.db_mut().push_face_info(with_alias(info, &face.alias));
            added.push(id);
            if fonts.get_font(id, face.weight).is_none() {
                for id in added {
                    fonts.db_mut().remove_face(id);
                }
                return Err(not_a_font());
            }
            faces.push(face);
        }
        Ok(faces)
    }

    /// Shapes and wraps `text` at `font_size` points.
    pub(crate) fn shape(&self, text: &str, face: &Face, font_size: f32, options: TextOptions) -> ShapedText {
        let fonts = &mut *self.fonts.borrow_mut();
        let line_height = options
            .line_height
            .map_or((font_size * DEFAULT_LINE_HEIGHT_EMS).ceil(), |height| height.max(MIN_LINE_HEIGHT));
        let attributes = Attrs::new()
            .family(Family::Name(&face.alias))
            .weight(face.weight)
            .style(face.style)
            .stretch(face.stretch)
            .letter_spacing(options.letter_spacing / font_size);
        let mut buffer = Buffer::new_empty(Metrics::new(font_size, line_height));
        buffer.set_size(fonts, options.max_width.map(|width| width + options.letter_spacing), None);
        let text = &text.replace(PARAGRAPH_SEPARATORS, "\n");
        loop {
            buffer.set_text(fonts, text, &attributes, Shaping::Advanced, Some(cosmic_text::Align::Left));
            let has_missing_glyph =
                buffer.layout_runs().flat_map(|line| line.glyphs).any(|glyph| glyph.glyph_id == NOTDEF_GLYPH);
            if !has_missing_glyph || !self.may_load_system_fonts.get() {
                break;
            }
            // Load the system's fonts, at most once, and shape the text again with those as fallbacks.
            self.may_load_system_fonts.set(false);
            fonts.db_mut().load_system_fonts();
        }
        let width = buffer.layout_runs().map(|line| options.line_width(line.line_w)).fold(0.0, f32::max).ceil();
        let glyphs = buffer.layout_runs().flat_map(|line| {
            // A right-to-left line does not start at x = 0.
            let left = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::MAX, f32::min);
            let free_width = width - options.line_width(line.line_w);
            let line_origin = vec2(free_width * options.align.fraction() - left, line.line_y);
            line.glyphs.iter().map(move |glyph| ShapedGlyph { glyph: glyph.clone(), line_origin })
        });
        let line_count = if text.is_empty() { 0 } else { buffer.layout_runs().count() };
        ShapedText { size: vec2(width, line_count as f32 * line_height), font_size, glyphs: glyphs.collect() }
    }

    /// Rasterises the glyphs of `text` so that they are sharp at `pixels_per_point`, each dilated by `dilation` points.
    /// The quads are in points, with y up from the text's top left corner.
    pub(crate) fn rasterize(
        &self,
        text: &ShapedText,
        pixels_per_point: f32,
        dilation: f32,
        driver: &VideoDriver,
    ) -> Result<Vec<GlyphQuad>> {
        let fonts = &mut *self.fonts.borrow_mut();
        let atlas = &mut *self.atlas.borrow_mut();
        let text_scale = text.raster_scale(pixels_per_point, dilation);
        let mut quads = Vec::with_capacity(text.glyphs.len());
        for ShapedGlyph { glyph, line_origin } in &text.glyphs {
            let (key, ..) =
                CacheKey::new(glyph.font_id, glyph.glyph_id, 1.0, (0.0, 0.0), glyph.font_weight, glyph.cache_key_flags);
            let scale = text_scale.min(MAX_GLYPH_PIXELS / (atlas.extent(key, fonts) * glyph.font_size));
            let offsets = glyph.font_size * (glyph.x_offset.abs() + glyph.y_offset.abs());
            let distance = line_origin.x.abs() + line_origin.y.abs() + glyph.x.abs() + glyph.y.abs() + offsets;
            let can_be_placed = scale > 0.0 && distance * scale < MAX_GLYPH_OFFSET_PIXELS;
            if !can_be_placed {
                continue;
            }
            let placed = glyph.physical((line_origin.x * scale, (line_origin.y * scale).round()), scale);
            if let Some(quad) = atlas.quad(placed.cache_key, dilation * scale, fonts, driver)? {
                let corner = quad.rect.min() + vec2(placed.x as f32, -placed.y as f32);
                quads.push(GlyphQuad { rect: Rect::at(corner / scale, quad.rect.size() / scale), ..quad });
            }
        }
        Ok(quads)
    }
}
