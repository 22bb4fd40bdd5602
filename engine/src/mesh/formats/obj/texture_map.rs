//! A texture map statement of an MTL file: an image's path with options before or after it, as in `-s 2 2 old brick.png
//! -clamp on`.

use super::statements::{excerpt, parse_path};
use crate::base::{Vec2, vec2};
use crate::mesh::formats::assembly::texture_matrix_with_v_up;
use crate::mesh::formats::derived_images::OpacityChannel;
use crate::mesh::formats::tokenizer::parse_decimal;
use crate::video::{Sampler, TextureMatrix, Wrap};

/// The options that take one word.
const WORD_OPTIONS: [&str; 9] =
    ["-blendu", "-blendv", "-boost", "-cc", "-clamp", "-colorspace", "-imfchan", "-texres", "-type"];
/// The options that take up to three numbers.
const NUMBER_OPTIONS: [&str; 5] = ["-bm", "-mm", "-o", "-s", "-t"];

#[derive(Clone)]
pub(super) struct TextureMap {
    pub(super) path: String,
    /// `-imfchan`.
    pub(super) channel: OpacityChannel,
    /// `-bm`.
    pub(super) bump_strength: f32,
    /// An option that would change the map's appearance and is not supported.
    pub(super) unsupported_option: Option<&'static str>,
    scale: Vec2,
    offset: Vec2,
    is_clamped: bool,
}

impl TextureMap {
    /// Parses the arguments of a map statement. `None` if they hold no path.
    pub(super) fn parse(text: &str) -> Result<Option<Self>, String> {
        let mut map = Self {
            path: String::new(),
            channel: OpacityChannel::Automatic,
            bump_strength: 1.0,
            unsupported_option: None,
            scale: vec2(1.0, 1.0),
            offset: vec2(0.0, 0.0),
            is_clamped: false,
        };
        let text = map.read_options(text)?;
        // The path may contain spaces, so it runs up to the next option.
        let mut after_path = text;
        while !after_path.is_empty() && !starts_with_option(after_path) {
            after_path = after_word(after_path);
        }
        let path = text[..text.len() - after_path.len()].trim_ascii_end();
        // Options that follow a comment are part of that comment.
        if !path.contains(" #") {
            map.read_options(after_path)?;
        }
        parse_path(path).trim().clone_into(&mut map.path);
        Ok((!map.path.is_empty()).then_some(map))
    }

    pub(super) fn matrix(&self) -> TextureMatrix {
        texture_matrix_with_v_up(self.scale, self.offset)
    }

    pub(super) fn sampler(&self) -> Sampler {
        let wrap = if self.is_clamped { Wrap::Clamp } else { Wrap::Repeat };
        Sampler { wrap_u: wrap, wrap_v: wrap, ..Sampler::default() }
    }

    /// Applies the options that `text` starts with, and returns the text after them.
    fn read_options<'a>(&mut self, mut text: &'a str) -> Result<&'a str, String> {
        while starts_with_option(text) {
            let (option, values) = split_word(text);
            let (first, rest) = split_word(values);
            let option = option.to_ascii_lowercase();
            text = rest;
            if WORD_OPTIONS.contains(&option.as_str()) {
                self.set_word_option(&option, &first.to_ascii_lowercase());
                continue;
            }
            let number = |word| parse_decimal::<f32>(word).filter(|number| number.is_finite());
            let not_a_number = || format!("`{option}` has {}, which is not a finite number", excerpt(first));
            let mut numbers = vec![number(first).ok_or_else(not_a_number)?];
            while numbers.len() < max_numbers(&option)
                && let Some(next) = number(first_word(text))
            {
                numbers.push(next);
                text = after_word(text);
            }
            self.set_number_option(&option, &numbers);
        }
        Ok(text)
    }

    fn set_word_option(&mut self, option: &str, value: &str) {
        match (option, value) {
            ("-clamp", _) => self.is_clamped = matches!(value, "on" | "true" | "1"),
            ("-imfchan", "r") => self.channel = OpacityChannel::Red,
            ("-imfchan", "g") => self.channel = OpacityChannel::Green,
            ("-imfchan", "b") => self.channel = OpacityChannel::Blue,
            ("-imfchan", "m") => self.channel = OpacityChannel::Alpha,
            ("-imfchan", "l") => self.channel = OpacityChannel::Luminance,
            _ => {}
        }
    }

    fn set_number_option(&mut self, option: &str, numbers: &[f32]) {
        let pair = |default: f32| vec2(numbers[0], numbers.get(1).copied().unwrap_or(default));
        match option {
            "-bm" => self.bump_strength = numbers[0],
            "-s" => self.scale = pair(1.0),
            "-o" => self.offset = pair(0.0),
            "-mm" if pair(1.0) != vec2(0.0, 1.0) => self.unsupported_option = Some("-mm"),
            "-t" if pair(0.0) != vec2(0.0, 0.0) => self.unsupported_option = Some("-t"),
            _ => {}
        }
    }
}

fn starts_with_option(text: &str) -> bool {
    let word = first_word(text);
    WORD_OPTIONS.iter().chain(&NUMBER_OPTIONS).any(|option| option.eq_ignore_ascii_case(word))
}

fn max_numbers(option: &str) -> usize {
    match option {
        "-bm" => 1,
        "-mm" => 2,
        _ => 3,
    }
}

fn first_word(text: &str) -> &str {
    let (word, _) = split_word(text);
    word
}

fn after_word(text: &str) -> &str {
    let (_, rest) = split_word(text);
    rest
}

/// Splits `text` into its first word and what follows the blanks after that word.
fn split_word(text: &str) -> (&str, &str) {
    text.split_once([' ', '\t']).map_or((text, ""), |(word, rest)| (word, rest.trim_ascii_start()))
}
