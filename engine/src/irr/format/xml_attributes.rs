//! Reading and writing XML attributes, such as `name="Position"`, so that any text survives a round trip.
//!
//! XML cannot hold most control characters. A value that has some is written twice: without them, for other programs,
//! and exactly in a second XML attribute whose name ends in `.base64`.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use quick_xml::escape::unescape;
use quick_xml::events::BytesStart;

const BASE64_SUFFIX: &str = ".base64";

/// The value of the XML attribute `name`, matched in any letter case.
pub(super) fn xml_attribute(tag: &BytesStart<'_>, name: &str) -> Result<Option<String>, String> {
    let mut plain = None;
    let mut encoded = None;
    for attribute in tag.attributes().with_checks(false) {
        let attribute = match attribute {
            Ok(attribute) => attribute,
            Err(_) if plain.is_some() => break,
            Err(error) => return Err(error.to_string()),
        };
        let key = attribute.key.as_ref();
        if plain.is_none() && key.eq_ignore_ascii_case(name.as_bytes()) {
            // As in Irrlicht, and unlike in other XML, line breaks and tabs do not become spaces.
            let escaped = String::from_utf8_lossy(&attribute.value).replace("\r\n", "\n");
            let text = unescape(&escaped).map(Cow::into_owned);
            plain = Some(text.map_err(|error| format!("the {name} of an element is not valid XML: {error}"))?);
        } else if key.strip_suffix(BASE64_SUFFIX.as_bytes()) == Some(name.as_bytes()) {
            encoded = STANDARD.decode(&attribute.value).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        }
    }
    // If the two differ by more than control characters, the plain value has been edited by hand, and it wins.
    let is_current = |encoded: &String| plain.as_ref().is_some_and(|plain| plain.chars().eq(xml_characters(encoded)));
    Ok(encoded.filter(is_current).or(plain))
}

/// The XML attributes of `tag` other than the `known` ones, as XML text that starts with a space.
pub(super) fn unknown_xml_attributes(tag: &BytesStart<'_>, known: &[&str]) -> String {
    let mut xml = String::new();
    for attribute in tag.attributes().with_checks(false).map_while(Result::ok) {
        let key = String::from_utf8_lossy(attribute.key.as_ref());
        let name = key.strip_suffix(BASE64_SUFFIX).unwrap_or(&key);
        if !known.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            xml.extend([" ", &key, "=\"", &String::from_utf8_lossy(&attribute.value).replace('"', "&quot;"), "\""]);
        }
    }
    xml
}

/// Appends ` name="value"`. Line feeds and tabs are not escaped, because Irrlicht cannot read numeric character
/// references.
pub(super) fn write_xml_attribute(xml: &mut String, name: &str, value: &str) {
    xml.extend([" ", name, "=\""]);
    let mut is_lossless = true;
    for character in value.chars() {
        match character {
            '&' => xml.push_str("&amp;"),
            '<' => xml.push_str("&lt;"),
            '"' => xml.push_str("&quot;"),
            '\r' => xml.push_str("&#13;"),
            _ if is_xml_character(character) => xml.push(character),
            _ => is_lossless = false,
        }
    }
    xml.push('"');
    if !is_lossless {
        xml.extend([" ", name, BASE64_SUFFIX, "=\"", &STANDARD.encode(value), "\""]);
    }
}

fn xml_characters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&character| is_xml_character(character))
}

fn is_xml_character(character: char) -> bool {
    !matches!(character, '\0'..='\u{8}' | '\u{B}' | '\u{C}' | '\u{E}'..='\u{1F}' | '\u{FFFE}' | '\u{FFFF}')
}
