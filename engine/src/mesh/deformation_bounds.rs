//! The box around a mesh buffer in any pose, found without moving a vertex.
//!
//! The box is safe because a convex blend of points lies inside the box around those points.

use std::collections::BTreeMap;

use cgmath::InnerSpace;

use super::{Influence, MorphTarget};
use crate::base::{Aabb, Affine, Vec3};
use crate::video::{GeometryData, Vertex};

/// Morph weights that sum to less than this count as a convex blend. The excess over 1 allows for rounding.
const MAX_CONVEX_WEIGHT_SUM: f32 = 1.000_01;

/// What is needed to bound one mesh buffer, as plain data that any thread can read.
#[derive(Debug)]
pub(super) struct DeformationBounds {
    bind_pose: Aabb,
    morphs: Vec<MorphBounds>,
    /// Empty if the buffer is not skinned.
    bindings: Vec<BindingBounds>,
}

#[derive(Debug)]
struct MorphBounds {
    /// The index of the morph target's weight.
    weight: usize,
    /// The box around the vertices at a weight of 1.
    bounds: Aabb,
    /// The furthest that the target moves any vertex at a weight of 1.
    max_displacement: f32,
}

/// The box, in the bind pose, around the vertices that one skin binding influences.
#[derive(Debug)]
struct BindingBounds {
    binding: usize,
    bounds: Aabb,
}

impl DeformationBounds {
    pub(super) fn new(bind_geometry: &GeometryData, influences: &[Influence], morph_targets: &[MorphTarget]) -> Self {
        let vertices = &bind_geometry.vertices;
        Self {
            bind_pose: bind_geometry.bounds,
            morphs: morph_targets.iter().map(|target| MorphBounds::new(target, vertices)).collect(),
            bindings: binding_bounds(influences, vertices),
        }
    }

    pub(super) fn in_pose(&self, morph_weights: &[f32], skinning_matrices: &[Affine]) -> Aabb {
        let active_morphs = || {
            let weighted = self.morphs.iter().map(|morph| (morph, morph_weights[morph.weight]));
            weighted.filter(|&(_, weight)| weight != 0.0)
        };
        let max_displacement: f32 = active_morphs().map(|(morph, weight)| morph.max_displacement * weight.abs()).sum();
        let padding = Vec3::from([max_displacement; 3]);
        let padded = |bounds: Aabb| Aabb::new(bounds.min() - padding, bounds.max() + padding);
        let skinned = |&BindingBounds { binding, bounds }: &BindingBounds| {
            padded(bounds).transformed(skinning_matrices[binding].into())
        };
        if let Some(bounds) = self.bindings.iter().map(skinned).reduce(Aabb::union) {
            return bounds;
        }

        let base = self.bind_pose;
        let weights = || active_morphs().map(|(_, weight)| weight);
        let is_convex_blend = weights().all(|weight| weight > 0.0) && weights().sum::<f32>() < MAX_CONVEX_WEIGHT_SUM;
        if !is_convex_blend {
            return padded(base);
        }
        let blended = |corner: fn(Aabb) -> Vec3| {
            let deltas = active_morphs().map(|(morph, weight)| (corner(morph.bounds) - corner(base)) * weight);
            corner(base) + deltas.sum::<Vec3>()
        };
        Aabb::new(blended(Aabb::min), blended(Aabb::max))
    }
}

impl MorphBounds {
    fn new(target: &MorphTarget, vertices: &[Vertex]) -> Self {
        let positions = vertices.iter().zip(&target.positions).map(|(vertex, delta)| vertex.position + delta);
        let bounds = Aabb::around(positions).unwrap_or_default();
        let max_displacement = target.positions.iter().map(|delta| delta.magnitude()).fold(0.0, f32::max);
        Self { weight: target.weight, bounds, max_displacement }
    }
}

fn binding_bounds(influences: &[Influence], vertices: &[Vertex]) -> Vec<BindingBounds> {
    let mut by_binding = BTreeMap::<usize, Aabb>::new();
    for influence in influences {
        let position = vertices[influence.vertex as usize].position;
        let point = Aabb::new(position, position);
        by_binding
            .entry(influence.binding as usize)
            .and_modify(|bounds| *bounds = bounds.union(point))
            .or_insert(point);
    }
    by_binding.into_iter().map(|(binding, bounds)| BindingBounds { binding, bounds }).collect()
}
