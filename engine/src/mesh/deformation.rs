//! How one mesh buffer follows a pose: morph targets first, then linear blend skinning.

use super::deformation_bounds::DeformationBounds;
use super::pose_buffers::PoseBuffers;
use super::rig::require;
use super::rig_contents::RigContents;
use super::{Influence, MeshPart, MorphTarget, RigData};
use crate::base::{Affine, Finite, Handle, Result, try_normalize, vec3};
use crate::video::{Geometry, GeometryData, SkinVertex, Topology, Vertex};

/// The skin and morph targets of one mesh buffer.
#[derive(Debug)]
pub(crate) struct Deformation {
    /// The geometry in the bind pose. It carries a skin for the renderer, unless `exceeds_max_weights`.
    pub(super) bind_geometry: Handle<Geometry>,
    deformer: Deformer,
}

/// A [`Deformation`] as plain data, which any thread can make.
pub(super) struct DeformationData {
    bind_geometry: GeometryData,
    deformer: Deformer,
}

/// What moves the vertices of the bind pose.
#[derive(Debug)]
struct Deformer {
    has_tangents: bool,
    /// Whether a vertex has more influences than a `SkinVertex` holds. Such a buffer is skinned here, on the CPU.
    exceeds_max_weights: bool,
    /// Sorted by vertex, then by falling weight. Unless the list is empty, each vertex has weights that sum to 1.
    influences: Vec<Influence>,
    morph_targets: Vec<MorphTarget>,
}

impl DeformationData {
    pub(super) fn new(part: MeshPart, rig: &RigData) -> Result<Self> {
        let MeshPart { vertices, indices, topology, influences, morph_targets, .. } = part;
        let vertex_count = vertices.len();
        let binding_count = rig.bindings.len();
        let is_valid_influence = |influence: &Influence| {
            (influence.vertex as usize) < vertex_count
                && (influence.binding as usize) < binding_count
                && influence.weight.is_finite()
        };
        require(influences.iter().all(is_valid_influence), "a weight is for a vertex or a joint that is not there")?;
        let is_valid_target = |target: &MorphTarget| {
            target.weight < rig.morph_weights.len()
                && target.positions.len() == vertex_count
                && [0, vertex_count].contains(&target.normals.len())
                && [0, vertex_count].contains(&target.tangents.len())
        };
        require(morph_targets.iter().all(is_valid_target), "a morph target does not fit its mesh")?;

        let influences = normalize_influences(influences, vertex_count as u32, binding_count as u32);
        let exceeds_max_weights = by_vertex(&influences).any(|group| group.len() > SkinVertex::MAX_WEIGHTS);
        let skin = if exceeds_max_weights { Vec::new() } else { by_vertex(&influences).map(skin_vertex).collect() };
        let bind_geometry = GeometryData::new(topology, vertices, indices, skin)?;
        let has_tangents = bind_geometry.has_tangents;
        Ok(Self { bind_geometry, deformer: Deformer { has_tangents, exceeds_max_weights, influences, morph_targets } })
    }

    /// What bounds the buffer in any pose, or `None` if the buffer draws nothing.
    pub(super) fn deformation_bounds(&self) -> Option<DeformationBounds> {
        if self.bind_geometry.indices.is_empty() {
            return None;
        }
        Some(DeformationBounds::new(&self.bind_geometry, &self.deformer.influences, &self.deformer.morph_targets))
    }

    /// The geometry in `pose`, or `None` if that is the bind geometry.
    pub(super) fn posed(&self, pose: &PoseBuffers) -> Option<GeometryData> {
        self.deformer.posed(
            self.bind_geometry.topology,
            &self.bind_geometry.vertices,
            &self.bind_geometry.indices,
            pose,
        )
    }

    pub(super) fn into_deformation(self) -> Deformation {
        Deformation { bind_geometry: self.bind_geometry.into_handle(), deformer: self.deformer }
    }
}

impl Deformation {
    /// The inverse of [`DeformationData::new`], for saving a mesh that has `rig`.
    pub(crate) fn to_part(&self, rig: &RigContents) -> MeshPart {
        // Leaves out the identity binding that `normalize_influences` gave to unweighted vertices.
        let is_from_file = |influence: &Influence| (influence.binding as usize) < rig.bindings.len();
        MeshPart {
            influences: self.deformer.influences.iter().copied().filter(is_from_file).collect(),
            morph_targets: self.deformer.morph_targets.clone(),
            topology: self.bind_geometry.topology(),
            ..MeshPart::new(self.bind_geometry.vertices().to_vec(), self.bind_geometry.primitive_indices().to_vec())
        }
    }

    /// Whether no pose can move a vertex of this buffer.
    pub(super) fn is_static(&self) -> bool {
        self.deformer.influences.is_empty() && self.deformer.morph_targets.is_empty()
    }

    /// The geometry to draw. If it has a skin, the renderer applies the pose's skinning matrices.
    pub(super) fn morphed(&self, pose: &PoseBuffers) -> Handle<Geometry> {
        let Self { bind_geometry, deformer } = self;
        if deformer.exceeds_max_weights {
            bind_geometry.reshaped(deformer.posed_vertices(bind_geometry.vertices(), pose))
        } else if deformer.active_morphs(pose).next().is_none() {
            bind_geometry.grab()
        } else {
            bind_geometry.reshaped(deformer.morphed_vertices(bind_geometry.vertices(), pose))
        }
    }

    /// The geometry both morphed and skinned on the CPU, with every influence.
    pub(super) fn posed(&self, pose: &PoseBuffers) -> Handle<Geometry> {
        let bind = &self.bind_geometry;
        let posed = self.deformer.posed(bind.topology(), bind.vertices(), bind.primitive_indices(), pose);
        posed.map_or_else(|| bind.grab(), GeometryData::into_handle)
    }
}

impl Deformer {
    /// `None` if `pose` moves no vertex.
    fn posed(&self, topology: Topology, bind: &[Vertex], indices: &[u32], pose: &PoseBuffers) -> Option<GeometryData> {
        if self.influences.is_empty() && self.active_morphs(pose).next().is_none() {
            return None;
        }
        Some(GeometryData::from_valid(topology, self.posed_vertices(bind, pose), indices.to_vec()))
    }

    /// The morph targets whose weight in `pose` is not 0, each with that weight.
    fn active_morphs<'a>(&'a self, pose: &'a PoseBuffers) -> impl Iterator<Item = (&'a MorphTarget, f32)> {
        let weighted = self.morph_targets.iter().map(|morph| (morph, pose.locals.morph_weights[morph.weight]));
        weighted.filter(|&(_, weight)| weight != 0.0)
    }

    fn morphed_vertices(&self, bind: &[Vertex], pose: &PoseBuffers) -> Vec<Vertex> {
        let mut vertices = bind.to_vec();
        for (morph, weight) in self.active_morphs(pose) {
            for (vertex, delta) in vertices.iter_mut().zip(&morph.positions) {
                vertex.position += delta * weight;
            }
            for (vertex, delta) in vertices.iter_mut().zip(&morph.normals) {
                vertex.normal += delta * weight;
            }
            for (vertex, delta) in vertices.iter_mut().zip(&morph.tangents) {
                vertex.tangent += (delta * weight).extend(0.0);
            }
        }
        vertices
    }

    fn posed_vertices(&self, bind: &[Vertex], pose: &PoseBuffers) -> Vec<Vertex> {
        let mut vertices = self.morphed_vertices(bind, pose);
        for (vertex, influences) in vertices.iter_mut().zip(by_vertex(&self.influences)) {
            let matrix_of = |influence: &Influence| &pose.skinning_matrices[influence.binding as usize];
            let skin =
                Affine::weighted_sum(influences.iter().map(|influence| (matrix_of(influence), influence.weight)));
            let [x, y, z] = skin.normal_matrix();
            let normal = x * vertex.normal.x + y * vertex.normal.y + z * vertex.normal.z;
            vertex.position = skin.apply(vertex.position);
            vertex.normal = try_normalize(normal).unwrap_or(vertex.normal);
            if self.has_tangents {
                let tangent = vertex.transformed_tangent(&skin);
                vertex.tangent =
                    try_normalize(tangent.truncate()).map_or(vertex.tangent, |unit| unit.extend(tangent.w));
            }
        }
        // A file's keys may be finite and yet so large that their products overflow.
        for vertex in &mut vertices {
            if !vertex.position.is_all_finite() {
                vertex.position = vec3(0.0, 0.0, 0.0);
            }
        }
        vertices
    }
}

/// Splits influences that are sorted by vertex into one slice for each vertex.
fn by_vertex(influences: &[Influence]) -> impl Iterator<Item = &[Influence]> {
    influences.chunk_by(|a, b| a.vertex == b.vertex)
}

/// Sorts the influences and scales each vertex's weights to sum to 1. A vertex with no weight gets `identity_binding`.
fn normalize_influences(mut influences: Vec<Influence>, vertex_count: u32, identity_binding: u32) -> Vec<Influence> {
    influences.retain(|influence| influence.weight > 0.0);
    if influences.is_empty() {
        return influences;
    }
    let mut is_weighted = vec![false; vertex_count as usize];
    for influence in &influences {
        is_weighted[influence.vertex as usize] = true;
    }
    let unweighted = (0..vertex_count).filter(|&vertex| !is_weighted[vertex as usize]);
    influences.extend(unweighted.map(|vertex| Influence::new(vertex, identity_binding, 1.0)));
    influences.sort_by(|a, b| a.vertex.cmp(&b.vertex).then(b.weight.total_cmp(&a.weight)));
    for group in influences.chunk_by_mut(|a, b| a.vertex == b.vertex) {
        let total: f64 = group.iter().map(|influence| f64::from(influence.weight)).sum();
        for influence in group {
            influence.weight = (f64::from(influence.weight) / total) as f32;
        }
    }
    influences
}

/// Unused entries repeat the first binding, with a weight of 0.
fn skin_vertex(influences: &[Influence]) -> SkinVertex {
    SkinVertex {
        bindings: std::array::from_fn(|index| influences.get(index).unwrap_or(&influences[0]).binding),
        weights: std::array::from_fn(|index| influences.get(index).map_or(0.0, |influence| influence.weight)),
    }
}
