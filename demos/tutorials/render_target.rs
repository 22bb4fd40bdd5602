//! Drawing into a texture: a scrying glass that shows what a second camera sees.

use marshlight::Result;
use marshlight::prelude::*;

const SKY: Color = Color::rgb8(92, 84, 128);

fn main() -> Result<()> {
    marshlight::launch(run(Device::builder().title("Render target").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    scene.add_octree(&scene.mesh("media/ruins.glb")?);
    scene.add_directional_light([-0.9, -0.5, 0.6], Color::rgb(0.9, 0.7, 0.5));
    scene.set_ambient_light(Color::rgb(0.4, 0.42, 0.55));
    let warden = scene.add_animated_mesh(&scene.mesh("media/warden.glb")?);
    warden.set_transform(Transform::new([-2.7, 0.0, -7.6], [0.0, 150.0, 0.0], [1.0; 3]));
    warden.play("wave")?;

    // The second camera swings in front of the warden's face. The last to be added is the active one.
    let eye = scene.add_camera([0.0; 3], [-2.7, 1.3, -7.6]);
    eye.set_perspective(45.0);
    eye.set_near_and_far(0.1, 100.0);
    eye.add_animator(FlyCircle::new([-2.0, 1.4, -9.4], 0.5));
    scene.add_camera([-1.0, 2.0, -12.4], [-0.8, 1.7, -4.0]).set_perspective(55.0);

    // A render target is a texture like any other.
    let target = driver.add_render_target("glass", 512, 384)?;
    let stand = scene.add_empty();
    stand.set_transform(Transform::new([1.0, 2.4, -5.5], [-90.0, 20.0, 0.0], [1.0; 3]));
    let glass = scene.add_mesh(&Mesh::plane([4.0, 3.0], [1, 1], [1.0, 1.0]));
    glass.set_material(Material::unlit().with_texture(&target));
    glass.set_position([0.0, 0.11, 0.0]);
    let frame = scene.add_cube(1.0);
    frame.set_scale([4.3, 0.2, 3.3]);
    frame.set_material(Material::lit().with_color(Color::rgb(0.95, 0.7, 0.25)));
    stand.add_child(&glass).and(stand.add_child(&frame))?;

    while device.next_frame().await {
        // Animate once, and draw twice.
        scene.animate()?;
        driver.draw_into(&target, SKY, || scene.draw_through(&eye))?;
        driver.begin_scene(SKY)?;
        scene.draw()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: point `eye` at the glass. A target may show itself.
}
