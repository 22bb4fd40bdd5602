//! An asset's JSON, in the form that libraries and builds share.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::Uuid;
use crate::base::Result;
use crate::io::{Json, parse_json};

/// The file extensions that a texture's `content` starts with the index of.
pub(super) const PICTURE_EXTENSIONS: [&str; 5] = ["png", "jpg", "jpeg", "bmp", "webp"];

/// One object, or a list of objects that refer to each other by index, of which the first is the asset.
pub(super) struct Document(pub(super) Value);

/// What a document refers to outside itself.
#[derive(Default)]
pub(super) struct References {
    pub(super) assets: BTreeSet<Uuid>,
    /// Those of the assets that serve as materials, which are never drawn with and so never missed.
    pub(super) materials: BTreeSet<Uuid>,
    pub(super) scripts: BTreeSet<Uuid>,
}

/// A node of a scene or a prefab.
pub(super) struct SavedNode<'a> {
    pub(super) json: Json<'a>,
    /// Its parent's index in the same list.
    pub(super) parent: Option<usize>,
    pub(super) components: Vec<Json<'a>>,
}

impl Document {
    pub(super) fn parse(text: &str) -> Result<Self> {
        parse_json(text).map(Self)
    }

    pub(super) fn asset(&self) -> Json<'_> {
        let root = Json::new(&self.0);
        root.item(0).unwrap_or(root)
    }

    pub(super) fn class(&self) -> &str {
        class_of(self.asset())
    }

    /// The object that `json` stands for, which is itself unless it is an `__id__`.
    pub(super) fn follow<'a>(&'a self, json: Json<'a>) -> Result<Json<'a>> {
        let Some(id) = json.get("__id__").present() else { return Ok(json) };
        let count = self.0.as_array().map_or(1, Vec::len);
        let item = id.value().as_u64().and_then(|index| Json::new(&self.0).item(index.try_into().ok()?));
        let fault = if id.value().is_i64() { "is out of range" } else { "is no plain index" };
        item.ok_or_else(|| json.error(format!("__id__ {} {fault}: there are {count} objects", id.value())))
    }

    /// About as many bytes as one copy of its values takes.
    pub(super) fn weight(&self) -> u64 {
        let (mut pending, mut bytes) = (vec![&self.0], 0);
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

    pub(super) fn check_ids(&self) -> Result<()> {
        // A JSON file is the user's data, whatever it looks like.
        let mut pending = Vec::from_iter((self.class() != "cc.JsonAsset").then(|| Json::new(&self.0)));
        while let Some(json) = pending.pop() {
            match json.value() {
                Value::Array(_) => pending.extend(json.items()?),
                Value::Object(_) => pending.extend(self.follow(json).and(json.entries())?.map(|entry| entry.1)),
                _ => {}
            }
        }
        Ok(())
    }

    /// The root and all below it, parents first.
    pub(super) fn nodes(&self) -> Result<Vec<SavedNode<'_>>> {
        let root = self.asset().any_of(&["scene", "data"]);
        let mut pending = vec![(root.present().ok_or_else(|| root.error("there is no root node"))?, None)];
        let (mut nodes, mut seen) = (Vec::new(), HashSet::new());
        while let Some((link, parent)) = pending.pop() {
            let json = self.follow(link)?;
            if !seen.insert(std::ptr::from_ref(json.value())) {
                return Err(link.error("this node is already in the tree"));
            }
            if !json.value().is_object() {
                return Err(link.error("this is not a node"));
            }
            let listed = |key| json.get(key).items().map(|items| items.filter_map(Json::present));
            let first_child = pending.len();
            pending.extend(listed("_children")?.map(|child| (child, Some(nodes.len()))));
            pending[first_child..].reverse();
            let components = listed("_components")?.map(|component| self.follow(component)).collect::<Result<_>>()?;
            nodes.push(SavedNode { json, parent, components });
        }
        Ok(nodes)
    }

    pub(super) fn references(&self) -> References {
        let mut references = References::of(&self.0);
        references.assets.extend(uuid_in(self.asset().get("content").get("texture")));
        references
    }

    /// What follows the uuid in the name of its native file: an extension, or a slash and a whole name.
    pub(super) fn native_suffix(&self) -> Option<String> {
        if self.class() == "cc.Texture2D" {
            let index = self.asset().get("content").value().as_str()?.split(',').next()?.parse::<usize>().ok()?;
            return Some(format!(".{}", PICTURE_EXTENSIONS.get(index)?));
        }
        let name = self.asset().get("_native").value().as_str().filter(|name| !name.is_empty())?;
        let is_plain = !name.contains(['/', '\\', ':']) && !name.ends_with('.');
        is_plain.then(|| if name.starts_with('.') { name.to_owned() } else { format!("/{name}") })
    }
}

impl References {
    pub(super) fn of(value: &Value) -> Self {
        let (mut references, mut pending) = (Self::default(), vec![(value, false)]);
        while let Some((value, is_material)) = pending.pop() {
            pending.extend(value.as_array().into_iter().flatten().map(|item| (item, is_material)));
            for (key, field) in value.as_object().into_iter().flatten() {
                match (key.as_str(), field) {
                    ("__uuid__", Value::String(text)) => {
                        references.assets.extend(Uuid::parse(text));
                        references.materials.extend(Uuid::parse(text).filter(|_| is_material));
                    }
                    ("__type__", Value::String(class)) => references.scripts.extend(script_of(class)),
                    // These are users' data, whatever they look like.
                    ("_skeletonJson" | "json", _) if value.get("_name").is_some() && value.get("node").is_none() => {}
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

/// The script whose components have this class.
pub(super) fn script_of(class: &str) -> Option<Uuid> {
    Uuid::parse(class).filter(|_| class.len() > 9)
}

/// From a bare uuid or a reference.
pub(super) fn uuid_in(json: Json<'_>) -> Option<Uuid> {
    Uuid::parse(json.get("__uuid__").present().unwrap_or(json).value().as_str()?)
}

/// The names from the root down to a node, with `/` between.
pub(super) fn node_path(nodes: &[SavedNode<'_>], index: usize) -> String {
    let lineage = std::iter::successors(Some(&nodes[index]), |node| Some(&nodes[node.parent?]));
    let named = lineage.filter(|node| class_of(node.json) != "cc.Scene");
    let mut names: Vec<_> = named.map(|node| node.json.get("_name").value().as_str().unwrap_or("New Node")).collect();
    names.reverse();
    names.join("/")
}
