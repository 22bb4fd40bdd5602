//! The STL parser, for binary and ASCII files. The format is right-handed, so x is negated and the winding order
//! reversed.
//!
//! Normals are computed from the corners, because the stored ones are often zero or wrong.

use smallvec::SmallVec;

use super::Omissions;
use super::binary::read_three;
use super::tokenizer::{Tokenizer, is_utf16};
use super::triangulation::Triangulator;
use crate::base::{Color, Finite, Result, Vec3, vec3};
use crate::io::{File, FileSystem, Reader};
use crate::mesh::normals::make_flat;
use crate::mesh::{MaterialData, MeshData, MeshPart};
use crate::video::{ColorMaterial, Vertex};

const HEADER_BYTES: usize = 80;
const COUNT_BYTES: usize = 4;
const FACET_BYTES: usize = 50;
const NORMAL_BYTES: usize = 12;

struct Facet {
    corners: [Vec3; 3],
    /// The two bytes that follow a binary facet, in which some programs keep its colour.
    attribute: u16,
}

pub(super) fn load(file: &File, _: &FileSystem, omissions: &Omissions) -> Result<MeshData> {
    let (facets, header) = if is_ascii(file.bytes()) {
        (read_ascii(&file.text(), Triangulator::new(omissions))?, &[][..])
    } else {
        (read_binary(file.bytes())?, &file.bytes()[..HEADER_BYTES])
    };
    let convention = ColorConvention::of(header, &facets);
    let vertices = facets.iter().flat_map(|facet| {
        let [a, b, c] = facet.corners;
        let color = convention.color(facet.attribute);
        [c, b, a].map(|corner| Vertex::new(vec3(-corner.x, corner.y, corner.z)).with_color(color))
    });
    let mut part = MeshPart::new(vertices.collect(), (0..3 * facets.len() as u32).collect());
    make_flat(&mut part.vertices, &mut part.indices);
    let mut materials = Vec::new();
    if part.vertices.iter().any(|vertex| vertex.color != Color::WHITE) {
        part.material = Some(0);
        materials.push(MaterialData { color_material: ColorMaterial::DiffuseAndAmbient, ..MaterialData::default() });
    }
    Ok(MeshData { parts: vec![part], materials, ..MeshData::default() })
}

/// The conventions for a colour in a facet's attribute, which has five bits for each channel.
#[derive(Clone, Copy)]
enum ColorConvention {
    /// The VisCAM and SolidView convention: blue is in the lowest bits, and the top bit is set if the facet has a
    /// colour.
    VisCam,
    /// The Materialise Magics convention, marked by `COLOR=` in the header: red is in the lowest bits, and the top bit
    /// selects the header's colour instead.
    Magics { header_color: Color },
    /// The header has `COLOR=` and every attribute is zero. Such exporters mean the header's colour, not black.
    Uniform(Color),
}

impl ColorConvention {
    fn of(header: &[u8], facets: &[Facet]) -> Self {
        const KEY: &[u8] = b"COLOR=";
        let after_key = memchr::memmem::find(header, KEY).map(|start| &header[start + KEY.len()..]);
        let Some(&[r, g, b, ..]) = after_key else { return Self::VisCam };
        let header_color = Color::rgb8(r, g, b);
        if facets.iter().all(|facet| facet.attribute == 0) {
            Self::Uniform(header_color)
        } else {
            Self::Magics { header_color }
        }
    }

    fn color(self, attribute: u16) -> Color {
        let [low, middle, high] = [0, 5, 10].map(|shift| f32::from((attribute >> shift) & 31) / 31.0);
        match (self, attribute & 0x8000 != 0) {
            (Self::VisCam, true) => Color::rgb(high, middle, low),
            (Self::VisCam, false) => Color::WHITE,
            (Self::Magics { .. }, false) => Color::rgb(low, middle, high),
            (Self::Magics { header_color: color }, true) | (Self::Uniform(color), _) => color,
        }
    }
}

/// Tells ASCII STL from binary. The keyword `solid` does not decide it, because a binary header may start with it too.
fn is_ascii(bytes: &[u8]) -> bool {
    let count = Reader::new(bytes).skipped(HEADER_BYTES).and_then(|mut reader| reader.u32());
    let binary_size = |count: u32| (HEADER_BYTES + COUNT_BYTES) as u64 + FACET_BYTES as u64 * u64::from(count);
    if count.is_ok_and(|count| bytes.len() as u64 == binary_size(count)) {
        return false;
    }
    // A binary file that is truncated or padded still has a zero byte in its facet count.
    let has_zero = bytes.iter().take(HEADER_BYTES + COUNT_BYTES).any(|&byte| byte == 0);
    let start = Tokenizer::new(bytes).word().get(..5);
    is_utf16(bytes) || (!has_zero && start.is_some_and(|start| start.eq_ignore_ascii_case(b"solid")))
}

fn read_binary(bytes: &[u8]) -> Result<Vec<Facet>> {
    let mut reader = Reader::new(bytes).skipped(HEADER_BYTES)?;
    let start = reader;
    let count = reader.u32()?;
    if count == 0 {
        return Err(start.error("there is no facet in it"));
    }
    reader.records(count as usize, FACET_BYTES, |mut facet| {
        facet.take(NORMAL_BYTES)?;
        Ok(Facet { corners: read_three(|| facet.vec3())?, attribute: facet.u16()? })
    })
}

/// Reads the facets of every `solid` in an ASCII file.
fn read_ascii(text: &str, mut triangulator: Triangulator<'_>) -> Result<Vec<Facet>> {
    let mut words = Tokenizer::new(text.as_bytes());
    let mut triangles = Vec::new();
    let _solid_keyword = words.word();
    loop {
        skip_name(&mut words);
        while !words.accept("endsolid") {
            let polygon = read_facet(&mut words)?;
            let triangulation = triangulator.triangulate(polygon.iter().copied()).iter();
            triangles.extend(
                triangulation.map(|triangle| Facet { corners: triangle.map(|corner| polygon[corner]), attribute: 0 }),
            );
        }
        words.take_line();
        if !words.accept("solid") {
            return if triangles.is_empty() { Err(words.error("there is no facet in it")) } else { Ok(triangles) };
        }
    }
}

/// Skips a solid's name. The name is the rest of the line, or if the whole file is on that line, the words before the
/// first facet.
fn skip_name(words: &mut Tokenizer<'_>) {
    let mut line = { *words }.take_line();
    while !({ line }.accept("endsolid") || starts_facet(line) || line.word().is_empty()) {
        words.word();
    }
}

fn starts_facet(mut words: Tokenizer<'_>) -> bool {
    words.accept("facet") && words.accept("normal")
}

/// Reads the vertices of one facet. Some exporters write more than three.
fn read_facet(words: &mut Tokenizer<'_>) -> Result<SmallVec<[Vec3; 4]>> {
    words.expect("facet")?;
    if words.accept("normal") {
        _ = [words.word(), words.word(), words.word()];
    }
    words.expect("outer")?;
    words.expect("loop")?;
    let mut corners = SmallVec::from_slice(&read_three(|| read_corner(words))?);
    while { *words }.accept("vertex") {
        corners.push(read_corner(words)?);
    }
    words.expect("endloop")?;
    words.expect("endfacet")?;
    Ok(corners)
}

fn read_corner(words: &mut Tokenizer<'_>) -> Result<Vec3> {
    words.expect("vertex")?;
    let corner = Vec3::from(read_three(|| words.parse::<f32>("a number"))?);
    if corner.is_all_finite() { Ok(corner) } else { Err(words.error("a vertex's position is not finite")) }
}
