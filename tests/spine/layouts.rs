//! The binary layout of each Spine version: compared with JSON, damaged, and given extreme numbers.

use marshlight::spine::{ConstraintKind, LoadOptions};
use serde_json::{Value, json};

use crate::support::damage::{bit_flips, truncations};
use crate::support::spine_samples::*;
use crate::support::*;

/// The skeleton of `full_skel`, as JSON.
fn full_json(version: u8) -> Value {
    let bone = |name, parent: Option<&str>| json!({"name": name, "parent": parent, "x": 3, "y": 1, "length": 5});
    let slot = |name, key| json!({"name": name, "bone": "arm", "attachment": key});
    let with_mixes = |mut json: Value, mix: f32| {
        let keys = "rotateMix translateMix scaleMix shearMix mixRotate mixX mixY mixScaleX mixScaleY mixShearY";
        for key in keys.split(' ') {
            json[key] = mix.into();
        }
        json
    };
    let weighted: Vec<_> = TRIANGLE.chunks(2).flat_map(|corner| [1.0, 2.0, corner[0], corner[1], 1.0]).collect();
    let curve = if version >= 40 { [0.25, 22.5, 0.75, 67.5] } else { [0.25, 0.25, 0.75, 0.75] };
    let mut root = json!({
        "skeleton": {"spine": format!("{}.{}.9", version / 10, version % 10)},
        "bones": [bone("root", None), bone("arm", Some("root")), bone("hand", Some("arm")), bone("aim", Some("root"))],
        "slots": [slot("cut", "rail"), slot("s", "tile"), slot("cloth", "tile"), slot("rail", "rail")],
        "ik": [{"name": "reach", "bones": ["arm", "hand"], "target": "aim", "bendPositive": false,
            "stretch": version >= 37, "softness": u8::from(version >= 38)}],
        "transform": [with_mixes(json!({"name": "copy", "order": 1, "bones": ["hand"], "target": "aim",
            "rotation": 0.5, "x": 0.5, "y": 0.5, "scaleX": 0.5, "scaleY": 0.5, "shearY": 0.5}), 0.5)],
        "path": [with_mixes(json!({"name": "ride", "order": 2, "bones": ["hand"], "target": "rail",
            "rotateMode": "chainScale", "rotation": 0.5, "position": 0.5, "spacing": 0.5}), 0.5)],
        "skins": {
            "default": {
                "cut": {"rail": {"type": if version >= 36 { "clipping" } else { "boundingbox" }, "end": "cloth",
                    "vertexCount": 3, "vertices": TRIANGLE}},
                "s": {"tile": {"width": 1, "height": 1}},
                "cloth": {"tile": {"type": "mesh", "uvs": vec![0.5; 6], "triangles": [0, 1, 2], "vertices": weighted}},
                "rail": {"rail": {"type": "path", "closed": true, "vertexCount": 6, "vertices": PATH,
                    "lengths": PATH_LENGTHS}},
            },
            "gold": {"cloth": {"tile": {"type": "linkedmesh", "parent": "tile", "color": "ff0000ff"}}},
        },
        "events": {"step": {}},
    });
    root["animations"]["all"] = json!({
        "slots": {"s": {"attachment": [{"time": 0.5, "name": "tile"}], "color": [{"color": "cccccccc"}]}},
        "bones": {"aim": {"rotate": [{"curve": curve}, {"time": 1, "angle": 90}]}},
        "ik": {"reach": [{"mix": 0.5}]},
        "transform": {"copy": [with_mixes(json!({}), 0.25)]},
        "path": {"ride": {"position": [{"position": 0.25}]}},
        "deform": {"default": {"cloth": {"tile": [{"offset": 2, "vertices": [3]}]}}},
        "drawOrder": [{"time": 0.3, "offsets": [{"slot": "s", "offset": 1}]}],
        "events": [{"time": 0.1, "name": "step", "int": 7}],
    });
    if version >= 42 {
        root["physics"] = json!([{"name": "sway", "order": 3, "bone": "hand", "x": 1, "rotate": 1, "fps": 60,
            "inertia": 0.5, "strength": 0.5, "damping": 0.5, "wind": 0.5, "gravity": 0.5}]);
        root["animations"]["all"]["physics"] = json!({"sway": {"wind": [{"value": 3}]}});
    }
    if version >= 43 {
        add_parts_of_4_3(&mut root);
    }
    root
}

fn add_parts_of_4_3(root: &mut Value) {
    root["ik"][0]["scaleY"] = "volume".into();
    root["physics"][0]["scaleX"] = 0.5.into();
    root["physics"][0]["scaleY"] = "volume".into();
    root["transform"] = json!([{"name": "copy", "bones": ["hand"], "source": "aim", "clamp": true, "x": 0.5,
        "mixY": 0.5, "properties": {"x": {"offset": 1, "to": {"y": {"offset": 2, "max": 9, "scale": 3}}}}}]);
    root["slider"] = json!([{"name": "knob", "animation": "lift", "mix": 0.5, "bone": "aim", "local": true,
        "property": "x", "from": 1, "to": 0.1, "scale": 0.2}]);
    let animations = &mut root["animations"];
    animations["all"]["slider"] = json!({"knob": {"mix": [{"value": 0.75}]}});
    animations["all"]["drawOrderFolder"] =
        json!([{"slots": ["s", "rail"], "keys": [{"time": 0.4, "offsets": [{"slot": "s", "offset": 1}]}]}]);
    animations["lift"] = json!({"bones": {"arm": {"translatey": [{}, {"time": 1, "value": 8}]}}});
}

fn load(name: &str, content: impl Into<Vec<u8>>) -> Result<Handle<SkeletonData>> {
    let files = FileSystem::new();
    files.add_embedded(name, content.into().leak());
    files.add_embedded("a.atlas", ATLAS.as_bytes());
    SkeletonData::load(&files, name, None).map(Handle::new)
}

/// What a skeleton shows in the setup pose, and in its other skin at some times of its animation.
#[derive(Debug, Default, PartialEq)]
struct Record {
    points: Vec<Vec2>,
    rest: Vec<String>,
}

fn record(data: &Handle<SkeletonData>) -> Record {
    let mut skeleton = Skeleton::new(data);
    let mut record = Record::default();
    // A damaged file may have lost these names.
    _ = skeleton.play("all");
    for _ in 0..4 {
        record.points.extend(skeleton.bones().flatten().map(|bone| bone.position()));
        for slot in skeleton.slots() {
            record.points.extend(slot.vertices());
            record.rest.push(format!("{slot:?} {:?} {:?}", slot.color(), slot.texels()));
        }
        record.rest.extend(skeleton.events().map(|event| format!("{event:?}")));
        _ = skeleton.set_skin("gold");
        skeleton.advance(250.0);
        skeleton.pose();
    }
    record
}

fn play_briefly(data: &Handle<SkeletonData>) {
    let mut skeleton = Skeleton::new(data);
    _ = skeleton.play("all");
    skeleton.advance(500.0);
    skeleton.pose();
    skeleton.bounds();
}

#[test]
fn a_skel_of_each_version_plays_as_its_json_does() {
    for version in SKEL_VERSIONS {
        let expected = record(&load("a.json", full_json(version).to_string()).unwrap());
        for bytes in [full_skel(version), full_skel_with_extras(version)] {
            Folder::keep_as_fuzz_seed("a.skel", &bytes);
            let (data, warnings) = with_warnings(|| load("a.skel", bytes).unwrap());
            assert_eq!(record(&data), expected, "{version}");
            assert_eq!(warnings, [""; 0], "{version}");
        }
    }
}

#[test]
fn a_skel_of_4_3_has_its_slider_and_its_folder() {
    let mut skeleton = Skeleton::new(&load("a.skel", full_skel(43)).unwrap());
    // The slider is at 0.1 + (3 - 1) * 0.2 = 0.5 s, where "lift" adds 4, and it has a mix of 0.5.
    assert_eq!(skeleton.bone("arm").unwrap().position(), vec2(6.0, 4.0));
    skeleton.play("all").unwrap();
    skeleton.advance(450.0);
    skeleton.pose();
    assert_eq!(skeleton.bone("arm").unwrap().position(), vec2(6.0, 5.0));
    assert_eq!(skeleton.slots().map(|slot| slot.data().name()).collect::<Vec<_>>(), ["cut", "cloth", "rail", "s"]);
}

#[test]
fn a_damaged_skel_of_3_4_to_3_7_or_of_4_3_plays_or_fails_with_its_place() {
    for version in [34, 35, 36, 37, 43] {
        let whole = full_skel_with_extras(version);
        for bytes in truncations(&whole).step_by(3) {
            assert!(matches!(load("a.skel", bytes).unwrap_err().place(), Some(Place::Offset(_))), "{version}");
        }
        // A prime step meets every place in a byte.
        for bytes in bit_flips(&whole).step_by(13) {
            let try_it = || match load("a.skel", bytes) {
                Ok(data) => play_briefly(&data),
                Err(error) => assert!(error.place().is_some() || error.kind() == ErrorKind::Unsupported, "{error}"),
            };
            let (spent, _) = with_warnings(|| allocation_counter::measure(try_it));
            assert!(spent.bytes_max < 100_000, "{version}");
        }
    }
}

#[test]
fn bytes_after_the_end_are_a_warning_but_show_that_a_beta_has_another_layout() {
    let longer = [full_skel(37), b"signed".to_vec()].concat();
    let (data, warnings) = with_warnings(|| load("a.skel", longer.clone()));
    assert!(data.is_ok() && warnings.len() == 1 && warnings[0].contains("a.skel"), "{warnings:?}");

    let beta = [b"\x05hash\x0C3.7.08-beta", &longer[11..]].concat();
    let error = load("a.skel", beta).unwrap_err().to_string();
    assert!(["3.7.08-beta", "6 bytes", ".skel for 3.4 to 3.8"].iter().all(|word| error.contains(word)), "{error}");
}

fn paths_of_numbers(json: &Value, path: &str) -> Vec<String> {
    match json {
        Value::Number(_) => vec![path.to_owned()],
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(at, item)| paths_of_numbers(item, &format!("{path}/{at}"))).collect()
        }
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, field)| paths_of_numbers(field, &format!("{path}/{key}"))).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn an_absurd_number_anywhere_is_refused_or_played() {
    let whole = full_json(43);
    let mut errors = 0;
    for path in paths_of_numbers(&whole, "") {
        for absurd in [3e38, -3e38, 1e-44] {
            let mut json = whole.clone();
            *json.pointer_mut(&path).unwrap() = absurd.into();
            match load("a.json", json.to_string()) {
                Ok(data) => play_briefly(&data),
                Err(error) => errors += usize::from(error.to_string().contains("a.json")),
            }
        }
    }
    assert!(errors > 10);
}

#[test]
fn a_scale_multiplies_every_length_and_nothing_else() {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    folder.write("a.atlas", ATLAS);
    folder.write_image("page.png", Color::RED);
    for version in [36, 42, 43] {
        let path = folder.write(&format!("{version}.skel"), full_skel(version));
        let load = |scale| {
            scene
                .skeleton_data_with(&path, &LoadOptions::default().with_atlas(folder.path("a.atlas")).with_scale(scale))
        };
        let [plain, doubled] = [1.0, 2.0].map(|scale| record(&load(scale).unwrap()));
        assert_eq!(plain.rest, doubled.rest);
        for (plain, doubled) in plain.points.iter().zip(doubled.points) {
            assert_near((plain * 2.0).extend(0.0), doubled.extend(0.0));
        }
        for scale in [0.0, -1.0, f32::NAN, 1e30] {
            assert_eq!(load(scale).unwrap_err().kind(), ErrorKind::InvalidCall);
        }
    }
}

#[test]
fn constraints_of_3_4_run_from_the_root_outwards_and_paths_before_transforms() {
    let json = |version| {
        json!({
            "skeleton": {"spine": version},
            "bones": [{"name": "root"}, {"name": "east", "parent": "root", "x": 10},
                {"name": "north", "parent": "root", "y": 10}, {"name": "arm", "parent": "root"},
                {"name": "hand", "parent": "arm"}, {"name": "bead", "parent": "root"}],
            "slots": [{"name": "rail", "bone": "root", "attachment": "rail"}],
            "ik": [{"name": "hand", "bones": ["hand"], "target": "east"},
                {"name": "first", "bones": ["arm"], "target": "north"},
                {"name": "second", "bones": ["arm"], "target": "east"}],
            "transform": [{"name": "copy", "bones": ["bead"], "target": "east"}],
            "path": [{"name": "ride", "bones": ["bead"], "target": "rail"}],
            "skins": {"default": {"rail": {"rail":
                {"type": "path", "vertexCount": 6, "vertices": PATH, "lengths": PATH_LENGTHS}}}},
        })
    };
    for (version, arm_degrees, bead_x) in [("3.4.02", 90.0, 10.0), ("3.5.51", 0.0, 0.0)] {
        let (data, warnings) = with_warnings(|| load("a.json", json(version).to_string()).unwrap());
        assert_eq!((data.rules_version(), warnings.len()), ("3.5", 0));
        assert_eq!(data.constraints(ConstraintKind::Ik).collect::<Vec<_>>(), ["hand", "first", "second"]);
        let skeleton = Skeleton::new(&data);
        let [arm, hand, bead] = ["arm", "hand", "bead"].map(|name| skeleton.bone(name).unwrap());
        let found = [arm.angle(), hand.angle(), bead.position().x].map(f32::round);
        assert_eq!(found, [arm_degrees, 0.0, bead_x], "{version}");
    }
}

#[test]
fn what_is_not_played_as_it_was_made_gives_one_warning() {
    let warnings_for = |version, change: &dyn Fn(&mut Value)| {
        let mut json = full_json(version);
        change(&mut json);
        with_warnings(|| load("a.json", json.to_string()).unwrap()).1
    };
    let unscaled_hand = |json: &mut Value| json["bones"][2]["inheritScale"] = false.into();
    assert_eq!(warnings_for(34, &unscaled_hand), [""; 0]);
    let warnings = warnings_for(34, &|json| {
        unscaled_hand(json);
        json["bones"][0]["scaleX"] = 2.into();
    });
    assert!(matches!(&warnings[..], [only] if only.contains("a.json") && only.contains("\"hand\"")), "{warnings:?}");

    let warnings = warnings_for(43, &|json| {
        json["animations"]["all"]["wobble"] = json!({});
        json["animations"]["lift"]["wobble"] = json!({});
    });
    assert!(matches!(&warnings[..], [only] if only.contains("a.json") && only.contains("wobble")), "{warnings:?}");
}

#[test]
fn after_absurd_leaps_speeds_and_weights_a_skeleton_plays_on() {
    let mut skeleton = Skeleton::new(&load("a.skel", full_skel(43)).unwrap());
    skeleton.play(Play::new("all").looping().with_speed(f32::MAX).with_alpha(f32::MAX)).unwrap();
    for speed in [f32::MIN_POSITIVE, f32::MAX].repeat(4) {
        skeleton.queue(Play::new("all").looping().with_speed(speed).after_ms(0)).unwrap();
    }
    skeleton.set_speed(f32::MAX);
    for _ in 0..12 {
        skeleton.advance(f32::MAX.into());
        skeleton.pose();
        assert!(skeleton.events().count() < 8);
        assert!(skeleton.bone("aim").unwrap().angle().is_finite());
    }
    skeleton.set_speed(1.0);
    skeleton.set_track_speed(0, 1.0);
    let before_ms = skeleton.playing(0).unwrap().1;
    skeleton.advance(16.0);
    assert_eq!(skeleton.playing(0).unwrap().1 - before_ms, 16.0);
}

#[test]
fn the_program_does_not_run_every_step_of_a_long_leap() {
    let folder = Folder::new();
    folder.write("a.atlas", ATLAS);
    folder.write("a.skel", full_skel(36));
    let RunOutput { status, stderr: errors, .. } =
        folder.run("inspect a.skel --animation all --step 0.1 --times 10,9000000000000000");
    assert!(status == 0 && errors.contains("one frame"), "{errors}");
}
