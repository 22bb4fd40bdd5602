//! The rectangles, numbers and names that JSON frames share with Aseprite's tags and slices.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::Value;

use crate::base::Vec2;

/// A rectangle with y down. A point leaves out `w` and `h`, and a size leaves out `x` and `y`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct JsonRect {
    pub(super) x: f32,
    pub(super) y: f32,
    pub(super) w: f32,
    pub(super) h: f32,
}

impl JsonRect {
    /// The left, bottom, right and top nine-slice borders of an image of `size` whose centre is this rectangle.
    pub(super) fn borders_in(self, size: Vec2) -> [f32; 4] {
        [self.x, size.y - self.y - self.h, size.x - self.x - self.w, self.y].map(|border| border.max(0.0))
    }
}

/// A finite number that may be written as a string. Exporters do that in the user's locale, so with a decimal comma too.
pub(super) fn lenient_number(value: &Value) -> Option<f32> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().replace(',', ".").parse().ok())? as f32;
    if number.is_finite() { Some(number) } else { None }
}

/// Makes repeated names unique: the first use keeps the name, and later uses become `name#2`, `name#3` and so on.
#[derive(Default)]
pub(super) struct UniqueNames {
    /// The names that the file uses, which a numbered name must not clash with.
    reserved: HashSet<String>,
    last_numbers: HashMap<String, u32>,
}

impl UniqueNames {
    pub(super) fn reserve(&mut self, names: impl Iterator<Item = String>) {
        self.reserved.extend(names);
    }

    pub(super) fn make_unique(&mut self, name: &str) -> String {
        let number = self.last_numbers.entry(name.to_owned()).or_default();
        loop {
            *number += 1;
            if *number == 1 {
                return name.to_owned();
            }
            let numbered = format!("{name}#{number}");
            if !self.reserved.contains(&numbered) {
                return numbered;
            }
        }
    }
}
