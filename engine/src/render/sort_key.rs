//! The order in which opaque draws are made: the costliest changes of state the least often.

use crate::base::Handle;
use crate::graphics::{Geometry, Material};

/// Draws with equal keys can follow one another with no change of program, textures or buffers. The fields are in order of
/// what a change costs. A key only steers the order, so it may leave out what is rare.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortKey {
    /// The custom shader, or else the features of the engine's that the material needs.
    program: u64,
    textures: [Option<u32>; 2],
    geometry: u32,
}

impl SortKey {
    pub(super) fn new(geometry: &Handle<Geometry>, material: &Material) -> Self {
        let program = match &material.shader {
            Some(shader) => (u64::from(shader.registry_entry().index()) + 1) << u32::BITS,
            None => {
                let maps = material.pbr.iter().flat_map(|pbr| pbr.maps());
                let map_bits = maps.fold(0, |bits, (kind, _)| bits | 1 << (kind as u32 % 20));
                // What discards fragments goes late, so that the depth test rejects more of them first.
                let features = [
                    material.cuts_by_alpha(),
                    material.pbr.is_some(),
                    material.lighting,
                    material.fog,
                    material.texture.is_some(),
                    material.second_texture.is_some(),
                    material.shininess > 0.0,
                    material.flat_shading,
                    !geometry.skin().is_empty(),
                    geometry.uniform_color.is_none(),
                ];
                features.into_iter().fold(0, |bits, is_on| bits << 1 | u64::from(is_on)) << 20 | map_bits
            }
        };
        let mut textures = material.textures().map(|texture| texture.registry_entry().index());
        Self { program, textures: [textures.next(), textures.next()], geometry: geometry.registry_entry().index() }
    }
}
