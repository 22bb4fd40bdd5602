//! The built-in mesh parsers, one module for each format, and the code that they share.
//!
//! A parser is a pure function from bytes to [`MeshData`]: it creates no texture and no handle. It converts to the
//! engine's left-handed, Y-up space, and reports what it cannot represent to `Omissions`. To add a format, write its
//! `load` function and list it in `PARSERS`.

mod assembly;
mod b3d;
mod baking;
mod binary;
mod bsp;
mod budget;
mod derived_images;
mod gltf;
mod md2;
mod md3;
mod ms3d;
mod obj;
mod omissions;
mod ply;
mod quake_skins;
mod stl;
mod three_ds;
mod tokenizer;
mod triangulation;
mod x;

use super::{IMeshLoader, MeshData};
use crate::base::{Error, ErrorKind, Result};
use crate::io::{File, FileSystem, extension_of};
use omissions::Omissions;

struct Parser {
    /// In lower case, with no dot.
    extension: &'static str,
    load: fn(&File, &FileSystem, &Omissions) -> Result<MeshData>,
}

const PARSERS: &[Parser] = &[
    Parser { extension: "3ds", load: three_ds::load },
    Parser { extension: "b3d", load: b3d::load },
    Parser { extension: "bsp", load: bsp::load },
    Parser { extension: "glb", load: gltf::load },
    Parser { extension: "gltf", load: gltf::load },
    Parser { extension: "md2", load: md2::load },
    Parser { extension: "md3", load: md3::load },
    Parser { extension: "ms3d", load: ms3d::load },
    Parser { extension: "obj", load: obj::load },
    Parser { extension: "ply", load: ply::load },
    Parser { extension: "stl", load: stl::load },
    Parser { extension: "x", load: x::load },
];

/// The mesh loader for every format in `PARSERS`.
pub(crate) struct BuiltInLoader;

impl IMeshLoader for BuiltInLoader {
    fn reads_extension(&self, extension: &str) -> bool {
        PARSERS.iter().any(|parser| parser.extension == extension)
    }

    fn load(&self, file: &File, files: &FileSystem) -> Result<MeshData> {
        let extension = extension_of(file.path());
        let Some(parser) = PARSERS.iter().find(|parser| parser.extension == extension) else {
            return Err(Error::new(ErrorKind::Unsupported, "no mesh loader reads this"));
        };
        let omissions = Omissions::default();
        let mesh = (parser.load)(file, files, &omissions)?;
        omissions.warn(file.path());
        Ok(mesh)
    }
}
