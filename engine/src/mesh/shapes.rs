//! Procedural primitives: cube, sphere, plane, cylinder and cone. Their layout and texture coordinates follow
//! Irrlicht's.

use std::f32::consts::{PI, TAU};

use super::{Mesh, MeshBuffer, Origin};
use crate::base::{Handle, IntoVec2, Vec2, Vec3, check_finite, try_normalize, vec2, vec3};
use crate::video::{Geometry, Material, Vertex};

/// The most columns, rows or sides of a shape, so that a mistaken argument cannot exhaust memory.
const MAX_DIVISIONS: u32 = 4096;

/// The columns and rows of a grid that exceeds `MAX_DIVISIONS` in both. A grid of 4,096 by 4,096 would take 1.6 GB.
const OVERSIZED_GRID_DIVISIONS: u32 = 1024;

/// Generated shapes are white and lit. A size that is not finite counts as 0, with a warning. The numbers of columns,
/// rows and sides are clamped between the smallest that gives a shape and 4,096. If columns and rows both exceed that,
/// each becomes 1,024.
impl Mesh {
    /// A cube around the origin, with the whole texture on each face.
    #[doc(alias = "createCubeMesh")]
    pub fn cube(size: f32) -> Handle<Self> {
        let size = finite_or_zero(size);
        let [x, y, z] = [Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z()];
        // Each face's normal, and the directions in which u and v grow.
        let faces = [[-z, x, -y], [x, -z, -y], [z, -x, -y], [-x, z, -y], [y, -z, -x], [-y, z, -x]];
        let mut shape = ShapeBuilder::default();
        for [normal, along_u, along_v] in faces {
            // The grid's x must run along `across` for the face to wind clockwise, so u is flipped where it differs.
            let across = along_v.cross(normal);
            shape.add_grid(1, 1, |Vec2 { x: s, y: v }| {
                let u = if across == along_u { s } else { 1.0 - s };
                let position = (normal * 0.5 + along_u * (u - 0.5) + along_v * (v - 0.5)) * size;
                Vertex::new(position).with_normal(normal).with_uv([u, v])
            });
        }
        shape.into_mesh("cube", [size])
    }

    /// A UV sphere around the origin. Its texture is equirectangular: u runs round the equator, and v from top to
    /// bottom.
    #[doc(alias = "createSphereMesh")]
    pub fn sphere(radius: f32, columns: u32, rows: u32) -> Handle<Self> {
        let radius = finite_or_zero(radius);
        let [columns, rows] = grid_size([columns.max(2), rows.max(2)]);
        let mut shape = ShapeBuilder::default();
        shape.add_grid(columns, rows, |uv| {
            let at_pole = uv.y == 0.0 || uv.y == 1.0;
            let (sin, cos) = (uv.y * PI).sin_cos();
            let normal = radial_direction(uv.x) * if at_pole { 0.0 } else { sin } + Vec3::unit_y() * cos;
            Vertex::new(normal * radius).with_normal(normal).with_uv(if at_pole { vec2(0.5, uv.y) } else { uv })
        });
        shape.into_mesh("sphere", [radius, columns as f32, rows as f32])
    }

    /// A horizontal rectangle around the origin that faces up. `size` is its extent along X and Z.
    ///
    /// `tiles` gives the number of columns and rows. The texture repeats `repeats` times along each side.
    #[doc(alias = "createPlaneMesh")]
    pub fn plane(size: impl IntoVec2, tiles: [u32; 2], repeats: impl IntoVec2) -> Handle<Self> {
        let size = size.into_vec2().map(finite_or_zero);
        let repeats = repeats.into_vec2().map(finite_or_zero);
        let [columns, rows] = grid_size(tiles);
        let mut shape = ShapeBuilder::default();
        shape.add_grid(columns, rows, |Vec2 { x: u, y: v }| {
            Vertex::new([(u - 0.5) * size.x, 0.0, (0.5 - v) * size.y]).with_uv([u * repeats.x, v * repeats.y])
        });
        shape.into_mesh("plane", [size.x, size.y, columns as f32, rows as f32, repeats.x, repeats.y])
    }

    /// A capped cylinder along +Y, with the centre of its base at the origin.
    #[doc(alias = "createCylinderMesh")]
    pub fn cylinder(radius: f32, height: f32, sides: u32) -> Handle<Self> {
        lathe(finite_or_zero(radius), finite_or_zero(radius), finite_or_zero(height), sides)
    }

    /// A capped cone along +Y, with the centre of its base at the origin.
    #[doc(alias = "createConeMesh")]
    pub fn cone(radius: f32, height: f32, sides: u32) -> Handle<Self> {
        lathe(finite_or_zero(radius), 0.0, finite_or_zero(height), sides)
    }
}

/// Clamps the requested columns and rows of a grid.
fn grid_size(wanted: [u32; 2]) -> [u32; 2] {
    let is_oversized = wanted.iter().all(|&count| count > MAX_DIVISIONS);
    wanted.map(|count| if is_oversized { OVERSIZED_GRID_DIVISIONS } else { count.clamp(1, MAX_DIVISIONS) })
}

fn finite_or_zero(size: f32) -> f32 {
    if check_finite("a shape's size", &size) { size } else { 0.0 }
}

/// The unit vector in the XZ plane at `turns` of a full turn from +X towards +Z. One whole turn gives exactly the same
/// vector as none, so the seam closes.
fn radial_direction(turns: f32) -> Vec3 {
    let (sin, cos) = (turns.fract() * TAU).sin_cos();
    vec3(cos, 0.0, sin)
}

/// A cylinder or a cone: one band of side faces, and a cap on each end whose radius is not 0.
fn lathe(bottom_radius: f32, top_radius: f32, height: f32, sides: u32) -> Handle<Mesh> {
    let sides = sides.clamp(3, MAX_DIVISIONS);
    let up = Vec3::unit_y();
    let mut shape = ShapeBuilder::default();
    shape.add_grid(sides, 1, |uv| {
        let position =
            radial_direction(uv.x) * (top_radius + (bottom_radius - top_radius) * uv.y) + up * height * (1.0 - uv.y);
        let normal = try_normalize(radial_direction(uv.x) * height + up * (bottom_radius - top_radius)).unwrap_or(up);
        Vertex::new(position).with_normal(normal).with_uv(uv)
    });
    for (radius, cap_y, normal) in [(top_radius, height, up), (bottom_radius, 0.0, -up)] {
        if radius != 0.0 {
            shape.add_grid(sides, 1, |at| {
                let radial = radial_direction(at.x) * if normal == up { at.y } else { 1.0 - at.y };
                let uv = vec2(1.0 + radial.x, 1.0 - radial.z) / 2.0;
                Vertex::new(radial * radius + up * cap_y).with_normal(normal).with_uv(uv)
            });
        }
    }
    shape.into_mesh(if top_radius == 0.0 { "cone" } else { "cylinder" }, [bottom_radius, height, sides as f32])
}

#[derive(Default)]
struct ShapeBuilder {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl ShapeBuilder {
    /// Adds a grid of quads. `vertex_at` maps a point of the unit square to a vertex. Seen from the grid's front, x
    /// runs to the right and y down.
    fn add_grid(&mut self, columns: u32, rows: u32, vertex_at: impl Fn(Vec2) -> Vertex) {
        let first = self.vertices.len() as u32;
        for row in 0..=rows {
            let at = |column: u32| vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            self.vertices.extend((0..=columns).map(at).map(&vertex_at));
        }
        for corner in (0..rows).flat_map(|row| (0..columns).map(move |column| first + row * (columns + 1) + column)) {
            let below = corner + columns + 1;
            for triangle in [[corner, corner + 1, below], [corner + 1, below + 1, below]] {
                // Where an edge of the grid collapses to a point, as at a pole, one triangle of each quad is
                // degenerate.
                let [a, b, c] = triangle.map(|index| self.vertices[index as usize].position);
                if a != b && b != c && c != a {
                    self.indices.extend(triangle);
                }
            }
        }
    }

    /// `name` and `arguments` record how the shape was made, so that a scene file can generate it again.
    fn into_mesh(self, name: &'static str, arguments: impl Into<Vec<f32>>) -> Handle<Mesh> {
        let buffer = MeshBuffer::new(&Geometry::from_valid(self.vertices, self.indices), Material::default());
        Mesh::from_parts(vec![buffer], Vec::new(), None)
            .into_handle(Origin::Shape { name, arguments: arguments.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::grid_size;

    #[test]
    fn a_grid_that_is_too_large_both_ways_gets_a_million_cells() {
        let wanted = [[0, 7], [4096, 4096], [u32::MAX, 2], [4097, u32::MAX]];
        assert_eq!(wanted.map(grid_size), [[1, 7], [4096, 4096], [4096, 2], [1024, 1024]]);
    }
}
