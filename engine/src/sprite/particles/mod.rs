//! 2D particle emitters, with the model and the plist format of cocos2d-x and Particle Designer.

mod emitter;
mod plist;
mod settings;
mod simulation;

pub use emitter::{Emitter, EmitterNode};
pub use settings::{EmitterMode, ParticleSettings, ParticleTexture, Spread};
pub use simulation::{EmitterParticle, EmitterSimulation};
