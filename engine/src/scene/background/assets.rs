//! Loads one file of each kind in the background, and reserves the result in its cache.

use std::any::Any;

use super::task::load_all;
use super::worker::is_from_panic;
use super::{Share, Task};
use crate::base::{Error, Handle, Result};
use crate::io::{AssetFile, FileSystem, Location, extension_of};
use crate::mesh::{MaterialTexture, Mesh, Model, Prepared};
use crate::scene::mesh_assets::{Loader, MeshAsset};
use crate::video::{
    Alpha, ColorSpace, Decoding, Environment, HdrImage, Image, MipChain, Panorama, Texture, TextureFile, TextureOrigin,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum AssetKind {
    Mesh,
    Model,
    Texture,
    Environment,
}

/// A file that a scene file names.
pub(crate) struct SceneAsset {
    pub(crate) kind: AssetKind,
    pub(crate) file: Location,
    /// The form in which a texture will be read.
    pub(crate) space: ColorSpace,
}

/// A mesh or a model that is reserved in its cache, or was found there.
pub(super) struct ReservedAsset<T> {
    pub(super) asset: Handle<T>,
    pub(super) is_new: bool,
}

/// A texture of a material, after the search for its file.
struct LocatedTexture {
    name: String,
    space: ColorSpace,
    source: TextureSource,
}

enum TextureSource {
    Embedded(Image),
    File(Result<Location>),
}

impl Task {
    /// Takes the steps of `Services::mesh_asset_at`.
    pub(super) async fn mesh_asset<T: MeshAsset>(
        &self,
        kind: AssetKind,
        file: &Location,
        mut share: Share,
    ) -> Result<ReservedAsset<T>> {
        let cache = T::cache(&self.services);
        let in_file = |error: Error| error.in_file(&file.path);
        let claim = self.claim(kind, file).await;
        let found = |asset| Ok(ReservedAsset { asset, is_new: false });
        if let Some(asset) = cache.get_or_reserved(&claim.identity) {
            return found(asset);
        }
        let parsed = self.parse::<T>(file).await;
        // A blocking call may have loaded the file in the meantime.
        if let Some(asset) = cache.get_or_reserved(&claim.identity) {
            return found(asset);
        }
        let (data, textures) = parsed.map_err(in_file)?;
        share.advance(1, 3);

        let texture_share = share.split(textures.len(), textures.len() + 1);
        let loaded = load_all(textures, texture_share, |texture, share| self.material_texture(file, texture, share));
        let textures = loaded.await.map_err(in_file)?.into_iter().collect();
        let asset = T::finish(data, file, &textures).map_err(in_file)?;
        self.upload_geometries(T::meshes(&asset), share).await.map_err(in_file)?;
        Ok(ReservedAsset { asset: cache.reserve(file, asset), is_new: true })
    }

    async fn parse<T: MeshAsset>(&self, file: &Location) -> Result<(T::Data, Vec<LocatedTexture>)> {
        match self.services.mesh_loader_for(&extension_of(&file.path))? {
            Loader::Shared(loader) => {
                let parse = move |file: &Location, files: &FileSystem| {
                    Ok(locate_textures(T::parse(&loader, file.read(&files.limits())?, files)?, file, files))
                };
                self.on_worker(file, parse).await
            }
            Loader::Local(loader) => {
                let contents = self.on_worker(file, |file, files| file.read(&files.limits())).await?;
                self.take_whole_frame().await;
                let data = loader.load(&contents, &self.services.files)?;
                self.scene()?;
                let prepare = move |file: &Location, files: &FileSystem| {
                    Ok(locate_textures(T::prepare(data, &files.limits())?, file, files))
                };
                self.on_worker(file, prepare).await
            }
        }
    }

    /// A texture whose file cannot be loaded gives a warning, and is white.
    async fn material_texture(
        &self,
        mesh_file: &Location,
        texture: LocatedTexture,
        share: Share,
    ) -> Result<(String, Handle<Texture>)> {
        let LocatedTexture { name, space, source } = texture;
        let location = match source {
            TextureSource::File(location) => location,
            TextureSource::Embedded(image) => {
                let chain = self.on_worker(mesh_file, move |_, files| {
                    files.limits().check_image_size(image.size())?;
                    Ok(MipChain::new(image, space, false))
                });
                let texture = self.upload_texture(&name, chain.await?, TextureOrigin::Pixels, share).await?;
                return Ok((name, texture));
            }
        };
        let error = match &location {
            Ok(file) => match self.texture(file, space, share).await {
                Ok(texture) => return Ok((name, texture)),
                Err(error) => error,
            },
            Err(error) => error.clone(),
        };
        self.shared.budget.spend(0).await;
        let driver = &self.services.driver;
        let texture =
            driver.white_in_place_of(&mesh_file.path, &name, location.as_ref().ok(), Alpha::AsStored, &error)?;
        Ok((name, texture))
    }

    async fn texture(&self, file: &Location, space: ColorSpace, mut share: Share) -> Result<Handle<Texture>> {
        let cache = self.services.driver.texture_cache();
        let claim = self.claim(AssetKind::Texture, file).await;
        if let Some(texture) = cache.get_or_reserved(&claim.identity) {
            return Ok(texture);
        }
        let decode = move |file: &Location, files: &FileSystem| {
            let decoded = TextureFile::read(files, file)?;
            Ok(MipChain::new(decoded.image, space, decoded.premultiplied))
        };
        let chain = self.on_worker(file, decode).await?;
        share.advance(1, 2);
        let origin = TextureOrigin::File { file: AssetFile::found(file), alpha: Alpha::AsStored };
        let texture = self.upload_texture(&file.path.to_string_lossy(), chain, origin, share).await;
        Ok(cache.reserve(file, texture.map_err(|error| error.in_file(&file.path))?))
    }

    pub(super) async fn environment(&self, file: &Location, mut share: Share) -> Result<Handle<Environment>> {
        let cache = self.services.driver.environment_cache();
        let claim = self.claim(AssetKind::Environment, file).await;
        if let Some(environment) = cache.get_or_reserved(&claim.identity) {
            return Ok(environment);
        }
        let panorama = self.on_worker(file, |file, files| HdrImage::read(file, Decoding::of(files)).map(Panorama::new));
        let panorama = panorama.await?;
        share.advance(1, 2);
        let environment = self.upload_environment(file, panorama, share).await;
        Ok(cache.reserve(file, environment.map_err(|error| error.in_file(&file.path))?))
    }

    /// Loads the `assets` of a scene file, so that building its nodes finds them reserved. They stay so while the
    /// result lives.
    ///
    /// A failure is left for the building to meet and report, because no node may ask for that file. Only a panic is an
    /// error here, so that it is not repeated on the device's thread.
    pub(crate) async fn prefetch(&self, assets: Vec<SceneAsset>, share: Share) -> Result<Vec<Box<dyn Any>>> {
        let prefetch = |asset, share| async move {
            match self.prefetch_one(asset, share).await {
                Err(error) if !is_from_panic(&error) => Ok(None),
                result => result.map(Some),
            }
        };
        Ok(load_all(assets, share, prefetch).await?.into_iter().flatten().collect())
    }

    async fn prefetch_one(&self, SceneAsset { kind, file, space }: SceneAsset, share: Share) -> Result<Box<dyn Any>> {
        let asset: Box<dyn Any> = match kind {
            AssetKind::Mesh => Box::new(self.mesh_asset::<Mesh>(kind, &file, share).await?),
            AssetKind::Model => Box::new(self.mesh_asset::<Model>(kind, &file, share).await?),
            AssetKind::Texture => Box::new(self.texture(&file, space, share).await?),
            AssetKind::Environment => Box::new(self.environment(&file, share).await?),
        };
        Ok(asset)
    }
}

fn locate_textures<T>(prepared: Prepared<T>, file: &Location, files: &FileSystem) -> (T, Vec<LocatedTexture>) {
    let locate = |MaterialTexture { name, space, embedded }| {
        let source = match embedded {
            Some(image) => TextureSource::Embedded(image),
            None => TextureSource::File(files.locate_beside(&file.path, name.as_ref())),
        };
        LocatedTexture { name, space, source }
    };
    (prepared.asset, prepared.textures.into_iter().map(locate).collect())
}
