//! How `import` and `build` treat other programs' files, symbolic links, and the files of an interrupted run.

use std::fs;

use marshlight::creator::{AssetDatabase, BuildOptions, BuildPlan};
use serde_json::json;

use crate::support::creator_projects::*;
use crate::support::*;

fn library_path(number: u8, extension: &str) -> String {
    format!("game/library/imports/{number:02x}/{}.{extension}", uuid(number))
}

fn remove_asset(folder: &Folder, name: &str) {
    for end in ["", ".meta"] {
        fs::remove_file(folder.path(&format!("game/assets/{name}{end}"))).unwrap();
    }
}

fn library_has(folder: &Folder, number: u8) -> bool {
    let library = AssetDatabase::open(&FileSystem::new(), folder.path("game/library")).unwrap();
    library.get(uuid(number).parse().unwrap()).is_some()
}

#[test]
fn import_loses_no_file_of_creators_library() {
    let folder = empty_project();
    add_asset(&folder, "a.json", 1, json!(1));
    let foreign = [
        (library_path(1, "json"), "the editor's version"),
        (library_path(2, "js"), "a compiled script"),
        (library_path(3, "json"), r#"{"__type__": "cc.JsonAsset"}"#),
        ("game/library/imports/notes.txt".into(), "precious"),
        ("game/library/uuid-to-mtime.json".into(), "{}"),
    ];
    for (name, content) in &foreign {
        folder.write(name, content);
    }
    let (_, warnings) = with_warnings(|| import_game(&folder));
    assert!(warnings.len() == 1 && warnings[0].contains("replaced"), "{warnings:?}");
    assert!(library_has(&folder, 1) && !library_has(&folder, 3));
    remove_asset(&folder, "a.json");
    import_game(&folder);
    assert!(!folder.path(&library_path(1, "json")).exists());
    for (index, (name, content)) in foreign.iter().enumerate() {
        let name = if matches!(index, 0 | 4) { name.replace("library", "library/replaced/1") } else { name.clone() };
        assert_eq!(fs::read_to_string(folder.path(&name)).unwrap(), *content);
    }
}

#[test]
fn import_mends_its_own_files_and_deletes_none_that_was_changed_since() {
    let folder = empty_project();
    add_asset(&folder, "a.json", 1, json!(1));
    add_asset(&folder, "b.json", 2, json!(2));
    import_game(&folder);
    let whole = contents(folder.path("game/library"));
    folder.write(&library_path(1, "json"), "damaged");
    assert_eq!(import_game(&folder).imported, 1);
    assert!(contents(folder.path("game/library")) == whole);
    folder.write(&library_path(2, "json"), "the editor's version");
    remove_asset(&folder, "b.json");
    import_game(&folder);
    assert!(folder.path(&library_path(2, "json")).exists() && !library_has(&folder, 2));
}

#[test]
fn a_library_of_version_1_opens_and_is_taken_over() {
    let folder = empty_project();
    add_asset(&folder, "a.json", 1, json!(1));
    add_asset(&folder, "b.json", 2, json!(2));
    import_game(&folder);
    let count = contents(folder.path("game/library/imports")).len();
    folder.write("game/library/marshlight.json", json!({ "version": 1, "files": count }).to_string());
    folder.write("game/library/imports/notes.txt", "precious");
    assert!(library_has(&folder, 1) && library_has(&folder, 2));
    remove_asset(&folder, "a.json");
    add_asset(&folder, "b.json", 2, json!(3));
    import_game(&folder);
    assert!(!folder.path(&library_path(1, "json")).exists() && !folder.path("game/library/replaced").exists());
    assert!(folder.path("game/library/imports/notes.txt").exists());
    assert_eq!(read_json(folder.path(&library_path(2, "json")))["json"], 3);
}

#[test]
fn the_next_import_clears_up_after_one_that_was_cut_short() {
    let folder = empty_project();
    import_game(&folder);
    add_asset(&folder, "a.json", 1, json!(1));
    add_asset(&folder, "b.json", 3, json!(3));
    let obstacle = folder.write("game/library/imports/03", "a file where a folder is needed");
    fail(&folder, "import game", &[&uuid(3)]);
    assert!(folder.path(&library_path(1, "json")).exists());
    fs::remove_file(obstacle).unwrap();
    remove_asset(&folder, "a.json");
    import_game(&folder);
    assert!(!folder.path("game/library/imports/01").exists() && library_has(&folder, 3));
}

#[cfg(unix)]
#[test]
fn links_stay_links_and_broken_ones_are_warnings() {
    let folder = empty_project();
    let link = |target: &str, name: &str| {
        std::os::unix::fs::symlink(target, folder.path(&format!("game/assets/{name}"))).unwrap();
    };
    folder.write_image("game/assets/a.png", Color::RED);
    folder.write("game/assets/deep/b.txt", "");
    folder.write("shared/a.meta", json!({ "uuid": uuid(1) }).to_string());
    link("../../shared/a.meta", "a.png.meta");
    let broken =
        [("nowhere", "lost.png"), ("nowhere", "readme.txt.meta"), ("self", "self"), (".", "deep/again"), ("..", "up")];
    for (target, name) in broken.into_iter().chain([("editor@host", ".#lock")]) {
        link(target, name);
    }
    for command in ["inspect game", "import game", "import game", "build game --out out --strict"] {
        let RunOutput { status, stderr: errors, .. } = folder.run(command);
        assert!(status == 0 && errors.lines().count() == broken.len(), "{command}: {errors}");
        assert!(broken.iter().all(|(_, name)| errors.contains(&format!("{name}: this link"))), "{errors}");
    }
    assert!(["a.png.meta", "readme.txt.meta"].iter().all(|it| folder.path(&format!("game/assets/{it}")).is_symlink()));
    assert_eq!(read_json(folder.path("shared/a.meta"))["subMetas"]["a"]["width"], 4);
    assert!(!folder.path("game/assets/nowhere").exists() && !folder.path("game/project.json.meta").exists());
}

#[test]
fn a_build_removes_what_a_killed_one_left_and_not_a_running_ones() {
    let folder = empty_project();
    folder.write("game/assets/resources/a.txt", "");
    for name in ["killed/lock", "killed/new/src/settings.js", "earlier/new/a", "mine/notes.txt"] {
        folder.write(&format!(".marshlight-unfinished-{name}"), "");
    }
    let plan = BuildPlan::new(&FileSystem::new(), folder.path("game"), BuildOptions::default()).unwrap();
    plan.write(folder.path("out"), |_, _| _ = plan.write(folder.path("other"), |_, _| {}).unwrap()).unwrap();
    assert_eq!(folder.names(), [".marshlight-unfinished-mine", "game", "other", "out"]);
    assert!(contents(folder.path("out")) == contents(folder.path("other")));
}
