//! A property of an unexpected type gives a warning and takes its default, in any of Creator's files.

use marshlight::creator::{BuildOptions, BuildPlan, WrapMode};
use serde_json::{Value, json};

use crate::support::creator_projects::*;
use crate::support::*;

/// The keys that give a file its structure. They are read strictly.
const STRUCTURE: [&str; 5] = ["__type__", "__id__", "uuid", "scene", "data"];

/// Gives every `stride`th value, at any depth, another type.
fn change_types(value: &mut Value, count: &mut usize, stride: usize) {
    let children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => {
            fields.iter_mut().filter(|(key, _)| !STRUCTURE.contains(&key.as_str())).map(|(_, field)| field).collect()
        }
        _ => Vec::new(),
    };
    for child in children {
        *count += 1;
        if count.is_multiple_of(stride) {
            let odd = [json!({}), json!("odd"), json!([true]), json!(-7), json!(1e300), json!(true), json!(null)];
            *child = odd[*count / stride % odd.len()].clone();
        } else {
            change_types(child, count, stride);
        }
    }
}

#[test]
fn a_project_opens_plays_imports_and_builds_whichever_values_are_odd() {
    for stride in [2, 5, 13] {
        let folder = market();
        let mut count = 0;
        for name in contents(folder.path("game")).keys() {
            if [".meta", ".fire", ".prefab", ".anim", "builder.json"].iter().any(|end| name.ends_with(end)) {
                edit_json(folder.path(&format!("game/{name}")), |root| match root {
                    Value::Array(objects) => {
                        for object in objects {
                            change_types(object, &mut count, stride);
                        }
                    }
                    _ => change_types(root, &mut count, stride),
                });
            }
        }
        let (_device, scene) = null_device();
        let ((), warnings) = with_warnings(|| {
            let assets = scene.open_assets(folder.path("game")).unwrap();
            let layer = assets.add_scene("Market").unwrap();
            layer.add_prefab(&assets.load_resource(AssetType::Prefab, "Ware").unwrap()).unwrap();
            for clip in assets.database().assets().filter(|asset| asset.asset_type() == AssetType::AnimationClip) {
                layer.add_animator(ClipPlayer::new(&assets.load(clip.uuid()).unwrap()).unwrap());
            }
            for time_ms in [0, 500] {
                animate_at(&scene, time_ms);
            }
        });
        for end in [".meta: ", ".fire: ", ".prefab: ", ".anim: "] {
            assert!(warnings.iter().any(|it| it.contains(end) && it.contains("default")), "{end} {warnings:?}");
        }
        BuildPlan::new(&FileSystem::new(), folder.path("game"), BuildOptions::default()).unwrap();
        import_game(&folder);
    }
}

#[test]
fn a_file_gets_one_warning_for_a_property_and_its_neighbours_are_read() {
    let (_device, scene) = null_device();
    let widget = json!([{ "__type__": "cc.Widget", "_alignFlags": 12, "_left": {}, "_bottom": 3, "alignMode": 9 }]);
    let mut bar = node("Bar", sized(10, 10), widget, json!([]));
    bar["_opacity"] = json!("half");
    let (layer, warnings) = with_warnings(|| add_scene(&scene, json!([bar, bar, bar])));
    let bar = layer.find_by_name("Bar").unwrap();
    assert_eq!((bar.absolute_position().truncate(), bar.opacity()), (vec2(5.0, 8.0), 1.0));
    assert_eq!(warnings.len(), 3, "{warnings:?}");
    assert!(warnings[1].contains("a.fire: the cc.Widget of the node \"Bar\": the property `left`"), "{warnings:?}");
}

#[test]
fn an_asset_of_another_type_is_left_out() {
    let (_device, scene) = null_device();
    let frame = json!({ "__uuid__": WHITE_FRAME });
    let components = [
        json!({ "__type__": "cc.Label", "_N$file": frame }),
        json!({ "__type__": "cc.ParticleSystem", "_file": frame }),
        json!({ "__type__": "sp.Skeleton", "_N$skeletonData": frame }),
        json!({ "__type__": "cc.Animation", "_defaultClip": frame, "playOnLoad": true }),
        json!({ "__type__": "cc.AudioSource", "_clip": frame, "playOnLoad": true }),
        json!({ "__type__": "cc.Sprite", "_spriteFrame": { "__uuid__": "b2687ac4-099e-403c-a192-ff477686f4f5" } }),
    ];
    let nodes = components.map(|component| node("A", json!({}), json!([component]), json!([])));
    let ((), warnings) = with_warnings(|| {
        add_scene(&scene, json!(nodes));
        animate_at(&scene, 0);
    });
    assert!(warnings.len() == 6 && warnings.iter().all(|it| it.contains("should be an asset")), "{warnings:?}");
}

#[test]
fn setting_a_value_of_another_type_fails_and_changes_nothing() {
    let (_device, scene) = null_device();
    let label = json!([{ "__type__": "cc.Label", "_string": "saved", "_lineHeight": "odd" }]);
    let node = add_scene(&scene, json!([node("A", json!({}), label, json!([]))])).find_by_name("A").unwrap();
    let label = node.downcast::<Label>().unwrap();
    let component = node.component("cc.Label").unwrap();
    label.set_text("the program's");
    assert!(component.set("string", Color::RED).unwrap_err().to_string().contains("`string` should be text"));
    assert_eq!((&*label.text(), component.properties().text("string").unwrap()), ("the program's", "saved"));
    component.set("fontSize", 9).unwrap();
}

#[test]
fn a_clip_keeps_its_sound_keys() {
    let folder = empty_project();
    let (_device, scene) = null_device();
    let keys = json!([{ "value": 0, "curve": [1] }, { "frame": 0.5, "value": "far" }, { "frame": 1, "value": 10 }]);
    let clip = json!({
        "__type__": "cc.AnimationClip", "_duration": 1, "speed": "fast", "wrapMode": 5, "events": {},
        "curveData": { "props": { "x": keys, "z": keys }, "comps": 3 },
    });
    add_asset(&folder, "a.anim", 1, clip);
    let (asset, warnings) =
        with_warnings(|| scene.open_assets(folder.path("game")).unwrap().load(uuid(1).parse().unwrap()).unwrap());
    let clip = asset.clip().unwrap();
    assert_eq!((clip.speed(), clip.wrap_mode()), (1.0, WrapMode::Normal));
    assert_eq!(clip.sample(500).next().unwrap().1, 5.into());
    assert!(warnings.len() == 7 && warnings.iter().any(|it| it.contains("`z` is not supported")), "{warnings:?}");
}
