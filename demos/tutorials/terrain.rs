//! A valley from a height map, with a sky, a lake and fog. F takes over the flight, with the mouse and W, A, S and D;
//! L shows the levels of detail.

use marshlight::prelude::*;

/// The height map's 0 to 255 are stretched by this, and its pixels are this far apart.
const SCALE: Vec3 = vec3(8.0, 1.7, 8.0);
const LAKE_LEVEL: f32 = 0.16 * 255.0 * SCALE.y;

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Terrain").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let driver = device.video_driver();
    let scene = device.scene_manager();
    let input = device.input();

    // The fog has the colour of the sky's horizon, so that far mountains fade into it.
    let haze = Color::rgb8(201, 214, 226);
    scene.add_sky_dome(&driver.texture("media/sky.jpg")?);
    scene.set_fog(Fog::exp2(haze, 0.00048));
    scene.set_ambient_light(Color::rgb(0.36, 0.41, 0.52));
    scene.add_directional_light([0.7, -0.5, -0.35], Color::rgb(1.0, 0.88, 0.68));

    // The colour map covers the terrain once. The detail map, repeated, gives it grain from close by.
    let terrain = scene.add_terrain(&HeightMap::load(&device.file_system(), "media/valley_heights.png")?);
    terrain.set_transform(Transform::new([-128.0 * SCALE.x, 0.0, -128.0 * SCALE.z], [0.0; 3], SCALE));
    terrain.set_texture_repeats(1.0, 40.0);
    let colors = driver.texture("media/valley.jpg")?;
    let detail = driver.texture("media/valley_detail.png")?;
    let ground = Material::lit().with_texture(&colors).with_second_texture(&detail);
    terrain.set_material(ground.with_type(MaterialType::DetailMap).with_fog(true));

    add_lake(&scene, &driver)?;
    add_beacon(&scene, &terrain)?;

    let camera = scene.add_camera([0.0; 3], [0.0, LAKE_LEVEL + 50.0, 0.0]);
    camera.set_perspective(55.0);
    let tour = Animator::new(FlyCircle::new([0.0, LAKE_LEVEL + 60.0, 0.0], 470.0).with_lap_ms(80_000).with_start(0.8));
    camera.add_animator(&tour);
    // Animators run in order, so this one has the last word: it keeps the camera out of the ground.
    let land = terrain.grab();
    let stay_up = Animator::from_fn(move |camera, _| {
        let Vec3 { x, y, z } = camera.position();
        camera.set_position([x, y.max(land.height_at(x, z).unwrap_or(0.0).max(LAKE_LEVEL) + 15.0), z]);
    });
    camera.add_animator(&stay_up);

    while device.next_frame().await {
        if input.was_key_pressed(Key::F) {
            camera.remove_animators();
            camera.add_animator(FpsCamera::new(200.0));
            camera.add_animator(&stay_up);
        }
        if input.was_key_pressed(Key::L) {
            terrain.edit_materials(|materials| materials[0].wireframe ^= true);
        }
        driver.begin_scene(haze)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: terrain.set_detail(1.5), and press L.
}

/// Water that lets its bed show through, and mirrors the sky more or less as the waves tilt it.
fn add_lake(scene: &SceneManager, driver: &VideoDriver) -> marshlight::Result<()> {
    // A sphere map is a picture of a mirror ball: its rim is what a surface shows at a grazing angle.
    let mirror_ball = Image::from_fn(128, 128, |x, y| {
        let from_middle = vec2(x as f32 - 63.5, y as f32 - 63.5).magnitude() / 64.0;
        Color::rgb8(18, 72, 96).lerp(Color::rgb8(160, 198, 228), from_middle.min(1.0).powi(24))
    });
    let water = Material::unlit()
        .with_second_texture(&driver.add_texture("mirror ball", &mirror_ball)?)
        .with_type(MaterialType::TransparentReflection)
        .with_color(Color::WHITE.with_alpha(0.8));
    let surface = Mesh::plane([1100.0, 1100.0], [128, 128], [1.0, 1.0]).with_material(water.with_fog(true));
    scene.add_water_surface(&surface, Waves::new(0.3, 700.0, 7.0)).set_position([0.0, LAKE_LEVEL, 0.0]);
    Ok(())
}

/// A shaft of light that stands on the island, under a sign.
fn add_beacon(scene: &SceneManager, terrain: &TerrainNode) -> marshlight::Result<()> {
    let x = 48.0;
    let z = -104.0;
    let beacon = scene.add_volume_light();
    beacon.set_position([x, terrain.height_at(x, z).unwrap_or(0.0) - 2.0, z]);
    beacon.set_scale([12.0, 50.0, 12.0]);
    beacon.edit_shaft(|shaft| {
        shaft.slices = [10, 10];
        shaft.foot_color = Color::rgb(0.36, 0.3, 0.18);
        shaft.source_distance = 0.8;
    });
    let sign = scene.add_billboard_text("Wisp Island", &Font::default(), 15.0);
    sign.set_position([0.0, 0.92, 0.0]);
    beacon.add_child(&sign)
}
