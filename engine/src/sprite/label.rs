//! The label node kind: text in a 2D layer.

use std::cell::RefCell;

use super::Font;
use super::label_layout::{LabelLayout, LayoutStyle, Overflow};
use super::text_block::{FontStyle, MAX_SPACING, TextEffects, TextOutline, TextShadow};
use crate::base::{Color, IntoVec2, check_finite};
use crate::scene::{ISceneNode, Node, SceneNode};
use crate::text::{Align, VerticalAlign};
use crate::video::{Canvas, Filter};

/// A handle to a [`Label`].
pub type LabelNode = Node<Label>;

/// The node kind that shows text, coloured by the node's tint. Its content size is the text's, unless it has an
/// [`Overflow`].
#[derive(Clone, Debug, Default)]
pub struct Label {
    text: String,
    style: LayoutStyle,
    vertical_align: VerticalAlign,
    /// Whether a bitmap font's first line starts at the very top, and its last line counts as high as the font size.
    aligns_by_font_size: bool,
    effects: TextEffects,
    /// In a `RefCell`, because painting lays the text out again when it finds that the content size has changed.
    layout: RefCell<Option<LabelLayout>>,
}

impl Label {
    /// Lays the text out unless the layout suits the node's content size, and then resizes the node as the overflow
    /// asks.
    fn update_layout(&self, node: &SceneNode) {
        let content = node.content_size();
        let layout = &mut *self.layout.borrow_mut();
        let constraints = self.style.constraints_for(content);
        layout.take_if(|old| old.constraints != constraints);
        let text = layout.get_or_insert_with(|| self.style.lay_out(&self.text, constraints, node));
        let size = self.style.overflow.content_size(content, text.block.size());
        if size != content {
            node.set_content_size(size);
        }
    }
}

impl ISceneNode for Label {
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        if self.style.overflow != Overflow::None {
            self.update_layout(node);
            canvas.set_content_box(node.content_box());
        }
        let Some(LabelLayout { block, .. }) = &mut *self.layout.borrow_mut() else { return };
        let content = canvas.content_box();
        let free_space = content.size() - block.size();
        let mut top_left = content.point_at([0.0, 1.0]);
        top_left.x += free_space.x * self.style.options.align.fraction();
        top_left.y -= free_space.y * self.vertical_align.fraction();
        if self.aligns_by_font_size {
            top_left.y += block.rise_when_aligned_by_font_size(self.vertical_align.fraction());
        }
        let mut paint = |canvas: &mut Canvas<'_>| block.paint(top_left, &self.effects, node, canvas);
        if self.style.overflow == Overflow::Clamp { canvas.clipped(&content.corners(), paint) } else { paint(canvas) }
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a label as a child, with its anchor at its centre.
    pub fn add_label(&self, text: &str, font: &Font) -> LabelNode {
        let label = self.add_node(Label::default());
        label.set_anchor([0.5, 0.5]);
        label.edit_and_lay_out(|label| {
            label.text = text.to_owned();
            label.style.font = font.clone();
        });
        label
    }
}

/// A setter that is given the current value does not lay the text out again.
impl LabelNode {
    /// The label's text.
    #[doc(alias = "getString")]
    pub fn text(&self) -> String {
        self.get_or(String::new(), |label| label.text.clone())
    }

    /// Sets the label's text.
    #[doc(alias = "setString")]
    pub fn set_text(&self, text: &str) {
        if self.get_or(true, |label| label.text != text) {
            self.edit_and_lay_out(|label| text.clone_into(&mut label.text));
        }
    }

    /// Sets the label's font.
    pub fn set_font(&self, font: &Font) {
        self.edit_style(|style| style.font = font.clone());
    }

    /// Sets the horizontal alignment of each line within the content box.
    #[doc(alias = "setAlignment")]
    pub fn set_align(&self, align: Align) {
        self.edit_style(|style| style.options.align = align);
    }

    /// Sets the vertical alignment of the text within a content box of another height.
    #[doc(alias = "setVerticalAlignment")]
    pub fn set_vertical_align(&self, align: VerticalAlign) {
        self.set(|label| label.vertical_align = align);
    }

    /// Sets the distance between baselines, in points. Glyphs are centred in their line. `None`, or a height that is
    /// not above 0, uses the font's line height.
    #[doc(alias = "setLineHeight")]
    pub fn set_line_height(&self, points: impl Into<Option<f32>>) {
        let points = points.into();
        if points.is_none_or(|points| check_finite("LabelNode::set_line_height", &points)) {
            let points = points.filter(|&points| points > 0.0).map(|points| points.min(MAX_SPACING));
            self.edit_style(|style| style.options.line_height = points);
        }
    }

    /// Adds `points` between one character and the next. A negative value moves them closer together.
    #[doc(alias = "setAdditionalKerning")]
    pub fn set_letter_spacing(&self, points: f32) {
        if check_finite("LabelNode::set_letter_spacing", &points) {
            self.edit_style(|style| style.options.letter_spacing = points.clamp(-MAX_SPACING, MAX_SPACING));
        }
    }

    /// Sets whether the content box follows the text, or the text is fitted into the box.
    ///
    /// Call this before setting the content size. With [`Overflow::None`], any change to the text replaces that size.
    #[doc(alias = "setOverflow", alias = "setDimensions")]
    pub fn set_overflow(&self, overflow: Overflow) {
        self.edit_style(|style| style.overflow = overflow);
    }

    /// Sets whether lines wrap at the content box or the maximum width, or only at line feeds. The default is to wrap.
    #[doc(alias = "enableWrap")]
    pub fn set_wraps(&self, wraps: bool) {
        self.edit_style(|style| style.wraps = wraps);
    }

    /// Sets the width in points at which lines wrap. `None` breaks lines only at line feeds. With an [`Overflow`], the
    /// width of the content box is used instead.
    #[doc(alias = "setMaxLineWidth")]
    pub fn set_max_width(&self, points: impl Into<Option<f32>>) {
        let points = points.into();
        if points.is_none_or(|points| check_finite("LabelNode::set_max_width", &points)) {
            self.edit_style(|style| style.options.max_width = points);
        }
    }

    /// Sets whether characters that a bitmap font lacks are left out, as in cocos2d-x, instead of drawn as boxes.
    pub fn set_skips_missing(&self, skips_missing: bool) {
        self.edit_style(|style| style.options.skips_missing = skips_missing);
    }

    /// Draws a drop shadow in `color`, `offset` points from the text. A transparent colour removes the shadow.
    #[doc(alias = "enableShadow")]
    pub fn set_shadow(&self, color: Color, offset: impl IntoVec2) {
        let offset = offset.into_vec2();
        if check_finite("LabelNode::set_shadow", &offset) {
            let shadow = if color.a > 0.0 { Some(TextShadow::new(color, offset)) } else { None };
            self.set(|label| label.effects.shadow = shadow);
        }
    }

    /// Draws an outline of `width` points, and at most 64 pixels, around the glyphs of a TrueType font. The content
    /// size does not change. A transparent colour or a width of 0 removes the outline.
    #[doc(alias = "enableOutline")]
    pub fn set_outline(&self, color: Color, width: f32) {
        if check_finite("LabelNode::set_outline", &color) && check_finite("LabelNode::set_outline", &width) {
            let outline = if color.a > 0.0 && width > 0.0 { Some(TextOutline::new(color, width)) } else { None };
            self.set(|label| label.effects.outline = outline);
        }
    }

    /// Sets synthetic bold, italic and underline for a TrueType font. The content size does not change.
    pub(crate) fn set_font_style(&self, font_style: FontStyle) {
        self.set(|label| label.effects.font_style = font_style);
    }

    /// Sets the texture filter of a bitmap font. `None` uses the layer's filter.
    pub(crate) fn set_filter(&self, filter: Option<Filter>) {
        self.set(|label| label.effects.filter = filter);
    }

    /// Sets whether a bitmap font's lines are aligned the way that Cocos Creator aligns shrunk text.
    pub(crate) fn set_aligns_by_font_size(&self, aligns_by_font_size: bool) {
        self.set(|label| label.aligns_by_font_size = aligns_by_font_size);
    }

    /// Whether text in a TrueType font has a character that no font has, and so shows a box.
    pub(crate) fn has_missing_glyph(&self) -> bool {
        self.get_or(false, |label| {
            label.layout.borrow().as_ref().is_some_and(|layout| layout.block.has_missing_glyph())
        })
    }

    /// Applies a change of content size at once, not at the next painting. A box that follows the text returns to its
    /// size.
    pub(crate) fn update_layout(&self) {
        self.get_or((), |label| label.update_layout(self));
    }

    /// Applies `change` to the style, and lays the text out again if the style differs.
    fn edit_style(&self, change: impl FnOnce(&mut LayoutStyle)) {
        let changed = self.get_or(None, |label| {
            let mut style = label.style.clone();
            change(&mut style);
            if style == label.style { None } else { Some(style) }
        });
        if let Some(style) = changed {
            self.edit_and_lay_out(|label| label.style = style);
        }
    }

    fn edit_and_lay_out(&self, change: impl FnOnce(&mut Label)) {
        self.set(|label| {
            change(label);
            label.layout.take();
            label.update_layout(self);
        });
    }
}
