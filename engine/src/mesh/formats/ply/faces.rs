//! A PLY file's faces and triangle strips, with their per-face colours and per-corner texture coordinates.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::body::Body;
use super::header::{Element, FIRST_COLOR_FIELD, Property, Semantic};
use crate::base::{Color, Result, Vec2, vec2};
use crate::mesh::MeshPart;
use crate::mesh::formats::triangulation::Triangulator;
use crate::video::Vertex;

/// The faces that have been read. They are triangulated only at the end of the file, because they may come before the
/// vertices.
#[derive(Default)]
pub(super) struct Faces {
    /// The vertex indices of all faces, one face after another.
    corners: Vec<u32>,
    /// How many corners each face has.
    sizes: Vec<u32>,
    /// The overrides of each corner, up to the last face that has any.
    overrides: Vec<CornerOverride>,
}

/// The attributes that a face gives to one of its corners. They override those of the vertex.
#[derive(Clone, Copy, Default)]
struct CornerOverride {
    uv: Option<Vec2>,
    color: Option<Color>,
    texture: usize,
}

pub(super) struct Triangles {
    pub(super) indices: Vec<u32>,
    /// The overrides for each of `indices`. Empty if no face has any.
    overrides: Vec<CornerOverride>,
}

impl Faces {
    pub(super) fn read_face(&mut self, body: &mut Body<'_>, element: &Element, vertex_count: u32) -> Result<()> {
        let first = self.corners.len();
        let mut uvs = Vec::new();
        let mut channels = None;
        let mut texture = 0;
        for property in &element.properties {
            match property.semantic {
                Semantic::VertexIndices => {
                    for _ in 0..body.length(property)? {
                        let index = body.whole_number(property.value_type)?;
                        self.corners.push(check_index(body, index, vertex_count)?);
                    }
                }
                Semantic::CornerUvs => {
                    for _ in 0..body.length(property)? {
                        uvs.push(finite_or_zero(body.number(property.value_type)? as f32));
                    }
                }
                Semantic::Field(field) if field >= FIRST_COLOR_FIELD => {
                    let channel = finite_or_zero(body.number(property.value_type)? as f32)
                        / property.value_type.color_channel_max();
                    channels.get_or_insert([1.0; 4])[field - FIRST_COLOR_FIELD] = channel.clamp(0.0, 1.0);
                }
                Semantic::TextureIndex => texture = body.number(property.value_type)? as usize,
                Semantic::Field(_) | Semantic::Unused => body.skip(property)?,
            }
        }
        let size = self.corners.len() - first;
        self.sizes.push(size as u32);
        let has_uvs = uvs.len() == 2 * size;
        if has_uvs || channels.is_some() || texture > 0 {
            let color = channels.map(|[r, g, b, a]| Color::rgba(r, g, b, a));
            let uv = |corner: usize| has_uvs.then(|| vec2(uvs[2 * corner], 1.0 - uvs[2 * corner + 1]));
            self.overrides.resize(first, CornerOverride::default());
            self.overrides.extend((0..size).map(|corner| CornerOverride { uv: uv(corner), color, texture }));
        }
        Ok(())
    }

    /// Reads one record of Stanford's `tristrips` element: triangle strips, each of which ends at an index of -1.
    pub(super) fn read_strips(&mut self, body: &mut Body<'_>, list: &Property, vertex_count: u32) -> Result<()> {
        let mut strip = Vec::new();
        for _ in 0..body.length(list)? {
            let index = body.number(list.value_type)?;
            if index < 0.0 {
                strip.clear();
                continue;
            }
            strip.push(check_index(body, index as u32, vertex_count)?);
            if let [.., a, b, c] = strip[..] {
                self.corners.extend(if strip.len() % 2 == 1 { [a, b, c] } else { [b, a, c] });
                self.sizes.push(3);
            }
        }
        Ok(())
    }

    /// Triangulates the faces. The winding order is reversed, because y and z are swapped.
    pub(super) fn triangulate(self, vertices: &[Vertex], mut triangulator: Triangulator<'_>) -> Triangles {
        let mut triangles = Triangles { indices: Vec::with_capacity(self.corners.len()), overrides: Vec::new() };
        let mut first = 0;
        for size in self.sizes {
            let face = &self.corners[first..][..size as usize];
            for &[a, b, c] in triangulator.triangulate(face.iter().map(|&index| vertices[index as usize].position)) {
                triangles.indices.extend([face[c], face[b], face[a]]);
                if !self.overrides.is_empty() {
                    triangles.overrides.extend(
                        [c, b, a].map(|corner| self.overrides.get(first + corner).copied().unwrap_or_default()),
                    );
                }
            }
            first += face.len();
        }
        triangles
    }
}

impl Triangles {
    /// One part for each of the `texture_count` textures that is in use. A part's `material` is its texture's index.
    pub(super) fn into_parts(self, vertices: Vec<Vertex>, texture_count: usize) -> Vec<MeshPart> {
        if self.overrides.is_empty() {
            return vec![MeshPart { material: Some(0), ..MeshPart::new(vertices, self.indices) }];
        }
        // MeshLab writes both vertex and face colours, and leaves the kind that was never painted uniform.
        let has_vertex_colors = vertices.iter().any(|vertex| vertex.color != vertices[0].color);
        let mut parts: BTreeMap<usize, MeshPart> = BTreeMap::new();
        let mut vertex_of = FxHashMap::default();
        for (index, corner_override) in self.indices.into_iter().zip(self.overrides) {
            let mut vertex = vertices[index as usize];
            vertex.uv = corner_override.uv.unwrap_or(vertex.uv);
            if !has_vertex_colors && let Some(color) = corner_override.color {
                vertex.color = color;
            }
            let texture = corner_override.texture.min(texture_count.saturating_sub(1));
            let part =
                parts.entry(texture).or_insert_with(|| MeshPart { material: Some(texture), ..MeshPart::default() });
            let key = (texture, index, [vertex.uv.x, vertex.uv.y].map(f32::to_bits), vertex.color.to_rgba8());
            part.indices.push(*vertex_of.entry(key).or_insert_with(|| {
                part.vertices.push(vertex);
                part.vertices.len() as u32 - 1
            }));
        }
        parts.into_values().collect()
    }
}

fn check_index(body: &Body<'_>, index: u32, vertex_count: u32) -> Result<u32> {
    if index >= vertex_count {
        return Err(body.error(format!("vertex {index} is used, but there are only {vertex_count}")));
    }
    Ok(index)
}

pub(super) fn finite_or_zero(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}
