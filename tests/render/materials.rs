//! Blending, depth, culling, filters and wrapping, with colours worked out by hand.

use crate::support::*;

/// The colour of a square of `front` over an opaque one of (0, 0.4, 0.8).
fn over_blue(front: impl Fn(&SceneManager) -> Material) -> [u8; 3] {
    let (device, scene) = gl_device();
    add_square(&scene, 30.0, 0.0, front(&scene));
    add_square(&scene, 30.0, 10.0, unlit(Color::rgb(0.0, 0.4, 0.8)));
    color_at(&device, 5, 0)
}

const BEHIND: [u8; 3] = [0, 102, 204];

#[test]
fn each_type_blends_by_its_own_rule() {
    let orange = |material_type, texel_alpha, vertex_alpha| {
        over_blue(|scene| {
            let texture = texture_of(scene, "orange", Color::rgba(1.0, 0.5, 0.0, texel_alpha));
            unlit(Color::WHITE.with_alpha(vertex_alpha)).with_texture(&texture).with_type(material_type)
        })
    };
    assert_color(orange(MaterialType::Solid, 0.25, 0.25), [255, 128, 0]);
    assert_color(orange(MaterialType::Additive, 1.0, 1.0), [255, 179, 204]);
    assert_color(orange(MaterialType::Alpha, 0.25, 1.0), [64, 108, 153]);
    assert_color(orange(MaterialType::VertexAlpha, 1.0, 0.25), [64, 108, 153]);
    assert_color(orange(MaterialType::AlphaTest, 0.6, 1.0), [255, 128, 0]);
    assert_color(orange(MaterialType::AlphaTest, 0.4, 1.0), BEHIND);
}

#[test]
fn the_switches_for_culling_depth_and_wireframe_let_what_is_behind_show() {
    let red_with = |edit: fn(&mut Material)| {
        over_blue(|_| {
            let mut material = unlit(Color::RED);
            edit(&mut material);
            material
        })
    };
    assert_color(red_with(|material| material.culling = Culling::None), [255, 0, 0]);
    assert_color(red_with(|material| material.culling = Culling::Front), BEHIND);
    assert_color(red_with(|material| material.culling = Culling::Both), BEHIND);
    assert_color(red_with(|material| material.depth_write = false), BEHIND);
    assert_color(red_with(|material| material.depth_test = DepthTest::Greater), BEHIND);
    assert_color(red_with(|material| material.wireframe = true), BEHIND);
}

#[test]
fn textures_wrap_and_are_filtered_as_asked() -> Result<()> {
    let (device, scene) = gl_device();
    let texture = device.video_driver().add_texture("halves", &Image::from_fn(2, 1, |x, _| Color::gray(x as f32)))?;
    let node = scene.add_mesh(&Mesh::plane([64.0, 64.0], [1, 1], [2.0, 1.0]));
    node.set_rotation([-90.0, 0.0, 0.0]);
    let nearest = Material::unlit().with_texture(&texture).with_filter(Filter::Nearest);
    for (wrap, expected) in
        [(Wrap::Repeat, [0, 255]), (Wrap::Clamp, [255, 255]), (Wrap::Mirror, [255, 0]), (Wrap::ClampToBorder, [0, 0])]
    {
        node.set_material(nearest.clone().with_wrap(wrap));
        assert_eq!([8, 24].map(|x| color_at(&device, x, 0)[0]), expected, "{wrap:?}");
    }
    node.set_material(nearest.with_filter(Filter::Bilinear));
    assert_color(color_at(&device, -16, 0), [135; 3]);
    Ok(())
}

#[test]
fn mipmaps_average_a_fine_pattern() -> Result<()> {
    let (device, scene) = gl_device();
    let stripes = Image::from_fn(64, 64, |x, _| Color::gray(f32::from(x % 4 == 0)));
    let material = Material::unlit().with_texture(&device.video_driver().add_texture("stripes", &stripes)?);
    let square = add_square(&scene, 8.0, 0.0, material);
    assert_color(color_at(&device, 0, 0), [64; 3]);
    square.edit_materials(|materials| materials[0].sampler.mipmaps = false);
    assert_color(color_at(&device, 0, 0), [128; 3]);
    Ok(())
}

#[test]
fn a_texture_removed_from_the_cache_is_drawn_until_its_last_owner_goes() {
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let texture = texture_of(&scene, "red", Color::RED);
    let square = add_square(&scene, 30.0, 0.0, Material::unlit());
    square.set_texture(&texture);
    assert!(driver.texture_cache().remove(&texture));
    assert!(!texture.drop());
    assert_eq!((color_at(&device, 0, 0), driver.gpu_resources().textures), ([255, 0, 0], 1));
    square.reset_materials();
    assert_eq!((driver.gpu_resources().textures, color_at(&device, 0, 0)), (0, [255; 3]));
}
