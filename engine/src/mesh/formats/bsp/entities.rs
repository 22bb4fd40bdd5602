//! The entity lump: text in which each entity is a block in braces of quoted keys and values.

use std::collections::BTreeMap;

use crate::base::{Result, vec3};
use crate::io::Reader;
use crate::mesh::Marker;
use crate::mesh::formats::tokenizer::parse_decimal;

/// The next byte of the text that is not whitespace.
struct Symbol<'a> {
    start: Reader<'a>,
    byte: u8,
}

/// Parses the entity lump into one marker for each entity.
pub(super) fn read(mut text: Reader<'_>) -> Result<Vec<Marker>> {
    let mut markers = Vec::new();
    while let Some(Symbol { start, byte }) = next_symbol(&mut text) {
        if byte != b'{' {
            return Err(start.error("an entity should start here, with {"));
        }
        let mut properties = BTreeMap::new();
        loop {
            let key = match next_symbol(&mut text) {
                Some(Symbol { byte: b'}', .. }) => break,
                Some(Symbol { byte: b'"', .. }) => rest_of_string(&mut text)?,
                Some(Symbol { start, .. }) => return Err(start.error("a key in quotes should follow, or }")),
                None => return Err(start.error("this entity is never closed")),
            };
            let Some(Symbol { byte: b'"', .. }) = next_symbol(&mut text) else {
                return Err(text.error(format!("the key {key:.40} has no value in quotes")));
            };
            properties.insert(key.to_lowercase(), rest_of_string(&mut text)?);
        }
        markers.push(marker(properties));
    }
    Ok(markers)
}

/// Skips whitespace and consumes one byte. `None` at the end of the text, which a zero byte also marks.
fn next_symbol<'a>(text: &mut Reader<'a>) -> Option<Symbol<'a>> {
    loop {
        let start = *text;
        match text.u8().ok()? {
            0 => return None,
            byte if byte.is_ascii_whitespace() => {}
            byte => return Some(Symbol { start, byte }),
        }
    }
}

/// Reads a quoted string whose opening quote has been consumed.
fn rest_of_string(text: &mut Reader<'_>) -> Result<String> {
    let rest = { *text }.bytes(text.remaining())?;
    let length = memchr::memchr(b'"', rest).ok_or_else(|| text.error("this text has no closing quote"))?;
    text.take(length + 1)?.fixed_text(length)
}

/// Makes a marker of an entity's properties. An `origin` or an `angle` that cannot be used stays among the properties
/// and is no error, because the game tolerates it too.
fn marker(mut properties: BTreeMap<String, String>) -> Marker {
    /// Values of `angle` that mean straight up and straight down, and so give no heading.
    const VERTICAL_ANGLES: [f32; 2] = [-1.0, -2.0];

    let class_name = properties.remove("classname").unwrap_or_default();
    let mut position = vec3(0.0, 0.0, 0.0);
    if let Some([x, y, z]) = properties.get("origin").and_then(|text| parse_numbers(text)) {
        position = vec3(x, z, y);
        properties.remove("origin");
    }
    let yaw = if let Some([angle]) = properties.get("angle").and_then(|text| parse_numbers(text))
        && !VERTICAL_ANGLES.contains(&angle)
    {
        properties.remove("angle");
        angle
    } else if let Some([_pitch, yaw, _roll]) = properties.get("angles").and_then(|text| parse_numbers(text)) {
        yaw
    } else {
        0.0
    };
    // Quake's yaw runs from its X towards its Y, which is the engine's Z.
    let heading = (90.0 - yaw).rem_euclid(360.0);
    Marker { class_name, position, heading, properties }
}

/// Parses exactly `COUNT` finite numbers that whitespace separates.
fn parse_numbers<const COUNT: usize>(text: &str) -> Option<[f32; COUNT]> {
    let parsed = text
        .split_whitespace()
        .take(COUNT + 1)
        .map(|word| parse_decimal(word).filter(|number: &f32| number.is_finite()));
    parsed.collect::<Option<Vec<_>>>()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entities_become_markers_with_y_up() {
        let text = r#"{"classname" "start" "origin" "1 2 3" "Angle" "180" "team" "a {b}"}
            { "angles" "10 90 0" } { "angle" "-1" "origin" "here" }"#;
        let markers = read(Reader::new(format!("{text}\r\n\0junk").as_bytes())).unwrap();
        let expected = |name, position: [f32; 3], heading, properties: &[(&str, &str)]| Marker {
            properties: properties.iter().map(|&(key, value)| (key.into(), value.into())).collect(),
            ..Marker::new(name, position, heading)
        };
        let start = expected("start", [1.0, 3.0, 2.0], 270.0, &[("team", "a {b}")]);
        let along_z = expected("", [0.0; 3], 0.0, &[("angles", "10 90 0")]);
        let odd = expected("", [0.0; 3], 90.0, &[("angle", "-1"), ("origin", "here")]);
        assert_eq!(markers, [start, along_z, odd]);
    }
}
