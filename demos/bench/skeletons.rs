//! The Spine workload: skeletons that all walk, out of step, one node each.

use std::path::Path;

use marshlight::prelude::*;

use super::measure::time_frames;
use super::{Outcome, checksum};

pub fn run(count: usize, frames: u32, file: &Path, atlas: Option<&Path>) -> marshlight::Result<Outcome> {
    let device = Device::builder().driver(DriverType::Null).build()?;
    let (data, layer) = (
        Handle::new(SkeletonData::load(&device.file_system(), file, atlas)?),
        device.scene_manager().add_sprite_layer(),
    );
    // So large that nothing is culled.
    layer.set_design_resolution([20_000.0; 2], FitPolicy::ExactFit);
    layer.set_position([10_000.0; 2]);
    let add = |index: u64| {
        let node = layer.add_skeleton(&data);
        node.play(Play::new("walk").looping().starting_at_ms(7 * index % 1000)).map(|()| node)
    };
    let nodes = (0..count as u64).map(add).collect::<marshlight::Result<Vec<_>>>()?;
    let timings = time_frames(&device, frames, |_| {})?;
    let middles = nodes.iter().map(|node| node.with(mean_vertex)).collect::<marshlight::Result<Vec<_>>>()?;
    Ok(Outcome {
        timings,
        triangles: device.video_driver().frame_stats().triangles,
        checksum: checksum(middles.into_iter()),
        mean_rgb: None,
    })
}

fn mean_vertex(skeleton: &Skeleton) -> marshlight::cgmath::Vector3<f64> {
    let mut vertices = Vec::new();
    skeleton
        .for_each_piece(|piece| vertices.extend(piece.vertices.iter().map(|vertex| vertex.extend(0.0).map(f64::from))));
    vertices.iter().sum::<marshlight::cgmath::Vector3<f64>>() / vertices.len() as f64
}
