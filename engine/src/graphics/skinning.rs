//! The skinning data of a vertex, and the choice of where to skin.

/// The four joints that move a vertex, strongest first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SkinVertex {
    /// Indices into the rig's bindings, and so into the joint matrices of a draw.
    pub(crate) bindings: [u32; 4],
    /// The weights add up to 1.
    pub(crate) weights: [f32; 4],
}

impl SkinVertex {
    pub(crate) const MAX_WEIGHTS: usize = 4;

    /// The number of weights up to the last that is not zero.
    pub(crate) fn influence_count(&self) -> u8 {
        self.weights.iter().rposition(|&weight| weight != 0.0).map_or(0, |index| index as u8 + 1)
    }
}

/// Where the vertices of skinned meshes are transformed. The result looks the same either way.
///
/// A mesh buffer in which a vertex has more than four weights is always skinned on the processor.
#[doc(alias = "setHardwareSkinning")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skinning {
    /// The driver's [`Capabilities`](crate::video::Capabilities) decide. By default that means in the vertex shader on
    /// a GPU, and on the processor for a software renderer.
    #[default]
    Automatic,
    /// In the vertex shader.
    Shader,
    /// On the processor, as the mesh is drawn.
    Processor,
}
