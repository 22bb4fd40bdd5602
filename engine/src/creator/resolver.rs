//! From a document's JSON to values.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use serde_json::Value as JsonValue;

use super::document::{Document, class_of, uuid_in};
use super::{Asset, Properties, Uuid, Value};
use crate::base::{Color, Handle, Result, vec3};
use crate::io::{Json, Limits};
use crate::scene::SceneNode;

/// The editor's book-keeping, the tree's own links, and materials.
const SKIPPED: [&str; 8] =
    ["__type__", "_objFlags", "_id", "_parent", "_children", "_components", "_prefab", "_materials"];

pub(super) struct Resolver<'a> {
    document: &'a Document,
    load: &'a dyn Fn(Uuid) -> Option<Handle<Asset>>,
    limits: Limits,
    /// By address: the nodes and the components, and the objects that have been reached by `__id__`. One that is being
    /// resolved is `Null` meanwhile, which cuts cycles.
    known: HashMap<*const JsonValue, Value>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(document: &'a Document, load: &'a dyn Fn(Uuid) -> Option<Handle<Asset>>, limits: Limits) -> Self {
        Self { document, load, limits, known: HashMap::new() }
    }

    /// Says that references to `json` lead to `node`.
    pub(super) fn bind(&mut self, json: Json<'a>, node: Option<&SceneNode>) {
        self.known.insert(json.value(), node.map_or(Value::Null, |node| Value::Node(node.downgrade())));
    }

    pub(super) fn properties(&mut self, object: Json<'a>) -> Result<Properties> {
        self.fields(object, 0)
    }

    pub(super) fn value(&mut self, json: Json<'a>) -> Result<Value> {
        self.nested(json, 0)
    }

    fn fields(&mut self, object: Json<'a>, depth: usize) -> Result<Properties> {
        let mut fields = BTreeMap::new();
        // A component's `node` is its own, but that of an object inside it is a property like any other.
        let is_kept = |key: &str| !SKIPPED.contains(&key) && (key != "node" || depth > 0);
        for (key, json) in object.entries()?.filter(|(key, _)| is_kept(key)) {
            let (name, value) =
                (key.strip_prefix("_N$").unwrap_or(key).trim_start_matches('_'), self.nested(json, depth + 1)?);
            if !matches!(value, Value::Null) {
                fields.insert(name.into(), value);
            }
        }
        Ok(Properties(Rc::new(fields)))
    }

    fn nested(&mut self, json: Json<'a>, depth: usize) -> Result<Value> {
        self.limits.check_nesting(depth).map_err(|error| json.locate(error))?;
        Ok(match json.value() {
            JsonValue::Null => Value::Null,
            JsonValue::Bool(flag) => Value::Flag(*flag),
            JsonValue::Number(number) => Value::Number(number.as_f64().unwrap_or_default()),
            JsonValue::String(text) => Value::Text(text.as_str().into()),
            JsonValue::Array(_) => Value::List(json.list(|item| self.nested(item, depth + 1))?.into()),
            JsonValue::Object(fields) if fields.contains_key("__uuid__") => {
                uuid_in(json).and_then(self.load).map_or(Value::Null, Value::Asset)
            }
            JsonValue::Object(fields) if fields.contains_key("__id__") => {
                let target = self.document.follow(json)?;
                if let Some(known) = self.known.get(&std::ptr::from_ref(target.value())) {
                    return Ok(known.clone());
                }
                self.known.insert(target.value(), Value::Null);
                let value = self.object(target, depth)?;
                self.known.insert(target.value(), value.clone());
                value
            }
            JsonValue::Object(_) => self.object(json, depth)?,
        })
    }

    fn object(&mut self, json: Json<'a>, depth: usize) -> Result<Value> {
        let number = |key| json.get(key).float();
        Ok(match class_of(json) {
            "cc.Vec2" | "cc.Vec3" => Value::Vector(vec3(number("x")?, number("y")?, number("z")?)),
            "cc.Size" => Value::Vector(vec3(number("width")?, number("height")?, 0.0)),
            "cc.Color" => {
                let [r, g, b, a] =
                    [number("r")?, number("g")?, number("b")?, json.get("a").float_or(255.0)?].map(|level| level as u8);
                Value::Color(Color::rgba8(r, g, b, a))
            }
            "TypedArray" => self.nested(json.get("array"), depth + 1)?,
            _ => Value::Object(self.fields(json, depth)?),
        })
    }
}
