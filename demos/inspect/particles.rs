//! The `inspect` report on a 2D emitter: its settings, and the life of a particle that has no random variance.

use std::path::Path;

use marshlight::prelude::*;
use marshlight::sprite::{EmitterMode, EmitterSimulation, ParticleTexture, Spread};
use marshlight::video::TextureFile;
use serde::Serialize;

use super::name_of;

/// A value and its variance.
type Pair = [f32; 2];

#[derive(Serialize)]
#[serde(tag = "kind", rename = "particles")]
pub struct Report {
    #[serde(flatten)]
    mode: Option<Mode>,
    max_particles: u32,
    duration: f32,
    /// Particles a second. An infinite rate is null in JSON.
    emission_rate: f32,
    life: Pair,
    angle: Pair,
    position: [f32; 2],
    position_variance: [f32; 2],
    start_size: Pair,
    end_size: Pair,
    start_spin: Pair,
    end_spin: Pair,
    start_color: [f32; 4],
    start_color_variance: [f32; 4],
    end_color: [f32; 4],
    end_color_variance: [f32; 4],
    blend: [u32; 2],
    y_flip: f32,
    texture: Option<TextureReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    samples: Vec<Option<Sample>>,
}

#[derive(Serialize)]
#[serde(tag = "mode", rename_all = "lowercase")]
enum Mode {
    Gravity { gravity: Gravity },
    Radius { radius: Radius },
}

#[derive(Serialize)]
struct Gravity {
    acceleration: [f32; 2],
    speed: Pair,
    radial: Pair,
    tangential: Pair,
    rotation_is_direction: bool,
}

#[derive(Serialize)]
struct Radius {
    start: Pair,
    end: Pair,
    degrees_per_second: Pair,
}

#[derive(Serialize)]
struct TextureReport {
    source: &'static str,
    container: String,
    size: (u32, u32),
}

#[derive(Serialize)]
struct Sample {
    position: [f32; 2],
    size: f32,
    rotation: f32,
    color: [f32; 4],
}

fn pair(spread: Spread) -> Pair {
    [spread.value, spread.variance]
}

pub fn report(files: &FileSystem, path: &Path, times: &[u64]) -> marshlight::Result<Report> {
    let settings = ParticleSettings::load(files, path)?;
    let describe = |source, file: &TextureFile| TextureReport {
        source,
        container: name_of(file.container),
        size: file.image.size(),
    };
    Ok(Report {
        mode: mode_of(settings.mode),
        max_particles: settings.max_particles,
        duration: settings.duration,
        emission_rate: settings.emission_rate(),
        life: pair(settings.life),
        angle: pair(settings.angle),
        position: settings.position.value.into(),
        position_variance: settings.position.variance.into(),
        start_size: pair(settings.start_size),
        end_size: pair(settings.end_size),
        start_spin: pair(settings.start_spin),
        end_spin: pair(settings.end_spin),
        start_color: settings.start_color.value.to_array(),
        start_color_variance: settings.start_color.variance.to_array(),
        end_color: settings.end_color.value.to_array(),
        end_color_variance: settings.end_color.variance.to_array(),
        blend: [settings.blend.source as u32, settings.blend.destination as u32],
        y_flip: settings.y_flip,
        texture: match &settings.texture {
            Some(ParticleTexture::File(path)) => Some(describe("file", &TextureFile::load(files, path)?)),
            Some(ParticleTexture::Embedded(file)) => Some(describe("embedded", file)),
            _ => None,
        },
        samples: times.iter().map(|&time_ms| sample(without_variance(settings.clone()), time_ms)).collect(),
    })
}

fn mode_of(mode: EmitterMode) -> Option<Mode> {
    match mode {
        EmitterMode::Gravity { acceleration, speed, radial, tangential, rotation_is_direction } => {
            let [speed, radial, tangential] = [speed, radial, tangential].map(pair);
            Some(Mode::Gravity {
                gravity: Gravity {
                    acceleration: acceleration.into(),
                    speed,
                    radial,
                    tangential,
                    rotation_is_direction,
                },
            })
        }
        EmitterMode::Radius { start, end, degrees_per_second } => Some(Mode::Radius {
            radius: Radius { start: pair(start), end: pair(end), degrees_per_second: pair(degrees_per_second) },
        }),
        _ => None,
    }
}

fn without_variance(mut settings: ParticleSettings) -> ParticleSettings {
    let ParticleSettings { mode, life, angle, start_size, end_size, start_spin, end_spin, .. } = &mut settings;
    let of_mode = match mode {
        EmitterMode::Gravity { speed, radial, tangential, .. } => vec![speed, radial, tangential],
        EmitterMode::Radius { start, end, degrees_per_second } => vec![start, end, degrees_per_second],
        _ => Vec::new(),
    };
    for spread in [life, angle, start_size, end_size, start_spin, end_spin].into_iter().chain(of_mode) {
        spread.variance = 0.0;
    }
    settings.position.variance = Vec2::zero();
    settings.start_color.variance = Color::TRANSPARENT;
    settings.end_color.variance = Color::TRANSPARENT;
    settings
}

/// Simulates one particle for `time_ms`. `None` if it has died by then.
fn sample(settings: ParticleSettings, time_ms: u64) -> Option<Sample> {
    let is_alive = (time_ms as f32) < settings.life.value * 1000.0;
    if !is_alive {
        return None;
    }
    let mut system = EmitterSimulation::new(settings, 0);
    system.set_emitting(false);
    system.emit(1);
    for _ in 0..time_ms / EmitterSimulation::STEP_MS {
        system.step();
    }
    let particle = system.particles().first()?;
    Some(Sample {
        position: particle.position().into(),
        size: particle.size(),
        rotation: particle.spin(),
        color: particle.color().to_array(),
    })
}
