//! A crowd of characters, each with a pose of its own, that all watch a wisp. Drag to circle them; the wheel zooms.

use std::f32::consts::TAU;

use marshlight::Result;
use marshlight::animators::JointLookAt;
use marshlight::prelude::*;

const RINGS: usize = 9;
const RING_SPACING: f32 = 1.5;

fn main() -> Result<()> {
    marshlight::launch(run(Device::builder().title("Crowd").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> Result<()> {
    let device = builder.build()?;
    let driver = device.video_driver();
    let scene = device.scene_manager();
    let random = device.randomizer();

    let camera = scene.add_camera([0.0, 6.0, -11.5], [0.0, 0.0, 0.5]);
    camera.set_perspective(50.0);
    camera.set_near_and_far(0.1, 200.0);
    camera.add_animator(OrbitCamera::new());
    scene.add_directional_light([-0.6, -0.8, 0.7], Color::rgb(0.9, 0.75, 0.6));
    scene.set_ambient_light(Color::rgb(0.4, 0.42, 0.55));
    let ground = scene.add_mesh(&Mesh::plane([200.0, 200.0], [1, 1], [1.0, 1.0]).with_material(Material::unlit()));
    ground.set_tint(Color::rgb8(52, 62, 70));

    let wisp = scene.add_billboard([2.5, 2.5]);
    let glow = driver.texture("media/glow.png")?;
    wisp.set_material(Material::unlit().with_texture(&glow).with_type(MaterialType::Additive));
    wisp.set_tint(Color::rgb(0.6, 1.0, 0.7));
    wisp.add_animator(FlyCircle::new([0.0, 2.5, 0.0], 2.0).with_lap_ms(6000));

    // The characters share the mesh and its clips. There is nothing to set up for the threads: each frame, the engine
    // poses a crowd of this size on all cores.
    let mesh = scene.mesh("media/warden.glb")?;
    for ring in 0..RINGS {
        let radius = 3.5 + ring as f32 * RING_SPACING;
        let count = (radius * TAU / RING_SPACING) as usize;
        for place in 0..count {
            let angle = (place as f32 + random.range(-0.2..0.2)) / count as f32 * TAU;
            let warden = scene.add_animated_mesh(&mesh);
            warden.set_position([angle.sin() * radius, 0.0, angle.cos() * radius]);
            warden.point_at([0.0, 0.0, 0.0]);

            // A clip, a starting point and a speed for each character keep the crowd from moving as one.
            warden.play(["idle", "wave", "wave", "jump"][random.index(4)])?;
            warden.set_frame(random.range(0.0..4.0));
            warden.set_speed(random.range(0.8..1.2));

            // This animator runs after the clips have been posed, and turns the head on top of them.
            warden.add_animator(JointLookAt::new(&warden, "head", &wisp)?.with_max_degrees(60.0));
        }
    }

    while device.next_frame().await {
        driver.begin_scene(Color::rgb8(92, 84, 128))?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: make every hand reach for the wisp, with `TwoBoneIk::new(&warden, "hand.L", &wisp)`.
}
