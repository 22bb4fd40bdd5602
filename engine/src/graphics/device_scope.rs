//! Values that end with their owner or with their device, whichever goes first.
//!
//! A shader's callback may own the shader, a node or the device. Closing the device drops every value in its
//! [`DeviceScope`], which breaks such reference cycles.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use crate::base::for_each_despite_panics;

/// Empty once the scope has been cleared.
type Entry<T> = RefCell<Option<Rc<T>>>;
type Entries<T> = RefCell<Vec<Weak<Entry<T>>>>;

/// Knows every [`Scoped`] value of one device, without owning any.
pub(crate) struct DeviceScope<T>(Rc<Entries<T>>);

/// Owns a value until its [`DeviceScope`] is cleared.
pub(crate) struct Scoped<T> {
    entry: Rc<Entry<T>>,
    scope: Weak<Entries<T>>,
}

impl<T> DeviceScope<T> {
    pub(crate) fn new() -> Self {
        Self(Rc::default())
    }

    pub(crate) fn insert(&self, value: T) -> Scoped<T> {
        let entry = Rc::new(RefCell::new(Some(Rc::new(value))));
        let mut entries = self.0.borrow_mut();
        // Dead entries are swept only when the list is full, which keeps the amortised cost constant.
        if entries.len() == entries.capacity() {
            entries.retain(|entry| entry.strong_count() > 0);
            let alive = entries.len();
            entries.reserve(alive);
        }
        entries.push(Rc::downgrade(&entry));
        Scoped { entry, scope: Rc::downgrade(&self.0) }
    }

    pub(crate) fn contains(&self, value: &Scoped<T>) -> bool {
        value.scope.as_ptr() == Rc::as_ptr(&self.0)
    }

    /// The number of values that are alive.
    pub(crate) fn len(&self) -> usize {
        self.0.borrow().iter().filter(|entry| entry.strong_count() > 0).count()
    }

    /// Whether `test` holds for any value that is alive.
    pub(crate) fn any(&self, test: impl Fn(&T) -> bool) -> bool {
        self.0.borrow().iter().filter_map(Weak::upgrade).any(|entry| entry.borrow().as_deref().is_some_and(&test))
    }

    /// Drops every value, even if dropping some of them panics.
    pub(crate) fn clear(&self) {
        for_each_despite_panics(self.0.take().iter().filter_map(Weak::upgrade), |entry| drop(entry.take()));
    }
}

impl<T> Drop for DeviceScope<T> {
    fn drop(&mut self) {
        self.clear();
    }
}

impl<T> Scoped<T> {
    /// The value, or `None` once the device has closed. Do not hold it while user code runs.
    pub(crate) fn get(&self) -> Option<Rc<T>> {
        self.entry.borrow().clone()
    }
}
