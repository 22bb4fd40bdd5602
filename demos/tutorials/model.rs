//! A glTF file as a tree of nodes, handled part by part. Space works the door, and S changes the season.

use marshlight::Result;
use marshlight::prelude::*;

fn main() -> Result<()> {
    marshlight::launch(run(Device::builder().title("Model").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> Result<()> {
    let device = builder.build()?;
    let (driver, scene, input) = (device.video_driver(), device.scene_manager(), device.input());
    if device.has_window() && driver.is_software() {
        driver.set_multisampling(0); // With no GPU, smooth edges cost too much.
    }
    add_the_evening(&scene, &driver)?;

    // A model is a template. Each `add_model` makes an ordinary node for each of the file's, with the same name.
    let model = scene.model("media/windmill.glb")?;
    let mill = scene.add_model(&model);

    // A clip moves only the nodes that it has keys for. This one turns the sails, and leaves the rest to us.
    mill.play("turn")?;

    // The file's lights are nodes too. This one is the lantern's flame.
    let flicker = Keyframes::smooth([(0, 7.0), (170, 6.0), (300, 7.6), (520, 6.4), (700, 7.0)]);
    for lamp in mill.lights() {
        let burning = KeyframeAnimation::new().with_track(Property::LIGHT_INTENSITY, flicker.clone());
        lamp.add_animator(burning.with_playback(Playback::Loop));
    }

    let mut seasons = model.variant_names().iter().cycle();
    if let Some(season) = seasons.next() {
        set_season(&mill, season)?;
    }
    let mut is_open = true;
    swing_door(&mill, is_open)?;

    while device.next_frame().await {
        if input.was_key_pressed(Key::Space) {
            is_open = !is_open;
            swing_door(&mill, is_open)?;
        }
        if input.was_key_pressed(Key::S)
            && let Some(season) = seasons.next()
        {
            set_season(&mill, season)?;
        }
        driver.begin_scene(Color::BLACK)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: add a second mill in another season. The copies share their meshes and textures.
}

/// A part is found by its name, and turns about the origin that the artist gave it: here, the hinge.
fn swing_door(mill: &ModelNode, is_open: bool) -> Result<()> {
    if let Some(door) = mill.find_by_name("door") {
        // A node's `extras`, which Blender calls custom properties, are its user data.
        let degrees = if is_open { door.user_data().get_or("open_degrees", 90.0)? } else { 0.0 };
        door.remove_animators();
        door.add_animator(Action::rotate_to_3d(900, [0.0, degrees, 0.0]).eased(Ease::InOut(Curve::Sine)));
    }
    Ok(())
}

fn set_season(mill: &ModelNode, season: &str) -> Result<()> {
    // A variant is another set of materials in the same file.
    mill.set_variant(season)?;

    // The file has tulips, pumpkins and a snowman all at once. Each has an extra that names its season.
    for part in mill.descendants() {
        if let Some(own_season) = part.user_data().text("season") {
            part.set_visible(own_season == season);
        }
    }
    Ok(())
}

/// A sky, a low sun and a camera.
fn add_the_evening(scene: &SceneManager, driver: &VideoDriver) -> Result<()> {
    let (high, low) = (Color::rgb8(58, 78, 150), Color::rgb8(250, 184, 150));
    let sky = Image::from_fn(1, 256, |_, y| high.lerp(low, ((y as f32 - 120.0) / 60.0).clamp(0.0, 1.0)));
    scene.add_sky_dome(&driver.add_texture("evening", &sky)?);
    scene.set_ambient_light(Color::rgb(0.52, 0.55, 0.74));
    scene.add_directional_light([-0.8, -0.5, 0.45], Color::rgb(1.0, 0.86, 0.7)).set_casts_shadows(true);

    let camera = scene.add_camera([6.0, 7.5, -19.0], [0.0, 2.7, 0.0]);
    camera.set_perspective(37.0);
    camera.add_animator(OrbitCamera::new().with_distance_limits(9.0, 40.0));
    Ok(())
}
