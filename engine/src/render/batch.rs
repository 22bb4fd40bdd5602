//! The terms in which a pass gives the renderer work: batches of instances, and what the batches of a pass share.

use super::lights::LightClusters;
use super::shadows::LightShadow;
use crate::base::{Affine, Color};
use crate::gpu::{Region, TextureId};
use crate::graphics::lighting::WorldLight;
use crate::graphics::{EnvironmentLight, Fog, Geometry, Material, PackedVertex, QuadList, View};

/// What all the batches of a pass share.
#[derive(Clone, Copy)]
pub(crate) struct PassContext<'a> {
    pub(crate) view: &'a View,
    pub(crate) ambient: Color,
    pub(crate) environment: Option<&'a EnvironmentLight>,
    pub(crate) fog: Fog,
    /// The directional lights come first.
    pub(crate) lights: &'a [WorldLight],
    /// `Some` if there are more lights than a shader takes as uniforms.
    pub(crate) clusters: Option<&'a LightClusters>,
    pub(crate) target: PassTarget<'a>,
}

/// What a pass draws into.
#[derive(Clone, Copy)]
pub(crate) enum PassTarget<'a> {
    /// The current framebuffer: the screen's, or a render target's.
    Color {
        /// The shadows that have been drawn, by `WorldLight::shadow_map`.
        shadows: &'a [LightShadow],
    },
    /// A tile of the shadow atlas, which `Renderer::begin_shadow_pass` has prepared.
    ShadowMap { tile: Region },
}

impl<'a> PassContext<'a> {
    pub(super) fn is_shadow_pass(&self) -> bool {
        matches!(self.target, PassTarget::ShadowMap { .. })
    }

    /// The shadows that this pass reads.
    pub(super) fn shadows(&self) -> &'a [LightShadow] {
        match self.target {
            PassTarget::Color { shadows } => shadows,
            PassTarget::ShadowMap { .. } => &[],
        }
    }
}

/// The transforms and tints of instances, by index. A scene lends its own arrays, so nothing is copied.
#[derive(Clone, Copy)]
pub(crate) struct InstanceArrays<'a> {
    pub(crate) transforms: &'a [Affine],
    /// Alpha is the opacity. An instance past the end of this array is white.
    pub(crate) tints: &'a [Color],
}

impl<'a> InstanceArrays<'a> {
    #[inline]
    pub(super) fn get(self, index: u32) -> InstanceRef<'a> {
        let tint = self.tints.get(index as usize).copied().unwrap_or(Color::WHITE);
        InstanceRef { transform: &self.transforms[index as usize], tint }
    }
}

/// The transform and tint of one instance in [`InstanceArrays`].
#[derive(Clone, Copy)]
pub(super) struct InstanceRef<'a> {
    pub(super) transform: &'a Affine,
    pub(super) tint: Color,
}

/// Selects some of 64 consecutive indices into [`InstanceArrays`], with a bit for each.
#[derive(Clone, Copy)]
pub(crate) struct InstanceMask {
    /// The index that bit 0 stands for.
    base: u32,
    bits: u64,
}

impl InstanceMask {
    pub(crate) fn new(base: u32, bits: u64) -> Self {
        Self { base, bits }
    }

    /// All that the mask holds, for comparing it.
    pub(super) fn to_words(self) -> [u32; 3] {
        [self.base, self.bits as u32, (self.bits >> u32::BITS) as u32]
    }

    /// The lowest selected index. At least one bit must be set.
    pub(crate) fn first(self) -> u32 {
        self.base + self.bits.trailing_zeros()
    }

    /// The selected indices, in ascending order.
    #[inline]
    pub(crate) fn indices(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            if self.bits == 0 {
                return None;
            }
            let index = self.first();
            self.bits &= self.bits - 1;
            Some(index)
        })
    }
}

/// Instances of one geometry in one material.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub(crate) geometry: &'a Geometry,
    pub(crate) material: &'a Material,
    pub(crate) arrays: InstanceArrays<'a>,
    /// Selects the instances from `arrays`. Blended instances are drawn in this order.
    pub(crate) masks: &'a [InstanceMask],
    /// Whether the instances are blended with what is behind them, because of the material or of their opacity.
    pub(crate) blended: bool,
    /// The matrices that the geometry's skin indexes. If there are none, the vertices are drawn as they are stored.
    pub(crate) joint_matrices: &'a [Affine],
    pub(crate) data: BatchData<'a>,
}

/// What some batches bring besides their geometry and their instances.
#[derive(Clone, Copy)]
pub(crate) enum BatchData<'a> {
    None,
    /// The texture of an `InstanceCache`, which holds the instances by their indices.
    CachedInstances(TextureId),
    /// The geometry's vertices, skinned already.
    SkinnedVertices(&'a [PackedVertex]),
    /// The geometry is drawn once for each quad. The batch has one instance, which gives only the tint.
    Quads(&'a QuadList),
}

impl<'a> Batch<'a> {
    /// The number of instances.
    pub(crate) fn len(&self) -> usize {
        self.masks.iter().map(|mask| mask.bits.count_ones() as usize).sum()
    }

    /// The colour of the vertices, if all have the same one.
    pub(crate) fn uniform_color(&self) -> Option<Color> {
        match self.data {
            BatchData::Quads(list) => list.uniform_color,
            _ => self.geometry.uniform_color,
        }
    }

    /// The number of triangles in each instance.
    pub(crate) fn triangles_per_instance(&self) -> usize {
        let copies = if let BatchData::Quads(list) = self.data { list.quads.len() } else { 1 };
        self.geometry.triangles().len() * copies
    }

    /// Whether the batch is drawn into shadow maps.
    pub(super) fn casts_shadows(&self) -> bool {
        self.material.casts_shadows && !self.blended && !self.material.is_clear_all_over()
    }

    pub(crate) fn is_skinned(&self) -> bool {
        !self.joint_matrices.is_empty() && !self.geometry.skin().is_empty()
    }

    /// The index of each instance in `arrays`.
    pub(crate) fn indices(&self) -> impl Iterator<Item = u32> + use<'a> {
        self.masks.iter().flat_map(|mask| mask.indices())
    }

    pub(super) fn instances(&self) -> impl Iterator<Item = InstanceRef<'a>> + use<'a> {
        let arrays = self.arrays;
        self.indices().map(move |index| arrays.get(index))
    }
}
