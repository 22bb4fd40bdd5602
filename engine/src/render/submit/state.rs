//! The submitter's state: its settings, render targets, programs and stream buffers.

use rustc_hash::FxHashSet;

use super::backdrop::Backdrops;
use super::light_textures::LightTextures;
use super::skinning::JointTexture;
use super::stream::Streams;
use super::targets::Targets;
use crate::base::Result;
use crate::gpu::{Gpu, Owned, TextureId};
use crate::graphics::{ResourceCounter, Skinning};
use crate::render::capabilities::Capabilities;
use crate::render::shaders::ProgramCache;
use crate::render::stats::GpuResources;

pub(crate) struct Submitter {
    pub(crate) gpu: Gpu,
    /// Already limited to the features of the back end.
    pub(crate) capabilities: Capabilities,
    /// Overrules `capabilities.skin_in_shader`, unless it is `Automatic`.
    pub(crate) skinning: Skinning,
    pub(crate) targets: Targets,
    pub(super) programs: ProgramCache,
    pub(super) streams: Streams,
    pub(super) joint_texture: JointTexture,
    pub(crate) backdrops: Backdrops,
    /// The names of the textures that a warning has said do not fit into their material's texture units.
    pub(super) dropped_map_warnings: FxHashSet<String>,
    pub(crate) light_textures: LightTextures,
    /// Stands in for a missing texture: in custom shaders, and in 2D so that plain triangles can join any batch.
    pub(super) white_texture: Option<Owned<TextureId>>,
    /// Made when a physically based material is first drawn.
    pub(super) brdf_table: Option<Owned<TextureId>>,
    pub(super) live_textures: ResourceCounter,
    pub(super) live_geometries: ResourceCounter,
}

impl Submitter {
    pub(crate) fn new(gpu: &Gpu, capabilities: Capabilities) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            capabilities,
            skinning: Skinning::Automatic,
            targets: Targets::new(gpu),
            programs: ProgramCache::default(),
            streams: Streams::new(gpu)?,
            joint_texture: JointTexture::default(),
            backdrops: Backdrops::default(),
            dropped_map_warnings: FxHashSet::default(),
            light_textures: LightTextures::default(),
            white_texture: None,
            brdf_table: None,
            live_textures: ResourceCounter::default(),
            live_geometries: ResourceCounter::default(),
        })
    }

    /// What the submitter has created, without custom shaders. The Null driver reports only its textures.
    pub(crate) fn resources(&self) -> GpuResources {
        let textures = self.live_textures.count();
        if self.gpu.info().rasterizes {
            GpuResources { textures, geometries: self.live_geometries.count(), programs: self.programs.len() }
        } else {
            GpuResources { textures, ..GpuResources::default() }
        }
    }
}
