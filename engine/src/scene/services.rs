//! What all scene managers of one device share, and how it is all taken apart.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use smallvec::SmallVec;

use super::SceneNode;
use super::events::Events;
use super::graph::Graph;
use crate::base::{Cursor, FrameClock, Handle, Input, Timer};
use crate::io::{Cache, FileSystem};
use crate::mesh::Mesh;
use crate::video::VideoDriver;

/// None of this owns the device, so a callback may hold any of it without keeping the device alive.
pub(crate) struct Services {
    pub(crate) driver: Handle<VideoDriver>,
    pub(crate) files: Handle<FileSystem>,
    pub(crate) timer: Handle<Timer>,
    pub(crate) input: Handle<Input>,
    pub(crate) cursor: Handle<Cursor>,
    /// The least time between frames, if it has been changed since the device was made.
    pub(crate) frame_interval: Cell<Option<Duration>>,
    /// Pixels to a point, as of this frame.
    pub(crate) scale_factor: Cell<f64>,
    pub(crate) frames: Cell<FrameClock>,
    pub(super) meshes: Handle<Cache<Mesh>>,
    pub(super) events: Events,
    seeds_given: Cell<u64>,
    graphs: RefCell<Vec<Weak<Graph>>>,
    /// State that other modules hang here, one value of each type.
    extensions: RefCell<Vec<Rc<dyn Any>>>,
}

impl Services {
    pub(crate) fn new(driver: Handle<VideoDriver>, files: Handle<FileSystem>) -> Rc<Self> {
        Rc::new(Self {
            driver,
            files,
            timer: Handle::new(Timer::new()),
            input: Handle::new(Input::new()),
            cursor: Handle::new(Cursor::new()),
            frame_interval: Cell::default(),
            scale_factor: Cell::new(1.0),
            frames: Cell::default(),
            meshes: Handle::new(Cache::new()),
            events: Events::default(),
            seeds_given: Cell::default(),
            graphs: RefCell::default(),
            extensions: RefCell::default(),
        })
    }

    /// The device's one `T`, which is made on first use and released when the device closes.
    pub(crate) fn extension<T: Any + Default>(&self) -> Rc<T> {
        let existing = self.extensions.borrow().iter().find_map(|extension| Rc::clone(extension).downcast().ok());
        existing.unwrap_or_else(|| {
            let extension = Rc::new(T::default());
            self.extensions.borrow_mut().push(extension.clone());
            extension
        })
    }

    /// Each particle system of a device gets the next, so that two are not alike but every run is.
    pub(crate) fn next_seed(&self) -> u64 {
        self.seeds_given.replace(self.seeds_given.get() + 1)
    }

    pub(super) fn new_graph(self: &Rc<Self>) -> Rc<Graph> {
        let graph = Graph::new(Some(self));
        let mut graphs = self.graphs.borrow_mut();
        graphs.retain(|graph| graph.strong_count() > 0);
        graphs.push(Rc::downgrade(&graph));
        graph
    }

    /// Oldest first.
    pub(super) fn graphs(&self) -> SmallVec<[Rc<Graph>; 4]> {
        self.graphs.borrow().iter().filter_map(Weak::upgrade).collect()
    }

    /// Drops all the user code that the device holds, which breaks any cycle through it, and then the GPU objects.
    pub(crate) fn close(self: &Rc<Self>) {
        self.set_receiver(None);
        self.forget_events();
        for graph in self.graphs() {
            let nodes = graph.store.borrow().all_nodes();
            nodes.iter().for_each(SceneNode::remove_animators);
            drop(nodes);
            graph.scene.get().and_then(|scene| scene.upgrade()).inspect(|scene| scene.shut_down());
            self.rescue_survivors(&graph);
        }
        self.extensions.take();
        self.meshes.clear();
        self.driver.close();
    }

    /// Moves a few surviving nodes to arrays of their own, so that they do not keep a large scene's memory alive.
    fn rescue_survivors(self: &Rc<Self>, graph: &Graph) {
        let store = graph.store.borrow();
        if store.len() * 4 < store.capacity() {
            let (survivors, refuge) = (store.all_nodes(), self.new_graph());
            drop(store);
            let tops = survivors.iter().filter(|node| node.parent().is_none() && !node.is_root());
            tops.for_each(|top| top.move_to(&refuge));
        }
    }
}
