//! Work that is shared among threads gives the same bits for any number of them, and a small scene starts none.

use marshlight::video::{Capabilities, Skinning};

use crate::support::*;

/// Runs `work` with one thread and with three, and checks that the second did use its threads.
#[track_caller]
fn assert_same_on_threads<T: PartialEq>(
    builder: impl Fn() -> DeviceBuilder,
    work: impl Fn(&Device, &SceneManager) -> T,
) {
    let [alone, shared] = [1, 3].map(|threads| {
        let device = builder().threads(threads).build().unwrap();
        let scene = device.scene_manager();
        device.timer().stop();
        let result = work(&device, &scene);
        assert_eq!(scene.thread_pool().has_started(), threads > 1);
        result
    });
    assert!(alone == shared);
}

fn null() -> DeviceBuilder {
    Device::builder().driver(DriverType::Null)
}

#[test]
fn transforms_of_trees_in_any_order_in_memory() {
    assert_same_on_threads(null, |device, scene| {
        let random = Randomizer::new(1);
        let mut nodes = vec![scene.add_empty()];
        for index in 1..22_000 {
            // Breadth first, depth first, and now and then anywhere.
            let parent = match index {
                _ if index % 300 == 7 => random.index(index),
                _ if index % 5 == 0 => index - 1,
                _ => index / 30,
            };
            nodes.push(nodes[parent].add_empty());
            nodes[index].set_transform(Transform::new(random.direction(), random.direction() * 90.0, [1.0; 3]));
        }
        nodes[21_000].add_child(&nodes[9000]).unwrap();
        nodes[15_000].set_skew([10.0, 0.0]);
        draw_frame_at(device, 0).unwrap();
        nodes[0].set_orientation(Quat::from_angle_y(Deg(30.0)));
        draw_frame_at(device, 0).unwrap();
        assert_eq!(scene.stats().transforms_updated, nodes.len());
        nodes.iter().map(SceneNode::absolute_transform).collect::<Vec<_>>()
    });
}

#[test]
fn culling() {
    assert_same_on_threads(null, |device, scene| {
        let mesh = Mesh::cube(1.0);
        let hidden = scene.add_empty();
        hidden.set_visible(false);
        // Only the number of slots decides whether culling uses the threads.
        for index in 0..270_000 {
            if index % 1000 == 0 {
                scene.add_mesh(&mesh).set_position([index as f32 / 500.0, 0.0, 0.0]);
            } else {
                hidden.add_empty();
            }
        }
        scene.add_camera([400.0, 0.0, -10.0], [400.0, 0.0, 0.0]).set_orthographic(100.0);
        scene.active_camera().unwrap().set_aspect_ratio(1.0);
        draw_frame_at(device, 0).unwrap();
        assert_eq!(device.video_driver().frame_stats().triangles, 51 * 12);
    });
}

/// Is not parallel, and needs all the particles at once.
#[derive(Clone)]
struct Numbering;

impl IParticleAffector for Numbering {
    fn affect(&mut self, particles: &mut [Particle], _: f32) {
        for (index, particle) in particles.iter_mut().enumerate() {
            particle.angle = index as f32;
        }
    }

    fn create_clone(&self) -> Box<dyn IParticleAffector> {
        Box::new(self.clone())
    }
}

#[test]
fn particles_that_die_in_any_order() {
    assert_same_on_threads(
        || headless().size(32, 32),
        |device, scene| {
            scene.add_camera([0.0, 0.0, -20.0], [0.0; 3]);
            let emitter = ShapeEmitter::sphere([0.0; 3], 9.0).with_rate(200_000.0, 200_000.0).with_life_ms(30, 300);
            let system = scene.add_particle_system(emitter);
            system.set_max_particles(20_000);
            system.add_affector(FadeAffector::new(Color::RED, 300));
            system.add_affector(Numbering);
            system.add_affector(GravityAffector::new([0.0, -9.0, 0.0]));
            system.warm_up(200);
            let particles = particles_of(&system);
            assert!(particles.len() > 16_384 && particles.is_sorted_by(|a, b| a.age_ms() >= b.age_ms()));
            assert!(
                particles
                    .iter()
                    .zip(0u16..)
                    .all(|(it, index)| it.age_ms() < it.life_ms && it.angle == f32::from(index))
            );
            (particles, screenshot(device).rgba().to_vec())
        },
    );
}

#[test]
fn skinning_on_the_processor() {
    let builder = || Device::builder().headless(true).size(64, 64).capabilities(Capabilities::SOFTWARE);
    assert_same_on_threads(builder, |device, scene| {
        device.video_driver().set_skinning(Skinning::Processor);
        let mesh = scene.mesh(media("warden.glb")).unwrap();
        let size = mesh.bounds().size().magnitude();
        scene.set_ambient_light(Color::WHITE);
        scene.add_camera([0.0, 0.0, -4.0 * size], [0.0; 3]);
        let mut skinned_vertices = 0;
        while skinned_vertices < 10_000 {
            let node = scene.add_animated_mesh(&mesh);
            node.set_position(vec3(skinned_vertices as f32 / 5000.0 - 1.0, 0.0, 0.0) * size);
            node.set_frame(skinned_vertices as f32 / 1000.0);
            draw_frame_at(device, 0).unwrap();
            skinned_vertices = device.video_driver().frame_stats().skinned_vertices;
        }
        screenshot(device).rgba().to_vec()
    });
}

#[test]
fn a_small_scene_starts_no_thread() -> Result<()> {
    let device = headless().size(32, 32).threads(4).build()?;
    let scene = device.scene_manager();
    scene.add_camera([0.0, 0.0, -20.0], [0.0; 3]);
    for _ in 0..500 {
        scene.add_cube(1.0).add_animator(Rotation::new([10.0; 3]));
    }
    scene.add_particle_system(ShapeEmitter::point()).burst(1000);
    skinned_flag::add_flag(&scene);
    for time_ms in [0, 50] {
        draw_frame_at(&device, time_ms)?;
    }
    assert!(!scene.thread_pool().has_started());
    Ok(())
}
