//! The engine's source as text, for the tests of its structure. The scanning relies on rustfmt's layout.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

pub struct SourceFile {
    /// From `engine/src`, with forward slashes.
    pub path: String,
    /// The text, without its comment lines.
    pub code: String,
}

/// A method of an inherent `impl` block.
pub struct Method<'a> {
    /// The words of the block's header, among which are the type and its parameters.
    pub header: Vec<&'a str>,
    pub name: &'a str,
}

/// Every Rust file of the engine but `lib.rs`.
pub fn engine_files() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("engine/src");
    let mut files = Vec::new();
    let mut pending = vec![root.clone()];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") && path != root.join("lib.rs") {
            let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
            files.push(SourceFile::new(&name, &fs::read_to_string(path).unwrap()));
        }
    }
    files
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn first_word(text: &str) -> &str {
    let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    &text[..length]
}

impl SourceFile {
    pub fn new(path: &str, text: &str) -> Self {
        let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        Self { path: path.to_owned(), code: lines.join("\n") }
    }

    /// The top-level module that the file belongs to.
    pub fn module(&self) -> &str {
        first_word(&self.path)
    }

    /// The word after each occurrence of `prefix`. It is empty where a bracket follows, as in `crate::{..}`.
    pub fn words_after<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        self.code.split(prefix).skip(1).map(first_word)
    }

    /// The first segment of each path, such as `glium` of `glium::Frame`.
    pub fn path_roots(&self) -> BTreeSet<&str> {
        let paths = self.code.split(|letter| !is_in_word(letter) && letter != ':');
        paths.filter_map(|path| Some(path.trim_start_matches(':').split_once("::")?.0)).collect()
    }

    pub fn defined_types(&self) -> impl Iterator<Item = &str> {
        ["struct ", "enum ", "type ", "trait "].into_iter().flat_map(|keyword| self.words_after(keyword))
    }

    /// The names that are called as `.name(..)` or mentioned as `Type::name`.
    pub fn used_methods(&self) -> BTreeSet<&str> {
        fn after_name(rest: &str) -> &str {
            &rest[first_word(rest).len()..]
        }
        let calls = self.code.split('.').skip(1).filter(|rest| after_name(rest).starts_with(['(', ':']));
        // A name that the path goes on from, or that is imported, is a module's.
        let lines = self.code.lines().filter(|line| !line.contains("use "));
        let paths = lines.flat_map(|line| {
            let starts = line.match_indices("::").map(|(index, _)| &line[index + 2..]);
            starts.filter(|rest| !after_name(rest).starts_with("::") || after_name(rest).starts_with("::<"))
        });
        calls.chain(paths).map(first_word).collect()
    }

    /// The methods that other modules could call, of the file's inherent `impl` blocks.
    pub fn inherent_methods(&self) -> Vec<Method<'_>> {
        let mut methods = Vec::new();
        let mut header: Option<Vec<&str>> = None;
        for line in self.code.lines() {
            if line.starts_with("impl") && !line.contains(" for ") {
                header = Some(line.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty()).collect());
            } else if line.starts_with('}') {
                header = None;
            } else if let Some(header) = &header
                && line.starts_with("    pub")
                && let Some((_, rest)) = line.split_once("fn ")
            {
                methods.push(Method { header: header.clone(), name: first_word(rest) });
            }
        }
        methods
    }
}
