//! The 2D work that goes to worker threads: paint jobs, and large emitters.

use std::sync::Arc;

use marshlight::sprite::{EmitterSimulation, ParticleSettings, Spread};
use marshlight::video::{IPaintJob, JobBrush, JobCanvas};

use crate::support::*;

/// A kind that paints one rectangle with a job. The job's third triangle has an index out of range.
#[derive(Clone)]
struct Panel {
    rect: Rect,
    color: Color,
}

impl IPaintJob for Panel {
    fn paint(&self, canvas: &mut JobCanvas<'_>) {
        let corners = self.rect.corners();
        canvas.draw_mesh(&JobBrush::default(), self.color, &corners, &corners, &[0, 1, 2, 0, 2, 3, 0, 1, 4, 2]);
    }
}

impl ISceneNode for Panel {
    fn paint(&self, _: &SceneNode, canvas: &mut Canvas<'_>) {
        canvas.draw_job(Arc::new(self.clone()), 4, []);
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

fn add_panel(parent: &SceneNode, x: f32, width: f32, color: Color) -> Node<Panel> {
    parent.add_node(Panel { rect: Rect::new(x, 0.0, width, 64.0), color })
}

fn colors_at<const N: usize>(device: &Device, columns: [u32; N]) -> [[u8; 4]; N] {
    draw_frame_at(device, 0).unwrap();
    let image = screenshot(device);
    columns.map(|x| image.rgba().as_chunks().0[(32 * 64 + x) as usize])
}

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

#[test]
fn a_job_keeps_its_place_in_the_order_and_its_batch() {
    let (device, _scene, layer) = gl_device_2d();
    layer.set_position([0.0, 0.0]);
    add_panel(&layer, 0.0, 8.0, Color::BLUE).set_global_z(1.0);
    add_panel(&layer, 0.0, 64.0, Color::RED);
    layer.add_color_rect([32.0, 64.0], Color::WHITE).set_anchor([0.0, 0.0]);
    add_panel(&layer, 16.0, 8.0, Color::RED);
    add_panel(&layer, 100.0, 8.0, Color::RED);
    assert_eq!(colors_at(&device, [4, 12, 20, 28, 40]), [BLUE, WHITE, RED, WHITE, RED]);
    let stats = device.video_driver().frame_stats();
    assert_eq!((stats.batches, stats.triangles), (1, 8));
}

#[test]
fn a_job_is_clipped_is_masked_and_is_a_mask() {
    let (device, _scene, layer) = gl_device_2d();
    layer.set_position([0.0, 0.0]);
    add_panel(&layer, 0.0, 64.0, Color::WHITE);
    let clipping = layer.add_empty();
    clipping.set_anchor([0.0, 0.0]);
    clipping.set_content_size([8.0, 64.0]);
    clipping.set_clips(true);
    add_panel(&clipping, 0.0, 64.0, Color::RED);
    for (x, color) in [(16.0, Color::BLUE), (32.0, Color::RED)] {
        let masked = layer.add_empty();
        add_panel(&masked, x, 8.0, Color::WHITE).set_stencil(Stencil::default());
        add_panel(&masked, 0.0, 64.0, color);
    }
    assert_eq!(colors_at(&device, [4, 12, 20, 28, 36, 44]), [RED, WHITE, BLUE, WHITE, RED, WHITE]);
}

#[test]
fn a_large_emitter_keeps_the_same_survivors_in_order_for_any_number_of_threads() {
    let mut settings = ParticleSettings::default();
    settings.max_particles = 30_000;
    settings.rate = Some(0.0);
    settings.life = Spread::new(0.1, 0.1);
    settings.position.variance = vec2(50.0, 50.0);
    settings.start_size = Spread::new(50.0, 40.0);
    settings.end_size = Spread::new(-1.0, 0.0);
    let mut alone = EmitterSimulation::new(settings, 5);
    alone.emit(20_000);
    let mut shared = alone.clone();
    // A particle keeps its size, which tells it from the others.
    let sizes = |simulation: &EmitterSimulation| simulation.particles().iter().map(|it| it.size()).collect::<Vec<_>>();
    let born = sizes(&alone);

    let device = Device::builder().driver(DriverType::Null).threads(3).build().unwrap();
    let pool = device.scene_manager().thread_pool();
    for _ in 0..5 {
        alone.step();
        shared.step_on(&pool);
    }
    assert!(pool.has_started());
    let bits = |simulation: &EmitterSimulation| -> Vec<_> {
        simulation.particles().iter().map(|particle| particle.position().map(f32::to_bits)).collect()
    };
    assert!(bits(&alone) == bits(&shared));
    assert!((14_500..15_500).contains(&shared.particles().len()), "a quarter of the lifetimes are under 50 ms");
    let mut born = born.into_iter();
    assert!(sizes(&shared).into_iter().all(|size| born.any(|candidate| candidate == size)));
}
