//! The steps that load a mesh or a model. Blocking loads and background loads both take them.

use std::rc::Rc;
use std::sync::Arc;

use super::Services;
use crate::base::{Handle, Result};
use crate::io::{AssetFile, Cache, File, FileSystem, Limits, Location, extension_of};
use crate::mesh::{
    BuiltInLoader, IMeshLoader, Mesh, MeshBuffer, MeshData, Model, ModelSource, Prepared, PreparedMesh, PreparedModel,
    TexturesByName,
};
use crate::video::Material;

/// The parser of a mesh format.
#[derive(Clone)]
pub(super) enum Loader {
    /// Runs only on the device's thread.
    Local(Rc<dyn IMeshLoader>),
    Shared(SharedLoader),
}

/// A parser that runs on any thread.
#[derive(Clone)]
pub(super) enum SharedLoader {
    BuiltIn,
    Added(Arc<dyn IMeshLoader + Send + Sync>),
}

impl Loader {
    pub(super) fn reads_extension(&self, extension: &str) -> bool {
        match self {
            Self::Local(loader) => loader.reads_extension(extension),
            Self::Shared(loader) => loader.as_dyn().reads_extension(extension),
        }
    }
}

impl SharedLoader {
    fn as_dyn(&self) -> &dyn IMeshLoader {
        match self {
            Self::BuiltIn => &BuiltInLoader,
            Self::Added(loader) => &**loader,
        }
    }

    /// Frees the file's bytes as soon as they are parsed.
    fn load(&self, file: File, files: &FileSystem) -> Result<MeshData> {
        self.as_dyn().load(&file, files)
    }
}

/// What a mesh's file can be loaded as.
pub(super) trait MeshAsset: Sized + 'static {
    type Data: Send + 'static;

    fn cache(services: &Services) -> &Cache<Self>;

    /// Runs on any thread.
    fn prepare(data: MeshData, limits: &Limits) -> Result<Prepared<Self::Data>>;

    /// Parses and prepares, on any thread.
    fn parse(loader: &SharedLoader, file: File, files: &FileSystem) -> Result<Prepared<Self::Data>> {
        Self::prepare(loader.load(file, files)?, &files.limits())
    }

    /// Makes the handles, on the device's thread.
    fn finish(data: Self::Data, location: &Location, textures: &TexturesByName) -> Result<Handle<Self>>;

    /// The meshes that the asset's nodes draw.
    fn meshes(asset: &Handle<Self>) -> &[Handle<Mesh>];

    fn materials(&self) -> impl Iterator<Item = &Material>;
}

impl MeshAsset for Mesh {
    type Data = PreparedMesh;

    fn cache(services: &Services) -> &Cache<Self> {
        &services.meshes
    }

    fn prepare(data: MeshData, _: &Limits) -> Result<Prepared<PreparedMesh>> {
        data.prepare()
    }

    fn finish(data: PreparedMesh, location: &Location, textures: &TexturesByName) -> Result<Handle<Self>> {
        let mesh = data.into_mesh(&location.path, textures)?;
        mesh.set_asset_file(AssetFile::found(location));
        Ok(mesh)
    }

    fn meshes(mesh: &Handle<Self>) -> &[Handle<Mesh>] {
        std::slice::from_ref(mesh)
    }

    fn materials(&self) -> impl Iterator<Item = &Material> {
        self.buffers().iter().map(MeshBuffer::material)
    }
}

impl MeshAsset for Model {
    type Data = PreparedModel;

    fn cache(services: &Services) -> &Cache<Self> {
        &services.models
    }

    fn prepare(data: MeshData, limits: &Limits) -> Result<Prepared<PreparedModel>> {
        ModelSource::from_mesh_data(data, limits)?.prepare()
    }

    fn parse(loader: &SharedLoader, file: File, files: &FileSystem) -> Result<Prepared<PreparedModel>> {
        if matches!(loader, SharedLoader::BuiltIn) && BuiltInLoader.reads_model_extension(&extension_of(file.path())) {
            let data = BuiltInLoader.load_model(&file, files)?;
            drop(file);
            ModelSource::from_model_data(data, &files.limits())?.prepare()
        } else {
            Self::prepare(loader.load(file, files)?, &files.limits())
        }
    }

    fn finish(data: PreparedModel, location: &Location, textures: &TexturesByName) -> Result<Handle<Self>> {
        data.into_model(location, textures)
    }

    fn meshes(model: &Handle<Self>) -> &[Handle<Mesh>] {
        &model.meshes
    }

    fn materials(&self) -> impl Iterator<Item = &Material> {
        self.materials.iter()
    }
}
