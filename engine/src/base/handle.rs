//! Reference counting: Irrlicht's `grab` and `drop` on top of `Rc`.
//!
//! A count is the number of owners that a user can name, so the engine's own lists hold a [`WeakHandle`] or an
//! index, never a [`Handle`].

use std::any::type_name;
use std::fmt;
use std::ops::Deref;
use std::rc::{Rc, Weak};

use super::live::RegistryEntry;

/// The allocation behind a [`Handle`]: a value and its entry in the registry of live objects.
pub(crate) struct Counted<T: ?Sized> {
    pub(crate) registry_entry: RegistryEntry,
    pub(crate) value: T,
}

impl<T: 'static> Counted<T> {
    /// Allocates and registers `value`. Returns a bare `Rc`, which unlike a [`Handle`] can be coerced to a trait
    /// object.
    pub(crate) fn register(value: T, type_name: &'static str) -> Rc<Self> {
        Rc::new_cyclic(|object: &Weak<Self>| Self {
            registry_entry: RegistryEntry::new(object.clone(), type_name),
            value,
        })
    }
}

/// A strong reference to a reference-counted object. Each handle counts as one owner.
///
/// ```
/// # use marshlight::prelude::*;
/// let first = Handle::new("a texture, a mesh, anything");
/// let second = first.grab();
/// assert_eq!(first.reference_count(), 2);
/// assert!(!first.drop()); // `second` keeps it alive
/// assert!(second.drop()); // destroyed
/// ```
///
/// `drop` consumes the handle, so a double drop does not compile:
///
/// ```compile_fail,E0382
/// # use marshlight::prelude::*;
/// let handle = Handle::new(1);
/// handle.drop();
/// handle.drop();
/// ```
///
/// Two handles are equal when they share one object.
#[doc(alias = "IReferenceCounted")]
pub struct Handle<T: ?Sized>(Rc<Counted<T>>);

impl<T: 'static> Handle<T> {
    /// Makes `value` a reference-counted object, with a count of 1.
    pub fn new(value: T) -> Self {
        Self(Counted::register(value, type_name::<T>()))
    }
}

impl<T: ?Sized> Handle<T> {
    pub(crate) fn from_counted(counted: Rc<Counted<T>>) -> Self {
        Self(counted)
    }

    /// Increments the reference count and returns the new handle. `clone` does the same.
    #[doc(alias = "retain")]
    #[must_use = "the new owner is the handle returned"]
    #[inline]
    pub fn grab(&self) -> Self {
        Self(Rc::clone(&self.0))
    }

    /// Releases this reference, as leaving scope does. Returns whether that destroyed the object.
    #[doc(alias = "release")]
    pub fn drop(self) -> bool {
        self.reference_count() == 1
    }

    /// How many owners the object has.
    #[doc(alias = "getReferenceCount")]
    #[inline]
    pub fn reference_count(&self) -> usize {
        Rc::strong_count(&self.0)
    }

    /// A weak reference, which does not keep the object alive.
    pub fn downgrade(&self) -> WeakHandle<T> {
        WeakHandle(Rc::downgrade(&self.0))
    }

    /// The object's name in [`LiveObjects`](super::LiveObjects); empty unless one was set.
    pub fn debug_name(&self) -> String {
        self.0.registry_entry.read_name(str::to_owned)
    }

    /// Names the object in [`LiveObjects`](super::LiveObjects).
    pub fn set_debug_name(&self, name: &str) {
        self.0.registry_entry.set_name(name);
    }

    #[inline(always)]
    pub(crate) fn address(&self) -> *const u8 {
        Rc::as_ptr(&self.0).cast()
    }

    #[inline]
    pub(crate) fn registry_entry(&self) -> &RegistryEntry {
        &self.0.registry_entry
    }
}

impl<T: ?Sized> Clone for Handle<T> {
    #[inline]
    fn clone(&self) -> Self {
        self.grab()
    }
}

impl<T: ?Sized> Deref for Handle<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0.value
    }
}

impl<T: ?Sized> PartialEq for Handle<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: ?Sized> Eq for Handle<T> {}

impl<T: ?Sized> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.registry_entry.fmt(f)
    }
}

/// A weak reference to a reference-counted object. It does not count as an owner.
pub struct WeakHandle<T: ?Sized>(Weak<Counted<T>>);

impl<T: ?Sized> WeakHandle<T> {
    /// A strong reference to the object, if the object is still alive.
    pub fn upgrade(&self) -> Option<Handle<T>> {
        self.0.upgrade().map(Handle)
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }

    /// The object's address, for use as a key. No other object gets this address while the weak handle exists.
    pub(crate) fn address(&self) -> usize {
        self.0.as_ptr().addr()
    }
}

impl<T> WeakHandle<T> {
    /// A weak handle to no object. It never upgrades.
    pub(crate) fn dead() -> Self {
        Self(Weak::new())
    }
}

impl<T: ?Sized> Clone for WeakHandle<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> fmt::Debug for WeakHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_alive() { "(weak)" } else { "(destroyed)" })
    }
}
