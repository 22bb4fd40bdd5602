//! The PLY (Stanford polygon) parser, for ASCII files and binary files of both byte orders. The format is read with Z
//! up, so y and z are swapped.

mod body;
mod faces;
mod header;

use cgmath::InnerSpace;

use super::Omissions;
use super::assembly::fill_in_normals;
use super::binary::{NO_NORMAL, z_up_to_y_up};
use super::tokenizer::{Tokenizer, is_utf16};
use super::triangulation::Triangulator;
use crate::base::{Color, Finite, Result, try_normalize, vec3};
use crate::io::{Encoding, File, FileSystem};
use crate::mesh::{MaterialData, MeshData, MeshPart};
use crate::video::{ColorMaterial, MaterialType, Topology, Vertex};
use body::Body;
use faces::{Faces, finite_or_zero};
use header::{Element, FIRST_COLOR_FIELD, FIRST_UV_FIELD, Header, Property, Semantic};

/// The cosine of the crease angle, 40 degrees. A triangle that is tilted further from a computed vertex normal is at a
/// sharp edge.
const CREASE_COSINE: f32 = 0.766;

pub(super) fn load(file: &File, _: &FileSystem, omissions: &Omissions) -> Result<MeshData> {
    let decoded = is_utf16(file.bytes()).then(|| file.text());
    let bytes = decoded.as_ref().map_or(file.bytes(), |text| text.as_bytes());
    let is_unicode = decoded.is_some() || bytes.starts_with("\u{FEFF}".as_bytes());
    let mut words = Tokenizer::new(bytes);
    let header = header::read(&mut words, if is_unicode { Encoding::default() } else { file.encoding() })?;
    let mut body = Body::new(bytes, words, header.format)?;
    let Elements { vertices, faces } = read_elements(&header.elements, &mut body, omissions)?;
    let mut triangles = faces.triangulate(&vertices, Triangulator::new(omissions));
    if vertices.is_empty() {
        return Err(body.error("there is no vertex in it"));
    }
    if triangles.indices.is_empty() {
        return Ok(point_cloud(vertices));
    }

    let mut whole = MeshPart::new(vertices, std::mem::take(&mut triangles.indices));
    let lacks_normals = whole.vertices.iter().all(|vertex| vertex.normal == NO_NORMAL);
    fill_in_normals(&mut whole);
    if lacks_normals {
        sharpen_creases(&mut whole);
    }
    triangles.indices = whole.indices;

    let textures = textures_in_use(&header);
    let mut parts = triangles.into_parts(whole.vertices, textures.len());
    let mut materials = vec![MaterialData::default(); parts.len()];
    for (index, part) in parts.iter_mut().enumerate() {
        // `into_parts` left the texture's index in `material`.
        let texture = part.material.and_then(|texture| textures.get(texture));
        part.material = Some(index);
        materials[index] = material_for(&mut part.vertices, texture.filter(|path| !path.is_empty()));
    }
    Ok(MeshData { parts, materials, ..MeshData::default() })
}

/// A point at each vertex. Points that have no normals are unlit.
fn point_cloud(mut vertices: Vec<Vertex>) -> MeshData {
    let lighting = vertices.iter().any(|vertex| vertex.normal != NO_NORMAL);
    let material = MaterialData { lighting, ..material_for(&mut vertices, None) };
    let indices = (0..vertices.len() as u32).collect();
    let part = MeshPart { topology: Topology::Points, material: Some(0), ..MeshPart::new(vertices, indices) };
    MeshData { parts: vec![part], materials: vec![material], ..MeshData::default() }
}

/// The contents of a file's body.
struct Elements {
    vertices: Vec<Vertex>,
    faces: Faces,
}

fn read_elements(elements: &[Element], body: &mut Body<'_>, omissions: &Omissions) -> Result<Elements> {
    let vertex_elements = elements.iter().filter(|element| element.name == "vertex");
    let vertex_count = vertex_elements.map(|element| element.count).fold(0, u32::saturating_add);
    let mut vertices = Vec::new();
    let mut faces = Faces::default();
    // An element with no properties is skipped: its records take no bytes, so the end of the file would not bound its
    // count.
    for element in elements.iter().filter(|element| !element.properties.is_empty() && element.count > 0) {
        match element.name.as_str() {
            "edge" => omissions.add("edges"),
            "material" => omissions.add("materials"),
            _ => {}
        }
        for _ in 0..element.count {
            match (element.name.as_str(), element.properties.as_slice()) {
                ("vertex", properties) => vertices.push(read_vertex(body, properties)?),
                ("face", _) => faces.read_face(body, element, vertex_count)?,
                ("tristrips", [list]) if list.semantic == Semantic::VertexIndices => {
                    faces.read_strips(body, list, vertex_count)?
                }
                (_, properties) => {
                    for property in properties {
                        body.skip(property)?;
                    }
                }
            }
        }
    }
    Ok(Elements { vertices, faces })
}

/// The header's textures, or none if the file has no texture coordinates. A file that was stripped of them may still
/// name textures.
fn textures_in_use(header: &Header) -> &[String] {
    let has_uvs = |element: &Element| element.has(Semantic::CornerUvs) || element.has(Semantic::Field(FIRST_UV_FIELD));
    if header.elements.iter().any(has_uvs) { &header.textures } else { &[] }
}

fn read_vertex(body: &mut Body<'_>, properties: &[Property]) -> Result<Vertex> {
    let mut fields: [f32; 12] = std::array::from_fn(|field| if field < FIRST_COLOR_FIELD { 0.0 } else { 1.0 });
    for property in properties {
        match property.semantic {
            Semantic::Field(field) => {
                let full = if field < FIRST_COLOR_FIELD { 1.0 } else { property.value_type.color_channel_max() };
                fields[field] = body.number(property.value_type)? as f32 / full;
            }
            _ => body.skip(property)?,
        }
    }
    let [x, y, z, rest @ ..] = fields;
    if !vec3(x, y, z).is_all_finite() {
        return Err(body.error("a vertex's position is not finite"));
    }
    let [nx, ny, nz, u, v, color @ ..] = rest.map(finite_or_zero);
    let [r, g, b, a] = color.map(|channel| channel.clamp(0.0, 1.0));
    let vertex = Vertex::new(z_up_to_y_up(vec3(x, y, z)))
        .with_normal(try_normalize(z_up_to_y_up(vec3(nx, ny, nz))).unwrap_or(NO_NORMAL));
    Ok(vertex.with_uv([u, 1.0 - v]).with_color(Color::rgba(r, g, b, a)))
}

/// Gives flat shading to the triangles at sharp edges, so that a box looks like one while a scan stays smooth.
fn sharpen_creases(MeshPart { vertices, indices, .. }: &mut MeshPart) {
    for triangle in indices.as_chunks_mut::<3>().0 {
        let corners = triangle.map(|index| vertices[index as usize]);
        let [a, b, c] = corners.map(|corner| corner.position);
        if let Some(normal) = try_normalize((b - a).cross(c - a))
            && corners.iter().any(|corner| corner.normal.dot(normal) < CREASE_COSINE)
        {
            *triangle = [0, 1, 2].map(|corner| vertices.len() as u32 + corner);
            vertices.extend(corners.map(|corner| corner.with_normal(normal)));
        }
    }
}

/// The material for one part. It also repairs the colours of the part's `vertices`.
fn material_for(vertices: &mut [Vertex], texture: Option<&String>) -> MaterialData {
    // A scan with both a texture and vertex colours holds the same colours twice, and their product would be too dark.
    if texture.is_some() {
        for vertex in &mut *vertices {
            vertex.color = Color::WHITE.with_alpha(vertex.color.a);
        }
    }
    // Some scanners leave every alpha at zero.
    if vertices.iter().all(|vertex| vertex.color.a == 0.0) {
        for vertex in &mut *vertices {
            vertex.color.a = 1.0;
        }
    }
    let is_opaque = vertices.iter().all(|vertex| vertex.color.a == 1.0);
    MaterialData {
        texture: texture.cloned(),
        material_type: if is_opaque { MaterialType::Solid } else { MaterialType::VertexAlpha },
        color_material: ColorMaterial::DiffuseAndAmbient,
        ..MaterialData::default()
    }
}
