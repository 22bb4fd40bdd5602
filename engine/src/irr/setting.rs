//! Putting values into [`Attributes`], spelled as Irrlicht spells them.

use super::Attributes;
use super::attributes::Entry;
use crate::base::{Color, Vec3};

/// A type that [`Attributes::set`] takes.
pub trait ToAttribute {
    /// The name of its element in the file, such as `vector3d`.
    const KIND: &'static str;

    /// Its spelling, from which [`FromAttribute::parse`](super::FromAttribute::parse) gives the same value.
    fn to_text(&self) -> String;
}

impl Attributes {
    /// No values yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives `name` this value, in place of any other.
    #[doc(alias = "setAttribute", alias = "addFloat", alias = "addString")]
    pub fn set<T: ToAttribute>(&mut self, name: &str, value: T) {
        self.put(Entry::new(T::KIND, name, &value.to_text()));
    }

    /// Takes `name` out, and says whether it was there.
    pub fn remove(&mut self, name: &str) -> bool {
        let count = self.entries.len();
        self.entries.retain(|entry| !entry.name.eq_ignore_ascii_case(name));
        self.entries.len() < count
    }

    /// Adds a value even if the name is taken. Irrlicht reads a particle system's affectors by their order.
    pub(super) fn append<T: ToAttribute>(&mut self, name: &str, value: T) {
        self.entries.push(Entry::new(T::KIND, name, &value.to_text()));
    }

    /// For a setting that only Irrlicht has, and would read as zero if it were absent. A loaded file's value wins.
    pub(super) fn set_for_irrlicht<T: ToAttribute>(&mut self, name: &str, value: T) {
        self.put(Entry { is_used: false.into(), ..Entry::new(T::KIND, name, &value.to_text()) });
    }

    /// For a setting of our own, which is left out while it has its `usual` value.
    pub(super) fn set_unless<T: ToAttribute + PartialEq>(&mut self, name: &str, value: T, usual: T) {
        if value != usual {
            self.set(name, value);
        }
    }

    /// For a colour that Irrlicht holds in eight bits a channel. A finer one is written as floats, which it converts.
    pub(super) fn set_color(&mut self, name: &str, color: Color) {
        let [r, g, b, a] = color.to_rgba8();
        if Color::rgba8(r, g, b, a) == color { self.set(name, Color8(color)) } else { self.set(name, color) }
    }

    /// The way back from [`choice`](Self::choice): the first spelling of `value`.
    pub(super) fn set_choice<T: PartialEq>(&mut self, name: &str, choices: &[(&str, T)], value: T) {
        choices.iter().find(|choice| choice.1 == value).inspect(|choice| self.set(name, Enum(choice.0)));
    }

    fn put(&mut self, entry: Entry) {
        match self.entries.iter_mut().find(|other| other.name.eq_ignore_ascii_case(&entry.name)) {
            Some(other) => *other = entry,
            None => self.entries.push(entry),
        }
    }
}

/// One of a setting's named choices.
pub(super) struct Enum<'a>(pub(super) &'a str);

/// A colour of eight bits a channel, which is Irrlicht's `SColor`. A plain [`Color`] is its `SColorf`.
pub(super) struct Color8(pub(super) Color);

/// The path of a texture, or "" for none.
pub(super) struct TexturePath(pub(super) String);

macro_rules! spelled {
    ($($type:ty, $kind:literal, |$value:ident| $text:expr;)*) => {$(
        impl ToAttribute for $type {
            const KIND: &'static str = $kind;

            fn to_text(&self) -> String {
                let $value = self;
                $text.to_string()
            }
        }
    )*};
}

spelled! {
    bool, "bool", |truth| truth;
    i32, "int", |number| number;
    u32, "int", |number| number;
    u64, "int", |number| number;
    f32, "float", |number| decimal(*number);
    f64, "float", |number| long_decimal(*number);
    &str, "string", |text| text;
    String, "string", |text| text;
    Vec3, "vector3d", |vector| listed(&[vector.x, vector.y, vector.z]);
    Color, "colorf", |color| listed(&[color.r, color.g, color.b, color.a]);
    Enum<'_>, "enum", |choice| choice.0;
    TexturePath, "texture", |path| path.0;
    Color8, "color", |color| {
        let Color { r, g, b, a } = color.0;
        format!("{:08x}", u32::from_be_bytes([a, r, g, b].map(|channel| (channel * 255.0).round() as u8)))
    };
}

pub(super) fn listed(numbers: &[f32]) -> String {
    numbers.iter().map(|&number| decimal(number)).collect::<Vec<_>>().join(", ")
}

/// The fewest digits that give the number back. Irrlicht reads no long runs of digits, but it does read exponents.
fn decimal(number: f32) -> String {
    let number = number.clamp(f32::MIN, f32::MAX);
    if number == 0.0 || (1e-6..1e9).contains(&number.abs()) { number.to_string() } else { format!("{number:e}") }
}

fn long_decimal(number: f64) -> String {
    let number = number.clamp(f64::MIN, f64::MAX);
    Some(number.to_string()).filter(|plain| plain.len() <= 18).unwrap_or_else(|| format!("{number:e}"))
}
