//! Skinned characters: clips, cross-fades, a lantern in a hand, and a head that is turned from code.

use marshlight::Result;
use marshlight::prelude::*;

const FADE_MS: u64 = 250;

fn main() -> Result<()> {
    marshlight::launch(run(Device::builder().title("Characters").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    scene.add_octree(&scene.mesh("media/ruins.glb")?);
    let camera = scene.add_camera([-1.0, 2.5, -14.2], [0.0, 0.4, -4.0]);
    camera.set_perspective(50.0);
    camera.set_near_and_far(0.1, 100.0);
    scene.add_directional_light([-0.9, -0.5, 0.6], Color::rgb(0.9, 0.7, 0.5));
    scene.set_ambient_light(Color::rgb(0.4, 0.42, 0.55));

    // The characters share one mesh. Each node owns only its pose.
    let mesh = scene.mesh("media/warden.glb")?;

    // Three characters go round the pool, each at the speed that its feet move at.
    for (clip, speed, radius, start) in [("walk", 1.3, 4.2, 0.2), ("walk", 1.3, 4.2, 4.6), ("run", 3.6, 5.3, 1.9)] {
        let warden = scene.add_animated_mesh(&mesh);
        warden.play(clip)?;
        warden.add_animator(Animator::from_fn(move |node, time_ms| {
            let angle = (start + time_ms as f64 / 1000.0 * speed / radius) % std::f64::consts::TAU;
            let (sin, cos) = (angle as f32).sin_cos();
            node.set_position(vec3(0.0, 0.0, -4.0) + vec3(sin, 0.0, cos) * radius as f32);
            node.set_rotation([0.0, (angle as f32).to_degrees() + 90.0, 0.0]);
        }));
    }

    // One character plays its clips in turn, and fades from each to the next.
    let host = scene.add_animated_mesh(&mesh);
    let mut clips = ["idle", "jump", "idle", "wave"].into_iter().cycle();
    host.set_position([-1.4, 0.0, -10.3]);
    host.set_rotation([0.0, 180.0, 0.0]);
    host.play(Motion::clip("wave").once())?;
    host.on_end(move |host| {
        if let Some(clip) = clips.next() {
            _ = host.play(Motion::clip(clip).once().with_fade_ms(FADE_MS));
        }
    });

    // A follower is kept on a joint, and carries ordinary nodes.
    let glow = host.add_joint_follower("hand.L")?.add_billboard([0.7, 0.7]);
    glow.set_material(
        Material::unlit().with_texture(&driver.texture("media/glow.png")?).with_type(MaterialType::Additive),
    );
    glow.set_tint(Color::rgb(0.6, 1.0, 0.7));
    glow.add_light([0.0, 0.0, 0.3], Color::rgb(0.3, 0.8, 0.4), 0.3);

    while device.next_frame().await {
        // Whatever the clip does, the head also turns towards the mouse.
        let across = device.input().mouse_position().x / driver.screen_size().0.max(1) as f32;
        host.drive_joint("head", JointDrive::Turn(Quat::from_angle_y(Deg(20.0 - 60.0 * across))))?;
        driver.begin_scene(Color::rgb8(92, 84, 128))?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: `host.set_speed(0.25)`, or load an MD2 and `play("run")`.
}
