//! Fitting an overlay's design resolution into a viewport.

use crate::base::{IntoVec2, Rect, Vec2, vec2};
use crate::graphics::Viewport;

/// How a design resolution is fitted into a viewport of another shape.
#[doc(alias = "ResolutionPolicy")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FitPolicy {
    /// Letterboxing: the whole design shows, undistorted, between two empty bars.
    ShowAll,
    /// The design covers the viewport, undistorted, and two of its edges are cut off.
    NoBorder,
    /// The design is stretched to cover the viewport exactly.
    ExactFit,
    /// The design's height fills the viewport, and more or less of the world shows to the right.
    FixedHeight,
    /// The design's width fills the viewport, and more or less of the world shows above.
    FixedWidth,
    /// The whole design shows, undistorted, with more of the world to the right or above in place of empty bars.
    Expand,
}

/// The coordinates of an overlay, in points with y up from the bottom left corner. By default a point is a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Fit(Option<DesignResolution>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DesignResolution {
    /// In points.
    pub(crate) size: Vec2,
    pub(crate) policy: FitPolicy,
}

/// The result of fitting an overlay into a viewport.
pub(crate) struct FittedView {
    /// The pixels that are drawn into.
    pub(crate) viewport: Viewport,
    /// The points that those pixels show.
    pub(crate) visible: Rect,
}

impl Fit {
    /// A design resolution of this many points. One that has no area, or is not finite, gives the default.
    pub(crate) fn new(design_size: impl IntoVec2, policy: FitPolicy) -> Self {
        let size = design_size.into_vec2();
        let is_valid = [size.x, size.y].iter().all(|side| side.is_finite() && *side > 0.0);
        if is_valid { Self(Some(DesignResolution { size, policy })) } else { Self::default() }
    }

    /// `None` if a point is a pixel.
    pub(crate) fn design(self) -> Option<DesignResolution> {
        self.0
    }

    pub(crate) fn apply(self, viewport: Viewport) -> FittedView {
        let pixels = vec2(viewport.width.max(1) as f32, viewport.height.max(1) as f32);
        let from_origin = |size: Vec2| FittedView { viewport, visible: Rect::at([0.0; 2], size) };
        let Some(DesignResolution { size: design, policy }) = self.0 else { return from_origin(pixels) };
        let scale = vec2(pixels.x / design.x, pixels.y / design.y);
        match policy {
            FitPolicy::ExactFit => from_origin(design),
            FitPolicy::FixedHeight => from_origin(pixels / scale.y),
            FitPolicy::FixedWidth => from_origin(pixels / scale.x),
            FitPolicy::Expand => from_origin(pixels / scale.x.min(scale.y)),
            FitPolicy::NoBorder => {
                let size = pixels / scale.x.max(scale.y);
                FittedView { viewport, visible: Rect::at((design - size) / 2.0, size) }
            }
            FitPolicy::ShowAll => {
                let size = (design * scale.x.min(scale.y)).map(|side| side.round() as u32);
                let width = size.x.min(viewport.width);
                let height = size.y.min(viewport.height);
                let x = viewport.x + (viewport.width - width) / 2;
                let y = viewport.y + (viewport.height - height) / 2;
                FittedView { viewport: Viewport::new(x, y, width, height), ..from_origin(design) }
            }
        }
    }
}
