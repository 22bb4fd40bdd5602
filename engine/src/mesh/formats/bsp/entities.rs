//! A level's entities: blocks of quoted keys and values.

use std::collections::BTreeMap;

use crate::base::{Result, vec3};
use crate::io::Reader;
use crate::mesh::Marker;

pub(super) fn read(mut text: Reader<'_>) -> Result<Vec<Marker>> {
    let mut markers = Vec::new();
    while let Some((start, sign)) = next_sign(&mut text) {
        if sign != b'{' {
            return Err(start.error("an entity should start here, with {"));
        }
        let mut properties = BTreeMap::new();
        loop {
            let key = match next_sign(&mut text) {
                Some((_, b'}')) => break,
                Some((_, b'"')) => rest_of_string(&mut text)?,
                Some((start, _)) => return Err(start.error("a key in quotes should follow, or }")),
                None => return Err(start.error("this entity is never closed")),
            };
            let Some((_, b'"')) = next_sign(&mut text) else {
                return Err(text.error(format!("the key {key:.40} has no value in quotes")));
            };
            properties.insert(key.to_lowercase(), rest_of_string(&mut text)?);
        }
        markers.push(marker(properties));
    }
    Ok(markers)
}

/// The next byte that is not blank, and where it is. A zero ends the text.
fn next_sign<'a>(text: &mut Reader<'a>) -> Option<(Reader<'a>, u8)> {
    let mut signs = std::iter::from_fn(|| Some((*text, text.u8().ok().filter(|&byte| byte != 0)?)));
    signs.find(|(_, byte)| !byte.is_ascii_whitespace())
}

fn rest_of_string(text: &mut Reader<'_>) -> Result<String> {
    let rest = { *text }.bytes(text.remaining())?;
    let length = memchr::memchr(b'"', rest).ok_or_else(|| text.error("this text has no closing quote"))?;
    text.take(length + 1)?.fixed_text(length)
}

/// A place or an angle that makes no sense stays among the properties: the game takes no offence at it either.
fn marker(mut properties: BTreeMap<String, String>) -> Marker {
    let class_name = properties.remove("classname").unwrap_or_default();
    let origin = properties.get("origin").and_then(|text| numbers(text));
    let [x, y, z] = origin.inspect(|_| _ = properties.remove("origin")).unwrap_or_default();
    // The angles -1 and -2 stand for up and down.
    let angle =
        properties.get("angle").and_then(|text| numbers(text)).filter(|&[angle]| angle != -1.0 && angle != -2.0);
    angle.inspect(|_| _ = properties.remove("angle"));
    let yaw = angle.or_else(|| numbers(properties.get("angles")?).map(|[_pitch, yaw, _roll]| [yaw]));
    // Quake's angles run from its X towards its Y, which is the engine's Z.
    let heading = (90.0 - yaw.map_or(0.0, |[yaw]| yaw)).rem_euclid(360.0);
    Marker { class_name, position: vec3(x, z, y), heading, properties }
}

fn numbers<const COUNT: usize>(text: &str) -> Option<[f32; COUNT]> {
    let numbers =
        text.split_whitespace().take(COUNT + 1).map(|word| word.parse().ok().filter(|it: &f32| it.is_finite()));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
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
