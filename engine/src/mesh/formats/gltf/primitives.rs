//! A mesh's primitives, each of which becomes a part.

use std::ops::Range;

use super::materials::{Mapping, Materials, color_of};
use super::{Document, mirrored};
use crate::base::{Result, Vec3, unit};
use crate::io::Json;
use crate::mesh::normals::make_flat;
use crate::mesh::{Influence, MeshPart, MorphTarget};
use crate::video::Vertex;

const TRIANGLES: i32 = 4;
const STRIP: i32 = 5;
const FAN: i32 = 6;

/// One use of a primitive by a node.
pub(super) struct Primitive<'a> {
    document: &'a Document<'a>,
    json: Json<'a>,
    /// How many elements each attribute has.
    count: usize,
    /// For each of the part's vertices, its element in the attributes.
    sources: Vec<u32>,
    pub(super) part: MeshPart,
}

impl<'a> Primitive<'a> {
    /// `None` if it has no triangles.
    pub(super) fn read(document: &'a Document<'a>, json: Json<'a>, materials: &mut Materials) -> Result<Option<Self>> {
        document.spend::<MeshPart>(1, json)?;
        let (mode, attributes) = (json.get("mode").integer_or(TRIANGLES)?, json.get("attributes"));
        if !(0..=FAN).contains(&mode) {
            return Err(json.get("mode").error(format!("{mode} is not a mode")));
        }
        let Some(positions) = attributes.get("POSITION").present().filter(|_| mode >= TRIANGLES) else {
            return Ok(None);
        };
        let positions: Vec<[f32; 3]> = document.floats(positions)?;
        let count = positions.len();
        let mut indices = triangles(document, json, mode, count)?;
        if indices.is_empty() {
            return Ok(None);
        }

        // With no normals the faces are flat, so they cannot share vertices.
        let is_flat = attributes.get("NORMAL").present().is_none();
        document.spend::<Vertex>(if is_flat { indices.len() } else { count }, json)?;
        let sources = if is_flat { indices.clone() } else { (0..count as u32).collect() };
        let mut vertices: Vec<Vertex> = positions.into_iter().map(|it| Vertex::new(mirrored(it))).collect();
        if is_flat {
            make_flat(&mut vertices, &mut indices);
        }
        let mut primitive = Self { document, json, count, sources, part: MeshPart::new(vertices, indices) };
        primitive.read_surface(materials)?;
        Ok(Some(primitive))
    }

    fn read_surface(&mut self, materials: &mut Materials) -> Result<()> {
        let attributes = self.json.get("attributes");
        let material = self.json.get("material").present().map(|it| materials.find(self.document, it)).transpose()?;
        let mapping = material.map_or(Mapping::PLAIN, |material| material.1);
        self.part.material = material.map(|material| material.0);

        self.fill(attributes.get("NORMAL"), |vertex, it| vertex.normal = unit(mirrored(it)).unwrap_or(vertex.normal))?;
        self.fill(attributes.get(&format!("TEXCOORD_{}", mapping.set)), |vertex, uv| vertex.uv = mapping.apply(uv))?;
        let Some(colors) = attributes.get("COLOR_0").present() else { return Ok(()) };
        if self.document.find("accessors", colors)?.1.get("type").text()? == "VEC3" {
            self.fill(colors, |vertex, [r, g, b]| vertex.color = color_of([r, g, b, 1.0]))
        } else {
            self.fill(colors, |vertex, color| vertex.color = color_of(color))
        }
    }

    /// `weights` are the node's among the mesh's morph weights.
    pub(super) fn read_targets(&mut self, weights: Range<usize>) -> Result<()> {
        for (weight, target) in weights.zip(self.json.get("targets").items()?) {
            self.document.spend::<[Vec3; 2]>(self.sources.len(), target)?;
            let offsets =
                |key| self.floats(target.get(key)).map(|all| all.into_iter().map(mirrored).collect::<Vec<_>>());
            let (mut positions, normals) = (offsets("POSITION")?, offsets("NORMAL")?);
            positions.resize(self.sources.len(), [0.0; 3].into());
            self.part.morph_targets.push(MorphTarget { weight, positions, normals });
        }
        Ok(())
    }

    /// `bindings` are those of the node's skin.
    pub(super) fn read_influences(&mut self, bindings: Range<usize>) -> Result<()> {
        let attributes = self.json.get("attributes");
        for set in 0.. {
            let keys = (format!("JOINTS_{set}"), format!("WEIGHTS_{set}"));
            let Some(reference) = attributes.get(&keys.0).present() else { break };
            self.document.spend::<[Influence; 4]>(self.sources.len(), reference)?;
            let joints: Vec<[u32; 4]> = self.for_each_vertex(reference, self.document.indices(reference)?)?;
            let weights: Vec<[f32; 4]> = self.floats(super::required(attributes.get(&keys.1))?)?;
            for (vertex, (joints, weights)) in (0..).zip(joints.into_iter().zip(weights)) {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|pull| pull.1 > 0.0) {
                    let missing = || format!("joint {joint} is used, but the skin has only {}", bindings.len());
                    let binding = bindings.clone().nth(joint as usize).ok_or_else(|| reference.error(missing()))?;
                    self.part.influences.push(Influence::new(vertex, binding as u32, weight));
                }
            }
        }
        Ok(())
    }

    fn fill<const N: usize>(&mut self, reference: Json<'_>, set: impl Fn(&mut Vertex, [f32; N])) -> Result<()> {
        let values = self.floats(reference)?;
        self.part.vertices.iter_mut().zip(values).for_each(|(vertex, value)| set(vertex, value));
        Ok(())
    }

    /// One for each of the part's vertices, or none if the attribute is absent.
    fn floats<const N: usize>(&self, reference: Json<'_>) -> Result<Vec<[f32; N]>> {
        reference.present().map_or(Ok(Vec::new()), |it| self.for_each_vertex(it, self.document.floats(it)?))
    }

    fn for_each_vertex<T: Copy>(&self, reference: Json<'_>, elements: Vec<T>) -> Result<Vec<T>> {
        if elements.len() != self.count {
            return Err(reference.error(format!("this has {} elements for {} vertices", elements.len(), self.count)));
        }
        Ok(self.sources.iter().map(|&source| elements[source as usize]).collect())
    }
}

/// Three indices for each triangle, in the engine's order.
fn triangles(document: &Document<'_>, primitive: Json<'_>, mode: i32, vertices: usize) -> Result<Vec<u32>> {
    let reference = primitive.get("indices");
    let order = match reference.present() {
        Some(reference) => document.indices::<1>(reference)?.into_flattened(),
        None => (0..vertices as u32).collect(),
    };
    if let Some(index) = order.iter().find(|&&index| index as usize >= vertices) {
        return Err(reference.error(format!("vertex {index} is used, but there are only {vertices}")));
    }
    let count = if mode == TRIANGLES { order.len() / 3 } else { order.len().saturating_sub(2) };
    document.spend::<[u32; 3]>(count, primitive)?;
    let corners = (0..count).flat_map(|at| match mode {
        STRIP => [at + 2 - at % 2, at + 1 + at % 2, at],
        FAN => [at + 2, at + 1, 0],
        _ => [3 * at + 2, 3 * at + 1, 3 * at],
    });
    Ok(corners.map(|corner| order[corner]).collect())
}
