//! Tells apart the surfaces that need different shader programs, without drawing them.

use super::chunks::color::ColorOutput;
use super::shaders::{MapUse, MeshVariant, PbrVariant, Variant};
use super::{Batch, BatchData, InstanceArrays, PassContext, PassTarget};
use crate::base::Color;
use crate::graphics::{Fog, Geometry, Material, View};

/// Two surfaces with equal keys are drawn with the same programs, if they are drawn in the same frame and the same way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ProgramKey {
    variant: Variant,
    joints_per_vertex: u8,
}

impl ProgramKey {
    pub(crate) fn new(view: &View, geometry: &Geometry, material: &Material) -> Self {
        let context = PassContext {
            view,
            ambient: Color::BLACK,
            environment: None,
            fog: Fog::default(),
            lights: &[],
            clusters: None,
            target: PassTarget::Color { shadows: &[] },
        };
        let arrays = InstanceArrays { transforms: &[], tints: &[] };
        let batch = Batch {
            geometry,
            material,
            arrays,
            masks: &[],
            blended: material.is_blended(),
            joint_matrices: &[],
            data: BatchData::None,
        };
        let variant = match material.pbr.as_deref() {
            Some(pbr) => {
                let mut variant = PbrVariant::new(&context, &batch, pbr, ColorOutput::Stored, true);
                for map in MapUse::all_of(material, pbr) {
                    if variant.wants(map.slot) {
                        variant.add_map(&map, &batch);
                    }
                }
                Variant::Pbr(variant)
            }
            None => Variant::Mesh(MeshVariant::new(&context, &batch)),
        };
        Self { variant, joints_per_vertex: geometry.max_influences() }
    }
}
