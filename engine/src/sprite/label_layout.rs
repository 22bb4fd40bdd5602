//! Fits a label's text and its content box to each other: wrapping, and shrinking to fit.

use super::Font;
use super::text_block::TextBlock;
use crate::base::{Vec2, vec2};
use crate::scene::SceneNode;
use crate::text::TextOptions;

/// In points. It keeps rounding errors from shrinking text that fits exactly.
const FIT_TOLERANCE: f32 = 0.01;

/// How a label's text and its content box are fitted to each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overflow {
    /// The content box takes the size of the text.
    #[default]
    None,
    /// Text outside the content box is clipped.
    Clamp,
    /// Text that does not fit takes the largest whole font size that does. The line height and the letter spacing
    /// shrink with the font.
    Shrink,
    /// The content box keeps its width, and takes the height of the text.
    ResizeHeight,
}

impl Overflow {
    /// The content size of a label that was `given` one, and whose text measures `text`.
    pub(super) fn content_size(self, given: Vec2, text: Vec2) -> Vec2 {
        match self {
            Self::None => text,
            Self::Clamp | Self::Shrink => given,
            Self::ResizeHeight => vec2(given.x, text.y),
        }
    }
}

/// The settings of a label that its layout depends on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LayoutStyle {
    pub(super) font: Font,
    pub(super) options: TextOptions,
    pub(super) overflow: Overflow,
    pub(super) wraps: bool,
}

/// The parts of a label's content size that its layout depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Constraints {
    wrap_width: Option<f32>,
    shrink_to: Option<Vec2>,
}

/// A label's text, and the constraints that it was laid out for.
#[derive(Clone, Debug)]
pub(super) struct LabelLayout {
    pub(super) constraints: Constraints,
    pub(super) block: TextBlock,
}

impl Default for LayoutStyle {
    fn default() -> Self {
        Self { font: Font::default(), options: TextOptions::default(), overflow: Overflow::None, wraps: true }
    }
}

impl LayoutStyle {
    pub(super) fn constraints_for(&self, content: Vec2) -> Constraints {
        let width = if self.overflow == Overflow::None { self.options.max_width } else { Some(content.x) };
        Constraints {
            wrap_width: if self.wraps { width } else { None },
            shrink_to: if self.overflow == Overflow::Shrink { Some(content) } else { None },
        }
    }

    pub(super) fn lay_out(&self, text: &str, constraints: Constraints, node: &SceneNode) -> LabelLayout {
        let lay_out_in = |font: &Font, options| {
            TextBlock::new(text, font, TextOptions { max_width: constraints.wrap_width, ..options }, node)
        };
        // The width of TrueType text is rounded up to a whole point, so the box's width is rounded up too.
        let fits = |block: &TextBlock| {
            constraints.shrink_to.is_none_or(|bounds| {
                block.size().x <= bounds.x.ceil() + FIT_TOLERANCE && block.size().y <= bounds.y + FIT_TOLERANCE
            })
        };
        let mut block = lay_out_in(&self.font, self.options);
        if fits(&block) {
            return LabelLayout { constraints, block };
        }
        let full_size = self.font.size();
        // A binary search for the largest whole font size that fits.
        let mut fitting = 0;
        let mut too_large = full_size.ceil() as u16;
        while too_large - fitting > 1 {
            let size = fitting.midpoint(too_large);
            let font = self.font.with_size(size.into());
            let candidate = lay_out_in(&font, self.options.scaled(|length| length * font.size() / full_size));
            // If no size fits, the smallest is used.
            if fits(&candidate) || size == 1 {
                fitting = size;
                block = candidate;
            } else {
                too_large = size;
            }
        }
        LabelLayout { constraints, block }
    }
}
