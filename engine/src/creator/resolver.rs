//! Deserializing a document's JSON into [`Value`]s, with its references resolved.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use serde_json::Value as JsonValue;

use super::document::{Document, class_of, referenced_uuid};
use super::lenient::Lenient;
use super::warnings::Warnings;
use super::{Asset, Properties, Uuid, Value};
use crate::base::{Color, Handle, Result, vec3};
use crate::io::{Json, Limits};
use crate::scene::SceneNode;

/// The keys that are not properties: the editor's bookkeeping, the links of the node tree, and materials.
const SKIPPED_KEYS: [&str; 8] =
    ["__type__", "_objFlags", "_id", "_parent", "_children", "_components", "_prefab", "_materials"];

pub(super) struct Resolver<'a> {
    document: &'a Document,
    load: &'a dyn Fn(Uuid) -> Option<Handle<Asset>>,
    limits: Limits,
    warnings: &'a Warnings,
    /// The value for each object that has been bound to a node or reached by `__id__`, keyed by its address. An object
    /// is `Null` here while it is being resolved, which breaks cycles.
    resolved: HashMap<*const JsonValue, Value>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(
        document: &'a Document,
        load: &'a dyn Fn(Uuid) -> Option<Handle<Asset>>,
        limits: Limits,
        warnings: &'a Warnings,
    ) -> Self {
        Self { document, load, limits, warnings, resolved: HashMap::new() }
    }

    /// Makes references to the object `json` resolve to `node`, or to `Null` for `None`.
    pub(super) fn bind_node(&mut self, json: Json<'a>, node: Option<&SceneNode>) {
        self.resolved.insert(json.value(), node.map_or(Value::Null, |node| Value::Node(node.downgrade())));
    }

    pub(super) fn properties(&mut self, object: Json<'a>) -> Result<Properties> {
        self.fields(object, 0)
    }

    pub(super) fn value(&mut self, json: Json<'a>) -> Result<Value> {
        self.resolve_value(json, 0)
    }

    fn fields(&mut self, object: Json<'a>, depth: usize) -> Result<Properties> {
        let mut fields = BTreeMap::new();
        // A component's `node` is just its owner. In a nested object, `node` is a property like any other.
        let is_kept = |key: &str| !SKIPPED_KEYS.contains(&key) && (key != "node" || depth > 0);
        for (key, json) in Lenient::new(object, self.warnings).entries().filter(|(key, _)| is_kept(key)) {
            // Creator prefixes the backing field of a property with `_N$` or `_`.
            let name = key.strip_prefix("_N$").unwrap_or(key).trim_start_matches('_');
            let value = self.resolve_value(json.json(), depth + 1)?;
            if !matches!(value, Value::Null) {
                fields.insert(name.into(), value);
            }
        }
        Ok(Properties(Rc::new(fields)))
    }

    fn resolve_value(&mut self, json: Json<'a>, depth: usize) -> Result<Value> {
        self.limits.check_nesting(depth).map_err(|error| json.locate(error))?;
        Ok(match json.value() {
            JsonValue::Null => Value::Null,
            JsonValue::Bool(flag) => Value::Flag(*flag),
            JsonValue::Number(number) => Value::Number(number.as_f64().unwrap_or_default()),
            JsonValue::String(text) => Value::Text(text.as_str().into()),
            JsonValue::Array(_) => Value::List(json.list(|item| self.resolve_value(item, depth + 1))?.into()),
            JsonValue::Object(fields) if fields.contains_key("__uuid__") => {
                referenced_uuid(json).and_then(self.load).map_or(Value::Null, Value::Asset)
            }
            JsonValue::Object(fields) if fields.contains_key("__id__") => {
                let target = self.document.resolve_id(json)?;
                if let Some(resolved) = self.resolved.get(&std::ptr::from_ref(target.value())) {
                    return Ok(resolved.clone());
                }
                self.resolved.insert(target.value(), Value::Null);
                let value = self.object(target, depth)?;
                self.resolved.insert(target.value(), value.clone());
                value
            }
            JsonValue::Object(_) => self.object(json, depth)?,
        })
    }

    fn object(&mut self, json: Json<'a>, depth: usize) -> Result<Value> {
        let saved = Lenient::new(json, self.warnings);
        let number = |key| saved.get(key).number();
        Ok(match class_of(json) {
            "cc.Vec2" | "cc.Vec3" => Value::Vector(vec3(number("x"), number("y"), number("z"))),
            "cc.Size" => Value::Vector(vec3(number("width"), number("height"), 0.0)),
            "cc.Color" => {
                let [r, g, b, a] =
                    [number("r"), number("g"), number("b"), saved.get("a").number_or(255.0)].map(|level| level as u8);
                Value::Color(Color::rgba8(r, g, b, a))
            }
            "TypedArray" => self.resolve_value(json.get("array"), depth + 1)?,
            _ => Value::Object(self.fields(json, depth)?),
        })
    }
}
