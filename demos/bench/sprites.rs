//! The 2D workloads: small sprites that all move in every frame, one node a sprite.

use marshlight::prelude::*;
use marshlight::sprite::FrameShape;

use super::measure::{mean_rgb, time_frames};
use super::{Measurement, checksum};

const HEIGHT: u32 = 480;
const SIDE: f32 = 8.0;

#[derive(Clone, Copy)]
pub enum Clip {
    Rectangle,
    Stencil,
}

pub fn run(
    builder: DeviceBuilder,
    count: usize,
    frames: u32,
    atlases: usize,
    clip: Option<Clip>,
) -> marshlight::Result<Measurement> {
    let device = builder.headless(true).size(640, HEIGHT).build()?;
    let driver = device.video_driver();
    let layer = device.scene_manager().add_sprite_layer();
    layer.set_filter(Filter::Nearest);
    let image = Image::from_fn(64, 64, |x, y| {
        let is_rim = [x, y].iter().any(|at| matches!(at % 8, 0 | 7));
        Color::rgba8((31 + 32 * (x / 8)) as u8, (31 + 32 * (y / 8)) as u8, 160, if is_rim { 64 } else { 192 })
    });
    let textures = (0..atlases)
        .map(|index| driver.add_texture(&format!("atlas {index}"), &image))
        .collect::<Result<Vec<_>, _>>()?;
    let cell =
        |index: usize| FrameShape::new(Rect::at([index % 8, index / 8].map(|cells| cells as f32 * SIDE), [SIDE; 2]));
    let cells: Vec<_> = (0..64).map(|index| SpriteFrame::new(&textures[index % atlases], cell(index))).collect();
    let nodes: Vec<SceneNode> = (0..count).map(|index| add_sprite(&layer, &cells[index % 64], clip)).collect();

    let timings = time_frames(&device, frames, |frame| {
        for (node, index) in nodes.iter().zip(0u64..) {
            let x = (37 * index + u64::from(frame) * (1 + index % 3)) % 632;
            let y = (91 * index + 17 * (index / 632) + u64::from(frame) * (1 + index % 5)) % 472;
            node.set_position([x as f32, (HEIGHT - y as u32) as f32 - SIDE]);
        }
    })?;
    let top_left = |position: Vec3| vec3(position.x, HEIGHT as f32 - SIDE - position.y, 0.0).map(f64::from);
    let checksum = checksum(nodes.iter().map(SceneNode::absolute_position).map(top_left));
    Ok(Measurement {
        timings,
        triangles: Some(driver.frame_stats().triangles),
        checksum,
        mean_rgb: Some(mean_rgb(&device)?),
    })
}

/// Adds a sprite, under a clipping parent if there is a `clip`. Returns the node that the workload moves.
fn add_sprite(layer: &SceneNode, frame: &Handle<SpriteFrame>, clip: Option<Clip>) -> SceneNode {
    let clip_node = clip.map(|_| layer.add_empty());
    let sprite = clip_node.as_ref().unwrap_or(layer).add_sprite(frame);
    sprite.set_anchor([0.0, 0.0]);
    let Some(clip_node) = clip_node else { return sprite.into() };
    if let Some(Clip::Stencil) = clip {
        clip_node.add_color_rect([5.0, 5.0], Color::WHITE).set_stencil(Stencil::default());
    } else {
        clip_node.set_content_size([5.0, 5.0]);
        clip_node.set_clips(true);
    }
    clip_node
}
