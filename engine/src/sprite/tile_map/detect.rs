//! Tells Tiled maps from other JSON and XML files.

use std::collections::HashMap;

use quick_xml::events::Event;
use serde::de::IgnoredAny;

use crate::io::{File, extension_of};

/// Whether `file` is meant as a map. The extension decides, or for `.json` and `.xml` the content. A damaged map
/// counts, so that it fails with a map's error.
pub(crate) fn is_tile_map(file: &File) -> bool {
    match &*extension_of(file.path()) {
        "tmx" | "tmj" => true,
        "json" => is_json_map(&file.unicode_text()),
        "xml" => is_xml_map(&file.text()),
        _ => false,
    }
}

/// Looks for keys that every version of Tiled writes. `"type": "map"` only came with Tiled 1.0.
fn is_json_map(text: &str) -> bool {
    const KEYS: [&str; 2] = ["layers", "tilewidth"];
    match serde_json::from_str::<HashMap<String, IgnoredAny>>(text) {
        Ok(keys) => KEYS.iter().all(|key| keys.contains_key(*key)),
        Err(_) => ["\"tilelayer\"", "\"objectgroup\"", "\"tilesets\""].iter().any(|word| text.contains(word)),
    }
}

fn is_xml_map(text: &str) -> bool {
    let mut reader = quick_xml::Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => return root.name().as_ref().eq_ignore_ascii_case(b"map"),
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}
