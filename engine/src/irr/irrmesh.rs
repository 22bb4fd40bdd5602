//! Irrlicht's `.irrmesh` files: static meshes as XML, with the materials and encodings of a scene file.

use std::collections::HashSet;

use cgmath::InnerSpace;

use super::assets::material::reading::read_material_data;
use super::format::source_file::decode_scene_text;
use super::{Attributes, FromAttribute};
use crate::base::{Error, Place, Result, Vec2, Vec3, vec2, vec3};
use crate::io::{Element, File, FileSystem, LineCounter};
use crate::mesh::{IMeshLoader, MeshData, MeshPart};
use crate::video::Vertex;

pub(crate) struct IrrMeshLoader;

impl IMeshLoader for IrrMeshLoader {
    fn reads_extension(&self, extension: &str) -> bool {
        extension == "irrmesh"
    }

    fn load(&self, file: &File, files: &FileSystem) -> Result<MeshData> {
        let root = Element::parse(&decode_scene_text(file)?, &files.limits())?;
        if !root.is("mesh") {
            return Err(root.error("this is not an Irrlicht mesh: it does not start with <mesh>"));
        }
        let mut data = MeshData::default();
        let mut warnings = HashSet::new();
        let mut warn = |message: String| {
            if warnings.insert(message.clone()) {
                log::warn!("{}: {message}", file.path().display());
            }
        };
        for buffer in root.all("buffer") {
            let vertices = buffer.child("vertices").map_or(Ok(Vec::new()), read_vertices)?;
            let indices = buffer.child("indices").map_or(Ok(Vec::new()), |list| read_indices(list, vertices.len()))?;
            let mut part = MeshPart::new(vertices, indices);
            if let Some(material) = buffer.child("material") {
                part.material = Some(data.materials.len());
                data.materials.push(read_material_data(&attributes_of(material), &mut warn)?);
            }
            data.parts.push(part);
        }
        Ok(data)
    }
}

fn attributes_of(material: &Element) -> Attributes {
    let mut attributes = Attributes::default();
    for child in &material.child("attributes").unwrap_or(material).children {
        if let (Some(name), Some(value)) = (child.attribute("name"), child.attribute("value")) {
            attributes.push(&child.name, name, value, child.line);
        }
    }
    attributes
}

fn read_vertices(list: &Element) -> Result<Vec<Vertex>> {
    let read_extra_attributes: fn(&mut Words<'_>, Vertex) -> Result<Vertex> = match &*list.string("type").to_lowercase()
    {
        "standard" => |_, vertex| Ok(vertex),
        "2tcoords" => |words, vertex| Ok(vertex.with_second_uv(words.vec2()?)),
        "tangents" => |words, vertex| {
            let tangent = words.vec3()?;
            let binormal = words.vec3()?;
            let handedness = if vertex.normal.cross(tangent).dot(binormal) < 0.0 { -1.0 } else { 1.0 };
            Ok(Vertex { tangent: tangent.extend(handedness), ..vertex })
        },
        other => return Err(list.error(format!("the type {other:.40} is not standard, 2tcoords or tangents"))),
    };
    let mut words = Words::of(list);
    let vertices = (0..list.number::<u32>("vertexCount")?).map(|_| {
        let vertex = Vertex::new(words.vec3()?).with_normal(words.vec3()?).with_color(words.value()?);
        let vertex = vertex.with_uv(words.vec2()?);
        read_extra_attributes(&mut words, vertex)
    });
    vertices.collect()
}

fn read_indices(list: &Element, vertex_count: usize) -> Result<Vec<u32>> {
    let count = list.number::<u32>("indexCount")?;
    let mut words = Words::of(list);
    if !count.is_multiple_of(3) {
        return Err(list.error(format!("{count} indices are not a whole number of triangles")));
    }
    let indices = (0..count).map(|_| {
        let index: i32 = words.value()?;
        let in_range = u32::try_from(index).ok().filter(|&index| (index as usize) < vertex_count);
        in_range.ok_or_else(|| words.error(format!("a triangle uses vertex {index}, but there are {vertex_count}")))
    });
    indices.collect()
}

/// A tokenizer that splits the text of an element at white space.
struct Words<'a> {
    element: &'a Element,
    rest: &'a str,
}

impl<'a> Words<'a> {
    fn of(element: &'a Element) -> Self {
        Self { element, rest: &element.text }
    }

    fn value<T: FromAttribute>(&mut self) -> Result<T> {
        let start = self.rest.trim_start();
        let (word, rest) = start.split_at(start.find(char::is_whitespace).unwrap_or(start.len()));
        self.rest = rest;
        if word.is_empty() {
            return Err(self.error(format!("<{}> holds less than its count says", self.element.name)));
        }
        T::parse(word).ok_or_else(|| self.error(format!("{word:.40} is not {}", T::EXPECTED)))
    }

    fn vec2(&mut self) -> Result<Vec2> {
        Ok(vec2(self.value()?, self.value()?))
    }

    fn vec3(&mut self) -> Result<Vec3> {
        Ok(vec3(self.value()?, self.value()?, self.value()?))
    }

    /// An error at the line of the word that was read last.
    fn error(&self, cause: String) -> Error {
        let Element { text, line, .. } = self.element;
        let line_in_text = LineCounter::new(text).line_at((text.len() - self.rest.len()) as u64);
        Error::malformed(Place::Line(line + line_in_text - 1), cause)
    }
}
