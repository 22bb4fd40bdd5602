//! Meshes: a part for each material, with skin weights and blend shapes.

use std::collections::{BTreeMap, HashMap};

use super::materials::Materials;
use super::{Document, blend_shapes, space};
use crate::base::{Color, Error, ErrorKind, Result, Vec2, try_normalize, vec2};
use crate::mesh::Influence;
use crate::mesh::formats::binary::NO_NORMAL;
use crate::mesh::formats::morph_normals::add_morph_normals;
use crate::mesh::formats::triangulation::Triangulator;
use crate::mesh::formats::welding::{Corner, WeldedPart, Welder};
use crate::mesh::model_data::{ModelData, ModelMeshData};
use crate::mesh::tangents::add_tangents;
use crate::video::{Topology, UvSet, Vertex};

/// The meshes that the nodes show. Each is converted at its first use.
pub(super) struct Meshes<'a> {
    document: &'a Document<'a>,
    materials: Materials<'a>,
    triangulator: Triangulator<'a>,
    converted: Vec<ModelMeshData>,
    /// Keyed by the ids of a mesh and of its materials, which belong to the node. `None` for a mesh with no faces.
    by_ids: HashMap<(u32, Vec<u32>), Option<usize>>,
}

impl<'a> Meshes<'a> {
    pub(super) fn new(document: &'a Document<'a>) -> Self {
        Self {
            document,
            materials: Materials::new(document),
            triangulator: Triangulator::new(document.omissions),
            converted: Vec::new(),
            by_ids: HashMap::new(),
        }
    }

    /// The index of `mesh` as `node` shows it.
    pub(super) fn find(&mut self, node: &ufbx::Node, mesh: &ufbx::Mesh) -> Result<Option<usize>> {
        let ids = (mesh.element.element_id, node.materials.iter().map(|it| it.element.element_id).collect());
        if let Some(&index) = self.by_ids.get(&ids) {
            return Ok(index);
        }
        let converted = self.convert(node, mesh)?;
        let index = (!converted.parts.is_empty()).then_some(self.converted.len());
        if index.is_some() {
            self.converted.push(converted);
        }
        self.by_ids.insert(ids, index);
        Ok(index)
    }

    pub(super) fn finish(self, model: &mut ModelData) {
        model.meshes = self.converted;
        self.materials.finish(model);
    }

    fn convert(&mut self, node: &ufbx::Node, mesh: &ufbx::Mesh) -> Result<ModelMeshData> {
        const TOPOLOGIES: [Topology; 3] = [Topology::Points, Topology::Lines, Topology::Triangles];
        let budget = &self.document.budget;
        let owner = if mesh.element.name.is_empty() { &node.element } else { &mesh.element };
        // Keyed by the material's slot and the index of the topology.
        let mut welders = BTreeMap::new();
        let mut corners = Vec::new();
        for (index, face) in mesh.faces.iter().enumerate() {
            if face.num_indices == 0 || mesh.face_hole.get(index) == Some(&true) {
                continue;
            }
            corners.clear();
            for offset in 0..face.num_indices as usize {
                corners.push(corner(mesh, face.index_begin as usize + offset, owner)?);
            }
            let slot = mesh.face_material.get(index).map_or(0, |&slot| slot as usize);
            let topology = corners.len().min(3) - 1;
            let welder =
                welders.entry((slot, topology)).or_insert_with(|| Welder::new(&owner.name, TOPOLOGIES[topology]));
            welder.add_face(&corners, &mut self.triangulator, budget)?;
        }

        let mut parts = Vec::new();
        for ((slot, _), welder) in welders {
            let WeldedPart { mut part, mut control_points } = welder.finish();
            let material = node.materials.get(slot).or(mesh.materials.get(slot));
            let material = self.materials.find(material.map(|material| &**material), mesh)?;
            part.material = Some(material);
            if let Some(map) = self.materials.normal_map(material)
                && part.topology == Topology::Triangles
                && !mesh.uv_sets.is_empty()
            {
                budget.spend::<[Vertex; 2]>(part.indices.len())?;
                let [u, v, _] = map.matrix.columns();
                let sources = add_tangents(&mut part.vertices, &mut part.indices, |vertex| {
                    let uv = if map.uv_set == UvSet::First { vertex.uv } else { vertex.second_uv };
                    u * uv.x + v * uv.y
                });
                control_points = sources.into_iter().map(|vertex| control_points[vertex as usize]).collect();
            }
            if let Some(skin) = mesh.skin_deformers.first() {
                part.influences = influences(self.document, skin, &control_points)?;
            }
            part.morph_targets = blend_shapes::morph_targets(self.document, mesh, &control_points)?;
            add_morph_normals(&mut part, &control_points, budget)?;
            parts.push(part);
        }
        Ok(ModelMeshData { name: owner.name.to_string(), parts, ..ModelMeshData::default() })
    }
}

/// An attribute's value at a corner. `None` if the mesh lacks the attribute.
fn value_at<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

fn corner(mesh: &ufbx::Mesh, index: usize, owner: &ufbx::Element) -> Result<Corner> {
    let Some(position) = value_at(&mesh.vertices, &mesh.vertex_indices, index).map(space::mirrored) else {
        let cause = format!("corner {index} of \"{:.60}\" has no position", &*owner.name);
        return Err(Error::new(ErrorKind::Malformed, cause));
    };
    space::require_finite(&[position.x, position.y, position.z], "a position", owner)?;
    let uv_in = |set: usize| -> Option<Vec2> {
        let uvs = &mesh.uv_sets.get(set)?.vertex_uv;
        let uv = value_at(&uvs.values, &uvs.indices, index)?;
        Some(vec2(space::finite_or(uv.x, 0.0), space::finite_or(1.0 - uv.y, 0.0)))
    };
    let mut vertex = Vertex::new(position);
    let normal = value_at(&mesh.vertex_normal.values, &mesh.vertex_normal.indices, index);
    vertex.normal = normal.map(space::mirrored).and_then(try_normalize).unwrap_or(NO_NORMAL);
    vertex.uv = uv_in(0).unwrap_or(vertex.uv);
    vertex.second_uv = uv_in(1).unwrap_or(vertex.second_uv);
    // Tools write vertex colours in sRGB.
    if let Some(color) = value_at(&mesh.vertex_color.values, &mesh.vertex_color.indices, index) {
        let [r, g, b, a] = [color.x, color.y, color.z, color.w].map(|it| space::finite_or(it, 1.0).clamp(0.0, 1.0));
        vertex.color = Color::rgba(r, g, b, a);
    }
    Ok(Corner { control_point: mesh.vertex_indices[index], vertex })
}

/// A vertex with no weight gets the binding after the clusters', which is the mesh's own node.
fn influences(document: &Document<'_>, skin: &ufbx::SkinDeformer, control_points: &[u32]) -> Result<Vec<Influence>> {
    let mut influences = Vec::new();
    for (vertex, &point) in (0..).zip(control_points) {
        let weights = skin
            .vertices
            .get(point as usize)
            .and_then(|skinned| skin.weights.get(skinned.weight_begin as usize..)?.get(..skinned.num_weights as usize));
        let weights = weights.unwrap_or_default();
        document.budget.spend::<Influence>(weights.len() + 1)?;
        let before = influences.len();
        let all = weights.iter().map(|it| Influence::new(vertex, it.cluster_index, space::finite_or(it.weight, 0.0)));
        influences.extend(all.filter(|influence| influence.weight > 0.0));
        if influences.len() == before {
            influences.push(Influence::new(vertex, skin.clusters.len() as u32, 1.0));
        }
    }
    Ok(influences)
}
