//! The `inspect` reports on fonts: a bitmap font with optional text layout, or the faces of a TrueType or OpenType
//! file.

use std::collections::BTreeMap;
use std::path::Path;

use marshlight::prelude::*;
use marshlight::text::{BitmapFont, OutlineFont, TextOptions};
use serde::Serialize;

use super::name_of;
use crate::input::SpriteOptions;

#[derive(Serialize)]
#[serde(tag = "kind", rename = "font")]
pub struct OutlineReport {
    format: &'static str,
    /// The first font's family.
    face: String,
    fonts: Vec<OutlineFontReport>,
}

#[derive(Serialize)]
struct OutlineFontReport {
    family: String,
    name: String,
    weight: u16,
    italic: bool,
    monospaced: bool,
    glyph_count: u16,
    units_per_em: u16,
    ascent: f32,
    descent: f32,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename = "font")]
pub struct BitmapReport {
    format: String,
    face: String,
    size: f32,
    line_height: f32,
    base: f32,
    pages: Vec<String>,
    glyph_count: usize,
    kerning_count: usize,
    glyphs: BTreeMap<u32, GlyphReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<Layout>,
}

#[derive(Serialize)]
struct GlyphReport {
    rect: [f32; 4],
    offset: [f32; 2],
    advance: f32,
    page: usize,
}

#[derive(Serialize)]
struct Layout {
    size: [f32; 2],
    line_widths: Vec<f32>,
    glyphs: Vec<PositionedGlyph>,
}

#[derive(Serialize)]
struct PositionedGlyph {
    char: char,
    r#box: [f32; 4],
}

pub fn bitmap_report(files: &FileSystem, path: &Path, arguments: &SpriteOptions) -> marshlight::Result<BitmapReport> {
    let font = BitmapFont::load(files, path)?;
    let mut options = TextOptions::default();
    options.align = arguments.align();
    options.max_width = arguments.max_width;
    options.skips_missing = true;
    let layout = arguments.text.as_ref().map(|text| font.layout(text, options)).map(|layout| Layout {
        size: layout.size.into(),
        glyphs: layout
            .glyphs
            .iter()
            .map(|glyph| PositionedGlyph { char: glyph.letter, r#box: glyph.rect.into() })
            .collect(),
        line_widths: layout.line_widths,
    });
    let BitmapFont { format, face, size, line_height, base, pages, glyphs, kerning, .. } = font;
    let glyph_count = glyphs.len();
    let kerning_count = kerning.len();
    let glyphs = glyphs.into_iter().map(|(id, glyph)| {
        (
            id,
            GlyphReport {
                rect: glyph.rect.into(),
                offset: glyph.offset.into(),
                advance: glyph.advance,
                page: glyph.page,
            },
        )
    });
    Ok(BitmapReport {
        format: name_of(format),
        face,
        size,
        line_height,
        base,
        pages,
        glyph_count,
        kerning_count,
        glyphs: glyphs.collect(),
        layout,
    })
}

pub fn outline_report(files: &FileSystem, path: &Path) -> marshlight::Result<OutlineReport> {
    let fonts = OutlineFont::load_all(files, path)?;
    let format = match files.read(path)?.bytes().first_chunk() {
        Some(b"ttcf") => "collection",
        Some(b"OTTO") => "opentype",
        _ => "truetype",
    };
    let face = fonts.first().map(|font| font.family.clone()).unwrap_or_default();
    let describe = |font: OutlineFont| OutlineFontReport {
        family: font.family,
        name: font.post_script_name,
        weight: font.weight,
        italic: font.is_italic,
        monospaced: font.is_monospaced,
        glyph_count: font.glyph_count,
        units_per_em: font.units_per_em,
        ascent: font.ascent,
        descent: font.descent,
    };
    Ok(OutlineReport { format, face, fonts: fonts.into_iter().map(describe).collect() })
}
