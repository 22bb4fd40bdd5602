//! The `DeclData` data object, in which Direct3D's tools keep normals, texture coordinates and colours as interleaved
//! `DWORD`s that a vertex declaration describes.

use super::reader::ObjectReader;
use crate::base::{Color, Result, Vec2, Vec3, try_normalize, vec2, vec3};
use crate::mesh::formats::Omissions;

/// The size of each `D3DDECLTYPE`, in `DWORD`s.
const DWORDS_OF_TYPE: [usize; 18] = [1, 2, 3, 4, 1, 1, 1, 2, 1, 1, 2, 1, 2, 1, 1, 1, 2, 0];

// The values of `D3DDECLTYPE` that are read.
const FLOAT2: usize = 1;
const FLOAT3: usize = 2;
const FLOAT4: usize = 3;
const D3DCOLOR: usize = 4;

// The values of `D3DDECLUSAGE` that are read.
const NORMAL: u32 = 3;
const TEXTURE_COORDINATES: u32 = 5;
const COLOR: u32 = 10;

/// An element of the vertex declaration.
struct VertexElement {
    decl_type: usize,
    usage: u32,
    usage_index: u32,
}

/// The vertex attributes of a `DeclData`. Each list has a value for each of the mesh's positions, or is empty.
#[derive(Default)]
pub(super) struct DeclData {
    pub(super) normals: Vec<Vec3>,
    pub(super) uvs: Vec<Vec2>,
    pub(super) colors: Vec<Color>,
}

impl DeclData {
    pub(super) fn read(objects: &mut ObjectReader<'_>, omissions: &Omissions) -> Result<Self> {
        let elements = objects.list(|objects| {
            let decl_type = objects.index(DWORDS_OF_TYPE.len(), "type")? as usize;
            let _method = objects.integer()?;
            Ok(VertexElement { decl_type, usage: objects.integer()?, usage_index: objects.integer()? })
        })?;
        let dwords = objects.list(ObjectReader::dword)?;
        let stride: usize = elements.iter().map(|element| DWORDS_OF_TYPE[element.decl_type]).sum();
        let float = |dword: u32| Some(f32::from_bits(dword)).filter(|number| number.is_finite()).unwrap_or(0.0);
        let mut attributes = Self::default();
        let mut offset = 0;
        for VertexElement { decl_type, usage, usage_index } in elements {
            let values = dwords.chunks_exact(stride.max(1)).map(|vertex| &vertex[offset..]);
            match (usage, decl_type, usage_index) {
                (NORMAL, FLOAT3, 0) => {
                    let normals = values.map(|value| {
                        try_normalize(vec3(value[0], value[1], value[2]).map(float)).unwrap_or(Vec3::unit_y())
                    });
                    attributes.normals = normals.collect();
                }
                (TEXTURE_COORDINATES, FLOAT2 | FLOAT3 | FLOAT4, 0) => {
                    attributes.uvs = values.map(|value| vec2(value[0], value[1]).map(float)).collect();
                }
                (COLOR, D3DCOLOR, 0) => {
                    let bytes = values.map(|value| value[0].to_be_bytes());
                    attributes.colors = bytes.map(|[_, r, g, b]| Color::rgb8(r, g, b)).collect();
                }
                (NORMAL | TEXTURE_COORDINATES | COLOR, _, 0) => {
                    omissions.add("vertex data of unusual types in DeclData")
                }
                _ => {}
            }
            offset += DWORDS_OF_TYPE[decl_type];
        }
        Ok(attributes)
    }
}
