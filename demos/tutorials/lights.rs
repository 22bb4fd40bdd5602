//! Point, spot and directional lights, highlights and fog. 1, 2 and 3 switch each kind of light off and on.

use std::f32::consts::TAU;

use marshlight::prelude::*;

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Lights").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let driver = device.video_driver();
    let scene = device.scene_manager();
    let input = device.input();
    build_the_court(&scene, &driver)?;

    // Fog covers the materials that ask for it. In the background's colour, it hides the edge of the world.
    let night = Color::rgb8(8, 10, 22);
    scene.set_fog(Fog::exp2(night, 0.011));

    // Ambient light reaches everything. A directional light has a direction but no position, like the moon's.
    scene.set_ambient_light(Color::rgb(0.08, 0.09, 0.14));
    let moonlight = scene.add_directional_light([0.5, -0.6, 0.6], Color::rgb(0.16, 0.2, 0.32));

    // A light cannot be seen itself, so each of these carries a glowing billboard.
    let wisps = scene.add_empty();
    let glow = Material::unlit().with_texture(&driver.texture("media/glow.png")?).with_type(MaterialType::Additive);
    let colors = [Color::rgb(1.0, 0.35, 0.12), Color::rgb(0.2, 1.0, 0.5), Color::rgb(0.3, 0.45, 1.0)];
    for (color, start) in colors.into_iter().zip([0.0, 0.33, 0.67]) {
        let light = wisps.add_light([0.0; 3], color, 6.0);
        // At distance d its strength is 1 / (x + y d + z d²). The square keeps each colour near its own light.
        light.edit_light_data(|data| data.attenuation = vec3(0.15, 0.0, 0.005));
        light.add_animator(FlyCircle::new([0.0, 5.0, 0.0], 17.0).with_lap_ms(11_000).with_start(start));
        let halo = light.add_billboard([9.0, 9.0]);
        halo.set_material(glow.clone());
        halo.set_tint(color);
    }

    // A spot light shines along its node's +Z, so it is aimed by turning the node.
    let spot = scene.add_spot_light([6.0, 42.0, -14.0], [0.0; 3], Color::rgb(1.0, 0.93, 0.75), 60.0);
    spot.edit_light_data(|data| (data.outer_cone, data.falloff) = (17.0, 30.0));
    spot.add_animator(Animator::from_fn(|spot, time_ms| {
        spot.point_at([((time_ms % 8000) as f32 / 8000.0 * TAU).sin() * 6.0, 0.0, 0.0]);
    }));

    let camera = scene.add_camera([0.0, 30.0, -58.0], [0.0, 3.0, 0.0]);
    camera.set_perspective(46.0);
    camera.add_animator(OrbitCamera::new().with_spin(4.0));

    let switches: [(Key, &SceneNode); 3] = [(Key::Digit1, &wisps), (Key::Digit2, &spot), (Key::Digit3, &moonlight)];
    while device.next_frame().await {
        // Hiding a node puts out its light, and those of its descendants.
        for (_, node) in switches.iter().filter(|switch| input.was_key_pressed(switch.0)) {
            node.set_visible(!node.is_visible());
        }
        driver.begin_scene(night)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: change the marble's shininess, from 1 to 128.
}

/// A paved floor, and a ring of columns around a polished ball.
fn build_the_court(scene: &SceneManager, driver: &VideoDriver) -> marshlight::Result<()> {
    let stone = Material::lit().with_texture(&driver.texture("media/flagstones.jpg")?).with_filter(Filter::Trilinear);
    let marble = Material::lit().with_texture(&driver.texture("media/marble.jpg")?).with_specular(Color::WHITE, 60.0);
    let stone = stone.with_fog(true);
    let marble = marble.with_fog(true);

    // Lighting is per pixel, so two triangles are enough for the floor.
    scene.add_mesh(&Mesh::plane([500.0, 500.0], [1, 1], [20.0, 20.0]).with_material(stone));
    let ball = scene.add_sphere(6.0);
    ball.set_position([0.0, 6.0, 0.0]);
    ball.set_material(marble.clone());

    let shaft = Mesh::cylinder(1.6, 15.0, 32).with_material(marble.clone());
    let slab = Mesh::cube(1.0).with_material(marble);
    for step in 0..8u8 {
        let (sin, cos) = ((f32::from(step) + 0.5) / 8.0 * TAU).sin_cos();
        let column = scene.add_mesh(&shaft);
        column.set_position(vec3(cos, 0.0, sin) * 26.0);
        for height in [0.5, 15.5] {
            let end = column.add_mesh(&slab);
            end.set_transform(Transform::new([0.0, height, 0.0], [0.0; 3], [4.4, 1.0, 4.4]));
        }
    }
    Ok(())
}
