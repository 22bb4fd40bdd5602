//! Text.

use std::cell::RefCell;

use super::Font;
use super::label_glyphs::Inks;
use super::label_layout::{LaidOut, Overflow, Style};
use crate::base::{Color, IntoVec2, accept};
use crate::scene::{ISceneNode, Node, SceneNode};
use crate::text::{Align, VerticalAlign};
use crate::video::Canvas;

/// The most that lines or letters are set apart, in points. Glyphs are placed in whole pixels, which must not overflow.
const MOST_SPACING: f32 = 8192.0;

/// A handle to a [`Label`].
pub type LabelNode = Node<Label>;

/// The node kind that shows text, in its tint. Its content size is the text's, unless it has an [`Overflow`].
#[derive(Clone, Debug, Default)]
pub struct Label {
    text: String,
    style: Style,
    vertical_align: VerticalAlign,
    inks: Inks,
    /// In a cell, since painting may find that the content size has changed.
    laid_out: RefCell<Option<LaidOut>>,
}

impl Label {
    /// Lays the text out unless that has been done for this room, and gives the node the size that follows.
    fn fit(&self, node: &SceneNode) {
        let (content, laid_out) = (node.content_size(), &mut *self.laid_out.borrow_mut());
        let room = self.style.room_in(content);
        laid_out.take_if(|old| old.room != room);
        let text = laid_out.get_or_insert_with(|| self.style.lay_out(&self.text, room, node));
        let size = self.style.overflow.content_size(content, text.glyphs.size());
        if size != content {
            node.set_content_size(size);
        }
    }
}

impl ISceneNode for Label {
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        if self.style.overflow != Overflow::None {
            self.fit(node);
            canvas.pen.content_box = node.content_box();
        }
        let Some(LaidOut { glyphs, .. }) = &mut *self.laid_out.borrow_mut() else { return };
        let content = canvas.content_box();
        let spare = content.size() - glyphs.size();
        let mut top_left = content.point_at([0.0, 1.0]);
        top_left.x += spare.x * self.style.options.align.share();
        top_left.y -= spare.y * self.vertical_align.share();
        let mut paint = |canvas: &mut Canvas<'_>| glyphs.paint(top_left, &self.inks, node, canvas);
        if self.style.overflow == Overflow::Clamp { canvas.clipped(&content.corners(), paint) } else { paint(canvas) }
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a label as a child, with its anchor in its middle.
    pub fn add_label(&self, text: &str, font: &Font) -> LabelNode {
        let label = self.add_node(Label::default());
        label.set_anchor([0.5, 0.5]);
        label.lay_out(|label| (label.text, label.style.font) = (text.to_owned(), font.clone()));
        label
    }
}

/// Giving a setter the value that it already has costs no layout.
impl LabelNode {
    /// Its text.
    #[doc(alias = "getString")]
    pub fn text(&self) -> String {
        self.get_or(String::new(), |label| label.text.clone())
    }

    /// Changes its text.
    #[doc(alias = "setString")]
    pub fn set_text(&self, text: &str) {
        if self.get_or(true, |label| label.text != text) {
            self.lay_out(|label| text.clone_into(&mut label.text));
        }
    }

    /// Changes its font.
    pub fn set_font(&self, font: &Font) {
        self.restyle(|style| style.font = font.clone());
    }

    /// Places each line within the content box.
    #[doc(alias = "setAlignment")]
    pub fn set_align(&self, align: Align) {
        self.restyle(|style| style.options.align = align);
    }

    /// Places the text within a content box of another height.
    #[doc(alias = "setVerticalAlignment")]
    pub fn set_vertical_align(&self, align: VerticalAlign) {
        self.set(|label| label.vertical_align = align);
    }

    /// Sets its lines this many points apart, with the glyphs in the middle of each. `None`, or a height that is not
    /// above 0, leaves that to the font.
    #[doc(alias = "setLineHeight")]
    pub fn set_line_height(&self, points: impl Into<Option<f32>>) {
        let points = points.into();
        if points.is_none_or(|points| accept("LabelNode::set_line_height", &points)) {
            let points = points.filter(|&points| points > 0.0).map(|points| points.min(MOST_SPACING));
            self.restyle(|style| style.options.line_height = points);
        }
    }

    /// Adds this many points between one character and the next. Below 0 it draws them together.
    #[doc(alias = "setAdditionalKerning")]
    pub fn set_letter_spacing(&self, points: f32) {
        if accept("LabelNode::set_letter_spacing", &points) {
            self.restyle(|style| style.options.letter_spacing = points.clamp(-MOST_SPACING, MOST_SPACING));
        }
    }

    /// Says whether its content box follows the text, or the text is fitted into the box. Set this before the content
    /// size, which until then any change to the text replaces.
    #[doc(alias = "setOverflow", alias = "setDimensions")]
    pub fn set_overflow(&self, overflow: Overflow) {
        self.restyle(|style| style.overflow = overflow);
    }

    /// Whether lines are broken to fit its box or its greatest width, and not only at line feeds. On unless set.
    #[doc(alias = "enableWrap")]
    pub fn set_wraps(&self, wraps: bool) {
        self.restyle(|style| style.wraps = wraps);
    }

    /// Breaks its lines to fit this many points, or with `None` only at line feeds. With an [`Overflow`], the content
    /// box's width counts instead.
    #[doc(alias = "setMaxLineWidth")]
    pub fn set_max_width(&self, points: impl Into<Option<f32>>) {
        let points = points.into();
        if points.is_none_or(|points| accept("LabelNode::set_max_width", &points)) {
            self.restyle(|style| style.options.max_width = points);
        }
    }

    /// Has the characters that a bitmap font lacks left out, as cocos2d-x does, instead of shown as boxes.
    pub fn set_skips_missing(&self, skips_missing: bool) {
        self.restyle(|style| style.options.skips_missing = skips_missing);
    }

    /// Draws the text once more behind itself, in `color`. A clear colour takes the shadow away.
    #[doc(alias = "enableShadow")]
    pub fn set_shadow(&self, color: Color, offset: impl IntoVec2) {
        let offset = offset.into_vec2();
        if accept("LabelNode::set_shadow", &offset) {
            self.set(|label| label.inks.shadow = (color.a > 0.0).then_some((color, offset)));
        }
    }

    /// Draws a border of `width` points, and at most 64 pixels, round the glyphs of a TrueType font. It does not change
    /// the content size. A clear colour or a width of 0 takes it away.
    #[doc(alias = "enableOutline")]
    pub fn set_outline(&self, color: Color, width: f32) {
        if accept("LabelNode::set_outline", &color) && accept("LabelNode::set_outline", &width) {
            self.set(|label| label.inks.outline = (color.a > 0.0 && width > 0.0).then_some((color, width)));
        }
    }

    /// Follows a change of content size now, not when it is next painted. A box that follows the text goes back to it.
    pub(crate) fn refit(&self) {
        self.get_or((), |label| label.fit(self));
    }

    fn restyle(&self, change: impl FnOnce(&mut Style)) {
        let changed = self.get_or(None, |label| {
            let mut style = label.style.clone();
            change(&mut style);
            (style != label.style).then_some(style)
        });
        if let Some(style) = changed {
            self.lay_out(|label| label.style = style);
        }
    }

    fn lay_out(&self, change: impl FnOnce(&mut Label)) {
        self.set(|label| {
            change(label);
            label.laid_out.take();
            label.fit(self);
        });
    }
}
