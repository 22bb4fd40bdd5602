//! Particle systems in 3D: an emitter makes particles, affectors change them, and the node draws them.

mod affectors;
mod emitter;
mod extent;
mod node;
mod particle;
mod quads;
mod shape;
mod simulation;

pub use affectors::{AttractionAffector, FadeAffector, GravityAffector, RotationAffector, ScaleAffector};
pub use emitter::ShapeEmitter;
pub use node::{ParticleSpace, ParticleSystem, ParticleSystemNode};
pub use particle::{IParallelAffector, IParticleAffector, IParticleEmitter, Particle};

pub(crate) use affectors::Pull;
pub(crate) use shape::EmitterShape;
