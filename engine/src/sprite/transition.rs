//! The ways from one of the director's scenes to the next.

use super::ColorRectNode;
use crate::animators::{Curve, Ease};
use crate::base::{Color, Rect, vec2};
use crate::scene::SceneNode;

/// An edge of the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names explain themselves")]
#[non_exhaustive]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

/// How the director changes scenes. Meanwhile both run, and listeners get no input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition {
    pub(super) duration_ms: u64,
    style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    Fade(Color),
    Slide(Side),
}

impl Transition {
    /// At once.
    pub const CUT: Self = Self::fade(0, Color::BLACK);

    /// The old scene fades to `color`, and that to the new scene.
    #[doc(alias = "TransitionFade")]
    pub const fn fade(duration_ms: u64, color: Color) -> Self {
        Self { duration_ms, style: Style::Fade(color) }
    }

    /// The new scene comes in from one side, and pushes the old one out.
    #[doc(alias = "TransitionSlideInL")]
    pub const fn slide(duration_ms: u64, from: Side) -> Self {
        Self { duration_ms, style: Style::Slide(from) }
    }

    /// At a `progress` of 1 both scenes are back in their places.
    pub(super) fn pose(self, progress: f32, [old, new]: [Option<&SceneNode>; 2], veil: &ColorRectNode, visible: Rect) {
        match self.style {
            Style::Fade(color) => {
                old.inspect(|old| old.set_visible(progress < 0.5));
                new.inspect(|new| new.set_visible(progress >= 0.5));
                veil.set_tint(color);
                veil.set_opacity(1.0 - (2.0 * progress - 1.0).abs());
                veil.set_position(visible.min());
                veil.set_content_size(visible.size());
            }
            Style::Slide(side) => {
                let away = match side {
                    Side::Left => vec2(-visible.width, 0.0),
                    Side::Right => vec2(visible.width, 0.0),
                    Side::Top => vec2(0.0, visible.height),
                    Side::Bottom => vec2(0.0, -visible.height),
                };
                let eased = Ease::Out(Curve::Quadratic).apply(progress);
                old.inspect(|old| old.set_position(away * if progress < 1.0 { -eased } else { 0.0 }));
                new.inspect(|new| new.set_position(away * (1.0 - eased)));
            }
        }
    }
}
