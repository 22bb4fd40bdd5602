//! A bitmap font, and text laid out in it.

use std::collections::BTreeMap;
use std::path::Path;

use marshlight::prelude::*;
use marshlight::text::{BitmapFont, TextOptions};
use serde::Serialize;

use super::name_of;
use crate::input::SpriteOptions;

#[derive(Serialize)]
#[serde(tag = "kind", rename = "font")]
pub struct Report {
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
    glyphs: Vec<Placed>,
}

#[derive(Serialize)]
struct Placed {
    char: char,
    r#box: [f32; 4],
}

pub fn report(files: &FileSystem, path: &Path, wanted: &SpriteOptions) -> marshlight::Result<Report> {
    let (font, mut options) = (BitmapFont::load(files, path)?, TextOptions::default());
    (options.align, options.max_width, options.skips_missing) = (wanted.align(), wanted.max_width, true);
    let layout = wanted.text.as_ref().map(|text| font.layout(text, options)).map(|layout| Layout {
        size: layout.size.into(),
        glyphs: layout.glyphs.iter().map(|glyph| Placed { char: glyph.letter, r#box: glyph.rect.into() }).collect(),
        line_widths: layout.line_widths,
    });
    let BitmapFont { format, face, size, line_height, base, pages, glyphs, kerning, .. } = font;
    let (glyph_count, kerning_count) = (glyphs.len(), kerning.len());
    let glyphs = glyphs.into_iter().map(|(id, it)| {
        (id, GlyphReport { rect: it.rect.into(), offset: it.offset.into(), advance: it.advance, page: it.page })
    });
    Ok(Report {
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
