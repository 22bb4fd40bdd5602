//! Opening, importing and building use a project's files as they are on disk, even if its metas are stale.

use std::fs;

use marshlight::creator::{AssetDatabase, BuildOptions, BuildPlan, Problem};
use marshlight::sprite::FrameShape;
use serde_json::json;

use crate::support::creator_projects::*;
use crate::support::*;

/// Runs `check` on the project, on a build of it, and after an import on its library and on itself again.
fn in_every_form(folder: &Folder, check: impl Fn(&Assets)) {
    let (_device, scene) = null_device();
    let open = |source| check(&scene.open_assets(folder.path(source)).unwrap());
    open("game");
    let plan = BuildPlan::new(&FileSystem::new(), folder.path("game"), BuildOptions::default()).unwrap();
    plan.write(folder.path("out"), |_, _| {}).unwrap();
    open("out");
    import_game(folder);
    open("game/library");
    open("game");
    let again = import_game(folder);
    assert_eq!((again.imported, again.metas_written), (0, 0));
}

fn shape_of(assets: &Assets, path: &str) -> FrameShape {
    assets.load_resource(AssetType::SpriteFrame, path).unwrap().frame().unwrap().shape().clone()
}

fn resource(folder: &Folder, name: &str) -> std::path::PathBuf {
    folder.path(&format!("game/assets/resources/{name}"))
}

/// Replaces a file with one of the same size, and gives that the same time.
fn replace_keeping_size_and_time(folder: &Folder, name: &str, write: impl FnOnce(&std::path::Path)) {
    let path = resource(folder, name);
    let before = fs::metadata(resource(folder, name)).unwrap();
    write(&path);
    assert_eq!(fs::metadata(&path).unwrap().len(), before.len());
    fs::File::options().write(true).open(path).unwrap().set_modified(before.modified().unwrap()).unwrap();
}

/// An imported project with the atlas `ui`, whose frames `a` and `b` lie side by side.
fn project_with_atlas() -> Folder {
    let folder = empty_project();
    folder.write_image("game/assets/resources/ui.png", Color::RED);
    let plist = atlas_plist("ui.png", &[("a.png", [0, 0, 2, 4]), ("b.png", [2, 0, 2, 4])]);
    folder.write("game/assets/resources/ui.plist", plist);
    import_game(&folder);
    folder
}

/// A picture of 8 by 8 that is solid in these columns. Its file is padded to a fixed size.
fn draw_columns(path: &std::path::Path, columns: std::ops::Range<u32>) {
    Image::from_fn(8, 8, |x, _| if columns.contains(&x) { Color::RED } else { Color::TRANSPARENT }).save(path).unwrap();
    fs::File::options().write(true).open(path).unwrap().set_len(1000).unwrap();
}

#[test]
fn an_atlas_that_was_exported_again_is_followed_and_keeps_its_uuids_and_borders() {
    for has_library in [true, false] {
        let folder = project_with_atlas();
        edit_json(resource(&folder, "ui.plist.meta"), |meta| meta["subMetas"]["a.png"]["borderTop"] = json!(1));
        let uuid = meta_of(&folder, "resources/ui.plist")["subMetas"]["a.png"]["uuid"].clone();
        let swapped = atlas_plist("ui.png", &[("a.png", [2, 0, 2, 4]), ("c.png", [0, 0, 2, 4])]);
        replace_keeping_size_and_time(&folder, "ui.plist", |path| fs::write(path, swapped).unwrap());
        if !has_library {
            fs::remove_dir_all(folder.path("game/library")).unwrap();
        }
        in_every_form(&folder, |assets| {
            assert_eq!(
                (shape_of(assets, "ui/a").rect.x, shape_of(assets, "ui/a").borders),
                (2.0, [0.0, 0.0, 0.0, 1.0])
            );
            assert_eq!(shape_of(assets, "ui/c").rect.x, 0.0);
            assert_eq!(json!(assets.database().resource(AssetType::SpriteFrame, "ui/a").unwrap().uuid()), uuid);
            assert!(assets.load_resource(AssetType::SpriteFrame, "ui/b").is_err(), "its texels are another frame's");
        });
        assert!(meta_of(&folder, "resources/ui.plist")["subMetas"]["b.png"]["uuid"].is_string());
    }
}

#[test]
fn a_redrawn_picture_is_trimmed_again_unless_the_user_has_trimmed_it() {
    let folder = empty_project();
    for name in ["auto.png", "custom.png", "grown.png"] {
        draw_columns(&folder.write(&format!("game/assets/resources/{name}"), ""), 0..2);
    }
    import_game(&folder);
    for name in ["custom", "grown"] {
        edit_json(resource(&folder, &format!("{name}.png.meta")), |meta| {
            meta["subMetas"][name]["trimType"] = json!("custom");
        });
    }
    for name in ["auto.png", "custom.png"] {
        replace_keeping_size_and_time(&folder, name, |path| draw_columns(path, 3..8));
    }
    Image::from_fn(12, 8, |_, _| Color::RED).save(resource(&folder, "grown.png")).unwrap();
    in_every_form(&folder, |assets| {
        let [auto, custom, grown] = ["auto", "custom", "grown"].map(|name| shape_of(assets, name));
        assert_eq!((auto.rect, auto.offset), (Rect::new(3.0, 0.0, 5.0, 8.0), vec2(1.5, 0.0)));
        assert_eq!([custom.rect, grown.rect], [Rect::new(0.0, 0.0, 2.0, 8.0); 2]);
        assert_eq!((grown.source_size, grown.offset), (vec2(12.0, 8.0), vec2(-5.0, 0.0)));
    });
}

#[test]
fn metas_that_are_up_to_date_are_not_written() {
    let folder = market();
    let summary = import_game(&folder);
    assert_eq!((summary.metas_written, summary.problems.len()), (0, 0));
}

#[test]
fn a_picture_whose_meta_was_made_again_is_found_by_its_atlas_its_font_and_its_skeleton() {
    let folder = market();
    import_game(&folder);
    for name in ["art/firefly.png", "art/goods/digits.png", "spine/knight.png", "spine/knight.atlas"] {
        fs::remove_file(folder.path(&format!("game/assets/{name}.meta"))).unwrap();
    }
    let files = FileSystem::new();
    assert!(AssetDatabase::open(&files, folder.path("game")).unwrap().problems().is_empty());
    assert!(BuildPlan::new(&files, folder.path("game"), BuildOptions::default()).unwrap().problems().is_empty());
    assert!(import_game(&folder).problems.is_empty());
    assert!(AssetDatabase::open(&files, folder.path("game/library")).unwrap().problems().is_empty());
}

#[test]
fn a_skeleton_follows_its_atlas_alone_changing_or_arriving_late() {
    let folder = empty_project();
    let copy = |from: &str, to: &str| {
        folder.write(&format!("game/assets/resources/{to}"), fs::read(media(&format!("market/assets/{from}"))).unwrap())
    };
    copy("spine/knight.json", "knight.json");
    folder.write("game/assets/resources/level.json", "{}");
    folder.write("game/assets/resources/level.txt", "notes, and no atlas");
    import_game(&folder);
    let atlas = fs::read_to_string(media("market/assets/spine/knight.atlas")).unwrap();
    for page in ["first", "second"] {
        copy("spine/knight.png", &format!("{page}.png"));
        folder.write("game/assets/resources/knight.txt", atlas.replace("knight.png", &format!("{page}.png")));
        in_every_form(&folder, |assets| {
            let skeleton = assets.load_resource(AssetType::SkeletonData, "knight").unwrap();
            let texture = assets.database().resource(AssetType::Texture, page).unwrap().uuid();
            assert_eq!(skeleton.info().dependencies(), [texture]);
            skeleton.skeleton_data(false).unwrap();
            assets.load_resource(AssetType::Json, "level").unwrap();
        });
    }
}

#[test]
fn a_renamed_picture_gives_its_frame_its_new_name() {
    let folder = project_with_atlas();
    for end in ["", ".meta"] {
        fs::rename(resource(&folder, &format!("ui.png{end}")), resource(&folder, &format!("café.png{end}"))).unwrap();
    }
    in_every_form(&folder, |assets| {
        assert_eq!(assets.load_resource(AssetType::SpriteFrame, "cafe\u{301}").unwrap().info().name(), "café");
        assert!(assets.load_resource(AssetType::SpriteFrame, "ui/a").unwrap().frame().unwrap().texture().is_some());
    });
}

#[test]
fn a_problem_is_reported_every_time() {
    let folder = project_with_atlas();
    fs::remove_file(resource(&folder, "ui.png")).unwrap();
    folder.write("game/assets/resources/lost.plist", atlas_plist("nowhere.png", &[("a.png", [0, 0, 1, 1])]));
    let sentences = |problems: &[Problem]| problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n");
    for _ in 0..3 {
        let plan = BuildPlan::new(&FileSystem::new(), folder.path("game"), BuildOptions::default()).unwrap();
        plan.write(folder.path("out"), |_, _| {}).unwrap();
        for told in [sentences(&import_game(&folder).problems), sentences(plan.problems())] {
            assert!(told.contains("is missing; it is used by resources/ui.plist/"), "{told}");
            assert!(told.contains("lost.plist: its picture \"nowhere.png\""), "{told}");
        }
    }
}

#[test]
fn a_clear_picture_stays_trimmed_to_the_editors_one_pixel() {
    let folder = empty_project();
    draw_columns(&folder.write("game/assets/resources/clear.png", ""), 0..0);
    import_game(&folder);
    edit_json(resource(&folder, "clear.png.meta"), |meta| {
        for (key, value) in [("trimX", 7), ("trimY", 7), ("width", 1), ("height", 1)] {
            meta["subMetas"]["clear"][key] = json!(value);
        }
    });
    in_every_form(&folder, |assets| assert_eq!(shape_of(assets, "clear").rect, Rect::new(7.0, 7.0, 1.0, 1.0)));
}

#[test]
fn trimming_that_was_edited_by_hand_is_kept_or_else_named_in_a_warning() {
    let folder = empty_project();
    for name in ["auto", "untyped"] {
        draw_columns(&folder.write(&format!("game/assets/resources/{name}.png"), ""), 0..8);
    }
    import_game(&folder);
    edit_json(resource(&folder, "auto.png.meta"), |meta| meta["subMetas"]["auto"]["width"] = json!(3));
    edit_json(resource(&folder, "untyped.png.meta"), |meta| {
        meta["subMetas"]["untyped"]["width"] = json!(3);
        meta["subMetas"]["untyped"].as_object_mut().unwrap().remove("trimType");
    });
    let (_, warnings) = with_warnings(|| import_game(&folder));
    assert!(warnings.len() == 1 && warnings[0].contains("\"auto\" (3x8 at 0,0, offset 0,0)"), "{warnings:?}");
    in_every_form(&folder, |assets| {
        assert_eq!(["auto", "untyped"].map(|name| shape_of(assets, name).rect.width), [8.0, 3.0]);
    });
}

#[test]
fn a_jpeg_is_measured_whole_and_one_that_is_cut_short_is_a_problem() {
    let folder = empty_project();
    let path = folder.write("game/assets/resources/sky.jpg", "");
    Image::from_fn(24, 10, |_, _| Color::RED).save(&path).unwrap();
    in_every_form(&folder, |assets| assert_eq!(shape_of(assets, "sky").rect, Rect::new(0.0, 0.0, 24.0, 10.0)));
    let bytes = fs::read(&path).unwrap();
    fs::write(path, &bytes[..bytes.len() - 4]).unwrap();
    fail(&folder, "import game", &["sky.jpg", "ends early"]);
}

#[test]
fn a_skeletons_lost_page_is_not_replaced_by_another_of_its_pages() {
    let folder = empty_project();
    folder.write("game/assets/hero.json", json!({ "bones": [{ "name": "root" }] }).to_string());
    folder.write("game/assets/hero.atlas", "hero.png\nsize: 4,4\n\nhero2.png\nsize: 4,4\n");
    folder.write_image("game/assets/hero.png", Color::RED);
    let second = folder.write_image("game/assets/hero2.png", Color::BLUE);
    import_game(&folder);
    let before = meta_of(&folder, "hero.json");
    fs::remove_file(second).unwrap();
    let problems = import_game(&folder).problems;
    assert!(matches!(&*problems, [Problem::Missing { uuid, .. }] if json!(uuid) == before["textures"][1]));
    assert_eq!(meta_of(&folder, "hero.json"), before);
}

#[test]
fn a_font_size_that_was_edited_by_hand_is_named_in_a_warning() {
    let folder = market();
    import_game(&folder);
    edit_json(folder.path("game/assets/art/goods/digits.fnt.meta"), |meta| meta["fontSize"] = json!(20));
    let (_, warnings) = with_warnings(|| import_game(&folder));
    assert!(matches!(&*warnings, [only] if only.contains("digits.fnt.meta: the fontSize 20")), "{warnings:?}");
    assert_eq!(meta_of(&folder, "art/goods/digits.fnt")["fontSize"], 48);
}
