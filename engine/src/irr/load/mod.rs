//! Loading a scene: parse the file, and then build all of its nodes or none.

mod animators;
mod background;
mod builder;
pub(super) mod loaded_scene;

use std::cell::Cell;
use std::path::{Path, PathBuf};

use scopeguard::ScopeGuard;

use super::LoadContext;
use super::assets::material::color_maps::ColorMaps;
use super::format::document::Document;
use super::format::source_file::{SourceFile, decode_scene_text};
use crate::base::{Error, Result};
use crate::io::{Limits, Location};
use crate::scene::SceneManager;
use builder::SceneBuilder;
use loaded_scene::LoadedScene;

/// How many records a device has loaded, which is the next file's first
/// [`Record::sequence`](super::format::document::Record::sequence).
#[derive(Default)]
struct LoadedRecordCount(Cell<u64>);

/// A scene file as plain data, which any thread can make.
struct ParsedScene {
    path: PathBuf,
    document: Document,
    color_maps: ColorMaps,
    source: SourceFile,
}

impl ParsedScene {
    fn read(location: &Location, limits: &Limits) -> Result<Self> {
        let file = location.read(limits)?;
        let in_file = |error: Error| error.in_file(file.path());
        let text = decode_scene_text(&file).map_err(in_file)?;
        let document = Document::parse(&text).map_err(in_file)?;
        let color_maps = ColorMaps::of(&document);
        Ok(Self { path: file.path().to_owned(), document, color_maps, source: SourceFile::new(location, &file, &text) })
    }
}

impl SceneManager {
    /// Adds the nodes of an Irrlicht `.irr` file under the root, and applies the file's ambient light, environment,
    /// fog and root settings. The camera that was saved as active, or else the last camera, becomes the active one.
    /// Animators start at the current time.
    ///
    /// A missing mesh or texture gives a logged warning, and its node is still added. A node whose type has no
    /// [factory](Self::add_node_factory) is added as an empty node, also with a warning.
    ///
    /// # Errors
    /// The file is missing or malformed, a mesh that it names is malformed, a factory failed, or the device is closed.
    /// The scene and the caches are then unchanged.
    #[doc(alias = "loadScene")]
    pub fn load_scene(&self, path: impl AsRef<Path>) -> Result<LoadedScene> {
        let files = &self.services.files;
        self.build_scene(ParsedScene::read(&files.locate(path.as_ref())?, &files.limits())?)
    }

    fn build_scene(&self, ParsedScene { path, mut document, color_maps, source }: ParsedScene) -> Result<LoadedScene> {
        let driver = &self.services.driver;
        driver.ensure_open()?;
        let loaded_records = &self.services.extension::<LoadedRecordCount>().0;
        document.renumber(loaded_records.get());
        loaded_records.set(loaded_records.get() + document.records.len() as u64);

        // Roll back from a guard, because a custom factory may panic as well as return an error.
        let camera = self.active_camera();
        let mark = self.root().link_sequence();
        let meshes = self.mesh_cache().checkpoint();
        let models = self.model_cache().checkpoint();
        let textures = driver.texture_cache().checkpoint();
        let environments = driver.environment_cache().checkpoint();
        let roll_back = scopeguard::guard((), |()| {
            self.root().remove_children_linked_after(mark);
            self.replace_camera(camera);
            self.mesh_cache().roll_back(meshes);
            self.model_cache().roll_back(models);
            driver.texture_cache().roll_back(textures);
            driver.environment_cache().roll_back(environments);
        });
        let mut context = LoadContext::new(self, &path, document.stored_assets);
        context.color_maps = color_maps;

        let loaded =
            SceneBuilder::new(context, source).build(document.records).map_err(|error| error.in_file(&path))?;
        ScopeGuard::into_inner(roll_back);
        Ok(loaded)
    }
}
