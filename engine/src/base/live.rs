//! The per-thread registry of reference-counted objects, for finding leaks. It also gives each object its id and debug
//! name.

use std::any::Any;
use std::cell::RefCell;
use std::fmt;
use std::rc::Weak;

use rustc_hash::FxHashMap;

use super::prefetch_item;

thread_local! {
    static REGISTRY: RefCell<Registry> = RefCell::default();
}

/// A slot map of the thread's live objects, indexed by [`RegistryEntry::index`]. Every node and animator has a slot, so
/// a slot is kept to 18 bytes.
#[derive(Default)]
struct Registry {
    objects: Vec<Option<Weak<dyn Any>>>,
    /// Indices into `type_names`.
    type_indices: Vec<u16>,
    type_names: Vec<&'static str>,
    /// The id that the next object in each free slot will get.
    free_list: Vec<ObjectId>,
    /// Debug names by slot index. They are in a map because most objects have none.
    names: FxHashMap<u32, Box<str>>,
}

impl Registry {
    fn add(&mut self, object: Weak<dyn Any>, type_name: &'static str) -> ObjectId {
        let id = self.free_list.pop().unwrap_or_else(|| {
            self.objects.push(None);
            self.type_indices.push(0);
            ObjectId(self.objects.len() as u64 - 1)
        });
        let interned = self.type_names.iter().rposition(|known| std::ptr::eq(*known, type_name));
        let type_index = interned.unwrap_or_else(|| {
            self.type_names.push(type_name);
            self.type_names.len() - 1
        });
        let index = id.index() as usize;
        self.objects[index] = Some(object);
        self.type_indices[index] = type_index as u16;
        id
    }

    fn type_name(&self, index: u32) -> &'static str {
        self.type_names[usize::from(self.type_indices[index as usize])]
    }

    fn describe(&self, index: u32) -> Option<LiveObject> {
        Some(LiveObject {
            reference_count: self.objects.get(index as usize)?.as_ref()?.strong_count(),
            type_name: without_module_paths(self.type_name(index)),
            name: self.names.get(&index).map(|name| name.to_string()).unwrap_or_default(),
            index,
        })
    }
}

/// Runs `work` on this thread's registry. Returns `None` during thread exit, when objects in other thread-locals may
/// outlive the registry.
fn with_registry<R>(work: impl FnOnce(&mut Registry) -> R) -> Option<R> {
    REGISTRY.try_with(|registry| work(&mut registry.borrow_mut())).ok()
}

/// Turns `alloc::vec::Vec<game::Roll>` into `Vec<Roll>`.
fn without_module_paths(type_name: &str) -> String {
    let paths = type_name.split_inclusive(['<', ' ', '(', '[', '&']);
    paths.map(|path| path.rsplit("::").next().unwrap_or(path)).collect()
}

/// A generational id, unique among all the objects that a thread has ever registered.
///
/// The low 32 bits are the index of the object's registry slot, and the high 32 bits are the slot's generation. A slot
/// whose generation would overflow is retired, so no id is issued twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ObjectId(u64);

impl ObjectId {
    #[inline]
    fn index(self) -> u32 {
        self.0 as u32
    }

    /// The id of the next object in the same slot, or `None` if the generation would overflow.
    fn next_generation(self) -> Option<Self> {
        self.0.checked_add(1 << 32).map(Self)
    }
}

/// An object's slot in the registry. Dropping the entry frees the slot.
pub(crate) struct RegistryEntry(ObjectId);

impl RegistryEntry {
    pub(super) fn new(object: Weak<dyn Any>, type_name: &'static str) -> Self {
        Self(with_registry(|registry| registry.add(object, type_name)).unwrap_or_default())
    }

    #[inline]
    pub(crate) fn id(&self) -> ObjectId {
        self.0
    }

    /// The slot index. It is unique among this thread's live objects, and is reused after the object is destroyed.
    #[inline]
    pub(crate) fn index(&self) -> u32 {
        self.0.index()
    }

    /// Prefetches the registry slot that `drop` will write. Call it shortly before the object is destroyed.
    #[inline]
    pub(crate) fn prefetch_entry(&self) {
        with_registry(|registry| {
            prefetch_item(&registry.objects, self.index() as usize);
            prefetch_item(&registry.type_indices, self.index() as usize);
        });
    }

    pub(crate) fn type_name(&self) -> &'static str {
        with_registry(|registry| registry.type_name(self.index())).unwrap_or_default()
    }

    pub(crate) fn short_type_name(&self) -> String {
        without_module_paths(self.type_name())
    }

    /// Passes the object's debug name to `read`. The registry is borrowed meanwhile, so `read` must not use any handle.
    pub(crate) fn read_name<R: Default>(&self, read: impl FnOnce(&str) -> R) -> R {
        with_registry(|registry| read(registry.names.get(&self.index()).map_or("", |name| name))).unwrap_or_default()
    }

    pub(crate) fn set_name(&self, name: &str) {
        with_registry(|registry| match name {
            "" => registry.names.remove(&self.index()),
            _ => registry.names.insert(self.index(), name.into()),
        });
    }
}

impl fmt::Debug for RegistryEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let object = with_registry(|registry| registry.describe(self.index())).flatten();
        match object {
            Some(object) => write!(f, "{object}"),
            None => Ok(()),
        }
    }
}

impl Drop for RegistryEntry {
    fn drop(&mut self) {
        with_registry(|registry| {
            registry.objects[self.index() as usize] = None;
            registry.free_list.extend(self.0.next_generation());
            if !registry.names.is_empty() {
                registry.names.remove(&self.index());
            }
        });
    }
}

/// One line of a [`LiveObjects`] report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LiveObject {
    /// The object's type without its module path. For a node this is its kind, and for an animator the implementing
    /// type.
    pub type_name: String,
    /// The object's debug name. For a node this is its name, and for a texture or mesh its file.
    pub name: String,
    /// How many owners the object has.
    pub reference_count: usize,
    index: u32,
}

impl fmt::Display for LiveObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            "" => write!(f, "{}, count {}", self.type_name, self.reference_count),
            name => write!(f, "{} {name:?}, count {}", self.type_name, self.reference_count),
        }
    }
}

/// A report of the reference-counted objects that are alive on this thread. It prints one line for each object.
///
/// ```
/// # use marshlight::prelude::*;
/// let before = LiveObjects::now();
/// let node = SceneNode::new();
/// node.set_name("forgotten");
/// assert_eq!(LiveObjects::since(&before).to_string(), "SceneNode \"forgotten\", count 1\n");
/// ```
#[derive(Clone, Debug)]
pub struct LiveObjects {
    objects: Vec<LiveObject>,
    /// A weak reference to each object, by slot index. `since` uses it to tell the object from a later one in the same
    /// slot.
    weak_references: FxHashMap<u32, Weak<dyn Any>>,
}

impl LiveObjects {
    /// Every object that is alive now.
    pub fn now() -> Self {
        let mut report = Self { objects: Vec::new(), weak_references: FxHashMap::default() };
        with_registry(|registry| {
            for (index, object) in (0..).zip(&registry.objects) {
                let Some(object) = object.as_ref().filter(|object| object.strong_count() > 0) else { continue };
                report.objects.extend(registry.describe(index));
                report.weak_references.insert(index, object.clone());
            }
        });
        report
    }

    /// The objects that are alive now and were not in `earlier`.
    pub fn since(earlier: &Self) -> Self {
        let mut report = Self::now();
        let is_new = |index: &u32| earlier.weak_references.get(index).is_none_or(|old| old.strong_count() == 0);
        report.objects.retain(|object| is_new(&object.index));
        report.weak_references.retain(|index, _| is_new(index));
        report
    }

    /// The objects, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &LiveObject> {
        self.objects.iter()
    }

    /// How many objects there are.
    pub fn len(&self) -> usize {
        self.objects.len()
    }

    /// Whether the report has no objects.
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }
}

impl fmt::Display for LiveObjects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for object in self.iter() {
            writeln!(f, "{object}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Handle;

    #[test]
    fn a_slot_is_retired_before_its_generation_wraps() {
        let first = Handle::new(()).registry_entry().id();
        with_registry(|registry| *registry.free_list.last_mut().unwrap() = ObjectId(first.0 | (u64::MAX << 33)));
        let later: Vec<ObjectId> = (0..3).map(|_| Handle::new(()).registry_entry().id()).collect();
        assert_eq!([later[0].index(), later[1].index()], [first.index(); 2]);
        assert!(later[0] != later[1] && later[2].index() != first.index());
    }
}
