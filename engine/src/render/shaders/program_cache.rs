//! The compiled variants of the engine's shaders. They are kept until the device closes.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::canvas_variant::CanvasVariant;
use super::includes;
use super::mesh_variant::MeshVariant;
use super::pbr::{self, PbrVariant};
use super::utility_variant::UtilityVariant;
use crate::base::Result;
use crate::gpu::{Gpu, ProgramDesc};
use crate::graphics::Program;

const MESH_VERTEX_SOURCE: &str = concat!(include_str!("model_transform.glsl"), include_str!("mesh.vert"));

/// One of the engine's pairs of shaders, with the features that it is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Variant {
    Mesh(MeshVariant),
    Pbr(PbrVariant),
    Canvas(CanvasVariant),
    Utility(UtilityVariant),
}

#[derive(Default)]
pub(crate) struct ProgramCache(FxHashMap<Variant, Program>);

impl ProgramCache {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The program for `variant`, which is compiled on first use.
    pub(crate) fn get(&mut self, gpu: &Gpu, variant: Variant) -> Result<&Program> {
        Ok(match self.0.entry(variant) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(compile(gpu, variant)?),
        })
    }
}

#[cold]
fn compile(gpu: &Gpu, variant: Variant) -> Result<Program> {
    let (preamble, vertex, fragment) = match variant {
        Variant::Mesh(variant) => (variant.preamble(), MESH_VERTEX_SOURCE, include_str!("mesh.frag")),
        Variant::Pbr(variant) => (variant.preamble(), pbr::VERTEX_SOURCE, pbr::FRAGMENT_SOURCE),
        Variant::Canvas(variant) => (variant.preamble(), include_str!("canvas.vert"), include_str!("canvas.frag")),
        Variant::Utility(variant) => variant.sources(),
    };
    let [vertex, fragment] = [vertex, fragment].map(|source| preamble.clone() + &includes::resolve(source));
    let desc = ProgramDesc { vertex: &vertex, fragment: &fragment };
    Ok(Program::new(gpu, &desc)?)
}
