//! The per-thread registry of counted objects, for finding leaks.

use std::any::Any;
use std::cell::RefCell;
use std::fmt;
use std::rc::Weak;

use rustc_hash::FxHashMap;

thread_local! {
    static REGISTRY: RefCell<Registry> = RefCell::default();
}

#[derive(Default)]
struct Registry {
    entries: Vec<Option<Entry>>,
    vacant: Vec<u32>,
    /// Kept apart because most objects have none.
    names: FxHashMap<u32, Box<str>>,
}

struct Entry {
    object: Weak<dyn Any>,
    type_name: &'static str,
}

impl Registry {
    fn describe(&self, number: u32) -> Option<LiveObject> {
        let entry = self.entries.get(number as usize)?.as_ref()?;
        Some(LiveObject {
            type_name: without_module_paths(entry.type_name),
            name: self.names.get(&number).map(|name| name.to_string()).unwrap_or_default(),
            reference_count: entry.object.strong_count(),
            number,
        })
    }
}

/// `None` while the thread is ending, when objects in other thread-locals may outlive the registry.
fn with_registry<R>(work: impl FnOnce(&mut Registry) -> R) -> Option<R> {
    REGISTRY.try_with(|registry| work(&mut registry.borrow_mut())).ok()
}

/// Turns `alloc::vec::Vec<game::Roll>` into `Vec<Roll>`.
fn without_module_paths(type_name: &str) -> String {
    let paths = type_name.split_inclusive(['<', ' ', '(', '[', '&']);
    paths.map(|path| path.rsplit("::").next().unwrap_or(path)).collect()
}

/// An object's entry in the registry, which ends with the object.
pub(crate) struct Ticket(u32);

impl Ticket {
    pub(super) fn issue(object: Weak<dyn Any>, type_name: &'static str) -> Self {
        let number = with_registry(|registry| {
            let number = registry.vacant.pop().unwrap_or_else(|| {
                registry.entries.push(None);
                registry.entries.len() as u32 - 1
            });
            registry.entries[number as usize] = Some(Entry { object, type_name });
            number
        });
        Self(number.unwrap_or_default())
    }

    /// Differs from the number of every other live object of this thread.
    #[inline]
    pub(crate) fn number(&self) -> u32 {
        self.0
    }

    pub(crate) fn type_name(&self) -> &'static str {
        with_registry(|registry| Some(registry.entries[self.0 as usize].as_ref()?.type_name)).flatten().unwrap_or("")
    }

    /// `read` must not touch any handle.
    pub(crate) fn read_name<R: Default>(&self, read: impl FnOnce(&str) -> R) -> R {
        with_registry(|registry| read(registry.names.get(&self.0).map_or("", |name| name))).unwrap_or_default()
    }

    pub(super) fn set_name(&self, name: &str) {
        with_registry(|registry| match name {
            "" => registry.names.remove(&self.0),
            _ => registry.names.insert(self.0, name.into()),
        });
    }
}

impl fmt::Debug for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let object = with_registry(|registry| registry.describe(self.0)).flatten();
        object.map_or(Ok(()), |object| write!(f, "{object}"))
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        with_registry(|registry| {
            registry.entries[self.0 as usize] = None;
            registry.vacant.push(self.0);
            if !registry.names.is_empty() {
                registry.names.remove(&self.0);
            }
        });
    }
}

/// One line of a [`LiveObjects`] report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LiveObject {
    /// Its type without the module path: for a node its kind, for an animator the implementing type.
    pub type_name: String,
    /// Its debug name: for a node its name, for a texture or mesh its file.
    pub name: String,
    /// How many owners it has.
    pub reference_count: usize,
    number: u32,
}

impl fmt::Display for LiveObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            "" => write!(f, "{}, count {}", self.type_name, self.reference_count),
            name => write!(f, "{} {name:?}, count {}", self.type_name, self.reference_count),
        }
    }
}

/// A report of the counted objects that are alive on this thread. It prints as one line an object.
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
    /// These pin each object's address, so a later object with a recycled number is told from it.
    identities: FxHashMap<u32, Weak<dyn Any>>,
}

impl LiveObjects {
    /// Every object that is alive now.
    pub fn now() -> Self {
        let mut report = Self { objects: Vec::new(), identities: FxHashMap::default() };
        with_registry(|registry| {
            for (number, entry) in (0..).zip(&registry.entries) {
                let Some(entry) = entry.as_ref().filter(|entry| entry.object.strong_count() > 0) else { continue };
                report.objects.extend(registry.describe(number));
                report.identities.insert(number, entry.object.clone());
            }
        });
        report
    }

    /// The objects that are alive now and were not in `earlier`.
    pub fn since(earlier: &Self) -> Self {
        let mut report = Self::now();
        let is_new = |number: &u32| earlier.identities.get(number).is_none_or(|old| old.strong_count() == 0);
        report.objects.retain(|object| is_new(&object.number));
        report.identities.retain(|number, _| is_new(number));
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

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }
}

impl fmt::Display for LiveObjects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|object| writeln!(f, "{object}"))
    }
}
