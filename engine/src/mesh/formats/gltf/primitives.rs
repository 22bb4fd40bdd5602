//! glTF mesh primitives: their attributes, indices, morph targets and skin weights. Each becomes a part.

use cgmath::Zero;

use super::document::Document;
use super::draco::DracoMesh;
use super::json::{color_of, mirrored, required};
use super::materials::VertexNeeds;
use crate::base::{Result, Vec3, try_normalize};
use crate::io::Json;
use crate::mesh::normals::make_flat;
use crate::mesh::tangents::add_tangents;
use crate::mesh::{Influence, MeshPart, MorphTarget};
use crate::video::{Topology, UvSet, Vertex};

/// A primitive's `mode`.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
}

impl Mode {
    fn read(json: Json<'_>) -> Result<Self> {
        Ok(match json.integer_or(4)? {
            0 => Self::Points,
            1 => Self::Lines,
            2 => Self::LineLoop,
            3 => Self::LineStrip,
            4 => Self::Triangles,
            5 => Self::TriangleStrip,
            6 => Self::TriangleFan,
            other => return Err(json.error(format!("{other} is not a mode"))),
        })
    }

    fn topology(self) -> Topology {
        match self {
            Self::Points => Topology::Points,
            Self::Lines | Self::LineLoop | Self::LineStrip => Topology::Lines,
            Self::Triangles | Self::TriangleStrip | Self::TriangleFan => Topology::Triangles,
        }
    }

    /// Turns `stored` indices into a plain list, with the winding order reversed for the engine's space.
    fn list(self, stored: Vec<u32>) -> Vec<u32> {
        match self {
            Self::Points => stored,
            Self::Lines => stored.as_chunks::<2>().0.as_flattened().to_vec(),
            Self::LineStrip | Self::LineLoop => {
                let mut lines: Vec<u32> = stored.windows(2).flatten().copied().collect();
                if let (Self::LineLoop, &[first, .., last]) = (self, &stored[..]) {
                    lines.extend([last, first]);
                }
                lines
            }
            Self::Triangles => stored.as_chunks().0.iter().flat_map(|&[a, b, c]| [c, b, a]).collect(),
            Self::TriangleStrip => {
                let triangles = stored.windows(3).enumerate();
                triangles.flat_map(|(index, three)| [three[2 - index % 2], three[1 + index % 2], three[0]]).collect()
            }
            Self::TriangleFan => stored.windows(3).flat_map(|three| [three[2], three[1], stored[0]]).collect(),
        }
    }
}

pub(super) struct Primitive<'a> {
    document: &'a Document<'a>,
    json: Json<'a>,
    draco: Option<DracoMesh<'a>>,
    /// How many elements each attribute has.
    count: usize,
    /// For each of the part's vertices, the index of its element in the attributes. Flat shading and generated tangents
    /// duplicate vertices.
    source_indices: Vec<u32>,
    pub(super) part: MeshPart,
}

impl<'a> Primitive<'a> {
    /// Reads a primitive's positions and indices. `None` if it has nothing to draw.
    pub(super) fn read(document: &'a Document<'a>, json: Json<'a>) -> Result<Option<Self>> {
        document.spend::<MeshPart>(1, json)?;
        let mode = Mode::read(json.get("mode"))?;
        if json.get("attributes").get("POSITION").present().is_none() {
            return Ok(None);
        }
        let draco = DracoMesh::decode(document, json)?;
        let part = MeshPart { topology: mode.topology(), ..MeshPart::default() };
        let mut primitive = Self { document, json, draco, count: 0, source_indices: Vec::new(), part };
        let positions: Vec<[f32; 3]> = primitive.elements("POSITION")?;
        primitive.count = positions.len();
        let mut indices = primitive.indices(mode)?;
        if indices.is_empty() {
            return Ok(None);
        }

        // glTF requires flat shading for triangles with no normals, so they cannot share vertices.
        let is_flat = primitive.is_flat();
        document.spend::<Vertex>(positions.len() + if is_flat { indices.len() } else { 0 }, json)?;
        primitive.source_indices = if is_flat { indices.clone() } else { (0..positions.len() as u32).collect() };
        let mut vertices: Vec<Vertex> = positions.into_iter().map(|position| Vertex::new(mirrored(position))).collect();
        if is_flat {
            make_flat(&mut vertices, &mut indices);
        } else if !primitive.has("NORMAL") {
            // Points and lines with no normals are drawn unlit.
            for vertex in &mut vertices {
                vertex.normal = Vec3::zero();
            }
        }
        primitive.part.vertices = vertices;
        primitive.part.indices = indices;
        Ok(Some(primitive))
    }

    fn indices(&self, mut mode: Mode) -> Result<Vec<u32>> {
        let reference = self.json.get("indices");
        let stored = match (&self.draco, reference.present()) {
            // Draco decodes to a list, even if it was given a strip.
            (Some(draco), _) if mode.topology() == Topology::Triangles => {
                mode = Mode::Triangles;
                draco.indices()
            }
            (None, Some(reference)) => self.document.indices::<1>(reference)?.into_flattened(),
            _ => (0..self.count as u32).collect(),
        };
        if let Some(index) = stored.iter().find(|&&index| index as usize >= self.count) {
            return Err(reference.error(format!("vertex {index} is used, but there are only {}", self.count)));
        }
        let is_list = matches!(mode, Mode::Points | Mode::Lines | Mode::Triangles);
        self.document.spend::<u32>(stored.len() * if is_list { 1 } else { 3 }, self.json)?;
        Ok(mode.list(stored))
    }

    fn has(&self, attribute: &str) -> bool {
        self.json.get("attributes").get(attribute).present().is_some()
    }

    fn is_flat(&self) -> bool {
        self.part.topology == Topology::Triangles && !self.has("NORMAL")
    }

    /// Reads the attributes that shading uses: normals, texture coordinates, colours and tangents.
    pub(super) fn read_shading(&mut self, needs: VertexNeeds) -> Result<()> {
        self.fill("NORMAL", |vertex, normal| vertex.normal = try_normalize(mirrored(normal)).unwrap_or(vertex.normal))?;
        let [first, second] = [0, 1].map(|slot| format!("TEXCOORD_{}", needs.uv_sets[slot].unwrap_or(slot)));
        self.fill(&first, |vertex, uv: [f32; 2]| vertex.uv = uv.into())?;
        let second_uvs = self.fill(&second, |vertex, uv: [f32; 2]| vertex.second_uv = uv.into());
        self.document.unless_damaged("texture coordinates", second_uvs)?;
        if let Some(colors) = self.json.get("attributes").get("COLOR_0").present() {
            if self.document.find("accessors", colors)?.json.get("type").text()? == "VEC3" {
                self.fill("COLOR_0", |vertex, color: [f32; 3]| vertex.color = color_of(&color))?;
            } else {
                self.fill("COLOR_0", |vertex, color: [f32; 4]| vertex.color = color_of(&color))?;
            }
        }

        if self.has("TANGENT") && self.has("NORMAL") {
            // glTF's bitangent points up the texture and the engine's down. The mirror turns the one into the other.
            let tangents = self.fill("TANGENT", |vertex, [x, y, z, w]| {
                if let Some(tangent) = try_normalize(mirrored([x, y, z])) {
                    vertex.tangent = tangent.extend(if w < 0.0 { -1.0 } else { 1.0 });
                }
            });
            self.document.unless_damaged("tangents", tangents)?;
        } else if let Some((uv_set, matrix)) = needs.tangents
            && self.part.topology == Topology::Triangles
            && self.has(if uv_set == UvSet::First { &first } else { &second })
        {
            self.document.spend::<[Vertex; 2]>(self.part.indices.len(), self.json)?;
            let [u, v, _] = matrix.columns();
            let sources = add_tangents(&mut self.part.vertices, &mut self.part.indices, |vertex| {
                let uv = if uv_set == UvSet::First { vertex.uv } else { vertex.second_uv };
                u * uv.x + v * uv.y
            });
            self.source_indices = sources.into_iter().map(|vertex| self.source_indices[vertex as usize]).collect();
        }
        Ok(())
    }

    pub(super) fn read_targets(&mut self, needs: VertexNeeds) -> Result<()> {
        // Many exporters write tangent offsets that no material reads.
        let reads_tangents = needs.tangents.is_some() && self.has("TANGENT") && self.has("NORMAL");
        for (weight, target) in self.json.get("targets").items()?.enumerate() {
            self.document.spend::<[Vec3; 2]>(self.source_indices.len(), target)?;
            if target.entries()?.any(|(key, _)| key.starts_with("TEXCOORD_") || key.starts_with("COLOR_")) {
                self.document.omissions.add("morphed colours and texture coordinates");
            }
            let mut positions = self.offsets(target.get("POSITION"))?;
            positions.resize(self.source_indices.len(), Vec3::zero());
            let normals =
                if self.is_flat() { self.flat_normal_offsets(&positions) } else { self.offsets(target.get("NORMAL"))? };
            let mut tangents = Vec::new();
            if reads_tangents {
                self.document.spend::<Vec3>(self.source_indices.len(), target)?;
                let offsets = self.offsets(target.get("TANGENT"));
                tangents = self.document.unless_damaged("tangents", offsets)?.unwrap_or_default();
            }
            self.part.morph_targets.push(MorphTarget { weight, positions, normals, tangents });
        }
        Ok(())
    }

    /// Reads an attribute of a morph target. It is empty if `reference` is absent.
    fn offsets(&self, reference: Json<'_>) -> Result<Vec<Vec3>> {
        let Some(reference) = reference.present() else { return Ok(Vec::new()) };
        Ok(self.gather(reference, self.document.floats(reference)?)?.into_iter().map(mirrored).collect())
    }

    /// The offsets that turn flat normals into those of the triangles whose corners are moved by `offsets`.
    fn flat_normal_offsets(&self, offsets: &[Vec3]) -> Vec<Vec3> {
        let vertices = &self.part.vertices;
        let mut normals = vec![Vec3::zero(); vertices.len()];
        for corners in self.part.indices.as_chunks::<3>().0 {
            let corners = corners.map(|index| index as usize);
            let [a, b, c] = corners.map(|index| vertices[index].position + offsets[index]);
            if let Some(normal) = try_normalize((b - a).cross(c - a)) {
                for index in corners {
                    normals[index] = normal - vertices[index].normal;
                }
            }
        }
        normals
    }

    /// Reads every `JOINTS_n` and `WEIGHTS_n` set, for a skin of `joint_count` joints.
    pub(super) fn read_influences(&mut self, joint_count: usize) -> Result<()> {
        let attributes = self.json.get("attributes");
        for set in 0.. {
            let joints_key = format!("JOINTS_{set}");
            let weights_key = format!("WEIGHTS_{set}");
            let Some(reference) = attributes.get(&joints_key).present() else { break };
            self.document.spend::<[Influence; 4]>(self.source_indices.len(), reference)?;
            let joints: Vec<[u32; 4]> = match self.draco.as_ref().filter(|draco| draco.has(&joints_key)) {
                Some(draco) => draco.elements(self.document, &joints_key, false, |number| number as u32)?,
                None => self.document.indices(reference)?,
            };
            let joints = self.gather(reference, joints)?;
            let weights: Vec<[f32; 4]> =
                self.gather(required(attributes.get(&weights_key))?, self.elements(&weights_key)?)?;
            for (vertex, (joints, weights)) in (0..).zip(joints.into_iter().zip(weights)) {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
                    if joint as usize >= joint_count {
                        let cause = format!("joint {joint} is used, but the skin has only {joint_count}");
                        return Err(reference.error(cause));
                    }
                    self.part.influences.push(Influence::new(vertex, joint, weight));
                }
            }
        }
        Ok(())
    }

    /// Reads an attribute, if the primitive has it, and calls `set` with each vertex and its value.
    fn fill<const N: usize>(&mut self, attribute: &str, set: impl Fn(&mut Vertex, [f32; N])) -> Result<()> {
        let Some(reference) = self.json.get("attributes").get(attribute).present() else { return Ok(()) };
        let values = self.gather(reference, self.elements(attribute)?)?;
        for (vertex, value) in self.part.vertices.iter_mut().zip(values) {
            set(vertex, value);
        }
        Ok(())
    }

    /// The elements of an attribute, from its accessor or from the Draco data.
    fn elements<const N: usize>(&self, attribute: &str) -> Result<Vec<[f32; N]>> {
        let reference = self.json.get("attributes").get(attribute);
        match self.draco.as_ref().filter(|draco| draco.has(attribute)) {
            Some(draco) => {
                let is_normalized = self.document.find("accessors", reference)?.json.get("normalized").flag()?;
                draco.elements(self.document, attribute, is_normalized, |number| number as f32)
            }
            None => self.document.floats(reference),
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
