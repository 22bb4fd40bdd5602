//! High dynamic range, against values worked out by hand.

mod bloom;
mod frames;
mod occlusion;
mod settings;
mod surfaces;
mod tone_mapping;

use marshlight::video::Capabilities;

use crate::support::*;

/// A device whose camera looks along +Z at the square from -32 to 32, as a `gl_device`'s does, at any size.
struct Stage {
    device: Handle<Device>,
    scene: Handle<SceneManager>,
    driver: Handle<VideoDriver>,
    camera: CameraNode,
}

impl Stage {
    fn new(builder: DeviceBuilder) -> Self {
        let device = builder.build().unwrap();
        device.timer().stop();
        let scene = device.scene_manager();
        let camera = scene.add_camera([0.0, 0.0, -100.0], [0.0; 3]);
        camera.set_orthographic(64.0);
        camera.set_hdr(plain());
        Self { driver: device.video_driver(), device, scene, camera }
    }

    /// A material with a custom fragment shader.
    fn shaded(&self, source: &str) -> Material {
        Material::unlit().with_shader(&self.driver.add_shader(None, ShaderSource::new("mine.frag", source)).unwrap())
    }

    /// A material that gives off this linear light.
    fn glowing(&self, radiance: impl Into<Vec3>) -> Material {
        let material = self.shaded(
            "#include <color>\nuniform vec3 light; out vec4 pixel; void main() { pixel = vec4(output_radiance(light), 1); }",
        );
        material.shader.as_ref().unwrap().set("light", radiance.into()).unwrap();
        material
    }

    fn square(&self, side: f32, [x, y, z]: [f32; 3], material: Material) -> MeshNode {
        let square = add_square(&self.scene, side, z, material);
        square.set_position([x, y, z]);
        square
    }

    fn picture_over(&self, background: Color) -> Image {
        self.driver.begin_scene(background).unwrap();
        self.scene.draw_all().unwrap();
        self.driver.end_scene().unwrap();
        self.driver.screenshot().unwrap()
    }

    fn picture(&self) -> Image {
        self.picture_over(Color::BLACK)
    }
}

/// Runs `test` on a stage of this many pixels a side, under each preset of capabilities.
fn on_each_preset(side: u32, test: impl Fn(&Stage)) {
    for capabilities in [Capabilities::SOFTWARE, Capabilities::GPU] {
        test(&Stage::new(headless().size(side, side).capabilities(capabilities)));
    }
}

/// Settings with no curve, so that a pixel is the sRGB encoding of its light.
fn plain() -> Hdr {
    Hdr::default().with_tone_mapping(ToneMapping::None)
}

/// The pixel that is up and right of the point `x`, `y` of the world.
fn at(picture: &Image, x: f32, y: f32) -> [u8; 3] {
    let side = picture.size().1 as f32;
    let [column, row] = [x, y].map(|units| ((32.0 + units) * side / 64.0) as u32);
    let [r, g, b, _] = picture.pixel(column, side as u32 - 1 - row).unwrap();
    [r, g, b]
}

fn linear(byte: u8) -> f32 {
    Color::rgb8(byte, 0, 0).to_linear()[0]
}

#[track_caller]
fn assert_within(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
