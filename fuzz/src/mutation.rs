//! A structure-aware mutator. It keeps text well formed, so inputs get past the syntax checks. libFuzzer's rarely do.

use std::ops::Range;
use std::sync::LazyLock;

use libfuzzer_sys::fuzzer_mutate;
use marshlight::prelude::Randomizer;

const NUMBERS: &str = "0 1 2 3 4 5 7 -1 -2 0.5 -0.5 90 180 255 65535 65536 1000000 100000000 2147483647 -2147483648 \
                       4294967295 9007199254740993 18446744073709551615 1e-9 1e-38 1e-45 1e9 1e19 3e38 -3e38 1e300";
const VALUES: [&str; 8] = ["null", "true", "false", "[]", "{}", "[{}]", "\"\"", "[0,0,0,0]"];

/// The strings in the format's parser.
static DICTIONARY: LazyLock<Vec<String>> = LazyLock::new(|| {
    let path = format!("{}/corpus/{}.dict", env!("CARGO_MANIFEST_DIR"), *crate::NAME);
    let words = std::fs::read_to_string(path).unwrap_or_default();
    words.lines().chain(["\"\""]).map(str::to_owned).collect()
});

pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let random = Randomizer::new(seed.into());
    let random_below = |count: usize| random.index(count.max(1));
    let is_text = !data[..size].contains(&0);
    let edit = if is_text && random_below(4) > 0 { random_edit(&data[..size], &random_below) } else { None };
    match edit.map(|(old, new)| [&data[..old.start], &new, &data[old.end..size]].concat()) {
        Some(edited) if edited.len() <= max_size => {
            data[..edited.len()].copy_from_slice(&edited);
            edited.len()
        }
        _ => fuzzer_mutate(data, size, max_size),
    }
}

/// A range of `text`, and the bytes to replace it with.
fn random_edit(text: &[u8], random_below: &dyn Fn(usize) -> usize) -> Option<(Range<usize>, Vec<u8>)> {
    let next = |wanted: fn(&u8) -> bool| {
        let from = random_below(text.len());
        text[from..].iter().position(wanted).map(|at| from + at)
    };
    let around = |at: usize, belongs: fn(&u8) -> bool| {
        at - text[..at].iter().rev().take_while(|byte| belongs(byte)).count()
            ..at + text[at..].iter().take_while(|byte| belongs(byte)).count()
    };
    let number = || Some(around(next(u8::is_ascii_digit)?, |byte| b"0123456789.-".contains(byte)));
    let word =
        || Some(around(next(u8::is_ascii_alphabetic)?, |byte| byte.is_ascii_alphanumeric() || b"_-.".contains(byte)));
    let line = || Some(around(next(|byte| *byte != b'\n')?, |byte| *byte != b'\n'));
    let block = || {
        let start = next(|byte| b"{[".contains(byte))?;
        let mut depth = 0;
        let length = text[start..].iter().position(|byte| {
            depth += i32::from(b"{[".contains(byte)) - i32::from(b"}]".contains(byte));
            depth == 0
        });
        Some(start..start + length? + 1)
    };
    let any_number = || NUMBERS.split(' ').nth(random_below(NUMBERS.split(' ').count())).unwrap();
    let any_word = || &*DICTIONARY[random_below(DICTIONARY.len())];
    let any_value = || [any_number(), any_number(), any_word(), VALUES[random_below(VALUES.len())]][random_below(4)];
    Some(match random_below(14) {
        0..5 => (number()?, any_number().into()),
        5 => (word()?, text[word()?].into()),
        6 => (word()?, any_word().trim_matches('"').into()),
        7 => (line()?, Vec::new()),
        8 => line().zip(line()).map(|(at, copy)| (at.end..at.end, [b"\n", &text[copy]].concat()))?,
        9 => (block()?, text[block()?].into()),
        10 => (block()?, any_value().into()),
        11 => block().map(|block| (block.end..block.end, [b",", &text[block]].concat()))?,
        _ => next(|byte| *byte == b'}').map(|at| (at..at, format!(",{}:{}", any_word(), any_value()).into()))?,
    })
}
