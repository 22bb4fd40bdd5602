//! STL files, binary and text. Normals come from the corners, because the stored ones are often zero or wrong.

use super::records::three;
use super::words::{Words, is_utf16};
use crate::base::{Finite, Result, Vec3, vec3};
use crate::io::{File, FileSystem, Reader};
use crate::mesh::normals::make_flat;
use crate::mesh::{MeshData, MeshPart};
use crate::video::Vertex;

const TITLE_BYTES: usize = 80;
const FACET_BYTES: usize = 50;

pub(super) fn load(file: &File, _: &FileSystem) -> Result<MeshData> {
    let triangles = if is_text(file.bytes()) { read_text(&file.text())? } else { read_binary(file.bytes())? };
    let corners = triangles.iter().flat_map(|triangle| triangle.iter().rev());
    let vertices: Vec<Vertex> = corners.map(|corner| Vertex::new(vec3(-corner.x, corner.y, corner.z))).collect();
    let mut part = MeshPart { indices: (0..vertices.len() as u32).collect(), vertices, ..MeshPart::default() };
    make_flat(&mut part.vertices, &mut part.indices);
    Ok(MeshData { parts: vec![part], ..MeshData::default() })
}

/// The title of a binary file may start with `solid` too.
fn is_text(bytes: &[u8]) -> bool {
    let count = Reader::new(bytes).skipped(TITLE_BYTES).and_then(|mut reader| reader.u32());
    if count.is_ok_and(|count| bytes.len() as u64 == TITLE_BYTES as u64 + 4 + FACET_BYTES as u64 * u64::from(count)) {
        return false;
    }
    // One that is cut short or padded still has a zero in its count.
    let has_zero = bytes.iter().take(TITLE_BYTES + 4).any(|&byte| byte == 0);
    let start = Words::new(bytes).word().get(..5);
    is_utf16(bytes) || (!has_zero && start.is_some_and(|start| start.eq_ignore_ascii_case(b"solid")))
}

fn read_binary(bytes: &[u8]) -> Result<Vec<[Vec3; 3]>> {
    let mut reader = Reader::new(bytes).skipped(TITLE_BYTES)?;
    let (start, count) = (reader, reader.u32()?);
    if count == 0 {
        return Err(start.error("there is no facet in it"));
    }
    reader.records(count as usize, FACET_BYTES, |mut facet| {
        facet.take(12)?;
        three(|| facet.vec3())
    })
}

/// A file may hold several solids.
fn read_text(text: &str) -> Result<Vec<[Vec3; 3]>> {
    let (mut words, mut triangles) = (Words::new(text.as_bytes()), Vec::new());
    words.word();
    loop {
        skip_name(&mut words);
        while !words.accept("endsolid") {
            read_facet(&mut words, &mut triangles)?;
        }
        words.take_line();
        if !words.accept("solid") {
            return if triangles.is_empty() { Err(words.error("there is no facet in it")) } else { Ok(triangles) };
        }
    }
}

/// A solid's name is the rest of its line, unless the whole file is on that line.
fn skip_name(words: &mut Words<'_>) {
    let mut line = { *words }.take_line();
    while !({ line }.accept("endsolid") || starts_facet(line) || line.word().is_empty()) {
        words.word();
    }
}

fn starts_facet(mut words: Words<'_>) -> bool {
    words.accept("facet") && words.accept("normal")
}

fn read_facet(words: &mut Words<'_>, triangles: &mut Vec<[Vec3; 3]>) -> Result<()> {
    words.expect("facet")?;
    if words.accept("normal") {
        _ = [words.word(), words.word(), words.word()];
    }
    words.expect("outer")?;
    words.expect("loop")?;
    let [first, second, mut last] = three(|| read_corner(words))?;
    triangles.push([first, second, last]);
    while { *words }.accept("vertex") {
        let next = read_corner(words)?;
        triangles.push([first, std::mem::replace(&mut last, next), next]);
    }
    words.expect("endloop")?;
    words.expect("endfacet")
}

fn read_corner(words: &mut Words<'_>) -> Result<Vec3> {
    words.expect("vertex")?;
    let corner = Vec3::from(three(|| words.parse::<f32>("a number"))?);
    if corner.is_all_finite() { Ok(corner) } else { Err(words.error("a vertex's position is not finite")) }
}
