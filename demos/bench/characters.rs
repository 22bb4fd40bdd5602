//! A crowd of skinned characters.

use marshlight::Result;
use marshlight::prelude::*;
use marshlight::video::Skinning;

use super::measure::{mean_rgb, time_frames};
use super::{Measurement, checksum};

/// With `skinning` as `None`, the camera looks away.
pub fn run(builder: DeviceBuilder, count: usize, frames: u32, skinning: Option<Skinning>) -> Result<Measurement> {
    let device = crate::demo::with_media(builder).headless(true).size(640, 480).build()?;
    let driver = device.video_driver();
    let scene = device.scene_manager();
    let side = (count as f32).sqrt().ceil();
    device.timer().stop();
    driver.set_skinning(skinning.unwrap_or_default());
    let mesh = scene.mesh("media/warden.glb")?;
    let mut crowd = Vec::new();
    for index in 0..count {
        let node = scene.add_animated_mesh(&mesh);
        node.set_position(
            vec3(index as f32 % side - side / 2.0, 0.0, (index as f32 / side).floor() - side / 2.0) * 2.0,
        );
        node.play("walk")?;
        node.set_frame(index as f32 * 0.07);
        crowd.push(node);
    }
    let eye = vec3(0.0, 2.0, 1.0) * side;
    scene.add_camera(eye, if skinning.is_some() { Vec3::zero() } else { eye * 2.0 });
    scene.add_directional_light([1.0, -2.0, -1.0], Color::WHITE);
    let timings = time_frames(&device, frames, |_| {})?;
    let heads = crowd.iter().filter_map(|node| node.joint("head")).map(|head| head.w.truncate().map(f64::from));
    Ok(Measurement {
        timings,
        triangles: Some(driver.frame_stats().triangles),
        checksum: checksum(heads),
        mean_rgb: Some(mean_rgb(&device)?),
    })
}
