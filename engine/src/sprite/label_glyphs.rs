//! A label's text as placed glyphs, and the painting of them.

use std::rc::Rc;

use cgmath::ElementWise;

use super::font::{Kind, PagedFont};
use super::{Font, SpriteFrame};
use crate::base::{Color, Rect, Vec2, vec2};
use crate::scene::SceneNode;
use crate::text::{GlyphQuad, ShapedText, TextLayout, TextOptions, Typesetter};
use crate::video::{Brush, Canvas, Vertex2};

/// What is drawn behind the text.
#[derive(Clone, Debug, Default)]
pub(super) struct Inks {
    /// With its offset.
    pub(super) shadow: Option<(Color, Vec2)>,
    /// With its width.
    pub(super) outline: Option<(Color, f32)>,
}

#[derive(Clone, Debug)]
pub(super) enum Glyphs {
    Bitmap { layout: TextLayout, font: Rc<PagedFont>, scale: f32 },
    Outline { text: ShapedText, plain: Pictures, thick: Pictures },
}

/// The rasterised glyphs of an outline font.
#[derive(Clone, Debug, Default)]
pub(super) struct Pictures {
    quads: Vec<GlyphQuad>,
    /// The pixels to a point, and the spread.
    made_for: (f32, f32),
}

impl Glyphs {
    pub(super) fn new(text: &str, font: &Font, options: TextOptions, node: &SceneNode) -> Self {
        match &font.0 {
            Kind::Bitmap { font, scale } => {
                let layout = font.metrics.layout(text, options.scaled(|points| points / scale));
                Self::Bitmap { layout, font: Rc::clone(font), scale: *scale }
            }
            Kind::Outline { face, size } => {
                let text = typesetter_of(node).shape(text, face, *size, options);
                Self::Outline { text, plain: Pictures::default(), thick: Pictures::default() }
            }
        }
    }

    /// In points.
    pub(super) fn size(&self) -> Vec2 {
        match self {
            Self::Bitmap { layout, scale, .. } => layout.size * *scale,
            Self::Outline { text, .. } => text.size,
        }
    }

    pub(super) fn paint(&mut self, top_left: Vec2, inks: &Inks, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let (own_color, in_place) = (canvas.pen.color, vec2(0.0, 0.0));
        let faded = |color: Color| color.with_alpha(color.a * own_color.a);
        let outline = inks.outline.filter(|_| matches!(self, Self::Outline { .. }));
        let shadow = inks.shadow.map(|(color, offset)| (faded(color), offset, outline.map(|(_, width)| width)));
        let outline = outline.map(|(color, width)| (faded(color), in_place, Some(width)));
        for (color, offset, spread) in [shadow, outline, Some((own_color, in_place, None))].into_iter().flatten() {
            canvas.pen.color = color;
            match self {
                Self::Bitmap { layout, font, scale } => {
                    let bottom_left = top_left + offset - vec2(0.0, layout.size.y * *scale);
                    paint_bitmap(layout, font, (bottom_left, *scale), canvas);
                }
                Self::Outline { text, plain, thick } => {
                    let pictures = if spread.is_some() { thick } else { plain };
                    pictures.paint(text, (top_left + offset, spread.unwrap_or(0.0)), node, canvas);
                }
            }
        }
    }
}

impl Pictures {
    fn paint(&mut self, text: &ShapedText, (top_left, spread): (Vec2, f32), node: &SceneNode, canvas: &mut Canvas<'_>) {
        let density = canvas.pixels_per_point();
        if std::mem::replace(&mut self.made_for, (density, spread)) != self.made_for {
            let rasterized = typesetter_of(node).rasterize(text, density, spread, canvas.driver);
            self.quads =
                rasterized.inspect_err(|error| log::warn!("a label is not drawn: {error}")).unwrap_or_default();
        }
        // On a whole pixel, so that text is sharp whatever its anchor.
        let corner = top_left.map(|points| (points * density).round() / density);
        for quad in &self.quads {
            canvas.draw_texture(&quad.page, quad.region, Rect::at(corner + quad.rect.min(), quad.rect.size()));
        }
    }
}

fn paint_bitmap(layout: &TextLayout, font: &PagedFont, (corner, scale): (Vec2, f32), canvas: &mut Canvas<'_>) {
    for placed in &layout.glyphs {
        let rect = Rect::at(corner + placed.rect.min() * scale, placed.rect.size() * scale);
        match placed.glyph {
            Some(glyph) => _ = font.pages.get(glyph.page).and_then(|page| paint_part(page, glyph.rect, rect, canvas)),
            None => box_sides(rect).into_iter().for_each(|side| canvas.fill_rect(side, Color::WHITE)),
        }
    }
}

/// The box that stands for a missing glyph.
pub(super) fn box_sides(Rect { x, y, width, height }: Rect) -> [Rect; 4] {
    let line = height / 12.0;
    let [bottom, top] = [y, y + height - line].map(|y| Rect::new(x, y, width, line));
    let [left, right] = [x, x + width - line].map(|x| Rect::new(x, y + line, line, height - 2.0 * line));
    [bottom, top, left, right]
}

/// Each corner's place in `target`, and its texel. `part` is measured from the top left corner of the untrimmed page.
pub(super) fn place_part(page: &SpriteFrame, part: Rect, target: Rect) -> Option<[(Vec2, Vec2); 4]> {
    let shape = page.shape();
    let source = Rect::at([part.x, shape.source_size.y - part.max().y], part.size());
    let corners = source.intersection(shape.trimmed_box())?.corners();
    let stretch = target.size().div_element_wise(source.size());
    let place = |corner: Vec2| target.min() + (corner - source.min()).mul_element_wise(stretch);
    Some(corners.map(|corner| (place(corner), shape.texel_at(corner))))
}

/// `None` if there is nothing to draw.
fn paint_part(page: &SpriteFrame, part: Rect, target: Rect, canvas: &mut Canvas<'_>) -> Option<()> {
    let texture = page.texture_to_draw(canvas.driver)?;
    let vertices = place_part(page, part, target)?.map(|(place, texel)| Vertex2::textured(place, texel));
    canvas.draw_quad(&Brush::textured(texture, Rect::around([vertices[0].texel, vertices[2].texel])), vertices);
    Some(())
}

/// A node that has no device yet has only the default font, which is the first of every typesetter.
fn typesetter_of(node: &SceneNode) -> Rc<Typesetter> {
    node.scene_manager().map(|scene| scene.services.extension()).unwrap_or_else(|| {
        let typesetter = Typesetter::default();
        typesetter.may_load_system_fonts.set(false);
        Rc::new(typesetter)
    })
}
