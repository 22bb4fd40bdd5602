//! Devices with a stopped clock, small scenes, and reading back what they draw.

use marshlight::video::Capabilities;

use super::*;

/// The preset that `MARSHLIGHT_TEST_CAPABILITIES` names, "gpu" or "software". CI has only a software renderer, so it
/// runs the picture tests once more with "gpu".
pub fn capabilities_preset() -> Option<String> {
    std::env::var("MARSHLIGHT_TEST_CAPABILITIES").ok()
}

/// The builder of a device that draws with OpenGL and no window, with the capabilities of any `capabilities_preset`.
pub fn headless() -> DeviceBuilder {
    let builder = Device::builder().headless(true);
    match capabilities_preset().as_deref() {
        None => builder,
        Some("gpu") => builder.capabilities(Capabilities::GPU),
        Some("software") => builder.capabilities(Capabilities::SOFTWARE),
        Some(other) => panic!("MARSHLIGHT_TEST_CAPABILITIES is {other:?}, and must be \"gpu\" or \"software\""),
    }
}

/// A device with a stopped clock, and its scene.
pub fn null_device() -> (Handle<Device>, Handle<SceneManager>) {
    with_scene(Device::builder().driver(DriverType::Null))
}

/// A headless device whose 64x64 pixels show the square from -32 to 32 in X and Y, so that a unit is a pixel.
pub fn gl_device() -> (Handle<Device>, Handle<SceneManager>) {
    let (device, scene) = with_scene(headless().size(64, 64));
    scene.add_camera([0.0, 0.0, -100.0], [0.0; 3]).set_orthographic(64.0);
    (device, scene)
}

/// A `gl_device` and an overlay whose origin is in the middle, so that `color_at` serves both.
pub fn gl_device_2d() -> (Handle<Device>, Handle<SceneManager>, SpriteLayerNode) {
    let (device, scene) = gl_device();
    let layer = scene.add_sprite_layer();
    layer.set_position([32.0, 32.0]);
    (device, scene, layer)
}

/// Adds P, its children A to D, and A's child a. Their local z makes the paint order B P a A C D.
pub fn add_z_order_tree(layer: &SceneNode, add: impl Fn(&SceneNode) -> SceneNode) -> [SceneNode; 6] {
    let member = |parent: &SceneNode, name, z| {
        let node = add(parent);
        node.set_name(name);
        node.set_local_z(z);
        node
    };
    let p = member(layer, "P", 0);
    let [a, b, c, d] = [("A", 0), ("B", -1), ("C", 0), ("D", 1)].map(|(name, z)| member(&p, name, z));
    let grandchild = member(&a, "a", -5);
    [p, a, b, c, d, grandchild]
}

fn with_scene(builder: DeviceBuilder) -> (Handle<Device>, Handle<SceneManager>) {
    let device = builder.build().unwrap();
    device.timer().stop();
    let scene = device.scene_manager();
    (device, scene)
}

pub fn animate_at(scene: &SceneManager, time_ms: u64) {
    scene.timer().set_time_ms(time_ms);
    scene.animate().unwrap();
}

pub fn screenshot(device: &Device) -> Image {
    draw_frame_at(device, device.timer().time_ms()).unwrap();
    device.video_driver().screenshot().unwrap()
}

/// Draws a `gl_device`, and returns the pixel that is up and right of the point `x`, `y` of the world.
pub fn color_at(device: &Device, x: i32, y: i32) -> [u8; 3] {
    let [r, g, b, _] = screenshot(device).pixel((32 + x) as u32, (31 - y) as u32).unwrap();
    [r, g, b]
}

#[track_caller]
pub fn assert_color(actual: [u8; 3], expected: [u8; 3]) {
    assert!((0..3).all(|i| actual[i].abs_diff(expected[i]) <= 2), "{actual:?} is not {expected:?}");
}

pub fn unlit(color: Color) -> Material {
    Material::unlit().with_color(color)
}

/// A square that faces a `gl_device`'s camera.
pub fn add_square(scene: &SceneManager, side: f32, z: f32, material: Material) -> MeshNode {
    let square = scene.add_mesh(&Mesh::plane([side, side], [1, 1], [1.0, 1.0]).with_material(material));
    square.set_transform(Transform::new([0.0, 0.0, z], [-90.0, 0.0, 0.0], [1.0; 3]));
    square
}

pub fn texture_of(scene: &SceneManager, name: &str, color: Color) -> Handle<Texture> {
    scene.video_driver().add_texture(name, &Image::from_fn(2, 2, |_, _| color)).unwrap()
}

/// The vertices of a mesh, three for each triangle.
pub fn corners(mesh: &Mesh) -> Vec<Vertex> {
    mesh.buffers().iter().flat_map(|buffer| buffer.geometry().triangles()).flatten().copied().collect()
}

pub fn buffer_of(triangles: &[[Vec3; 3]]) -> MeshBuffer {
    let vertices: Vec<_> = triangles.iter().flatten().map(|&corner| Vertex::new(corner)).collect();
    let indices = (0..vertices.len() as u32).collect();
    MeshBuffer::new(&Geometry::new(vertices, indices).unwrap(), Material::unlit())
}

pub fn particles_of(system: &ParticleSystemNode) -> Vec<Particle> {
    system.with(|kind| kind.particles().to_vec()).unwrap()
}
