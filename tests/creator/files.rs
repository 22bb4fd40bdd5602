//! Reading Creator's files, whole and damaged.

use marshlight::creator::{AssetDatabase, Uuid};
use marshlight::prelude::*;
use serde_json::json;

use crate::support::creator_projects::*;
use crate::support::*;

#[test]
fn a_uuid_reads_in_every_spelling() {
    let long = "0123abcd-4567-4ef0-89ab-fedcba987654";
    let asset_id: Uuid = long.parse().unwrap();
    assert_eq!((asset_id.to_build_spelling().len(), asset_id.to_script_spelling().len()), (22, 23));
    for spelling in
        [asset_id.to_build_spelling(), asset_id.to_script_spelling(), long.to_uppercase(), long.replace('-', "")]
    {
        assert_eq!(spelling.parse::<Uuid>().unwrap().as_str(), long);
    }
    assert!(["", "../../../x", "éééééééééééé", "ééééééééééé"].iter().all(|text| text.parse::<Uuid>().is_err()));
}

#[test]
fn a_suffix_is_part_of_a_uuid() {
    let long = "0123abcd-4567-4ef0-89ab-fedcba987654";
    let suffixed: Uuid = format!("{long}@6c48a").parse().unwrap();
    assert_ne!(suffixed, long.parse().unwrap());
    assert_eq!([suffixed.to_string(), suffixed.to_build_spelling()], [0, 1].map(|_| format!("{long}@6c48a")));
    assert!(["@../x", "@a\\b", &"@long".repeat(20)].iter().all(|end| format!("{long}{end}").parse::<Uuid>().is_err()));
}

#[test]
fn files_may_be_moved_and_saved_in_any_way() {
    let folder = market();
    let before = inspect(&folder, "game --scene Market");
    std::fs::rename(folder.path("game/assets/art"), folder.path("game/assets/美术 2")).unwrap();
    for (name, bytes) in contents(folder.path("game")) {
        if [".meta", ".fire", ".prefab", ".anim", ".json", ".fnt", ".atlas", ".plist"]
            .iter()
            .any(|end| name.ends_with(end))
        {
            folder.write(
                &format!("game/{name}"),
                format!("\u{feff}{}", String::from_utf8(bytes).unwrap().replace('\n', "\r\n")),
            );
        }
    }
    assert_eq!(inspect(&folder, "game --scene scenes\\market --strict"), before);
}

#[test]
fn missing_and_doubled_uuids_are_told_with_their_files_and_nodes() {
    let folder = market();
    for end in ["", ".meta"] {
        std::fs::copy(
            folder.path(&format!("game/assets/clips/swing.anim{end}")),
            folder.path(&format!("game/assets/sway.anim{end}")),
        )
        .unwrap();
        std::fs::remove_file(folder.path(&format!("game/assets/sounds/chime.wav{end}"))).unwrap();
    }
    let doubled = ["clips/swing.anim and sway.anim", "scenes/Market.fire (at Canvas/Left Lantern"];
    fail(
        &folder,
        "inspect game --strict",
        &[doubled[0], doubled[1], "is missing; it is used by resources/Ware.prefab (at Ware)"],
    );
    fail(&folder, "import game", &doubled);
    fail(&folder, "build game --out out", &doubled);
    succeed(&folder, "inspect game --prefab Ware");
}

#[test]
fn damage_is_named_and_leaves_no_node() {
    let folder = empty_project();
    let stub = json!({ "__type__": "cc.Node", "_prefab": { "root": { "__id__": 1 }, "sync": true, "asset": { "__uuid__": uuid(3) } } });
    let cases = [
        (json!([{ "__type__": "cc.Prefab", "data": { "__id__": 99 } }]), "99"),
        (
            json!([{ "__type__": "cc.Prefab", "data": { "__id__": 1 } }, { "_children": [{ "__id__": 1 }] }]),
            "already in the tree",
        ),
        (json!([{ "__type__": "cc.Prefab", "data": { "_children": [{ "__id__": 1 }] } }, stub]), "nesting"),
        (json!({ "frames": 1 }), "cc.Prefab"),
    ];
    for (case, number) in cases.iter().zip(1..) {
        add_asset(&folder, &format!("p{number}.prefab"), number, case.0.clone());
    }
    let (_device, scene) = null_device();
    let assets = scene.open_assets(folder.path("game")).unwrap();
    for ((_, words), number) in cases.iter().zip(1..) {
        let error = assets
            .load(uuid(number).parse().unwrap())
            .and_then(|it| scene.root().add_prefab(&it))
            .unwrap_err()
            .to_string();
        assert!(error.contains(&format!("p{number}.prefab")) && error.contains(words), "{error}");
        assert!(scene.root().children().is_empty());
    }
    folder.write("game/assets/p1.prefab.meta", "{\n<<<<<<< HEAD");
    fail(&folder, "inspect game", &["p1.prefab.meta, line 2"]);
    folder.write("game/package.json", r#"{"creator": {"version": "3.8.0"}}"#);
    for command in ["inspect game", "import game", "build game --out out"].iter() {
        fail(&folder, command, &["3.x"]);
    }
}

#[test]
fn a_minified_build_with_hashes_bundles_and_compact_documents_reads() {
    let folder = Folder::new();
    let id: Uuid = uuid(7).parse().unwrap();
    folder.write(
        "out/src/settings.ab123.js",
        r#"window._CCSettings={debug:!1,title:"}!0",launchScene:'x'};(function(e){})();"#,
    );
    folder.write(
        "out/assets/extra/config.c0ffe.json",
        json!({ "uuids": [id.to_build_spelling()], "paths": { "0": ["ui/Box", 0] } }).to_string(),
    );
    folder.write(
        "out/assets/extra/index.js",
        format!(r#"cc._RF.push(t,"{}","Spin")"#, uuid(8).parse::<Uuid>().unwrap().to_script_spelling()),
    );
    let classes = json!([
        ["cc.Prefab", ["_name", "data"], 2, 1],
        ["cc.Node", ["_name", "_contentSize", "_components"], 2, 5, 9],
        [uuid(8), ["turns"], 3]
    ]);
    let document = json!([
        1,
        0,
        0,
        classes,
        [[0, 0, 1, 2], [1, 0, 1, 2, 2], [2, 0, 2]],
        [[1, "Root", [5, 30, 40], [[2, 3]]], [0, "Box", 0], 1],
        0,
        0,
        [],
        [],
        []
    ]);
    folder.write(&format!("out/assets/extra/import/07/{id}.12345.json"), document.to_string());
    let (_device, scene) = null_device();
    let prefab =
        scene.open_assets(folder.path("out")).unwrap().load_resource(AssetType::Prefab, "extra/ui/Box").unwrap();
    let root = scene.root().add_prefab(&prefab).unwrap();
    assert_eq!((&*root.name(), root.content_size()), ("Root", vec2(30.0, 40.0)));
    assert_eq!(root.component("Spin").unwrap().properties().number("turns").unwrap(), 3.0);
}

#[test]
fn reopening_measures_a_changed_picture_and_writes_nothing() {
    let folder = empty_project();
    let files = FileSystem::new();
    let picture = folder.write_image("game/assets/resources/a.png", Color::RED);
    succeed(&folder, "import game");
    let first = AssetDatabase::open(&files, folder.path("game")).unwrap();
    let meta = read_json(folder.path("game/assets/resources/a.png.meta"));
    let (width, height) = load_image(&picture).size();
    Image::from_fn(width, height, |x, y| if x + y == 0 { Color::RED } else { Color::TRANSPARENT })
        .save(&picture)
        .unwrap();
    std::fs::File::options().write(true).open(picture).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let (_device, scene) = null_device();
    let frame =
        Assets::new(&scene, first.reopen(&files).unwrap()).load_resource(AssetType::SpriteFrame, "A.png").unwrap();
    assert_eq!(frame.frame().unwrap().shape().rect.size(), vec2(1.0, 1.0));
    assert_eq!(read_json(folder.path("game/assets/resources/a.png.meta")), meta);
}
