//! Particles, shadows, a normal map and water, in a ruin at dusk. Space throws sparks; drag to look around.

use std::f32::consts::TAU;

use marshlight::Result;
use marshlight::prelude::*;
use marshlight::video::BlendFactor;

const HAZE: Color = Color::rgb(0.62, 0.36, 0.3);
const POOL: Vec3 = vec3(2.2, 0.0, -3.8);
const POOL_SIZE: Vec2 = vec2(3.6, 2.0);

fn main() -> Result<()> {
    marshlight::launch(run(Device::builder().title("Effects").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> Result<()> {
    let device = builder.build()?;
    let driver = device.video_driver();
    let scene = device.scene_manager();
    let input = device.input();
    build_the_ruin(&scene, &driver)?;
    fill_the_pool(&scene, &driver)?;
    let sparks = light_the_fire(&scene, &driver)?;

    // Every opaque surface casts a shadow onto every lit one. A shorter distance makes shadows sharper.
    let sun = scene.add_directional_light([0.8, -0.36, -0.5], Color::rgb(1.3, 0.8, 0.45));
    sun.set_casts_shadows(true);
    sun.edit_light_data(|data| data.shadows = data.shadows.map(|shadows| shadows.with_distance(30.0)));
    scene.set_ambient_light(Color::rgb(0.2, 0.2, 0.32));
    scene.set_fog(Fog::linear(HAZE, 14.0, 70.0));

    // The warden's walk covers 1.3 units a second, so at that speed round the circle its feet do not slide.
    let warden = scene.add_animated_mesh(&scene.mesh("media/warden.glb")?);
    warden.play("walk")?;
    warden.add_animator(Animator::from_fn(|warden, time_ms| {
        const LAP_MS: u64 = 10_000;
        let radius = 1.3 * LAP_MS as f32 / 1000.0 / TAU;
        let turn = (time_ms % LAP_MS) as f32 / LAP_MS as f32;
        let (sin, cos) = (turn * TAU).sin_cos();
        warden.set_position(vec3(-cos, 0.0, -sin) * radius);
        warden.set_rotation([0.0, 180.0 - turn * 360.0, 0.0]);
    }));

    let camera = scene.add_camera([3.2, 3.0, -9.8], [0.0, 1.15, 0.0]);
    camera.set_perspective(46.0);
    camera.set_near_and_far(0.2, 400.0);
    camera.add_animator(OrbitCamera::new().with_spin(2.0).with_distance_limits(4.0, 30.0));

    while device.next_frame().await {
        if input.was_key_pressed(Key::Space) {
            sparks.burst(300);
        }
        driver.begin_scene(HAZE)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: make the sparks a child of the warden, and see them stay behind.
}

/// Three particle systems and a light. Returns the sparks.
fn light_the_fire(scene: &SceneManager, driver: &VideoDriver) -> Result<ParticleSystemNode> {
    let hearth = vec3(0.0, 0.85, 0.0);
    let puff = driver.add_texture("puff", &puff())?;
    let glow = Material::unlit().with_texture(&driver.texture("media/glow.png")?).with_type(MaterialType::Additive);

    // An emitter spawns particles, and affectors change them as they live.
    let flames = scene.add_particle_system(
        ShapeEmitter::ring(hearth, 0.18, 0.36)
            .with_rate(110.0, 130.0)
            .with_speed(0.4, 0.9)
            .with_life_ms(500, 1000)
            .with_size([0.6, 0.8], [0.9, 1.2])
            .with_color(Color::rgb(0.9, 0.25, 0.03), Color::rgb(0.9, 0.5, 0.1)),
    );
    flames.add_affector(GravityAffector::new([0.3, 2.2, 0.0]));
    flames.add_affector(AttractionAffector::new(hearth, 0.5).with_axes([true, false, true]));
    flames.add_affector(ScaleAffector::new([-0.55, -0.5]));
    flames.add_affector(FadeAffector::new(Color::rgb(0.1, 0.0, 0.0), 600));
    flames.set_material(glow.clone());

    // Smoke darkens, so it is blended by its texture's alpha and its own, and the engine sorts it.
    let smoke = scene.add_particle_system(
        ShapeEmitter::sphere(hearth + vec3(0.05, 1.3, 0.0), 0.15)
            .with_rate(12.0, 16.0)
            .with_speed(0.8, 1.1)
            .with_spread(14.0)
            .with_life_ms(3500, 5000)
            .with_size([0.3, 0.3], [0.5, 0.5])
            .with_angle(0.0, 360.0)
            .with_spin(-30.0, 30.0)
            .with_color(Color::rgba(0.13, 0.1, 0.11, 0.45), Color::rgba(0.26, 0.2, 0.19, 0.45)),
    );
    smoke.add_affector(GravityAffector::settling([0.7, 0.6, 0.1], 3000));
    smoke.add_affector(ScaleAffector::new([2.4, 2.4]));
    smoke.add_affector(FadeAffector::new(Color::rgba(0.45, 0.36, 0.4, 0.0), 3500));
    let by_alpha = BlendFunc::new(BlendFactor::SourceAlpha, BlendFactor::OneMinusSourceAlpha);
    smoke.set_material(Material::unlit().with_texture(&puff).with_type(MaterialType::Blend(by_alpha)));

    let sparks = scene.add_particle_system(
        ShapeEmitter::sphere(hearth, 0.3)
            .with_rate(14.0, 24.0)
            .with_speed(1.2, 3.0)
            .with_spread(28.0)
            .with_life_ms(1000, 2400)
            .with_size([0.08, 0.08], [0.16, 0.16])
            .with_color(Color::rgb(1.0, 0.5, 0.1), Color::rgb(1.0, 0.9, 0.5)),
    );
    sparks.add_affector(GravityAffector::new([0.2, -0.8, 0.0]));
    sparks.add_affector(RotationAffector::new(hearth, [0.0, 70.0, 0.0]));
    sparks.add_affector(FadeAffector::new(Color::BLACK, 800));
    sparks.set_material(glow);
    for system in [&flames, &smoke, &sparks] {
        system.warm_up(5000);
    }

    // Three waves of unlike lengths never seem to repeat.
    let light = scene.add_light(hearth + vec3(0.0, 0.7, 0.0), Color::BLACK, 1.0);
    light.edit_light_data(|data| data.attenuation = vec3(1.0, 0.0, 0.14));
    light.add_animator(Animator::from_fn(|node, time_ms| {
        let flicker: f32 = [130, 310, 730].iter().map(|&period_ms| wave(time_ms, period_ms, 0.0)).sum();
        if let Some(light) = node.downcast::<Light>() {
            light.set_color(Color::rgb(1.3, 0.42, 0.0) * (1.0 + 0.08 * flicker));
        }
    }));
    Ok(sparks)
}

fn wave(time_ms: u64, period_ms: u64, turns: f32) -> f32 {
    (((time_ms % period_ms) as f32 / period_ms as f32 + turns) * TAU).sin()
}

/// A soft white blot with a lumpy edge.
fn puff() -> Image {
    Image::from_fn(64, 64, |x, y| {
        let from_middle = vec2(x as f32 - 31.5, y as f32 - 31.5) / 32.0;
        let lumps = 0.75 + 0.25 * (from_middle.x * 7.0 + (from_middle.y * 5.0).sin() * 2.0).sin();
        Color::WHITE.with_alpha((1.0 - from_middle.magnitude2()).max(0.0).powi(2) * lumps)
    })
}

fn fill_the_pool(scene: &SceneManager, driver: &VideoDriver) -> Result<()> {
    // A sphere map stands in for the sky that it mirrors. Its top row is what is seen at a glancing angle.
    let mirrored =
        Image::from_fn(1, 256, |_, y| sky_color(0.04 + y as f32 / 150.0).lerp(Color::rgb(0.0, 0.2, 0.26), 0.25));
    let water = Material::unlit().with_texture(&driver.add_texture("mirrored", &mirrored)?);
    let pool = scene.add_water_surface(&Mesh::plane(POOL_SIZE, [64, 40], [1.0, 1.0]), Waves::new(0.008, 450.0, 0.085));
    pool.set_material(water.with_wrap(Wrap::Clamp).with_type(MaterialType::SphereMap));
    pool.set_position(POOL + vec3(0.0, 0.1, 0.0));
    Ok(())
}

/// The sky's colour, from the horizon at 0 to overhead at 1.
fn sky_color(height: f32) -> Color {
    let low = HAZE.lerp(Color::rgb(0.95, 0.56, 0.3), (height * 25.0).clamp(0.0, 1.0));
    low.lerp(Color::rgb(0.1, 0.12, 0.32), ((height - 0.03) * 4.0).clamp(0.0, 1.0).sqrt())
}

/// The sky, the floor, some columns, the brazier and the pool's kerb.
fn build_the_ruin(scene: &SceneManager, driver: &VideoDriver) -> Result<()> {
    let dusk = Image::from_fn(1, 512, |_, y| sky_color(1.0 - y as f32 / 256.0));
    scene.add_sky_dome(&driver.add_texture("dusk", &dusk)?);

    // The image's brightness serves as a height map, from which the normal map is computed.
    let picture = Image::load(&scene.file_system(), "media/flagstones.jpg")?;
    let stone = Material::lit()
        .with_texture(&driver.add_texture("flagstones", &picture)?)
        .with_normal_map(&driver.add_texture("flagstone normals", &picture.to_normal_map(6.0))?);
    scene.add_mesh(
        &Mesh::plane([300.0, 300.0], [1, 1], [60.0, 60.0])
            .with_material(stone.with_filter(Filter::Trilinear).with_fog(true)),
    );

    let marble = Material::lit().with_texture(&driver.texture("media/marble.jpg")?).with_fog(true);
    let drum = Mesh::cylinder(0.5, 1.0, 24).with_material(marble.clone());
    let block = Mesh::cube(1.0).with_material(marble);
    let place = |mesh, position: Vec3, size: [f32; 3]| {
        scene.add_mesh(mesh).set_transform(Transform::new(position, [0.0; 3], size));
    };
    for (step, height) in (0u8..).zip([1.1, 3.8, 3.8, 2.0, 3.8, 3.8, 2.7]) {
        let (sin, cos) = (f32::from(step) * 0.56).sin_cos();
        let foot = vec3(cos, 0.0, sin) * 5.6;
        place(&block, foot + vec3(0.0, 0.12, 0.0), [1.0, 0.24, 1.0]);
        place(&drum, foot, [0.66, height, 0.66]);
        if height > 3.0 {
            place(&block, foot + vec3(0.0, height + 0.12, 0.0), [1.0, 0.24, 1.0]);
        }
    }
    for (y, width, height) in [(0.0, 1.0, 0.12), (0.12, 0.45, 0.45), (0.57, 1.15, 0.2)] {
        place(&drum, vec3(0.0, y, 0.0), [width, height, width]);
    }
    for side in [-0.5, 0.5] {
        place(&block, POOL + vec3(0.0, 0.1, side * POOL_SIZE.y), [POOL_SIZE.x + 0.26, 0.2, 0.26]);
        place(&block, POOL + vec3(side * POOL_SIZE.x, 0.1, 0.0), [0.26, 0.2, POOL_SIZE.y - 0.26]);
    }
    Ok(())
}
