//! The engine's GLSL, the variants that it is compiled in, and the checking of custom shaders.
//!
//! Each pair of shaders is compiled once for each variant in use, so a feature that is off costs nothing. That matters
//! most on a software renderer, which pays for every varying in each triangle.

mod canvas_variant;
mod custom;
mod custom_includes;
mod custom_output;
mod custom_variant;
mod hdr_variant;
mod includes;
mod mesh_variant;
mod pbr;
mod program_cache;
mod utility_variant;

pub(super) use canvas_variant::CanvasVariant;
pub(super) use custom::compile_custom;
pub(super) use custom_variant::{CustomVariant, set_chunk_uniforms};
pub(super) use hdr_variant::HdrVariant;
pub(super) use mesh_variant::{InstanceSource, MeshVariant};
pub(super) use pbr::{MapSlot, MapUse, PbrVariant, ShadingVariant};
pub(super) use program_cache::{ProgramCache, Variant};
pub(super) use utility_variant::UtilityVariant;
