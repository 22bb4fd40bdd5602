//! The transitions between two of the director's scenes.

use super::ColorRectNode;
use crate::animators::{Curve, Ease};
use crate::base::{Color, Rect, vec2};
use crate::scene::SceneNode;

/// An edge of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names explain themselves")]
#[non_exhaustive]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

/// How the director changes scenes. During a transition both scenes run, and listeners get no input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition {
    pub(super) duration_ms: u64,
    effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Effect {
    Fade(Color),
    Slide(Side),
}

impl Transition {
    /// Changes scenes at once.
    pub const CUT: Self = Self::fade(0, Color::BLACK);

    /// The old scene fades out to `color`, and then the new scene fades in.
    #[doc(alias = "TransitionFade")]
    pub const fn fade(duration_ms: u64, color: Color) -> Self {
        Self { duration_ms, effect: Effect::Fade(color) }
    }

    /// The new scene comes in from one side, and pushes the old one out.
    #[doc(alias = "TransitionSlideInL")]
    pub const fn slide(duration_ms: u64, from: Side) -> Self {
        Self { duration_ms, effect: Effect::Slide(from) }
    }

    /// Sets the scenes and the overlay to their state at `progress`, from 0 to 1. At 1 both scenes are back at the
    /// origin.
    pub(super) fn apply(
        self,
        progress: f32,
        outgoing: Option<&SceneNode>,
        incoming: Option<&SceneNode>,
        fade_overlay: &ColorRectNode,
        visible: Rect,
    ) {
        match self.effect {
            Effect::Fade(color) => {
                if let Some(outgoing) = outgoing {
                    outgoing.set_visible(progress < 0.5);
                }
                if let Some(incoming) = incoming {
                    incoming.set_visible(progress >= 0.5);
                }
                fade_overlay.set_tint(color);
                fade_overlay.set_opacity(1.0 - (2.0 * progress - 1.0).abs());
                fade_overlay.set_position(visible.min());
                fade_overlay.set_content_size(visible.size());
            }
            Effect::Slide(side) => {
                let offscreen = match side {
                    Side::Left => vec2(-visible.width, 0.0),
                    Side::Right => vec2(visible.width, 0.0),
                    Side::Top => vec2(0.0, visible.height),
                    Side::Bottom => vec2(0.0, -visible.height),
                };
                let eased = Ease::Out(Curve::Quadratic).apply(progress);
                if let Some(outgoing) = outgoing {
                    outgoing.set_position(offscreen * if progress < 1.0 { -eased } else { 0.0 });
                }
                if let Some(incoming) = incoming {
                    incoming.set_position(offscreen * (1.0 - eased));
                }
            }
        }
    }
}
