//! Making small Creator projects, and looking into folders.

use std::collections::BTreeMap;
use std::path::Path;

use marshlight::creator::{ImportSummary, import};
use serde_json::{Value, json};

use crate::support::*;

pub fn uuid(number: u8) -> String {
    format!("{number:02x}000000-0000-4000-8000-000000000000")
}

pub fn empty_project() -> Folder {
    let folder = Folder::new();
    folder.write("game/project.json", "{}");
    folder.write("game/assets/readme.txt", "");
    folder
}

/// A copy of `media/market`, as `game`.
pub fn market() -> Folder {
    let folder = Folder::new();
    for (name, bytes) in contents(media("market")).iter() {
        _ = folder.write(&format!("game/{name}"), bytes);
    }
    folder
}

pub fn add_asset(folder: &Folder, name: &str, number: u8, content: Value) {
    folder.write(&format!("game/assets/{name}"), content.to_string());
    folder.write(&format!("game/assets/{name}.meta"), json!({ "uuid": uuid(number) }).to_string());
}

/// A `cc.Node` whose components and children are written inline, as in a build.
pub fn node(name: &str, mut fields: Value, components: Value, children: Value) -> Value {
    let all = json!({ "__type__": "cc.Node", "_name": name, "_components": components, "_children": children });
    fields.as_object_mut().unwrap().extend(all.as_object().unwrap().clone());
    fields
}

pub fn sized(width: u32, height: u32) -> Value {
    json!({ "_contentSize": { "__type__": "cc.Size", "width": width, "height": height } })
}

pub fn prefab(root: Value) -> Value {
    json!([{ "__type__": "cc.Prefab", "data": root }])
}

/// The uuid of the editor's built-in white sprite frame.
pub const WHITE_FRAME: &str = "a23235d1-15db-4b95-8439-a2e005bfff91";

pub fn square(name: &str, side: u32) -> Value {
    let sprite = json!({ "__type__": "cc.Sprite", "_sizeMode": 0, "_spriteFrame": { "__uuid__": WHITE_FRAME } });
    node(name, sized(side, side), json!([sprite]), json!([]))
}

/// Writes the 64 by 64 scene `a`, whose Canvas has these children.
pub fn write_scene(folder: &Folder, children: Value) {
    let design = json!({ "__type__": "cc.Size", "width": 64, "height": 64 });
    let canvas = node("Canvas", json!({}), json!([{ "__type__": "cc.Canvas", "_designResolution": design }]), children);
    let root = json!({ "__type__": "cc.Scene", "_children": [canvas] });
    add_asset(folder, "a.fire", 1, json!([{ "__type__": "cc.SceneAsset", "scene": root }]));
}

pub fn add_scene(scene: &SceneManager, children: Value) -> SpriteLayerNode {
    let folder = empty_project();
    write_scene(&folder, children);
    scene.open_assets(folder.path("game")).unwrap().add_scene("a").unwrap()
}

/// The meta of the file `name`, which is relative to `assets/`.
pub fn meta_of(folder: &Folder, name: &str) -> Value {
    read_json(folder.path(&format!("game/assets/{name}.meta")))
}

pub fn import_game(folder: &Folder) -> ImportSummary {
    import(&FileSystem::new(), folder.path("game")).unwrap()
}

/// A plist atlas of format 2, from each frame's name and rectangle.
pub fn atlas_plist(picture: &str, frames: &[(&str, [u32; 4])]) -> String {
    let frames = frames.iter().map(|(name, [x, y, width, height])| {
        format!(
            "<key>{name}</key><dict><key>frame</key><string>{{{{{x},{y}}},{{{width},{height}}}}}</string>\
             <key>offset</key><string>{{0,0}}</string><key>rotated</key><false/>\
             <key>sourceSize</key><string>{{{width},{height}}}</string></dict>"
        )
    });
    format!(
        "<plist><dict><key>frames</key><dict>{}</dict><key>metadata</key><dict><key>format</key><integer>2</integer>\
         <key>textureFileName</key><string>{picture}</string></dict></dict></plist>",
        frames.collect::<String>()
    )
}

pub fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub fn edit_json(path: impl AsRef<Path>, edit: impl FnOnce(&mut Value)) {
    let mut value = read_json(&path);
    edit(&mut value);
    std::fs::write(path, value.to_string()).unwrap();
}

pub fn contents(folder: impl AsRef<Path>) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in folder.as_ref().read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(contents(entry.path()).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else {
            files.insert(name, std::fs::read(entry.path()).unwrap());
        }
    }
    files
}

#[track_caller]
pub fn succeed(folder: &Folder, arguments: &str) -> String {
    let RunOutput { status, stdout: output, stderr: errors } = folder.run(arguments);
    assert_eq!(status, 0, "{arguments}: {errors}");
    output
}

#[track_caller]
pub fn fail(folder: &Folder, arguments: &str, words: &[&str]) {
    let RunOutput { status, stderr: errors, .. } = folder.run(arguments);
    assert!(status == 1 && words.iter().all(|word| errors.contains(word)), "{arguments}: {status} {errors}");
}

pub fn inspect(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&succeed(folder, &format!("inspect {arguments} --json"))).unwrap()
}
