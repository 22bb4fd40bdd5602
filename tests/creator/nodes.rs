//! Creator's built-in components and scripts, in a running scene.

use marshlight::prelude::*;
use marshlight::sprite::Emitter;
use serde_json::{Value, json};

use crate::support::creator_projects::*;
use crate::support::*;

struct Recorder(Vec<String>, WeakNode);

impl IScript for Recorder {
    fn create(_: &SceneNode, saved: &Properties) -> marshlight::Result<Self> {
        let first = saved.objects("goods").next().unwrap();
        Ok(Self(
            vec![format!("{} {}", saved.number("purse")?, first.asset("picture")?.info().name())],
            saved.node("shelf")?,
        ))
    }

    fn start(&mut self, _: &SceneNode) -> marshlight::Result<()> {
        self.0.push("start".into());
        Ok(())
    }

    fn update(&mut self, _: &SceneNode, seconds: f32) -> marshlight::Result<()> {
        self.0.extend((seconds > 0.0).then(|| seconds.to_string()));
        Ok(())
    }

    fn on_call(&mut self, node: &SceneNode, call: &Call) -> marshlight::Result<()> {
        assert_eq!(node.with_script_mut(|_: &mut Self| ()).unwrap_err().kind(), marshlight::ErrorKind::Busy);
        self.0.push(call.handler.clone());
        Ok(())
    }
}

#[test]
fn a_script_gets_its_properties_its_frames_and_its_buttons_clicks() {
    let (device, scene) = gl_device();
    let assets = scene.open_assets(media("market")).unwrap();
    assets.register_script::<Recorder>("Stall");
    let layer = assets.add_scene("Market").unwrap();
    let [canvas, button] = ["Canvas", "Restock"].map(|name| layer.find_by_name(name).unwrap());
    button.set_position([0.0, 0.0]);
    let place = button.node_to_window([0.0, 0.0]).unwrap();
    let resting = button.tint();
    let mouse = |event: fn(MouseButton, Vec2) -> Event, place, time_ms| {
        device.post_event(event(MouseButton::Left, place));
        for time_ms in [time_ms, time_ms + 250] {
            animate_at(&scene, time_ms);
        }
    };
    mouse(Event::MouseDown, place, 0);
    assert_ne!(button.tint(), resting);
    mouse(Event::MouseUp, place, 250);
    canvas.set_paused(true);
    animate_at(&scene, 2000);
    canvas.set_paused(false);
    // Neither a release elsewhere nor a button that is switched off is a click.
    mouse(Event::MouseDown, place, 2000);
    device.post_event(Event::MouseUp(MouseButton::Left, vec2(1.0, 1.0)));
    button.component("cc.Button").unwrap().set("interactable", false).unwrap();
    for event in [Event::MouseDown, Event::MouseUp] {
        device.post_event(event(MouseButton::Left, place));
    }
    animate_at(&scene, 2250);
    let (calls, shelf) =
        canvas.with_script_mut(|script: &mut Recorder| (script.0.join(", "), script.1.upgrade())).unwrap();
    assert_eq!((&*calls, shelf), ("120 lantern, start, 0.25, restock, 0.25, 0.25", layer.find_by_name("Shelf")));
}

#[test]
fn copies_of_a_prefab_are_independent_and_an_unknown_script_is_told_once() {
    let (_device, scene) = null_device();
    let assets = scene.open_assets(media("market")).unwrap();
    let layer = scene.add_sprite_layer();
    let prefab = assets.load_resource(AssetType::Prefab, "Ware").unwrap();
    let (wares, warnings) = with_warnings(|| [(); 3].map(|()| layer.add_prefab(&prefab).unwrap()));
    assert!(warnings.len() == 1 && warnings[0].contains("script Ware"), "{warnings:?}");
    let titles = wares
        .each_ref()
        .map(|ware| ware.component("Ware").unwrap().properties().node("title").unwrap().upgrade().unwrap());
    let label = titles[0].component("cc.Label").unwrap();
    label.set("string", "Eel").unwrap();
    assert!(label.set("fontSize", "large").is_err() && label.properties().number("fontSize").is_ok());
    assert_eq!(titles.map(|title| title.downcast::<Label>().unwrap().text() == "Eel"), [true, false, false]);

    animate_at(&scene, 0);
    assert!(wares[0].scale().x < 0.9, "its clip plays on loading");
    wares[1].play_clip("sold").unwrap();
    animate_at(&scene, 1000);
    assert_eq!(wares.each_ref().map(|ware| ware.opacity()), [1.0, 0.0, 1.0]);
    assert!(wares[0].play_clip("dance").unwrap_err().to_string().contains("dance"));
}

#[test]
fn widgets_follow_the_picture_and_layouts_their_children() {
    let (device, scene) = gl_device();
    let parts = json!([
        { "__type__": "cc.Widget", "_alignFlags": 32, "_right": 2, "alignMode": 2 },
        { "__type__": "cc.Layout", "_N$layoutType": 1, "_resize": 1, "_N$spacingX": 1 },
    ]);
    let layer = add_scene(&scene, json!([node("Row", sized(0, 4), parts, json!([square("A", 4), square("B", 6)]))]));
    let [row, a, b] = ["Row", "A", "B"].map(|name| layer.find_by_name(name).unwrap());
    assert_eq!((row.content_size().x, a.absolute_position().x, b.absolute_position().x), (11.0, 53.0, 59.0));
    b.set_visible(false);
    device.video_driver().set_viewport(Viewport::new(0, 0, 64, 32)).unwrap();
    for time_ms in 0..2 {
        animate_at(&scene, time_ms);
    }
    assert_eq!((row.content_size().x, a.absolute_position().x), (4.0, 124.0));
}

#[test]
fn a_camera_scrolls_zooms_and_sees_only_its_groups() {
    let (device, scene) = gl_device();
    let blue = json!({ "__type__": "cc.Color", "b": 255 });
    let camera = |name, fields: Value| node(name, json!({}), json!([fields]), json!([]));
    let mut hud = square("Hud", 4);
    hud["groupIndex"] = json!(1);
    let world = camera(
        "World",
        json!({ "__type__": "cc.Camera", "_cullingMask": 1, "_clearFlags": 7, "_backgroundColor": blue, "_zoomRatio": 2, "_depth": -1 }),
    );
    let layer = add_scene(
        &scene,
        json!([camera("Ui", json!({ "__type__": "cc.Camera", "_cullingMask": 2 })), world, square("Hero", 8), hud]),
    );
    layer.find_by_name("World").unwrap().set_position([10.0, 0.0]);
    assert_eq!([-27, -13, -11, 0, 3].map(|x| color_at(&device, x, 0)[0]), [255, 255, 0, 255, 0]);
    assert_color(color_at(&device, 20, 20), [0, 0, 255]);
    assert!(layer.find_by_name("Hero").unwrap().hit_test([12.0, 32.0]));
}

#[test]
fn masks_cut_their_descendants_and_can_be_switched_off() {
    let (device, scene) = gl_device();
    let layer = add_scene(
        &scene,
        json!([node("Mask", sized(40, 40), json!([{ "__type__": "cc.Mask" }]), json!([square("All", 64)]))]),
    );
    let mask = layer.find_by_name("Mask").unwrap().component("cc.Mask").unwrap();
    let shown = || [0, 18, 25].map(|along| color_at(&device, along, along)[0] == 255);
    assert_eq!(shown(), [true, true, false]);
    mask.set("type", 1).unwrap();
    assert_eq!(shown(), [true, false, false]);
    mask.set("inverted", true).unwrap();
    assert_eq!(shown(), [false, true, true]);
    mask.set_enabled(false);
    assert_eq!(shown(), [true; 3]);
}

#[test]
fn a_stub_is_filled_from_its_prefab() {
    let folder = empty_project();
    add_asset(&folder, "inner.prefab", 1, prefab(node("Inner", sized(5, 6), json!([]), json!([square("Face", 2)]))));
    let origin = json!({ "root": { "__id__": 1 }, "sync": true, "asset": { "__uuid__": uuid(1) } });
    let stub = json!({ "_name": "Mine", "_position": { "__type__": "cc.Vec2", "x": 7 }, "_prefab": origin });
    add_asset(
        &folder,
        "outer.prefab",
        2,
        json!([{ "__type__": "cc.Prefab", "data": { "_children": [{ "__id__": 1 }] } }, stub]),
    );
    let filled = &inspect(&folder, "game --prefab outer")["nodes"][0]["children"][0];
    assert_eq!(
        json!([filled["name"], filled["position"], filled["size"], filled["children"][0]["name"]]),
        json!(["Mine", [7.0, 0.0], [5.0, 6.0], "Face"])
    );
}

#[cfg(feature = "audio")]
#[test]
fn an_audio_source_sounds_until_its_node_is_hidden() {
    let (_device, scene) = null_device();
    scene.audio().capture(22_050);
    let prefab = scene.open_assets(media("market")).unwrap().load_resource(AssetType::Prefab, "Ware").unwrap();
    let ware = scene.root().add_prefab(&prefab).unwrap();
    let is_heard = || scene.audio().mix(2000)[1000..].iter().any(|frame| frame[0].abs() > 0.01);
    animate_at(&scene, 0);
    assert!(!is_heard());
    ware.play_audio().unwrap();
    assert!(is_heard());
    ware.set_visible(false);
    animate_at(&scene, 1);
    assert!(!is_heard());
}

#[test]
fn a_build_leaves_out_creators_defaults_of_a_custom_particle_system_and_not_the_plists() {
    let (_device, scene) = null_device();
    let sample = json!({ "__uuid__": "b2687ac4-099e-403c-a192-ff477686f4f5" });
    let emitters = [true, false].map(|is_custom| {
        let system = json!([{ "__type__": "cc.ParticleSystem", "_custom": is_custom, "_file": sample }]);
        node(&is_custom.to_string(), json!({}), system, json!([]))
    });
    let layer = add_scene(&scene, json!(emitters));
    let sizes = ["true", "false"].map(|name| {
        let node = layer.find_by_name(name).unwrap();
        let mut size = 0.0;
        node.component("cc.ParticleSystem").unwrap().set("custom", true).unwrap();
        node.downcast::<Emitter>().unwrap().edit_settings(|settings| size = settings.start_size.value);
        size
    });
    assert_eq!(sizes, [50.0, 40.0]);
}

#[test]
fn an_object_in_a_component_may_have_a_property_named_node() {
    let folder = empty_project();
    let (_device, scene) = null_device();
    let tabs = json!([{ "__type__": "Tabs", "pages": [{ "__type__": "Page", "node": { "__id__": 1 } }] }]);
    let root = node("Root", json!({}), tabs, json!([]));
    add_asset(&folder, "resources/a.prefab", 1, json!([{ "__type__": "cc.Prefab", "data": { "__id__": 1 } }, root]));
    let prefab = scene.open_assets(folder.path("game")).unwrap().load_resource(AssetType::Prefab, "a").unwrap();
    let root = scene.root().add_prefab(&prefab).unwrap();
    let saved = root.component("Tabs").unwrap().properties();
    assert_eq!(saved.objects("pages").next().unwrap().node("node").unwrap().upgrade(), Some(root));
}

#[test]
fn labels_take_a_label_atlas_or_the_system_font_that_is_given() {
    let folder = empty_project();
    Image::from_fn(30, 40, |_, _| Color::RED).save(folder.path("game/assets/digits.png")).unwrap();
    succeed(&folder, "import game");
    let picture = read_json(folder.path("game/assets/digits.png.meta"))["uuid"].clone();
    let meta = json!({
        "uuid": uuid(2), "rawTextureUuid": picture, "itemWidth": 10, "itemHeight": 20, "startChar": "0", "fontSize": 20,
    });
    folder.write("game/assets/digits.labelatlas", "{}");
    folder.write("game/assets/digits.labelatlas.meta", meta.to_string());
    for (name, number, text, font) in [("a", 3, "0356", json!({ "__uuid__": uuid(2) })), ("b", 4, "你好", json!(null))]
    {
        let label = json!([{ "__type__": "cc.Label", "_string": text, "_fontSize": 40, "_N$file": font }]);
        add_asset(
            &folder,
            &format!("resources/{name}.prefab"),
            number,
            prefab(node(name, json!({}), label, json!([]))),
        );
    }
    succeed(&folder, "build game --out out --strict");
    let width = |arguments: &str| inspect(&folder, arguments)["nodes"][0]["size"][0].as_f64().unwrap();
    assert_eq!([width("game --prefab a"), width("out --prefab a")], [60.0; 2], "there is no cell for the 6");
    folder.write("hanzi.ttf", std::fs::read(media("hanzi.ttf")).unwrap());
    assert_ne!(width("game --prefab b --system-font hanzi.ttf"), width("game --prefab b"));
}
