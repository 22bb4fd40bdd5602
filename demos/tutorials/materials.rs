//! Physically based materials, lit by an environment that is also the sky. Drag to circle.

use marshlight::Result;
use marshlight::prelude::*;

fn main() -> Result<()> {
    marshlight::launch(run(Device::builder().title("Materials").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    if device.has_window() && driver.is_software() {
        driver.set_multisampling(0); // With no GPU, smooth edges cost too much.
    }

    // An environment is the light that comes from every direction. It is what a shiny surface shows.
    scene.set_environment(&driver.environment("media/lakeside.hdr")?)?;
    scene.add_environment_sky();
    // An environment casts no shadows, so a light shines from where the panorama has its sun.
    let sun = scene.add_directional_light([0.75, -0.36, 0.55], Color::rgb(1.0, 0.85, 0.66));
    sun.set_casts_shadows(true);

    // Two numbers describe most surfaces: whether it is a metal, and how rough it is.
    let gold = Material::pbr(1.0, 0.08).with_color(Color::rgb8(255, 214, 130));
    let chrome = Material::pbr(1.0, 0.0).with_color(Color::gray(0.95));
    let clay = Material::pbr(0.0, 0.9).with_color(Color::rgb8(70, 160, 150));

    // Layers give the rest. A clear coat is a second, smooth surface over the first.
    let car_paint = Material::pbr(0.6, 0.45).with_color(Color::rgb8(200, 16, 28)).with_pbr(|pbr| pbr.clearcoat = 1.0);
    // Sheen is the light that fibres catch at the outline.
    let velvet = Material::pbr(0.0, 1.0).with_color(Color::rgb8(64, 20, 110)).with_pbr(|pbr| {
        pbr.sheen_color = Color::rgb8(255, 170, 240);
        pbr.sheen_roughness = 0.45;
    });
    // Anisotropy stretches the highlights, as fine grooves do.
    let brushed = Material::pbr(1.0, 0.22).with_color(Color::rgb8(250, 180, 150)).with_pbr(|pbr| pbr.anisotropy = 0.8);
    // A film about as thick as a wave of light reflects a different colour at each angle.
    let beetle = Material::pbr(1.0, 0.15).with_color(Color::gray(0.72)).with_pbr(|pbr| {
        pbr.iridescence = 1.0;
        pbr.iridescence_ior = 1.6;
        pbr.iridescence_max_nm = 480.0;
    });
    // Light passes through glass, and is bent and tinted on its way through the thickness.
    let glass = Material::pbr(0.0, 0.0).with_pbr(|pbr| {
        pbr.transmission = 1.0;
        pbr.thickness = 0.7;
        pbr.attenuation_color = Color::rgb(0.85, 1.0, 0.97);
        pbr.attenuation_distance = 1.5;
    });

    add_shelf(&scene, 0.5, [("metal", gold), ("glass", glass), ("clearcoat", car_paint), ("roughness", chrome)])?;
    add_shelf(&scene, -2.8, [("matt", clay), ("anisotropy", brushed), ("iridescence", beetle), ("sheen", velvet)])?;

    // Glass shows best with something to see through it.
    if let Some(ball) = scene.find_by_name("glass") {
        let keepsake = ball.add_cube(0.75);
        keepsake.set_material(Material::pbr(0.0, 0.7).with_texture(&driver.texture("media/crate.png")?));
        keepsake.add_animator(Rotation::new([17.0, 32.0, 0.0]));
    }

    // Each value of a material is a property, which keyframes can animate.
    let roughness = Keyframes::eased(Ease::InOut(Curve::Sine), [(1200, 0.0), (4000, 0.6)]);
    let blurring = KeyframeAnimation::new().with_track(Property::PBR_ROUGHNESS, roughness);
    if let Some(ball) = scene.find_by_name("roughness") {
        ball.add_animator(blurring.with_playback(Playback::PingPong));
    }

    let camera = scene.add_camera([-1.8, 0.7, -12.0], [-0.22, -0.45, 0.0]);
    camera.set_perspective(41.0);
    camera.add_animator(OrbitCamera::new().with_distance_limits(5.0, 30.0));

    while device.next_frame().await {
        driver.begin_scene(Color::BLACK)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: frost the glass with a roughness of 0.3, or use `driver.neutral_environment()`.
}

/// A slab of stone with a row of named balls on top.
fn add_shelf(scene: &SceneManager, height: f32, samples: [(&str, Material); 4]) -> Result<()> {
    let shelf = scene.add_empty();
    shelf.set_position([0.0, height, 0.0]);

    // Irrlicht's materials can share the picture. They cost less, but take no light from the environment.
    let marble = scene.video_driver().texture("media/marble.jpg")?;
    let stone = Material::lit().with_texture(&marble).with_emissive(Color::rgb(0.17, 0.17, 0.26));
    let slab = shelf.add_mesh(&Mesh::cube(1.0).with_material(stone.with_color(Color::gray(0.3))));
    slab.set_transform(Transform::new([0.0, -0.28, 0.0], [0.0; 3], [10.0, 0.56, 1.6]));

    let sphere = Mesh::sphere(1.0, 48, 24);
    for ((name, material), x) in samples.into_iter().zip([-3.75, -1.25, 1.25, 3.75]) {
        let ball = shelf.add_mesh(&sphere);
        ball.set_name(name);
        ball.set_position([x, 1.0, 0.0]);
        ball.set_material(material);

        let plate = shelf.add_sprite_plane([1.0, 1.0]);
        plate.set_transform(Transform::new([x, -0.28, -0.82], [0.0; 3], [0.01; 3]));
        plate.add_label(name, &Font::default().with_size(32.0));
    }
    Ok(())
}
