//! The per-thread registry of counted objects, for finding leaks.

use std::any::Any;
use std::cell::RefCell;
use std::fmt;
use std::rc::Weak;

use rustc_hash::FxHashMap;

use super::prefetch_item;

thread_local! {
    static REGISTRY: RefCell<Registry> = RefCell::default();
}

/// By ticket number. Every node and animator is in here, so an entry is kept to 18 bytes.
#[derive(Default)]
struct Registry {
    objects: Vec<Option<Weak<dyn Any>>>,
    /// Indices into `type_names`.
    types: Vec<u16>,
    type_names: Vec<&'static str>,
    vacant: Vec<u32>,
    serial: u32,
    /// Kept apart because most objects have none.
    names: FxHashMap<u32, Box<str>>,
}

impl Registry {
    fn add(&mut self, object: Weak<dyn Any>, type_name: &'static str) -> u32 {
        let number = self.vacant.pop().unwrap_or_else(|| {
            self.objects.push(None);
            self.types.push(0);
            self.objects.len() as u32 - 1
        });
        let type_index =
            self.type_names.iter().rposition(|known| std::ptr::eq(*known, type_name)).unwrap_or_else(|| {
                self.type_names.push(type_name);
                self.type_names.len() - 1
            });
        (self.objects[number as usize], self.types[number as usize]) = (Some(object), type_index as u16);
        number
    }

    fn type_name(&self, number: u32) -> &'static str {
        self.type_names[usize::from(self.types[number as usize])]
    }

    fn describe(&self, number: u32) -> Option<LiveObject> {
        Some(LiveObject {
            reference_count: self.objects.get(number as usize)?.as_ref()?.strong_count(),
            type_name: without_module_paths(self.type_name(number)),
            name: self.names.get(&number).map(|name| name.to_string()).unwrap_or_default(),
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
pub(crate) struct Ticket {
    number: u32,
    serial: u32,
}

impl Ticket {
    pub(super) fn issue(object: Weak<dyn Any>, type_name: &'static str) -> Self {
        let issued = with_registry(|registry| {
            registry.serial = registry.serial.wrapping_add(1);
            (registry.add(object, type_name), registry.serial)
        });
        let (number, serial) = issued.unwrap_or_default();
        Self { number, serial }
    }

    /// Unlike the number, this is not used again when the object has gone.
    #[inline]
    pub(crate) fn serial(&self) -> u32 {
        self.serial
    }

    /// Differs from the number of every other live object of this thread.
    #[inline]
    pub(crate) fn number(&self) -> u32 {
        self.number
    }

    /// For an object that is about to go.
    #[inline]
    pub(crate) fn prefetch_entry(&self) {
        with_registry(|registry| {
            prefetch_item(&registry.objects, self.number as usize);
            prefetch_item(&registry.types, self.number as usize);
        });
    }

    pub(crate) fn type_name(&self) -> &'static str {
        with_registry(|registry| registry.type_name(self.number)).unwrap_or_default()
    }

    pub(crate) fn short_type_name(&self) -> String {
        without_module_paths(self.type_name())
    }

    /// `read` must not touch any handle.
    pub(crate) fn read_name<R: Default>(&self, read: impl FnOnce(&str) -> R) -> R {
        with_registry(|registry| read(registry.names.get(&self.number).map_or("", |name| name))).unwrap_or_default()
    }

    pub(crate) fn set_name(&self, name: &str) {
        with_registry(|registry| match name {
            "" => registry.names.remove(&self.number),
            _ => registry.names.insert(self.number, name.into()),
        });
    }
}

impl fmt::Debug for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let object = with_registry(|registry| registry.describe(self.number)).flatten();
        object.map_or(Ok(()), |object| write!(f, "{object}"))
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        with_registry(|registry| {
            registry.objects[self.number as usize] = None;
            registry.vacant.push(self.number);
            if !registry.names.is_empty() {
                registry.names.remove(&self.number);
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
            for (number, object) in (0..).zip(&registry.objects) {
                let Some(object) = object.as_ref().filter(|object| object.strong_count() > 0) else { continue };
                report.objects.extend(registry.describe(number));
                report.identities.insert(number, object.clone());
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
