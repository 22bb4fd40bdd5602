//! Stanford polygon files, as text and in both byte orders.

use cgmath::InnerSpace;

use super::assembly::fill_in_normals;
use super::records::{NO_NORMAL, y_up};
use super::words::{Words, is_utf16};
use crate::base::{Color, Error, Finite, Result, unit, vec3};
use crate::io::{File, FileSystem, Reader};
use crate::mesh::{MaterialData, MeshData, MeshPart};
use crate::video::{ColorMaterial, MaterialType, Vertex};

/// The names of what a vertex may have, in the order in which `read_vertex` takes them apart.
const VERTEX_FIELDS: [&[&str]; 12] = [
    &["x"],
    &["y"],
    &["z"],
    &["nx"],
    &["ny"],
    &["nz"],
    &["u", "s", "texture_u", "texture_s"],
    &["v", "t", "texture_v", "texture_t"],
    &["red", "r", "diffuse_red"],
    &["green", "g", "diffuse_green"],
    &["blue", "b", "diffuse_blue"],
    &["alpha", "a", "diffuse_alpha"],
];
const FIRST_COLOR_FIELD: usize = 8;

/// The cosine of 40 degrees. A triangle that leans further than this from a computed normal is at a sharp edge.
const CREASE: f32 = 0.766;

pub(super) fn load(file: &File, _: &FileSystem) -> Result<MeshData> {
    let decoded = is_utf16(file.bytes()).then(|| file.text());
    let (elements, mut body) = read_header(decoded.as_ref().map_or(file.bytes(), |text| text.as_bytes()))?;
    let vertex_count = elements.iter().filter(|it| it.name == "vertex").map(|it| it.count).fold(0, u32::saturating_add);
    let mut part = MeshPart { material: Some(0), ..MeshPart::default() };
    // An element that has no property takes no room, so the end of the file would not limit its count.
    for Element { name, count, properties } in elements.iter().filter(|element| !element.properties.is_empty()) {
        for _ in 0..*count {
            match name.as_str() {
                "vertex" => part.vertices.push(read_vertex(&mut body, properties)?),
                "face" => read_face(&mut body, properties, vertex_count, &mut part.indices)?,
                _ => properties.iter().try_for_each(|property| body.skip(property))?,
            }
        }
    }
    if part.indices.is_empty() {
        return Err(body.error("there is no face in it"));
    }
    let lacks_normals = part.vertices.iter().all(|vertex| vertex.normal == NO_NORMAL);
    fill_in_normals(&mut part);
    if lacks_normals {
        sharpen_creases(&mut part);
    }
    let material = material_for(&mut part.vertices);
    Ok(MeshData { parts: vec![part], materials: vec![material], ..MeshData::default() })
}

struct Element {
    name: String,
    count: u32,
    properties: Vec<Property>,
}

struct Property {
    /// The type of its length, if it is a list.
    length: Option<Type>,
    value: Type,
    /// An index into `VERTEX_FIELDS`.
    field: Option<usize>,
    lists_corners: bool,
}

#[derive(Clone, Copy)]
enum Type {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
    F64,
}

impl Type {
    fn read(line: &mut Words<'_>) -> Result<Self> {
        let word = line.word();
        Ok(match word.to_ascii_lowercase().as_slice() {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => return Err(line.unexpected(word, "a type of number")),
        })
    }

    fn full_color(self) -> f32 {
        match self {
            Self::F32 | Self::F64 => 1.0,
            Self::U16 => 65_535.0,
            _ => 255.0,
        }
    }
}

fn read_header(bytes: &[u8]) -> Result<(Vec<Element>, Body<'_>)> {
    let mut words = Words::new(bytes);
    if !words.accept("ply") {
        return Err(words.error("this is not a PLY file, which starts with \"ply\""));
    }
    let (mut elements, mut format) = (Vec::<Element>::new(), None);
    let name = |line: &mut Words<'_>| String::from_utf8_lossy(line.word()).to_ascii_lowercase();
    loop {
        if words.remaining() == 0 {
            return Err(words.error("`end_header` is missing"));
        }
        let mut line = words.take_line();
        match name(&mut line).as_str() {
            "format" => format = Some(line),
            "element" => {
                elements.push(Element { name: name(&mut line), count: line.parse("a count")?, properties: Vec::new() });
            }
            "property" => {
                let length = if line.accept("list") { Some(Type::read(&mut line)?) } else { None };
                let (value, name) = (Type::read(&mut line)?, name(&mut line));
                let field = VERTEX_FIELDS.iter().position(|names| length.is_none() && names.contains(&name.as_str()));
                let lists_corners = length.is_some() && matches!(name.as_str(), "vertex_indices" | "vertex_index");
                let element = elements.last_mut().ok_or_else(|| line.error("a property comes before any element"))?;
                element.properties.push(Property { length, value, field, lists_corners });
            }
            "end_header" => {
                let has = |element: &Element, field| element.properties.iter().any(|it| it.field == Some(field));
                if elements.iter().any(|element| element.name == "vertex" && !(0..3).all(|axis| has(element, axis))) {
                    return Err(line.error("the vertices lack `x`, `y` or `z`"));
                }
                let mut format = format.ok_or_else(|| line.error("`format` is missing"))?;
                let reader = Reader::new(bytes).skipped(bytes.len() - words.remaining())?;
                let body = match name(&mut format).as_str() {
                    "ascii" => Body::Text(words),
                    "binary_little_endian" => Body::Binary { reader, big_endian: false },
                    "binary_big_endian" => Body::Binary { reader, big_endian: true },
                    other => return Err(format.unexpected(other.as_bytes(), "a format of PLY")),
                };
                return Ok((elements, body));
            }
            _ => {}
        }
    }
}

/// What follows the header.
enum Body<'a> {
    Text(Words<'a>),
    Binary { reader: Reader<'a>, big_endian: bool },
}

impl Body<'_> {
    fn error(&self, cause: impl std::fmt::Display) -> Error {
        match self {
            Self::Text(words) => words.error(cause),
            Self::Binary { reader, .. } => reader.error(cause),
        }
    }

    fn number(&mut self, kind: Type) -> Result<f64> {
        let (reader, big_endian) = match self {
            Self::Text(words) => return words.parse("a number"),
            Self::Binary { reader, big_endian } => (reader, *big_endian),
        };
        macro_rules! read {
            ($type:ty) => {
                reader.array().map(if big_endian { <$type>::from_be_bytes } else { <$type>::from_le_bytes })
            };
        }
        match kind {
            Type::I8 => read!(i8).map(f64::from),
            Type::U8 => read!(u8).map(f64::from),
            Type::I16 => read!(i16).map(f64::from),
            Type::U16 => read!(u16).map(f64::from),
            Type::I32 => read!(i32).map(f64::from),
            Type::U32 => read!(u32).map(f64::from),
            Type::F32 => read!(f32).map(f64::from),
            Type::F64 => read!(f64),
        }
    }

    fn whole_number(&mut self, kind: Type) -> Result<u32> {
        let number = self.number(kind)?;
        let whole = Some(number as u32).filter(|&whole| f64::from(whole) == number);
        whole.ok_or_else(|| self.error(format!("{number:?} is neither a count nor an index")))
    }

    /// How many values of `property` come next.
    fn length(&mut self, property: &Property) -> Result<u32> {
        property.length.map_or(Ok(1), |kind| self.whole_number(kind))
    }

    fn skip(&mut self, property: &Property) -> Result<()> {
        (0..self.length(property)?).try_for_each(|_| self.number(property.value).map(drop))
    }
}

fn read_vertex(body: &mut Body<'_>, properties: &[Property]) -> Result<Vertex> {
    let mut fields: [f32; 12] = std::array::from_fn(|field| if field < FIRST_COLOR_FIELD { 0.0 } else { 1.0 });
    for property in properties {
        match property.field {
            Some(field) => {
                let full = if field < FIRST_COLOR_FIELD { 1.0 } else { property.value.full_color() };
                fields[field] = body.number(property.value)? as f32 / full;
            }
            None => body.skip(property)?,
        }
    }
    let [x, y, z, rest @ ..] = fields;
    if !vec3(x, y, z).is_all_finite() {
        return Err(body.error("a vertex's position is not finite"));
    }
    let [nx, ny, nz, u, v, color @ ..] = rest.map(|number| if number.is_finite() { number } else { 0.0 });
    let [r, g, b, a] = color.map(|channel| channel.clamp(0.0, 1.0));
    let vertex = Vertex::new(y_up(vec3(x, y, z))).with_normal(unit(y_up(vec3(nx, ny, nz))).unwrap_or(NO_NORMAL));
    Ok(vertex.with_uv([u, 1.0 - v]).with_color(Color::rgba(r, g, b, a)))
}

fn read_face(body: &mut Body<'_>, properties: &[Property], vertex_count: u32, indices: &mut Vec<u32>) -> Result<()> {
    for property in properties {
        if !property.lists_corners {
            body.skip(property)?;
            continue;
        }
        let (mut first, mut previous) = (0, 0);
        for corner in 0..body.length(property)? {
            let index = body.whole_number(property.value)?;
            if index >= vertex_count {
                return Err(body.error(format!("vertex {index} is used, but there are only {vertex_count}")));
            }
            match corner {
                0 => first = index,
                1 => {}
                _ => indices.extend([index, previous, first]),
            }
            previous = index;
        }
    }
    Ok(())
}

/// Makes facets of the triangles at sharp edges, so that a box looks like one while a scan stays smooth.
fn sharpen_creases(MeshPart { vertices, indices, .. }: &mut MeshPart) {
    for triangle in indices.as_chunks_mut::<3>().0 {
        let corners = triangle.map(|index| vertices[index as usize]);
        let [a, b, c] = corners.map(|corner| corner.position);
        if let Some(normal) = unit((b - a).cross(c - a))
            && corners.iter().any(|corner| corner.normal.dot(normal) < CREASE)
        {
            *triangle = [0, 1, 2].map(|corner| vertices.len() as u32 + corner);
            vertices.extend(corners.map(|corner| corner.with_normal(normal)));
        }
    }
}

fn material_for(vertices: &mut [Vertex]) -> MaterialData {
    // Some scanners leave every alpha at zero.
    if vertices.iter().all(|vertex| vertex.color.a == 0.0) {
        vertices.iter_mut().for_each(|vertex| vertex.color.a = 1.0);
    }
    let is_opaque = vertices.iter().all(|vertex| vertex.color.a == 1.0);
    MaterialData {
        material_type: if is_opaque { MaterialType::Solid } else { MaterialType::VertexAlpha },
        color_material: ColorMaterial::DiffuseAndAmbient,
        ..MaterialData::default()
    }
}
