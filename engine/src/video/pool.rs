//! GPU objects that end with their owner or with the device, whichever goes first.
//!
//! A texture's handle may outlive the OpenGL context, and its GPU object may not. So the owner holds the object
//! through a [`Resident`], which the driver's [`Pool`] can empty.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

type Room<T> = RefCell<Option<Rc<T>>>;
type Members<T> = RefCell<Vec<Weak<Room<T>>>>;

pub(super) struct Pool<T>(Rc<Members<T>>);

pub(super) struct Resident<T> {
    object: Rc<Room<T>>,
    pool: Weak<Members<T>>,
}

impl<T> Pool<T> {
    pub(super) fn new() -> Self {
        Self(Rc::default())
    }

    /// The Null driver admits `None`, so that it counts what a real one would hold.
    pub(super) fn admit(&self, object: Option<Rc<T>>) -> Resident<T> {
        let object = Rc::new(RefCell::new(object));
        let mut members = self.0.borrow_mut();
        if members.len() == members.capacity() {
            members.retain(|member| member.strong_count() > 0);
            let alive = members.len();
            members.reserve(alive);
        }
        members.push(Rc::downgrade(&object));
        Resident { object, pool: Rc::downgrade(&self.0) }
    }

    pub(super) fn owns(&self, resident: &Resident<T>) -> bool {
        resident.pool.as_ptr() == Rc::as_ptr(&self.0)
    }

    pub(super) fn len(&self) -> usize {
        self.0.borrow().iter().filter(|member| member.strong_count() > 0).count()
    }

    pub(super) fn evict_all(&self) {
        self.0.take().iter().filter_map(Weak::upgrade).for_each(|member| drop(member.take()));
    }
}

impl<T> Drop for Pool<T> {
    fn drop(&mut self) {
        self.evict_all();
    }
}

impl<T> Resident<T> {
    /// For the length of a draw call. `None` once evicted.
    pub(super) fn get(&self) -> Option<Rc<T>> {
        self.object.borrow().clone()
    }
}
