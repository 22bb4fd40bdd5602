//! Scripts and loading callbacks that panic, hold on to the engine, or call back into it.

use std::cell::RefCell;

use marshlight::creator::Component;
use serde_json::json;

use crate::support::creator_projects::*;
use crate::support::*;

thread_local! {
    static HEARD: Log<String> = Log::new();
    /// What is heard panics once if it is listed here.
    static PANICS: RefCell<Vec<&'static str>> = RefCell::default();
}

fn record(what: String) {
    HEARD.with(|take_calls| take_calls.push(what.clone()));
    let due = PANICS.with_borrow_mut(|all| all.iter().position(|it| *it == what).map(|at| all.remove(at)));
    assert!(due.is_none(), "the user's own");
}

fn take_calls() -> String {
    HEARD.with(Log::take).join(", ")
}

/// A script that holds its own component, and logs each call.
struct CallLogger {
    name: String,
    _own: Handle<Component>,
}

impl IScript for CallLogger {
    fn create(node: &SceneNode, _: &Properties) -> Result<Self> {
        record(format!("create {}", node.name()));
        Ok(Self { name: node.name(), _own: node.component("Teller").unwrap() })
    }

    fn update(&mut self, _: &SceneNode, _: f32) -> Result<()> {
        record(format!("update {}", self.name));
        Ok(())
    }

    fn on_call(&mut self, _: &SceneNode, call: &Call) -> Result<()> {
        record(call.handler.clone());
        Ok(())
    }
}

impl Drop for CallLogger {
    fn drop(&mut self) {
        record(format!("drop {}", self.name));
    }
}

/// The scene `a` has the nodes A and B, each with a `CallLogger`. The clip 2 has the events x, y and z at its start.
fn open_logger_project(scene: &SceneManager) -> Handle<Assets> {
    let folder = empty_project();
    write_scene(&folder, json!(["A", "B"].map(|it| node(it, json!({}), json!([{ "__type__": "Teller" }]), json!([])))));
    let events = ["x", "y", "z"].map(|name| json!({ "frame": 0, "func": name }));
    add_asset(&folder, "a.anim", 2, json!({ "__type__": "cc.AnimationClip", "_duration": 1, "events": events }));
    let assets = scene.open_assets(folder.path("game")).unwrap();
    assets.register_script::<CallLogger>("Teller");
    assets
}

#[test]
fn a_panic_in_create_leaves_no_node() {
    let (_device, scene) = null_device();
    let assets = open_logger_project(&scene);
    PANICS.set(vec!["create B"]);
    assert!(panics(|| _ = assets.add_scene("a")));
    assert_eq!((&*take_calls(), scene.root().children().len()), ("create A, create B, drop A", 0));
    assets.add_scene("a").unwrap().remove();
}

#[test]
fn scripts_go_on_and_no_call_is_lost_after_a_panic() {
    let (_device, scene) = null_device();
    let assets = open_logger_project(&scene);
    let layer = assets.add_scene("a").unwrap();
    let clip = assets.load(uuid(2).parse().unwrap()).unwrap();
    layer.find_by_name("A").unwrap().add_animator(ClipPlayer::new(&clip).unwrap());
    take_calls();
    PANICS.set(vec!["x", "update A"]);
    let frames = [0, 1, 2].map(|time_ms| (panics(|| animate_at(&scene, time_ms)), take_calls()));
    let expected = [(true, "x"), (true, "y, z, update A"), (false, "update A, update B")];
    assert_eq!(frames, expected.map(|(has_panicked, calls)| (has_panicked, calls.to_owned())));
    layer.remove();
}

#[test]
fn a_script_that_holds_its_component_goes_with_its_node_and_its_drop_may_panic() {
    let (_device, scene) = null_device();
    let layer = open_logger_project(&scene).add_scene("a").unwrap();
    take_calls();
    PANICS.set(vec!["drop A"]);
    assert!(panics(|| layer.find_by_name("A").unwrap().remove()));
    animate_at(&scene, 0);
    layer.find_by_name("B").unwrap().remove();
    assert_eq!(take_calls(), "drop A, update B, drop B");
}

#[test]
fn a_load_goes_on_after_its_callbacks_have_panicked() {
    let (_device, scene) = null_device();
    let assets = open_logger_project(&scene);
    for number in [1, 2] {
        let on_loaded = move |loaded: Result<_>| record(format!("loaded {number} {}", loaded.is_ok()));
        assets.load_in_background(
            uuid(number).parse().unwrap(),
            move |_, _| record(format!("step {number}")),
            on_loaded,
        );
    }
    PANICS.set(vec!["step 1", "loaded 1 true"]);
    assert_eq!([(); 3].map(|()| panics(|| scene.finish_loading_assets())), [true, true, false]);
    assert_eq!(take_calls(), "step 1, loaded 1 true, step 2, loaded 2 true");
}

/// Holds all that it can reach, and uses the engine as it is dropped.
struct HandleHolder {
    node: SceneNode,
    scene: Handle<SceneManager>,
    _own: Handle<Component>,
}

impl IScript for HandleHolder {
    fn create(node: &SceneNode, _: &Properties) -> Result<Self> {
        Ok(Self { node: node.grab(), scene: node.scene_manager().unwrap(), _own: node.component("Teller").unwrap() })
    }
}

impl Drop for HandleHolder {
    fn drop(&mut self) {
        self.scene.finish_loading_assets();
        assert!(self.node.with_script_mut(|_: &mut Self| ()).is_err());
    }
}

#[test]
fn closing_the_device_breaks_cycles_through_scripts_and_loading_callbacks() {
    assert_nothing_left_alive(|| {
        let (device, scene) = null_device();
        let assets = open_logger_project(&scene);
        assets.register_script::<HandleHolder>("Teller");
        assets.add_scene("a").unwrap();
        let load = || {
            let held = (assets.grab(), scene.grab());
            assets.load_in_background(uuid(2).parse().unwrap(), move |_, _| drop(held.clone()), drop);
        };
        load();
        drop(device);
        load();
        assert_eq!(assets.add_scene("a").unwrap_err().kind(), ErrorKind::Closed);
    });
}
