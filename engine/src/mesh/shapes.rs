//! Meshes made from numbers, laid out as Irrlicht's are.

use std::f32::consts::{PI, TAU};

use super::{Mesh, MeshBuffer, Origin};
use crate::base::{Handle, IntoVec2, Vec2, Vec3, accept, unit, vec2, vec3};
use crate::video::{Geometry, Material, Vertex};

/// The most columns, rows or sides of a shape, which keeps a slip of the finger from taking all memory.
const MOST_DIVISIONS: u32 = 4096;

/// Shapes are white and lit. A size that is not finite counts as 0, with a warning, and the numbers of columns, rows
/// and sides are kept between the least that make sense and 4,096.
impl Mesh {
    /// A cube around the origin, with the whole texture on each face.
    #[doc(alias = "createCubeMesh")]
    pub fn cube(size: f32) -> Handle<Self> {
        let size = finite(size);
        let (x, y, z) = (Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z());
        // Each face's normal, and the directions in which u and v grow.
        let faces = [(-z, x, -y), (x, -z, -y), (z, -x, -y), (-x, z, -y), (y, -z, -x), (-y, z, -x)];
        let mut shape = Shape::default();
        for (normal, along_u, along_v) in faces {
            let across = along_v.cross(normal);
            shape.add_grid(1, 1, |Vec2 { x: s, y: v }| {
                let u = if across == along_u { s } else { 1.0 - s };
                let position = (normal * 0.5 + along_u * (u - 0.5) + along_v * (v - 0.5)) * size;
                Vertex::new(position).with_normal(normal).with_uv([u, v])
            });
        }
        shape.into_mesh("cube", [size])
    }

    /// A sphere around the origin, which wears a map of the world: u runs round it and v from top to bottom.
    #[doc(alias = "createSphereMesh")]
    pub fn sphere(radius: f32, columns: u32, rows: u32) -> Handle<Self> {
        let radius = finite(radius);
        let mut shape = Shape::default();
        shape.add_grid(columns.max(2), rows.max(2), |uv| {
            let at_pole = uv.y == 0.0 || uv.y == 1.0;
            let (sin, cos) = (uv.y * PI).sin_cos();
            let normal = around(uv.x) * if at_pole { 0.0 } else { sin } + Vec3::unit_y() * cos;
            Vertex::new(normal * radius).with_normal(normal).with_uv(if at_pole { vec2(0.5, uv.y) } else { uv })
        });
        shape.into_mesh("sphere", [radius, divisions(columns), divisions(rows)])
    }

    /// A level rectangle around the origin that faces up: `size` is its extent along X and Z.
    ///
    /// It is cut into `tiles` columns and rows, and shows the texture `repeats` times along each side.
    #[doc(alias = "createPlaneMesh")]
    pub fn plane(size: impl IntoVec2, tiles: [u32; 2], repeats: impl IntoVec2) -> Handle<Self> {
        let (size, repeats) = (size.into_vec2().map(finite), repeats.into_vec2().map(finite));
        let mut shape = Shape::default();
        shape.add_grid(tiles[0], tiles[1], |Vec2 { x: u, y: v }| {
            Vertex::new([(u - 0.5) * size.x, 0.0, (0.5 - v) * size.y]).with_uv([u * repeats.x, v * repeats.y])
        });
        shape.into_mesh("plane", [size.x, size.y, divisions(tiles[0]), divisions(tiles[1]), repeats.x, repeats.y])
    }

    /// A closed cylinder that stands on the origin.
    #[doc(alias = "createCylinderMesh")]
    pub fn cylinder(radius: f32, height: f32, sides: u32) -> Handle<Self> {
        lathe(finite(radius), finite(radius), finite(height), sides)
    }

    /// A closed cone that stands on the origin.
    #[doc(alias = "createConeMesh")]
    pub fn cone(radius: f32, height: f32, sides: u32) -> Handle<Self> {
        lathe(finite(radius), 0.0, finite(height), sides)
    }
}

fn divisions(count: u32) -> f32 {
    count.min(MOST_DIVISIONS) as f32
}

fn finite(size: f32) -> f32 {
    if accept("a shape's size", &size) { size } else { 0.0 }
}

/// The level unit vector that is `turns` of the way round from +X towards +Z. The seam closes exactly.
fn around(turns: f32) -> Vec3 {
    let (sin, cos) = (turns.fract() * TAU).sin_cos();
    vec3(cos, 0.0, sin)
}

fn lathe(bottom_radius: f32, top_radius: f32, height: f32, sides: u32) -> Handle<Mesh> {
    let (sides, up) = (sides.max(3), Vec3::unit_y());
    let mut shape = Shape::default();
    shape.add_grid(sides, 1, |uv| {
        let position = around(uv.x) * (top_radius + (bottom_radius - top_radius) * uv.y) + up * height * (1.0 - uv.y);
        let normal = unit(around(uv.x) * height + up * (bottom_radius - top_radius)).unwrap_or(up);
        Vertex::new(position).with_normal(normal).with_uv(uv)
    });
    for (radius, level, normal) in [(top_radius, height, up), (bottom_radius, 0.0, -up)] {
        if radius != 0.0 {
            shape.add_grid(sides, 1, |at| {
                let spoke = around(at.x) * if normal == up { at.y } else { 1.0 - at.y };
                let uv = vec2(1.0 + spoke.x, 1.0 - spoke.z) / 2.0;
                Vertex::new(spoke * radius + up * level).with_normal(normal).with_uv(uv)
            });
        }
    }
    shape.into_mesh(if top_radius == 0.0 { "cone" } else { "cylinder" }, [bottom_radius, height, divisions(sides)])
}

#[derive(Default)]
struct Shape {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Shape {
    /// A sheet over the unit square, seen from the front with x to the right and y down.
    fn add_grid(&mut self, columns: u32, rows: u32, vertex_at: impl Fn(Vec2) -> Vertex) {
        let [columns, rows] = [columns, rows].map(|count| count.clamp(1, MOST_DIVISIONS));
        let first = self.vertices.len() as u32;
        for row in 0..=rows {
            let at = |column: u32| vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            self.vertices.extend((0..=columns).map(at).map(&vertex_at));
        }
        for corner in (0..rows).flat_map(|row| (0..columns).map(move |column| first + row * (columns + 1) + column)) {
            let below = corner + columns + 1;
            for triangle in [[corner, corner + 1, below], [corner + 1, below + 1, below]] {
                // Where an edge of the sheet shrinks to a point, as at a pole, half of each cell is gone.
                let [a, b, c] = triangle.map(|index| self.vertices[index as usize].position);
                if a != b && b != c && c != a {
                    self.indices.extend(triangle);
                }
            }
        }
    }

    fn into_mesh(self, name: &'static str, arguments: impl Into<Vec<f32>>) -> Handle<Mesh> {
        let buffer = MeshBuffer::new(&Geometry::from_valid(self.vertices, self.indices), Material::default());
        Mesh::of(vec![buffer], Vec::new(), None).coming_from(Origin::Shape(name, arguments.into()))
    }
}
