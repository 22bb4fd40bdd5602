//! Random physically based materials.

use super::World;
use crate::support::*;

pub fn call(world: &World) {
    let mut material = world.material().with_color(world.color()).with_emissive(world.color());
    material.material_type = world.among(&[MaterialType::Solid, MaterialType::Mask, MaterialType::Alpha]);
    material.alpha_cutoff = world.number();
    for _ in 0..world.below(4) {
        let pbr = material.pbr_mut();
        let [a, b, c] = [world.number(), world.number(), world.number()];
        match world.below(7) {
            0 => (pbr.metallic, pbr.roughness, pbr.ior) = (a, b, c),
            1 => (pbr.normal_scale, pbr.occlusion_strength, pbr.emissive_strength) = (a, b, c),
            2 => (pbr.clearcoat, pbr.clearcoat_roughness, pbr.specular) = (a, b, c),
            3 => (pbr.sheen_color, pbr.sheen_roughness, pbr.specular_color) = (world.color(), a, world.color()),
            4 => (pbr.anisotropy, pbr.anisotropy_degrees) = (a, b),
            5 => (pbr.iridescence, pbr.iridescence_ior, pbr.iridescence_max_nm) = (a, b, c),
            _ => (pbr.transmission, pbr.thickness, pbr.attenuation_distance) = (a, b, c),
        }
        if let Some(texture) = world.texture() {
            let map = TextureMap::new(texture)
                .with_uv_set(world.among(&[UvSet::First, UvSet::Second]))
                .with_matrix(TextureMatrix::new(world.vec2(), a, world.vec2()));
            material = material.with_map(world.among(MapKind::ALL), map);
        }
    }
    let node = world.node();
    node.set_material(material);
    Property::PBR_ROUGHNESS.at(world.index()).set(&node, world.number());
    Property::PBR_NORMAL_MATRIX.set(&node, TextureMatrix::new(world.vec2(), world.number(), world.vec2()));
}
