//! The settings of a 2D particle emitter, as plain data.

use std::path::PathBuf;

use crate::base::{Color, Vec2, vec2};
use crate::sprite::assert_send;
use crate::video::{BlendFunc, TextureFile};

/// A value with a variance. Each particle gets a random value between `value - variance` and `value + variance`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names explain themselves")]
#[expect(clippy::exhaustive_structs, reason = "it can have no other parts")]
pub struct Spread<T = f32> {
    pub value: T,
    pub variance: T,
}

/// How particles move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EmitterMode {
    /// Particles start with a velocity, and are then accelerated.
    Gravity {
        /// The gravity, in points per second squared.
        acceleration: Vec2,
        /// The initial speed, in points per second.
        speed: Spread,
        /// The radial acceleration, away from the emitter.
        radial: Spread,
        /// The tangential acceleration, anticlockwise around the emitter.
        tangential: Spread,
        /// Whether a particle starts rotated towards its velocity.
        rotation_is_direction: bool,
    },
    /// Particles orbit the emitter.
    Radius {
        /// The orbit's radius at birth.
        start: Spread,
        /// The orbit's radius at death. -1 keeps the radius at birth.
        end: Spread,
        /// The angular speed of the orbit.
        degrees_per_second: Spread,
    },
}

/// The source of the particles' texture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ParticleTexture {
    /// An image file beside the plist.
    File(PathBuf),
    /// An image that was embedded in the plist.
    Embedded(TextureFile),
}

/// An emitter's settings, in the plist's units: seconds, points, and spins in degrees clockwise.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParticleSettings {
    /// How the particles move.
    pub mode: EmitterMode,
    /// The most particles that are alive at once.
    pub max_particles: u32,
    /// The emission rate, in particles per second. `None` for the rate that keeps `max_particles` alive.
    pub rate: Option<f32>,
    /// How long the emitter emits. A negative duration means for ever.
    pub duration: f32,
    /// The lifetime of a particle.
    pub life: Spread,
    /// The direction of emission, in degrees anticlockwise from +X.
    pub angle: Spread,
    /// The value is the position of the emitter's node. The variance scatters new particles around that position.
    pub position: Spread<Vec2>,
    /// The side of a particle's square at birth.
    pub start_size: Spread,
    /// The side of a particle's square at death. -1 keeps the size at birth.
    pub end_size: Spread,
    /// A particle's rotation at birth.
    pub start_spin: Spread,
    /// A particle's rotation at death.
    pub end_spin: Spread,
    /// A particle's colour at birth.
    pub start_color: Spread<Color>,
    /// A particle's colour at death.
    pub end_color: Spread<Color>,
    /// The blend function of the particles.
    pub blend: BlendFunc,
    /// The plist's `yCoordFlipped`: 1, or -1 to mirror all motion vertically.
    pub y_flip: f32,
    /// The particles' texture. Without one they are plain squares.
    pub texture: Option<ParticleTexture>,
}

const _: () = assert_send::<ParticleSettings>();

impl<T> Spread<T> {
    /// From `value - variance` to `value + variance`.
    pub const fn new(value: T, variance: T) -> Self {
        Self { value, variance }
    }
}

/// A fountain of white squares.
impl Default for ParticleSettings {
    fn default() -> Self {
        let zero = Spread::new(0.0, 0.0);
        let origin = vec2(0.0, 0.0);
        Self {
            mode: EmitterMode::Gravity {
                acceleration: vec2(0.0, -200.0),
                speed: Spread::new(200.0, 30.0),
                radial: zero,
                tangential: zero,
                rotation_is_direction: false,
            },
            max_particles: 100,
            rate: None,
            duration: -1.0,
            life: Spread::new(2.0, 0.0),
            angle: Spread::new(90.0, 15.0),
            position: Spread::new(origin, origin),
            start_size: Spread::new(6.0, 2.0),
            end_size: Spread::new(-1.0, 0.0),
            start_spin: zero,
            end_spin: zero,
            start_color: Spread::new(Color::WHITE, Color::TRANSPARENT),
            end_color: Spread::new(Color::WHITE.with_alpha(0.0), Color::TRANSPARENT),
            blend: BlendFunc::NORMAL,
            y_flip: 1.0,
            texture: None,
        }
    }
}

impl ParticleSettings {
    /// Particles per second, while fewer than `max_particles` are alive. Without a `rate`, this is infinite when the
    /// lifetime's value is 0 and only its variance lets particles live.
    pub fn emission_rate(&self) -> f32 {
        match self.rate {
            Some(rate) => rate.max(0.0),
            None => self.max_particles as f32 / self.life.value.max(0.0),
        }
    }
}
