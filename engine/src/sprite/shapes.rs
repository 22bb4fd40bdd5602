//! The untextured node kinds: a coloured rectangle, and vector shapes.

use std::f32::consts::TAU;

use cgmath::InnerSpace;

use crate::base::{Color, IntoVec2, Rect, Vec2, check_finite, vec2};
use crate::scene::{ISceneNode, Node, SceneNode};
use crate::video::{Brush, Canvas, Vertex2};

/// The number of straight segments that a Bézier curve is drawn with.
const BEZIER_SEGMENTS: u8 = 48;
/// The mitre limit. A mitre's length is half the line width over the length of the mean of the two segments' normals.
/// Bounding that mean blunts very sharp joins, whose tips would otherwise reach far out.
const MIN_BISECTOR_LENGTH_SQUARED: f32 = 0.1;

/// A handle to a [`ColorRect`].
pub type ColorRectNode = Node<ColorRect>;

/// The node kind that fills its content box with its tint, at its opacity.
#[doc(alias = "LayerColor", alias = "LayerGradient")]
#[derive(Clone, Debug)]
pub struct ColorRect {
    top: Color,
    bottom: Color,
}

impl ISceneNode for ColorRect {
    fn paint(&self, _: &SceneNode, canvas: &mut Canvas<'_>) {
        let [bottom_left, bottom_right, top_right, top_left] = canvas.content_box().corners();
        canvas.draw_quad(
            &Brush::default(),
            [
                Vertex2::colored(bottom_left, self.bottom),
                Vertex2::colored(bottom_right, self.bottom),
                Vertex2::colored(top_right, self.top),
                Vertex2::colored(top_left, self.top),
            ],
        );
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl ColorRectNode {
    /// Fills the rectangle with a vertical gradient. Both colours are multiplied by the node's tint.
    pub fn set_gradient(&self, top: Color, bottom: Color) {
        self.set(|rect| *rect = ColorRect { top, bottom });
    }
}

/// A handle to [`Shapes`].
pub type ShapesNode = Node<Shapes>;

/// The node kind that stores lines and polygons in its own space, and draws them in every frame.
#[doc(alias = "DrawNode")]
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    vertices: Vec<Vertex2>,
    indices: Vec<u32>,
}

impl ISceneNode for Shapes {
    fn paint(&self, _: &SceneNode, canvas: &mut Canvas<'_>) {
        canvas.draw_triangles(&Brush::default(), &self.vertices, &self.indices);
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a rectangle as a child, with `color` as its tint and opacity, and its anchor at its bottom left corner.
    pub fn add_color_rect(&self, size: impl IntoVec2, color: Color) -> ColorRectNode {
        let rect = self.add_node(ColorRect { top: Color::WHITE, bottom: Color::WHITE });
        rect.set_content_size(size);
        rect.set_tint(color);
        rect.set_opacity(color.a);
        rect
    }

    /// Adds a child to draw shapes on.
    pub fn add_shapes(&self) -> ShapesNode {
        self.add_node(Shapes::default())
    }
}

/// Each shape is drawn over the earlier ones. A shape with a point that is not finite is left out, with a warning.
impl ShapesNode {
    /// Fills a polygon, which may be concave.
    #[doc(alias = "drawSolidPoly")]
    pub fn fill_polygon(&self, corners: impl IntoIterator<Item = impl IntoVec2>, color: Color) {
        let Some(corners) = finite_points(corners) else { return };
        let flat: Vec<f64> = corners.iter().flat_map(|corner| [corner.x.into(), corner.y.into()]).collect();
        self.add_triangles(corners, earcutr::earcut(&flat, &[], 2).unwrap_or_default(), color);
    }

    /// Fills a rectangle.
    pub fn fill_rect(&self, rect: Rect, color: Color) {
        self.fill_polygon(rect.corners(), color);
    }

    /// Fills a circle.
    #[doc(alias = "drawDot")]
    pub fn fill_circle(&self, center: impl IntoVec2, radius: f32, color: Color) {
        self.fill_polygon(circle(center.into_vec2(), radius), color);
    }

    /// Draws a polyline of `width` through `points`, with mitre joins.
    #[doc(alias = "drawSegment", alias = "drawLine")]
    pub fn stroke_line(&self, points: impl IntoIterator<Item = impl IntoVec2>, width: f32, color: Color) {
        if let Some(points) = finite_points(points) {
            self.stroke(&points, false, width, color);
        }
    }

    /// Draws the outline of a polygon, or of a rectangle's `corners()`.
    #[doc(alias = "drawPoly", alias = "drawRect")]
    pub fn stroke_polygon(&self, corners: impl IntoIterator<Item = impl IntoVec2>, width: f32, color: Color) {
        if let Some(corners) = finite_points(corners) {
            self.stroke(&corners, true, width, color);
        }
    }

    /// Draws the outline of a circle.
    pub fn stroke_circle(&self, center: impl IntoVec2, radius: f32, width: f32, color: Color) {
        self.stroke_polygon(circle(center.into_vec2(), radius), width, color);
    }

    /// Draws a cubic Bézier curve. `points` are the start, the two control points and the end.
    #[doc(alias = "drawCubicBezier")]
    pub fn stroke_bezier(&self, points: [impl IntoVec2; 4], width: f32, color: Color) {
        let [start, first_control, second_control, end] = points.map(IntoVec2::into_vec2);
        let point_at = |step: u8| {
            let t = f32::from(step) / f32::from(BEZIER_SEGMENTS);
            let u = 1.0 - t;
            start * (u * u * u) + (first_control * u + second_control * t) * (3.0 * t * u) + end * (t * t * t)
        };
        self.stroke_line((0..=BEZIER_SEGMENTS).map(point_at), width, color);
    }

    /// Removes all shapes.
    pub fn clear(&self) {
        self.set(|shapes| *shapes = Shapes::default());
    }

    /// Adds a polyline as a strip of quads with mitre joins. `points` has no consecutive duplicates.
    fn stroke(&self, points: &[Vec2], is_closed: bool, width: f32, color: Color) {
        let repeats_first_point = is_closed && points.len() > 1 && points.first() == points.last();
        let point_count = points.len() - usize::from(repeats_first_point);
        if point_count < 2 {
            return;
        }
        let segment_count = if is_closed { point_count } else { point_count - 1 };
        let normal_of = |segment: usize| {
            let direction = points[(segment + 1) % point_count] - points[segment];
            vec2(-direction.y, direction.x).normalize()
        };
        // Each point gives two vertices, one on either side of the line.
        let mut vertices = Vec::with_capacity(2 * point_count);
        for (index, &point) in points[..point_count].iter().enumerate() {
            let incoming = if is_closed { (index + point_count - 1) % point_count } else { index.saturating_sub(1) };
            let outgoing = index.min(segment_count - 1);
            let bisector = (normal_of(incoming) + normal_of(outgoing)) / 2.0;
            let mitre = bisector * (width / 2.0 / bisector.magnitude2().max(MIN_BISECTOR_LENGTH_SQUARED));
            vertices.extend([point + mitre, point - mitre]);
        }
        let quad_of = |segment: usize| [0, 1, 2, 1, 3, 2].map(|corner| (2 * segment + corner) % (2 * point_count));
        self.add_triangles(vertices, (0..segment_count).flat_map(quad_of).collect(), color);
    }

    fn add_triangles(&self, points: Vec<Vec2>, indices: Vec<usize>, color: Color) {
        self.set(|shapes| {
            shapes.indices.extend(indices.iter().map(|index| (shapes.vertices.len() + index) as u32));
            shapes.vertices.extend(points.into_iter().map(|point| Vertex2::colored(point, color)));
        });
    }
}

/// Collects `points` without consecutive duplicates. Returns `None`, with a warning, if one is not finite.
fn finite_points(points: impl IntoIterator<Item = impl IntoVec2>) -> Option<Vec<Vec2>> {
    let mut points: Vec<Vec2> = points.into_iter().map(IntoVec2::into_vec2).collect();
    points.dedup();
    if points.iter().all(|point| check_finite("a shape's point", point)) { Some(points) } else { None }
}

/// The corners of a polygon with enough sides to stay within a tenth of a point of the true circle.
fn circle(center: Vec2, radius: f32) -> impl Iterator<Item = Vec2> {
    // The error of n sides is about radius × π² / (2 n²), which is 0.1 at n = 7 √radius.
    let sides = ((radius.abs().sqrt() * 7.0) as u16).clamp(16, 512);
    (0..sides).map(move |side| {
        let (sin, cos) = (f32::from(side) / f32::from(sides) * TAU).sin_cos();
        center + vec2(cos, sin) * radius
    })
}
