//! An asset's document: its serialized JSON, in the form that libraries and builds share.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::Uuid;
use super::lenient::Lenient;
use super::warnings::Warnings;
use crate::base::Result;
use crate::io::{Json, parse_json};

/// The image formats, by the index that is the first field of a texture's `content`.
pub(super) const IMAGE_EXTENSIONS: [&str; 5] = ["png", "jpg", "jpeg", "bmp", "webp"];

/// One serialized object, or an array of objects that refer to each other by `__id__`. The first object is the asset.
pub(super) struct Document(pub(super) Value);

/// What a document refers to outside itself.
#[derive(Default)]
pub(super) struct References {
    pub(super) assets: BTreeSet<Uuid>,
    /// The subset of `assets` that is used as materials. Materials are never drawn with, so a missing one is no
    /// problem.
    pub(super) materials: BTreeSet<Uuid>,
    pub(super) scripts: BTreeSet<Uuid>,
}

/// A node of a scene or a prefab.
pub(super) struct SerializedNode<'a> {
    pub(super) json: Json<'a>,
    /// The parent's index in the list that `Document::nodes` returns.
    pub(super) parent: Option<usize>,
    pub(super) components: Vec<Json<'a>>,
}

impl Document {
    pub(super) fn parse(text: &str) -> Result<Self> {
        parse_json(text).map(Self)
    }

    /// The object that is the asset itself.
    pub(super) fn asset(&self) -> Json<'_> {
        let root = Json::new(&self.0);
        root.item(0).unwrap_or(root)
    }

    pub(super) fn class(&self) -> &str {
        class_of(self.asset())
    }

    /// The object that `json` refers to by `__id__`, or `json` itself if it is no such reference.
    pub(super) fn resolve_id<'a>(&'a self, json: Json<'a>) -> Result<Json<'a>> {
        let Some(id) = json.get("__id__").present() else { return Ok(json) };
        let count = self.0.as_array().map_or(1, Vec::len);
        let item = id.value().as_u64().and_then(|index| Json::new(&self.0).item(index.try_into().ok()?));
        let fault = if id.value().is_i64() { "is out of range" } else { "is no plain index" };
        item.ok_or_else(|| json.error(format!("__id__ {} {fault}: there are {count} objects", id.value())))
    }

    /// An estimate of the memory that one instantiation's property values take.
    pub(super) fn approximate_bytes(&self) -> u64 {
        let mut pending = vec![&self.0];
        let mut bytes = 0;
        while let Some(value) = pending.pop() {
            bytes += size_of::<super::Value>();
            match value {
                Value::String(text) => bytes += text.len(),
                Value::Array(items) => pending.extend(items),
                Value::Object(entries) => {
                    bytes += entries.keys().map(String::len).sum::<usize>();
                    pending.extend(entries.values());
                }
                _ => {}
            }
        }
        bytes as u64
    }

    /// Fails if any `__id__` is out of range.
    pub(super) fn check_ids(&self) -> Result<()> {
        // A JSON asset is the user's data, even if it looks like references.
        if self.class() == "cc.JsonAsset" {
            return Ok(());
        }
        let mut pending = vec![Json::new(&self.0)];
        while let Some(json) = pending.pop() {
            match json.value() {
                Value::Array(_) => pending.extend(json.items()?),
                Value::Object(_) => {
                    self.resolve_id(json)?;
                    pending.extend(json.entries()?.map(|(_, field)| field));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The root node of a scene or a prefab and all its descendants, depth first.
    pub(super) fn nodes(&self, warnings: &Warnings) -> Result<Vec<SerializedNode<'_>>> {
        let root = self.asset().any_of(&["scene", "data"]);
        let mut pending = vec![(root.present().ok_or_else(|| root.error("there is no root node"))?, None)];
        let mut nodes = Vec::new();
        let mut seen = HashSet::new();
        while let Some((link, parent)) = pending.pop() {
            let json = self.resolve_id(link)?;
            if !seen.insert(std::ptr::from_ref(json.value())) {
                return Err(link.error("this node is already in the tree"));
            }
            if !json.value().is_object() {
                return Err(link.error("this is not a node"));
            }
            let first_child = pending.len();
            let children = self.listed_objects(json, "_children", warnings)?;
            pending.extend(children.into_iter().map(|child| (child, Some(nodes.len()))));
            pending[first_child..].reverse();
            let components = self.listed_objects(json, "_components", warnings)?;
            nodes.push(SerializedNode { json, parent, components });
        }
        Ok(nodes)
    }

    /// The objects that a node lists under `key`. The editor leaves `null` for one that it has lost.
    fn listed_objects<'a>(&'a self, node: Json<'a>, key: &'static str, warnings: &Warnings) -> Result<Vec<Json<'a>>> {
        let mut objects = Vec::new();
        for (index, item) in Lenient::new(node, warnings).get(key).items().enumerate() {
            let Some(link) = node.get(key).item(index).and_then(Json::present) else { continue };
            match self.resolve_id(link)? {
                object if object.value().is_object() => objects.push(object),
                _ => item.warn_expected("an object"),
            }
        }
        Ok(objects)
    }

    pub(super) fn references(&self) -> References {
        let mut references = References::of(&self.0);
        references.assets.extend(referenced_uuid(self.asset().get("content").get("texture")));
        references
    }

    /// What follows the uuid in the name of the asset's native file: an extension, or a slash and a file name. `None`
    /// if the asset has no native file, or names one that could lead out of its folder.
    pub(super) fn native_suffix(&self) -> Option<String> {
        if self.class() == "cc.Texture2D" {
            let index = self.asset().get("content").value().as_str()?.split(',').next()?.parse::<usize>().ok()?;
            return Some(format!(".{}", IMAGE_EXTENSIONS.get(index)?));
        }
        let name = self.asset().get("_native").value().as_str().filter(|name| !name.is_empty())?;
        if name.contains(['/', '\\', ':']) || name.ends_with('.') {
            return None;
        }
        Some(if name.starts_with('.') { name.to_owned() } else { format!("/{name}") })
    }
}

/// The OpenGL constants by which a texture's `content` gives its filters and wrap modes.
pub(super) const GL_NEAREST: u32 = 9728;
pub(super) const GL_LINEAR: u32 = 9729;
pub(super) const GL_REPEAT: u32 = 10497;
pub(super) const GL_CLAMP_TO_EDGE: u32 = 33071;

/// The settings that the engine follows from a texture's `content`. That is a comma-separated list: format, min filter,
/// mag filter, wrap s, wrap t and premultiply alpha. All but the format may be left out.
pub(super) struct TextureSettings {
    pub(super) is_pixel_art: bool,
    pub(super) premultiply_alpha: bool,
}

impl TextureSettings {
    pub(super) fn of(texture: &Document) -> Self {
        const MAG_FILTER: usize = 2;
        const PREMULTIPLY_ALPHA: usize = 5;
        let content = texture.asset().get("content").value().as_str().unwrap_or_default();
        let field_is = |index: usize, value: u32| content.split(',').nth(index) == Some(&value.to_string());
        Self { is_pixel_art: field_is(MAG_FILTER, GL_NEAREST), premultiply_alpha: field_is(PREMULTIPLY_ALPHA, 1) }
    }
}

impl References {
    pub(super) fn of(value: &Value) -> Self {
        let mut references = Self::default();
        let mut pending = vec![(value, false)];
        while let Some((value, is_material)) = pending.pop() {
            if let Value::Array(items) = value {
                pending.extend(items.iter().map(|item| (item, is_material)));
            }
            let Value::Object(fields) = value else { continue };
            for (key, field) in fields {
                match (key.as_str(), field) {
                    ("__uuid__", Value::String(text)) => {
                        let Some(uuid) = Uuid::parse(text) else { continue };
                        references.assets.insert(uuid);
                        if is_material {
                            references.materials.insert(uuid);
                        }
                    }
                    ("__type__", Value::String(class)) => references.scripts.extend(script_uuid_of(class)),
                    // The payload of a skeleton or a JSON asset is the user's data, even if it looks like references.
                    ("_skeletonJson" | "json", _) if value.get("_name").is_some() && value.get("node").is_none() => {}
                    // "aterial" matches both `_materials` and names such as `sharedMaterial`.
                    _ => pending.push((field, key.contains("aterial") || key == "_effectAsset")),
                }
            }
        }
        references
    }
}

pub(super) fn class_of(json: Json<'_>) -> &str {
    json.get("__type__").value().as_str().unwrap_or_default()
}

/// The uuid of the script that defines `class`. The class of a script's component is the script's compressed uuid.
pub(super) fn script_uuid_of(class: &str) -> Option<Uuid> {
    // A short id, of 8 or 9 digits, belongs to a pack or an atlas page and never to a script.
    if class.len() > 9 { Uuid::parse(class) } else { None }
}

/// The uuid in a string, or in a `{ "__uuid__": .. }` reference.
pub(super) fn referenced_uuid(json: Json<'_>) -> Option<Uuid> {
    Uuid::parse(json.get("__uuid__").present().unwrap_or(json).value().as_str()?)
}

/// The names of the nodes from the root down to `nodes[index]`, joined by `/`.
pub(super) fn node_path(nodes: &[SerializedNode<'_>], index: usize) -> String {
    let ancestors = std::iter::successors(Some(&nodes[index]), |node| Some(&nodes[node.parent?]));
    let named = ancestors.filter(|node| class_of(node.json) != "cc.Scene");
    let mut names: Vec<_> = named.map(|node| node.json.get("_name").value().as_str().unwrap_or("New Node")).collect();
    names.reverse();
    names.join("/")
}
