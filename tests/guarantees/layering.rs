//! The engine's modules depend downward only, in the order of the table in the manual.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::engine_source::{SourceFile, engine_files};

const ARCHITECTURE: &str = include_str!("../../docs/architecture.md");

/// The modules of each row of the table, from the top.
fn rows() -> Vec<Vec<&'static str>> {
    let table = ARCHITECTURE.lines().skip_while(|line| !line.starts_with("| module |")).skip(2);
    let cells = table.map_while(|line| line.split('|').nth(1));
    cells.map(|cell| cell.split('`').skip(1).step_by(2).collect()).collect()
}

struct Layers(Vec<Vec<&'static str>>);

impl Layers {
    fn may_use(&self, user: &str, used: &str) -> bool {
        let row_of = |module| self.0.iter().position(|row| row.contains(&module));
        user == used || row_of(used) > row_of(user)
    }
}

fn upward_imports(files: &[SourceFile]) -> Vec<String> {
    let layers = Layers(rows());
    let mut faults = Vec::new();
    for file in files {
        let upward = file.words_after("crate::").filter(|module| !layers.may_use(file.module(), module));
        faults.extend(upward.map(|module| format!("{} imports crate::{module}", file.path)));
    }
    faults
}

/// A module may add methods to a lower module's type, as `nodes` adds `add_cube` to `SceneNode`. Rust lets the lower
/// module call those with no import, so they are looked for by name.
fn upward_calls(files: &[SourceFile]) -> Vec<String> {
    let layers = Layers(rows());
    let mut modules: BTreeMap<&str, Definitions<'_>> = BTreeMap::new();
    for file in files {
        let definitions = modules.entry(file.module()).or_default();
        definitions.types.extend(file.defined_types());
        definitions.functions.extend(file.words_after("fn "));
    }
    let used_methods: Vec<_> = files.iter().map(SourceFile::used_methods).collect();

    let mut faults = Vec::new();
    for extension in files {
        let module = extension.module();
        for method in extension.inherent_methods() {
            // `impl Node<Cube>` cannot be reached without naming `Cube`, which takes an import.
            if method.header.iter().any(|word| modules[module].types.contains(word)) {
                continue;
            }
            for (caller, used) in files.iter().zip(&used_methods) {
                if !used.contains(method.name) || layers.may_use(caller.module(), module) {
                    continue;
                }
                let visible = || modules.iter().filter(|(name, _)| layers.may_use(caller.module(), name));
                let knows_type =
                    visible().any(|(_, names)| method.header.iter().any(|word| names.types.contains(word)));
                // Text cannot tell two functions of one name apart, so a name that the caller can see is let through.
                let has_namesake = visible().any(|(_, names)| names.functions.contains(method.name));
                if knows_type && !has_namesake {
                    faults.push(format!("{} calls {} of {}", caller.path, method.name, extension.path));
                }
            }
        }
    }
    faults
}

/// The names that one module defines.
#[derive(Default)]
struct Definitions<'a> {
    types: BTreeSet<&'a str>,
    functions: BTreeSet<&'a str>,
}

#[test]
fn the_table_lists_each_module() {
    let files = engine_files();
    let modules: BTreeSet<_> = files.iter().map(SourceFile::module).collect();
    assert_eq!(modules, rows().concat().into_iter().collect());
}

#[test]
fn a_module_imports_only_from_the_rows_below_its_own() {
    assert_eq!(upward_imports(&engine_files()), [""; 0]);
    let planted = SourceFile::new("render/pass.rs", "use crate::gpu::Backend;\nuse crate::scene::SceneNode;");
    assert_eq!(upward_imports(&[planted]), ["render/pass.rs imports crate::scene"]);
}

#[test]
fn a_module_calls_no_method_that_a_higher_one_adds() {
    let mut files = engine_files();
    files.push(SourceFile::new("scene/planted.rs", "fn grow(node: &SceneNode) { node.add_cube(1.0); }"));
    assert_eq!(upward_calls(&files), ["scene/planted.rs calls add_cube of nodes/cube.rs"]);
}

#[test]
fn only_the_renderer_and_its_resources_speak_to_the_back_end() {
    for file in engine_files() {
        if file.words_after("crate::").any(|module| module == "gpu") {
            let allowed = ["gpu", "graphics", "render", "video", "device"];
            assert!(allowed.contains(&file.module()), "{} imports crate::gpu", file.path);
        }
    }
}

#[test]
fn each_platform_library_is_used_in_one_folder() {
    let files = engine_files();
    for (library, folder) in [("glium", "gpu/"), ("glutin", "device/"), ("winit", "device/")] {
        let users: Vec<_> = files.iter().filter(|file| file.path_roots().contains(library)).collect();
        assert!(!users.is_empty(), "nothing uses {library}");
        for user in users {
            assert!(user.path.starts_with(folder), "{} uses {library}", user.path);
        }
    }
}
