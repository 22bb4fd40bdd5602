//! Text.

use std::cell::RefCell;
use std::rc::Rc;

use super::Font;
use super::font::{Kind, PagedFont};
use crate::base::{Color, IntoVec2, Rect, Vec2, accept, vec2};
use crate::scene::{ISceneNode, Node, SceneNode};
use crate::text::{Align, GlyphQuad, ShapedText, TextLayout, TextOptions, Typesetter};
use crate::video::Canvas;

/// A handle to a [`Label`].
pub type LabelNode = Node<Label>;

/// The node kind that shows text, in its tint. Its content size is the text's.
#[derive(Clone, Debug, Default)]
pub struct Label {
    text: String,
    font: Font,
    options: TextOptions,
    shadow: Option<(Color, Vec2)>,
    laid_out: Option<LaidOut>,
}

#[derive(Clone, Debug)]
enum LaidOut {
    Bitmap {
        layout: TextLayout,
        font: Rc<PagedFont>,
        scale: f32,
    },
    /// With its glyphs' pictures, and the pixels to a point that they are for.
    Outline {
        text: ShapedText,
        quads: RefCell<(Vec<GlyphQuad>, f32)>,
    },
}

impl ISceneNode for Label {
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let own_color = canvas.pen.color;
        let shadow = self.shadow.map(|(color, offset)| (color.with_alpha(color.a * own_color.a), offset));
        for (color, offset) in shadow.into_iter().chain([(own_color, vec2(0.0, 0.0))]) {
            canvas.pen.color = color;
            let content = canvas.content_box();
            match &self.laid_out {
                Some(LaidOut::Bitmap { layout, font, scale }) => {
                    paint_bitmap(layout, font, (content.min() + offset, *scale), canvas)
                }
                Some(LaidOut::Outline { text, quads }) => {
                    let (quads, made_for) = &mut *quads.borrow_mut();
                    if std::mem::replace(made_for, canvas.pixels_per_point()) != *made_for {
                        let rasterized = typesetter_of(node).rasterize(text, *made_for, canvas.driver);
                        *quads = rasterized
                            .inspect_err(|error| log::warn!("a label is not drawn: {error}"))
                            .unwrap_or_default();
                    }
                    // On a whole pixel, so that text is sharp whatever its anchor.
                    let corner =
                        (content.point_at([0.0, 1.0]) + offset).map(|points| (points * *made_for).round() / *made_for);
                    quads.iter().for_each(|quad| {
                        canvas.draw_texture(
                            &quad.page,
                            quad.region,
                            Rect::at(corner + quad.rect.min(), quad.rect.size()),
                        )
                    });
                }
                None => {}
            }
        }
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

fn paint_bitmap(layout: &TextLayout, font: &PagedFont, (corner, scale): (Vec2, f32), canvas: &mut Canvas<'_>) {
    for placed in &layout.glyphs {
        let rect @ Rect { x, y, width, height } =
            Rect::at(corner + placed.rect.min() * scale, placed.rect.size() * scale);
        match placed.glyph {
            Some(glyph) => canvas.draw_texture(&font.pages[glyph.page], glyph.rect, rect),
            None => {
                let line = height / 12.0;
                let bars = [y, y + height - line].map(|y| Rect::new(x, y, width, line));
                let posts = [x, x + width - line].map(|x| Rect::new(x, y + line, line, height - 2.0 * line));
                bars.into_iter().chain(posts).for_each(|side| canvas.fill_rect(side, Color::WHITE));
            }
        }
    }
}

/// A node that has no device yet has only the default font, which is the first of every typesetter.
fn typesetter_of(node: &SceneNode) -> Rc<Typesetter> {
    node.scene_manager().map(|scene| scene.services.extension()).unwrap_or_else(|| {
        let typesetter = Typesetter::default();
        typesetter.may_load_system_fonts.set(false);
        Rc::new(typesetter)
    })
}

impl SceneNode {
    /// Adds a label as a child, with its anchor in its middle.
    pub fn add_label(&self, text: &str, font: &Font) -> LabelNode {
        let label = self.add_node(Label::default());
        label.set_anchor([0.5, 0.5]);
        label.lay_out(|label| (label.text, label.font) = (text.to_owned(), font.clone()));
        label
    }
}

impl LabelNode {
    /// Its text.
    #[doc(alias = "getString")]
    pub fn text(&self) -> String {
        self.get_or(String::new(), |label| label.text.clone())
    }

    /// Changes its text. Setting the same text again costs nothing.
    #[doc(alias = "setString")]
    pub fn set_text(&self, text: &str) {
        if self.get_or(true, |label| label.text != text) {
            self.lay_out(|label| text.clone_into(&mut label.text));
        }
    }

    /// Changes its font.
    pub fn set_font(&self, font: &Font) {
        self.lay_out(|label| label.font = font.clone());
    }

    /// Places each line within the widest.
    #[doc(alias = "setAlignment")]
    pub fn set_align(&self, align: Align) {
        self.lay_out(|label| label.options.align = align);
    }

    /// Breaks its lines to fit this many points, or with `None` only at line feeds.
    #[doc(alias = "setMaxLineWidth")]
    pub fn set_max_width(&self, points: impl Into<Option<f32>>) {
        let points = points.into();
        if points.is_none_or(|points| accept("LabelNode::set_max_width", &points)) {
            self.lay_out(|label| label.options.max_width = points);
        }
    }

    /// Has the characters that a bitmap font lacks left out, as cocos2d-x does, instead of shown as boxes.
    pub fn set_skips_missing(&self, skips_missing: bool) {
        self.lay_out(|label| label.options.skips_missing = skips_missing);
    }

    /// Draws the text once more behind itself, in `color`. A clear colour takes the shadow away.
    #[doc(alias = "enableShadow")]
    pub fn set_shadow(&self, color: Color, offset: impl IntoVec2) {
        let offset = offset.into_vec2();
        if accept("LabelNode::set_shadow", &offset) {
            self.set(|label| label.shadow = (color.a > 0.0).then_some((color, offset)));
        }
    }

    fn lay_out(&self, change: impl FnOnce(&mut Label)) {
        self.set(|label| {
            change(label);
            let (size, laid_out) = match &label.font.0 {
                Kind::Bitmap { font, scale } => {
                    let options = TextOptions {
                        max_width: label.options.max_width.map(|points| points / scale),
                        ..label.options
                    };
                    let layout = font.metrics.layout(&label.text, options);
                    (layout.size * *scale, LaidOut::Bitmap { layout, font: Rc::clone(font), scale: *scale })
                }
                Kind::Outline { face, size } => {
                    let text = typesetter_of(self).shape(&label.text, face, *size, label.options);
                    (text.size, LaidOut::Outline { text, quads: RefCell::default() })
                }
            };
            label.laid_out = Some(laid_out);
            self.set_content_size(size);
        });
    }
}
