//! The services that all scene managers of one device share, and their teardown when the device closes.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use smallvec::SmallVec;

use super::SceneNode;
use super::events::EventQueue;
use super::graph::Graph;
use super::update::UpdateSystems;
use crate::base::{
    Clipboard, Cursor, DeferredPanic, FrameClock, Handle, Input, ThreadPool, Timer, WeakHandle, for_each_despite_panics,
};
use crate::io::{Cache, FileSystem};
use crate::mesh::{Mesh, Model};
use crate::video::VideoDriver;

/// How many times closing drops the device's user code. A destructor may register new callbacks, which the next round
/// drops.
const CLOSING_ROUNDS: usize = 3;

/// The device's services. None of them owns the device, so a callback may hold any without keeping the device alive.
pub(crate) struct Services {
    pub(crate) driver: Handle<VideoDriver>,
    pub(crate) files: Handle<FileSystem>,
    pub(crate) timer: Handle<Timer>,
    pub(crate) input: Handle<Input>,
    pub(crate) cursor: Handle<Cursor>,
    pub(crate) clipboard: Handle<Clipboard>,
    pub(crate) thread_pool: Handle<ThreadPool>,
    /// The minimum time between frames, if it has been changed since the device was made.
    pub(crate) frame_interval: Cell<Option<Duration>>,
    /// The number of pixels in a point, as of this frame.
    pub(crate) scale_factor: Cell<f64>,
    pub(crate) frames: Cell<FrameClock>,
    pub(super) meshes: Handle<Cache<Mesh>>,
    pub(super) models: Handle<Cache<Model>>,
    pub(super) events: EventQueue,
    pub(super) systems: UpdateSystems,
    next_seed: Cell<u64>,
    graphs: RefCell<Vec<Weak<Graph>>>,
    /// Per-device state of higher modules, one value of each type.
    extensions: RefCell<Vec<Rc<dyn Any>>>,
}

impl Services {
    pub(crate) fn new(driver: Handle<VideoDriver>, files: Handle<FileSystem>, thread_pool: ThreadPool) -> Rc<Self> {
        Rc::new(Self {
            driver,
            files,
            timer: Handle::new(Timer::new()),
            input: Handle::new(Input::new()),
            cursor: Handle::new(Cursor::new()),
            clipboard: Handle::new(Clipboard::new()),
            thread_pool: Handle::new(thread_pool),
            frame_interval: Cell::default(),
            scale_factor: Cell::new(1.0),
            frames: Cell::default(),
            meshes: Handle::new(Cache::new()),
            models: Handle::new(Cache::new()),
            events: EventQueue::default(),
            systems: UpdateSystems::default(),
            next_seed: Cell::default(),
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

    /// See [`SceneManager::next_seed`](super::SceneManager::next_seed).
    pub(super) fn next_seed(&self) -> u64 {
        self.next_seed.replace(self.next_seed.get() + 1)
    }

    pub(super) fn new_graph(self: &Rc<Self>) -> Rc<Graph> {
        let graph = Graph::new(Some(self));
        let mut graphs = self.graphs.borrow_mut();
        // Dead entries are swept only when the list is full, which keeps the amortised cost constant.
        if graphs.len() == graphs.capacity() {
            graphs.retain(|graph| graph.strong_count() > 0);
            let alive = graphs.len();
            graphs.reserve(alive);
        }
        graphs.push(Rc::downgrade(&graph));
        graph
    }

    /// The device's graphs that are alive, oldest first.
    pub(super) fn graphs(&self) -> SmallVec<[Rc<Graph>; 4]> {
        self.graphs.borrow().iter().filter_map(Weak::upgrade).collect()
    }

    /// Drops all the user code that the device holds, which breaks any cycle through it, and then the GPU objects.
    pub(crate) fn close(self: &Rc<Self>) {
        let mut panic = DeferredPanic::default();
        for _ in 0..CLOSING_ROUNDS {
            self.drop_user_code(&mut panic);
            panic.catch(|| self.driver.close());
        }
        for graph in self.graphs() {
            self.compact_survivors(&graph);
        }
        panic.resume();
    }

    fn drop_user_code(&self, panic: &mut DeferredPanic) {
        panic.catch(|| self.set_receiver(None));
        panic.catch(|| self.clear_events());
        for graph in self.graphs() {
            let for_each_node = |call: fn(&SceneNode)| {
                let nodes = graph.store.borrow().all_nodes();
                for_each_despite_panics(nodes, |node| call(&node));
            };
            panic.catch(|| for_each_node(SceneNode::remove_animators));
            panic.catch(|| {
                let nodes = graph.store.borrow().nodes_with_components();
                for_each_despite_panics(nodes, |node| node.release_components());
            });
            if let Some(scene) = graph.scene.get().and_then(WeakHandle::upgrade) {
                panic.catch(move || scene.shut_down());
            }
            panic.catch(|| for_each_node(SceneNode::release_kind));
        }
        panic.catch(|| self.systems.clear());
        panic.catch(|| for_each_despite_panics(self.extensions.take(), drop));
        panic.catch(|| self.meshes.clear());
        panic.catch(|| self.models.clear());
    }

    /// If few of a graph's nodes outlive the device, moves them to a new graph, so that they do not keep a large scene's
    /// arrays alive.
    fn compact_survivors(self: &Rc<Self>, graph: &Graph) {
        let store = graph.store.borrow();
        let is_mostly_empty = store.len() < store.capacity() / 4;
        if is_mostly_empty {
            let survivors = store.all_nodes();
            let small_graph = self.new_graph();
            drop(store);
            let tops = survivors.iter().filter(|node| node.parent().is_none() && !node.is_root());
            for top in tops {
                top.move_to_graph(&small_graph);
            }
        }
    }
}
