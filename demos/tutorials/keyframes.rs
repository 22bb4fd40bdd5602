//! Keyframes on any property: one animation moves a crate, scrolls a belt, flashes a lamp and zooms the camera.
//! The up and down arrows change its speed.

use marshlight::prelude::*;

const BELT_TOP: f32 = 2.0;

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Keyframes").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let driver = device.video_driver();
    let scene = device.scene_manager();
    let input = device.input();
    let machine = build_the_machine(&scene, &driver)?;
    let camera = scene.add_camera([12.0, 24.0, -54.0], [1.5, 9.0, 0.0]);

    // A key is a time in milliseconds and a value. Each key says how the value gets to the next one.
    let height = Keyframes::new([
        Keyframe::eased(0, 30.0, Ease::Out(Curve::Bounce)),
        Keyframe::step(900, BELT_TOP),
        Keyframe::eased(1800, BELT_TOP, Ease::Out(Curve::Quadratic)),
        Keyframe::eased(2250, 13.0, Ease::In(Curve::Quadratic)),
        Keyframe::step(2700, BELT_TOP),
    ]);
    // The crate and the belt's texture keep pace, because their keys are at the same times.
    let travel = Keyframes::linear([(900, -18.0), (3900, 18.0)]);
    let scroll = Keyframes::linear([(900, 0.0), (3900, -3.0)]);
    let somersault = Keyframes::eased(Ease::InOut(Curve::Sine), [(1800, 0.0), (2700, -360.0)]);
    // Smooth keys get their tangents from their neighbours, so the value turns no sharp corner.
    let normal = vec3(1.0, 1.0, 1.0);
    let squashed = vec3(1.3, 0.6, 1.3);
    let squash = Keyframes::smooth([(1500, normal), (1750, squashed), (1900, normal), (2050, normal)]);
    let fade = Keyframes::linear([(0, 0.0), (150, 1.0), (3600, 1.0), (3900, 0.0)]);
    let dim = Color::gray(0.1);
    let flash = Keyframes::linear([(1700, dim), (1900, Color::rgb(1.0, 0.6, 0.15)), (3200, dim)]);
    let zoom = Keyframes::smooth([(0, 50.0), (2250, 43.0), (4200, 50.0)]);

    // A track is a property and its keys. It finds its node by name below the machine, or is given any node.
    let animation = KeyframeAnimation::new()
        .with_track_on("cargo", Property::POSITION.x(), travel)
        .with_track_on("cargo", Property::POSITION.y(), height)
        .with_track_on("cargo", Property::SCALE, squash)
        .with_track_on("cargo/crate", Property::ROTATION.z(), somersault)
        .with_track_on("cargo/crate", Property::OPACITY, fade)
        .with_track_on("belt", Property::TEXTURE_OFFSET.x(), scroll)
        .with_track_on("lamp", Property::LIGHT_COLOR, flash.clone())
        .with_track_on("lamp/bulb", Property::MATERIAL_EMISSIVE, flash)
        .with_track_on(&camera, Property::CAMERA_FOV, zoom)
        .with_playback(Playback::Loop);

    // An event fires once each time that playback crosses it, at any frame rate. This one repaints the next crate.
    let paints = [Color::rgb(0.6, 0.8, 1.0), Color::rgb(0.6, 1.0, 0.6), Color::WHITE];
    let mut next_paint = paints.into_iter().cycle();
    let animator = Animator::new(animation.with_event(3900, move |machine| {
        if let Some(wooden_crate) = machine.find_by_name("crate")
            && let Some(paint) = next_paint.next()
        {
            wooden_crate.set_tint(paint);
        }
    }));
    machine.add_animator(&animator);

    let mut speed: f32 = 1.0;
    while device.next_frame().await {
        for (key, change) in [(Key::Up, 0.25), (Key::Down, -0.25)] {
            if input.was_key_pressed(key) {
                speed = (speed + change).max(0.0);
                animator.with_mut(|animation: &mut KeyframeAnimation| animation.set_speed(speed))?;
            }
        }
        driver.begin_scene(Color::rgb8(24, 28, 42))?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: play it with `Playback::PingPong`, or add a track for the lamp's `Property::LIGHT_RADIUS`.
}

/// A conveyor belt with a crate on it, and a lamp on a post behind it.
fn build_the_machine(scene: &SceneManager, driver: &VideoDriver) -> marshlight::Result<SceneNode> {
    scene.set_ambient_light(Color::gray(0.3));
    scene.add_directional_light([0.4, -1.0, 0.6], Color::gray(0.6));
    let steel = Material::lit().with_color(Color::rgb(0.3, 0.34, 0.42));
    let stone = Material::lit().with_texture(&driver.texture("media/flagstones.jpg")?).with_filter(Filter::Trilinear);
    let machine = scene.add_empty();

    let frame = machine.add_cube(1.0);
    frame.set_transform(Transform::new([0.0, 0.4, 0.0], [0.0; 3], [50.0, 3.0, 14.0]));
    frame.set_material(steel.clone());
    let belt = machine.add_mesh(&Mesh::plane([48.0, 12.0], [1, 1], [4.0, 1.0]).with_material(stone));
    belt.set_name("belt");
    belt.set_position([0.0, BELT_TOP, 0.0]);

    // The cargo's origin is under the crate, so that a squashed crate stays on the belt.
    let cargo = machine.add_empty();
    cargo.set_name("cargo");
    let wooden_crate = cargo.add_cube(7.0);
    wooden_crate.set_name("crate");
    wooden_crate.set_position([0.0, 3.5, 0.0]);
    wooden_crate.set_texture(&driver.texture("media/crate.png")?);

    let post = machine.add_mesh(&Mesh::cylinder(0.5, 14.0, 16).with_material(steel.clone()));
    post.set_position([10.0, 0.0, 8.0]);
    let lamp = machine.add_light([10.0, 15.0, 8.0], Color::BLACK, 14.0);
    lamp.set_name("lamp");
    let bulb = lamp.add_sphere(2.0);
    bulb.set_name("bulb");
    bulb.set_material(steel);
    Ok(machine)
}
