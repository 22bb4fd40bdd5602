//! Turns the `extras` of a model's node into user data.

use serde_json::Value;

use super::Attributes;
use crate::base::vec3;
use crate::nodes::ModelExtras;
use crate::scene::SceneNode;

/// The name of extras that are not an object, and so have no names of their own.
const UNNAMED: &str = "extras";

/// The user data that `node` has until other data is set. It is empty unless the node is from a model.
pub(super) fn user_data_from_extras(node: &SceneNode) -> Attributes {
    let mut user_data = Attributes::new();
    if node.has_component::<ModelExtras>() {
        _ = node.with_component(|ModelExtras(extras): &ModelExtras| match &**extras {
            Value::Object(members) => {
                for (name, value) in members {
                    append_value(&mut user_data, name, value);
                }
            }
            other => append_value(&mut user_data, UNNAMED, other),
        });
    }
    user_data
}

/// Three numbers become a vector. Any other list, and an object, become JSON text.
fn append_value(user_data: &mut Attributes, name: &str, value: &Value) {
    let vector = || {
        let [x, y, z] = value.as_array()?.as_slice() else { return None };
        Some(vec3(x.as_f64()? as f32, y.as_f64()? as f32, z.as_f64()? as f32))
    };
    if let Some(flag) = value.as_bool() {
        user_data.append(name, flag);
    } else if let Some(number) = value.as_i64().and_then(|number| i32::try_from(number).ok()) {
        user_data.append(name, number);
    } else if let Some(number) = value.as_u64() {
        user_data.append(name, number);
    } else if let Some(number) = value.as_f64() {
        user_data.append(name, number);
    } else if let Some(text) = value.as_str() {
        user_data.append(name, text);
    } else if let Some(vector) = vector() {
        user_data.append(name, vector);
    } else {
        user_data.append(name, value.to_string());
    }
}
