//! The materials of an OBJ file's MTL libraries.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::path::Path;

use super::statements::{Statement, Statements, excerpt, without_comment};
use crate::base::{Color, Error, ErrorKind, Result};
use crate::io::{File, FileSystem};
use crate::mesh::MaterialData;
use crate::video::MaterialType;

/// The index of the material for faces that have none.
const DEFAULT: usize = 0;

/// The options that may stand beside a map's name, and how many values each takes at most.
const MAP_OPTIONS: [(&str, usize); 14] = [
    ("-blendu", 1),
    ("-blendv", 1),
    ("-bm", 1),
    ("-boost", 1),
    ("-cc", 1),
    ("-clamp", 1),
    ("-colorspace", 1),
    ("-imfchan", 1),
    ("-texres", 1),
    ("-type", 1),
    ("-mm", 2),
    ("-o", 3),
    ("-s", 3),
    ("-t", 3),
];

pub(super) struct Library {
    materials: Vec<MaterialData>,
    by_name: HashMap<String, usize>,
    /// When a library is missing, that one warning is enough.
    is_complete: bool,
}

impl Library {
    /// Each of `lines` is what follows one `mtllib` in the file `obj`.
    pub(super) fn load(lines: &[String], obj: &Path, files: &FileSystem) -> Result<Self> {
        let default = MaterialData { name: None, ..convert(tobj::Material::default()) };
        let mut library = Self { materials: vec![default], by_name: HashMap::new(), is_complete: true };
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
        let mut tidy = String::new();
        for statement in Statements::new(&file.text()) {
            tidy_statement(&statement, &mut tidy)?;
        }
        let parsed = tobj::load_mtl_buf(&mut tidy.as_bytes()).map_err(|error| Error::new(ErrorKind::Malformed, error));
        for material in parsed?.0 {
            let earlier = self.by_name.insert(material.name.clone(), self.materials.len());
            if earlier.is_some_and(|index| self.materials[index].name.as_ref() == Some(&material.name)) {
                log::warn!("{}: of two materials named {:?}, the later is used", file.path().display(), material.name);
            }
            self.by_name.entry(without_comment(&material.name).to_owned()).or_insert(self.materials.len());
            self.materials.push(convert(material));
        }
        Ok(())
    }

    /// The index of the material that `usemtl name` means.
    pub(super) fn find(&mut self, name: &str, obj: &Path) -> usize {
        if let Some(&index) = self.by_name.get(name).or(self.by_name.get(without_comment(name))) {
            return index;
        }
        if self.is_complete && !name.is_empty() {
            log::warn!("{}: the default material is used for {name:?}, which no library defines", obj.display());
        }
        self.by_name.insert(name.to_owned(), DEFAULT);
        DEFAULT
    }

    /// As in Irrlicht the diffuse colour goes into the vertices, and a texture takes its place.
    pub(super) fn vertex_color(&self, index: usize) -> Color {
        let MaterialData { diffuse, texture, .. } = &self.materials[index];
        if texture.is_some() { Color::WHITE.with_alpha(diffuse.a) } else { *diffuse }
    }

    pub(super) fn into_materials(self) -> Vec<MaterialData> {
        self.materials
    }
}

/// One name that has spaces in it, or else several names.
fn file_names<'a>(line: &'a str, obj: &Path, files: &FileSystem) -> Vec<&'a str> {
    let line = path_in(line);
    let words: Vec<&str> = line.split_ascii_whitespace().collect();
    let are_names = words.iter().all(|word| Path::new(word).extension().is_some());
    if are_names && files.locate_beside(obj, line.as_ref()).is_err() { words } else { vec![line] }
}

/// Takes off quotes, and a comment, if what stands before it is a whole file name.
fn path_in(text: &str) -> &str {
    let before_comment = without_comment(text);
    if Path::new(before_comment).extension().is_some() { before_comment } else { text }.trim_matches('"')
}

/// Writes the statement again if the engine uses it, in the one spelling that tobj reads.
fn tidy_statement(statement: &Statement<'_>, tidy: &mut String) -> Result<()> {
    let (keyword, rest) = statement.keyword_and_rest();
    let known = ["newmtl", "map_Kd", "Ka", "Kd", "Ks", "Ke", "Ns", "d"];
    let Some(keyword) = known.into_iter().find(|name| name.eq_ignore_ascii_case(keyword)) else { return Ok(()) };
    let number = |word: &str| {
        let cause = || format!("`{keyword}` has {}, which is not a finite number", excerpt(word));
        word.parse::<f32>().ok().filter(|number| number.is_finite()).ok_or_else(|| statement.error(cause()))
    };
    let words: Vec<&str> = without_comment(rest).split_ascii_whitespace().collect();
    let value = match (keyword, words.as_slice()) {
        ("newmtl", _) => Some(rest.trim()).filter(|name| !name.is_empty()).unwrap_or("unnamed").to_owned(),
        ("map_Kd", _) => path_in(without_map_options(rest)).trim().to_owned(),
        (_, [] | ["spectral" | "xyz", ..]) => String::new(),
        ("Ns" | "d", ["-halo", amount] | [amount, ..]) => number(amount)?.to_string(),
        (_, [gray]) => format!("{0} {0} {0}", number(gray)?),
        (_, [r, g, b, ..]) => format!("{} {} {}", number(r)?, number(g)?, number(b)?),
        _ => return Err(statement.error(format!("`{keyword}` is short of numbers: it has {}", words.len()))),
    };
    if !value.is_empty() {
        _ = writeln!(tidy, "{keyword} {value}");
    }
    Ok(())
}

/// The name in `-s 2 2 1 old brick.png -clamp on`.
fn without_map_options(mut text: &str) -> &str {
    fn split_word(text: &str) -> (&str, &str) {
        text.split_once([' ', '\t']).map_or((text, ""), |(word, rest)| (word, rest.trim_ascii_start()))
    }
    let most_values = |word: &str| MAP_OPTIONS.iter().find(|option| option.0 == word).map(|option| option.1);
    while let Some(most) = most_values(split_word(text).0) {
        text = split_word(split_word(text).1).1;
        for _ in 1..most {
            let (word, rest) = split_word(text);
            if word.parse::<f32>().is_ok() {
                text = rest;
            }
        }
    }
    let mut after = text;
    while !after.is_empty() && most_values(split_word(after).0).is_none() {
        after = split_word(after).1;
    }
    text[..text.len() - after.len()].trim_ascii_end()
}

fn convert(material: tobj::Material) -> MaterialData {
    let color = |rgb: Option<[f32; 3]>, gray: f32| rgb.map_or(Color::gray(gray), |[r, g, b]| Color::rgb(r, g, b));
    let opacity = material.dissolve.unwrap_or(1.0).clamp(0.0, 1.0);
    MaterialData {
        name: Some(material.name),
        texture: material.diffuse_texture,
        material_type: if opacity < 1.0 { MaterialType::VertexAlpha } else { MaterialType::Solid },
        ambient: color(material.ambient, 0.2),
        diffuse: color(material.diffuse, 0.8).with_alpha(opacity),
        specular: color(material.specular, 1.0),
        emissive: color(material.emissive, 0.0),
        // MTL's range is 0 to 1000 and OpenGL's 0 to 128.
        shininess: material.shininess.unwrap_or(0.0) * 0.128,
        ..MaterialData::default()
    }
}
