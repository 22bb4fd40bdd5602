//! The techniques that `Capabilities` chooses between must all draw the same pixels.

use marshlight::io::File;
use marshlight::mesh::{Binding, IMeshLoader, Influence, JointData, MeshData, MeshPart};
use marshlight::video::Capabilities;

use crate::support::*;

const PRESETS: [Capabilities; 2] = [Capabilities::GPU, Capabilities::SOFTWARE];

#[test]
fn a_driver_starts_with_its_renderers_preset_and_keeps_settings_in_range() {
    let device = Device::builder().headless(true).size(8, 8).build().unwrap();
    let driver = device.video_driver();
    assert_eq!(driver.capabilities().merge_small_meshes, driver.is_software());
    let mut wanted = Capabilities::GPU;
    wanted.textures_per_2d_batch = 100;
    driver.set_capabilities(wanted);
    assert_eq!(driver.capabilities(), Capabilities::GPU);
    assert_eq!(null_device().0.video_driver().capabilities(), Capabilities::GPU);
}

/// Mesa reads its overrides once in a process, so the test runs itself again for each. Other renderers ignore them.
/// Under Wine a child's variables do not reach Mesa, so there `.ci/platform/windows` sets them.
#[test]
fn on_opengl_3_3_mirror_clamp_needs_an_extension() -> std::io::Result<()> {
    const EXPECTED: &str = "MARSHLIGHT_TEST_MIRROR_CLAMP";
    const WITHOUT: &str =
        "-GL_ARB_texture_mirror_clamp_to_edge -GL_EXT_texture_mirror_clamp -GL_ATI_texture_mirror_once";
    let (device, _) = gl_device();
    let driver = device.video_driver();
    if let Ok(expected) = std::env::var(EXPECTED) {
        driver.set_capabilities(Capabilities::GPU);
        assert_eq!(driver.capabilities().mirror_clamp.to_string(), expected);
    } else if cfg!(unix) && driver.renderer_name().contains("llvmpipe") {
        for (extensions, expected) in [(WITHOUT, "false"), ("", "true")] {
            let output = std::process::Command::new(std::env::current_exe()?)
                .arg("on_opengl_3_3_mirror_clamp_needs_an_extension")
                .env("MESA_GL_VERSION_OVERRIDE", "3.3")
                .env("MESA_EXTENSION_OVERRIDE", extensions)
                .env(EXPECTED, expected)
                .output()?;
            let report = String::from_utf8_lossy(&output.stdout);
            assert!(report.contains(" 1 passed"), "{report}");
        }
    }
    Ok(())
}

#[test]
fn tinted_mirrored_and_blended_instances_look_the_same_merged_or_instanced() {
    let (device, scene) = gl_device();
    let cube = Mesh::cube(8.0).with_material(unlit(Color::WHITE));
    for (x, scale_x, color) in [(-16.0, 1.0, Color::RED), (0.0, -1.0, Color::BLUE), (16.0, 1.0, Color::WHITE)] {
        for (y, opacity) in [(8.0, 1.0), (-8.0, 0.5)] {
            let node = scene.add_mesh(&cube);
            node.set_position([x, y, 0.0]);
            node.set_scale([scale_x, 1.0, 1.0]);
            node.set_tint(color);
            node.set_opacity(opacity);
        }
    }
    for capabilities in PRESETS {
        device.video_driver().set_capabilities(capabilities);
        assert_eq!([-16, 0, 16].map(|x| color_at(&device, x, 8)), [[255, 0, 0], [0, 0, 255], [255; 3]]);
        assert_color(color_at(&device, -16, -8), [128, 0, 0]);
        assert_color(color_at(&device, 0, -8), [0, 0, 128]);
    }
}

#[test]
fn sprites_of_ten_textures_look_the_same_however_many_share_a_batch() {
    let (device, scene, layer) = gl_device_2d();
    for index in 0..10 {
        let texture = texture_of(&scene, &index.to_string(), Color::rgb8(20 * index, 0, 0));
        layer.add_sprite(&SpriteFrame::whole(&texture)).set_position([f32::from(index) * 2.0 + 1.0, 1.0]);
    }
    for mut capabilities in PRESETS {
        for (textures_per_2d_batch, batches) in [(8, 2), (3, 4), (1, 10)] {
            capabilities.textures_per_2d_batch = textures_per_2d_batch;
            device.video_driver().set_capabilities(capabilities);
            for index in 0..10 {
                assert_eq!(color_at(&device, 2 * index, 0), [20 * index as u8, 0, 0]);
            }
            assert_eq!(device.video_driver().frame_stats().batches, batches);
        }
    }
}

/// Loads a square of side 8 that follows the last of `JOINTS` joints. Joint n rests at x = n / 16.
struct ManyJoints;

const JOINTS: usize = 321;

impl IMeshLoader for ManyJoints {
    fn reads_extension(&self, extension: &str) -> bool {
        extension == "joints"
    }

    fn load(&self, _: &File, _: &FileSystem) -> Result<MeshData> {
        let corners = [[-4.0, -4.0], [-4.0, 4.0], [4.0, 4.0], [4.0, -4.0]];
        let mut part = MeshPart::new(corners.map(Vertex::new).into(), vec![0, 1, 2, 0, 2, 3]);
        part.influences = (0..4).map(|vertex| Influence::new(vertex, JOINTS as u32 - 1, 1.0)).collect();
        let mut data = MeshData::default();
        data.parts.push(part);
        for joint in 0..JOINTS {
            let rest = Mat4::from_translation(vec3(joint as f32 / 16.0, 0.0, 0.0));
            data.rig.joints.push(JointData::new(joint.to_string(), None, rest));
            data.rig.bindings.push(Binding::new(joint, Mat4::identity()));
        }
        Ok(data)
    }
}

#[test]
fn a_mesh_of_hundreds_of_joints_is_skinned_the_same_in_the_shader_and_on_the_processor() -> Result<()> {
    let (device, scene) = gl_device();
    scene.add_mesh_loader(ManyJoints);
    scene.file_system().add_embedded("many.joints", &[]);
    scene.add_animated_mesh(&scene.mesh("many.joints")?).set_material(unlit(Color::WHITE));
    for capabilities in PRESETS {
        device.video_driver().set_capabilities(capabilities);
        assert_eq!([15, 16, 23, 24].map(|x| color_at(&device, x, 0)[0]), [0, 255, 255, 0]);
        assert_eq!(device.video_driver().frame_stats().skinned_vertices, 4);
    }
    Ok(())
}
