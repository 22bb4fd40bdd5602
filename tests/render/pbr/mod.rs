//! Physically based materials, against radiances worked out by hand.

mod alpha;
mod color_spaces;
mod environment;
mod glass;
mod maps;
mod shading;

use marshlight::video::Capabilities;

use crate::support::*;

/// A grey of this much linear light.
fn linear_gray(level: f32) -> Color {
    Color::from_linear([level, level, level, 1.0])
}

/// A surface that reflects `albedo` of the light evenly, and has no highlights.
fn matt(albedo: f32) -> Material {
    Material::pbr(0.0, 1.0).with_color(linear_gray(albedo)).with_pbr(|pbr| pbr.specular = 0.0)
}

fn unlit_pbr(color: Color) -> Material {
    let mut material = Material::pbr(0.0, 1.0).with_color(color);
    material.lighting = false;
    material
}

/// The bytes of a radiance after Khronos PBR Neutral, for one whose channels stay below that curve's shoulder.
fn shown(radiance: [f32; 3]) -> [u8; 3] {
    let least = radiance.into_iter().fold(f32::MAX, f32::min);
    let [r, g, b] = radiance.map(|channel| channel - if least < 0.08 { least - 6.25 * least * least } else { 0.04 });
    assert!(r.max(g).max(b) <= 0.76);
    let [r, g, b, _] = Color::from_linear([r, g, b, 1.0]).to_rgba8();
    [r, g, b]
}

/// Checks a pixel with the techniques of a software renderer, and with those of a GPU.
#[track_caller]
fn assert_pixel(device: &Device, [x, y]: [i32; 2], expected: [u8; 3]) {
    for capabilities in [Capabilities::SOFTWARE, Capabilities::GPU] {
        device.video_driver().set_capabilities(capabilities);
        assert_color(color_at(device, x, y), expected);
    }
}

#[track_caller]
fn assert_gray(device: &Device, point: [i32; 2], radiance: f32) {
    assert_pixel(device, point, shown([radiance; 3]));
}

/// The corners of a square of side 16 that faces a `gl_device`'s camera, clockwise from the top left.
fn square_corners() -> [Vertex; 4] {
    [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
        .map(|[u, v]| Vertex::new([16.0 * u - 8.0, 8.0 - 16.0 * v]).with_normal([0.0, 0.0, -1.0]).with_uv([u, v]))
}

fn square_mesh(corners: [Vertex; 4], material: Material) -> Handle<Mesh> {
    Mesh::new(vec![MeshBuffer::new(&Geometry::new(corners.into(), vec![0, 1, 2, 0, 2, 3]).unwrap(), material)])
}

/// A map that is `left` where u is below a half, and `right` above.
fn halves(scene: &SceneManager, left: Color, right: Color) -> TextureMap {
    let image = Image::from_fn(2, 1, |x, _| if x == 0 { left } else { right });
    let mut map = TextureMap::new(scene.video_driver().create_texture("halves", &image, false).unwrap());
    map.sampler.filter = Filter::Nearest;
    map
}

fn plain_map(scene: &SceneManager, color: Color) -> TextureMap {
    halves(scene, color, color)
}
