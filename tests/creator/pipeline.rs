//! What `import` and `build` write, and what they leave alone.

use std::time::{Duration, SystemTime};

use marshlight::creator::{BuildOptions, BuildPlan, import};
use marshlight::prelude::*;
use serde_json::{Value, json};

use crate::support::creator_projects::*;
use crate::support::*;

/// A node tree without the rectangle at which each frame lies in its texture, which packing changes.
fn without_frame_rects(mut tree: Value) -> Value {
    match &mut tree {
        Value::Array(items) => {
            for item in items {
                *item = without_frame_rects(item.take());
            }
        }
        Value::Object(fields) => {
            fields.retain(|key, _| key != "rotated");
            fields.get_mut("rect").map(|rect| rect.as_array_mut().unwrap().drain(..2).count());
            for field in fields.values_mut() {
                *field = without_frame_rects(field.take());
            }
        }
        _ => {}
    }
    tree
}

fn trees_and_screenshots(folder: &Folder, source: &str) -> Vec<(Value, Image)> {
    let tree_and_screenshot = |part: &str| {
        succeed(folder, &format!("view {source} {part} --size 400x320 --time 500 --screenshot out.png"));
        (without_frame_rects(inspect(folder, &format!("{source} {part}"))), load_image(folder.path("out.png")))
    };
    ["--scene Market", "--scene Closed", "--prefab Ware"].map(tree_and_screenshot).into()
}

fn touch(path: std::path::PathBuf) {
    let file = std::fs::File::options().write(true).open(path).unwrap();
    file.set_modified(SystemTime::now() + Duration::from_secs(5)).unwrap();
}

#[test]
fn a_project_its_library_and_every_build_look_the_same() {
    let folder = market();
    succeed(&folder, "import game");
    let builds = ["", "--inline-sprite-frames --merge-start-scene", "--inline-sprite-frames", "--merge-start-scene"];
    let mut sources = vec!["game/library".to_owned()];
    for (flags, number) in builds.iter().zip(0..if is_exhaustive() { 4 } else { 2 }) {
        succeed(&folder, &format!("build game --out build{number} {flags}"));
        sources.push(format!("build{number}"));
    }
    let expected = trees_and_screenshots(&folder, "game");
    for source in &sources {
        for ((tree, picture), (expected_tree, expected_picture)) in
            trees_and_screenshots(&folder, source).iter().zip(&expected)
        {
            assert_eq!(tree, expected_tree, "{source}");
            let differing = picture.rgba().iter().zip(expected_picture.rgba()).filter(|(a, b)| a.abs_diff(**b) > 2);
            assert_eq!(differing.count(), 0, "{source}");
        }
    }
    let [project, library, build] = ["game", "game/library", "build0"].map(|source| inspect(&folder, source));
    assert_eq!([&project["kind"], &library["kind"], &build["kind"]], ["project", "library", "build"]);
    assert_eq!(project["assets"], library["assets"]);
    assert_eq!(contents(folder.path("game/assets")), contents(media("market/assets")));
}

#[test]
fn import_makes_the_metas_that_the_editor_would() {
    let folder = market();
    let originals = contents(folder.path("game/assets"));
    for name in originals.keys().filter(|name| name.ends_with(".meta")) {
        std::fs::remove_file(folder.path(&format!("game/assets/{name}"))).unwrap();
    }
    let summary = import(&FileSystem::new(), folder.path("game")).unwrap();
    assert_eq!(contents(folder.path("game/assets")).keys().collect::<Vec<_>>(), originals.keys().collect::<Vec<_>>());
    assert!(!summary.problems.is_empty(), "the scenes still refer to the old uuids");

    let meta = |name: &str| read_json(folder.path(&format!("game/assets/{name}.meta")));
    for name in ["art/goods/potion.png", "art/firefly.plist"] {
        for (key, frame) in read_json(media(&format!("market/assets/{name}.meta")))["subMetas"].as_object().unwrap() {
            for measure in ["trimX", "trimY", "width", "height", "offsetX", "offsetY", "rawWidth"] {
                assert_eq!(meta(name)["subMetas"][key][measure].as_f64(), frame[measure].as_f64(), "{key} {measure}");
            }
        }
    }
    assert_eq!(meta("art/goods/digits.fnt")["textureUuid"], meta("art/goods/digits.png")["uuid"]);
    assert_eq!(meta("spine/knight.json")["textures"][0], meta("spine/knight.png")["uuid"]);
    let id = meta("art/mote.png")["uuid"].as_str().unwrap().to_owned();
    let imported = |extension| folder.path(&format!("game/library/imports/{}/{id}.{extension}", &id[..2]));
    assert_eq!(read_json(imported("json")), json!({ "__type__": "cc.Texture2D", "content": "0" }));
    assert_eq!(std::fs::read(imported("png")).unwrap(), originals["art/mote.png"]);
    assert_eq!(read_json(folder.path("game/library/uuid-to-mtime.json"))[&id]["relativePath"], "art/mote.png");
}

#[test]
fn import_does_only_what_has_changed_and_keeps_uuids_and_unknown_keys() {
    let folder = empty_project();
    let files = FileSystem::new();
    let run = || import(&files, folder.path("game")).map(|it| (it.imported, it.unchanged, it.metas_written)).unwrap();
    let picture = folder.write_image("game/assets/a.png", Color::RED);
    let meta = folder.path("game/assets/a.png.meta");
    assert_eq!((run(), run()), ((2, 0, 2), (0, 2, 0)));

    edit_json(&meta, |meta| (meta["mine"], meta["subMetas"]["a"]["borderLeft"]) = (json!([1, "é"]), json!(1)));
    let mut expected = read_json(&meta);
    Image::from_fn(8, 4, |x, _| Color::RED.with_alpha(if x < 6 { 1.0 } else { 0.0 })).save(&picture).unwrap();
    touch(picture.clone());
    assert_eq!((run(), run()), ((1, 1, 1), (0, 2, 0)));
    for (key, value) in [("width", 6), ("rawWidth", 8), ("offsetX", -1)] {
        expected["subMetas"]["a"][key] = json!(value);
    }
    assert_eq!(read_json(&meta), expected);

    let whole = contents(folder.path("game/library"));
    let id = expected["uuid"].as_str().unwrap();
    std::fs::remove_file(folder.path(&format!("game/library/imports/{}/{id}.png", &id[..2]))).unwrap();
    run();
    assert_eq!(contents(folder.path("game/library")), whole);
    for file in [picture, meta].iter() {
        std::fs::remove_file(file).unwrap();
    }
    run();
    assert_eq!(contents(folder.path("game/library")).len(), whole.len() - 3);
}

#[test]
fn import_follows_a_new_export_and_a_moved_picture() {
    let folder = market();
    let path = |name: &str| folder.path(&format!("game/assets/{name}"));
    let meta = |name: &str| read_json(path(&format!("{name}.meta")));
    succeed(&folder, "import game");
    let edits = [("art/goods/digits.fnt", "size=48", "size=24"), ("spine/knight.atlas", "knight.png", "page.png")];
    for (name, old, new) in edits {
        std::fs::write(path(name), std::fs::read_to_string(path(name)).unwrap().replace(old, new)).unwrap();
    }
    std::fs::copy(path("spine/knight.png"), path("spine/page.png")).unwrap();
    let edited = ["art/goods/digits.fnt", "spine/knight.json", "art/firefly.plist"];
    for file in edited.map(path) {
        touch(file);
    }
    succeed(&folder, "import game");
    assert_eq!(meta("art/goods/digits.fnt")["fontSize"], 24);
    assert_eq!(meta("spine/knight.json")["textures"], json!([meta("spine/page.png")["uuid"]]));

    let before = edited.map(meta);
    for (name, end) in ["art/goods/digits", "spine/page", "art/firefly"].iter().flat_map(|it| [(it, ""), (it, ".meta")])
    {
        std::fs::rename(path(&format!("{name}.png{end}")), path(&format!("{name}2.png{end}"))).unwrap();
    }
    for file in edited.map(path) {
        touch(file);
    }
    succeed(&folder, "import game");
    assert_eq!(edited.map(meta), before);
}

#[test]
fn a_picture_of_another_size_needs_no_import() {
    let folder = empty_project();
    add_asset(&folder, "resources/all.pac", 1, json!({}));
    let picture = folder.write_image("game/assets/resources/a.png", Color::RED);
    succeed(&folder, "import game");
    Image::from_fn(9, 5, |_, _| Color::RED).save(picture).unwrap();
    succeed(&folder, "build game --out out");
    let (_device, scene) = null_device();
    for source in ["game", "out"] {
        let frame = scene.open_assets(folder.path(source)).unwrap().load_resource(AssetType::SpriteFrame, "a").unwrap();
        assert_eq!(frame.frame().unwrap().shape().rect.size(), vec2(9.0, 5.0), "{source}");
    }
}

#[test]
fn an_import_that_is_cut_short_leaves_no_meta_that_leads_nowhere() {
    // With `.meta` the picture's name is too long to be written.
    let folder = empty_project();
    let page = "z".repeat(248) + ".png";
    let font = std::fs::read_to_string(media("market/assets/art/goods/digits.fnt")).unwrap();
    folder.write("game/assets/a.fnt", font.replace("digits.png", &page));
    std::fs::copy(media("market/assets/art/goods/digits.png"), folder.path(&format!("game/assets/{page}"))).unwrap();
    fail(&folder, "import game", &["cannot be written"]);
    assert!(!folder.path("game/assets/a.fnt.meta").exists());
}

#[test]
fn a_failed_import_or_build_leaves_everything_as_it_was() {
    let folder = market();
    succeed(&folder, "import game");
    succeed(&folder, "build game --out out");
    folder.write_image("game/assets/new.png", Color::RED);
    touch(folder.write("game/assets/art/goods/fish.png", "no picture"));
    let before = contents(folder.path(""));
    fail(&folder, "import game", &["fish.png"]);
    fail(&folder, "build game --out out", &["fish.png"]);
    assert!(contents(folder.path("")) == before && folder.names() == ["game", "out"]);
}

#[test]
fn the_last_build_is_whole_until_the_next_has_ended() {
    let folder = market();
    succeed(&folder, "build game --out out --merge-start-scene");
    let before = contents(folder.path("out"));
    let mut calls = Vec::new();
    let plan = BuildPlan::new(&FileSystem::new(), folder.path("game"), BuildOptions::default()).unwrap();
    let summary = plan
        .write(folder.path("out"), |done, total| calls.push((done, total, contents(folder.path("out")) == before)))
        .unwrap();
    assert_eq!(calls, (1..=summary.files).map(|done| (done, summary.files, true)).collect::<Vec<_>>());
    succeed(&folder, "build game --out again");
    assert!(contents(folder.path("out")) == contents(folder.path("again")) && contents(folder.path("out")) != before);
}

#[test]
fn a_build_replaces_only_its_own_files_and_writes_only_inside_its_folder() {
    let folder = empty_project();
    folder.write("mine/notes.txt", "precious");
    fail(&folder, "build game --out mine", &["notes.txt"]);
    fail(&folder, "build game --out mine/notes.txt", &["not replaced"]);
    std::fs::create_dir_all(folder.path("mine/folders/empty")).unwrap();
    fail(&folder, "build game --out mine/folders", &["not replaced"]);
    fail(&folder, "build game --out game", &["not replaced"]);
    fail(&folder, "build game --out game/x/../assets/out", &["assets/"]);
    succeed(&folder, "build game --out out");
    folder.write("out/src/.DS_Store", "");
    succeed(&folder, "build game --out out");
    folder.write("out/src/mine.txt", "precious");
    fail(&folder, "build game --out out", &["mine.txt"]);

    folder.write("game/assets/resources/a.bin", "data");
    folder.write("game/assets/resources/a.bin.meta", r#"{"uuid": "../../../../escaped"}"#);
    fail(&folder, "build game --out other", &["a.bin.meta", "uuid"]);
    assert_eq!(folder.names(), ["game", "mine", "out"]);
}

#[test]
fn a_build_holds_only_what_is_reached() {
    let folder = market();
    let paths = |flags: &str| succeed(&folder, &format!("build game --dry-run {flags}"));
    assert!(
        paths("").contains("closed_sign.png") && !paths("").contains("unused") && !paths("").contains("potion.png,")
    );
    assert!(
        paths("--merge-start-scene").lines().any(|line| line.contains("Market.fire") && line.contains("Ware.prefab"))
    );
    let closed = read_json(folder.path("game/assets/scenes/Closed.fire.meta"))["uuid"].clone();
    edit_json(folder.path("game/settings/builder.json"), |settings| settings["excludeScenes"] = json!([closed]));
    assert!(!paths("").contains("closed_sign.png") && folder.names() == ["game"]);
}

/// Builds 60 pictures of distinct colours and one that is too large, and checks each frame's texels on its page.
fn pack(options: Value) -> Vec<Image> {
    let folder = empty_project();
    add_asset(&folder, "resources/all.pac", 1, json!({}));
    edit_json(folder.path("game/assets/resources/all.pac.meta"), |meta| {
        (meta["maxWidth"], meta["maxHeight"]) = (json!(100), json!(70));
        meta.as_object_mut().unwrap().extend(options.as_object().unwrap().clone());
    });
    let color_of = |index: u32, is_corner: bool| Color::rgb8(index as u8 * 4, 200, if is_corner { 0 } else { 250 });
    for index in 0..61 {
        let (width, height) = if index == 60 { (150, 3) } else { (3 + index * 7 % 23, 3 + index * 5 % 17) };
        let file = folder.write(&format!("game/assets/resources/deep/{index}.png"), "");
        Image::from_fn(width, height, |x, y| color_of(index, x + y == 0)).save(file).unwrap();
    }
    succeed(&folder, "build game --out out");
    let (_device, scene) = null_device();
    let assets = scene.open_assets(folder.path("out")).unwrap();
    let files = contents(folder.path("out"));
    let mut pages = std::collections::BTreeMap::new();
    for index in 0..61 {
        let frame = assets.load_resource(AssetType::SpriteFrame, &format!("deep/{index}")).unwrap();
        let texture = frame.info().dependencies()[0];
        let shape = frame.frame().unwrap().shape().clone();
        let file =
            files.keys().find(|name| name.starts_with("res/raw-assets") && name.contains(texture.as_str())).unwrap();
        let page = load_image(folder.path(&format!("out/{file}")));
        let texels = (0..shape.rect.width as u32).flat_map(|x| (0..shape.rect.height as u32).map(move |y| (x, y)));
        for (x, y) in texels.filter(|_| options["format"] != "jpg") {
            let texel = shape.texel_at(vec2(x as f32 + 0.5, shape.rect.height - y as f32 - 0.5));
            assert_eq!(
                page.pixel(texel.x as u32, texel.y as u32),
                Some(color_of(index, x + y == 0).to_rgba8()),
                "{options}"
            );
        }
        assert!(!shape.rotated || options["allowRotation"] != false);
        assert_eq!(texture.as_str().len(), if index == 60 { 36 } else { 9 });
        pages.extend((index < 60).then_some((texture, page)));
    }
    pages.into_values().collect()
}

#[test]
fn auto_atlas_keeps_every_texel_under_every_option() {
    let solid =
        |pages: &[Image]| pages.iter().flat_map(|page| page.rgba().chunks(4)).filter(|pixel| pixel[3] > 0).count();
    let usual = pack(json!({}));
    assert!(
        usual.len() > 1
            && usual
                .iter()
                .all(|page| [page.size().0, page.size().1].iter().all(|side| side.is_power_of_two() && *side <= 64))
    );
    for rule in ["BestShortSideFit", "BestLongSideFit", "BottomLeftRule", "ContactPointRule"] {
        assert!(pack(json!({ "heuristices": rule })) != usual, "{rule}");
    }
    assert!(
        pack(json!({ "powerOfTwo": false, "allowRotation": false, "padding": 0 }))
            .iter()
            .any(|page| page.size().0 > 64)
    );
    assert!(
        pack(json!({ "powerOfTwo": false, "forceSquared": true })).iter().all(|page| page.size().0 == page.size().1)
    );
    let outlines: usize = (0..60).map(|index| 2 * (6 + index * 7 % 23 + index * 5 % 17) + 4).sum();
    assert_eq!(solid(&pack(json!({ "paddingBleed": true }))), solid(&usual) + outlines);
    assert_eq!(pack(json!({ "format": "webp", "quality": 100 })), usual);
    assert!(solid(&pack(json!({ "format": "jpg" }))) > solid(&usual));
}

#[test]
fn auto_atlas_bleeds_contours_and_leaves_out_what_is_unused_if_asked() {
    let folder = market();
    folder.write_image("game/assets/art/goods/spare.png", Color::RED);
    let build = |is_on: bool| {
        edit_json(folder.path("game/assets/art/goods/AutoAtlas.pac.meta"), |meta| {
            (meta["filterUnused"], meta["contourBleed"]) = (json!(is_on), json!(is_on))
        });
        let plan = BuildPlan::new(&FileSystem::new(), folder.path("game"), BuildOptions::default()).unwrap();
        plan.write(folder.path("out"), |_, _| {}).unwrap();
        let page = plan.assets().find(|asset| asset.path() == Some("art/goods/AutoAtlas-1.png")).unwrap().uuid();
        let page = load_image(folder.path(&format!("out/res/raw-assets/{}/{page}.png", &page.as_str()[..2])));
        (plan.assets().any(|asset| asset.name() == "spare"), page.rgba().to_vec())
    };
    let (had_spare, plain) = build(false);
    let (has_spare, bled) = build(true);
    assert!(had_spare && !has_spare && plain != bled);
}
