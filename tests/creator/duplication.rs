//! Duplicates of Creator nodes have working components, and components run in tree order.

use marshlight::creator::{Clicked, Value as Property};
use serde_json::{Value, json};

use crate::support::creator_projects::*;
use crate::support::*;

thread_local! {
    static CALLS: Log<String> = Log::new();
}

fn record(what: &str, node: &SceneNode) {
    CALLS.with(|calls| calls.push(format!("{what} {}", node.name())));
}

fn calls() -> String {
    CALLS.with(Log::take).join(", ")
}

/// Records each call. Its properties make it fail, or duplicate a node as it is created or updated.
struct Recorder {
    friend: Option<WeakNode>,
    splits: bool,
}

impl IScript for Recorder {
    fn create(node: &SceneNode, properties: &Properties) -> Result<Self> {
        record("create", node);
        if properties.flag("fails").unwrap_or(false) {
            properties.number("missing")?;
        }
        if let Ok(template) = properties.node("template") {
            template.upgrade().unwrap().duplicate()?;
        }
        Ok(Self { friend: properties.node("friend").ok(), splits: false })
    }

    fn start(&mut self, node: &SceneNode) -> Result<()> {
        record("start", node);
        Ok(())
    }

    fn update(&mut self, node: &SceneNode, _: f32) -> Result<()> {
        record("update", node);
        if std::mem::take(&mut self.splits) {
            node.duplicate()?.set_name("Half");
        }
        Ok(())
    }

    fn on_call(&mut self, node: &SceneNode, call: &Call) -> Result<()> {
        record(&format!("{} from {} to", call.handler, call.sender.upgrade().unwrap().name()), node);
        Ok(())
    }
}

fn reference(id: usize) -> Value {
    json!({ "__id__": id })
}

fn saved_node(name: &str, components: Value, children: Value) -> Value {
    node(name, json!({}), components, children)
}

/// Adds a prefab to a new layer. The first object is the root, and has the `__id__` 1.
fn add_objects(scene: &SceneManager, objects: Vec<Value>) -> SceneNode {
    let folder = empty_project();
    let document = [vec![json!({ "__type__": "cc.Prefab", "data": reference(1) })], objects].concat();
    add_asset(&folder, "resources/a.prefab", 1, document.into());
    let assets = scene.open_assets(folder.path("game")).unwrap();
    assets.register_script::<Recorder>("Recorder");
    scene.add_sprite_layer().add_prefab(&assets.load_resource(AssetType::Prefab, "a").unwrap()).unwrap()
}

/// Duplicates `node`, and adds a 2 to the name of each copy.
fn numbered_duplicate(node: &SceneNode) -> SceneNode {
    let copy = node.duplicate().unwrap();
    for node in copy.descendants().iter().chain([&copy]) {
        node.set_name(&format!("{}2", node.name()));
    }
    copy
}

#[test]
fn a_duplicated_button_tints_its_own_target_and_calls_its_own_script() {
    let (device, scene) = null_device();
    let button = json!({
        "__type__": "cc.Button", "transition": 1, "duration": 0, "_N$target": reference(3),
        "clickEvents": [{ "target": reference(1), "component": "Recorder", "handler": "buy" }],
    });
    let shop = add_objects(
        &scene,
        vec![
            saved_node("Shop", json!([{ "__type__": "Recorder" }]), json!([reference(2)])),
            node("Button", sized(10, 10), json!([button]), json!([reference(3)])),
            saved_node("Face", json!([]), json!([])),
        ],
    );
    let copy = numbered_duplicate(&shop);
    let copied_button = copy.find_by_name("Button2").unwrap();
    copy.set_position([30.0, 30.0]);
    let clicked = Log::new();
    let log = clicked.clone();
    scene
        .event_dispatcher()
        .add_with_priority(1, Listener::custom(move |click: &Clicked, _| log.push(click.node.upgrade())));
    let pixel = copied_button.node_to_window([0.0, 0.0]).unwrap();
    let tints = || [shop.find_by_name("Face"), copy.find_by_name("Face2")].map(|face| face.unwrap().tint());

    device.post_event(Event::MouseDown(MouseButton::Left, pixel));
    animate_at(&scene, 0);
    assert_eq!(tints(), [Color::WHITE, Color::rgb8(211, 211, 211)]);
    calls();
    device.post_event(Event::MouseUp(MouseButton::Left, pixel));
    animate_at(&scene, 20);
    assert_eq!(tints(), [Color::WHITE; 2]);
    assert_eq!(calls(), "buy from Button2 to Shop2, update Shop, update Shop2");
    assert_eq!(clicked.take(), [Some(copied_button)]);
}

#[test]
fn a_duplicated_input_blocker_blocks() {
    let (device, scene) = null_device();
    let shield =
        add_objects(&scene, vec![node("A", sized(10, 10), json!([{ "__type__": "cc.BlockInputEvents" }]), json!([]))]);
    let copy = shield.duplicate().unwrap();
    copy.set_position([30.0, 30.0]);
    let touches = Log::new();
    let log = touches.clone();
    let listener = Listener::touch(move |touch, _| {
        log.push(touch.phase);
        false
    });
    scene.event_dispatcher().add_with_priority(1, listener);
    for (x, expected) in [(0.0, vec![]), (20.0, vec![TouchPhase::Began])] {
        let pixel = copy.node_to_window([x, 0.0]).unwrap();
        device.post_event(Event::MouseDown(MouseButton::Left, pixel));
        device.post_event(Event::MouseUp(MouseButton::Left, pixel));
        assert_eq!(touches.take(), expected);
    }
}

#[test]
fn a_duplicated_script_is_created_afresh_from_remapped_properties() -> Result<()> {
    let (_device, scene) = null_device();
    let script = json!([{ "__type__": "Recorder", "friend": reference(2) }]);
    let original = add_objects(
        &scene,
        vec![saved_node("A", script, json!([reference(2)])), saved_node("B", json!([]), json!([]))],
    );
    animate_at(&scene, 0);
    calls();
    let copy = numbered_duplicate(&original);
    let friend = copy.with_script_mut(|script: &mut Recorder| script.friend.as_ref()?.upgrade())?;
    assert_eq!(friend, copy.find_by_name("B2"));
    original.remove();
    drop(original);
    animate_at(&scene, 20);
    assert_eq!(calls(), "create A, start A2, update A2");

    copy.component("Recorder").unwrap().set("fails", true)?;
    assert!(copy.duplicate().unwrap_err().to_string().contains("`missing`"));
    assert_eq!(copy.parent().unwrap().children().len(), 1);
    Ok(())
}

#[test]
fn a_script_may_duplicate_its_own_node_as_it_runs() -> Result<()> {
    let (_device, scene) = null_device();
    let slime = add_objects(&scene, vec![saved_node("Slime", json!([{ "__type__": "Recorder" }]), json!([]))]);
    slime.with_script_mut(|script: &mut Recorder| script.splits = true)?;
    animate_at(&scene, 0);
    assert_eq!(calls(), "create Slime, start Slime, update Slime, create Slime");
    animate_at(&scene, 20);
    assert_eq!(calls(), "update Slime, start Half, update Half");
    Ok(())
}

#[test]
fn a_script_that_duplicates_in_create_gets_scripted_children_but_no_copy_of_itself() {
    let (_device, scene) = null_device();
    let spawner = |template| json!([{ "__type__": "Recorder", "template": reference(template) }]);
    let child = saved_node("Child", json!([{ "__type__": "Recorder" }]), json!([]));
    add_objects(&scene, vec![saved_node("Spawner", spawner(2), json!([reference(2)])), child]);
    assert_eq!(calls(), "create Spawner, create Child, create Child");
    let mirror = add_objects(&scene, vec![saved_node("Mirror", spawner(1), json!([]))]);
    assert_eq!(calls(), "create Mirror");
    assert_eq!(mirror.parent().unwrap().children().len(), 2);
}

#[test]
fn a_component_that_is_only_data_is_copied_with_its_shared_objects_remapped_once() {
    // Each level refers to the one below twice, so following every reference would take 2^40 steps.
    const LEVELS: usize = 40;
    let levels: Vec<_> = (3..=LEVELS + 3).map(reference).collect();
    let toggle = json!([{ "__type__": "cc.Toggle", "checkMark": reference(2), "levels": levels }]);
    let mut objects = vec![
        saved_node("Toggle", toggle, json!([reference(2)])),
        saved_node("Mark", json!([]), json!([])),
        json!({ "mark": reference(2) }),
    ];
    objects.extend((3..LEVELS + 3).map(|below| json!({ "left": reference(below), "right": reference(below) })));
    let (_device, scene) = null_device();
    let original = add_objects(&scene, objects);
    let copy = original.duplicate().unwrap();

    for toggle in [original, copy] {
        let mark = toggle.find_by_name("Mark");
        let properties = toggle.component("cc.Toggle").unwrap().properties();
        assert_eq!(properties.node("checkMark").unwrap().upgrade(), mark);
        let mut level = properties.objects("levels").last().unwrap();
        while let Property::Object(below) = level.get("right") {
            level = below;
        }
        assert_eq!(level.node("mark").unwrap().upgrade(), mark);
    }
}

#[test]
fn a_duplicated_widget_and_layout_follow_the_copy() {
    let (_device, scene) = null_device();
    let widget =
        json!({ "__type__": "cc.Widget", "_alignFlags": 32, "_right": 0, "alignMode": 2, "_target": reference(1) });
    let layout = json!({ "__type__": "cc.Layout", "_N$layoutType": 1, "_resize": 1 });
    let row = node("Row", sized(0, 4), json!([widget, layout]), json!([square("Cell", 4)]));
    let holder = saved_node("Holder", json!([]), json!([row]));
    let panel = add_objects(&scene, vec![node("Panel", sized(20, 20), json!([]), json!([holder]))]);
    let copy = panel.duplicate().unwrap();
    copy.set_content_size([40.0, 20.0]);
    copy.find_by_name("Cell").unwrap().duplicate().unwrap();
    animate_at(&scene, 0);
    animate_at(&scene, 20);
    let rows = [&panel, &copy].map(|panel| panel.find_by_name("Row").unwrap());
    assert_eq!(rows.map(|row| [row.content_size().x, row.position().x]), [[4.0, 8.0], [8.0, 16.0]]);
}

#[test]
fn a_duplicate_that_was_aligned_once_stays_where_it_is_put() {
    let (_device, scene) = null_device();
    let widget = json!([{ "__type__": "cc.Widget", "_alignFlags": 32, "alignMode": 0 }]);
    let panel = add_objects(
        &scene,
        vec![node("Panel", sized(20, 20), json!([]), json!([saved_node("Pin", widget, json!([]))]))],
    );
    let copy = panel.children()[0].duplicate().unwrap();
    assert_eq!(copy.position().x, 10.0);
    copy.set_position([3.0, 0.0]);
    animate_at(&scene, 0);
    assert_eq!(copy.position().x, 3.0);
}

#[test]
fn a_duplicated_label_keeps_its_text_and_has_its_own_properties() -> Result<()> {
    let (_device, scene) = null_device();
    let label =
        add_objects(&scene, vec![saved_node("A", json!([{ "__type__": "cc.Label", "_string": "Saved" }]), json!([]))]);
    let text = |node: &SceneNode| node.downcast::<Label>().unwrap().text();
    label.downcast::<Label>().unwrap().set_text("Direct");
    let copy = label.duplicate()?;
    assert_eq!(text(&copy), "Direct");
    copy.component("cc.Label").unwrap().set("string", "Eel")?;
    assert_eq!([text(&label), text(&copy)], ["Direct", "Eel"]);
    assert_eq!(label.component("cc.Label").unwrap().properties().text("string")?, "Saved");
    Ok(())
}

#[test]
fn a_duplicated_mask_replaces_its_own_stencil() {
    let (_device, scene) = null_device();
    let mask = add_objects(&scene, vec![saved_node("A", json!([{ "__type__": "cc.Mask", "_type": 1 }]), json!([]))]);
    let copy = mask.duplicate().unwrap();
    assert_eq!(copy.children().len(), 1);
    copy.component("cc.Mask").unwrap().set_enabled(false);
    assert_eq!([mask.children().len(), copy.children().len()], [1, 0]);
}

#[test]
fn a_duplicated_scene_is_seen_through_its_own_camera() {
    let (_device, scene) = null_device();
    let layer = add_scene(
        &scene,
        json!([saved_node("Camera", json!([{ "__type__": "cc.Camera" }]), json!([])), square("Hero", 8)]),
    );
    let copy = layer.duplicate().unwrap();
    copy.find_by_name("Camera").unwrap().set_position([10.0, 0.0]);
    let hero_x = |layer: &SceneNode| layer.find_by_name("Hero").unwrap().node_to_window([0.0, 0.0]).unwrap().x;
    let before_a_frame = hero_x(&copy);
    assert!(before_a_frame < hero_x(&layer));
    animate_at(&scene, 0);
    assert_eq!(hero_x(&copy), before_a_frame);
}

fn add_ware(scene: &SceneManager) -> SceneNode {
    let prefab = scene.open_assets(media("market")).unwrap().load_resource(AssetType::Prefab, "Ware").unwrap();
    scene.add_sprite_layer().add_prefab(&prefab).unwrap()
}

#[test]
fn a_duplicated_animation_plays_on_load_unless_it_takes_over_a_clip() -> Result<()> {
    let (_device, scene) = null_device();
    let ware = add_ware(&scene);
    animate_at(&scene, 0);
    animate_at(&scene, 5000);
    assert_eq!(ware.animators().len(), 0);
    let fresh = ware.duplicate()?;
    ware.play_clip("sold")?;
    let selling = ware.duplicate()?;
    let interrupted = ware.duplicate()?;
    interrupted.play_clip("appear")?;
    animate_at(&scene, 5000);
    assert!(fresh.scale().x < 0.9);
    assert_eq!([&ware, &fresh, &selling, &interrupted].map(|node| node.animators().len()), [1; 4]);
    animate_at(&scene, 9000);
    assert_eq!([&ware, &fresh, &selling, &interrupted].map(|node| node.opacity()), [0.0, 1.0, 0.0, 1.0]);
    Ok(())
}

#[cfg(feature = "audio")]
#[test]
fn a_duplicated_audio_source_has_its_own_voice() -> Result<()> {
    let (_device, scene) = null_device();
    scene.audio().capture(22_050);
    let is_heard = || scene.audio().mix(1000)[500..].iter().any(|frame| frame[0].abs() > 0.01);
    let ware = add_ware(&scene);
    ware.play_audio()?;
    let copy = ware.duplicate()?;
    copy.stop_audio();
    assert!(is_heard());
    ware.stop_audio();
    scene.audio().mix(2000);
    assert!(!is_heard());
    copy.play_audio()?;
    assert!(is_heard());
    Ok(())
}

#[test]
fn duplicates_leave_nothing_alive() {
    assert_nothing_left_alive(|| {
        let (_device, scene) = null_device();
        scene.open_assets(media("market")).unwrap().add_scene("Market").unwrap().duplicate().unwrap();
        animate_at(&scene, 0);
    });
}

#[test]
fn scripts_run_in_the_present_tree_order() -> Result<()> {
    let (_device, scene) = null_device();
    let scripted = |name| saved_node(name, json!([{ "__type__": "Recorder" }]), json!([]));
    let root =
        add_objects(&scene, vec![saved_node("Root", json!([]), json!([scripted("A"), scripted("B"), scripted("C")]))]);
    let [a, b, c] = ["A", "B", "C"].map(|name| root.find_by_name(name).unwrap());
    animate_at(&scene, 0);
    c.add_child(&a)?;
    calls();
    animate_at(&scene, 20);
    assert_eq!(calls(), "update B, update C, update A");
    let late = add_objects(&scene, vec![scripted("Late")]);
    b.add_child(&late)?;
    calls();
    animate_at(&scene, 40);
    assert_eq!(calls(), "update B, start Late, update Late, update C, update A");
    Ok(())
}

#[test]
fn a_widget_is_aligned_after_a_parent_that_was_made_later() -> Result<()> {
    let (_device, scene) = null_device();
    let stretch =
        || saved_node("A", json!([{ "__type__": "cc.Widget", "_alignFlags": 40, "alignMode": 2 }]), json!([]));
    let inner = add_objects(&scene, vec![stretch()]);
    let outer = add_objects(&scene, vec![stretch()]);
    let frame = scene.add_sprite_layer().add_empty();
    frame.add_child(&outer)?;
    outer.add_child(&inner)?;
    frame.set_content_size([50.0, 10.0]);
    animate_at(&scene, 0);
    assert_eq!(inner.content_size().x, 50.0);
    Ok(())
}

#[test]
fn scripts_follow_their_nodes_to_a_scene_that_has_loaded_nothing() -> Result<()> {
    let (_device, scene) = null_device();
    let scripted = |name| vec![saved_node(name, json!([{ "__type__": "Recorder" }]), json!([]))];
    let [a, b] = ["A", "B"].map(|name| add_objects(&scene, scripted(name)));
    animate_at(&scene, 0);
    let other = scene.create_scene_manager();
    other.root().add_child(&b)?;
    other.root().add_child(&a)?;
    calls();
    animate_at(&scene, 20);
    assert_eq!(calls(), "");
    animate_at(&other, 20);
    assert_eq!(calls(), "update B, update A");
    Ok(())
}

#[test]
fn a_widget_in_a_custom_layer_is_aligned_again_when_that_is_resized() -> Result<()> {
    use marshlight::scene::LayerSettings;

    #[derive(Clone)]
    struct Hud {
        width: f32,
    }

    impl ISceneNode for Hud {
        fn as_layer(&self) -> Option<LayerSettings> {
            Some(LayerSettings::overlay().with_design_resolution([self.width, 50.0], FitPolicy::ExactFit))
        }

        fn create_clone(&self) -> Box<dyn ISceneNode> {
            Box::new(self.clone())
        }
    }

    let (_device, scene) = null_device();
    let widget = json!([{ "__type__": "cc.Widget", "_alignFlags": 32, "alignMode": 1 }]);
    let pin = add_objects(&scene, vec![saved_node("Pin", widget, json!([]))]);
    let hud = scene.add_node(Hud { width: 100.0 });
    hud.add_child(&pin)?;
    for width in [100.0, 200.0] {
        hud.with_mut(|hud| hud.width = width)?;
        animate_at(&scene, 0);
        assert_eq!(pin.position().x, width);
    }
    Ok(())
}
