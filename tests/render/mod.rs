//! What is drawn, mostly against colours worked out by hand.

mod capabilities;
mod drawing;
mod effects;
mod lighting;
mod materials;
mod pbr;
mod shaders;
mod shadows;
mod textures;
