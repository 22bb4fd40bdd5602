//! The tutorials and the game, with their source.

use std::fs;
use std::path::Path;

use anyhow::Result;

pub struct Demo {
    /// As `marshlight demo` takes it.
    pub name: String,
    pub summary: &'static str,
    /// The one with the frame loop is first.
    pub files: Vec<SourceFile>,
}

pub struct SourceFile {
    /// From the root of the checkout.
    pub path: String,
    pub text: String,
}

struct Tutorial {
    module: &'static str,
    summary: &'static str,
}

macro_rules! tutorials {
    ($($(#[$condition:meta])? $module:ident { screenshot_ms: $time_ms:literal, summary: $summary:literal })*) => {
        const TUTORIALS: &[Tutorial] = &[$(Tutorial { module: stringify!($module), summary: $summary },)*];
    };
}

include!("../../../demos/tutorials/list.rs");

pub fn read_all(root: &Path) -> Result<Vec<Demo>> {
    let source = |path: String| Ok(SourceFile { text: String::from_utf8(crate::read(&root.join(&path))?)?, path });
    let mut demos = Vec::new();
    for Tutorial { module, summary } in TUTORIALS {
        let files = vec![source(format!("demos/tutorials/{module}.rs"))?];
        demos.push(Demo { name: module.replace('_', "-"), summary, files });
    }
    let mut names = Vec::new();
    for entry in fs::read_dir(root.join("demos/game"))? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| name.ends_with(".rs"));
    names.sort_by_key(|name| (name != "mod.rs", name.clone()));
    let files = names.iter().map(|name| source(format!("demos/game/{name}"))).collect::<Result<_>>()?;
    demos.push(Demo { name: "game".to_owned(), summary: "A whole game: light six fires, and beat the slimes", files });
    Ok(demos)
}
