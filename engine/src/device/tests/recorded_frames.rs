//! What the renderer asks of a back end, as the recording Null back end sees it.

use std::cell::RefCell;
use std::rc::Rc;

use crate::base::{Color, Handle, Rect, Result};
use crate::device::Device;
use crate::device::capture::Capture;
use crate::device::options::Options;
use crate::gpu::{CullMode, Extent, Features, NullBackend, RecordedDraw, RecordedPass, Recording, UniformValue};
use crate::mesh::Mesh;
use crate::scene::SceneManager;
use crate::video::{Capabilities, DriverType, Image, Material, ShaderSource, Wrap};

/// A device with a camera that sees the origin, and the recording of its back end.
struct Recorder {
    device: Device,
    scene: Handle<SceneManager>,
    recording: Rc<RefCell<Recording>>,
}

impl Recorder {
    fn new(capabilities: Capabilities, features: Features) -> Result<Self> {
        let recording = Rc::default();
        let backend = Box::new(NullBackend::recording(&recording, features));
        let options = Options { driver: DriverType::Null, capabilities: Some(capabilities), ..Options::default() };
        let device = Device::with_backend(&options, Capture::new(&options)?, None, backend)?;
        let scene = device.scene_manager();
        scene.add_camera([0.0, 0.0, -50.0], [0.0; 3]);
        Ok(Self { device, scene, recording })
    }

    /// Draws a frame of the scene, and returns its passes.
    fn frame(&self) -> Result<Vec<RecordedPass>> {
        let driver = self.device.video_driver();
        driver.begin_scene(Color::BLACK)?;
        self.scene.draw_all()?;
        driver.end_scene()?;
        Ok(std::mem::take(&mut self.recording.borrow_mut().passes))
    }

    fn frame_draws(&self) -> Result<Vec<RecordedDraw>> {
        Ok(self.frame()?.into_iter().flat_map(|pass| pass.draws).collect())
    }
}

#[test]
fn cubes_are_instanced_for_a_gpu_and_merged_for_a_software_renderer() -> Result<()> {
    let recorder = Recorder::new(Capabilities::GPU, Features::ALL)?;
    let cube = Mesh::cube(2.0);
    for scale_x in [1.0, -1.0, 1.0] {
        recorder.scene.add_mesh(&cube).set_scale([scale_x, 1.0, 1.0]);
    }
    let summary = |draws: Vec<RecordedDraw>| -> Vec<_> {
        draws.iter().map(|draw| (draw.element_count, draw.instance_count, draw.pipeline.state.cull)).collect()
    };
    // The mirrored cube has its other side culled.
    assert_eq!(summary(recorder.frame_draws()?), [(36, 2, CullMode::CounterClockwise), (36, 1, CullMode::Clockwise)]);

    // Merging keeps only the two triangles of each cube that face the camera.
    recorder.device.video_driver().set_capabilities(Capabilities::SOFTWARE);
    assert_eq!(summary(recorder.frame_draws()?), [(18, 1, CullMode::CounterClockwise)]);
    Ok(())
}

#[test]
fn a_shadow_map_is_drawn_in_a_depth_pass_and_then_sampled() -> Result<()> {
    let recorder = Recorder::new(Capabilities::GPU, Features::ALL)?;
    recorder.scene.add_cube(2.0);
    recorder.scene.add_directional_light([1.0, -2.0, 1.0], Color::WHITE).set_casts_shadows(true);
    let passes = recorder.frame()?;
    let [clear, shadow, color] = passes.as_slice() else { panic!("{passes:#?}") };
    assert_eq!((clear.desc.clear.color, clear.draws.len()), (Some([0.0, 0.0, 0.0, 1.0]), 0));
    assert_eq!((shadow.desc.color, shadow.size), (None, Extent::new(2048, 2048)));
    assert!(shadow.draws[0].pipeline.state.depth_bias.is_some());
    assert_eq!((color.desc.color, color.desc.clear.color), (clear.desc.color, None));
    let sampled = &color.draws[0].textures[0];
    assert_eq!((&*sampled.name, Some(sampled.value.into())), ("ml_shadow_atlas", shadow.desc.depth_stencil));
    Ok(())
}

#[test]
fn a_2d_batch_holds_as_many_textures_as_the_capabilities_allow() -> Result<()> {
    for (textures_per_2d_batch, expected) in [(8, vec![48, 6]), (4, vec![24, 24, 6]), (0, vec![6; 9])] {
        let recorder = Recorder::new(Capabilities { textures_per_2d_batch, ..Capabilities::GPU }, Features::ALL)?;
        let driver = recorder.device.video_driver();
        let image = Image::from_fn(1, 1, |_, _| Color::RED);
        let textures = (0..9).map(|_| driver.create_texture("dot", &image, false)).collect::<Result<Vec<_>>>()?;
        let square = Rect::new(0.0, 0.0, 1.0, 1.0);
        driver.begin_scene(Color::BLACK)?;
        driver.draw_2d(|canvas| {
            for texture in &textures {
                canvas.draw_texture(texture, square, square);
            }
        })?;
        let index_counts: Vec<_> = recorder.frame_draws()?.iter().map(|draw| draw.element_count).collect();
        assert_eq!(index_counts, expected);
    }
    Ok(())
}

#[test]
fn a_backend_with_no_optional_feature_is_asked_for_none() -> Result<()> {
    let none = Features {
        wireframe: false,
        depth_clamp: false,
        clamp_to_border: false,
        mirror_clamp: false,
        noperspective: false,
        float_render_targets: false,
        sampler_indexing: false,
    };
    let recorder = Recorder::new(Capabilities::SOFTWARE, none)?;
    let driver = recorder.device.video_driver();
    assert!(!driver.capabilities().wireframe && driver.capabilities().merge_small_meshes);
    let texture = driver.create_texture("dot", &Image::from_fn(1, 1, |_, _| Color::RED), false)?;
    for wrap in [Wrap::ClampToBorder, Wrap::MirrorClamp] {
        let material = Material { wireframe: true, ..Material::lit().with_texture(&texture).with_wrap(wrap) };
        recorder.scene.add_cube(2.0).set_material(material);
    }
    recorder.scene.add_directional_light([1.0, -2.0, 1.0], Color::WHITE).set_casts_shadows(true);
    // The back end refuses a draw that needs a feature that it lacks.
    assert_eq!(recorder.frame_draws()?.len(), 4);
    Ok(())
}

#[test]
fn a_texture_a_mesh_and_a_shader_free_their_resources_with_their_last_handle() -> Result<()> {
    let recorder = Recorder::new(Capabilities::GPU, Features::ALL)?;
    let driver = recorder.device.video_driver();
    recorder.frame()?;
    let before = recorder.recording.borrow().live;
    {
        let texture = driver.create_texture("dot", &Image::from_fn(1, 1, |_, _| Color::RED), false)?;
        let shader = driver.add_shader(None, ShaderSource::new("mine.frag", "uniform float level;"))?;
        shader.set("level", 0.5)?;
        let material = Material::unlit().with_texture(&texture).with_second_texture(&texture).with_shader(&shader);
        let node = recorder.scene.add_mesh(&Mesh::cube(2.0).with_material(material));
        let draws = recorder.frame_draws()?;
        let level = draws[0].uniforms.iter().find(|uniform| uniform.name == "level");
        assert_eq!(level.map(|uniform| uniform.value), Some(UniformValue::Float(0.5)));
        let live = recorder.recording.borrow().live;
        assert_eq!((live.textures - before.textures, live.buffers - before.buffers), (1, 2));
        assert_eq!((live.programs, live.pipelines), (1, 1));
        node.remove();
    }
    assert_eq!(recorder.recording.borrow().live, before);
    Ok(())
}

#[test]
fn an_hdr_cameras_textures_are_reused_follow_the_screens_size_and_are_freed_when_unused() -> Result<()> {
    use crate::video::{AmbientOcclusion, Bloom, Hdr};
    let recorder = Recorder::new(Capabilities::GPU, Features::ALL)?;
    let driver = recorder.device.video_driver();
    driver.set_multisampling(4);
    recorder.scene.add_cube(2.0);
    let textures_after = |frames| -> Result<usize> {
        for _ in 0..frames {
            recorder.frame()?;
        }
        Ok(recorder.recording.borrow().live.textures)
    };
    let without_hdr = textures_after(1)?;
    assert_eq!(recorder.frame()?.len(), 1);

    let camera = recorder.scene.active_camera().unwrap();
    camera.set_hdr(Hdr::default().with_bloom(Bloom::default()).with_ambient_occlusion(AmbientOcclusion::default()));
    let with_hdr = textures_after(1)?;
    assert!(with_hdr > without_hdr);
    assert_eq!(textures_after(3)?, with_hdr);

    let (width, height) = driver.screen_size();
    for size in [(0, 0), (1, 1), (width + 7, height), (width + 90, height)] {
        driver.renderer().set_screen_size(size);
        assert!(textures_after(1)? <= 2 * with_hdr);
    }
    assert_eq!(textures_after(1)?, with_hdr);

    camera.set_hdr(None);
    assert_eq!(textures_after(2)?, without_hdr);
    Ok(())
}

#[test]
fn the_textures_of_glass_and_of_shadows_are_freed_when_unused() -> Result<()> {
    let recorder = Recorder::new(Capabilities::GPU, Features::ALL)?;
    let cube = recorder.scene.add_cube(2.0);
    cube.set_material(Material::pbr(0.0, 0.5));
    let sun = recorder.scene.add_directional_light([0.0, -1.0, 1.0], Color::WHITE);
    let textures_after = |frames| -> Result<usize> {
        for _ in 0..frames {
            recorder.frame()?;
        }
        Ok(recorder.recording.borrow().live.textures)
    };
    let plain = textures_after(1)?;

    cube.set_material(Material::pbr(0.0, 0.5).with_pbr(|pbr| pbr.transmission = 1.0));
    assert_eq!(textures_after(3)?, plain + 2);
    cube.set_material(Material::pbr(0.0, 0.5));
    assert_eq!(textures_after(2)?, plain);

    sun.set_casts_shadows(true);
    assert_eq!(textures_after(70)?, plain + 1);
    sun.set_casts_shadows(false);
    assert_eq!(textures_after(5)?, plain + 1);
    assert_eq!(textures_after(60)?, plain);
    Ok(())
}

#[test]
fn a_back_end_with_no_float_targets_is_asked_for_none_by_an_hdr_camera() -> Result<()> {
    let recorder = Recorder::new(Capabilities::GPU, Features { float_render_targets: false, ..Features::ALL })?;
    recorder.scene.add_cube(2.0);
    recorder.scene.active_camera().unwrap().set_hdr(crate::video::Hdr::default().with_exposure(3.0));
    let draws = recorder.frame_draws()?;
    let [cube] = draws.as_slice() else { panic!("{draws:#?}") };
    assert!(cube.uniforms.iter().any(|set| set.name == "ml_exposure" && set.value == UniformValue::Float(3.0)));
    Ok(())
}

#[test]
fn batches_are_sorted_so_that_each_program_and_texture_is_set_once() -> Result<()> {
    let recorder = Recorder::new(Capabilities::GPU, Features::ALL)?;
    let image = Image::from_fn(1, 1, |_, _| Color::RED);
    let textures = [0, 1].map(|_| recorder.device.video_driver().create_texture("dot", &image, false));
    for index in 0..12 {
        let texture = textures[index / 2 % 2].as_ref().map_err(Clone::clone)?;
        let material = Material { lighting: index % 2 == 0, ..Material::lit().with_texture(texture) };
        recorder.scene.add_mesh(&Mesh::cube(1.0 + index as f32).with_material(material));
    }
    let mut states: Vec<_> =
        recorder.frame_draws()?.iter().map(|draw| (draw.pipeline.program, draw.textures[0].value)).collect();
    assert_eq!(states.len(), 12);
    states.dedup();
    assert_eq!(states.len(), 4);
    states.dedup_by_key(|(program, _)| *program);
    assert_eq!(states.len(), 2);
    Ok(())
}
