//! Counts of what the renderer has done and of what it holds.

/// The work of one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Batches that the driver was given. Each is any number of instances of one geometry in one material, or a run of
    /// 2D triangles.
    pub batches: usize,
    /// OpenGL draw calls. The Null driver makes none.
    pub draw_calls: usize,
    /// Triangles that the driver was given: after frustum culling, but before back-face culling.
    #[doc(alias = "getPrimitiveCountDrawn")]
    pub triangles: usize,
    /// Vertices that the driver was given to skin.
    pub skinned_vertices: usize,
    /// Transforms of meshes that were sent to OpenGL. With
    /// [`Capabilities::keep_instances`](crate::video::Capabilities::keep_instances), the nodes of a batch are sent only when
    /// they have changed. The Null driver sends none.
    pub instances_sent: usize,
    /// Shadow maps that were drawn. One whose light and casters have not changed is kept from the frame before.
    pub shadow_maps: usize,
    /// Debug lines.
    pub lines: usize,
}

/// How many objects a driver holds on the GPU. The Null driver counts only textures and custom shaders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuResources {
    /// Textures, cached or not, and the copies of them that some uses need. An environment has one, and another once it
    /// has been drawn as a sky.
    pub textures: usize,
    /// Geometries, each a vertex buffer and an index buffer.
    pub geometries: usize,
    /// Shader programs: the custom ones, and one for each mix of features drawn so far. The engine keeps its own until
    /// the device closes.
    pub programs: usize,
}
