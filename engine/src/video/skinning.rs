//! Vertices that follow joints, as the driver is given them.

/// The four entries of a palette that move a vertex, strongest first, and weights that add up to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SkinVertex {
    pub(crate) bindings: [u32; 4],
    pub(crate) weights: [f32; 4],
}

/// Where skinned meshes are bent. The picture is the same.
#[doc(alias = "setHardwareSkinning")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skinning {
    /// In the shader on a GPU, and on the processor for a software renderer.
    #[default]
    Automatic,
    /// In the vertex shader.
    Shader,
    /// On the processor, as it is drawn.
    Processor,
}
