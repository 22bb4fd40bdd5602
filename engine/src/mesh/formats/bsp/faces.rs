//! A level's faces, and their vertices.

use super::{Lumps, Table, patches};
use crate::base::{Color, Result, Vec3, unit, vec2, vec3};
use crate::io::Reader;
use crate::mesh::MeshPart;
use crate::video::Vertex;

pub(super) struct Face<'a> {
    pub(super) offset: usize,
    pub(super) texture: usize,
    pub(super) lightmap: Option<usize>,
    vertices: Table<'a>,
    shape: Shape<'a>,
}

enum Shape<'a> {
    Triangles {
        indices: Table<'a>,
    },
    /// The vertices are control points, row by row.
    Patches {
        width: usize,
    },
}

impl<'a> Face<'a> {
    /// `None` for a face that has no triangles, such as a flare.
    pub(super) fn read(mut record: Reader<'a>, lumps: &Lumps<'a>) -> Result<Option<Self>> {
        let (start, texture, _fog, face_type) = (record, record.i32()?, record.i32()?, record.i32()?);
        let is_patch = match face_type {
            1 | 3 => false,
            2 => true,
            0 | 4 | 5 => return Ok(None),
            _ => return Err(start.error(format!("a face is of type {face_type}, which does not exist"))),
        };
        let Some(texture) = usize::try_from(texture).ok().filter(|&texture| texture < lumps.textures.len()) else {
            return Err(start.error(format!("a face uses texture {texture}, but there are {}", lumps.textures.len())));
        };
        let (vertices, mut index_range) = (lumps.vertices.range(&mut record)?, record.take(8)?);
        let lightmap = usize::try_from(record.i32()?).ok();
        let shape = if is_patch {
            let mut size = record.skipped(64)?;
            let (start, width, height) = (size, size.count()?, size.count()?);
            if width.checked_mul(height) != Some(vertices.len()) {
                return Err(start.error(format!("a patch of {width} by {height} has {} points", vertices.len())));
            }
            Shape::Patches { width }
        } else {
            let indices = lumps.indices.range(&mut index_range)?;
            if !indices.len().is_multiple_of(3) {
                return Err(start.error(format!("{} indices are not a whole number of triangles", indices.len())));
            }
            Shape::Triangles { indices }
        };
        let face = Self { offset: start.offset(), texture, lightmap, vertices, shape };
        Ok((face.triangle_count() > 0).then_some(face))
    }

    /// What it counts for against the limit: its triangles, or its vertices if those are more.
    pub(super) fn size(&self) -> u64 {
        self.triangle_count().max(self.vertices.len() as u64)
    }

    pub(super) fn add_to(&self, part: &mut MeshPart) -> Result<()> {
        let vertices = self.vertices.all(read_vertex)?;
        match self.shape {
            Shape::Patches { width } => patches::add_to(part, &vertices, width),
            Shape::Triangles { indices } => {
                let (first, count) = (part.vertices.len(), vertices.len());
                part.indices.extend(indices.all(|mut record| match (record, record.count()?) {
                    (_, index) if index < count => Ok((first + index) as u32),
                    (start, index) => Err(start.error(format!("a triangle uses vertex {index} of a face of {count}"))),
                })?);
                part.vertices.extend(vertices);
            }
        }
        Ok(())
    }

    fn triangle_count(&self) -> u64 {
        match self.shape {
            Shape::Triangles { indices } => indices.len() as u64 / 3,
            Shape::Patches { width } => patches::triangle_count(self.vertices.len(), width),
        }
    }
}

fn read_vertex(mut record: Reader<'_>) -> Result<Vertex> {
    let y_up = |vector: Vec3| vec3(vector.x, vector.z, vector.y);
    let position = y_up(record.vec3()?);
    // Level compilers leave NaN in these where a face has no use for them, or no area.
    let uv = record.take(8)?.vec2().unwrap_or(vec2(0.0, 0.0));
    let second_uv = record.take(8)?.vec2().unwrap_or(vec2(0.0, 0.0));
    let normal = record.take(12)?.vec3().ok().map(y_up).and_then(unit).unwrap_or(Vec3::unit_y());
    // Light is stored at a quarter of its strength, as in the lightmaps.
    let [r, g, b] = record.array()?.map(|level| level.saturating_mul(4));
    Ok(Vertex::new(position).with_normal(normal).with_uv(uv).with_second_uv(second_uv).with_color(Color::rgb8(r, g, b)))
}
