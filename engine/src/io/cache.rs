//! The asset cache, which makes sure that a file is loaded only once.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::Location;
use crate::base::{Handle, Result, WeakHandle};

/// The textures, meshes or models that have been loaded. The cache is one of each object's owners.
///
/// A removed object lives on while it has other owners, and loading its file again makes a new one.
#[doc(alias = "IMeshCache")]
#[derive(Debug)]
pub struct Cache<T> {
    entries: RefCell<Entries<T>>,
    /// The objects that background loads have made and still own. A load of such a file adopts the object, so a file
    /// never has two. Until then the cache does not hold it, so a cancelled load leaves no trace.
    reserved: RefCell<HashMap<PathBuf, WeakHandle<T>>>,
}

/// The cached objects. Each has a sequence number, which rises in the order of insertion.
#[derive(Debug)]
struct Entries<T> {
    by_sequence: BTreeMap<u64, Entry<T>>,
    by_name: HashMap<PathBuf, u64>,
    /// Pairs of an object's address and a sequence number. One object may have several names.
    by_object: BTreeSet<(usize, u64)>,
    next_sequence: u64,
}

#[derive(Debug)]
struct Entry<T> {
    name: PathBuf,
    object: Handle<T>,
}

/// An object's destructor may run user code. So each method returns what it takes out, and the caller drops that after
/// its borrow has ended.
impl<T> Entries<T> {
    fn new() -> Self {
        Self { by_sequence: BTreeMap::new(), by_name: HashMap::new(), by_object: BTreeSet::new(), next_sequence: 0 }
    }

    fn sequences_of(&self, object: &Handle<T>) -> impl Iterator<Item = u64> {
        let address = object.address().addr();
        self.by_object.range((address, 0)..=(address, u64::MAX)).map(|&(_, sequence)| sequence)
    }

    fn insert(&mut self, name: PathBuf, object: &Handle<T>) -> Option<Handle<T>> {
        let replaced = self.remove_named(&name);
        let sequence = self.next_sequence;
        self.next_sequence += 1;
        self.by_name.insert(name.clone(), sequence);
        self.by_object.insert((object.address().addr(), sequence));
        self.by_sequence.insert(sequence, Entry { name, object: object.grab() });
        replaced
    }

    fn remove_named(&mut self, name: &Path) -> Option<Handle<T>> {
        self.remove(*self.by_name.get(name)?)
    }

    fn remove(&mut self, sequence: u64) -> Option<Handle<T>> {
        let Entry { name, object } = self.by_sequence.remove(&sequence)?;
        self.by_name.remove(&name);
        self.by_object.remove(&(object.address().addr(), sequence));
        Some(object)
    }
}

/// The state of a cache before a load. If the load fails, `roll_back` evicts everything that was inserted since.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint(u64);

impl<T> Cache<T> {
    pub(crate) fn new() -> Self {
        Self { entries: RefCell::new(Entries::new()), reserved: RefCell::default() }
    }

    /// How many objects the cache holds.
    pub fn len(&self) -> usize {
        self.entries.borrow().by_sequence.len()
    }

    /// Whether the cache is empty.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the cache holds `object`.
    pub fn contains(&self, object: &Handle<T>) -> bool {
        self.entries.borrow().sequences_of(object).next().is_some()
    }

    /// Evicts `object`, and returns whether it was cached.
    #[doc(alias = "removeTexture", alias = "removeMesh")]
    pub fn remove(&self, object: &Handle<T>) -> bool {
        self.evict(|entries| entries.sequences_of(object).collect()) > 0
    }

    /// Evicts the objects that have no other owner, and returns how many there were.
    #[doc(alias = "clearUnusedMeshes", alias = "removeUnusedTextures")]
    pub fn remove_unused(&self) -> usize {
        self.evict(|entries| {
            let unused = entries.by_sequence.iter().filter(|(_, entry)| entry.object.reference_count() == 1);
            unused.map(|(&sequence, _)| sequence).collect()
        })
    }

    /// Evicts every object.
    #[doc(alias = "removeAllTextures")]
    pub fn clear(&self) {
        self.roll_back(Checkpoint(0));
    }

    pub(crate) fn get(&self, name: &Path) -> Option<Handle<T>> {
        let entries = self.entries.borrow();
        Some(entries.by_sequence.get(entries.by_name.get(name)?)?.object.grab())
    }

    pub(crate) fn insert(&self, name: PathBuf, object: &Handle<T>) {
        // The binding keeps a replaced object alive until the borrow has ended, because its destructor may run user
        // code.
        let _replaced = self.entries.borrow_mut().insert(name, object);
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
        let _as_variant = self.entries.borrow_mut().remove_named(&file.identity().join(variant));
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
            let alive = reserved.len();
            reserved.reserve(alive);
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
        if self.entries.borrow().by_name.contains_key(identity) {
            return None;
        }
        let object = reserved.upgrade()?;
        self.insert(identity.to_owned(), &object);
        Some(object)
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.entries.borrow().next_sequence)
    }

    pub(crate) fn roll_back(&self, checkpoint: Checkpoint) {
        self.evict(|entries| entries.by_sequence.range(checkpoint.0..).map(|(&sequence, _)| sequence).collect());
    }

    /// Evicts the entries whose sequence numbers `select` returns, and returns how many there were.
    fn evict(&self, select: impl FnOnce(&Entries<T>) -> Vec<u64>) -> usize {
        let sequences = select(&self.entries.borrow());
        // Collecting defers the destructors until all the entries are out.
        let removed: Vec<_> =
            sequences.into_iter().map(|sequence| self.entries.borrow_mut().remove(sequence)).collect();
        removed.len()
    }
}
