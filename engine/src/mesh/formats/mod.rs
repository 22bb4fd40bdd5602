//! The built-in mesh parsers, one module for each format, and the code that they share.
//!
//! A parser is a pure function from bytes to [`MeshData`] or [`ModelData`]: it creates no texture and no handle. It
//! converts to the engine's left-handed, Y-up space, and reports what it cannot represent to `Omissions`. To add a
//! format, write its `load` function and list it in `PARSERS`.

mod assembly;
mod b3d;
pub(super) mod baking;
mod binary;
mod bsp;
pub(super) mod budget;
mod collada;
mod derived_images;
#[cfg_attr(not(feature = "fbx"), path = "fbx/disabled.rs")]
mod fbx;
mod gltf;
mod md2;
mod md3;
mod morph_normals;
mod ms3d;
mod obj;
mod omissions;
mod ply;
mod quake_skins;
mod stl;
mod texture_search;
mod three_ds;
mod tokenizer;
mod triangulation;
mod uri;
mod welding;
mod x;

use super::model_data::ModelData;
use super::{IMeshLoader, MeshData};
use crate::base::{Error, ErrorKind, Result};
use crate::io::{File, FileSystem, extension_of};
use omissions::Omissions;

struct Parser {
    /// In lower case, with no dot.
    extension: &'static str,
    load: Load,
}

#[derive(Clone, Copy)]
enum Load {
    Mesh(Parse<MeshData>),
    /// For a format that has a tree of nodes. As a mesh, its file is flattened.
    Model(Parse<ModelData>),
    /// For a format that has nodes, but whose mesh must have the parts that Irrlicht gives it.
    MeshOrModel(Parse<MeshData>, Parse<ModelData>),
}

type Parse<T> = fn(&File, &FileSystem, &Omissions) -> Result<T>;

const PARSERS: &[Parser] = &[
    Parser { extension: "3ds", load: Load::Mesh(three_ds::load) },
    Parser { extension: "b3d", load: Load::Mesh(b3d::load) },
    Parser { extension: "bsp", load: Load::Mesh(bsp::load) },
    Parser { extension: "dae", load: Load::Model(collada::load) },
    Parser { extension: "fbx", load: Load::Model(fbx::load) },
    Parser { extension: "glb", load: Load::Model(gltf::load) },
    Parser { extension: "gltf", load: Load::Model(gltf::load) },
    Parser { extension: "md2", load: Load::Mesh(md2::load) },
    Parser { extension: "md3", load: Load::Mesh(md3::load) },
    Parser { extension: "ms3d", load: Load::Mesh(ms3d::load) },
    Parser { extension: "obj", load: Load::MeshOrModel(obj::load, obj::load_model) },
    Parser { extension: "ply", load: Load::Mesh(ply::load) },
    Parser { extension: "stl", load: Load::Mesh(stl::load) },
    Parser { extension: "x", load: Load::Mesh(x::load) },
];

/// The mesh loader for every format in `PARSERS`.
pub(crate) struct BuiltInLoader;

impl BuiltInLoader {
    /// Whether files with `extension` have a tree of nodes, which [`load_model`](Self::load_model) reads.
    pub(crate) fn reads_model_extension(&self, extension: &str) -> bool {
        matches!(parser_for(extension), Some(Load::Model(_) | Load::MeshOrModel(..)))
    }

    /// Parses `file` as a tree of nodes, and validates the result.
    pub(crate) fn load_model(&self, file: &File, files: &FileSystem) -> Result<ModelData> {
        let Some(Load::Model(load) | Load::MeshOrModel(_, load)) = parser_for(&extension_of(file.path())) else {
            return Err(Error::new(ErrorKind::Unsupported, "this format has no tree of nodes"));
        };
        let omissions = Omissions::default();
        let model = validated(load(file, files, &omissions)?, file)?;
        omissions.warn(file.path());
        Ok(model)
    }
}

impl IMeshLoader for BuiltInLoader {
    fn reads_extension(&self, extension: &str) -> bool {
        parser_for(extension).is_some()
    }

    fn load(&self, file: &File, files: &FileSystem) -> Result<MeshData> {
        let omissions = Omissions::default();
        let mesh = match parser_for(&extension_of(file.path())) {
            Some(Load::Mesh(load) | Load::MeshOrModel(load, _)) => load(file, files, &omissions)?,
            Some(Load::Model(load)) => {
                let model = validated(load(file, files, &omissions)?, file)?;
                for what in model.lost_by_flattening() {
                    omissions.add(what);
                }
                model.flatten(files.limits())?
            }
            None => return Err(Error::new(ErrorKind::Unsupported, "no mesh loader reads this")),
        };
        omissions.warn(file.path());
        Ok(mesh)
    }
}

fn parser_for(extension: &str) -> Option<Load> {
    PARSERS.iter().find(|parser| parser.extension == extension).map(|parser| parser.load)
}

fn validated(mut model: ModelData, file: &File) -> Result<ModelData> {
    model.file_bytes = model.file_bytes.max(file.bytes().len());
    model.validate()?;
    Ok(model)
}
