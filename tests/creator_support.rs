//! Making small Creator projects, and looking into folders.

use std::collections::BTreeMap;
use std::path::Path;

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
    contents(media("market")).iter().for_each(|(name, bytes)| _ = folder.write(&format!("game/{name}"), bytes));
    folder
}

pub fn add_asset(folder: &Folder, name: &str, number: u8, content: Value) {
    folder.write(&format!("game/assets/{name}"), content.to_string());
    folder.write(&format!("game/assets/{name}.meta"), json!({ "uuid": uuid(number) }).to_string());
}

/// With its parts written in place, as builds do.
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
    let (status, output, errors) = folder.run(arguments);
    assert_eq!(status, 0, "{arguments}: {errors}");
    output
}

#[track_caller]
pub fn fail(folder: &Folder, arguments: &str, words: &[&str]) {
    let (status, _, errors) = folder.run(arguments);
    assert!(status == 1 && words.iter().all(|word| errors.contains(word)), "{arguments}: {status} {errors}");
}

pub fn inspect(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&succeed(folder, &format!("inspect {arguments} --json"))).unwrap()
}
