//! Many moving lights over one floor, with a cube beside each.

use marshlight::Result;
use marshlight::prelude::*;

use super::measure::{mean_rgb, time_frames};
use super::{Measurement, checksum};

const SPACING: f32 = 4.0;

/// With `range` as `None`, each light's tail reaches the whole floor.
pub fn run(builder: DeviceBuilder, count: usize, frames: u32, range: Option<f32>) -> Result<Measurement> {
    let device = builder.headless(true).size(640, 480).build()?;
    let scene = device.scene_manager();
    device.timer().stop();
    let side = (count as f32).sqrt().ceil();
    let width = side * SPACING;
    scene.add_mesh(&Mesh::plane([width, width], [1, 1], [1.0, 1.0]).with_material(Material::lit()));
    let cube = Mesh::cube(1.0).with_material(Material::lit());
    let colors = [Color::rgb(1.0, 0.4, 0.2), Color::rgb(0.3, 1.0, 0.4), Color::rgb(0.3, 0.5, 1.0)];
    let mut lights = Vec::new();
    for index in 0..count {
        let cell = vec3(index as f32 % side + 0.5, 0.0, (index as f32 / side).floor() + 0.5) * SPACING;
        let place = cell - vec3(width, 0.0, width) / 2.0;
        scene.add_mesh(&cube).set_position(place + vec3(0.0, 0.5, 0.0));
        let light = scene.add_light(place, colors[index % colors.len()], 1.0);
        light.edit_light_data(|data| data.attenuation = vec3(0.0, 0.0, 1.0));
        light.set_range(range);
        light.add_animator(FlyCircle::new(place + vec3(0.0, 1.2, 0.0), 1.5).with_lap_ms(3000 + index as u64 % 7 * 400));
        lights.push(light);
    }
    scene.add_camera(vec3(0.0, 0.35, -0.55) * width, vec3(0.0, 0.0, -0.1) * width).set_near_and_far(0.1, 2.0 * width);
    let timings = time_frames(&device, frames, |_| {})?;
    Ok(Measurement {
        timings,
        triangles: Some(device.video_driver().frame_stats().triangles),
        checksum: checksum(lights.iter().map(|light| light.absolute_position().map(f64::from))),
        mean_rgb: Some(mean_rgb(&device)?),
    })
}
