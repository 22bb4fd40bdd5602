//! [`TextBlock`]: text that is laid out in a [`Font`] and painted on a canvas, with a shadow, an outline or a synthetic
//! style. Labels, Tiled's text objects and custom node kinds all draw text with it.

use std::rc::Rc;

use cgmath::ElementWise;

use super::font::{Font, FontSource, LoadedBitmapFont};
use super::frame::SpriteFrame;
use crate::base::{Color, IntoVec2, Rect, Vec2, vec2};
use crate::scene::SceneNode;
use crate::text::{GlyphQuad, ShapedText, TextLayout, TextOptions, Typesetter};
use crate::video::{Brush, Canvas, Filter, Vertex2};

/// The largest line height and letter spacing, in points. Glyph positions are whole pixels, which must not overflow.
pub(super) const MAX_SPACING: f32 = 8192.0;
/// How far synthetic bold dilates a glyph.
const BOLD_DILATION_EMS: f32 = 1.0 / 48.0;
/// How far synthetic italic shears a glyph to the right, for each point above the baseline.
const ITALIC_SHEAR: f32 = 0.25;
/// The distance from the baseline down to the top of an underline.
const UNDERLINE_OFFSET_EMS: f32 = 0.1;
const UNDERLINE_THICKNESS_EMS: f32 = 0.0625;

/// Synthetic styles, which are derived from the regular glyphs of a TrueType font. They do not change the text's size.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct FontStyle {
    /// Whether the glyphs are thickened.
    pub is_bold: bool,
    /// Whether the glyphs are slanted.
    pub is_italic: bool,
    /// Whether each line is underlined.
    pub is_underlined: bool,
    /// The underline's thickness in points. `None` scales it with the font size.
    pub underline_thickness: Option<f32>,
}

/// A drop shadow: a copy of the text and its outline, drawn behind both.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TextShadow {
    /// The shadow's colour.
    pub color: Color,
    /// The offset from the text, in points with y up.
    pub offset: Vec2,
}

impl TextShadow {
    /// A shadow in `color` that lies `offset` points from the text.
    pub fn new(color: Color, offset: impl IntoVec2) -> Self {
        Self { color, offset: offset.into_vec2() }
    }
}

/// An outline around the glyphs of a TrueType font.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TextOutline {
    /// The outline's colour.
    pub color: Color,
    /// The width in points. It is limited to 64 pixels.
    pub width: f32,
}

impl TextOutline {
    /// An outline in `color` that is `width` points wide.
    pub fn new(color: Color, width: f32) -> Self {
        Self { color, width }
    }
}

/// The settings for painting a [`TextBlock`] that do not affect its layout. The default is plain text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TextEffects {
    /// The drop shadow.
    pub shadow: Option<TextShadow>,
    /// The outline. A bitmap font ignores it.
    pub outline: Option<TextOutline>,
    /// Bold, italic and underline. A bitmap font ignores them.
    pub font_style: FontStyle,
    /// The texture filter for a bitmap font's pages. `None` uses the layer's filter.
    pub filter: Option<Filter>,
}

/// Text that has been laid out, for a node kind to [paint](Self::paint).
///
/// Laying out is slow, so keep the block until the text, the font or the options change. It also keeps its rasterised
/// glyphs in the glyph atlas.
#[derive(Clone, Debug)]
pub struct TextBlock {
    pub(super) glyphs: Glyphs,
}

#[derive(Clone, Debug)]
pub(super) enum Glyphs {
    /// `layout` is in the font's pixels, and `scale` converts those to points.
    Bitmap { layout: TextLayout, font: Rc<LoadedBitmapFont>, scale: f32 },
    /// `fill` holds the glyphs themselves, and `dilated` those of their outline.
    Outline { text: ShapedText, fill: RasterizedGlyphs, dilated: RasterizedGlyphs },
}

/// The quads of text in an outline font. They are reused for as long as the scale and the dilation stay the same.
#[derive(Clone, Debug, Default)]
pub(super) struct RasterizedGlyphs {
    quads: Vec<GlyphQuad>,
    pixels_per_point: f32,
    dilation: f32,
}

/// One painting of all the glyphs: for the shadow, for the outline, or for the text itself.
struct TextPass {
    color: Color,
    top_left: Vec2,
    /// `None` paints the glyphs undilated.
    outline_width: Option<f32>,
}

impl TextBlock {
    /// Lays out `text` in `font`. `node` is the node that will paint it, whose device supplies the fallback fonts.
    ///
    /// A length in `options` that is not finite counts as unset, and so does a line height that is not above 0. The line
    /// height and the letter spacing are limited to 8,192 points.
    pub fn new(text: &str, font: &Font, options: TextOptions, node: &SceneNode) -> Self {
        let options = sanitized(options);
        let glyphs = match &font.source {
            FontSource::Bitmap { font, scale } => {
                let layout = font.metrics.layout(text, options.scaled(|points| points / scale));
                Glyphs::Bitmap { layout, font: Rc::clone(font), scale: *scale }
            }
            FontSource::Outline { face, size } => {
                let text = typesetter_of(node).shape(text, face, *size, options);
                Glyphs::Outline { text, fill: RasterizedGlyphs::default(), dilated: RasterizedGlyphs::default() }
            }
        };
        Self { glyphs }
    }

    /// The width of the widest line and the height of all lines, in points.
    pub fn size(&self) -> Vec2 {
        match &self.glyphs {
            Glyphs::Bitmap { layout, scale, .. } => layout.size * *scale,
            Glyphs::Outline { text, .. } => text.size,
        }
    }

    /// Whether text in a TrueType font has a character that no font has, and so shows a box.
    pub(super) fn has_missing_glyph(&self) -> bool {
        matches!(&self.glyphs, Glyphs::Outline { text, .. } if text.has_missing_glyph())
    }

    /// How far up bitmap text moves when its first line has no leading above it, and its last line counts as high as
    /// the font size. `align_fraction` is the fraction of the free height that goes above the text.
    pub(super) fn rise_when_aligned_by_font_size(&self, align_fraction: f32) -> f32 {
        let Glyphs::Bitmap { layout, font, scale } = &self.glyphs else { return 0.0 };
        let line_height = layout.size.y / layout.line_widths.len().max(1) as f32;
        let half_leading = (line_height - font.metrics.line_height) / 2.0;
        (half_leading - align_fraction * (line_height - font.metrics.size)) * scale
    }

    /// Paints the text in the canvas's colour, with its top left corner at `top_left`. `node` is the node being painted.
    ///
    /// The shadow and the outline have their own colours, and take only the canvas's opacity.
    pub fn paint(&mut self, top_left: Vec2, effects: &TextEffects, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let text_color = canvas.color();
        let faded = |color: Color| color.with_alpha(color.a * text_color.a);
        let outline = if matches!(self.glyphs, Glyphs::Outline { .. }) { effects.outline } else { None };
        let outline_width = outline.map(|outline| outline.width);
        if let Some(shadow) = effects.shadow {
            let pass = TextPass { color: faded(shadow.color), top_left: top_left + shadow.offset, outline_width };
            self.paint_pass(pass, effects, node, canvas);
        }
        if let Some(outline) = outline {
            self.paint_pass(TextPass { color: faded(outline.color), top_left, outline_width }, effects, node, canvas);
        }
        self.paint_pass(TextPass { color: text_color, top_left, outline_width: None }, effects, node, canvas);
    }

    fn paint_pass(&mut self, pass: TextPass, effects: &TextEffects, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let TextPass { color, top_left, outline_width } = pass;
        canvas.set_color(color);
        match &mut self.glyphs {
            Glyphs::Bitmap { layout, font, scale } => {
                let bottom_left = top_left - vec2(0.0, layout.size.y * *scale);
                paint_bitmap_text(layout, font, bottom_left, *scale, effects.filter, canvas);
            }
            Glyphs::Outline { text, fill, dilated } => {
                let glyphs = if outline_width.is_some() { dilated } else { fill };
                let dilation = outline_width.unwrap_or(0.0);
                glyphs.paint(text, top_left, dilation, effects.font_style, node, canvas);
                if effects.font_style.is_underlined {
                    paint_underlines(text, top_left, dilation, effects.font_style, canvas);
                }
            }
        }
    }
}

impl RasterizedGlyphs {
    fn paint(
        &mut self,
        text: &ShapedText,
        top_left: Vec2,
        outline_width: f32,
        style: FontStyle,
        node: &SceneNode,
        canvas: &mut Canvas<'_>,
    ) {
        let dilation = outline_width + if style.is_bold { text.font_size * BOLD_DILATION_EMS } else { 0.0 };
        let pixels_per_point = canvas.pixels_per_point();
        // An empty viewport has no usable scale.
        if !pixels_per_point.is_normal() {
            return;
        }
        // Glyph pages have no mipmaps, so minified text is rasterised smaller instead.
        let center = top_left + vec2(text.size.x, -text.size.y) / 2.0;
        let raster_scale = pixels_per_point * canvas.mipmap_scale_at(center);
        if self.pixels_per_point != raster_scale || self.dilation != dilation {
            self.pixels_per_point = raster_scale;
            self.dilation = dilation;
            // The old quads are dropped first, so that the atlas can reuse their slots.
            self.quads.clear();
            match typesetter_of(node).rasterize(text, raster_scale, dilation, canvas.driver()) {
                Ok(quads) => self.quads = quads,
                Err(error) => log::warn!("a label is not drawn: {error}"),
            }
        }
        // Snapping to a whole pixel keeps text sharp, whatever its anchor is.
        let origin = top_left.map(|points| (points * pixels_per_point).round() / pixels_per_point);
        let italic_lines = if style.is_italic { text.lines() } else { Vec::new() };
        for quad in &self.quads {
            let rect = Rect::at(origin + quad.rect.min(), quad.rect.size());
            // A glyph belongs to the first line whose baseline is at most a quarter of an em above the glyph's centre.
            let line = italic_lines.partition_point(|line| line.baseline > quad.rect.center().y + text.font_size / 4.0);
            match italic_lines.get(line).or(italic_lines.last()) {
                Some(line) => paint_italic_glyph(quad, rect, origin.y + line.baseline, canvas),
                None => canvas.draw_texture(&quad.slot.page, quad.slot.region, rect),
            }
        }
    }
}

/// `options` with only lengths that the text shaper can use.
fn sanitized(options: TextOptions) -> TextOptions {
    let TextOptions { align, max_width, skips_missing, line_height, letter_spacing } = options;
    TextOptions {
        align,
        max_width: max_width.filter(|width| width.is_finite()),
        skips_missing,
        line_height: line_height
            .filter(|&height| height.is_finite() && height > 0.0)
            .map(|height| height.min(MAX_SPACING)),
        letter_spacing: if letter_spacing.is_finite() { letter_spacing.clamp(-MAX_SPACING, MAX_SPACING) } else { 0.0 },
    }
}

/// Paints `quad` into `rect`, sheared about the line y = `baseline`.
fn paint_italic_glyph(quad: &GlyphQuad, rect: Rect, baseline: f32, canvas: &mut Canvas<'_>) {
    let vertices = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|[across, up]| {
        let Vec2 { x, y } = rect.point_at([across, up]);
        Vertex2::textured([x + (y - baseline) * ITALIC_SHEAR, y], quad.slot.region.point_at([across, 1.0 - up]))
    });
    canvas.draw_quad(&Brush::textured(&quad.slot.page, quad.slot.region), vertices);
}

/// Paints an underline for each line of `text`, grown by `dilation` points on every side.
fn paint_underlines(text: &ShapedText, top_left: Vec2, dilation: f32, style: FontStyle, canvas: &mut Canvas<'_>) {
    let thickness = style.underline_thickness.unwrap_or(text.font_size * UNDERLINE_THICKNESS_EMS);
    let margin = vec2(dilation, dilation);
    for line in text.lines() {
        let bottom_left = top_left + vec2(line.left, line.baseline - text.font_size * UNDERLINE_OFFSET_EMS - thickness);
        let size = vec2(line.right - line.left, thickness);
        canvas.fill_rect(Rect::at(bottom_left - margin, size + margin * 2.0), Color::WHITE);
    }
}

fn paint_bitmap_text(
    layout: &TextLayout,
    font: &LoadedBitmapFont,
    bottom_left: Vec2,
    scale: f32,
    filter: Option<Filter>,
    canvas: &mut Canvas<'_>,
) {
    for placed in &layout.glyphs {
        let rect = Rect::at(bottom_left + placed.rect.min() * scale, placed.rect.size() * scale);
        let Some(glyph) = placed.glyph else {
            for side in missing_glyph_box(rect) {
                canvas.fill_rect(side, Color::WHITE);
            }
            continue;
        };
        if let Some(page) = font.pages.get(glyph.page)
            && let Some(texture) = page.texture_to_draw(canvas.driver())
            && let Some(vertices) = bitmap_glyph_vertices(page, glyph.rect, rect)
        {
            let region = Rect::around([vertices[0].texel, vertices[2].texel]);
            canvas.draw_quad(&Brush { filter, ..Brush::textured(texture, region) }, vertices);
        }
    }
}

/// The four sides of the hollow box that is drawn for a glyph that a bitmap font lacks.
pub(super) fn missing_glyph_box(Rect { x, y, width, height }: Rect) -> [Rect; 4] {
    let stroke = height / 12.0;
    let [bottom, top] = [y, y + height - stroke].map(|y| Rect::new(x, y, width, stroke));
    let [left, right] = [x, x + width - stroke].map(|x| Rect::new(x, y + stroke, stroke, height - 2.0 * stroke));
    [bottom, top, left, right]
}

/// The quad that draws `glyph_rect` of a bitmap font's `page` into `target`.
///
/// A page may itself be a trimmed or rotated frame of an atlas. `glyph_rect` is measured from the top left corner of the
/// untrimmed page. Returns `None` if trimming removed the whole glyph.
pub(super) fn bitmap_glyph_vertices(page: &SpriteFrame, glyph_rect: Rect, target: Rect) -> Option<[Vertex2; 4]> {
    let shape = page.shape();
    let source = Rect::at([glyph_rect.x, shape.source_size.y - glyph_rect.max().y], glyph_rect.size());
    let corners = source.intersection(shape.trimmed_box())?.corners();
    let stretch = target.size().div_element_wise(source.size());
    let to_target = |corner: Vec2| target.min() + (corner - source.min()).mul_element_wise(stretch);
    Some(corners.map(|corner| Vertex2::textured(to_target(corner), shape.texel_at(corner))))
}

/// The typesetter of `node`'s device. A node with no device gets a temporary one that has only the built-in font.
/// That font has the same id in every typesetter, so the layout stays valid when the node joins a device.
fn typesetter_of(node: &SceneNode) -> Rc<Typesetter> {
    node.scene_manager().map(|scene| scene.services.extension()).unwrap_or_else(|| {
        let typesetter = Typesetter::default();
        typesetter.may_load_system_fonts.set(false);
        Rc::new(typesetter)
    })
}
