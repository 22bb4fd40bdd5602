//! The context that factories are given. It resolves the assets that a scene file names or stores, and logs warnings.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;

use super::budget::Budget;
use super::material::color_maps::ColorMaps;
use super::memo::Memo;
use super::node_references::NodeReferences;
use super::stored::{AssetType, LoadedAssets};
use super::{shapes, stored};
use crate::base::{ErrorKind, Handle, Result};
use crate::io::{AssetFile, Location};
use crate::irr::format::attributes::Attributes;
use crate::mesh::{Mesh, Model};
use crate::nodes::HeightMap;
use crate::scene::SceneManager;
use crate::video::{Environment, Texture};

/// The state of one `load_scene` call, through which a factory loads assets.
#[derive(Debug)]
pub struct LoadContext<'a> {
    scene: &'a SceneManager,
    file: &'a Path,
    pub(crate) budget: Budget,
    pub(crate) stored: LoadedAssets,
    pub(crate) color_maps: ColorMaps,
    pub(crate) node_references: NodeReferences,
    /// Keyed by the path as the file spells it, so that a missing asset is searched for once and has one placeholder.
    textures: Memo<Handle<Texture>>,
    meshes: Memo<Handle<Mesh>>,
    shape_meshes: Memo<Handle<Mesh>>,
    height_maps: Memo<Handle<HeightMap>>,
    environments: Memo<Handle<Environment>>,
    /// The addresses of the meshes that a node has copied. `meshes` and `shape_meshes` keep them alive.
    copied_meshes: RefCell<HashSet<*const Mesh>>,
    /// The asset paths that the current node has asked for, in order, as the file spells them.
    pub(crate) original_paths: RefCell<Vec<Rc<str>>>,
    warnings: RefCell<HashSet<String>>,
}

impl<'a> LoadContext<'a> {
    pub(crate) fn new(scene: &'a SceneManager, file: &'a Path, stored_assets: Vec<Attributes>) -> Self {
        Self {
            scene,
            file,
            budget: Budget::new(scene.services.files.limits()),
            stored: LoadedAssets::new(stored_assets),
            color_maps: ColorMaps::default(),
            node_references: NodeReferences::default(),
            textures: Memo::default(),
            meshes: Memo::default(),
            shape_meshes: Memo::default(),
            height_maps: Memo::default(),
            environments: Memo::default(),
            copied_meshes: RefCell::default(),
            original_paths: RefCell::default(),
            warnings: RefCell::default(),
        }
    }

    /// The scene that is being added to.
    pub fn scene(&self) -> &SceneManager {
        self.scene
    }

    /// The scene file.
    pub fn file(&self) -> &Path {
        self.file
    }

    /// The texture that the scene file stores or names as `path`. If no such file exists, a texture that was added to
    /// the driver under that name is used. A texture that cannot be loaded gives a warning and a white placeholder.
    ///
    /// # Errors
    /// The texture is stored in the file and damaged, or the device is closed.
    pub fn texture(&self, path: &str) -> Result<Handle<Texture>> {
        if let Some(asset) = self.stored.find(path, AssetType::Texture) {
            self.record_path(asset.text("File").unwrap_or(path));
            return self
                .textures
                .get_or_load(path, || stored::load_texture(self, asset, self.color_maps.space_of(path)));
        }
        self.record_path(path);
        self.textures.get_or_load(path, || {
            let driver = &self.scene.services.driver;
            match driver.texture_cache().get(path.as_ref()) {
                Some(added) if self.find(path).is_err() => Ok(added),
                _ => driver.texture_beside_in(self.file, path, self.color_maps.space_of(path)),
            }
        })
    }

    /// The mesh that the scene file stores or names as `path`. A mesh that is missing or of an unknown format gives a
    /// warning and an empty placeholder.
    ///
    /// # Errors
    /// The mesh is there but damaged or unreadable, or the device is closed.
    pub fn mesh(&self, path: &str) -> Result<Handle<Mesh>> {
        self.record_path(path);
        self.meshes.get_or_load(path, || {
            if let Some(asset) = self.stored.find(path, AssetType::Mesh) {
                return stored::load_mesh(self, asset);
            }
            let location = self.find(path);
            match location.clone().and_then(|location| self.scene.mesh_at(&location)) {
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::Unsupported) => {
                    self.warn(format!("a mesh is left out: {error}"));
                    Ok(match location {
                        Ok(location) => Mesh::placeholder(&location.path, AssetFile::found(&location)),
                        Err(_) => Mesh::placeholder(path.as_ref(), AssetFile::Missing(path.to_owned())),
                    })
                }
                loaded => loaded,
            }
        })
    }

    /// The model in the file that the scene file names as `path`. One that is missing or of an unknown format gives a
    /// warning and `None`.
    pub(crate) fn model(&self, path: &str) -> Result<Option<Handle<Model>>> {
        match self.find(path).and_then(|location| self.scene.model_at(&location)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::Unsupported) => {
                self.warn(format!("a model is left out: {error}"));
                Ok(None)
            }
            loaded => loaded.map(Some),
        }
    }

    /// The height map that the scene file stores or names as `path`. A missing one gives a warning and an empty
    /// placeholder.
    pub(crate) fn height_map(&self, path: &str) -> Result<Handle<HeightMap>> {
        self.record_path(path);
        self.height_maps.get_or_load(path, || {
            if let Some(asset) = self.stored.find(path, AssetType::HeightMap) {
                return stored::load_height_map(self, asset);
            }
            match self.find(path) {
                Ok(location) => HeightMap::read(&self.scene.services.files, &location),
                Err(error) => {
                    self.warn(format!("a terrain is left empty: {error}"));
                    Ok(HeightMap::in_place_of(self.file, path))
                }
            }
        })
    }

    /// The environment that the scene file stores or names as `path`.
    pub(crate) fn environment(&self, path: &str) -> Result<Handle<Environment>> {
        self.record_path(path);
        self.environments.get_or_load(path, || match self.stored.find(path, AssetType::Environment) {
            Some(asset) => stored::load_environment(self, asset),
            None => self.scene.services.driver.environment_at(&self.find(path)?),
        })
    }

    /// The mesh that the attribute `Mesh` names, or else the procedural shape in `ml:Shape`, or else an empty mesh.
    pub(crate) fn mesh_of(&self, attributes: &Attributes) -> Result<Handle<Mesh>> {
        match (attributes.text("Mesh").filter(|path| !path.is_empty()), attributes.text(shapes::ATTRIBUTE)) {
            (Some(path), _) => self.mesh(path),
            (None, Some(shape)) => self.shape_meshes.get_or_load(shape, || shapes::create(&self.budget, shape)),
            (None, None) => Ok(Mesh::new([])),
        }
    }

    /// Like [`mesh_of`](Self::mesh_of), for a node that copies the triangles. Each copy after the first counts against
    /// the budget.
    pub(crate) fn mesh_to_copy(&self, attributes: &Attributes) -> Result<Handle<Mesh>> {
        let mesh = self.mesh_of(attributes)?;
        if !self.copied_meshes.borrow_mut().insert(&raw const *mesh) {
            self.budget.add_triangles(mesh.triangle_count() as u64)?;
        }
        Ok(mesh)
    }

    /// Resolves `path` relative to the scene file.
    pub(crate) fn find(&self, path: &str) -> Result<Location> {
        self.scene.services.files.locate_beside(self.file, path.as_ref())
    }

    /// Records how the file spells `path`, so that the current node is saved with the same spelling.
    pub(crate) fn record_path(&self, path: &str) {
        self.original_paths.borrow_mut().push(path.into());
    }

    /// Logs a warning, unless this load has already logged the same one.
    pub(crate) fn warn(&self, message: String) {
        if self.warnings.borrow_mut().insert(message.clone()) {
            log::warn!("{}: {message}", self.file.display());
        }
    }
}
