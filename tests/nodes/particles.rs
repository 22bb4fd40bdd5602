//! Particle systems in 3D.

use crate::support::*;

/// Emits only in bursts: particles at rest, which live for a second.
fn bursts_only(shape: ShapeEmitter) -> ShapeEmitter {
    shape.with_rate(0.0, 0.0).with_speed(0.0, 0.0).with_life_ms(1000, 1000)
}

fn add_fountain(scene: &SceneManager) -> ParticleSystemNode {
    let emitter = ShapeEmitter::sphere([0.0; 3], 3.0).with_rate(100.0, 300.0).with_spread(40.0);
    let system = scene.add_particle_system(emitter.with_life_ms(300, 900).with_spin(-90.0, 90.0));
    system.add_affector(GravityAffector::new([0.0, -50.0, 0.0]));
    system.add_affector(FadeAffector::new(Color::BLACK, 200));
    system
}

#[derive(Clone)]
struct AffectEach<F>(F);

impl<F: FnMut(&mut [Particle]) + Clone + 'static> IParticleAffector for AffectEach<F> {
    fn affect(&mut self, particles: &mut [Particle], _: f32) {
        self.0(particles);
    }

    fn create_clone(&self) -> Box<dyn IParticleAffector> {
        Box::new(self.clone())
    }
}

/// Squares of these colours, 20 wide, at these points.
#[derive(Clone)]
struct ListedEmitter(Vec<([f32; 3], Color)>);

impl IParticleEmitter for ListedEmitter {
    fn rate(&mut self, _: &Randomizer) -> f32 {
        0.0
    }

    fn emit(&mut self, _: &Randomizer) -> Particle {
        let (position, color) = self.0.remove(0);
        let mut particle = Particle::new(position, [0.0; 3], 1000);
        (particle.color, particle.size) = (color, vec2(20.0, 20.0));
        particle
    }

    fn create_clone(&self) -> Box<dyn IParticleEmitter> {
        Box::new(self.clone())
    }
}

#[test]
fn the_result_is_the_same_at_any_frame_rate() {
    let run = |frame_ms: usize, units_a_ms: f32| {
        let (_device, scene) = null_device();
        let system = add_fountain(&scene);
        for time_ms in (0..2000).step_by(frame_ms).chain([2000]) {
            system.set_position([time_ms as f32 * units_a_ms, 0.0, 0.0]);
            animate_at(&scene, time_ms);
        }
        particles_of(&system)
    };
    let still = run(4, 0.0);
    let moving = run(4, 0.1);
    assert!(still.len() > 80);
    for frame_ms in [7, 33, 200] {
        assert_eq!(run(frame_ms, 0.0), still);
        let trail = run(frame_ms, 0.1);
        assert_eq!(trail.len(), moving.len());
        assert!(trail.iter().zip(&moving).all(|(a, b)| a.position.distance(b.position) < 1e-3));
    }
}

#[test]
fn a_system_keeps_its_rate_catches_up_250_ms_and_waits_while_paused() {
    let (_device, scene) = null_device();
    let system = scene.add_particle_system(ShapeEmitter::point().with_rate(100.0, 100.0));
    let count_at = |time_ms| {
        animate_at(&scene, time_ms);
        system.particle_count()
    };
    assert_eq!([100, 60_000, 50_000].map(count_at), [10, 34, 34]);
    system.set_paused(true);
    assert_eq!(count_at(55_000), 34);
    system.set_paused(false);
    assert_eq!(count_at(55_100), 44);
    system.set_max_particles(50);
    assert_eq!(count_at(55_300), 50);
    system.burst(usize::MAX);
    assert_eq!(system.particle_count(), 50);
}

#[test]
fn systems_differ_and_a_duplicate_goes_on_as_its_original() -> Result<()> {
    let (_device, scene) = null_device();
    let [first, second] = [(); 2].map(|()| add_fountain(&scene));
    animate_at(&scene, 200);
    let copy = first.duplicate()?;
    for time_ms in [200, 400] {
        animate_at(&scene, time_ms);
    }
    assert_eq!(particles_of(&copy), particles_of(&first));
    assert_ne!(particles_of(&second), particles_of(&first));
    Ok(())
}

#[test]
fn each_shape_is_filled_evenly() {
    let (_device, scene) = null_device();
    // Each measure runs evenly from 0 to 1 over its shape.
    type Measure = fn(Vec3) -> f32;
    let shapes: [(ShapeEmitter, Measure); 7] = [
        (ShapeEmitter::cuboid([1.0, 0.0, 0.0], [5.0, 1.0, 1.0]), |at| (at.x - 1.0) / 4.0),
        (ShapeEmitter::sphere([0.0, 9.0, 0.0], 2.0), |at| (at.distance(vec3(0.0, 9.0, 0.0)) / 2.0).powi(3)),
        (ShapeEmitter::ring([0.0; 3], 3.0, 2.0), |at| (at.x * at.x + at.z * at.z - 4.0) / 12.0 + at.y),
        (ShapeEmitter::cylinder([0.0; 3], [3.0, 0.0, 0.0], 2.0, 6.0), |at| (at.y * at.y + at.z * at.z) / 4.0),
        (ShapeEmitter::tube([0.0; 3], [1.0, 0.0, 0.0], 2.0, 6.0), |at| at.x / 6.0 + at.y.hypot(at.z) - 2.0),
        (ShapeEmitter::mesh(&Mesh::plane([2.0, 2.0], [1, 1], [1.0, 1.0])), |at| at.x.abs()),
        (ShapeEmitter::mesh(&Mesh::sphere(1.0, 32, 32)), |at| at.y.abs()),
    ];
    for (index, (shape, measure)) in shapes.into_iter().enumerate() {
        let system = scene.add_particle_system(shape);
        system.burst(2000);
        let mut measures: Vec<_> = particles_of(&system).iter().map(|particle| measure(particle.position)).collect();
        measures.sort_by(f32::total_cmp);
        assert!((0..2000).all(|rank| (measures[rank] - rank as f32 / 2000.0).abs() < 0.05), "shape {index}");
    }
}

#[test]
fn particles_leave_within_the_spread_or_along_normals() {
    let (_device, scene) = null_device();
    let cone = ShapeEmitter::point().with_direction([5.0, 0.0, 0.0]).with_spread(30.0).with_speed(2.0, 4.0);
    let [cone, cube] = [cone, ShapeEmitter::mesh(&Mesh::cube(2.0))].map(|emitter| {
        let system = scene.add_particle_system(emitter);
        system.burst(500);
        particles_of(&system)
    });
    let widest = cone.iter().map(|it| it.velocity.angle(Vec3::unit_x()).0.to_degrees()).fold(0.0, f32::max);
    assert!((29.0..30.01).contains(&widest), "{widest}");
    assert!(cone.iter().all(|it| (1.999..4.001).contains(&it.velocity.magnitude())));
    assert!(cube.iter().all(|it| (it.velocity.dot(it.position) - 30.0).abs() < 1e-3));
}

#[test]
fn each_affector_does_what_it_says() {
    fn half_way(affector: impl IParticleAffector) -> Particle {
        let (_device, scene) = null_device();
        let system = scene.add_particle_system(bursts_only(ShapeEmitter::sphere([10.0, 0.0, 0.0], 0.0)));
        system.add_affector(affector);
        system.burst(1);
        system.warm_up(500);
        particles_of(&system)[0]
    }
    let near = |actual: Vec3, expected: [f32; 3]| assert!(actual.distance(expected.into()) < 1e-3, "{actual:?}");
    near(half_way(GravityAffector::new([0.0, -10.0, 0.0])).velocity, [0.0, -5.0, 0.0]);
    near(half_way(GravityAffector::settling([8.0, 0.0, 0.0], 2000)).velocity, [2.0, 0.0, 0.0]);
    near(half_way(GravityAffector::settling([8.0, 0.0, 0.0], 0)).velocity, [8.0, 0.0, 0.0]);
    near(half_way(RotationAffector::new([5.0, 0.0, 0.0], [0.0, 0.0, 180.0])).position, [5.0, 5.0, 0.0]);
    near(half_way(AttractionAffector::new([0.0; 3], -4.0)).position, [12.0, 0.0, 0.0]);
    near(half_way(AttractionAffector::new([1.0; 3], 900.0).with_axes([true, false, true])).position, [1.0, 0.0, 1.0]);
    assert_eq!(half_way(ScaleAffector::new([4.0, -20.0])).size, vec2(7.0, 0.0));
    assert_eq!(half_way(FadeAffector::new(Color::BLACK, 625)).color.to_rgba8(), [204, 204, 204, 255]);
    assert_eq!(half_way(FadeAffector::new(Color::BLACK, 400)).color, Color::WHITE);
}

#[test]
fn an_affector_is_called_once_a_step_and_a_spent_burst_removes_itself() {
    let (_device, scene) = null_device();
    let system = scene.add_particle_system(bursts_only(ShapeEmitter::point()).with_life_ms(70, 70));
    let calls = Log::new();
    let log = calls.clone();
    system.add_affector(AffectEach(move |all: &mut [Particle]| log.push(all.len())));
    system.set_emitting(false);
    system.set_removes_itself(true);
    system.burst(5000);
    animate_at(&scene, 60);
    assert_eq!((calls.take(), system.parent().is_some()), (vec![5000; 3], true));
    animate_at(&scene, 80);
    assert!(system.drop());
}

#[test]
fn particles_are_drawn_where_their_space_puts_them() {
    for (space, seen_x, empty_x) in [(ParticleSpace::World, -20, 20), (ParticleSpace::Local, 20, -20)] {
        let (device, scene) = gl_device();
        let system =
            scene.add_particle_system(ListedEmitter(vec![([0.0; 3], Color::RED), ([f32::NAN; 3], Color::BLUE)]));
        system.set_particle_space(space);
        system.set_position([-20.0, 0.0, 0.0]);
        assert_eq!((color_at(&device, -20, 0), system.particle_bounds()), ([0; 3], None));
        system.burst(2);
        system.set_position([20.0, 0.0, 0.0]);
        assert_color(color_at(&device, seen_x + 8, 8), [255, 0, 0]);
        assert_color(color_at(&device, seen_x, 12), [0; 3]);
        assert_color(color_at(&device, empty_x, 0), [0; 3]);
        let bounds = system.particle_bounds().unwrap();
        assert!(bounds.center() == vec3(seen_x as f32, 0.0, 0.0) && (28.2..28.4).contains(&bounds.size().x));

        // The node is out of sight, and is not animated.
        system.set_paused(true);
        system.set_position([900.0, 0.0, 0.0]);
        screenshot(&device);
        assert_eq!(device.video_driver().frame_stats().draw_calls, usize::from(space == ParticleSpace::World));
    }
}

#[test]
fn blended_particles_face_the_camera_and_are_sorted_for_it() {
    let (device, scene) = gl_device();
    let system = scene.add_particle_system(ListedEmitter(vec![([0.0; 3], Color::RED), ([0.0, 0.0, 9.0], Color::BLUE)]));
    system.set_material(Material::unlit().with_type(MaterialType::VertexAlpha));
    system.burst(2);
    assert_color(color_at(&device, 0, 0), [255, 0, 0]);
    scene.active_camera().unwrap().set_position([0.0, 0.0, 100.0]);
    assert_color(color_at(&device, 0, 0), [0, 0, 255]);
}

#[test]
fn a_system_is_one_draw_with_no_shadow_and_no_new_gpu_objects() -> Result<()> {
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let system = add_fountain(&scene);
    scene.add_directional_light([0.0, -1.0, 1.0], Color::WHITE).set_casts_shadows(true);
    scene.add_cube(1.0).edit_materials(|all| all[0].casts_shadows = false);
    system.set_max_particles(60);
    system.warm_up(1000);
    draw_frame_at(&device, 0)?;
    let resources = driver.gpu_resources();
    for frame in 1..20 {
        draw_frame_at(&device, frame * 16)?;
        assert_eq!((driver.frame_stats().draw_calls, driver.gpu_resources()), (2, resources));
    }
    system.remove();
    assert!(system.drop());
    assert_eq!(driver.gpu_resources().geometries, 1, "only the cube's is left");
    Ok(())
}
