//! The context that savers are given. It names assets for the scene file, collects warnings, and builds errors that
//! name the node being saved.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use super::budget::Budget;
use super::paths::AssetPaths;
use super::stored::SavedAssets;
use super::{shapes, stored};
use crate::base::{Error, ErrorKind, Handle, ObjectId, Result};
use crate::io::AssetFile;
use crate::irr::format::attributes::{Attributes, Entry};
use crate::irr::format::values::TexturePath;
use crate::irr::metadata::SaveMetadata;
use crate::irr::models::links::ModelMember;
use crate::mesh::{Mesh, Model, Origin};
use crate::scene::{SceneManager, SceneNode};
use crate::video::{Texture, TextureOrigin};

/// The state of one `save_scene` call, through which a saver refers to assets.
#[derive(Debug)]
pub struct SaveContext<'a> {
    scene: &'a SceneManager,
    file: &'a Path,
    pub(crate) budget: Budget,
    pub(crate) paths: AssetPaths<'a>,
    pub(crate) stored: SavedAssets,
    /// The index of each node's record in the file. The root's is 0.
    pub(crate) record_indices: HashMap<SceneNode, usize>,
    /// The nodes that belong to the scene's models.
    pub(crate) model_members: HashMap<ObjectId, ModelMember>,
    /// The parts that need a record even if they are unchanged, because an animator refers to them.
    pub(crate) referenced_parts: RefCell<HashSet<ObjectId>>,
    /// The names of the meshes that a node copies. See [`set_copied_mesh`](Self::set_copied_mesh).
    copied_meshes: RefCell<HashSet<String>>,
    /// The node that is being saved.
    current_node: RefCell<SceneNode>,
    /// The index in the current node's original paths at which the next search starts.
    next_original_path: Cell<usize>,
    /// The first error of a public method that cannot return one. [`check`](Self::check) reports it.
    deferred_error: RefCell<Option<Error>>,
    warnings: RefCell<HashMap<String, WarningTally>>,
}

/// How often one warning was given, and for which node first.
#[derive(Debug)]
struct WarningTally {
    order: usize,
    first_node_name: String,
    count: usize,
}

impl<'a> SaveContext<'a> {
    pub(crate) fn new(scene: &'a SceneManager, file: &'a Path) -> Self {
        Self {
            scene,
            file,
            budget: Budget::new(scene.services.files.limits()),
            paths: AssetPaths::new(&scene.services.files, file),
            stored: SavedAssets::default(),
            record_indices: HashMap::new(),
            model_members: HashMap::new(),
            referenced_parts: RefCell::default(),
            copied_meshes: RefCell::default(),
            current_node: RefCell::new(scene.root().grab()),
            next_original_path: Cell::new(0),
            deferred_error: RefCell::default(),
            warnings: RefCell::default(),
        }
    }

    /// The scene that is being saved.
    pub fn scene(&self) -> &SceneManager {
        self.scene
    }

    /// The scene file.
    pub fn file(&self) -> &Path {
        self.file
    }

    /// The path to write for the file that the file system finds at `path`. It is relative to the scene file's folder.
    /// An embedded or archived file is written by its name there. If no file is found, this warns and returns `path`
    /// unchanged.
    pub fn path(&self, path: impl AsRef<Path>) -> String {
        let path = path.as_ref();
        let found = self.scene.services.files.locate(path).ok();
        found.and_then(|found| self.path_of(&AssetFile::Found(found))).unwrap_or_else(|| {
            self.warn(format!("{path:?} is not a file, so only its name is saved"));
            path.to_string_lossy().into_owned()
        })
    }

    /// The name to write for `texture`, from which [`LoadContext::texture`](crate::irr::LoadContext::texture) loads it
    /// again. This is the [path](Self::path) of its file, or else the name under which it is stored in the scene file.
    /// If the texture cannot be stored, the save fails.
    pub fn texture_path(&self, texture: &Handle<Texture>) -> String {
        if let TextureOrigin::File { file, alpha } = &texture.origin
            && let Some(path) = self.path_of(file)
        {
            return stored::save_texture_file(self, path, *alpha);
        }
        self.defer_error(stored::save_texture(self, texture))
    }

    /// The name to write for `mesh`, from which [`LoadContext::mesh`](crate::irr::LoadContext::mesh) loads it again.
    /// This is the [path](Self::path) of its file, or else the name under which it is stored in the scene file. If the
    /// mesh cannot be stored, the save fails.
    pub fn mesh_path(&self, mesh: &Handle<Mesh>) -> String {
        let path = mesh.asset_file().and_then(|file| self.path_of(file));
        path.unwrap_or_else(|| self.defer_error(stored::save_mesh(self, mesh)))
    }

    /// Warns that the file will lack some code, such as a callback. Each message is logged once, with the first node
    /// that it applies to. For data that cannot be saved, a saver should return an error instead.
    pub fn warn(&self, message: impl Into<String>) {
        let mut warnings = self.warnings.borrow_mut();
        let order = warnings.len();
        let first = || WarningTally { order, first_node_name: self.current_node.borrow().name(), count: 0 };
        warnings.entry(message.into()).or_insert_with(first).count += 1;
    }

    /// The path to write for `file`, or `None` if no path leads to it. The spelling in the loaded file is kept if it
    /// still resolves.
    pub(crate) fn path_of(&self, file: &AssetFile) -> Option<String> {
        let location = match file {
            AssetFile::Found(location) => location,
            AssetFile::Missing(original) => return Some(original.clone()),
        };
        // A node's assets are saved in the order in which they were loaded, so the next original path nearly always
        // matches.
        let metadata = self.current_metadata();
        let count = metadata.original_paths.len();
        for index in (0..count).map(|step| (self.next_original_path.get() + step) % count) {
            let original = &metadata.original_paths[index];
            if self.paths.is_still_valid(metadata.file.as_deref(), original)
                && self.paths.resolves_to(original, location)
            {
                self.next_original_path.set(index + 1);
                return Some(original.to_string());
            }
        }
        self.paths.path_to(location)
    }

    /// The value of a `<texture>` attribute.
    pub(crate) fn texture(&self, texture: Option<&Handle<Texture>>) -> TexturePath {
        TexturePath(texture.map(|texture| self.texture_path(texture)).unwrap_or_default())
    }

    /// Sets the attribute `Mesh` to the mesh's name. A procedural shape is described in `ml:Shape` instead.
    pub(crate) fn set_mesh(&self, mesh: &Handle<Mesh>, attributes: &mut Attributes) -> Result<()> {
        let shape = shapes::describe(&self.budget, mesh).map_err(|error| self.limit_error(&error))?;
        let has_file = mesh.asset_file().is_some() || matches!(mesh.origin, Origin::ModelMesh { .. });
        let is_empty = !has_file && mesh.buffers().is_empty();
        attributes.set("Mesh", if shape.is_some() || is_empty { String::new() } else { self.mesh_path(mesh) });
        if let Some(shape) = shape {
            attributes.set(shapes::ATTRIBUTE, shape);
        }
        Ok(())
    }

    /// Like [`set_mesh`](Self::set_mesh), for a node that copies the triangles. Each copy after the first counts
    /// against the budget.
    pub(crate) fn set_copied_mesh(&self, mesh: &Handle<Mesh>, attributes: &mut Attributes) -> Result<()> {
        self.set_mesh(mesh, attributes)?;
        let name = match mesh.asset_file() {
            Some(AssetFile::Found(location)) => location.identity().to_string_lossy().into_owned(),
            _ => attributes.text(shapes::ATTRIBUTE).or(attributes.text("Mesh")).unwrap_or_default().to_owned(),
        };
        let is_first = self.copied_meshes.borrow_mut().insert(name);
        self.charge(|budget| budget.add_triangles(if is_first { 0 } else { mesh.triangle_count() as u64 }))
    }

    /// Adds what loading the current node will cost to the budget. Fails if the file would then pass a limit.
    pub(crate) fn charge(&self, add: impl FnOnce(&Budget) -> Result<()>) -> Result<()> {
        add(&self.budget).map_err(|error| self.limit_error(&error))
    }

    /// The error for data of the current node that cannot be saved. `cause` should end with any remedy that is specific
    /// to it.
    pub(crate) fn cannot_save(&self, cause: impl std::fmt::Display) -> Error {
        self.error_for_node(ErrorKind::Unsupported, cause)
    }

    pub(crate) fn set_current_node(&self, node: &SceneNode) {
        self.current_node.replace(node.grab());
        self.next_original_path.set(0);
    }

    /// The model that the current node is a part of.
    pub(crate) fn current_model(&self) -> Option<Handle<Model>> {
        self.model_members.get(&self.current_node.borrow().object_id())?.root.model()
    }

    pub(crate) fn current_metadata(&self) -> Rc<SaveMetadata> {
        SaveMetadata::of_node(&self.current_node.borrow())
    }

    /// Merges the `preserved` attributes of a loaded file into those that a saver has `saved`. A saved value wins,
    /// unless it is a filler for Irrlicht, or is unchanged and only spelled differently in the file.
    pub(crate) fn restore(&self, metadata: &SaveMetadata, preserved: &Attributes, saved: &mut Attributes) {
        saved.markup.extend_from_slice(&preserved.markup);
        if preserved.entries.is_empty() {
            return;
        }
        let key = |entry: &Entry| entry.name.to_ascii_lowercase();
        let indices: HashMap<String, usize> = saved.entries.iter().map(key).zip(0..).collect();
        // A section is one value, so a saved one replaces all of a preserved one.
        let saved_sections: HashSet<_> =
            saved.entries.iter().filter_map(Entry::section_name).map(str::to_owned).collect();
        let mut entries = std::mem::take(&mut saved.entries).into_vec();
        for entry in &preserved.entries {
            if entry.section_name().is_some_and(|name| name.starts_with("ml:") && saved_sections.contains(name)) {
                continue;
            }
            let canonical = entry.canonical_text.get();
            if let Some(&index) = indices.get(&key(entry)) {
                let saved_entry = &mut entries[index];
                let preserved_wins = match canonical {
                    Some(canonical) => saved_entry.text == *canonical,
                    None => !saved_entry.is_used.get(),
                };
                if preserved_wins {
                    *saved_entry = self.rebase_entry(metadata, entry);
                }
            } else if canonical.is_none() {
                entries.push(self.rebase_entry(metadata, entry));
            }
        }
        saved.entries = entries.into();
    }

    /// A copy of a preserved `entry` for the new file. If its value is a path, that is rebased to the new file's
    /// folder.
    pub(crate) fn rebase_entry(&self, metadata: &SaveMetadata, entry: &Entry) -> Entry {
        const PATH_ATTRIBUTES: [&str; 3] = ["Mesh", "Heightmap", "ml:Font"];
        let name = match entry.name.rsplit_once('.') {
            Some((section, name)) if section.starts_with("ml:") => name,
            _ => &*entry.name,
        };
        let is_path = entry.tag.eq_ignore_ascii_case("texture")
            || PATH_ATTRIBUTES.iter().any(|known| name.eq_ignore_ascii_case(known))
            || metadata.original_paths.iter().any(|path| **path == *entry.text);
        let copy = match &metadata.file {
            Some(file) if is_path => Entry::new(&entry.tag, &entry.name, &self.paths.rebased(file, &entry.text)),
            _ => Entry::new(&entry.tag, &entry.name, &entry.text),
        };
        Entry { line: entry.line, ..copy }
    }

    /// Returns the deferred error, if there is one.
    pub(crate) fn check(&self) -> Result<()> {
        self.deferred_error.take().map_or(Ok(()), Err)
    }

    pub(crate) fn log_warnings(&self) {
        let mut warnings: Vec<_> = self.warnings.take().into_iter().collect();
        warnings.sort_by_key(|(_, tally)| tally.order);
        for (message, WarningTally { first_node_name, count, .. }) in warnings {
            let node = if first_node_name.is_empty() { String::new() } else { format!(", node {first_node_name:?}") };
            let times = if count > 1 { format!(" ({count} times)") } else { String::new() };
            log::warn!("{}{node}: {message}{times}", self.file.display());
        }
    }

    fn defer_error(&self, name: Result<String>) -> String {
        name.unwrap_or_else(|error| {
            self.deferred_error.borrow_mut().get_or_insert(error);
            String::new()
        })
    }

    fn limit_error(&self, error: &Error) -> Error {
        let cause = format!("the file would not load again, because {}. Raise that limit", error.cause());
        self.error_for_node(ErrorKind::LimitExceeded, cause)
    }

    fn error_for_node(&self, kind: ErrorKind, cause: impl std::fmt::Display) -> Error {
        let node = self.current_node.borrow();
        let Some(parent) = node.parent() else {
            return Error::new(kind, format!("the scene cannot be saved: {cause}"));
        };
        let description = if node.name().is_empty() {
            let index = parent.children().iter().position(|child| *child == *node).unwrap_or_default();
            format!("the unnamed {} that is child {index} of {:?}", node.type_name(), parent.name())
        } else {
            format!("node {:?}", node.name())
        };
        let remedy = "To leave the node out, call set_transient(true) on it";
        Error::new(kind, format!("{description} cannot be saved: {cause}. {remedy}"))
    }
}
