//! Expanding the compact documents of Creator 2.4's builds into the form that earlier versions write.
//!
//! A file starts with a version and four shared tables: uuids, strings, classes and masks. One section follows for each
//! asset. A mask lists a class and the properties that an object stores, in order.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use crate::base::Result;
use crate::io::Json;

/// The index at which the first section starts, after the version and the four shared tables.
const FIRST_SECTION: usize = 5;

// The data types, which say how a property's value is stored.
const PLAIN: i32 = 0;
const INSTANCE_REF: i32 = 1;
const INSTANCE_REF_LIST: i32 = 2;
const ASSET_REF_LIST: i32 = 3;
const OBJECT: i32 = 4;
/// The two value types are stored alike, as an index into `VALUE_TYPES` and its numbers.
const VALUE_TYPE_A: i32 = 5;
const ASSET_REF: i32 = 6;
const TRS: i32 = 7;
const VALUE_TYPE_B: i32 = 8;
const OBJECT_LIST: i32 = 9;
const CUSTOM_OBJECT: i32 = 10;
const DICTIONARY: i32 = 11;
const MIXED_LIST: i32 = 12;

/// The classes that are stored as a list of numbers, with the names of those numbers.
const VALUE_TYPES: [(&str, &[&str]); 8] = [
    ("cc.Vec2", &["x", "y"]),
    ("cc.Vec3", &["x", "y", "z"]),
    ("cc.Vec4", &["x", "y", "z", "w"]),
    ("cc.Quat", &["x", "y", "z", "w"]),
    ("cc.Color", &["r", "g", "b", "a"]),
    ("cc.Size", &["width", "height"]),
    ("cc.Rect", &["x", "y", "width", "height"]),
    ("cc.Mat4", &[]),
];

pub(super) fn is_compact(file: &Value) -> bool {
    file.get(0).is_some_and(Value::is_number)
}

pub(super) fn expand_single(file: &Value) -> Result<Value> {
    Section::expand(Json::new(file), Json::new(file), FIRST_SECTION)
}

pub(super) fn expand_pack(file: &Value) -> Result<Vec<Value>> {
    item_at(Json::new(file), FIRST_SECTION)?.list(|section| Section::expand(Json::new(file), section, 0))
}

/// One asset's part of a file, with the file's shared tables.
struct Section<'a> {
    uuids: Json<'a>,
    strings: Json<'a>,
    classes: Json<'a>,
    masks: Json<'a>,
    /// References between instances, as triples of owner, key and target.
    refs: Json<'a>,
    /// For each reference to another asset, a uuid or an index into `uuids`.
    asset_uuids: Json<'a>,
    /// The index of the instance that is the asset. It is swapped with the first instance, where a document has it.
    root: usize,
    /// The `refs` that a property has pointed at. Each of the others names its owner by index.
    inlined_refs: HashSet<usize>,
    /// Likewise, for the references to other assets.
    inlined_assets: HashSet<usize>,
}

impl<'a> Section<'a> {
    /// Expands the section whose six tables start at the index `first` of `parts`.
    fn expand(file: Json<'a>, parts: Json<'a>, first: usize) -> Result<Value> {
        let [uuids, strings, classes, masks] = [1, 2, 3, 4].map(|index| item_at(file, index));
        let [instances, types, refs, owners, keys, asset_uuids] =
            [0, 1, 2, 3, 4, 5].map(|index| item_at(parts, first + index));
        let mut instances = table(instances?);
        let types = table(types?);
        // A number after the instances is the root's index, with its bits inverted if the asset has a native file.
        let root = instances.pop_if(|last| last.value().is_number()).map_or(Ok(0), |root| root.integer_or(0))?;
        let mut section = Self {
            uuids: uuids?,
            strings: strings?,
            classes: classes?,
            masks: masks?,
            refs: refs?,
            asset_uuids: asset_uuids?,
            root: root.max(!root) as usize,
            inlined_refs: HashSet::new(),
            inlined_assets: HashSet::new(),
        };
        if types.len() > instances.len() || section.root >= instances.len() {
            return Err(parts.error("this has too few instances"));
        }
        // Ordinary objects come first. Each later instance has an entry in `types`: an inverted data type, or a class.
        let object_count = instances.len() - types.len();
        let items = instances.iter().enumerate().map(|(index, &instance)| match index.checked_sub(object_count) {
            None => section.object(instance),
            Some(index) if types[index].integer_or(0)? < 0 => section.value(!types[index].integer_or(0)?, instance),
            Some(index) => section.custom_object(types[index], instance),
        });
        let mut items = items.collect::<Result<Vec<_>>>()?;
        for (index, &[owner, key, target]) in table(section.refs).as_chunks().0.iter().enumerate() {
            if !section.inlined_refs.contains(&index) {
                section.assign(&mut items, owner, key, section.instance_ref(target)?)?;
            }
        }
        for (index, (owner, key)) in table(owners?).into_iter().zip(table(keys?)).enumerate() {
            if !section.inlined_assets.contains(&index) {
                section.assign(&mut items, owner, key, section.asset_ref(index)?)?;
            }
        }
        items.swap(0, section.root);
        Ok(items.into())
    }

    /// Stores a reference in the instance `owner`. `key` is a name, an index into `strings`, or an inverted array
    /// index.
    fn assign(&self, items: &mut [Value], owner: Json<'a>, key: Json<'a>, value: Value) -> Result<()> {
        let number = key.value().as_i64();
        let name = match number {
            Some(index @ 0..) => item_at(self.strings, index as usize)?.value().as_str(),
            _ => key.value().as_str(),
        };
        let destination = match (items.get_mut(owner.count()?), name) {
            (Some(Value::Object(frame)), Some("_textureSetter")) => {
                let content = frame.get_mut("content").and_then(Value::as_object_mut);
                content.map(|content| content.entry("texture").or_insert(Value::Null))
            }
            (Some(Value::Object(fields)), Some(name)) => Some(fields.entry(name).or_insert(Value::Null)),
            (Some(list), None) => number.and_then(|index| list.get_mut(!index as usize)),
            _ => None,
        };
        *destination.ok_or_else(|| owner.error("this instance has no place for a reference"))? = value;
        Ok(())
    }

    /// Expands an object, which is the index of its mask followed by its properties' values.
    fn object(&mut self, data: Json<'a>) -> Result<Value> {
        let mask = item_at(self.masks, item_at(data, 0)?.count()?)?;
        let class = item_at(self.classes, item_at(mask, 0)?.count()?)?;
        // A mask ends with the index of the first value that is not plain JSON.
        let first_typed = table(mask).last().map_or(Ok(0), |last| last.count())?;
        let mut fields = Map::from_iter([("__type__".to_owned(), item_at(class, 0)?.value().clone())]);
        for (index, value) in data.items()?.enumerate().skip(1) {
            let property = item_at(mask, index)?.count()?;
            let data_type = if index < first_typed {
                PLAIN
            } else {
                // A class lists the data types from an offset on, which is its third item.
                let offset = item_at(class, 2)?.integer_or(0)? as isize;
                item_at(class, property.wrapping_add_signed(offset))?.integer_or(0)?
            };
            let value = self.value(data_type, value)?;
            fields.insert(item_at(item_at(class, 1)?, property)?.text()?.to_owned(), value);
        }
        Ok(fields.into())
    }

    /// Expands an object that serializes itself, such as a texture or a sprite frame.
    fn custom_object(&self, class: Json<'a>, content: Json<'a>) -> Result<Value> {
        let class = item_at(self.classes, class.count()?)?;
        Ok(json!({ "__type__": class.item(0).unwrap_or(class).value(), "content": content.value() }))
    }

    /// Expands a value. The recursion is bounded, because the JSON parser has limited the depth.
    fn value(&mut self, data_type: i32, data: Json<'a>) -> Result<Value> {
        let mut list_of = |data_type| data.list(|item| self.value(data_type, item)).map(Value::Array);
        match data_type {
            PLAIN => Ok(data.value().clone()),
            INSTANCE_REF if data.integer_or(0)? >= 0 => self.instance_ref(data),
            INSTANCE_REF => {
                let index = !data.integer_or(0)? as usize;
                self.inlined_refs.insert(index);
                self.instance_ref(item_at(self.refs, index * 3 + 2)?)
            }
            INSTANCE_REF_LIST => list_of(INSTANCE_REF),
            ASSET_REF_LIST => list_of(ASSET_REF),
            OBJECT => self.object(data),
            VALUE_TYPE_A | VALUE_TYPE_B => value_type(data),
            ASSET_REF => {
                self.inlined_assets.insert(data.count()?);
                self.asset_ref(data.count()?)
            }
            TRS => Ok(json!({ "__type__": "TypedArray", "array": data.value() })),
            OBJECT_LIST => list_of(OBJECT),
            CUSTOM_OBJECT => self.custom_object(item_at(data, 0)?, item_at(data, 1)?),
            DICTIONARY => {
                // The plain fields come first, and then triples of key, data type and value.
                let mut fields = item_at(data, 0)?.value().as_object().cloned().unwrap_or_default();
                for triple in table(data)[1..].chunks_exact(3) {
                    fields.insert(triple[0].text()?.to_owned(), self.value(triple[1].integer_or(0)?, triple[2])?);
                }
                Ok(fields.into())
            }
            MIXED_LIST => {
                // The items come first, and then the data type of each.
                let items = item_at(data, 0)?.items()?.enumerate();
                items.map(|(index, item)| self.value(item_at(data, index + 1)?.integer_or(0)?, item)).collect()
            }
            _ => Err(data.error(format!("{data_type} is no kind of value"))),
        }
    }

    /// An `__id__` reference, which allows for the root being swapped with the first instance.
    fn instance_ref(&self, instance: Json<'a>) -> Result<Value> {
        let index = instance.count()?;
        Ok(json!({ "__id__": if index == self.root { 0 } else if index == 0 { self.root } else { index } }))
    }

    fn asset_ref(&self, index: usize) -> Result<Value> {
        let target = item_at(self.asset_uuids, index)?;
        let uuid = if target.value().is_string() { target } else { item_at(self.uuids, target.count()?)? };
        Ok(json!({ "__uuid__": uuid.value() }))
    }
}

fn value_type(data: Json<'_>) -> Result<Value> {
    let (class, names) =
        VALUE_TYPES.get(item_at(data, 0)?.count()?).ok_or_else(|| data.error("this is no type of value"))?;
    let numbers: Vec<Value> = if *class == "cc.Color" {
        (item_at(data, 1)?.value().as_i64().unwrap_or_default() as u32).to_le_bytes().map(Value::from).into()
    } else {
        data.items()?.skip(1).map(|number| number.value().clone()).collect()
    };
    let fields = names.iter().copied().zip(numbers).chain([("__type__", Value::from(*class))]);
    Ok(Value::from_iter(fields))
}

fn item_at(list: Json<'_>, index: usize) -> Result<Json<'_>> {
    list.item(index).ok_or_else(|| list.error(format!("this has no item {index}")))
}

/// The items of an array. An empty table may be written as 0.
fn table(json: Json<'_>) -> Vec<Json<'_>> {
    (0..).map_while(|index| json.item(index)).collect()
}
