//! Particle emitters, as cocos2d-x and Particle Designer describe them.

mod emitter;
mod settings;
mod system;

pub use emitter::{Emitter, EmitterNode};
pub use settings::{EmitterMode, ParticleSettings, ParticleTexture, Spread};
pub use system::{EmitterParticle, EmitterSimulation};
