//! Loading and releasing Creator assets.

use marshlight::creator::Uuid;
use marshlight::prelude::*;
use serde_json::json;

use crate::support::creator_projects::*;
use crate::support::*;

fn id(assets: &Assets, asset_type: AssetType, name: &str) -> Uuid {
    assets.database().find(asset_type, name).unwrap().uuid()
}

#[test]
fn an_asset_goes_with_its_last_owner_and_shared_ones_stay() {
    let (device, scene) = gl_device();
    let assets = scene.open_assets(media("market")).unwrap();
    let textures = || device.video_driver().gpu_resources().textures;
    let before = textures();
    let is_loaded = |name| assets.get(id(&assets, AssetType::Texture, name)).is_some();
    let market = assets.add_scene("Market").unwrap();
    let closed = assets.add_scene("Closed").unwrap();
    scene.finish_loading_assets();
    assert!(is_loaded("closed_sign") && !is_loaded("unused"));
    closed.remove();
    drop(closed);
    assert!(!is_loaded("closed_sign") && is_loaded("night"), "Closed releases itself");

    assets.release(id(&assets, AssetType::Scene, "Market"));
    assert!(is_loaded("night"), "its nodes still show it");
    market.remove();
    drop(market);
    assert!(!is_loaded("night") && textures() == before);
}

#[test]
fn a_deferred_scene_appears_before_its_textures() {
    let (device, scene) = gl_device();
    let assets = scene.open_assets(media("market")).unwrap();
    let sign = assets.add_scene("Closed").unwrap().find_by_name("Sign").unwrap().downcast::<Sprite>().unwrap();
    assert!(sign.frame().texture().is_none());
    while sign.frame().texture().is_none() {
        screenshot(&device);
    }
    assert_eq!(sign.frame().texture().unwrap().name(), "art/closed_sign.png");
}

#[test]
fn background_loading_counts_up_and_then_calls_back() {
    let (_device, scene) = null_device();
    let assets = scene.open_assets(media("market")).unwrap();
    let steps = Log::new();
    let results = Log::new();
    let market = id(&assets, AssetType::Scene, "Market");
    for wanted in [market, uuid(1).parse().unwrap()] {
        let steps = steps.clone();
        let results = results.clone();
        assets.load_in_background(
            wanted,
            move |done, total| steps.push((done, total)),
            move |loaded| results.push(loaded.is_ok()),
        );
    }
    assert!(assets.get(market).is_none());
    scene.finish_loading_assets();
    let steps = steps.take();
    assert_eq!(steps, (1..=steps[0].1).map(|done| (done, steps[0].1)).chain([(1, 1)]).collect::<Vec<_>>());
    assert!(
        results.take() == [true, false]
            && steps.len() > 30
            && assets.get(id(&assets, AssetType::Prefab, "Ware")).is_some()
    );
}

#[test]
fn prefabs_that_refer_to_each_other_load_and_leave_nothing_alive() {
    let folder = empty_project();
    for (own, other) in [(1, 2), (2, 1)] {
        let link = json!([{ "__type__": "Link", "next": { "__uuid__": uuid(other) } }]);
        add_asset(
            &folder,
            &format!("resources/{own}.prefab"),
            own,
            prefab(node(&own.to_string(), json!({}), link, json!([]))),
        );
    }
    let (device, scene) = null_device();
    let assets = scene.open_assets(folder.path("game")).unwrap();
    let mut next = assets.load_resource(AssetType::Prefab, "1").unwrap();
    for name in ["1", "2", "1"] {
        let root = scene.root().add_prefab(&next).unwrap();
        assert_eq!(root.name(), name);
        next = root.component("Link").unwrap().properties().asset("next").unwrap();
    }
    drop((next, device));
    assets.release_all();
    assert!([1, 2].iter().all(|&number| assets.get(uuid(number).parse().unwrap()).is_none()));
}

#[test]
fn resources_of_every_type_load_from_a_build() {
    let folder = empty_project();
    for name in ["hanzi.ttf", "game.plist", "game.png", "sparks.plist", "glow.png"] {
        folder.write(&format!("game/assets/resources/ui/{name}"), std::fs::read(media(name)).unwrap());
    }
    folder.write("game/assets/resources/level.json", r#"{"__uuid__": "mine", "_objFlags": 1, "__id__": 7}"#);
    folder.write("game/assets/resources/notes.txt", "你好");
    folder.write("game/assets/resources/save.dat", [1, 2]);
    succeed(&folder, "build game --out out --strict");
    let (_device, scene) = null_device();
    let assets = scene.open_assets(folder.path("out")).unwrap();
    let load = |asset_type, path: &str| assets.load_resource(asset_type, path).unwrap();
    assert_eq!(load(AssetType::Json, "level").text().unwrap(), r#"{"__uuid__":"mine","_objFlags":1,"__id__":7}"#);
    assert_eq!(
        (load(AssetType::Text, "notes").text().unwrap(), load(AssetType::Other, "save").bytes().unwrap()),
        ("你好", &[1, 2][..])
    );
    assert!(
        scene.root().add_label("你", &load(AssetType::TrueTypeFont, "ui/hanzi").font().unwrap()).content_size().x > 0.0
    );
    assert!(load(AssetType::Particles, "ui/sparks").particles().unwrap().1.is_some());
    let atlas = load(AssetType::SpriteAtlas, "ui/game");
    let name = assets.database().get(atlas.info().dependencies()[0]).unwrap().name();
    assert_eq!(atlas.atlas_frame(name).unwrap(), load(AssetType::SpriteFrame, &format!("ui/game/{name}")));
    assert!(atlas.font().unwrap_err().to_string().contains("cc.SpriteAtlas"));
}

#[test]
fn deferring_changes_neither_filtering_nor_blending() {
    let folder = empty_project();
    for name in ["point", "added"] {
        let picture = Image::from_fn(2, 2, |x, _| if x == 0 { Color::RED } else { Color::BLUE.with_alpha(0.5) });
        picture.save(folder.path(&format!("game/assets/{name}.png"))).unwrap();
    }
    succeed(&folder, "import game");
    edit_json(folder.path("game/assets/point.png.meta"), |meta| meta["filterMode"] = json!("point"));
    for (name, source_factor) in [("point", 770), ("added", 1)] {
        let frame = read_json(folder.path(&format!("game/assets/{name}.png.meta")))["subMetas"][name]["uuid"].clone();
        let sprite = json!([{
            "__type__": "cc.Sprite", "_sizeMode": 0, "_srcBlendFactor": source_factor,
            "_spriteFrame": { "__uuid__": frame },
        }]);
        add_asset(&folder, "a.prefab", 1, prefab(node("A", sized(60, 60), sprite, json!([]))));
        let [at_once, deferred] = [false, true].map(|defers| {
            edit_json(folder.path("game/assets/a.prefab.meta"), |meta| meta["asyncLoadAssets"] = json!(defers));
            succeed(&folder, "view game --prefab a --size 64x64 --screenshot out.png");
            load_image(folder.path("out.png"))
        });
        assert!(at_once == deferred, "{name}");
    }
}
