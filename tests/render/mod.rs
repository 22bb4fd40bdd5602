//! What is drawn, mostly against colours worked out by hand.

mod capabilities;
mod drawing;
mod effects;
mod environments;
mod hdr;
mod hdr_files;
mod kept_work;
mod lighting;
mod many_lights;
mod materials;
mod pbr;
mod quads;
mod shader_includes;
mod shaders;
mod shadows;
mod textures;
mod topologies;
