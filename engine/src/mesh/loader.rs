//! What a mesh format's parser is given, and the plain data that it gives back.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::deformation::Deformation;
use super::rig::require;
use super::{Influence, Marker, Mesh, MeshBuffer, MorphTarget, Origin, Rig, RigData};
use crate::base::{Color, Error, ErrorKind, Handle, Result};
use crate::io::{File, FileSystem};
use crate::video::{
    ColorMaterial, Culling, DepthTest, Image, Material, MaterialType, Relief, Sampler, Texture, TextureMatrix, Vertex,
    VideoDriver,
};

/// A parser for one mesh format. Register yours with `SceneManager::add_mesh_loader`.
pub trait IMeshLoader: 'static {
    /// Whether it reads files with this extension, which is in lower case and has no dot.
    #[doc(alias = "isALoadableFileExtension")]
    fn reads_extension(&self, extension: &str) -> bool;

    /// Parses `file`. Files that it names can be had from [`FileSystem::read_beside`].
    ///
    /// # Errors
    /// Give the place and the cause, with [`Error::malformed`]; the engine adds the file's name.
    #[doc(alias = "createMesh")]
    fn load(&self, file: &File, files: &FileSystem) -> Result<MeshData>;
}

/// A parsed mesh. It holds no handle, so it can be made on any thread.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MeshData {
    /// Each becomes a mesh buffer.
    pub parts: Vec<MeshPart>,
    /// The materials that the parts choose from.
    pub materials: Vec<MaterialData>,
    /// Pictures that the file holds inside itself. A material's texture that has one of these names is that picture.
    pub images: Vec<(String, Image)>,
    /// What moves it.
    pub rig: RigData,
    /// What a level places but does not draw.
    pub markers: Vec<Marker>,
}

/// The triangles of one mesh buffer.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MeshPart {
    /// What the file calls it.
    pub name: String,
    /// The vertices, in the engine's left-handed space.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle, clockwise from the front.
    pub indices: Vec<u32>,
    /// An index into [`MeshData::materials`], or `None` for the default material.
    pub material: Option<usize>,
    /// How its vertices follow the joints, in any order.
    pub influences: Vec<Influence>,
    /// Its other shapes, which apply before the joints do.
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
    /// What the file calls it; `None` for one that the loader made up.
    pub name: Option<String>,
    /// The texture's path as the file gives it. The engine looks for it beside the mesh's file.
    pub texture: Option<String>,
    /// Likewise, for a lightmap or another second layer.
    pub second_texture: Option<String>,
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

/// Builds one of the two from the fields that they share.
macro_rules! converted {
    ($from:expr, $to:ident { $($rest:tt)* }) => {
        converted!($from, $to { $($rest)* } material_type sampler second_sampler lighting color ambient diffuse specular emissive
            shininess color_material alpha_cutoff wireframe flat_shading culling depth_test depth_write fog
            texture_matrix second_texture_matrix relief casts_shadows)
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

/// Without its textures.
impl From<&Material> for MaterialData {
    fn from(material: &Material) -> Self {
        converted!(material, MaterialData { name: None, texture: None, second_texture: None })
    }
}

impl MaterialData {
    pub(crate) fn load(&self, mut texture_of: impl FnMut(&str) -> Result<Handle<Texture>>) -> Result<Material> {
        let texture = self.texture.as_deref().map(&mut texture_of).transpose()?;
        let second_texture = self.second_texture.as_deref().map(&mut texture_of).transpose()?;
        Ok(converted!(self, Material { texture, second_texture, shader: None }))
    }
}

impl MeshData {
    /// Checks the data, and only then loads the textures of the materials in use.
    pub(crate) fn into_mesh(self, file: &Path, driver: &VideoDriver) -> Result<Handle<Mesh>> {
        let Self { mut parts, materials, images, rig, markers } = self;
        require(
            parts.iter().all(|part| part.material < Some(materials.len())),
            "a part uses a material that is not there",
        )?;
        let labels: Vec<_> = parts.iter_mut().map(|part| (std::mem::take(&mut part.name), part.material)).collect();
        let parts = parts.into_iter().map(|part| Deformation::new(part, &rig)).collect::<Result<_>>();
        let rig = Rig::new(rig, parts.map_err(|error| Error::new(ErrorKind::Malformed, error.cause()))?)?;

        let (images, mut textures): (HashMap<_, _>, HashMap<String, Handle<Texture>>) =
            (images.into_iter().collect(), HashMap::new());
        let mut texture_of = |name: &str| {
            let load = || {
                images
                    .get(name)
                    .map_or_else(|| driver.texture_beside(file, name), |image| driver.upload(name, image, false))
            };
            let texture = textures.get(name).cloned().map_or_else(load, Ok)?;
            Ok(textures.entry(name.to_owned()).or_insert(texture).grab())
        };
        let rest = rig.rest_pose();
        let buffers = rig.parts.iter().zip(labels).map(|(part, (name, index))| {
            let material = index.map(|index| materials[index].load(&mut texture_of)).transpose()?;
            let mut buffer = MeshBuffer::new(&part.posed(&rest), material.unwrap_or_default());
            (buffer.name, buffer.material_name) = (name, index.and_then(|index| materials[index].name.clone()));
            Ok(buffer)
        });
        let buffers = buffers.collect::<Result<_>>()?;
        let is_plain =
            rig.data.joints.is_empty() && rig.data.morph_weights.is_empty() && rig.data.animations.is_empty();
        let names = materials.into_iter().filter_map(|material| material.name).collect();
        let mut mesh = Mesh::of(buffers, names, (!is_plain).then(|| Rc::new(rig)));
        mesh.markers = markers;
        Ok(mesh.coming_from(Origin::File(file.to_owned())))
    }
}
