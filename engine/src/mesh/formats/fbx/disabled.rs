//! Stands in for the FBX parser in a build without it, so that such a file gets an error that says what to do.

use super::Omissions;
use crate::base::{Error, ErrorKind, Result};
use crate::io::{File, FileSystem};
use crate::mesh::model_data::ModelData;

pub(super) fn load(_: &File, _: &FileSystem, _: &Omissions) -> Result<ModelData> {
    let cause = "FBX needs the cargo feature `fbx`, which this build lacks. Build with `--features fbx`, or export the \
        model as glTF";
    Err(Error::new(ErrorKind::Unsupported, cause))
}
