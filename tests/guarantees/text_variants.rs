//! Text formats as people save them. Each file of `samples/` must give the same picture however it is spelled.

use std::path::Path;

use crate::support::creator_projects::contents;
use crate::support::*;

type Show = fn(&SceneManager, &SceneNode, &Path) -> Result<()>;

const MODELS: &[&str] = &[
    "model.obj",
    "model.irrmesh",
    "model.x",
    "model.gltf",
    "model.dae",
    #[cfg(feature = "fbx")]
    "model.fbx",
];

const FORMATS: [(&[&str], Show); 8] = [
    (MODELS, |scene, _, path| scene.mesh(path).map(|mesh| _ = scene.add_mesh(&mesh))),
    (&["scene.irr"], |scene, _, path| scene.load_scene(path).map(drop)),
    (&["sheet.plist", "hash.json", "array.json"], |scene, layer, path| {
        scene.sprite_frames().add_file(path)?;
        scene.sprite_frames().frame("a").map(|frame| _ = layer.add_sprite(&frame))
    }),
    (&["moves.plist"], |scene, layer, path| {
        let file = scene.sprite_frames().load_animations(path);
        file.map(|file| _ = layer.add_sprite(&file.animations["walk"].frames[1].frame))
    }),
    (&["sparks.plist"], |scene, layer, path| {
        layer.add_emitter(&ParticleSettings::load(&scene.file_system(), path)?).map(drop)
    }),
    (&["text.fnt", "xml.fnt"], |scene, layer, path| scene.font(path).map(|font| _ = layer.add_label("AV", &font))),
    (&["map.tmx"], |_, layer, path| layer.add_tile_map(path).map(drop)),
    (&["rig.json"], |scene, layer, path| layer.add_skeleton(&scene.skeleton_data(path)?).set_skin("größe")),
];

/// `spell` is given each file's name and text.
fn write_samples(folder: &Folder, (files, page): (&str, &str), spell: impl Fn(&str, String) -> Vec<u8>) {
    let colors = Image::from_fn(16, 16, |x, y| Color::rgb8(255 - 15 * x as u8, 15 * y as u8, 0));
    colors.save(folder.write(page, "")).unwrap();
    for (name, bytes) in contents(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/samples")) {
        let text = String::from_utf8(bytes).unwrap().replace("\r\n", "\n");
        folder.write(&format!("{files}/{name}"), spell(&name, text));
    }
}

fn screenshot_of(device: &Device, path: &Path, show: Show) -> Image {
    let scene = device.scene_manager();
    // Animated tiles follow the timer, so every picture must be taken at the same time.
    animate_at(&scene, 0);
    let camera = scene.active_camera().unwrap();
    let layer = scene.add_sprite_layer();
    layer.set_position([32.0, 32.0]);
    scene.set_ambient_light(Color::WHITE);
    let (shown, warnings) = with_warnings(|| show(&scene, &layer, path));
    assert!(shown.is_ok() && warnings.is_empty(), "{}: {shown:?} {warnings:?}", path.display());
    animate_at(&scene, 90);
    let picture = screenshot(device);
    for child in scene.root().children().iter().filter(|child| **child != *camera) {
        child.remove();
    }
    scene.sprite_frames().clear();
    picture
}

fn assert_same_as_plain(folder: &Folder, path_of: impl Fn(&str) -> String) {
    let plain = Folder::new();
    let (device, _) = gl_device();
    write_samples(&plain, (".", "page.png"), |_, text| text.into());
    for (name, show) in FORMATS.iter().flat_map(|(names, show)| names.iter().map(move |name| (name, *show))) {
        let expected = screenshot_of(&device, &plain.path(name), show);
        assert!(expected.rgba().chunks(4).any(|pixel| pixel[0] > pixel[2]), "{name} does not show its texture");
        assert!(screenshot_of(&device, &folder.path(&path_of(name)), show).rgba() == expected.rgba(), "{name}");
    }
}

#[test]
fn crlf_and_a_byte_order_mark_change_nothing() {
    let folder = Folder::new();
    write_samples(&folder, (".", "page.png"), |_, text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into());
    assert_same_as_plain(&folder, str::to_owned);
}

#[test]
fn paths_may_have_backslashes_odd_case_spaces_and_any_letters() {
    let folder = Folder::new();
    write_samples(&folder, ("美术 files", "bilder ö/page.png"), |name, text| {
        let slash = if name.ends_with("json") || name.ends_with("gltf") { "\\\\" } else { "\\" };
        let text = text.replace("page.png", &format!("..{slash}Bilder Ö{slash}PAGE.png"));
        let named = ["model.mtl", "model.obj", "sheet.plist", "set.tsx", "tree.tx"];
        named.iter().fold(text, |text, it| text.replace(it, &format!("..\\美术 Files\\{}", it.to_uppercase()))).into()
    });
    assert_same_as_plain(&folder, |name| format!("美术 FILES\\{}", name.to_uppercase()));
}

/// The keys of JSON, FBX and property lists are data, and have one spelling.
#[test]
fn keywords_may_be_in_any_case() {
    let folder = Folder::new();
    write_samples(&folder, (".", "page.png"), |name, text| {
        let shouted = |words: &[&str]| words.iter().fold(text.clone(), |text, it| text.replace(it, &it.to_uppercase()));
        match name.rsplit('.').next().unwrap() {
            "json" | "gltf" | "fbx" => text,
            "plist" => shouted(&["plist>", "<plist", "dict>", "key>", "string>", "real>", "<true"]),
            "atlas" => shouted(&["size", "bounds", "rotate", "true", "offset"]),
            _ => text.to_ascii_uppercase().replace("<?XML", "<?xml"),
        }
        .into()
    });
    assert_same_as_plain(&folder, str::to_owned);
}

#[test]
fn a_text_of_several_lines_is_the_same_with_any_line_ends() {
    for end in ["\r\n", "\r"] {
        let folder = Folder::new();
        let (_device, scene) = null_device();
        write_samples(&folder, (".", "page.png"), |_, text| text.replace('\n', end).into());
        let map = scene.add_sprite_layer().add_tile_map(folder.path("map.tmx")).unwrap();
        assert_eq!(map.properties()["note"], "two\nlines");
    }
}
