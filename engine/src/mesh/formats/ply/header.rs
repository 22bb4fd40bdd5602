//! A PLY file's header: its elements, their properties, and the textures that its comments name.

use crate::base::Result;
use crate::io::Encoding;
use crate::mesh::formats::tokenizer::Tokenizer;

/// The accepted names of each vertex property, in the order in which `read_vertex` destructures them. A face may have
/// the colour properties too.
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
pub(super) const FIRST_UV_FIELD: usize = 6;
pub(super) const FIRST_COLOR_FIELD: usize = 8;

/// How the body of the file is encoded.
#[derive(Clone, Copy)]
pub(super) enum Format {
    Ascii,
    Binary { big_endian: bool },
}

pub(super) struct Header {
    pub(super) format: Format,
    pub(super) elements: Vec<Element>,
    /// The texture paths from MeshLab's `comment TextureFile` lines.
    pub(super) textures: Vec<String>,
}

/// An `element` declaration, such as `vertex` or `face`. The body has `count` records of its properties.
pub(super) struct Element {
    pub(super) name: String,
    pub(super) count: u32,
    pub(super) properties: Vec<Property>,
}

impl Element {
    pub(super) fn has(&self, semantic: Semantic) -> bool {
        self.properties.iter().any(|property| property.semantic == semantic)
    }
}

pub(super) struct Property {
    /// The type of the list's length. `None` for a scalar property.
    pub(super) length_type: Option<ScalarType>,
    pub(super) value_type: ScalarType,
    pub(super) semantic: Semantic,
}

/// What a property means, as its name tells.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Semantic {
    /// A vertex attribute or a colour channel, as an index into `VERTEX_FIELDS`.
    Field(usize),
    /// A face's list of vertex indices.
    VertexIndices,
    /// A face's list of u and v for each corner.
    CornerUvs,
    /// A face's index into the header's textures.
    TextureIndex,
    Unused,
}

impl Semantic {
    fn of(name: &str, is_list: bool) -> Self {
        match (name, is_list) {
            ("vertex_indices" | "vertex_index", true) => Self::VertexIndices,
            ("texcoord", true) => Self::CornerUvs,
            ("texnumber", false) => Self::TextureIndex,
            (_, true) => Self::Unused,
            (_, false) => {
                VERTEX_FIELDS.iter().position(|names| names.contains(&name)).map_or(Self::Unused, Self::Field)
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum ScalarType {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
    F64,
}

impl ScalarType {
    fn read(line: &mut Tokenizer<'_>) -> Result<Self> {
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

    /// The value of a colour channel of this type at full intensity.
    pub(super) fn color_channel_max(self) -> f32 {
        match self {
            Self::F32 | Self::F64 => 1.0,
            Self::U16 => 65_535.0,
            _ => 255.0,
        }
    }
}

/// Reads the header, and leaves `words` at the start of the body. `encoding` is that of names and paths.
pub(super) fn read(words: &mut Tokenizer<'_>, encoding: Encoding) -> Result<Header> {
    if !words.accept("ply") {
        return Err(words.error("this is not a PLY file, which starts with \"ply\""));
    }
    let mut elements = Vec::<Element>::new();
    let mut format = None;
    let mut textures = Vec::new();
    let name = |line: &mut Tokenizer<'_>| encoding.decode(line.word()).to_ascii_lowercase();
    loop {
        if words.remaining() == 0 {
            return Err(words.error("`end_header` is missing"));
        }
        let mut line = words.take_line();
        match name(&mut line).as_str() {
            "format" => format = Some(line),
            "comment" if line.accept("TextureFile") => {
                textures.push(encoding.decode(line.rest()).trim_matches('"').to_owned());
            }
            "element" => {
                elements.push(Element { name: name(&mut line), count: line.parse("a count")?, properties: Vec::new() });
            }
            "property" => {
                let length_type = if line.accept("list") { Some(ScalarType::read(&mut line)?) } else { None };
                let value_type = ScalarType::read(&mut line)?;
                let name = name(&mut line);
                let element = elements.last_mut().ok_or_else(|| line.error("a property comes before any element"))?;
                element.properties.push(Property {
                    length_type,
                    value_type,
                    semantic: Semantic::of(&name, length_type.is_some()),
                });
            }
            "end_header" => {
                let has_position = |element: &Element| (0..3).all(|axis| element.has(Semantic::Field(axis)));
                if elements.iter().any(|element| element.name == "vertex" && !has_position(element)) {
                    return Err(line.error("the vertices lack `x`, `y` or `z`"));
                }
                let mut format = format.ok_or_else(|| line.error("`format` is missing"))?;
                let format = match name(&mut format).as_str() {
                    "ascii" => Format::Ascii,
                    "binary_little_endian" => Format::Binary { big_endian: false },
                    "binary_big_endian" => Format::Binary { big_endian: true },
                    other => return Err(format.unexpected(other.as_bytes(), "a format of PLY")),
                };
                return Ok(Header { format, elements, textures });
            }
            _ => {}
        }
    }
}
