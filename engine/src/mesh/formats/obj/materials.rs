//! Loads an OBJ file's MTL libraries, and resolves its `usemtl` names.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::mtl_material::MtlMaterial;
use super::statements::{Statements, parse_path, without_comment};
use crate::base::{Color, ErrorKind, Result};
use crate::io::{File, FileSystem};
use crate::mesh::formats::Omissions;
use crate::mesh::formats::derived_images::DerivedImages;
use crate::mesh::{MaterialData, MeshPart};

/// The index of the material for faces that have none.
const DEFAULT_MATERIAL: usize = 0;

/// The names that exporters write after `usemtl` for faces that have no material. The last two are Blender's.
const NO_MATERIAL_NAMES: [&str; 3] = ["", "(null)", "None"];

/// The materials of all the MTL files that one OBJ file names.
pub(super) struct MaterialLibrary {
    materials: Vec<MtlMaterial>,
    by_name: HashMap<String, usize>,
    /// Whether every MTL file was found. If one is missing, that warning is enough, and undefined names are not
    /// reported.
    is_complete: bool,
    undefined_names: Vec<String>,
    repeated_names: Vec<String>,
}

impl MaterialLibrary {
    /// Loads the libraries of the file `obj`. Each of `lines` is the argument of one `mtllib` statement.
    pub(super) fn load(lines: &[String], obj: &Path, files: &FileSystem) -> Result<Self> {
        let mut library = Self {
            materials: vec![MtlMaterial::default()],
            by_name: HashMap::new(),
            is_complete: true,
            undefined_names: Vec::new(),
            repeated_names: Vec::new(),
        };
        let mut seen = HashSet::new();
        for name in lines.iter().flat_map(|line| file_names(line, obj, files)).filter(|&name| seen.insert(name)) {
            match files.read_beside(obj, name) {
                Ok(file) => library.add(&file).map_err(|error| error.in_file(file.path()))?,
                Err(error) if error.kind() == ErrorKind::LimitExceeded => return Err(error),
                Err(error) => {
                    log::warn!("{}: the default material is used instead of those in {error}", obj.display());
                    library.is_complete = false;
                }
            }
        }
        Ok(library)
    }

    fn add(&mut self, file: &File) -> Result<()> {
        let first = self.materials.len();
        for statement in Statements::new(&file.text()) {
            let (keyword, rest) = statement.keyword_and_rest();
            if keyword.eq_ignore_ascii_case("newmtl") {
                self.define(if rest.trim().is_empty() { "unnamed" } else { rest.trim() });
            } else if let Some(material) = self.materials[first..].last_mut() {
                material.read_statement(keyword, rest).map_err(|cause| statement.error(cause))?;
            }
        }
        Ok(())
    }

    /// Starts a new material. It can be found by its whole name, or by the part before a `#`, which may start a
    /// comment.
    fn define(&mut self, name: &str) {
        let earlier = self.by_name.insert(name.to_owned(), self.materials.len());
        if earlier.is_some_and(|index| self.materials[index].name.as_deref() == Some(name)) {
            self.repeated_names.push(name.to_owned());
        }
        self.by_name.entry(without_comment(name).to_owned()).or_insert(self.materials.len());
        self.materials.push(MtlMaterial::named(name));
    }

    /// The index of the material that `usemtl name` selects. An undefined name gives the default material.
    pub(super) fn find(&mut self, name: &str) -> usize {
        if let Some(&index) = self.by_name.get(name).or(self.by_name.get(without_comment(name))) {
            return index;
        }
        if self.is_complete && !NO_MATERIAL_NAMES.contains(&name) {
            self.undefined_names.push(name.to_owned());
        }
        self.by_name.insert(name.to_owned(), DEFAULT_MATERIAL);
        DEFAULT_MATERIAL
    }

    /// Warns of repeated and undefined material names. Call it once every `usemtl` of the file `obj` has been looked
    /// up.
    pub(super) fn warn_of_names(&self, obj: &Path) {
        if let Some(names) = first_and_count(&self.repeated_names) {
            log::warn!("{}: of the materials that share a name, the last is used: {names}", obj.display());
        }
        if let Some(names) = first_and_count(&self.undefined_names) {
            log::warn!("{}: the default material is used for {names}, which no library defines", obj.display());
        }
    }

    /// The colour that the material at `index` gives to vertices that have none of their own.
    pub(super) fn vertex_color(&self, index: usize) -> Color {
        self.materials[index].vertex_color()
    }

    /// Converts every material. Only those that `parts` use get their texture maps, because one library may serve many
    /// models.
    pub(super) fn materials(
        &self,
        parts: &[MeshPart],
        derived: &mut DerivedImages<'_>,
        omissions: &Omissions,
    ) -> Vec<MaterialData> {
        let used: HashSet<usize> = parts.iter().filter_map(|part| part.material).collect();
        let convert = |(index, definition): (usize, &MtlMaterial)| {
            if used.contains(&index) {
                definition.material(derived, omissions)
            } else {
                definition.untextured_material()
            }
        };
        self.materials.iter().enumerate().map(convert).collect()
    }
}

fn first_and_count(names: &[String]) -> Option<String> {
    match names {
        [] => None,
        [only] => Some(format!("{only:?}")),
        [first, rest @ ..] => Some(format!("{first:?} and {} more", rest.len())),
    }
}

/// Splits the argument of `mtllib`, which is either one file name that contains spaces or several file names.
fn file_names<'a>(line: &'a str, obj: &Path, files: &FileSystem) -> Vec<&'a str> {
    let line = parse_path(line);
    let words: Vec<&str> = line.split_ascii_whitespace().collect();
    let are_names = words.iter().all(|word| Path::new(word).extension().is_some());
    if are_names && files.locate_beside(obj, line.as_ref()).is_err() { words } else { vec![line] }
}
