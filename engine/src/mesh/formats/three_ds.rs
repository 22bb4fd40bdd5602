//! 3D Studio files. As in Irrlicht all objects are joined into one part for each material, which `.irr` files rely on.

use std::collections::HashMap;

use super::records::{list, rgb, short_index, three, uv, y_up};
use crate::base::{Color, Result, Vec2, Vec3, vec2};
use crate::io::{File, FileSystem, Reader};
use crate::mesh::normals::make_flat;
use crate::mesh::{MaterialData, MeshData, MeshPart};
use crate::video::{Culling, MaterialType, Vertex, Wrap};

const HEADER_BYTES: usize = 6;

/// The kinds of chunk that are read.
mod id {
    pub(super) const FLOAT_COLOR: u16 = 0x0010;
    pub(super) const BYTE_COLOR: u16 = 0x0011;
    pub(super) const LINEAR_BYTE_COLOR: u16 = 0x0012;
    pub(super) const LINEAR_FLOAT_COLOR: u16 = 0x0013;
    pub(super) const WHOLE_PERCENTAGE: u16 = 0x0030;
    pub(super) const FLOAT_PERCENTAGE: u16 = 0x0031;
    pub(super) const EDITOR: u16 = 0x3D3D;
    pub(super) const OBJECT: u16 = 0x4000;
    pub(super) const MESH: u16 = 0x4100;
    pub(super) const POSITIONS: u16 = 0x4110;
    pub(super) const FACES: u16 = 0x4120;
    pub(super) const FACE_MATERIAL: u16 = 0x4130;
    pub(super) const UVS: u16 = 0x4140;
    pub(super) const MAIN: u16 = 0x4D4D;
    pub(super) const NAME: u16 = 0xA000;
    pub(super) const AMBIENT: u16 = 0xA010;
    pub(super) const DIFFUSE: u16 = 0xA020;
    pub(super) const SPECULAR: u16 = 0xA030;
    pub(super) const GLOSS: u16 = 0xA040;
    pub(super) const HIGHLIGHT_STRENGTH: u16 = 0xA041;
    pub(super) const TRANSPARENCY: u16 = 0xA050;
    pub(super) const TWO_SIDED: u16 = 0xA081;
    pub(super) const ADDITIVE: u16 = 0xA083;
    pub(super) const SELF_ILLUMINATION: u16 = 0xA084;
    pub(super) const WIREFRAME: u16 = 0xA085;
    pub(super) const TEXTURE: u16 = 0xA200;
    pub(super) const OPACITY_MAP: u16 = 0xA210;
    pub(super) const PATH: u16 = 0xA300;
    pub(super) const TILING: u16 = 0xA351;
    pub(super) const MATERIAL: u16 = 0xAFFF;
}

pub(super) fn load(file: &File, _: &FileSystem) -> Result<MeshData> {
    let whole = Reader::new(file.bytes());
    if { whole }.u16().ok() != Some(id::MAIN) {
        return Err(whole.error("this is not a 3DS file, which starts with \"MM\""));
    }
    let (_, main) = chunk(&mut { whole })?;
    let editor = Chunks::read(Chunks::read(main)?.first(id::EDITOR).unwrap_or({ whole }.take(0)?))?;

    let materials = editor.all(id::MATERIAL).map(read_material).collect::<Result<Vec<_>>>()?;
    let named = materials.iter().enumerate().rev().filter_map(|(index, it)| Some((it.name.as_deref()?, index)));
    let by_name: HashMap<&str, usize> = named.collect();
    let choices = (0..materials.len()).map(Some).chain([None]);
    let mut parts: Vec<MeshPart> = choices.map(|material| MeshPart { material, ..MeshPart::default() }).collect();
    for mut object in editor.all(id::OBJECT) {
        object.text()?;
        for mesh in Chunks::read(object)?.all(id::MESH) {
            for Face { corners, material } in read_faces(mesh, &by_name)? {
                let color = material.map_or(Color::WHITE, |index| materials[index].diffuse);
                let vertices = corners.map(|(position, uv)| Vertex::new(position).with_uv(uv).with_color(color));
                parts[material.unwrap_or(materials.len())].vertices.extend(vertices);
            }
        }
    }
    parts.retain(|part| !part.vertices.is_empty());
    if parts.is_empty() {
        return Err(main.error("there is no face in it"));
    }
    for part in &mut parts {
        part.indices = (0..part.vertices.len() as u32).collect();
        make_flat(&mut part.vertices, &mut part.indices);
    }
    Ok(MeshData { parts, materials, ..MeshData::default() })
}

fn chunk<'a>(reader: &mut Reader<'a>) -> Result<(u16, Reader<'a>)> {
    let (start, id, size) = (*reader, reader.u16()?, reader.u32()? as usize);
    let too_small = || start.error(format!("a chunk of {size} bytes is smaller than its header"));
    Ok((id, reader.take(size.checked_sub(HEADER_BYTES).ok_or_else(too_small)?)?))
}

/// The children of one chunk.
struct Chunks<'a>(Vec<(u16, Reader<'a>)>);

impl<'a> Chunks<'a> {
    fn read(mut reader: Reader<'a>) -> Result<Self> {
        let children = std::iter::from_fn(|| (reader.remaining() >= HEADER_BYTES).then(|| chunk(&mut reader)));
        children.collect::<Result<_>>().map(Self)
    }

    fn all(&self, id: u16) -> impl Iterator<Item = Reader<'a>> {
        self.0.iter().filter(move |child| child.0 == id).map(|child| child.1)
    }

    fn first(&self, id: u16) -> Option<Reader<'a>> {
        self.all(id).next()
    }

    fn inside(&self, id: u16) -> Result<Self> {
        self.first(id).map_or(Ok(Self(Vec::new())), Self::read)
    }

    fn list<T>(&self, id: u16, size: usize, read: impl FnMut(Reader<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.first(id).map_or(Ok(Vec::new()), |mut data| list(&mut data, size, read))
    }

    fn text(&self, id: u16) -> Result<Option<String>> {
        Ok(self.first(id).map(|mut data| data.text()).transpose()?.filter(|text| !text.is_empty()))
    }

    fn color(&self, id: u16) -> Result<Option<Color>> {
        let color = self.inside(id)?.0.into_iter().find_map(|(form, mut data)| match form {
            id::BYTE_COLOR | id::LINEAR_BYTE_COLOR => Some(data.array().map(|[r, g, b]| Color::rgb8(r, g, b))),
            id::FLOAT_COLOR | id::LINEAR_FLOAT_COLOR => Some(rgb(&mut data)),
            _ => None,
        });
        color.transpose()
    }

    /// From 0 to 1.
    fn fraction(&self, id: u16) -> Result<Option<f32>> {
        let fraction = self.inside(id)?.0.into_iter().find_map(|(form, mut data)| match form {
            id::WHOLE_PERCENTAGE => Some(data.i16().map(|percent| f32::from(percent) / 100.0)),
            // Exporters write either a fraction or a percentage here.
            id::FLOAT_PERCENTAGE => Some(data.f32().map(|amount| if amount > 1.0 { amount / 100.0 } else { amount })),
            _ => None,
        });
        Ok(fraction.transpose()?.map(|fraction| fraction.clamp(0.0, 1.0)))
    }
}

struct Face {
    corners: [(Vec3, Vec2); 3],
    material: Option<usize>,
}

fn read_faces(mesh: Reader<'_>, materials: &HashMap<&str, usize>) -> Result<Vec<Face>> {
    let mesh = Chunks::read(mesh)?;
    let Some(mut data) = mesh.first(id::FACES) else { return Ok(Vec::new()) };
    let positions = mesh.list(id::POSITIONS, 12, |mut record| record.vec3().map(y_up))?;
    let uvs = mesh.list(id::UVS, 8, |mut record| uv(&mut record).map(|uv| vec2(uv.x, 1.0 - uv.y)))?;
    let mut faces = list(&mut data, 8, |mut record| {
        let [a, b, c] = three(|| short_index(&mut record, positions.len(), "vertex"))?;
        let corners = [c, b, a].map(|index| (positions[index], uvs.get(index).copied().unwrap_or(vec2(0.0, 0.0))));
        Ok(Face { corners, material: None })
    })?;
    for mut group in Chunks::read(data)?.all(id::FACE_MATERIAL) {
        let material = materials.get(group.text()?.as_str()).copied();
        for face in list(&mut group, 2, |mut record| short_index(&mut record, faces.len(), "face"))? {
            faces[face].material = material;
        }
    }
    Ok(faces)
}

fn read_material(data: Reader<'_>) -> Result<MaterialData> {
    let chunks = Chunks::read(data)?;
    let (has, map) = (|id| chunks.first(id).is_some(), chunks.inside(id::TEXTURE)?);
    let (texture, opacity_map) = (map.text(id::PATH)?, chunks.inside(id::OPACITY_MAP)?.text(id::PATH)?);
    let opacity = 1.0 - chunks.fraction(id::TRANSPARENCY)?.unwrap_or(0.0);
    let diffuse = chunks.color(id::DIFFUSE)?.unwrap_or(Color::WHITE);
    let strength = chunks.fraction(id::HIGHLIGHT_STRENGTH)?.unwrap_or(1.0);
    let mut material = MaterialData {
        name: chunks.text(id::NAME)?,
        material_type: match texture.as_ref().zip(opacity_map) {
            Some((texture, opacity_map)) if texture.eq_ignore_ascii_case(&opacity_map) => MaterialType::Alpha,
            _ if opacity == 1.0 => MaterialType::Solid,
            _ if has(id::ADDITIVE) => MaterialType::Additive,
            _ => MaterialType::VertexAlpha,
        },
        texture,
        ambient: chunks.color(id::AMBIENT)?.unwrap_or(diffuse),
        diffuse: diffuse.with_alpha(opacity),
        specular: chunks.color(id::SPECULAR)?.unwrap_or(Color::BLACK) * strength,
        emissive: diffuse * chunks.fraction(id::SELF_ILLUMINATION)?.unwrap_or(0.0),
        shininess: chunks.fraction(id::GLOSS)?.unwrap_or(0.0) * 128.0,
        wireframe: has(id::WIREFRAME),
        culling: if has(id::TWO_SIDED) { Culling::None } else { Culling::Back },
        ..MaterialData::default()
    };
    let wrap = match map.first(id::TILING).map_or(Ok(0), |mut data| data.u16())? {
        flags if flags & 0x10 != 0 => Wrap::Clamp,
        flags if flags & 0x02 != 0 => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    (material.sampler.wrap_u, material.sampler.wrap_v) = (wrap, wrap);
    Ok(material)
}
