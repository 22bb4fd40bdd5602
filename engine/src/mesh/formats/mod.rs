//! A parser for each format that is built in.

mod obj;

use super::{IMeshLoader, MeshData};
use crate::base::{Error, ErrorKind, Result};
use crate::io::{File, FileSystem, extension_of};

type Parser = fn(&File, &FileSystem) -> Result<MeshData>;

const PARSERS: &[(&str, Parser)] = &[("obj", obj::load)];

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
