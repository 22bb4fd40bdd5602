//! The first program: load a textured OBJ model, light it, and look at it. Drag to circle it; the wheel zooms.

use marshlight::prelude::*;

fn main() -> marshlight::Result<()> {
    // `launch` and `await` let the same program run on a desktop and in a browser.
    marshlight::launch(run(Device::builder().title("Hello").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    // The device opens the window. Its driver draws, and its scene manager holds what there is to draw.
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());

    // A mesh is a model's triangles and materials, and a node puts it into the scene. Many nodes can share one mesh.
    let lighthouse = scene.mesh("media/lighthouse.obj")?;
    scene.add_mesh(&lighthouse);

    // Without light, the model would be black.
    scene.set_ambient_light(Color::rgb(0.45, 0.5, 0.65));
    scene.add_directional_light([0.7, -0.5, 0.6], Color::rgb(1.0, 0.88, 0.7));

    // X is right, Y is up, and Z goes into the screen. An animator is anything that changes a node as time passes.
    let camera = scene.add_camera([8.0, 22.0, -50.0], [0.0, 7.5, 0.0]);
    camera.set_perspective(37.0);
    camera.add_animator(OrbitCamera::new().with_spin(6.0));

    while device.next_frame().await {
        driver.begin_scene(Color::rgb8(116, 158, 208))?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: add a second node with the same mesh, and give it another position.
}
