//! How one mesh buffer follows a pose: by its morph targets, and then by its joints.

use std::collections::BTreeMap;

use cgmath::InnerSpace;

use super::pose::Pose;
use super::rig::require;
use super::{Influence, MeshPart, MorphTarget, RigData};
use crate::base::{Aabb, Affine, Finite, Handle, Result, Vec3, unit, vec3};
use crate::video::{Geometry, SkinVertex, Vertex};

#[derive(Debug)]
pub(crate) struct Deformation {
    /// As it was stored, with the four strongest influences of each vertex for drawing.
    bound: Handle<Geometry>,
    /// By vertex, strongest first. Unless there are none, each vertex has some, and they add up to 1.
    influences: Vec<Influence>,
    /// Each with the box around its shape, and the furthest that it moves a vertex.
    targets: Vec<(MorphTarget, Aabb, f32)>,
    /// Around the vertices that each binding pulls.
    pulled: Vec<(usize, Aabb)>,
}

impl Deformation {
    pub(super) fn new(
        MeshPart { vertices, indices, influences, morph_targets, .. }: MeshPart,
        rig: &RigData,
    ) -> Result<Self> {
        let (count, bindings) = (vertices.len(), rig.bindings.len());
        let is_sound =
            |it: &Influence| (it.vertex as usize) < count && (it.binding as usize) < bindings && it.weight.is_finite();
        require(influences.iter().all(is_sound), "a weight is for a vertex or a joint that is not there")?;
        let fits = |it: &MorphTarget| {
            it.weight < rig.morph_weights.len() && it.positions.len() == count && [0, count].contains(&it.normals.len())
        };
        require(morph_targets.iter().all(fits), "a morph target does not fit its mesh")?;

        let influences = normalized(influences, count as u32, bindings as u32);
        let mut pulled = BTreeMap::<usize, Aabb>::new();
        for influence in &influences {
            let point = vertices[influence.vertex as usize].position;
            pulled
                .entry(influence.binding as usize)
                .and_modify(|all| *all = all.union(Aabb::new(point, point)))
                .or_insert(Aabb::new(point, point));
        }
        let targets = morph_targets.into_iter().map(|target| {
            let shape =
                Aabb::around(vertices.iter().zip(&target.positions).map(|(vertex, shift)| vertex.position + shift));
            let reach = target.positions.iter().map(|shift| shift.magnitude()).fold(0.0, f32::max);
            (target, shape.unwrap_or_default(), reach)
        });
        let targets = targets.collect();
        let skin = influences.chunk_by(|a, b| a.vertex == b.vertex).map(strongest_four).collect();
        Ok(Self {
            bound: Geometry::skinned(vertices, indices, skin)?,
            influences,
            targets,
            pulled: pulled.into_iter().collect(),
        })
    }

    pub(crate) fn is_still(&self) -> bool {
        self.influences.is_empty() && self.targets.is_empty()
    }

    /// What is left to do is for the driver, which skins it by the pose's palette.
    pub(crate) fn morphed(&self, pose: &Pose) -> Handle<Geometry> {
        if self.active_targets(pose).next().is_none() {
            self.bound.grab()
        } else {
            self.bound.reshaped(self.morphed_vertices(pose))
        }
    }

    /// With every influence.
    pub(crate) fn posed(&self, pose: &Pose) -> Handle<Geometry> {
        if self.influences.is_empty() && self.active_targets(pose).next().is_none() {
            return self.bound.grab();
        }
        let mut vertices = self.morphed_vertices(pose);
        for (vertex, pulls) in vertices.iter_mut().zip(self.influences.chunk_by(|a, b| a.vertex == b.vertex)) {
            let blend =
                Affine::weighted_sum(pulls.iter().map(|pull| (&pose.palette[pull.binding as usize], pull.weight)));
            let [x, y, z] = blend.normal_columns();
            vertex.position = blend.apply(vertex.position);
            vertex.normal =
                unit(x * vertex.normal.x + y * vertex.normal.y + z * vertex.normal.z).unwrap_or(vertex.normal);
        }
        // Keys may be so large that their products are not numbers.
        vertices
            .iter_mut()
            .filter(|vertex| !vertex.position.is_all_finite())
            .for_each(|vertex| vertex.position = vec3(0.0, 0.0, 0.0));
        Geometry::from_valid(vertices, self.bound.indices().to_vec())
    }

    /// A blend of points lies in the box around them, so no vertex has to be moved for this.
    pub(super) fn bounds(&self, pose: &Pose) -> Option<Aabb> {
        let (base, active) = (self.bound.bounds(), || self.active_targets(pose));
        let reach = Vec3::from([active().map(|((.., reach), weight)| reach * weight.abs()).sum::<f32>(); 3]);
        let widened = |bounds: Aabb| Aabb::new(bounds.min() - reach, bounds.max() + reach);
        if self.bound.indices().is_empty() {
            None
        } else if !self.pulled.is_empty() {
            self.pulled
                .iter()
                .map(|&(binding, bounds)| widened(bounds).transformed(pose.palette[binding].into()))
                .reduce(Aabb::union)
        } else if active().all(|(_, weight)| weight > 0.0) && active().map(|(_, weight)| weight).sum::<f32>() < 1.000_01
        {
            let corner = |of: fn(Aabb) -> Vec3| {
                of(base) + active().map(|((_, shape, _), weight)| (of(*shape) - of(base)) * weight).sum::<Vec3>()
            };
            Some(Aabb::new(corner(Aabb::min), corner(Aabb::max)))
        } else {
            Some(widened(base))
        }
    }

    fn active_targets<'a>(&'a self, pose: &'a Pose) -> impl Iterator<Item = (&'a (MorphTarget, Aabb, f32), f32)> {
        self.targets.iter().map(|target| (target, pose.weights[target.0.weight])).filter(|(_, weight)| *weight != 0.0)
    }

    fn morphed_vertices(&self, pose: &Pose) -> Vec<Vertex> {
        let mut vertices = self.bound.vertices().to_vec();
        for ((target, ..), weight) in self.active_targets(pose) {
            vertices.iter_mut().zip(&target.positions).for_each(|(vertex, shift)| vertex.position += shift * weight);
            vertices.iter_mut().zip(&target.normals).for_each(|(vertex, shift)| vertex.normal += shift * weight);
        }
        vertices
    }
}

/// A vertex that has no weight is given the binding `still`.
fn normalized(mut influences: Vec<Influence>, vertices: u32, still: u32) -> Vec<Influence> {
    influences.retain(|influence| influence.weight > 0.0);
    if influences.is_empty() {
        return influences;
    }
    let mut is_pulled = vec![false; vertices as usize];
    influences.iter().for_each(|influence| is_pulled[influence.vertex as usize] = true);
    influences.extend(
        (0..vertices).filter(|&vertex| !is_pulled[vertex as usize]).map(|vertex| Influence::new(vertex, still, 1.0)),
    );
    influences.sort_by(|a, b| a.vertex.cmp(&b.vertex).then(b.weight.total_cmp(&a.weight)));
    for pulls in influences.chunk_by_mut(|a, b| a.vertex == b.vertex) {
        let total: f64 = pulls.iter().map(|pull| f64::from(pull.weight)).sum();
        pulls.iter_mut().for_each(|pull| pull.weight = (f64::from(pull.weight) / total) as f32);
    }
    influences
}

fn strongest_four(pulls: &[Influence]) -> SkinVertex {
    let total: f32 = pulls.iter().take(4).map(|pull| pull.weight).sum();
    SkinVertex {
        bindings: std::array::from_fn(|rank| pulls.get(rank).unwrap_or(&pulls[0]).binding),
        weights: std::array::from_fn(|rank| pulls.get(rank).map_or(0.0, |pull| pull.weight / total)),
    }
}
