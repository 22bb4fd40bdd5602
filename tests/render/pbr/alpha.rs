//! Alpha modes, and the holes that they cut in shadows.

use super::*;

#[test]
fn alpha_is_the_product_of_colour_texture_and_vertices() {
    let (device, scene) = gl_device();
    let corners = square_corners().map(|corner| corner.with_color(Color::WHITE.with_alpha(0.8)));
    let texture = plain_map(&scene, Color::WHITE.with_alpha(0.6)).texture;
    let material = unlit_pbr(linear_gray(0.5).with_alpha(0.5)).with_texture(&texture);
    let node = scene.add_mesh(&square_mesh(corners, material.clone()));
    let full = shown([0.5; 3]);
    for (material_type, cutoff, share) in [
        (MaterialType::Solid, 0.9, 1.0),
        (MaterialType::Alpha, 0.9, 0.24),
        (MaterialType::VertexAlpha, 0.0, 0.24),
        (MaterialType::Additive, 0.0, 0.24),
        (MaterialType::Mask, 0.23, 1.0),
        (MaterialType::Mask, 0.25, 0.0),
        (MaterialType::AlphaTest, 0.0, 0.0),
    ] {
        let mut material = material.clone().with_type(material_type);
        material.alpha_cutoff = cutoff;
        node.set_material(material);
        assert_pixel(&device, [0, 0], full.map(|level| (f32::from(level) * share) as u8));
    }
    node.set_material(material);
    node.set_opacity(0.5);
    assert_pixel(&device, [0, 0], full.map(|level| level / 2));
}

/// A white wall, on which a square at x = -16 throws its shadow at x = 16.
pub(super) fn wall_and_caster(corners: [Vertex; 4]) -> (Handle<Device>, Handle<SceneManager>, MeshNode) {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 0.0, Material::lit());
    scene.add_directional_light([0.8, 0.0, 0.6], Color::WHITE).set_casts_shadows(true);
    let caster = scene.add_mesh(&square_mesh(corners, Material::lit()));
    caster.set_position([-16.0, 0.0, -24.0]);
    (device, scene, caster)
}

pub(super) const LIT_WALL: [u8; 3] = [153; 3];

#[test]
fn a_mask_of_either_kind_cuts_the_surface_and_its_shadow_alike() {
    let corners = square_corners().map(|corner| corner.with_second_uv([1.0 - corner.uv.x, 0.5]));
    let (device, scene, caster) = wall_and_caster(corners);
    let texture = halves(&scene, Color::BLACK.with_alpha(0.4), Color::BLACK.with_alpha(0.8)).texture;
    let on_second_uv = unlit_pbr(Color::WHITE).with_pbr(|pbr| pbr.base_color_uv_set = UvSet::Second);
    for (material, solid_x) in [(Material::unlit(), 4), (unlit_pbr(Color::WHITE), 4), (on_second_uv, -4)] {
        let mut material = material.with_texture(&texture).with_filter(Filter::Nearest).with_type(MaterialType::Mask);
        material.color.a = 0.5;
        material.alpha_cutoff = 0.3;
        caster.set_material(material);
        for center in [-16, 16] {
            assert_pixel(&device, [center + solid_x, 0], [0; 3]);
            assert_pixel(&device, [center - solid_x, 0], LIT_WALL);
        }
    }
}
