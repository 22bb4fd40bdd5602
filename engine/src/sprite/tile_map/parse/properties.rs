//! Parses custom properties. Classes and lists are parsed recursively, which the XML and JSON nesting limits keep safe.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::element::{MapElement, parse_flag, parse_integer, scalar_text};
use super::parser::{Parser, parse_color};
use crate::base::{Color, Result};
use crate::io::Json;
use crate::sprite::tile_map::properties::{MapProperties, Properties, PropertyValue};

/// A property's value, both with its type and as text.
struct ParsedValue {
    typed: PropertyValue,
    text: TextForm,
}

enum TextForm {
    Scalar(String),
    /// The members of a class or the items of a list, by their dotted names relative to the property.
    Nested(MapProperties),
}

impl Parser<'_> {
    pub(super) fn properties(&self, owner: MapElement<'_>) -> Result<Properties> {
        let list = match owner {
            MapElement::Xml(element) => {
                element.all("properties").flat_map(|list| list.all("property")).map(MapElement::Xml).collect()
            }
            MapElement::Json(json) if json.get("properties").value().is_object() => {
                return self.keyed_properties(json.get("properties"), json.get("propertytypes"));
            }
            MapElement::Json(_) => owner.list("property", "properties")?,
        };
        let mut properties = Properties::default();
        for property in list {
            self.add_property(&mut properties, property.string("name")?, self.property_value(property)?)?;
        }
        Ok(properties)
    }

    /// Parses properties from a JSON object whose keys are their names. Class members have this form, and before Tiled
    /// 1.2 all properties had. `types` maps the same names to type names, and may be absent.
    pub(super) fn keyed_properties<'j>(&self, values: Json<'j>, types: Json<'j>) -> Result<Properties> {
        let mut properties = Properties::default();
        for (name, value) in values.entries()? {
            let type_name = types.value().get(name).and_then(Value::as_str).unwrap_or_default();
            self.add_property(&mut properties, name.to_owned(), self.json_value(value, type_name)?)?;
        }
        Ok(properties)
    }

    fn add_property(&self, properties: &mut Properties, name: String, value: ParsedValue) -> Result<()> {
        match value.text {
            TextForm::Nested(members) if !members.is_empty() => {
                for (member, text) in members {
                    // Every member repeats the outer name, so a very long name is truncated.
                    let dotted_name = format!("{name:.256}.{member}");
                    self.context.count_unpacked(dotted_name.len() as u64)?;
                    properties.text.insert(dotted_name, text);
                }
            }
            TextForm::Nested(_) => {
                properties.text.insert(name.clone(), String::new());
            }
            TextForm::Scalar(text) => {
                properties.text.insert(name.clone(), text);
            }
        }
        properties.typed.insert(name, value.typed);
        Ok(())
    }

    /// The value of a property, or of an item of a list.
    fn property_value(&self, property: MapElement<'_>) -> Result<ParsedValue> {
        let type_name = property.keyword("type")?;
        match property {
            MapElement::Json(json) => self.json_value(json.get("value"), &type_name),
            MapElement::Xml(element) if type_name == "list" => {
                self.list_value(element.all("item").map(|item| self.property_value(MapElement::Xml(item))))
            }
            MapElement::Xml(element) if type_name == "class" || element.child("properties").is_some() => {
                Ok(class_value(self.properties(property)?))
            }
            MapElement::Xml(element) => {
                Ok(self.scalar_value(element.attribute("value").unwrap_or(&element.text), &type_name))
            }
        }
    }

    /// Parses a JSON value. If `type_name` is empty, the type is inferred from the value.
    fn json_value(&self, value: Json<'_>, type_name: &str) -> Result<ParsedValue> {
        let inferred_type = match value.value() {
            Value::Object(_) => return Ok(class_value(self.keyed_properties(value, Json::new(&Value::Null))?)),
            Value::Array(_) => {
                return self.list_value(value.items()?.map(|item| match item.get("value").present() {
                    Some(_) => self.property_value(MapElement::Json(item)),
                    None => self.json_value(item, ""),
                }));
            }
            Value::Bool(_) => "bool",
            Value::Number(number) if number.is_i64() => "int",
            Value::Number(_) => "float",
            Value::String(_) | Value::Null => "string",
        };
        let text = scalar_text(value)?.unwrap_or_default();
        Ok(self.scalar_value(&text, if type_name.is_empty() { inferred_type } else { type_name }))
    }

    fn list_value(&self, items: impl Iterator<Item = Result<ParsedValue>>) -> Result<ParsedValue> {
        let mut by_index = Properties::default();
        let mut values = Vec::new();
        for (index, item) in items.enumerate() {
            self.add_property(&mut by_index, index.to_string(), item?)?;
            values.extend(by_index.typed.pop_first().map(|(_, value)| value));
        }
        Ok(ParsedValue { typed: PropertyValue::List(values), text: TextForm::Nested(by_index.text) })
    }

    /// Parses `text` as a `type_name`. Text that is not valid for the type is kept as a string, with a warning.
    fn scalar_value(&self, text: &str, type_name: &str) -> ParsedValue {
        let word = if text.trim().is_empty() { "0" } else { text.trim() };
        let typed = match type_name {
            "int" => parse_integer(word).map(PropertyValue::Int),
            "float" => word.replace(',', ".").parse().ok().map(PropertyValue::Float),
            "bool" => parse_flag(word).map(PropertyValue::Bool),
            "object" => word.parse().ok().map(PropertyValue::Object),
            "color" if text.is_empty() => Some(PropertyValue::Color(Color::rgba8(0, 0, 0, 0))),
            "color" => parse_color(word).map(PropertyValue::Color),
            "file" if text.is_empty() => Some(PropertyValue::File(PathBuf::new())),
            "file" => Some(PropertyValue::File(self.file.path().parent().unwrap_or(Path::new("")).join(text))),
            _ => Some(PropertyValue::String(text.to_owned())),
        };
        let typed = typed.unwrap_or_else(|| {
            let message = || format!("the value \"{text:.40}\" of a property is no {type_name}, and is kept as text");
            self.context.warn("property type", message);
            PropertyValue::String(text.to_owned())
        });
        ParsedValue { typed, text: TextForm::Scalar(text.to_owned()) }
    }
}

fn class_value(members: Properties) -> ParsedValue {
    ParsedValue { typed: PropertyValue::Class(members.typed), text: TextForm::Nested(members.text) }
}
