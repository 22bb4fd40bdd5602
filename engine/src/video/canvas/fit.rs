//! Where in the picture a canvas lies.

use cgmath::{Matrix3, SquareMatrix};

use crate::base::{Aabb, Frustum, IntoVec2, Mat4, Rect, Vec2, Vec3, vec2, vec3};
use crate::video::{Filter, View, Viewport};

/// How a design resolution is fitted into a picture of another shape.
#[doc(alias = "ResolutionPolicy")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FitPolicy {
    /// All of it shows, undistorted, between two empty bars.
    ShowAll,
    /// It covers the picture, undistorted, and two of its edges are cut off.
    NoBorder,
    /// It is stretched to cover the picture exactly.
    ExactFit,
    /// Its height fills the picture, and more or less of the world shows to the right.
    FixedHeight,
    /// Its width fills the picture, and more or less of the world shows above.
    FixedWidth,
    /// All of it shows, undistorted, and more of the world to the right or above in place of empty bars.
    Expand,
}

/// The points of an overlay: y is up, from the bottom left corner. By default a point is a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Fit(Option<(Vec2, FitPolicy)>);

impl Fit {
    /// A design resolution of this many points. One that has no area counts as the default.
    #[doc(alias = "setDesignResolutionSize")]
    pub(crate) fn new(design_size: impl IntoVec2, policy: FitPolicy) -> Self {
        let size = design_size.into_vec2();
        Self([size.x, size.y].iter().all(|side| side.is_finite() && *side > 0.0).then_some((size, policy)))
    }

    pub(crate) fn design(self) -> Option<(Vec2, FitPolicy)> {
        self.0
    }

    /// The pixels that are drawn into, and the points that they show.
    pub(crate) fn apply(self, viewport: Viewport) -> (Viewport, Rect) {
        let pixels = vec2(viewport.width.max(1) as f32, viewport.height.max(1) as f32);
        let Some((design, policy)) = self.0 else { return (viewport, Rect::at([0.0; 2], pixels)) };
        let ratios = vec2(pixels.x / design.x, pixels.y / design.y);
        match policy {
            FitPolicy::ExactFit => (viewport, Rect::at([0.0; 2], design)),
            FitPolicy::FixedHeight => (viewport, Rect::at([0.0; 2], pixels / ratios.y)),
            FitPolicy::FixedWidth => (viewport, Rect::at([0.0; 2], pixels / ratios.x)),
            FitPolicy::Expand => (viewport, Rect::at([0.0; 2], pixels / ratios.x.min(ratios.y))),
            FitPolicy::NoBorder => {
                let size = pixels / ratios.x.max(ratios.y);
                (viewport, Rect::at((design - size) / 2.0, size))
            }
            FitPolicy::ShowAll => {
                let size = (design * ratios.x.min(ratios.y)).map(|side| side.round() as u32);
                let (width, height) = (size.x.min(viewport.width), size.y.min(viewport.height));
                let (x, y) = (viewport.x + (viewport.width - width) / 2, viewport.y + (viewport.height - height) / 2);
                (Viewport::new(x, y, width, height), Rect::at([0.0; 2], design))
            }
        }
    }
}

/// What a whole canvas is drawn onto.
#[derive(Clone)]
pub(crate) struct Surface {
    pub(in crate::video) to_clip: Mat4,
    pub(in crate::video) viewport: Viewport,
    pub(super) extent: Extent,
    pub(crate) filter: Filter,
    pub(super) pixels_per_point: f32,
}

#[derive(Clone)]
pub(super) enum Extent {
    /// Over everything, showing this much of the world's x and y.
    Overlay(Rect),
    /// In the world, hidden by what is in front of it.
    World(Box<Frustum>),
}

impl Surface {
    pub(crate) fn overlay(fit: Fit, viewport: Viewport) -> Self {
        let (viewport, shown) = fit.apply(viewport);
        let to_clip = Mat4::from_nonuniform_scale(2.0 / shown.width, 2.0 / shown.height, 0.0)
            * Mat4::from_translation(-shown.center().extend(0.0));
        let pixels_per_point = viewport.height as f32 / shown.height;
        Self { to_clip, viewport, extent: Extent::Overlay(shown), filter: Filter::Bilinear, pixels_per_point }
    }

    pub(crate) fn in_world(view: &View) -> Self {
        let (to_clip, extent) =
            (view.projection_matrix() * view.view_matrix(), Extent::World(view.frustum.clone().into()));
        Self { to_clip, viewport: view.viewport, extent, filter: Filter::Bilinear, pixels_per_point: 1.0 }
    }

    pub(in crate::video) fn is_in_world(&self) -> bool {
        matches!(self.extent, Extent::World(_))
    }

    /// Whether any of the box between two points of the world may be in the picture.
    #[inline]
    pub(super) fn sees(&self, min: Vec3, max: Vec3) -> bool {
        match &self.extent {
            Extent::Overlay(shown) => {
                max.x > shown.x && max.y > shown.y && min.x < shown.max().x && min.y < shown.max().y
            }
            Extent::World(frustum) => frustum.sees(Aabb::new(min, max)),
        }
    }

    /// The pixel at which a point of a plane is drawn. `None` behind the camera.
    pub(crate) fn to_pixel(&self, plane: Mat4, point: Vec2) -> Option<Vec2> {
        flatten(self.homography(plane) * point.extend(1.0))
    }

    /// The point of a plane that is drawn at `pixel`. `None` if it is seen edge on, or is behind the camera there.
    pub(crate) fn to_point(&self, plane: Mat4, pixel: Vec2) -> Option<Vec2> {
        let inverse = self.homography(plane).cast::<f64>()?.invert()?;
        flatten((inverse * pixel.map(f64::from).extend(1.0)).map(|number| number as f32))
    }

    /// From x, y and 1 in a plane to a pixel's x, y and 1, times the depth.
    fn homography(&self, plane: Mat4) -> Matrix3<f32> {
        let (Viewport { x, y, width, height }, matrix) = (self.viewport, self.to_clip * plane);
        let half = vec2(width as f32, height as f32) / 2.0;
        let [x, y, w] = [matrix.x, matrix.y, matrix.w].map(|clip| {
            vec3((clip.w + clip.x) * half.x + clip.w * x as f32, (clip.w - clip.y) * half.y + clip.w * y as f32, clip.w)
        });
        Matrix3::from_cols(x, y, w)
    }
}

fn flatten(point: Vec3) -> Option<Vec2> {
    Some(point.truncate() / point.z).filter(|flat| point.z > 0.0 && (flat.x + flat.y).is_finite())
}
