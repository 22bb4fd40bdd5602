//! glTF mesh primitives: their attributes, indices, morph targets and skin weights. Each instance becomes a part.

use std::ops::Range;

use super::document::Document;
use super::json::{mirrored, required};
use super::materials::{Materials, UvMapping, color_of};
use crate::base::{Result, Vec3, try_normalize};
use crate::io::Json;
use crate::mesh::normals::make_flat;
use crate::mesh::{Influence, MeshPart, MorphTarget};
use crate::video::Vertex;

// The values of a primitive's `mode`. Those between points and triangles are kinds of line.
const POINTS: i32 = 0;
const TRIANGLES: i32 = 4;
const TRIANGLE_STRIP: i32 = 5;
const TRIANGLE_FAN: i32 = 6;

/// One instance of a primitive on a node.
pub(super) struct Primitive<'a> {
    document: &'a Document<'a>,
    json: Json<'a>,
    /// How many elements each attribute has.
    count: usize,
    /// For each of the part's vertices, the index of its element in the attributes. Flat shading duplicates vertices.
    source_indices: Vec<u32>,
    pub(super) part: MeshPart,
}

impl<'a> Primitive<'a> {
    /// Reads a primitive's geometry and material. `None` if it has no triangles.
    pub(super) fn read(document: &'a Document<'a>, json: Json<'a>, materials: &mut Materials) -> Result<Option<Self>> {
        document.spend::<MeshPart>(1, json)?;
        let mode = json.get("mode").integer_or(TRIANGLES)?;
        let attributes = json.get("attributes");
        if !(0..=TRIANGLE_FAN).contains(&mode) {
            return Err(json.get("mode").error(format!("{mode} is not a mode")));
        }
        if mode < TRIANGLES {
            document.omissions.add(if mode == POINTS { "points" } else { "lines" });
            return Ok(None);
        }
        let Some(positions) = attributes.get("POSITION").present() else { return Ok(None) };
        let positions: Vec<[f32; 3]> = document.floats(positions)?;
        let count = positions.len();
        let mut indices = triangles(document, json, mode, count)?;
        if indices.is_empty() {
            return Ok(None);
        }

        // glTF requires flat shading for a primitive with no normals, so its triangles cannot share vertices.
        let is_flat = attributes.get("NORMAL").present().is_none();
        document.spend::<Vertex>(if is_flat { indices.len() } else { count }, json)?;
        let source_indices = if is_flat { indices.clone() } else { (0..count as u32).collect() };
        let mut vertices: Vec<Vertex> = positions.into_iter().map(|position| Vertex::new(mirrored(position))).collect();
        if is_flat {
            make_flat(&mut vertices, &mut indices);
        }
        let mut primitive = Self { document, json, count, source_indices, part: MeshPart::new(vertices, indices) };
        primitive.read_shading(materials)?;
        Ok(Some(primitive))
    }

    /// Reads the material, and the attributes that shading uses: normals, texture coordinates and colours.
    fn read_shading(&mut self, materials: &mut Materials) -> Result<()> {
        let attributes = self.json.get("attributes");
        let mut mapping = UvMapping::IDENTITY;
        if let Some(reference) = self.json.get("material").present() {
            let material = materials.find(self.document, reference)?;
            self.part.material = Some(material.index);
            mapping = material.uv_mapping;
        }

        self.fill(attributes.get("NORMAL"), |vertex, normal| {
            vertex.normal = try_normalize(mirrored(normal)).unwrap_or(vertex.normal)
        })?;
        self.fill(attributes.get(&format!("TEXCOORD_{}", mapping.set)), |vertex, uv| vertex.uv = mapping.apply(uv))?;
        let Some(colors) = attributes.get("COLOR_0").present() else { return Ok(()) };
        if self.document.find("accessors", colors)?.json.get("type").text()? == "VEC3" {
            self.fill(colors, |vertex, [r, g, b]| vertex.color = color_of([r, g, b, 1.0]))
        } else {
            self.fill(colors, |vertex, color| vertex.color = color_of(color))
        }
    }

    /// Reads the morph targets. `weights` is the node's range of the rig's morph weights.
    pub(super) fn read_targets(&mut self, weights: Range<usize>) -> Result<()> {
        for (weight, target) in weights.zip(self.json.get("targets").items()?) {
            self.document.spend::<[Vec3; 2]>(self.source_indices.len(), target)?;
            let offsets =
                |key| self.floats(target.get(key)).map(|all| all.into_iter().map(mirrored).collect::<Vec<_>>());
            let mut positions = offsets("POSITION")?;
            let normals = offsets("NORMAL")?;
            positions.resize(self.source_indices.len(), [0.0; 3].into());
            self.part.morph_targets.push(MorphTarget { weight, positions, normals });
        }
        Ok(())
    }

    /// Reads every `JOINTS_n` and `WEIGHTS_n` set. `bindings` is the range of bindings of the node's skin.
    pub(super) fn read_influences(&mut self, bindings: Range<usize>) -> Result<()> {
        let attributes = self.json.get("attributes");
        for set in 0.. {
            let joints_key = format!("JOINTS_{set}");
            let weights_key = format!("WEIGHTS_{set}");
            let Some(reference) = attributes.get(&joints_key).present() else { break };
            self.document.spend::<[Influence; 4]>(self.source_indices.len(), reference)?;
            let joints: Vec<[u32; 4]> = self.gather(reference, self.document.indices(reference)?)?;
            let weights: Vec<[f32; 4]> = self.floats(required(attributes.get(&weights_key))?)?;
            for (vertex, (joints, weights)) in (0..).zip(joints.into_iter().zip(weights)) {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
                    let missing = || format!("joint {joint} is used, but the skin has only {}", bindings.len());
                    let binding = bindings.clone().nth(joint as usize).ok_or_else(|| reference.error(missing()))?;
                    self.part.influences.push(Influence::new(vertex, binding as u32, weight));
                }
            }
        }
        Ok(())
    }

    /// Reads the attribute at `reference`, if it is present, and calls `set` with each vertex and its value.
    fn fill<const N: usize>(&mut self, reference: Json<'_>, set: impl Fn(&mut Vertex, [f32; N])) -> Result<()> {
        let values = self.floats(reference)?;
        for (vertex, value) in self.part.vertices.iter_mut().zip(values) {
            set(vertex, value);
        }
        Ok(())
    }

    /// Reads the attribute at `reference`: a value for each of the part's vertices, or none if the attribute is absent.
    fn floats<const N: usize>(&self, reference: Json<'_>) -> Result<Vec<[f32; N]>> {
        match reference.present() {
            Some(reference) => self.gather(reference, self.document.floats(reference)?),
            None => Ok(Vec::new()),
        }
    }

    /// Checks the length of an attribute's `elements`, and gives each of the part's vertices its element.
    fn gather<T: Copy>(&self, reference: Json<'_>, elements: Vec<T>) -> Result<Vec<T>> {
        if elements.len() != self.count {
            return Err(reference.error(format!("this has {} elements for {} vertices", elements.len(), self.count)));
        }
        Ok(self.source_indices.iter().map(|&source| elements[source as usize]).collect())
    }
}

/// The primitive's triangles as a list of indices, with the winding order reversed for the engine's space.
fn triangles(document: &Document<'_>, primitive: Json<'_>, mode: i32, vertices: usize) -> Result<Vec<u32>> {
    let reference = primitive.get("indices");
    let stored_indices = match reference.present() {
        Some(reference) => document.indices::<1>(reference)?.into_flattened(),
        None => (0..vertices as u32).collect(),
    };
    if let Some(index) = stored_indices.iter().find(|&&index| index as usize >= vertices) {
        return Err(reference.error(format!("vertex {index} is used, but there are only {vertices}")));
    }
    let count = if mode == TRIANGLES { stored_indices.len() / 3 } else { stored_indices.len().saturating_sub(2) };
    document.spend::<[u32; 3]>(count, primitive)?;
    let corners = (0..count).flat_map(|triangle| match mode {
        TRIANGLE_STRIP => [triangle + 2 - triangle % 2, triangle + 1 + triangle % 2, triangle],
        TRIANGLE_FAN => [triangle + 2, triangle + 1, 0],
        _ => [3 * triangle + 2, 3 * triangle + 1, 3 * triangle],
    });
    Ok(corners.map(|corner| stored_indices[corner]).collect())
}
