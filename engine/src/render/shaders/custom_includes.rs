//! The lines `#include <NAME>` of a user's shader: which chunks they ask for, and the text that is compiled.

use super::includes;
use crate::graphics::IncludedChunks;

/// The chunks that custom shaders may include. The others need textures or uniforms that only the engine's shaders get.
const PUBLIC_CHUNKS: [&str; 5] = ["blinn_phong", "color", "environment", "fog", "lights"];

/// One stage of a custom shader with its chunks in place.
pub(super) struct ExpandedSource {
    pub(super) text: String,
    /// For each line of `text`, the number of the user's line that it is, or that included it.
    source_lines: Vec<usize>,
}

impl ExpandedSource {
    /// `defines` go before each chunk, where they cannot get ahead of a `#version` line.
    pub(super) fn new(source: &str, defines: &str) -> Self {
        let mut text = String::new();
        let mut source_lines = Vec::new();
        for ((line, include), number) in lines_with_includes(source).zip(1..) {
            let start = text.len();
            match include {
                Some(Include { name, rest }) if PUBLIC_CHUNKS.contains(&name) => {
                    text.extend([defines, &includes::resolve(&format!("#include <{name}>")), rest]);
                }
                // The preprocessor reports this, unless the line is in a branch that it skips.
                Some(Include { name, rest }) => {
                    let known = PUBLIC_CHUNKS.join(", ");
                    text += &format!("#error there is no chunk {name} to include; there are {known}\n{rest}");
                }
                None => text += line,
            }
            source_lines.extend(text[start..].lines().map(|_| number));
        }
        Self { text, source_lines }
    }

    /// The user's line for the one that a compiler names.
    pub(super) fn source_line(&self, line: usize) -> usize {
        line.checked_sub(1).and_then(|index| self.source_lines.get(index)).copied().unwrap_or(line)
    }
}

/// What a shader with these stages includes.
pub(super) fn included_chunks(stages: [&str; 2]) -> IncludedChunks {
    let mut chunks = IncludedChunks::default();
    for Include { name, .. } in stages.into_iter().flat_map(lines_with_includes).filter_map(|(_, include)| include) {
        chunks.lights |= matches!(name, "lights" | "blinn_phong");
        chunks.fog |= name == "fog";
        chunks.environment |= name == "environment";
    }
    chunks
}

struct Include<'a> {
    name: &'a str,
    /// What follows on the line, such as a comment.
    rest: &'a str,
}

/// Each line with its line ending, and the directive that it holds if it is an `#include` outside a comment.
fn lines_with_includes(source: &str) -> impl Iterator<Item = (&str, Option<Include<'_>>)> {
    let mut is_in_comment = false;
    source.split_inclusive('\n').map(move |line| {
        let include = if is_in_comment { None } else { parse_include(line) };
        is_in_comment = ends_in_comment(line, is_in_comment);
        (line, include)
    })
}

fn parse_include(line: &str) -> Option<Include<'_>> {
    let argument = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    let (name, rest) = argument.strip_prefix('<')?.split_once('>')?;
    let is_name = name.chars().all(|character| character.is_ascii_alphanumeric() || "_-.".contains(character));
    is_name.then_some(Include { name, rest })
}

/// Whether a block comment is open at the end of `line`.
fn ends_in_comment(line: &str, mut is_in_comment: bool) -> bool {
    let mut rest = line.as_bytes();
    loop {
        rest = match (is_in_comment, rest) {
            (_, []) | (false, [b'/', b'/', ..]) => return is_in_comment,
            (false, [b'/', b'*', after @ ..]) | (true, [b'*', b'/', after @ ..]) => {
                is_in_comment = !is_in_comment;
                after
            }
            (_, [_, after @ ..]) => after,
        };
    }
}
