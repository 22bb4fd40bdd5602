//! Converting attribute values from and to text, in the notation that Irrlicht uses.

use std::ops::RangeInclusive;

use crate::base::{Color, Vec3, vec3};

/// A type that can be parsed from an attribute's text, by [`Attributes::get`](crate::irr::Attributes::get).
pub trait FromAttribute: Sized {
    /// Describes a valid value. It completes the error message "… which is not".
    const EXPECTED: &'static str;

    /// Parses `text`, or returns `None` if it is not a valid value.
    fn parse(text: &str) -> Option<Self>;
}

impl FromAttribute for String {
    const EXPECTED: &'static str = "text";

    fn parse(text: &str) -> Option<Self> {
        Some(text.to_owned())
    }
}

impl FromAttribute for f64 {
    const EXPECTED: &'static str = "a finite number";

    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("true") {
            return Some(1.0);
        }
        if text.eq_ignore_ascii_case("false") {
            return Some(0.0);
        }
        // Irrlicht formats numbers in the user's locale, which may have a decimal comma.
        let number: Self = text.parse().or_else(|_| text.replacen(',', ".", 1).parse()).ok()?;
        number.is_finite().then_some(number)
    }
}

impl FromAttribute for f32 {
    const EXPECTED: &'static str = f64::EXPECTED;

    fn parse(text: &str) -> Option<Self> {
        f64::parse(text).map(|number| number as Self).filter(|number| number.is_finite())
    }
}

impl FromAttribute for i32 {
    const EXPECTED: &'static str = "a whole number of 32 bits";

    fn parse(text: &str) -> Option<Self> {
        f64::parse(text).and_then(|number| (number as i64).try_into().ok())
    }
}

impl FromAttribute for bool {
    const EXPECTED: &'static str = "true or false";

    fn parse(text: &str) -> Option<Self> {
        f64::parse(text).map(|number| number != 0.0)
    }
}

impl FromAttribute for Vec3 {
    const EXPECTED: &'static str = "three finite numbers";

    fn parse(text: &str) -> Option<Self> {
        let [x, y, z] = *parse_numbers(text, 3..=3)? else { return None };
        Some(vec3(x, y, z))
    }
}

impl FromAttribute for Color {
    const EXPECTED: &'static str = "a colour: aarrggbb in hexadecimal, or r, g, b, a";

    fn parse(text: &str) -> Option<Self> {
        if let Ok([a, r, g, b]) = u32::from_str_radix(text.trim(), 16).map(u32::to_be_bytes) {
            return Some(Self::rgba8(r, g, b, a));
        }
        match *parse_numbers(text, 3..=4)? {
            [r, g, b] => Some(Self::rgb(r, g, b)),
            [r, g, b, a] => Some(Self::rgba(r, g, b, a)),
            _ => None,
        }
    }
}

/// Parses a list of numbers whose length is in `counts`. A comma may be a separator or a decimal comma: `1,2,3`, `1.5,
/// 2, 3` or `1,500000, 2,000000, 3,000000`.
pub(crate) fn parse_numbers(text: &str, counts: RangeInclusive<usize>) -> Option<Vec<f32>> {
    let words = || text.split_whitespace().map(|word| word.trim_matches(',')).filter(|word| !word.is_empty());
    let list = |parts: &mut dyn Iterator<Item = &str>| {
        let numbers: Vec<f32> = parts.take(counts.end() + 1).map(f32::parse).collect::<Option<_>>()?;
        counts.contains(&numbers.len()).then_some(numbers)
    };
    // Irrlicht writes six decimals. A word of that form is always one number, even if splitting it would give a valid
    // count.
    let has_six_decimals = |word: &str| {
        let decimals = word.split_once(',').map_or("", |(_, decimals)| decimals);
        decimals.len() == 6 && decimals.bytes().all(|digit| digit.is_ascii_digit()) && !text.contains('.')
    };
    if words().any(has_six_decimals) {
        return list(&mut words());
    }
    list(&mut words().flat_map(|word| word.split(',')).filter(|part| !part.is_empty())).or_else(|| list(&mut words()))
}

/// A type that can be written as an attribute, by [`Attributes::set`](crate::irr::Attributes::set).
pub trait ToAttribute {
    /// The attribute's tag in the file, such as `vector3d`. A tag that is not a valid XML name is written as `string`.
    const KIND: &'static str;

    /// Formats the value so that [`FromAttribute::parse`] reads it back unchanged.
    fn to_text(&self) -> String;
}

/// The value of an `<enum>` attribute.
pub(crate) struct Enum<'a>(pub(crate) &'a str);

/// A colour of eight bits a channel, which is Irrlicht's `SColor`. A plain [`Color`] is its `SColorf`.
pub(crate) struct Color8(pub(crate) Color);

/// The path of a texture, or "" for none.
pub(crate) struct TexturePath(pub(crate) String);

macro_rules! impl_to_attribute {
    ($($type:ty, $tag:literal, |$value:ident| $text:expr;)*) => {$(
        impl ToAttribute for $type {
            const KIND: &'static str = $tag;

            fn to_text(&self) -> String {
                let $value = self;
                $text.to_string()
            }
        }
    )*};
}

impl_to_attribute! {
    bool, "bool", |flag| flag;
    i32, "int", |number| number;
    u32, "int", |number| number;
    u64, "int", |number| number;
    f32, "float", |number| format_f32(*number);
    f64, "float", |number| format_f64(*number);
    &str, "string", |text| text;
    String, "string", |text| text;
    Vec3, "vector3d", |vector| format_numbers(&[vector.x, vector.y, vector.z]);
    Color, "colorf", |color| format_numbers(&[color.r, color.g, color.b, color.a]);
    Enum<'_>, "enum", |choice| choice.0;
    TexturePath, "texture", |path| path.0;
    Color8, "color", |color| {
        let Color { r, g, b, a } = color.0;
        format!("{:08x}", u32::from_be_bytes([a, r, g, b].map(|channel| (channel * 255.0).round() as u8)))
    };
}

/// Formats `numbers` as a comma-separated list.
pub(crate) fn format_numbers(numbers: &[f32]) -> String {
    numbers.iter().map(|&number| format_f32(number)).collect::<Vec<_>>().join(", ")
}

/// Formats `number` with the fewest digits that round-trip. Very large and very small numbers get an exponent, because
/// Irrlicht cannot read long runs of digits.
fn format_f32(number: f32) -> String {
    let number = number.clamp(f32::MIN, f32::MAX);
    if number == 0.0 || (1e-6..1e9).contains(&number.abs()) { number.to_string() } else { format!("{number:e}") }
}

/// Like [`format_f32`]. A number that is too long in plain notation is written with an exponent.
fn format_f64(number: f64) -> String {
    const MAX_PLAIN_LENGTH: usize = 18;
    let number = number.clamp(f64::MIN, f64::MAX);
    let plain = number.to_string();
    if plain.len() <= MAX_PLAIN_LENGTH { plain } else { format!("{number:e}") }
}
