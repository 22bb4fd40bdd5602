//! Hundreds of lights on one floor, under a moon with cascaded shadows. Drag to circle, and press B for the bloom.

use marshlight::Result;
use marshlight::prelude::*;

/// The wisps and the pillars are within this distance of the middle, along X and Z.
const COURT: f32 = 42.0;
const NIGHT: Color = Color::rgb8(24, 28, 62);
const COLORS: [Color; 5] = [
    Color::rgb(1.0, 0.55, 0.2),
    Color::rgb(1.0, 0.3, 0.55),
    Color::rgb(0.65, 0.4, 1.0),
    Color::rgb(0.25, 0.65, 1.0),
    Color::rgb(0.3, 1.0, 0.7),
];

fn main() -> Result<()> {
    marshlight::launch(run(Device::builder().title("Many lights").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> Result<()> {
    let device = builder.build()?;
    let (driver, scene, random) = (device.video_driver(), device.scene_manager(), device.randomizer());
    build_the_court(&scene, &driver)?;

    // A window with no GPU gets half of the wisps and no shadows, and starts with no bloom.
    let is_low_quality = device.has_window() && driver.is_software();
    if is_low_quality {
        driver.set_multisampling(0);
    }

    // A light cannot be seen itself, so each carries a bulb that is many times brighter than white.
    let glowing = Material::pbr(0.0, 1.0).with_color(Color::BLACK).with_emissive(Color::WHITE);
    let glowing = glowing.with_pbr(|pbr| pbr.emissive_strength = 40.0).with_casts_shadows(false);
    let bulb = Mesh::sphere(0.13, 10, 6).with_material(glowing);

    for color in COLORS.into_iter().cycle().take(if is_low_quality { 200 } else { 400 }) {
        let wisp = scene.add_light([0.0; 3], color, 1.0);
        wisp.edit_light_data(|light| {
            // Real light falls off with the square of the distance.
            light.attenuation = vec3(0.3, 0.0, 1.0);
            light.intensity = 5.0;
            // A pixel sums only the lights that reach it. With a range that is a few, however many there are.
            light.range = Some(4.2);
        });
        wisp.add_mesh(&bulb).set_tint(color);

        let center = [random.range(-COURT..COURT), random.range(0.7..1.8), random.range(-COURT..COURT)];
        let path = FlyCircle::new(center, random.range(1.0..4.0));
        wisp.add_animator(path.with_lap_ms(7000 + random.index(9000) as u64).with_start(random.fraction()));
    }

    // Cascades give the near part of the view a shadow map of its own, so shadows are sharp there and still reach far.
    let moon = scene.add_directional_light([0.8, -0.6, 0.15], Color::rgb(0.52, 0.58, 0.78));
    let shadows = Shadows::default().with_cascades(3).with_distance(90.0).with_resolution(1024);
    moon.edit_light_data(|light| light.shadows = (!is_low_quality).then_some(shadows));
    scene.set_ambient_light(Color::rgb(0.2, 0.22, 0.34));

    let camera = scene.add_camera([-6.0, 8.5, -39.0], [-2.5, 0.0, -18.0]);
    camera.set_perspective(50.0);
    camera.add_animator(OrbitCamera::new().with_spin(2.0).with_distance_limits(8.0, 60.0));

    // With high dynamic range the frame keeps light that is brighter than white, and bloom spreads it into a glow.
    let hdr = Hdr::default().with_bloom(Bloom::default().with_strength(0.2).with_radius(0.12));
    let mut has_bloom = !is_low_quality;
    while device.next_frame().await {
        has_bloom ^= device.input().was_key_pressed(Key::B);
        camera.set_hdr(has_bloom.then_some(hdr));
        driver.begin_scene(NIGHT)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: 2,000 wisps, or one white light in the middle with `set_casts_shadows(true)`.
}

/// A wet floor of two triangles, and rows of pillars.
fn build_the_court(scene: &SceneManager, driver: &VideoDriver) -> Result<()> {
    scene.set_fog(Fog::exp2(NIGHT, 0.016));
    let paving = Material::pbr(0.0, 0.35).with_texture(&driver.texture("media/flagstones.jpg")?);
    let marble = Material::pbr(0.0, 0.5).with_texture(&driver.texture("media/marble.jpg")?).with_fog(true);
    let paving = paving.with_filter(Filter::Trilinear).with_fog(true);
    scene.add_mesh(&Mesh::plane([400.0, 400.0], [1, 1], [50.0, 50.0]).with_material(paving));

    let shaft = Mesh::cylinder(0.55, 5.5, 16).with_material(marble.clone());
    let slab = Mesh::cube(1.0).with_material(marble);
    let places = [-1.0, -0.75, -0.5, -0.25, 0.0, 0.25, 0.5, 0.75, 1.0].map(|share| share * COURT);
    for x in places {
        for z in places {
            let pillar = scene.add_mesh(&shaft);
            pillar.set_position([x, 0.0, z]);
            for height in [0.2, 5.7] {
                pillar.add_mesh(&slab).set_transform(Transform::new([0.0, height, 0.0], [0.0; 3], [1.6, 0.4, 1.6]));
            }
        }
    }
    Ok(())
}
