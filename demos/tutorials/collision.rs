//! Walking through a level, and picking. W, A, S and D walk, the mouse looks, and space jumps.

use marshlight::Result;
use marshlight::prelude::*;

fn main() -> Result<()> {
    marshlight::launch(run(Device::builder().title("Collision").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    scene.add_directional_light([-0.9, -0.5, 0.6], Color::rgb(0.9, 0.7, 0.5));
    scene.set_ambient_light(Color::rgb(0.4, 0.42, 0.55));

    // An octree draws only the parts of a level that may be seen.
    let mesh = scene.mesh("media/ruins.glb")?;
    mesh.prepare_for_collision();
    let level = scene.add_octree(&mesh);

    // The first animator says where the camera wants to go, and the second how far it gets.
    let camera = scene.add_camera([-2.0, 1.7, -9.0], [0.0, 1.2, 3.0]);
    camera.set_near_and_far(0.1, 100.0);
    camera.add_animator(FpsCamera::new(5.0));
    camera.add_animator(CollisionResponse::new(&level, [0.4, 0.9, 0.4]).with_offset([0.0, 0.7, 0.0]));

    // The same works for any node. This one only ever moves straight ahead, and the stairs do the rest.
    let warden = scene.add_animated_mesh(&scene.mesh("media/warden.glb")?);
    warden.set_position([0.6, 0.0, -5.0]);
    warden.play("walk")?;
    scene.scheduler().schedule_update(&*warden, 0, |tick| {
        if let Some(node) = tick.node() {
            node.translate(node.orientation() * Vec3::unit_z() * 1.3 * tick.seconds());
            let heading = if node.position().z > 13.0 {
                180.0
            } else if node.position().z < -5.0 {
                0.0
            } else {
                return;
            };
            node.set_rotation([0.0, heading, 0.0]);
        }
    });
    warden.add_animator(CollisionResponse::new(&level, [0.35, 0.9, 0.35]).with_offset([0.0, -0.9, 0.0]));

    let spark = scene.add_billboard([0.6, 0.6]);
    spark.set_material(
        Material::unlit().with_texture(&driver.texture("media/glow.png")?).with_type(MaterialType::Additive),
    );

    while device.next_frame().await {
        driver.begin_scene(Color::rgb8(92, 84, 128))?;
        scene.animate()?;

        // Cast a ray through the middle of the screen. It hits a character in its current pose.
        let (width, height) = driver.screen_size();
        let hit =
            scene.cast_ray(camera.view().ray_through([width as f32 / 2.0, height as f32 / 2.0]), &NodeFilter::all());
        spark.set_visible(hit.is_some());
        warden.set_tint(if hit.as_ref().is_some_and(|hit| hit.node.as_ref() == Some(&*warden)) {
            Color::YELLOW
        } else {
            Color::WHITE
        });
        if let Some(hit) = hit {
            spark.set_position(hit.point + hit.normal * 0.3);
            let [a, b, c] = hit.corners.map(|corner| corner + hit.normal * 0.01);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                driver.draw_line(from, to, Color::YELLOW);
            }
        }
        scene.draw()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: `with_hit_callback`, to be told what a body walks into.
}
