//! Fitting a label's text and its content box to each other.

use super::Font;
use super::label_glyphs::Glyphs;
use crate::base::{Vec2, vec2};
use crate::scene::SceneNode;
use crate::text::TextOptions;

/// So that rounding cannot shrink text that fits exactly.
const SLACK: f32 = 0.01;

/// How a label's text and its content box are fitted to each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overflow {
    /// The box follows the text.
    #[default]
    None,
    /// What is outside the box is cut off.
    Clamp,
    /// Text that does not fit takes the largest whole font size that does. Its line height and letter spacing shrink
    /// with it.
    Shrink,
    /// The box keeps its width, and takes the text's height.
    ResizeHeight,
}

impl Overflow {
    pub(super) fn content_size(self, given: Vec2, text: Vec2) -> Vec2 {
        match self {
            Self::None => text,
            Self::Clamp | Self::Shrink => given,
            Self::ResizeHeight => vec2(given.x, text.y),
        }
    }
}

/// The settings of a label that a layout depends on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Style {
    pub(super) font: Font,
    pub(super) options: TextOptions,
    pub(super) overflow: Overflow,
    pub(super) wraps: bool,
}

/// As much of the content size as a layout depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Room {
    wrap_at: Option<f32>,
    shrink_to: Option<Vec2>,
}

#[derive(Clone, Debug)]
pub(super) struct LaidOut {
    pub(super) room: Room,
    pub(super) glyphs: Glyphs,
}

impl Default for Style {
    fn default() -> Self {
        Self { font: Font::default(), options: TextOptions::default(), overflow: Overflow::None, wraps: true }
    }
}

impl Style {
    pub(super) fn room_in(&self, content: Vec2) -> Room {
        let width = if self.overflow == Overflow::None { self.options.max_width } else { Some(content.x) };
        Room {
            wrap_at: width.filter(|_| self.wraps),
            shrink_to: (self.overflow == Overflow::Shrink).then_some(content),
        }
    }

    pub(super) fn lay_out(&self, text: &str, room: Room, node: &SceneNode) -> LaidOut {
        let set_in =
            |font: &Font, options| Glyphs::new(text, font, TextOptions { max_width: room.wrap_at, ..options }, node);
        // The width of TrueType text is rounded up to a point.
        let fits = |glyphs: &Glyphs| {
            room.shrink_to
                .is_none_or(|most| glyphs.size().x <= most.x.ceil() + SLACK && glyphs.size().y <= most.y + SLACK)
        };
        let mut glyphs = set_in(&self.font, self.options);
        if fits(&glyphs) {
            return LaidOut { room, glyphs };
        }
        let own_size = self.font.size();
        let (mut fitting, mut too_large) = (0, own_size.ceil() as u16);
        while too_large - fitting > 1 {
            let size = fitting.midpoint(too_large);
            let font = self.font.with_size(size.into());
            let tried = set_in(&font, self.options.scaled(|length| length * font.size() / own_size));
            // If nothing fits, the smallest is shown.
            if fits(&tried) || size == 1 {
                (fitting, glyphs) = (size, tried);
            } else {
                too_large = size;
            }
        }
        LaidOut { room, glyphs }
    }
}
