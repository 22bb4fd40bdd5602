//! Every choice that follows the renderer, as one value that a program or a test can set.

use crate::gpu::{BackendInfo, Features};
use crate::graphics::shadows::MAX_RESOLUTION;

/// The most textures in a 2D batch: half of the 16 that OpenGL 3.3 promises. `canvas.frag` has as many samplers.
pub(super) const MAX_TEXTURES_PER_2D_BATCH: usize = 8;

/// An atlas of this size holds all the shadow maps that a frame may have, at their least resolution.
const MIN_SHADOW_ATLAS_SIZE: u32 = 256;

/// How a driver draws: the techniques that suit its renderer, and the optional features that it may use.
///
/// A driver starts with [`GPU`](Self::GPU) or [`SOFTWARE`](Self::SOFTWARE), going by its renderer's name. Either works
/// on any renderer, so a test with no GPU can still take a GPU's code paths. A feature that the renderer lacks stays
/// off, whatever is asked for.
///
/// ```
/// # use marshlight::prelude::*;
/// use marshlight::video::Capabilities;
///
/// let mut capabilities = Capabilities::GPU;
/// capabilities.textures_per_2d_batch = 1;
/// let device = Device::builder().driver(DriverType::Null).capabilities(capabilities).build()?;
/// assert_eq!(device.video_driver().capabilities(), capabilities);
/// # Ok::<(), marshlight::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capabilities {
    /// Whether the instances of a mesh of up to 256 vertices are merged into one buffer on the processor, rather than
    /// drawn with instancing. The same goes for particles. A software renderer starts its whole pipeline afresh for each instance.
    pub merge_small_meshes: bool,
    /// Whether the transforms and tints of instanced nodes are kept in a texture, and sent again only when they change. A
    /// software renderer shares the processor's memory, and reading that texture for each vertex only slows it.
    pub keep_instances: bool,
    /// Whether meshes are skinned in the vertex shader rather than on the processor.
    /// [`VideoDriver::set_skinning`](crate::video::VideoDriver::set_skinning) overrules this.
    pub skin_in_shader: bool,
    /// Whether a large merged or 2D batch is sent in parts and flushed after each, so that a software renderer's other
    /// threads rasterise one part while the next is prepared.
    pub flush_large_batches: bool,
    /// How many textures may share one 2D batch, from 1 to 8.
    pub textures_per_2d_batch: usize,
    /// Whether the 2D shader chooses among a batch's textures by an index rather than by branches. Only Mesa's llvmpipe
    /// has this feature, and there the branches would read every texture.
    pub sampler_indexing: bool,
    /// Whether [`Sampler::anisotropy`](crate::video::Sampler::anisotropy) is obeyed.
    pub anisotropic_filtering: bool,
    /// Whether [`Material::wireframe`](crate::video::Material::wireframe) is obeyed. If not, triangles are filled.
    pub wireframe: bool,
    /// Whether depth is clamped in shadow maps. If not, a node with no bounds may lose part of its shadow.
    pub depth_clamp: bool,
    /// The most texels along a side of the texture that holds all shadow maps, from 256 to 16,384. The GPU's own limit
    /// holds too. Maps that do not fit get a lower resolution.
    pub max_shadow_atlas_size: u32,
    /// Whether [`Wrap::ClampToBorder`](crate::video::Wrap::ClampToBorder) is obeyed. If not, it acts as `Clamp`.
    pub clamp_to_border: bool,
    /// Whether [`Wrap::MirrorClamp`](crate::video::Wrap::MirrorClamp) is obeyed. If not, it acts as `Mirror`.
    pub mirror_clamp: bool,
    /// Whether overlays are drawn with GLSL's `noperspective`, which saves a division for each pixel.
    pub noperspective: bool,
    /// Whether the renderer can draw into floating-point textures. If not, an [`Hdr`](crate::video::Hdr) camera
    /// exposes and tone maps each surface as it is drawn, and has no bloom and no ambient occlusion.
    pub float_render_targets: bool,
}

impl Capabilities {
    /// The choices for a GPU, and for the Null driver.
    pub const GPU: Self = Self {
        merge_small_meshes: false,
        keep_instances: true,
        skin_in_shader: true,
        flush_large_batches: false,
        textures_per_2d_batch: MAX_TEXTURES_PER_2D_BATCH,
        sampler_indexing: false,
        anisotropic_filtering: true,
        wireframe: true,
        depth_clamp: true,
        max_shadow_atlas_size: MAX_RESOLUTION,
        clamp_to_border: true,
        mirror_clamp: true,
        noperspective: true,
        float_render_targets: true,
    };

    /// The choices for a software renderer, tuned on Mesa's llvmpipe. To measure one again, change it here and run
    /// `marshlight bench` with the workloads `cubes`, `characters` and `sprites`.
    pub const SOFTWARE: Self = Self {
        merge_small_meshes: true,
        keep_instances: false,
        skin_in_shader: false,
        flush_large_batches: true,
        sampler_indexing: true,
        anisotropic_filtering: false,
        ..Self::GPU
    };

    /// The preset that suits a back end.
    pub(super) fn preset_for(info: &BackendInfo) -> Self {
        if info.is_software { Self::SOFTWARE } else { Self::GPU }
    }

    /// Turns off what a back end lacks, and brings numbers into their ranges.
    pub(super) fn limited_to(self, features: Features) -> Self {
        let Features {
            wireframe,
            depth_clamp,
            clamp_to_border,
            mirror_clamp,
            noperspective,
            float_render_targets,
            sampler_indexing,
        } = features;
        Self {
            textures_per_2d_batch: self.textures_per_2d_batch.clamp(1, MAX_TEXTURES_PER_2D_BATCH),
            max_shadow_atlas_size: self.max_shadow_atlas_size.clamp(MIN_SHADOW_ATLAS_SIZE, MAX_RESOLUTION),
            sampler_indexing: self.sampler_indexing && sampler_indexing,
            wireframe: self.wireframe && wireframe,
            depth_clamp: self.depth_clamp && depth_clamp,
            clamp_to_border: self.clamp_to_border && clamp_to_border,
            mirror_clamp: self.mirror_clamp && mirror_clamp,
            noperspective: self.noperspective && noperspective,
            float_render_targets: self.float_render_targets && float_render_targets,
            ..self
        }
    }
}
