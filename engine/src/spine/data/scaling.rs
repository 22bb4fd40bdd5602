//! Scaling a skeleton as it loads, by multiplying every length in its data.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    AttachmentContent, Constraint, ConstraintSettings, IK_SOFTNESS, Mesh, PATH_POSITION, PATH_SPACING, ScalarProperty,
    SkeletonContent, SkeletonData, SpacingMode, Timeline,
};
use crate::base::{Error, ErrorKind, Result};
use crate::spine::bone::Channel;

impl SkeletonData {
    /// The same skeleton at `scale` times its size. The bones' own scales stay as they are.
    pub(crate) fn with_scale(mut self, scale: f32) -> Result<Self> {
        if !(1e-6..=1e6).contains(&scale) {
            let cause = format!("a skeleton's scale must be between 0.000001 and 1000000, not {scale}");
            return Err(Error::new(ErrorKind::InvalidCall, cause).in_file(&self.content.file));
        }
        // No skeleton can share the content of data that has no handle yet.
        if scale != 1.0
            && let Some(content) = Arc::get_mut(&mut self.content)
        {
            content.scale(scale);
        }
        Ok(self)
    }
}

impl SkeletonContent {
    fn scale(&mut self, scale: f32) {
        self.reference_scale *= scale;
        for bone in &mut self.bones {
            bone.length *= scale;
            bone.setup.set_position(bone.setup.position() * scale);
        }
        for constraint in &mut self.constraints {
            constraint.scale(scale);
        }
        self.scale_attachments(scale);
        self.scale_timelines(scale);
    }

    fn scale_attachments(&mut self, scale: f32) {
        // Each shared mesh is scaled once, so that linked meshes still share their vertices afterwards.
        let mut scaled_meshes = FxHashMap::default();
        for attachment in &mut self.attachments {
            match &mut attachment.content {
                AttachmentContent::Region(quad, appearance) => {
                    quad.center *= scale;
                    quad.size *= scale;
                    for frame in &mut appearance.frames {
                        frame.mapping.corners = frame.mapping.corners.map(|corner| corner * scale);
                    }
                }
                AttachmentContent::Mesh(mesh, _) => {
                    let scaled = scaled_meshes.entry(Arc::as_ptr(mesh)).or_insert_with(|| {
                        let mut vertices = mesh.vertices.clone();
                        vertices.scale(scale);
                        Arc::new(Mesh::new(vertices, mesh.uvs.clone(), mesh.triangles.clone()))
                    });
                    *mesh = Arc::clone(scaled);
                }
                AttachmentContent::Path { vertices, lengths, .. } => {
                    vertices.scale(scale);
                    for length in lengths {
                        *length *= scale;
                    }
                }
                AttachmentContent::BoundingBox(vertices) | AttachmentContent::Clipping { vertices, .. } => {
                    vertices.scale(scale)
                }
                AttachmentContent::Point { position, .. } => *position *= scale,
            }
        }
    }

    fn scale_timelines(&mut self, scale: f32) {
        for timeline in self.animations.iter_mut().flat_map(|animation| &mut animation.timelines) {
            match timeline {
                Timeline::Scalar { property, setup, curve } => {
                    let factor = match *property {
                        ScalarProperty::Bone { channel, .. } => factor_for(channel, scale),
                        ScalarProperty::Constraint { constraint, value_index }
                            if self.constraints[constraint as usize].is_length(value_index.into()) =>
                        {
                            scale
                        }
                        ScalarProperty::Constraint { .. } | ScalarProperty::SlotColor { .. } => continue,
                    };
                    *setup *= factor;
                    *curve = std::mem::take(curve).scaled(factor, 0.0);
                }
                Timeline::Deform { keys, .. } => {
                    for offset in keys.0.iter_mut().flat_map(|key| &mut key.value.offsets) {
                        *offset *= scale;
                    }
                }
                _ => {}
            }
        }
    }
}

impl Constraint {
    /// Whether this value of the constraint's pose is a length.
    fn is_length(&self, value_index: usize) -> bool {
        match (&self.settings, value_index) {
            (ConstraintSettings::Ik { .. }, IK_SOFTNESS) => true,
            (ConstraintSettings::Path(path), PATH_POSITION) => !path.position_is_percent,
            (ConstraintSettings::Path(path), PATH_SPACING) => {
                matches!(path.spacing_mode, SpacingMode::Length | SpacingMode::Fixed)
            }
            _ => false,
        }
    }

    fn scale(&mut self, scale: f32) {
        for value_index in 0..self.setup.values.len() {
            if self.is_length(value_index) {
                self.setup.values[value_index] *= scale;
            }
        }
        match &mut self.settings {
            ConstraintSettings::Transform(transform) => {
                transform.offsets[Channel::X as usize] *= scale;
                transform.offsets[Channel::Y as usize] *= scale;
                for mapping in transform.mappings.iter_mut().flatten() {
                    let [from, to] = [mapping.from, mapping.to].map(|channel| factor_for(channel, scale));
                    mapping.from_offset *= from;
                    mapping.to_offset *= to;
                    mapping.limit = mapping.limit.map(|limit| limit * to);
                    mapping.scale *= to / from;
                }
            }
            ConstraintSettings::Physics(physics) => physics.limit *= scale,
            ConstraintSettings::Slider(slider) => {
                if let Some(bone_input) = &mut slider.bone_input {
                    bone_input.from *= factor_for(bone_input.channel, scale);
                    bone_input.scale /= factor_for(bone_input.channel, scale);
                }
            }
            ConstraintSettings::Ik { .. } | ConstraintSettings::Path(_) => {}
        }
    }
}

/// The factor for a bone's channel when the skeleton is scaled. Only positions are lengths.
fn factor_for(channel: Channel, scale: f32) -> f32 {
    if matches!(channel, Channel::X | Channel::Y) { scale } else { 1.0 }
}
