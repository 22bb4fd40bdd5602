//! The built-in animators, and a camera to walk among them. W, A, S and D move; drag to look around.

use marshlight::prelude::*;

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Movement").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    let textured =
        |path: &str| driver.texture(path).map(|texture| Material::lit().with_texture(&texture).with_fog(true));

    let dusk = Color::rgb8(38, 44, 74);
    scene.set_fog(Fog::linear(dusk, 60.0, 190.0));
    scene.set_ambient_light(Color::rgb(0.35, 0.37, 0.5));
    scene.add_directional_light([0.6, -0.7, 0.6], Color::rgb(0.9, 0.8, 0.65));
    let ground = scene.add_mesh(&Mesh::plane([600.0, 600.0], [1, 1], [20.0, 20.0]));
    ground.set_material(textured("media/flagstones.jpg")?.with_filter(Filter::Trilinear));

    // A node runs its animators in order. One here sets the position and the other the rotation, so they combine.
    let globe = scene.add_sphere(4.0);
    globe.set_material(textured("media/earth.jpg")?);
    globe.add_animator(FlyCircle::new([0.0, 17.0, 0.0], 18.0).with_lap_ms(9000));
    globe.add_animator(Rotation::new([0.0, -60.0, 0.0]));

    let cargo = scene.add_cube(7.0);
    cargo.set_material(textured("media/crate.png")?);
    cargo.add_animator(
        FlyStraight::new([-24.0, 3.5, -10.0], [24.0, 3.5, -10.0], 5000).with_playback(Playback::PingPong),
    );

    // Five moons on one curve: each starts from another of its points.
    let mut points = [[-28.0, 4.0, 6.0], [-12.0, 26.0, 20.0], [14.0, 24.0, 16.0], [28.0, 5.0, 4.0], [0.0, 3.0, 22.0]];
    for _ in 0..points.len() {
        let moon = scene.add_sphere(2.0);
        moon.set_material(textured("media/moon.jpg")?);
        moon.add_animator(FollowSpline::new(points).with_speed(0.6));
        points.rotate_left(1);
    }

    // A flame is a flip book on a billboard, which always faces the camera.
    let pillar = scene.add_mesh(&Mesh::cylinder(2.5, 9.0, 32));
    pillar.set_material(textured("media/marble.jpg")?);
    let pages = (0..8).map(|page| driver.texture(format!("media/flame{page}.png"))).collect::<Result<Vec<_>, _>>()?;
    let flame = scene.add_billboard([8.0, 12.0]);
    flame.set_position([0.0, 14.0, 0.0]);
    flame.set_material(Material::unlit().with_type(MaterialType::Additive));
    flame.add_animator(TextureAnimation::new(pages, 70));
    flame.add_light([0.0; 3], Color::rgb(1.0, 0.55, 0.2), 11.0);

    let camera = scene.add_camera([0.0, 19.0, -52.0], [0.0, 10.0, 0.0]);
    camera.set_perspective(55.0);
    camera.add_animator(FpsCamera::new(30.0).with_level_movement(true));

    while device.next_frame().await {
        driver.begin_scene(dusk)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: `device.cursor().set_grabbed(true)` lets the mouse look around with no button held.
}
