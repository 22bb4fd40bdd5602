//! Creator 2.4's compact documents, spelled out as the earlier ones are.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use crate::base::Result;
use crate::io::Json;

/// Where the first section starts, after the version and the four shared tables.
const FIRST_SECTION: usize = 5;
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
    at(Json::new(file), FIRST_SECTION)?.list(|section| Section::expand(Json::new(file), section, 0))
}

struct Section<'a> {
    uuids: Json<'a>,
    strings: Json<'a>,
    classes: Json<'a>,
    masks: Json<'a>,
    /// Triples of owner, key and instance.
    refs: Json<'a>,
    targets: Json<'a>,
    /// It changes places with the first instance.
    root: usize,
    /// The refs and the assets that their owners have asked for. The others' owners are given by index.
    claimed: [HashSet<usize>; 2],
}

impl<'a> Section<'a> {
    fn expand(file: Json<'a>, parts: Json<'a>, first: usize) -> Result<Value> {
        let [uuids, strings, classes, masks] = [1, 2, 3, 4].map(|index| at(file, index));
        let [instances, types, refs, owners, keys, targets] = [0, 1, 2, 3, 4, 5].map(|index| at(parts, first + index));
        let (mut instances, types) = (table(instances?), table(types?));
        let root = instances.pop_if(|last| last.value().is_number()).map_or(Ok(0), |root| root.integer_or(0))?;
        let mut section = Self {
            uuids: uuids?,
            strings: strings?,
            classes: classes?,
            masks: masks?,
            refs: refs?,
            targets: targets?,
            root: root.max(!root) as usize,
            claimed: Default::default(),
        };
        let objects = instances.len().checked_sub(types.len()).filter(|_| section.root < instances.len());
        let objects = objects.ok_or_else(|| parts.error("this has too few instances"))?;
        let items = instances.iter().enumerate().map(|(index, &instance)| match index.checked_sub(objects) {
            None => section.object(instance),
            Some(index) if types[index].integer_or(0)? < 0 => section.value(!types[index].integer_or(0)?, instance),
            Some(index) => section.custom(types[index], instance),
        });
        let mut items = items.collect::<Result<Vec<_>>>()?;
        for (index, triple) in table(section.refs).chunks_exact(3).enumerate() {
            if !section.claimed[0].contains(&index) {
                section.assign(&mut items, (triple[0], triple[1]), section.link(triple[2])?)?;
            }
        }
        for (index, place) in table(owners?).into_iter().zip(table(keys?)).enumerate() {
            if !section.claimed[1].contains(&index) {
                section.assign(&mut items, place, section.asset(index)?)?;
            }
        }
        items.swap(0, section.root);
        Ok(items.into())
    }

    fn assign(&self, items: &mut [Value], (owner, key): (Json<'a>, Json<'a>), value: Value) -> Result<()> {
        let number = key.value().as_i64();
        let name =
            number.filter(|&it| it >= 0).map_or(Ok(key), |index| at(self.strings, index as usize))?.value().as_str();
        let place = match (items.get_mut(owner.count()?), name) {
            (Some(Value::Object(frame)), Some("_textureSetter")) => {
                let content = frame.get_mut("content").and_then(Value::as_object_mut);
                content.map(|content| content.entry("texture").or_insert(Value::Null))
            }
            (Some(Value::Object(fields)), Some(name)) => Some(fields.entry(name).or_insert(Value::Null)),
            (Some(list), None) => number.and_then(|index| list.get_mut(!index as usize)),
            _ => None,
        };
        place.map(|place| *place = value).ok_or_else(|| owner.error("this instance has no place for a reference"))
    }

    fn object(&mut self, data: Json<'a>) -> Result<Value> {
        let mask = at(self.masks, at(data, 0)?.count()?)?;
        let (class, plain_until) =
            (at(self.classes, at(mask, 0)?.count()?)?, table(mask).last().map_or(Ok(0), |it| it.count())?);
        let mut fields = Map::from_iter([("__type__".to_owned(), at(class, 0)?.value().clone())]);
        for (index, value) in data.items()?.enumerate().skip(1) {
            let property = at(mask, index)?.count()?;
            let kind = || at(class, property.wrapping_add_signed(at(class, 2)?.integer_or(0)? as isize))?.integer_or(0);
            let value = self.value(if index < plain_until { 0 } else { kind()? }, value)?;
            fields.insert(at(at(class, 1)?, property)?.text()?.to_owned(), value);
        }
        Ok(fields.into())
    }

    fn custom(&self, class: Json<'a>, content: Json<'a>) -> Result<Value> {
        let class = at(self.classes, class.count()?)?;
        Ok(json!({ "__type__": class.item(0).unwrap_or(class).value(), "content": content.value() }))
    }

    /// The parser has limited the depth.
    fn value(&mut self, kind: i32, data: Json<'a>) -> Result<Value> {
        let mut list_of = |kind| data.list(|item| self.value(kind, item)).map(Value::Array);
        match kind {
            0 => Ok(data.value().clone()),
            1 if data.integer_or(0)? >= 0 => self.link(data),
            1 => {
                let index = !data.integer_or(0)? as usize;
                self.claimed[0].insert(index);
                self.link(at(self.refs, index * 3 + 2)?)
            }
            2 => list_of(1),
            3 => list_of(6),
            4 => self.object(data),
            5 | 8 => value_type(data),
            6 => {
                self.claimed[1].insert(data.count()?);
                self.asset(data.count()?)
            }
            7 => Ok(json!({ "__type__": "TypedArray", "array": data.value() })),
            9 => list_of(4),
            10 => self.custom(at(data, 0)?, at(data, 1)?),
            11 => {
                let mut fields = at(data, 0)?.value().as_object().cloned().unwrap_or_default();
                for triple in table(data)[1..].chunks_exact(3) {
                    fields.insert(triple[0].text()?.to_owned(), self.value(triple[1].integer_or(0)?, triple[2])?);
                }
                Ok(fields.into())
            }
            12 => {
                let items = at(data, 0)?.items()?.enumerate();
                items.map(|(index, item)| self.value(at(data, index + 1)?.integer_or(0)?, item)).collect()
            }
            _ => Err(data.error(format!("{kind} is no kind of value"))),
        }
    }

    fn link(&self, instance: Json<'a>) -> Result<Value> {
        let index = instance.count()?;
        Ok(json!({ "__id__": if index == self.root { 0 } else if index == 0 { self.root } else { index } }))
    }

    fn asset(&self, index: usize) -> Result<Value> {
        let target = at(self.targets, index)?;
        let uuid = if target.value().is_string() { target } else { at(self.uuids, target.count()?)? };
        Ok(json!({ "__uuid__": uuid.value() }))
    }
}

fn value_type(data: Json<'_>) -> Result<Value> {
    let (class, names) =
        VALUE_TYPES.get(at(data, 0)?.count()?).ok_or_else(|| data.error("this is no type of value"))?;
    let numbers: Vec<Value> = if *class == "cc.Color" {
        (at(data, 1)?.value().as_i64().unwrap_or_default() as u32).to_le_bytes().map(Value::from).into()
    } else {
        data.items()?.skip(1).map(|number| number.value().clone()).collect()
    };
    let fields = names.iter().copied().zip(numbers).chain([("__type__", Value::from(*class))]);
    Ok(Value::from_iter(fields))
}

fn at(list: Json<'_>, index: usize) -> Result<Json<'_>> {
    list.item(index).ok_or_else(|| list.error(format!("this has no item {index}")))
}

/// An empty one may be written as 0.
fn table(json: Json<'_>) -> Vec<Json<'_>> {
    (0..).map_while(|index| json.item(index)).collect()
}
