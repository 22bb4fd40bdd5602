//! The mesh loader trait, and the plain data that a loader returns.
//!
//! A loader refers to textures by name and creates none. `prepared.rs` validates the data before any texture is loaded.

use std::rc::Rc;

use super::{Influence, Marker, MorphTarget, RigData};
use crate::base::{Color, Handle, Result};
use crate::io::{File, FileSystem};
use crate::video::{
    ColorMaterial, Culling, DepthTest, Image, Material, MaterialType, Pbr, Relief, Sampler, Texture, TextureMatrix,
    Topology, Vertex,
};

/// A parser for one mesh format. Register yours with `SceneManager::add_mesh_loader`, or with
/// `add_thread_safe_mesh_loader` so that background loads can run it on the loading thread.
pub trait IMeshLoader: 'static {
    /// Whether this loader reads files with `extension`, which is in lower case and has no dot.
    #[doc(alias = "isALoadableFileExtension")]
    fn reads_extension(&self, extension: &str) -> bool;

    /// Parses `file`. Read the files that it refers to with [`FileSystem::read_beside`].
    ///
    /// # Errors
    /// Report the position in the file and the cause, with [`Error::malformed`](crate::Error::malformed). The engine
    /// adds the file's name.
    #[doc(alias = "createMesh")]
    fn load(&self, file: &File, files: &FileSystem) -> Result<MeshData>;
}

/// A parsed mesh, as plain data. It holds no handle, so it can be made on any thread.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MeshData {
    /// The submeshes. Each part becomes one [`MeshBuffer`](super::MeshBuffer).
    pub parts: Vec<MeshPart>,
    /// The materials that [`MeshPart::material`] indexes.
    pub materials: Vec<MaterialData>,
    /// Named images that are embedded in the file, or that the loader derived from other images. A material's texture
    /// name is looked up here first, and in the file system second.
    pub images: Vec<(String, Image)>,
    /// The joints, morph weights and animations.
    pub rig: RigData,
    /// A level's entities, such as spawn points. They are not drawn.
    pub markers: Vec<Marker>,
}

/// A submesh: the triangles of one mesh buffer, which share a material.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MeshPart {
    /// The part's name in the file, or "".
    pub name: String,
    /// The vertices, in the engine's left-handed space.
    pub vertices: Vec<Vertex>,
    /// Indices into `vertices`: three for each triangle, whose front face winds clockwise, or as `topology` says.
    pub indices: Vec<u32>,
    /// Whether the part is made of triangles, lines or points.
    pub topology: Topology,
    /// An index into [`MeshData::materials`], or `None` for the default material.
    pub material: Option<usize>,
    /// The skin weights that bind the vertices to joints, in any order.
    pub influences: Vec<Influence>,
    /// The morph targets (blend shapes), which are applied before skinning.
    pub morph_targets: Vec<MorphTarget>,
}

impl MeshPart {
    /// A part with no name, in the default material.
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>) -> Self {
        Self { vertices, indices, ..Self::default() }
    }
}

/// A material as a file describes it: a [`Material`] whose textures are still names, so that it can be made
/// on another thread.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "they are documented on Material")]
pub struct MaterialData {
    /// The material's name in the file. `None` for a material that the loader made up.
    pub name: Option<String>,
    /// The texture's path as the file gives it. The engine looks for it beside the mesh's file.
    pub texture: Option<String>,
    /// The path of a lightmap or another second texture, which is looked for in the same way as `texture`.
    pub second_texture: Option<String>,
    /// What makes the material physically based. Its textures are looked for in the same way as `texture`.
    pub pbr: Option<Box<Pbr<String>>>,
    pub material_type: MaterialType,
    pub sampler: Sampler,
    pub second_sampler: Sampler,
    pub texture_matrix: TextureMatrix,
    pub second_texture_matrix: TextureMatrix,
    pub relief: Relief,
    pub casts_shadows: bool,
    pub lighting: bool,
    pub color: Color,
    pub ambient: Color,
    pub diffuse: Color,
    pub specular: Color,
    pub emissive: Color,
    pub shininess: f32,
    pub color_material: ColorMaterial,
    pub alpha_cutoff: f32,
    pub wireframe: bool,
    pub flat_shading: bool,
    pub culling: Culling,
    pub depth_test: DepthTest,
    pub depth_write: bool,
    pub fog: bool,
}

/// Builds a `Material` from a `MaterialData`, or the reverse, by copying the fields that the two share.
///
/// The struct literal has no `..`, so a field that is added to either type does not compile until it is listed.
macro_rules! convert_material {
    ($from:expr, $to:ident { $($rest:tt)* }) => {
        convert_material!($from, $to { $($rest)* } material_type sampler second_sampler lighting color ambient diffuse
            specular emissive shininess color_material alpha_cutoff wireframe flat_shading culling depth_test
            depth_write fog texture_matrix second_texture_matrix relief casts_shadows)
    };
    ($from:expr, $to:ident { $($rest:tt)* } $($field:ident)+) => {
        $to { $($field: $from.$field,)+ $($rest)* }
    };
}

impl Default for MaterialData {
    fn default() -> Self {
        Self::from(&Material::default())
    }
}

/// Copies every setting except the textures and the shader.
impl From<&Material> for MaterialData {
    fn from(material: &Material) -> Self {
        let pbr = material.pbr.as_ref().map(|pbr| Box::new(pbr.without_maps()));
        convert_material!(material, MaterialData { name: None, texture: None, second_texture: None, pbr })
    }
}

impl MaterialData {
    /// The names of all the material's textures.
    pub(super) fn textures(&self) -> impl Iterator<Item = &str> {
        let maps = self.pbr.iter().flat_map(|pbr| pbr.maps()).map(|(_, map)| &map.texture);
        self.texture.iter().chain(&self.second_texture).chain(maps).map(String::as_str)
    }

    /// The names of the textures that the material reads as sRGB colours.
    pub(crate) fn srgb_textures(&self) -> impl Iterator<Item = &str> {
        self.pbr.iter().flat_map(|pbr| {
            let maps = pbr.maps().filter(|(kind, _)| kind.is_srgb()).map(|(_, map)| map.texture.as_str());
            self.texture.as_deref().into_iter().chain(maps)
        })
    }

    /// Makes the material. `texture_of` supplies the texture for each texture name.
    pub(crate) fn to_material(&self, mut texture_of: impl FnMut(&str) -> Result<Handle<Texture>>) -> Result<Material> {
        let texture = self.texture.as_deref().map(&mut texture_of).transpose()?;
        let second_texture = self.second_texture.as_deref().map(&mut texture_of).transpose()?;
        let pbr = self.pbr.as_ref().map(|pbr| pbr.convert_textures(|_, name| texture_of(name))).transpose()?;
        Ok(convert_material!(self, Material { texture, second_texture, shader: None, pbr: pbr.map(Rc::new) }))
    }
}
