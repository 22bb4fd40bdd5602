//! The terrain workload: a small and a large stretch of the same hills, from the same eye.

use marshlight::prelude::*;
use serde::Serialize;

use super::measure::{Timings, time_frames};

const SMALL_SIDE: u32 = 257;

#[derive(Serialize)]
pub struct Report {
    workload: &'static str,
    frames: u32,
    small: TerrainMeasurement,
    large: TerrainMeasurement,
    triangle_ratio: f64,
}

#[derive(Serialize)]
struct TerrainMeasurement {
    /// The side of the height map, in samples.
    side: u32,
    /// Triangles submitted to the driver in the last frame.
    triangles: usize,
    #[serde(flatten)]
    timings: Timings,
}

pub fn run(side: u32, frames: u32) -> marshlight::Result<Report> {
    let small = measure(SMALL_SIDE, frames)?;
    let large = measure(side, frames)?;
    let triangle_ratio = (large.triangles as f64 / small.triangles as f64 * 100.0).round() / 100.0;
    Ok(Report { workload: "terrain", frames, small, large, triangle_ratio })
}

fn measure(side: u32, frames: u32) -> marshlight::Result<TerrainMeasurement> {
    let device = Device::builder().driver(DriverType::Null).build()?;
    let max_side = device.file_system().limits().image_side;
    if side > max_side {
        let cause = format!("a side of {side} samples is more than the {max_side} of the largest height map picture");
        return Err(marshlight::Error::new(marshlight::ErrorKind::LimitExceeded, cause));
    }
    let scene = device.scene_manager();
    let middle = (side / 2) as f32;
    let hills = |x: u32, z: u32| 20.0 * ((x as f32 - middle) / 23.0).sin() * ((z as f32 - middle) / 31.0).cos();
    scene.add_terrain(&HeightMap::from_fn(side, side, hills)?).set_position([-middle, 0.0, -middle]);
    // The far plane lies beyond the far corner of either terrain.
    scene.add_camera([0.0, 30.0, 0.0], [100.0, 0.0, 100.0]).set_near_and_far(1.0, 100_000.0);
    let timings = time_frames(&device, frames, |_| {})?;
    Ok(TerrainMeasurement { side, triangles: device.video_driver().frame_stats().triangles, timings })
}
