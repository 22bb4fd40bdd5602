//! Writing a file whole or not at all.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::base::{Error, ErrorKind, Result};

/// A file that takes its name only when it is committed. Dropped before that, it leaves nothing behind.
pub(crate) struct OutputFile {
    temporary: NamedTempFile,
    path: PathBuf,
}

impl OutputFile {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
        // Committing would replace a device such as /dev/null with a plain file.
        if path.exists() && !path.is_file() {
            return Err(cannot_write(path, "it is a folder or a device"));
        }
        // `make_in` gives the usual permissions, where `new_in` would make the file private.
        let temporary = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name));
        let temporary = temporary.map_err(|error| cannot_write(path, error))?;
        if let Ok(replaced) = path.metadata() {
            temporary.as_file().set_permissions(replaced.permissions()).map_err(|error| cannot_write(path, error))?;
        }
        Ok(Self { temporary, path: path.to_owned() })
    }

    pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
        let mut output = Self::create(path)?;
        output.temporary.write_all(bytes).map_err(|error| cannot_write(path, error))?;
        output.commit()
    }

    pub(crate) fn writer(&self) -> Result<fs::File> {
        self.temporary.as_file().try_clone().map_err(|error| self.error(error))
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        cannot_write(&self.path, cause)
    }

    pub(crate) fn commit(self) -> Result<()> {
        // Or a power cut could leave an empty file in place of both. A first import writes too many files to wait for.
        if self.path.exists() {
            self.temporary.as_file().sync_all().map_err(|error| self.error(error))?;
        }
        self.temporary.persist(&self.path).map(drop).map_err(|failure| cannot_write(&self.path, failure.error))
    }
}

fn cannot_write(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("cannot be written: {cause}")).in_file(path)
}
