//! Loaded objects, kept so that a file is loaded once.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Location;
use crate::base::{Handle, Result};

/// The textures or meshes that have been loaded. The cache is one of each object's owners.
///
/// A removed object lives on while it has other owners, and loading its file again makes a new one.
#[doc(alias = "IMeshCache")]
#[derive(Debug)]
pub struct Cache<T> {
    entries: RefCell<HashMap<PathBuf, Entry<T>>>,
    insertions: Cell<u64>,
}

#[derive(Debug)]
struct Entry<T> {
    object: Handle<T>,
    insertion: u64,
}

/// A moment in a cache's life, to which a failed load goes back.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint(u64);

impl<T> Cache<T> {
    pub(crate) fn new() -> Self {
        Self { entries: RefCell::default(), insertions: Cell::new(0) }
    }

    /// How many objects it holds.
    pub fn len(&self) -> usize {
        self.entries.borrow().len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether it holds `object`.
    pub fn contains(&self, object: &Handle<T>) -> bool {
        self.entries.borrow().values().any(|entry| entry.object == *object)
    }

    /// Lets go of `object`, and says whether it was there.
    #[doc(alias = "removeTexture", alias = "removeMesh")]
    pub fn remove(&self, object: &Handle<T>) -> bool {
        self.remove_where(|entry| entry.object == *object) > 0
    }

    /// Lets go of the objects that have no other owner, and says how many there were.
    #[doc(alias = "clearUnusedMeshes", alias = "removeUnusedTextures")]
    pub fn remove_unused(&self) -> usize {
        self.remove_where(|entry| entry.object.reference_count() == 1)
    }

    /// Lets go of everything.
    #[doc(alias = "removeAllTextures")]
    pub fn clear(&self) {
        self.remove_where(|_| true);
    }

    pub(crate) fn get(&self, name: &Path) -> Option<Handle<T>> {
        self.entries.borrow().get(name).map(|entry| entry.object.grab())
    }

    pub(crate) fn insert(&self, name: PathBuf, object: &Handle<T>) {
        let insertion = self.insertions.replace(self.insertions.get() + 1);
        let _replaced = self.entries.borrow_mut().insert(name, Entry { object: object.grab(), insertion });
    }

    pub(crate) fn get_or_load(&self, file: &Location, load: impl FnOnce() -> Result<Handle<T>>) -> Result<Handle<T>> {
        let identity = file.identity();
        if let Some(object) = self.get(&identity) {
            return Ok(object);
        }
        let object = load().map_err(|error| error.in_file(&file.path))?;
        object.set_debug_name(&file.path.to_string_lossy());
        self.insert(identity, &object);
        Ok(object)
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.insertions.get())
    }

    pub(crate) fn roll_back(&self, checkpoint: Checkpoint) {
        self.remove_where(|entry| entry.insertion >= checkpoint.0);
    }

    fn remove_where(&self, doomed: impl Fn(&Entry<T>) -> bool) -> usize {
        let removed: Vec<_> = self.entries.borrow_mut().extract_if(|_, entry| doomed(entry)).collect();
        removed.len()
    }
}
