//! The scene manager: a tree of nodes, with the settings that hold for all of it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::background::BackgroundLoader;
use super::drawing::Scratch;
use super::graph::Graph;
use super::update::UpdateSystems;
use super::{Camera, EventDispatcher, ISceneNode, Node, SceneNode, SceneStats, Scheduler, Services};
use crate::base::{
    Clipboard, Color, Cursor, DeferredPanic, Error, ErrorKind, Event, Handle, Input, Result, Timer, WeakHandle,
    check_finite,
};
use crate::io::FileSystem;
use crate::video::{EnvironmentSettings, Fog, VideoDriver};

/// Gives `SceneManager` a method that forwards to the root's `SceneNode` method of the same name and signature.
macro_rules! forward_to_root {
    ($name:ident($($argument:ident: $type:ty),*) -> $node:ty) => {
        impl $crate::scene::SceneManager {
            #[doc = concat!("[`SceneNode::", stringify!($name), "`], under the root.")]
            pub fn $name(&self, $($argument: $type),*) -> $node {
                self.root().$name($($argument),*)
            }
        }
    };
}
pub(crate) use forward_to_root;

/// A scene: a tree of nodes that is animated and drawn together.
///
/// Each `add_*` puts a new node under the root and returns a handle to it. A node has the same methods for adding a
/// child of its own, except for `add_sprite_layer`. The 2D kinds that go in a layer are added only through a node.
///
/// ```
/// # use marshlight::prelude::*;
/// # let device = Device::builder().driver(DriverType::Null).build()?;
/// let scene = device.scene_manager();
/// let planet = scene.add_sphere(5.0);
/// let moon = planet.add_sphere(1.0);
/// planet.set_position([100.0, 0.0, 0.0]);
/// moon.set_position([0.0, 8.0, 0.0]);
/// assert_eq!(moon.absolute_position(), vec3(100.0, 8.0, 0.0));
/// # Ok::<(), marshlight::Error>(())
/// ```
#[doc(alias = "ISceneManager")]
pub struct SceneManager {
    root: SceneNode,
    camera: RefCell<Option<Node<Camera>>>,
    ambient_light: Cell<Color>,
    fog: Cell<Fog>,
    pub(super) environment: RefCell<EnvironmentSettings>,
    pub(super) stats: RefCell<SceneStats>,
    pub(super) scratch: Cell<Scratch>,
    pub(super) scheduler: Handle<Scheduler>,
    pub(super) dispatcher: Handle<EventDispatcher>,
    pub(super) background: BackgroundLoader,
    pub(super) systems: UpdateSystems,
    pub(super) graph: Rc<Graph>,
    pub(crate) services: Rc<Services>,
}

impl SceneManager {
    pub(crate) fn new(services: &Rc<Services>) -> Handle<Self> {
        let graph = services.new_graph();
        let root = SceneNode::create(&graph, None, "SceneNode");
        root.set_name("root");
        root.with_store(|store, slot| store.make_root(slot));
        let scene = Handle::new(Self {
            root,
            camera: RefCell::default(),
            ambient_light: Cell::new(Color::BLACK),
            fog: Cell::default(),
            environment: RefCell::default(),
            stats: RefCell::default(),
            scratch: Cell::default(),
            scheduler: Handle::new(Scheduler::new(services.timer.clock())),
            dispatcher: Handle::new(EventDispatcher::new()),
            background: BackgroundLoader::default(),
            systems: UpdateSystems::default(),
            graph,
            services: Rc::clone(services),
        });
        scene.graph.scene.get_or_init(|| scene.downgrade());
        scene
    }

    /// Another, empty scene on the same device, with the same timer, driver, caches, loaders and factories.
    #[doc(alias = "createNewSceneManager")]
    pub fn create_scene_manager(&self) -> Handle<Self> {
        Self::new(&self.services)
    }

    /// The root node, which is the ancestor of every node in the scene.
    #[doc(alias = "getRootSceneNode")]
    pub fn root(&self) -> &SceneNode {
        &self.root
    }

    /// Adds a node that draws nothing, to group or carry others.
    #[doc(alias = "addEmptySceneNode")]
    pub fn add_empty(&self) -> SceneNode {
        self.root.add_empty()
    }

    /// Adds a node of any kind, such as one of your own.
    pub fn add_node<K: ISceneNode>(&self, kind: K) -> Node<K> {
        self.root.add_node(kind)
    }

    /// The first node, in tree order, that has this name.
    #[doc(alias = "getSceneNodeFromName")]
    pub fn find_by_name(&self, name: &str) -> Option<SceneNode> {
        self.root.find_by_name(name)
    }

    /// The first node, in tree order, that has this id.
    #[doc(alias = "getSceneNodeFromId")]
    pub fn find_by_id(&self, id: i32) -> Option<SceneNode> {
        self.root.find_by_id(id)
    }

    /// Removes every node and releases the active camera. The root keeps its own transform and animators, and the
    /// caches keep what they hold.
    pub fn clear(&self) {
        let mut panic = DeferredPanic::default();
        panic.catch(|| drop(self.camera.take()));
        panic.catch(|| self.root.remove_children());
        panic.resume();
    }

    /// The camera that the scene is drawn through.
    pub fn active_camera(&self) -> Option<Node<Camera>> {
        self.camera.borrow().clone()
    }

    /// Draws through `camera` from now on, or with `None` through none. The scene grabs the camera, which stays active
    /// even if it is removed from the tree.
    ///
    /// # Errors
    /// The camera is another device's.
    pub fn set_active_camera<'a>(&self, camera: impl Into<Option<&'a Node<Camera>>>) -> Result<()> {
        let camera = camera.into();
        if camera.is_some_and(|camera| !camera.graph().can_mix_with(&self.graph)) {
            return Err(Error::new(ErrorKind::WrongDevice, "a scene cannot be seen through another device's camera"));
        }
        self.replace_camera(camera.cloned());
        Ok(())
    }

    pub(crate) fn replace_camera(&self, camera: Option<Node<Camera>>) {
        self.camera.replace(camera);
    }

    /// The ambient light, which reaches every surface; black unless set.
    pub fn ambient_light(&self) -> Color {
        self.ambient_light.get()
    }

    /// Sets the ambient light.
    pub fn set_ambient_light(&self, color: Color) {
        if check_finite("SceneManager::set_ambient_light", &color) {
            self.ambient_light.set(color);
        }
    }

    /// The fog, which covers the materials that ask for it.
    pub fn fog(&self) -> Fog {
        self.fog.get()
    }

    /// Sets the fog. It covers only the materials made [`with_fog`](crate::video::Material::with_fog).
    pub fn set_fog(&self, fog: Fog) {
        if check_finite("SceneManager::set_fog", &fog) {
            self.fog.set(fog);
        }
    }

    /// The device's driver.
    pub fn video_driver(&self) -> Handle<VideoDriver> {
        self.services.driver.grab()
    }

    /// The device's file system.
    pub fn file_system(&self) -> Handle<FileSystem> {
        self.services.files.grab()
    }

    /// The device's timer.
    pub fn timer(&self) -> Handle<Timer> {
        self.services.timer.grab()
    }

    /// The device's input state.
    pub fn input(&self) -> Handle<Input> {
        self.services.input.grab()
    }

    /// The device's cursor.
    pub fn cursor(&self) -> Handle<Cursor> {
        self.services.cursor.grab()
    }

    /// The device's clipboard.
    pub fn clipboard(&self) -> Handle<Clipboard> {
        self.services.clipboard.grab()
    }

    /// The scene's timers and per-frame updates.
    pub fn scheduler(&self) -> Handle<Scheduler> {
        self.scheduler.grab()
    }

    /// The scene's event listeners.
    pub fn event_dispatcher(&self) -> Handle<EventDispatcher> {
        self.dispatcher.grab()
    }

    /// As [`Device::post_event`](crate::device::Device::post_event), for callbacks, which should not hold the device.
    #[doc(alias = "dispatchEvent", alias = "dispatchCustomEvent")]
    pub fn post_event(&self, event: Event) {
        self.services.post_events([event]);
    }

    /// A seed for a [`Randomizer`](crate::base::Randomizer): the next of a sequence that starts afresh on each device.
    ///
    /// Each built-in particle system takes one, so that no two systems are alike but every run of a program is the same.
    pub fn next_seed(&self) -> u64 {
        self.services.next_seed()
    }

    pub(crate) fn downgrade_self(&self) -> WeakHandle<Self> {
        self.graph.scene.get().cloned().unwrap_or_else(WeakHandle::dead)
    }

    /// Drops all the user code that the scene holds, and its nodes.
    pub(super) fn shut_down(&self) {
        let mut panic = DeferredPanic::default();
        panic.catch(|| self.dispatcher.remove_all());
        panic.catch(|| self.scheduler.unschedule_all());
        panic.catch(|| self.background.cancel_all());
        panic.catch(|| self.systems.clear());
        panic.catch(|| self.clear());
        self.environment.borrow_mut().environment = None;
        panic.resume();
    }
}

/// The scene is shut down even if its root has other owners.
impl Drop for SceneManager {
    fn drop(&mut self) {
        self.shut_down();
    }
}

impl std::fmt::Debug for SceneManager {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SceneManager").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
