//! File type detection, in the engine and in the program's commands.

use marshlight::formats::FileKind;

use crate::support::*;

#[test]
fn each_file_has_the_kind_of_its_reader() {
    let (_device, scene) = null_device();
    let sample = |name| format!("{}/tests/data/samples/{name}", env!("CARGO_MANIFEST_DIR"));
    let kinds = [
        (sample("model.irrmesh"), FileKind::Model),
        (sample("scene.irr"), FileKind::Scene),
        (sample("hash.json"), FileKind::Atlas),
        (sample("rig.json"), FileKind::Skeleton),
        (sample("rig.atlas"), FileKind::SkeletonAtlas),
        (sample("sheet.plist"), FileKind::Atlas),
        (sample("moves.plist"), FileKind::Animations),
        (sample("sparks.plist"), FileKind::Particles),
        (sample("xml.fnt"), FileKind::Font),
        (sample("map.tmx"), FileKind::Map),
        (sample("set.tsx"), FileKind::MapPart),
        (media("hanzi.ttf"), FileKind::OutlineFont),
        (media("CRATE.PNG"), FileKind::Texture),
    ];
    for (path, kind) in kinds {
        assert_eq!(scene.file_kind(&path).unwrap(), kind, "{path}");
    }
}

#[test]
fn a_file_that_is_not_read_gets_a_message_about_its_own_format() {
    let folder = Folder::new();
    let cases = [
        ("package.json", r#"{"name": "x"}"#, "not an atlas, a Spine skeleton or a Tiled map"),
        ("cut.json", r#"{"name": "#, "line 1"),
        ("sheet.xml", "<svg/>", "<svg>"),
        ("ship.blend", "BLENDER", "\"blend\" are not read"),
        ("ship.mtl", "newmtl a", "give its model"),
        ("hero.atlas.txt", "hero.png", "give its skeleton"),
        ("notes.txt", "milk", "names no format"),
        ("cut.ttf", "\0\x01\0\0", "TrueType"),
    ];
    for (name, content, words) in cases {
        folder.write(name, content);
        for command in ["inspect", "view --headless"] {
            let RunOutput { status, stderr: message, .. } = folder.run(&format!("{command} {name}"));
            assert!(status == 1 && message.contains(name) && message.contains(words), "{command}: {message}");
        }
    }
}

#[cfg(not(feature = "fbx"))]
#[test]
fn a_build_without_fbx_knows_the_format_and_names_the_feature() {
    let folder = Folder::new();
    let path = folder.write("ship.fbx", "; FBX 7.4.0 project file");
    let (_device, scene) = null_device();
    assert_eq!(scene.file_kind(&path).unwrap(), FileKind::Model);
    let error = scene.mesh(&path).unwrap_err();
    assert!(error.kind() == ErrorKind::Unsupported && error.cause().contains("feature `fbx`"), "{error}");
    let RunOutput { status, stderr: message, .. } = folder.run("inspect ship.fbx");
    assert!(status == 1 && message.contains("ship.fbx") && message.contains("feature `fbx`"), "{message}");
}
