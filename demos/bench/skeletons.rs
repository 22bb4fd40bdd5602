//! The Spine workload: skeletons that all walk, out of step, one node each.

use std::path::Path;

use marshlight::prelude::*;

use super::measure::time_frames;
use super::{Measurement, checksum};

pub fn run(
    builder: DeviceBuilder,
    count: usize,
    frames: u32,
    file: &Path,
    atlas: Option<&Path>,
) -> marshlight::Result<Measurement> {
    let device = builder.driver(DriverType::Null).build()?;
    let data = Handle::new(SkeletonData::load(&device.file_system(), file, atlas)?);
    let layer = device.scene_manager().add_sprite_layer();
    // The design resolution is so large that nothing is culled.
    layer.set_design_resolution([20_000.0; 2], FitPolicy::ExactFit);
    layer.set_position([10_000.0; 2]);
    let mut nodes = Vec::new();
    for index in 0..count as u64 {
        let node = layer.add_skeleton(&data);
        node.play(Play::new("walk").looping().starting_at_ms(7 * index % 1000))?;
        nodes.push(node);
    }
    let timings = time_frames(&device, frames, |_| {})?;
    let centroids = nodes.iter().map(|node| node.with(mean_vertex)).collect::<marshlight::Result<Vec<_>>>()?;
    Ok(Measurement {
        timings,
        triangles: Some(device.video_driver().frame_stats().triangles),
        checksum: checksum(centroids.into_iter()),
        mean_rgb: None,
    })
}

fn mean_vertex(skeleton: &Skeleton) -> marshlight::cgmath::Vector3<f64> {
    let mut vertices = Vec::new();
    skeleton
        .for_each_piece(|piece| vertices.extend(piece.vertices.iter().map(|vertex| vertex.extend(0.0).map(f64::from))));
    vertices.iter().sum::<marshlight::cgmath::Vector3<f64>>() / vertices.len() as f64
}
