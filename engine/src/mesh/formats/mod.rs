//! A parser for each format that is built in.

mod assembly;
mod b3d;
mod baking;
mod bsp;
mod gltf;
mod md2;
mod md3;
mod ms3d;
mod obj;
mod ply;
mod records;
mod stl;
mod three_ds;
mod words;
mod x;

use super::{IMeshLoader, MeshData};
use crate::base::{Error, ErrorKind, Result};
use crate::io::{File, FileSystem, extension_of};

type Parser = fn(&File, &FileSystem) -> Result<MeshData>;

const PARSERS: &[(&str, Parser)] = &[
    ("3ds", three_ds::load),
    ("b3d", b3d::load),
    ("bsp", bsp::load),
    ("glb", gltf::load),
    ("gltf", gltf::load),
    ("md2", md2::load),
    ("md3", md3::load),
    ("ms3d", ms3d::load),
    ("obj", obj::load),
    ("ply", ply::load),
    ("stl", stl::load),
    ("x", x::load),
];

pub(crate) struct BuiltInLoader;

impl IMeshLoader for BuiltInLoader {
    fn reads_extension(&self, extension: &str) -> bool {
        PARSERS.iter().any(|parser| parser.0 == extension)
    }

    fn load(&self, file: &File, files: &FileSystem) -> Result<MeshData> {
        let parser = PARSERS.iter().find(|parser| parser.0 == extension_of(file.path()));
        parser.ok_or_else(|| Error::new(ErrorKind::Unsupported, "no mesh loader reads this"))?.1(file, files)
    }
}
