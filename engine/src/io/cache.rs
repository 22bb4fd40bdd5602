//! The asset cache, which makes sure that a file is loaded only once.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Location;
use crate::base::{Handle, Result, WeakHandle};

/// The textures, meshes or models that have been loaded. The cache is one of each object's owners.
///
/// A removed object lives on while it has other owners, and loading its file again makes a new one.
#[doc(alias = "IMeshCache")]
#[derive(Debug)]
pub struct Cache<T> {
    entries: RefCell<HashMap<PathBuf, Entry<T>>>,
    next_sequence: Cell<u64>,
    /// The objects that background loads have made and still own. A load of such a file adopts the object, so a file
    /// never has two. Until then the cache does not hold it, so a cancelled load leaves no trace.
    reserved: RefCell<HashMap<PathBuf, WeakHandle<T>>>,
}

#[derive(Debug)]
struct Entry<T> {
    object: Handle<T>,
    /// The order of insertion, for rolling back to a [`Checkpoint`].
    sequence: u64,
}

/// The state of a cache before a load. If the load fails, `roll_back` evicts everything that was inserted since.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint(u64);

impl<T> Cache<T> {
    pub(crate) fn new() -> Self {
        Self { entries: RefCell::default(), next_sequence: Cell::new(0), reserved: RefCell::default() }
    }

    /// How many objects the cache holds.
    pub fn len(&self) -> usize {
        self.entries.borrow().len()
    }

    /// Whether the cache is empty.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the cache holds `object`.
    pub fn contains(&self, object: &Handle<T>) -> bool {
        self.entries.borrow().values().any(|entry| entry.object == *object)
    }

    /// Evicts `object`, and returns whether it was cached.
    #[doc(alias = "removeTexture", alias = "removeMesh")]
    pub fn remove(&self, object: &Handle<T>) -> bool {
        self.remove_where(|entry| entry.object == *object) > 0
    }

    /// Evicts the objects that have no other owner, and returns how many there were.
    #[doc(alias = "clearUnusedMeshes", alias = "removeUnusedTextures")]
    pub fn remove_unused(&self) -> usize {
        self.remove_where(|entry| entry.object.reference_count() == 1)
    }

    /// Evicts every object.
    #[doc(alias = "removeAllTextures")]
    pub fn clear(&self) {
        self.remove_where(|_| true);
    }

    pub(crate) fn get(&self, name: &Path) -> Option<Handle<T>> {
        self.entries.borrow().get(name).map(|entry| entry.object.grab())
    }

    pub(crate) fn insert(&self, name: PathBuf, object: &Handle<T>) {
        let sequence = self.next_sequence.replace(self.next_sequence.get() + 1);
        // The binding keeps a replaced object alive until the borrow has ended, because its destructor may run user
        // code.
        let _replaced = self.entries.borrow_mut().insert(name, Entry { object: object.grab(), sequence });
    }

    pub(crate) fn get_or_load(&self, file: &Location, load: impl FnOnce() -> Result<Handle<T>>) -> Result<Handle<T>> {
        self.get_or_load_as(file.identity(), file, load)
    }

    /// Like `get_or_load`, for a file that yields several objects. `variant` tells them apart.
    pub(crate) fn get_or_load_variant(
        &self,
        file: &Location,
        variant: &str,
        load: impl FnOnce() -> Result<Handle<T>>,
    ) -> Result<Handle<T>> {
        // No other file can have this path, because `file` is not a folder.
        self.get_or_load_as(file.identity().join(variant), file, load)
    }

    /// Makes `get_or_load` return `object` for `file`, and removes the entry under `variant`.
    pub(crate) fn set_default_variant(&self, file: &Location, variant: &str, object: &Handle<T>) {
        let _as_variant = self.entries.borrow_mut().remove(&file.identity().join(variant));
        if self.get(&file.identity()).as_ref() != Some(object) {
            self.insert(file.identity(), object);
        }
    }

    fn get_or_load_as(
        &self,
        identity: PathBuf,
        file: &Location,
        load: impl FnOnce() -> Result<Handle<T>>,
    ) -> Result<Handle<T>> {
        if let Some(object) = self.adopt_as(&identity).or_else(|| self.get(&identity)) {
            return Ok(object);
        }
        let object = load().map_err(|error| error.in_file(&file.path))?;
        object.set_debug_name(&file.path.to_string_lossy());
        self.insert(identity, &object);
        Ok(object)
    }

    pub(crate) fn get_or_reserved(&self, identity: &Path) -> Option<Handle<T>> {
        self.get(identity).or_else(|| self.reserved.borrow().get(identity)?.upgrade())
    }

    /// Reserves `object` as that of `file`, and returns it. If the file has an object by now, returns that one.
    pub(crate) fn reserve(&self, file: &Location, object: Handle<T>) -> Handle<T> {
        let identity = file.identity();
        if let Some(earlier) = self.get_or_reserved(&identity) {
            return earlier;
        }
        object.set_debug_name(&file.path.to_string_lossy());
        let mut reserved = self.reserved.borrow_mut();
        if reserved.len() == reserved.capacity() {
            reserved.retain(|_, object| object.is_alive());
        }
        reserved.insert(identity, object.downgrade());
        object
    }

    /// Caches and returns the object that is reserved for `file`, if there is one and the file has no other.
    pub(crate) fn adopt(&self, file: &Location) -> Option<Handle<T>> {
        if self.reserved.borrow().is_empty() {
            return None;
        }
        self.adopt_as(&file.identity())
    }

    fn adopt_as(&self, identity: &Path) -> Option<Handle<T>> {
        let reserved = self.reserved.borrow_mut().remove(identity)?;
        if self.entries.borrow().contains_key(identity) {
            return None;
        }
        let object = reserved.upgrade()?;
        self.insert(identity.to_owned(), &object);
        Some(object)
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.next_sequence.get())
    }

    pub(crate) fn roll_back(&self, checkpoint: Checkpoint) {
        self.remove_where(|entry| entry.sequence >= checkpoint.0);
    }

    fn remove_where(&self, should_remove: impl Fn(&Entry<T>) -> bool) -> usize {
        // Collecting defers the destructors until the borrow has ended.
        let removed: Vec<_> = self.entries.borrow_mut().extract_if(|_, entry| should_remove(entry)).collect();
        removed.len()
    }
}
