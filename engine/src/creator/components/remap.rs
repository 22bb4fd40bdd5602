//! Pointing the node references in Creator properties into a duplicate.
//!
//! Lists and objects may be shared and nested to any depth. So the walk uses a stack of its own, and rebuilds each
//! shared list or object once.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::creator::{Properties, Value};
use crate::scene::{CloneMap, Remap};

/// The address of a list or an object, which identifies it among those that share it.
type Address = *const ();

impl Remap for Properties {
    fn remap(&mut self, map: &CloneMap) {
        if let Value::Object(properties) = remapped(&Value::Object(self.clone()), map) {
            *self = properties;
        }
    }
}

impl Remap for Value {
    fn remap(&mut self, map: &CloneMap) {
        *self = remapped(self, map);
    }
}

fn remapped(root: &Value, map: &CloneMap) -> Value {
    let mut rebuilt = FxHashMap::default();
    let mut stack = vec![root];
    while let Some(&value) = stack.last() {
        let Some(address) = address_of(value).filter(|address| !rebuilt.contains_key(address)) else {
            stack.pop();
            continue;
        };
        let height = stack.len();
        let is_pending = |child: &&Value| address_of(child).is_some_and(|address| !rebuilt.contains_key(&address));
        match value {
            Value::List(items) => stack.extend(items.iter().filter(is_pending)),
            Value::Object(properties) => stack.extend(properties.0.values().filter(is_pending)),
            _ => {}
        }
        if stack.len() == height {
            let copy = with_children_replaced(value, |child| replacement(child, &rebuilt, map));
            rebuilt.insert(address, copy);
        }
    }
    replacement(root, &rebuilt, map)
}

/// `None` for a value that holds no other values.
fn address_of(value: &Value) -> Option<Address> {
    match value {
        Value::List(items) => Some(Rc::as_ptr(items).cast()),
        Value::Object(properties) => Some(Rc::as_ptr(&properties.0).cast()),
        _ => None,
    }
}

/// The remapped form of `value`. A list or an object must be in `rebuilt` already.
fn replacement(value: &Value, rebuilt: &FxHashMap<Address, Value>, map: &CloneMap) -> Value {
    let mut copy = address_of(value).and_then(|address| rebuilt.get(&address)).unwrap_or(value).clone();
    if let Value::Node(node) = &mut copy {
        map.remap(node);
    }
    copy
}

fn with_children_replaced(value: &Value, replace: impl Fn(&Value) -> Value) -> Value {
    match value {
        Value::List(items) => Value::List(items.iter().map(replace).collect()),
        Value::Object(properties) => {
            let fields = properties.0.iter().map(|(name, child)| (name.clone(), replace(child)));
            Value::Object(Properties(Rc::new(fields.collect())))
        }
        _ => value.clone(),
    }
}
