//! Seeded random calls over the whole public API, with absurd arguments, also from inside every kind of callback and
//! from `Drop`. Some callbacks panic. The engine must not panic itself, must go on working, and must leak nothing.
//!
//! `MARSHLIGHT_RANDOM_SEEDS=0..5000` runs other seeds than the few that are quick.

mod actions;
mod callbacks;
mod calls_2d;
mod calls_3d;
mod calls_combinators;
mod calls_device;
mod calls_environments;
mod calls_gameplay;
mod calls_hdr;
mod calls_keyframes;
mod calls_lights;
mod calls_materials;
mod calls_mixer;
mod calls_models;
mod calls_nodes;
mod calls_poses;
mod calls_stages;
mod values;

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::{Rc, Weak};

use crate::support::*;

/// The payload of the panics that the test's own callbacks raise.
struct UsersPanic;

/// Handles that calls choose from. It is kept small, so that they often meet the same object and drop its last owner.
struct Pool<T>(RefCell<Vec<T>>);

impl<T: Clone> Pool<T> {
    fn new() -> Self {
        Self(RefCell::default())
    }

    fn pick(&self, world: &World) -> Option<T> {
        let items = self.0.borrow();
        items.get(world.below(items.len())).cloned()
    }

    fn add(&self, world: &World, item: T) {
        self.0.borrow_mut().push(item);
        if self.0.borrow().len() > 12 {
            self.drop_one(world);
        }
    }

    fn drop_one(&self, world: &World) {
        let count = self.0.borrow().len();
        if count > 0 {
            let item = self.0.borrow_mut().swap_remove(world.below(count));
            drop(item);
        }
    }
}

struct World {
    this: Weak<World>,
    random: Randomizer,
    device: Handle<Device>,
    scenes: Pool<Handle<SceneManager>>,
    nodes: Pool<SceneNode>,
    animators: Pool<Animator>,
    meshes: Pool<Handle<Mesh>>,
    textures: Pool<Handle<Texture>>,
    shaders: Pool<Handle<Shader>>,
    listeners: Pool<marshlight::scene::ListenerId>,
    folder: Folder,
    /// The calls so far, which are printed if the seed fails.
    trace: Log<String>,
    /// How many more calls the callbacks may make before the outermost call returns.
    nested_calls_left: Cell<u32>,
    /// Two panics at once would abort the process, whatever the engine does.
    may_panic: Cell<bool>,
    destructors_may_panic: bool,
    /// A panic of the engine's that a call inside a callback met.
    engine_panic: Cell<Option<Box<dyn std::any::Any + Send>>>,
}

impl World {
    fn scene(&self) -> Handle<SceneManager> {
        self.scenes.pick(self).filter(|_| self.one_in(5)).unwrap_or_else(|| self.device.scene_manager())
    }

    fn node(&self) -> SceneNode {
        self.nodes.pick(self).filter(|_| !self.one_in(12)).unwrap_or_else(|| self.scene().root().grab())
    }

    /// A node of the kind `K`, if the pool has one.
    fn node_of<K: ISceneNode>(&self) -> Option<Node<K>> {
        (0..12).find_map(|_| self.nodes.pick(self)?.downcast())
    }

    fn keep(&self, node: impl Into<SceneNode>) {
        self.nodes.add(self, node.into());
    }

    fn call(&self) {
        if self.one_in(40) {
            return calls_materials::call(self);
        }
        if self.one_in(15) {
            return calls_stages::call(self);
        }
        if self.one_in(40) {
            return calls_environments::call(self);
        }
        if self.one_in(15) {
            return calls_poses::call(self);
        }
        if self.one_in(20) {
            return calls_models::call(self);
        }
        if self.one_in(15) {
            return calls_keyframes::call(self);
        }
        if self.one_in(40) {
            return calls_lights::call(self);
        }
        match self.below(10) {
            0..=2 => calls_nodes::call(self),
            3 if self.one_in(2) => calls_mixer::call(self),
            4 if self.one_in(8) => calls_hdr::call(self),
            3..=4 => calls_3d::call(self),
            5..=6 => calls_2d::call(self),
            7 if self.flag() => calls_combinators::call(self),
            9 if self.flag() => calls_gameplay::call(self),
            _ => calls_device::call(self),
        }
    }

    /// What every callback and destructor does.
    fn call_from_user_code(&self) {
        if self.nested_calls_left.get() == 0 || std::thread::panicking() {
            return;
        }
        self.nested_calls_left.set(self.nested_calls_left.get() - 1);
        if self.one_in(25) && self.may_panic.take() {
            self.trace.push("the callback panics".to_owned());
            resume_unwind(Box::new(UsersPanic));
        }
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| self.call())) {
            if payload.is::<UsersPanic>() {
                resume_unwind(payload);
            }
            self.engine_panic.set(Some(payload));
        }
    }

    fn call_from_destructor(&self) {
        if !self.destructors_may_panic {
            self.may_panic.set(false);
        }
        self.call_from_user_code();
    }

    fn outermost(&self, call: impl FnOnce()) {
        self.nested_calls_left.set(6);
        self.may_panic.set(true);
        let outcome = catch_unwind(AssertUnwindSafe(call));
        self.nested_calls_left.set(0);
        let engine_panic = self.engine_panic.take().or(outcome.err().filter(|payload| !payload.is::<UsersPanic>()));
        if let Some(payload) = engine_panic {
            resume_unwind(payload);
        }
    }

    /// Asserts that the savable part of the scene loads into a new device, which then saves the same nodes.
    fn assert_saved_scene_loads(&self) {
        let scene = self.device.scene_manager();
        let path = self.folder.path("last.irr");
        let pooled = self.nodes.0.borrow().clone();
        for node in pooled.iter().filter(|node| !node.is_in_scene()) {
            _ = scene.root().add_child(node);
        }
        let nodes = scene.root().descendants();
        for node in &nodes {
            node.set_transient(true);
        }
        for animator in nodes.iter().chain([scene.root()]).flat_map(SceneNode::animators) {
            animator.set_transient(animator.type_name() == "Hook");
        }
        for node in nodes.iter().take(10) {
            node.set_transient(false);
            node.set_transient(scene.save_scene(&path).is_err());
            // Replacing a file would wait for the disk.
            _ = std::fs::remove_file(&path);
        }
        if scene.save_scene(&path).is_ok() {
            let (device, copy) = null_device();
            device.file_system().add_folder(media("")).unwrap();
            copy.load_scene(&path).unwrap();
            let first = std::fs::read_to_string(&path).unwrap();
            std::fs::remove_file(&path).unwrap();
            copy.save_scene(&path).unwrap();
            let second = std::fs::read_to_string(&path).unwrap();
            assert_eq!(first.matches("<node").count(), second.matches("<node").count());
        }
    }

    /// Whatever has happened, new callbacks of each kind are called, and a frame can be drawn.
    fn assert_still_works(&self) {
        let scene = self.device.scene_manager();
        let driver = self.device.video_driver();
        let log = Log::new();
        let logger = |label| {
            let log = log.clone();
            move || log.push(label)
        };
        let receiver = logger("receiver");
        let listener = logger("listener");
        let timer = logger("timer");
        let probe = scene.create_scene_manager();
        self.device.set_event_receiver(move |event: &Event| {
            if matches!(event, Event::Custom(custom) if custom.get::<UsersPanic>().is_some()) {
                receiver();
            }
            false
        });
        probe.event_dispatcher().add_with_priority(1, Listener::custom(move |_: &UsersPanic, _| listener()));
        probe.scheduler().schedule_update(Target::new(), 0, move |_| timer());
        probe.add_empty().add_animator(log.animator("animator"));
        self.device.post_event(Event::custom(UsersPanic));
        self.device.set_size(16, 16).unwrap();
        driver.begin_scene(Color::BLUE).unwrap();
        probe.draw_all().unwrap();
        if driver.driver_type() == DriverType::OpenGl {
            assert_eq!(driver.screenshot().unwrap().pixel(8, 8), Some([0, 0, 255, 255]));
        }
        driver.end_scene().unwrap();
        assert_eq!(log.take(), ["receiver", "listener", "timer", "animator"]);
        scene.animate().unwrap();
    }
}

/// Rust itself leaks a function's result if one of its locals panics as it is dropped, so these runs may leak.
fn destructors_may_panic(seed: u64) -> bool {
    seed.is_multiple_of(3)
}

fn run(seed: u64, driver: DriverType, calls: usize, trace: Log<String>) {
    let step = std::time::Duration::from_millis(16);
    let device = Device::builder().driver(driver).headless(true).size(16, 16).fixed_time_step(step).build().unwrap();
    device.file_system().add_folder(media("")).unwrap();
    device.scene_manager().disable_system_fonts();
    let world = Rc::new_cyclic(|this| World {
        this: this.clone(),
        random: Randomizer::new(seed),
        device,
        scenes: Pool::new(),
        nodes: Pool::new(),
        animators: Pool::new(),
        meshes: Pool::new(),
        textures: Pool::new(),
        shaders: Pool::new(),
        listeners: Pool::new(),
        folder: Folder::new(),
        trace,
        nested_calls_left: Cell::new(0),
        may_panic: Cell::new(false),
        destructors_may_panic: destructors_may_panic(seed),
        engine_panic: Cell::new(None),
    });
    for _ in 0..calls {
        world.outermost(|| world.call());
    }
    world.assert_saved_scene_loads();
    world.assert_still_works();
    // Half of the runs end with the device closed from inside a callback, and then used.
    if seed % 2 == 1 {
        let this = world.this.clone();
        world.device.scene_manager().scheduler().schedule_update(Target::new(), 0, move |_| {
            this.upgrade().unwrap().device.close();
        });
        world.outermost(|| _ = world.device.scene_manager().draw_all());
        for _ in 0..calls / 4 {
            world.outermost(|| world.call());
        }
    }
}

fn run_seeds(driver: DriverType, usual: std::ops::Range<u64>) {
    let asked = std::env::var("MARSHLIGHT_RANDOM_SEEDS").ok().map(|range| {
        let (first, end) = range.split_once("..").unwrap();
        first.parse().unwrap()..end.parse().unwrap()
    });
    let failed: Vec<u64> = asked
        .unwrap_or(usual)
        .filter(|&seed| {
            let trace = Log::new();
            let calls = || run(seed, driver, 400, trace.clone());
            let check = || if destructors_may_panic(seed) { calls() } else { assert_nothing_left_alive(calls) };
            let has_failed = catch_unwind(AssertUnwindSafe(check)).is_err();
            if has_failed {
                println!("seed {seed} failed after these calls:\n{}", trace.take().join("\n"));
            }
            has_failed
        })
        .collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

#[test]
fn no_sequence_of_calls_panics_or_leaks() {
    run_seeds(DriverType::Null, 0..16);
}

#[test]
fn nor_does_one_that_draws() {
    run_seeds(DriverType::OpenGl, 1000..1004);
}
