//! A project's text that is not UTF-8, and its names that have several spellings.

use serde_json::json;

use crate::support::creator_projects::*;
use crate::support::*;

/// Writes the atlas `ui`, with a frame of each name from left to right.
fn write_atlas(folder: &Folder, names: [&[u8]; 2]) {
    let plist = atlas_plist("ui.png", &[("@.png", [0, 0, 2, 4]), ("@.png", [2, 0, 2, 4])]);
    let parts: Vec<_> = plist.split('@').map(str::as_bytes).collect();
    folder.write("game/assets/ui.plist", [parts[0], names[0], parts[1], names[1], parts[2]].concat());
    folder.write_image("game/assets/ui.png", Color::RED);
}

#[test]
fn a_page_that_is_named_in_a_code_page_needs_the_encoding() {
    let folder = empty_project();
    folder.write_image("game/assets/é.png", Color::RED);
    let font = b"info size=8\ncommon lineHeight=8 base=8 pages=1\npage id=0 file=\"\xE9.png\"\n";
    folder.write("game/assets/a.fnt", font);
    let RunOutput { status, stderr: errors, .. } = folder.run("import game");
    assert!(status == 0 && errors.contains("a.fnt") && errors.contains("UTF-8"), "{errors}");
    for command in ["inspect game", "build game --dry-run"] {
        succeed(&folder, &format!("{command} --strict --encoding windows-1252"));
    }
    write_scene(&folder, json!([]));
    fail(&folder, "view game --strict --screenshot a.png", &["UTF-8"]);
    succeed(&folder, "view game --strict --screenshot a.png --encoding windows-1252");
    succeed(&folder, "import game --encoding windows-1252");
    assert_eq!(meta_of(&folder, "a.fnt")["textureUuid"], meta_of(&folder, "é.png")["uuid"]);
}

#[test]
fn a_text_in_a_code_page_is_warned_of_unless_that_is_named() {
    let folder = empty_project();
    folder.write("game/assets/resources/story.txt", b"caf\xE9");
    for command in ["inspect game", "build game --out out", "import game"] {
        let RunOutput { status, stderr: errors, .. } = folder.run(command);
        assert!(status == 0 && errors.contains("story.txt: ") && errors.contains("UTF-8"), "{command}: {errors}");
        assert_eq!(folder.run(&format!("{command} --encoding windows-1252")).stderr, "");
    }
    let (_device, scene) = null_device();
    let built = scene.open_assets(folder.path("out")).unwrap();
    assert_eq!(built.load_resource(AssetType::Text, "story").unwrap().text().unwrap(), "café");
}

#[test]
fn a_frame_keeps_its_uuid_when_its_accents_are_decomposed() {
    let folder = empty_project();
    write_atlas(&folder, ["é", "è"].map(str::as_bytes));
    import_game(&folder);
    let before = inspect(&folder, "game")["assets"].clone();
    write_atlas(&folder, ["e\u{301}", "e\u{300}"].map(str::as_bytes));
    assert_eq!(import_game(&folder).metas_written, 0);
    assert_eq!(inspect(&folder, "game")["assets"], before);
}

#[test]
fn a_frame_keeps_its_uuid_whether_or_not_the_code_page_is_named() {
    for first_import in ["import game", "import game --encoding windows-1252"] {
        let folder = empty_project();
        write_atlas(&folder, [b"\xE9", b"\xE8"]);
        let RunOutput { stderr: errors, .. } = folder.run(first_import);
        assert_eq!(errors.contains("UTF-8"), first_import == "import game", "{errors}");
        let meta = meta_of(&folder, "ui.plist");
        let uuids = meta["subMetas"].as_object().unwrap().values().map(|frame| frame["uuid"].as_str().unwrap());
        let assets = &inspect(&folder, "game --encoding windows-1252")["assets"];
        assert_eq!(uuids.map(|uuid| &assets[uuid]["path"]).collect::<Vec<_>>(), ["ui.plist/é", "ui.plist/è"]);
        succeed(&folder, "import game --encoding windows-1252");
        succeed(&folder, "import game");
        assert_eq!(meta_of(&folder, "ui.plist"), meta);
    }
}

#[test]
fn json_that_is_not_utf_8_is_warned_of() {
    let folder = empty_project();
    folder.write("game/assets/levels.json", b"[\"caf\xE9\"]");
    folder.write("game/assets/marks.json", "[\"\u{FFFD}\"]");
    let (_, warnings) = with_warnings(|| import_game(&folder));
    assert!(matches!(&*warnings, [only] if only.contains("levels.json") && only.contains("UTF-8")), "{warnings:?}");
}
