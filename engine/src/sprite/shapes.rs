//! Nodes of plain colour: a rectangle, and drawn shapes.

use std::f32::consts::TAU;

use cgmath::InnerSpace;

use crate::base::{Color, IntoVec2, Rect, Vec2, accept, vec2};
use crate::scene::{ISceneNode, Node, SceneNode};
use crate::video::{Brush, Canvas, Vertex2};

/// A handle to a [`ColorRect`].
pub type ColorRectNode = Node<ColorRect>;

/// The node kind that fills its content box with its tint, at its opacity.
#[doc(alias = "LayerColor", alias = "LayerGradient")]
#[derive(Clone, Debug)]
pub struct ColorRect {
    /// Top and bottom.
    shades: [Color; 2],
}

impl ISceneNode for ColorRect {
    fn paint(&self, _: &SceneNode, canvas: &mut Canvas<'_>) {
        let (corners, [top, bottom]) = (canvas.content_box().corners(), self.shades);
        canvas.draw_quad(
            &Brush::default(),
            std::array::from_fn(|index| Vertex2::colored(corners[index], if index < 2 { bottom } else { top })),
        );
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl ColorRectNode {
    /// Shades it from top to bottom. These are multiplied by its tint.
    pub fn set_gradient(&self, top: Color, bottom: Color) {
        self.set(|rect| rect.shades = [top, bottom]);
    }
}

/// A handle to [`Shapes`].
pub type ShapesNode = Node<Shapes>;

/// The node kind that keeps lines and polygons, in its own space, and draws them in every frame.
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

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a rectangle as a child, with `color` as its tint and opacity, and its anchor at its bottom left corner.
    pub fn add_color_rect(&self, size: impl IntoVec2, color: Color) -> ColorRectNode {
        let rect = self.add_node(ColorRect { shades: [Color::WHITE; 2] });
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

/// Each shape is drawn over the earlier ones. One that has a point which is not finite is a warning, and is left out.
impl ShapesNode {
    /// Fills a polygon, which may be concave.
    #[doc(alias = "drawSolidPoly")]
    pub fn fill_polygon(&self, corners: impl IntoIterator<Item = impl IntoVec2>, color: Color) {
        let Some(corners) = finite_points(corners) else { return };
        let flat: Vec<f32> = corners.iter().flat_map(|corner| [corner.x, corner.y]).collect();
        self.add(corners, earcutr::earcut(&flat, &[], 2).unwrap_or_default(), color);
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

    /// Draws a line of some width through `points`, with pointed joints.
    #[doc(alias = "drawSegment", alias = "drawLine")]
    pub fn stroke_line(&self, points: impl IntoIterator<Item = impl IntoVec2>, width: f32, color: Color) {
        finite_points(points).inspect(|points| self.stroke(points, false, width, color));
    }

    /// Draws the outline of a polygon, or of a rectangle's `corners()`.
    #[doc(alias = "drawPoly", alias = "drawRect")]
    pub fn stroke_polygon(&self, corners: impl IntoIterator<Item = impl IntoVec2>, width: f32, color: Color) {
        finite_points(corners).inspect(|corners| self.stroke(corners, true, width, color));
    }

    /// Draws the outline of a circle.
    pub fn stroke_circle(&self, center: impl IntoVec2, radius: f32, width: f32, color: Color) {
        self.stroke_polygon(circle(center.into_vec2(), radius), width, color);
    }

    /// Draws a cubic Bézier curve, from its start, two controls and end.
    #[doc(alias = "drawCubicBezier")]
    pub fn stroke_bezier(&self, points: [impl IntoVec2; 4], width: f32, color: Color) {
        let [a, b, c, d] = points.map(IntoVec2::into_vec2);
        let at = |t: f32, u: f32| a * (u * u * u) + (b * u + c * t) * (3.0 * t * u) + d * (t * t * t);
        self.stroke_line((0..=48u8).map(|step| f32::from(step) / 48.0).map(|t| at(t, 1.0 - t)), width, color);
    }

    /// Forgets all its shapes.
    pub fn clear(&self) {
        self.set(|shapes| *shapes = Shapes::default());
    }

    fn stroke(&self, points: &[Vec2], is_closed: bool, width: f32, color: Color) {
        let count = points.len() - usize::from(is_closed && points.len() > 1 && points.first() == points.last());
        let sides = if is_closed && count > 1 { count } else { count.saturating_sub(1) };
        let normal =
            |side: usize| Some(points[(side + 1) % count] - points[side]).map(|way| vec2(-way.y, way.x).normalize());
        let edges = (0..count).filter(|_| sides > 0).flat_map(|index| {
            let before = if is_closed { (index + count - 1) % count } else { index.saturating_sub(1) };
            let bisector =
                normal(before).zip(normal(index.min(sides - 1))).map_or(vec2(0.0, 0.0), |(a, b)| (a + b) / 2.0);
            // A very sharp joint is blunted, or its point would reach far out.
            let reach = bisector * (width / 2.0 / bisector.magnitude2().max(0.1));
            [points[index] + reach, points[index] - reach]
        });
        let quads = (0..sides).flat_map(|side| [0, 1, 2, 1, 3, 2].map(|corner| (2 * side + corner) % (2 * count)));
        self.add(edges.collect(), quads.collect(), color);
    }

    fn add(&self, points: Vec<Vec2>, indices: Vec<usize>, color: Color) {
        self.set(|shapes| {
            shapes.indices.extend(indices.iter().map(|index| (shapes.vertices.len() + index) as u32));
            shapes.vertices.extend(points.into_iter().map(|point| Vertex2::colored(point, color)));
        });
    }
}

/// Without repeats.
fn finite_points(points: impl IntoIterator<Item = impl IntoVec2>) -> Option<Vec<Vec2>> {
    let mut points: Vec<Vec2> = points.into_iter().map(IntoVec2::into_vec2).collect();
    points.dedup();
    points.iter().all(|point| accept("a shape's point", point)).then_some(points)
}

/// With enough sides to stay within a tenth of a point of the true circle.
fn circle(center: Vec2, radius: f32) -> impl Iterator<Item = Vec2> {
    let sides = ((radius.abs().sqrt() * 7.0) as u16).clamp(16, 512);
    (0..sides)
        .map(move |side| (f32::from(side) / f32::from(sides) * TAU).sin_cos())
        .map(move |(sin, cos)| center + vec2(cos, sin) * radius)
}
