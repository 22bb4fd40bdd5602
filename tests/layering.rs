//! The engine's modules import downward only, in the order of the table in the manual.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const ARCHITECTURE: &str = include_str!("../docs/architecture.md");

/// The names in each row, from the top.
fn rows() -> Vec<Vec<&'static str>> {
    let table = ARCHITECTURE.lines().skip_while(|line| !line.starts_with("| module |")).skip(2);
    let cells = table.map_while(|line| line.split('|').nth(1));
    cells.map(|cell| cell.split('`').skip(1).step_by(2).collect()).collect()
}

/// The first name of each `crate::` path in the file or folder, outside comments. `crate::{..}` gives "".
fn imports(path: &Path) -> BTreeSet<String> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| imports(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let first_name = |rest: &str| rest.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
    code.flat_map(|line| line.split("crate::").skip(1).map(first_name)).collect()
}

#[test]
fn a_module_imports_only_from_the_rows_below_its_own() {
    let rows = rows();
    let row_of = |module: &str| rows.iter().position(|row| row.contains(&module));
    let (mut seen, mut faults) = (0, Vec::new());
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/engine/src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module != "lib" {
            let own = row_of(module).unwrap_or_else(|| panic!("{module} is not in the table"));
            let upward = imports(&path).into_iter().filter(|other| other != module && row_of(other) <= Some(own));
            faults.extend(upward.map(|other| format!("{module} imports crate::{other}")));
            seen += 1;
        }
    }
    assert_eq!(seen, rows.concat().len(), "the table has a module that the engine lacks");
    assert!(faults.is_empty(), "{faults:#?}");
}
