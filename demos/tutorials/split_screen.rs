//! Several cameras: a view for each of two runners, and a map.

use marshlight::Result;
use marshlight::prelude::*;

fn main() -> Result<()> {
    marshlight::launch(run(Device::builder().title("Split screen").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    scene.add_octree(&scene.mesh("media/ruins.glb")?);
    scene.add_directional_light([-0.9, -0.5, 0.6], Color::rgb(0.9, 0.7, 0.5));
    scene.set_ambient_light(Color::rgb(0.4, 0.42, 0.55));
    let mesh = scene.mesh("media/warden.glb")?;

    // Each runner and its camera are children of a pivot in the middle of the pool.
    let add_runner = |clip, radius: f32, degrees_a_second: f32, start: f32| -> marshlight::Result<_> {
        let pivot = scene.add_empty();
        let runner = scene.add_animated_mesh(&mesh);
        pivot.set_transform(Transform::new([0.0, 0.0, -4.0], [0.0, start, 0.0], [1.0; 3]));
        pivot.add_animator(Rotation::new([0.0, degrees_a_second, 0.0]));
        runner.set_position([-radius, 0.0, 0.0]);
        let camera = scene.add_camera([-radius - 0.6, 1.8, 3.0], [0.0; 3]);
        camera.set_perspective(45.0);
        camera.set_near_and_far(0.1, 100.0);
        pivot.add_child(&runner)?;
        pivot.add_child(&camera)?;
        runner.play(clip)?;
        Ok((runner, camera))
    };
    let runners = [add_runner("run", 5.3, 39.0, -110.0)?, add_runner("walk", 4.2, 17.7, 190.0)?];
    let map = scene.add_camera([0.0, 30.0, -4.0], [0.0, 0.0, -4.0]);
    map.set_up_vector([0.0, 0.0, 1.0]);
    map.set_orthographic(15.0);

    while device.next_frame().await {
        driver.begin_scene(Color::rgb8(92, 84, 128))?;
        scene.animate()?;
        let (width, height) = driver.screen_size();
        for ((runner, camera), half) in runners.iter().zip(0..) {
            camera.set_target(runner.absolute_position() + Vec3::unit_y() * 1.1);
            driver.set_viewport(Viewport::new(0, half * (height / 2 + 2), width, (height / 2).saturating_sub(2)))?;
            scene.draw_through(camera)?;
        }
        // The map overlaps both views, so their depth must not hide it.
        let side = height / 3;
        driver.set_viewport(Viewport::new(width.saturating_sub(side + 8), side, side, side))?;
        driver.clear_depth()?;
        scene.draw_through(&map)?;
        driver.set_viewport(None)?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: add a sprite layer, and call `scene.draw_overlays()` once over the whole picture.
}
