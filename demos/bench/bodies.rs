//! Bodies that walk through a level of walls. The level grows with their number, so it is always as crowded.

use marshlight::Result;
use marshlight::prelude::*;

use super::measure::time_frames;
use super::{Measurement, checksum};

const WALLS_PER_BODY: usize = 10;
const AREA_PER_WALL: f32 = 16.0;
const UNITS_PER_SECOND: f32 = 4.0;

pub fn run(builder: DeviceBuilder, count: usize, frames: u32) -> Result<Measurement> {
    let device = builder.driver(DriverType::Null).size(640, 480).build()?;
    let scene = device.scene_manager();
    let random = Randomizer::new(1);
    let half_side = ((count * WALLS_PER_BODY) as f32 * AREA_PER_WALL).sqrt() / 2.0;
    let anywhere = |y: f32| vec3(random.range(-half_side..half_side), y, random.range(-half_side..half_side));

    let level = scene.add_mesh(&Mesh::plane([2.0 * half_side + 100.0; 2], [1, 1], [1.0, 1.0]));
    let cube = Mesh::cube(1.0);
    for _ in 0..count * WALLS_PER_BODY {
        let wall = level.add_mesh(&cube);
        wall.set_position(anywhere(1.0));
        wall.set_rotation([0.0, random.range(0.0..180.0), 0.0]);
        wall.set_scale([3.0, 2.0, 0.3]);
    }
    let mut bodies = Vec::new();
    for _ in 0..count {
        let body = scene.add_mesh(&cube);
        body.set_position(anywhere(1.0));
        let (sin, cos) = random.range(0.0..std::f32::consts::TAU).sin_cos();
        let velocity = vec3(cos, 0.0, sin) * UNITS_PER_SECOND;
        let timer = scene.timer();
        body.add_animator(Animator::from_fn(move |body, _| {
            body.translate(velocity * timer.delta_ms() as f32 / 1000.0)
        }));
        body.add_animator(CollisionResponse::new(&level, [0.4, 0.9, 0.4]));
        bodies.push(body);
    }
    scene.add_camera([0.0, half_side, -2.0 * half_side], [0.0; 3]).set_near_and_far(1.0, 4.0 * half_side);

    let timings = time_frames(&device, frames, |_| {})?;
    Ok(Measurement {
        timings,
        triangles: Some(device.video_driver().frame_stats().triangles),
        checksum: checksum(bodies.iter().map(|body| body.absolute_position().map(f64::from))),
        mean_rgb: None,
    })
}
