//! A crowd of skinned characters.

use marshlight::Result;
use marshlight::prelude::*;
use marshlight::video::Skinning;

use super::measure::{mean_rgb, time_frames};
use super::{Outcome, checksum};

/// With `skinning` as `None`, the camera looks away.
pub fn run(count: usize, frames: u32, skinning: Option<Skinning>) -> Result<Outcome> {
    let device = crate::demo::with_media(Device::builder()).headless(true).size(640, 480).build()?;
    let (driver, scene, side) = (device.video_driver(), device.scene_manager(), (count as f32).sqrt().ceil());
    device.timer().stop();
    driver.set_skinning(skinning.unwrap_or_default());
    let mesh = scene.mesh("media/warden.glb")?;
    let crowd = (0..count).map(|index| {
        let node = scene.add_animated_mesh(&mesh);
        node.set_position(
            vec3(index as f32 % side - side / 2.0, 0.0, (index as f32 / side).floor() - side / 2.0) * 2.0,
        );
        node.play("walk").map(|()| node.set_frame(index as f32 * 0.07)).map(|()| node)
    });
    let crowd = crowd.collect::<Result<Vec<_>>>()?;
    let eye = vec3(0.0, 2.0, 1.0) * side;
    scene.add_camera(eye, if skinning.is_some() { Vec3::zero() } else { eye * 2.0 });
    scene.add_directional_light([1.0, -2.0, -1.0], Color::WHITE);
    let timings = time_frames(&device, frames, |_| {})?;
    let heads = crowd.iter().filter_map(|node| node.joint("head")).map(|head| head.w.truncate().map(f64::from));
    Ok(Outcome {
        timings,
        triangles: driver.frame_stats().triangles,
        checksum: checksum(heads),
        mean_rgb: Some(mean_rgb(&device)?),
    })
}
