//! Blend shapes as morph targets.
//!
//! A blend channel has one weight, and may pass through in-between shapes on the way to its last. Each shape becomes a
//! morph target with a weight of its own.

use cgmath::Zero;

use super::{Document, space};
use crate::base::{Result, Vec3};
use crate::mesh::MorphTarget;

/// The morph weights that one blend channel drives on one node.
pub(super) struct ShapeWeights {
    /// The index of the first shape's weight in the model's.
    pub(super) first: usize,
    /// The channel's weight at which each shape is fully shown.
    peaks: Vec<f32>,
    /// `peaks` and 0, in increasing order. Between two of these, every shape's weight is linear in the channel's.
    pub(super) knots: Vec<f32>,
}

impl ShapeWeights {
    pub(super) fn new(channel: &ufbx::BlendChannel, first: usize) -> Self {
        let peak_of =
            |key: &ufbx::BlendKeyframe| Some(space::finite_or(key.target_weight, 1.0)).filter(|&it| it != 0.0);
        let peaks: Vec<f32> = channel.keyframes.iter().map(|key| peak_of(key).unwrap_or(1.0)).collect();
        let mut knots = [&peaks[..], &[0.0]].concat();
        knots.sort_by(f32::total_cmp);
        knots.dedup();
        Self { first, peaks, knots }
    }

    pub(super) fn count(&self) -> usize {
        self.peaks.len()
    }

    /// The weight of a shape when the channel has the weight `channel`. Past the last knot it is extrapolated.
    pub(super) fn weight_of(&self, shape: usize, channel: f32) -> f32 {
        let next = self.knots.partition_point(|&knot| knot < channel).clamp(1, self.knots.len() - 1);
        let (from, to) = (self.knots[next - 1], self.knots[next]);
        let progress = space::finite_or(f64::from((channel - from) / (to - from)), 0.0);
        match self.peaks[shape] {
            peak if peak == to => progress,
            peak if peak == from => 1.0 - progress,
            _ => 0.0,
        }
    }
}

/// The morph targets of the part whose vertices have these control points. Shapes that do not move it are skipped.
pub(super) fn morph_targets(
    document: &Document<'_>,
    mesh: &ufbx::Mesh,
    control_points: &[u32],
) -> Result<Vec<MorphTarget>> {
    let channels = mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels);
    let mut targets = Vec::new();
    for (weight, key) in channels.flat_map(|channel| channel.keyframes.iter()).enumerate() {
        let shape = &*key.shape;
        document.budget.spend::<Vec3>(control_points.len())?;
        let offsets_in = |offsets: &[ufbx::Vec3]| -> Result<Vec<Vec3>> {
            let mut dense = Vec::with_capacity(control_points.len());
            for &point in control_points {
                let index = ufbx::get_blend_shape_offset_index(shape, point as usize) as usize;
                let share = shape.offset_weights.get(index).map_or(1.0, |&share| share as f32);
                let offset = offsets.get(index).map_or(Vec3::zero(), |&offset| space::mirrored(offset) * share);
                space::require_finite(&[offset.x, offset.y, offset.z], "an offset", &shape.element)?;
                dense.push(offset);
            }
            Ok(if dense.iter().all(Zero::is_zero) { Vec::new() } else { dense })
        };
        let positions = offsets_in(&shape.position_offsets)?;
        if !positions.is_empty() {
            let normals = offsets_in(&shape.normal_offsets).unwrap_or_default();
            document.budget.spend::<Vec3>(normals.len())?;
            targets.push(MorphTarget { weight, positions, normals, tangents: Vec::new() });
        }
    }
    Ok(targets)
}
