//! What a canvas is projected onto: an overlay on the screen, or a camera's view of the 3D world.

use cgmath::{Matrix3, SquareMatrix};

use super::fit::{Fit, FittedView};
use crate::base::{Aabb, Frustum, Mat4, Rect, Vec2, Vec3, vec2, vec3};
use crate::graphics::{Filter, View, Viewport};

/// The projection and viewport that a whole canvas is drawn with.
#[derive(Clone)]
pub(crate) struct Surface {
    /// From world space to clip space.
    pub(crate) to_clip: Mat4,
    pub(crate) viewport: Viewport,
    /// The filter of brushes that name none.
    pub(crate) filter: Filter,
    /// 1 in the 3D world.
    pub(crate) pixels_per_point: f32,
    bounds: VisibleBounds,
}

/// The part of the world that a surface shows.
#[derive(Clone)]
enum VisibleBounds {
    /// An overlay is drawn over everything, and shows this rectangle of the world's x and y.
    Overlay(Rect),
    /// A canvas in the 3D world is depth tested, and shows what is in the camera's frustum.
    World(Box<Frustum>),
}

impl Surface {
    pub(crate) fn overlay(fit: Fit, viewport: Viewport) -> Self {
        let FittedView { viewport, visible } = fit.apply(viewport);
        Self {
            to_clip: Mat4::from_nonuniform_scale(2.0 / visible.width, 2.0 / visible.height, 0.0)
                * Mat4::from_translation(-visible.center().extend(0.0)),
            viewport,
            filter: Filter::Bilinear,
            pixels_per_point: viewport.height as f32 / visible.height,
            bounds: VisibleBounds::Overlay(visible),
        }
    }

    pub(crate) fn in_world(view: &View) -> Self {
        Self {
            to_clip: view.projection_matrix() * view.view_matrix(),
            viewport: view.viewport(),
            filter: Filter::Bilinear,
            pixels_per_point: 1.0,
            bounds: VisibleBounds::World(view.frustum.clone().into()),
        }
    }

    pub(crate) fn is_in_world(&self) -> bool {
        matches!(self.bounds, VisibleBounds::World(_))
    }

    /// The rectangle of the world that an overlay shows. `None` in the 3D world.
    pub(crate) fn overlay_rect(&self) -> Option<Rect> {
        match self.bounds {
            VisibleBounds::Overlay(visible) => Some(visible),
            VisibleBounds::World(_) => None,
        }
    }

    /// Whether any of the world-space box from `min` to `max` may be on the screen.
    #[inline]
    pub(super) fn may_show(&self, min: Vec3, max: Vec3) -> bool {
        match &self.bounds {
            VisibleBounds::Overlay(visible) => {
                max.x > visible.x && max.y > visible.y && min.x < visible.max().x && min.y < visible.max().y
            }
            VisibleBounds::World(frustum) => frustum.intersects(Aabb::new(min, max)),
        }
    }

    /// The pixel at which `point` of a plane is drawn. `None` if the point is behind the camera.
    pub(crate) fn to_pixel(&self, plane_to_world: Mat4, point: Vec2) -> Option<Vec2> {
        perspective_divide(self.homography(plane_to_world) * point.extend(1.0))
    }

    /// The point of a plane that is drawn at `pixel`. `None` if the plane is seen edge on, or is behind the camera
    /// there.
    pub(crate) fn to_point(&self, plane_to_world: Mat4, pixel: Vec2) -> Option<Vec2> {
        let inverse = self.homography(plane_to_world).cast::<f64>()?.invert()?;
        perspective_divide((inverse * pixel.map(f64::from).extend(1.0)).map(|coordinate| coordinate as f32))
    }

    /// Takes the homogeneous coordinates (x, y, 1) of a point in a plane to those of its pixel.
    fn homography(&self, plane_to_world: Mat4) -> Matrix3<f32> {
        let Viewport { x, y, width, height } = self.viewport;
        let plane_to_clip = self.to_clip * plane_to_world;
        let half_size = vec2(width as f32, height as f32) / 2.0;
        let [x_column, y_column, origin_column] = [plane_to_clip.x, plane_to_clip.y, plane_to_clip.w].map(|clip| {
            let pixel_x = (clip.w + clip.x) * half_size.x + clip.w * x as f32;
            let pixel_y = (clip.w - clip.y) * half_size.y + clip.w * y as f32;
            vec3(pixel_x, pixel_y, clip.w)
        });
        Matrix3::from_cols(x_column, y_column, origin_column)
    }
}

/// `None` for a point behind the camera or at infinity.
fn perspective_divide(homogeneous: Vec3) -> Option<Vec2> {
    let point = homogeneous.truncate() / homogeneous.z;
    if homogeneous.z > 0.0 && (point.x + point.y).is_finite() { Some(point) } else { None }
}
