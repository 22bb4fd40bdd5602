//! One fountain of particles, under gravity and fading all their lives.

use marshlight::Result;
use marshlight::prelude::*;

use super::measure::time_frames;
use super::{Measurement, checksum};

const LIFE_MS: u32 = 2000;

/// Without a camera the particles are only simulated. With one they are also turned into quads.
pub fn run(builder: DeviceBuilder, count: usize, frames: u32, has_camera: bool) -> Result<Measurement> {
    let device = builder.driver(DriverType::Null).size(640, 480).build()?;
    let scene = device.scene_manager();
    // Emits 5% more particles than expire, so that the system stays full.
    let rate = count as f32 * 1050.0 / LIFE_MS as f32;
    let emitter = ShapeEmitter::sphere([0.0; 3], 2.0).with_rate(rate, rate).with_life_ms(LIFE_MS, LIFE_MS);
    let fountain = scene.add_particle_system(emitter.with_spread(30.0).with_speed(20.0, 40.0));
    fountain.set_material(Material::unlit().with_type(MaterialType::Additive));
    fountain.set_max_particles(count);
    fountain.add_affector(GravityAffector::new([0.0, -30.0, 0.0]));
    fountain.add_affector(FadeAffector::new(Color::BLACK, LIFE_MS));
    fountain.warm_up(LIFE_MS);
    if has_camera {
        scene.add_camera([0.0, 0.0, -100.0], [0.0; 3]);
    }
    let timings = time_frames(&device, frames, |_| {})?;
    let checksum =
        fountain.with(|system| checksum(system.particles().iter().map(|particle| particle.position.map(f64::from))))?;
    Ok(Measurement {
        timings,
        triangles: Some(device.video_driver().frame_stats().triangles),
        checksum,
        mean_rgb: None,
    })
}
