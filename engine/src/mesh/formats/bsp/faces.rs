//! The face and vertex lumps. A face is either an indexed triangle list or a grid of Bézier control points.

use super::lumps::{Lumps, Table};
use super::patches;
use crate::base::{Color, Result, Vec3, try_normalize, vec2};
use crate::io::Reader;
use crate::mesh::MeshPart;
use crate::mesh::formats::Omissions;
use crate::mesh::formats::binary::z_up_to_y_up;
use crate::video::Vertex;

// The types of face.
const UNUSED: i32 = 0;
const POLYGON: i32 = 1;
const PATCH: i32 = 2;
const MESH: i32 = 3;
const FLARE: i32 = 4;
const FOLIAGE: i32 = 5;

/// The bytes between a face's lightmap index and its patch size: lightmap placement and the face's normal.
const SKIPPED_FACE_BYTES: usize = 64;

pub(super) struct Face<'a> {
    /// The face's offset in the file, for errors.
    pub(super) offset: usize,
    pub(super) texture: usize,
    pub(super) lightmap: Option<usize>,
    vertices: Table<'a>,
    geometry: FaceGeometry<'a>,
}

enum FaceGeometry<'a> {
    Triangles {
        indices: Table<'a>,
    },
    /// The vertices are control points, in rows of `width`.
    Patches {
        width: usize,
    },
}

impl<'a> Face<'a> {
    /// Reads one record of the face lump. `None` for a face that has no triangles, such as a flare.
    pub(super) fn read(mut record: Reader<'a>, lumps: &Lumps<'a>, omissions: &Omissions) -> Result<Option<Self>> {
        let start = record;
        let texture = record.i32()?;
        let _fog = record.i32()?;
        let face_type = record.i32()?;
        let is_patch = match face_type {
            POLYGON | MESH => false,
            PATCH => true,
            UNUSED => return Ok(None),
            FLARE | FOLIAGE => {
                omissions.add(if face_type == FLARE { "flares" } else { "foliage" });
                return Ok(None);
            }
            _ => return Err(start.error(format!("a face is of type {face_type}, which does not exist"))),
        };
        let Some(texture) = usize::try_from(texture).ok().filter(|&texture| texture < lumps.textures.len()) else {
            return Err(start.error(format!("a face uses texture {texture}, but there are {}", lumps.textures.len())));
        };
        let vertices = lumps.vertices.range(&mut record)?;
        let mut index_range = record.take(8)?;
        let lightmap = usize::try_from(record.i32()?).ok();
        let geometry = if is_patch {
            let mut size = record.skipped(SKIPPED_FACE_BYTES)?;
            let start = size;
            let width = size.count()?;
            let height = size.count()?;
            if width.checked_mul(height) != Some(vertices.len()) {
                return Err(start.error(format!("a patch of {width} by {height} has {} points", vertices.len())));
            }
            FaceGeometry::Patches { width }
        } else {
            let indices = lumps.indices.range(&mut index_range)?;
            if !indices.len().is_multiple_of(3) {
                return Err(start.error(format!("{} indices are not a whole number of triangles", indices.len())));
            }
            FaceGeometry::Triangles { indices }
        };
        let face = Self { offset: start.offset(), texture, lightmap, vertices, geometry };
        Ok((face.triangle_count() > 0).then_some(face))
    }

    /// What the face counts against the limit on generated triangles: its triangles, or its vertices if those are more.
    pub(super) fn cost(&self) -> u64 {
        self.triangle_count().max(self.vertices.len() as u64)
    }

    /// Appends the face's vertices and triangles to `part`. A patch is tessellated.
    pub(super) fn add_to(&self, part: &mut MeshPart) -> Result<()> {
        let vertices = self.vertices.read_all(read_vertex)?;
        match self.geometry {
            FaceGeometry::Patches { width } => patches::tessellate(part, &vertices, width),
            FaceGeometry::Triangles { indices } => {
                let first = part.vertices.len();
                let count = vertices.len();
                part.indices.extend(indices.read_all(|mut record| {
                    let start = record;
                    let index = record.count()?;
                    if index >= count {
                        return Err(start.error(format!("a triangle uses vertex {index} of a face of {count}")));
                    }
                    Ok((first + index) as u32)
                })?);
                part.vertices.extend(vertices);
            }
        }
        Ok(())
    }

    fn triangle_count(&self) -> u64 {
        match self.geometry {
            FaceGeometry::Triangles { indices } => indices.len() as u64 / 3,
            FaceGeometry::Patches { width } => patches::triangle_count(self.vertices.len(), width),
        }
    }
}

fn read_vertex(mut record: Reader<'_>) -> Result<Vertex> {
    let position = z_up_to_y_up(record.vec3()?);
    // Map compilers leave NaN in the texture coordinates and the normal if a face does not use them, or is degenerate.
    let uv = record.take(8)?.vec2().unwrap_or(vec2(0.0, 0.0));
    let second_uv = record.take(8)?.vec2().unwrap_or(vec2(0.0, 0.0));
    let normal = record.take(12)?.vec3().ok().map(z_up_to_y_up).and_then(try_normalize).unwrap_or(Vec3::unit_y());
    // Vertex light is stored at a quarter of its strength, as the lightmaps are.
    let [r, g, b] = record.array()?.map(|level| level.saturating_mul(4));
    Ok(Vertex::new(position).with_normal(normal).with_uv(uv).with_second_uv(second_uv).with_color(Color::rgb8(r, g, b)))
}
