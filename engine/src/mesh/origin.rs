//! Where a mesh's geometry came from, which is all that a scene file says of it.

use std::path::{Path, PathBuf};

use super::Mesh;
use crate::base::Handle;

#[derive(Clone, Debug, Default)]
pub(crate) enum Origin {
    #[default]
    Unknown,
    File(PathBuf),
    /// A file's geometry in other materials.
    RepaintedFile(PathBuf),
    /// The name of the function that made it, and that function's arguments.
    Shape(&'static str, Vec<f32>),
}

impl Origin {
    pub(super) fn repainted(&self) -> Self {
        if let Self::File(path) = self { Self::RepaintedFile(path.clone()) } else { self.clone() }
    }
}

impl Mesh {
    /// An empty mesh that stands in for a file which could not be loaded.
    pub(crate) fn in_place_of(file: &Path) -> Handle<Self> {
        Self::of(Vec::new(), Vec::new(), None).coming_from(Origin::File(file.to_owned()))
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) | Origin::RepaintedFile(path) => Some(path),
            Origin::Unknown | Origin::Shape(..) => None,
        }
    }

    /// Whether loading its file gives its materials too.
    pub(crate) fn is_as_in_file(&self) -> bool {
        matches!(self.origin, Origin::File(_))
    }

    pub(super) fn coming_from(mut self, origin: Origin) -> Handle<Self> {
        self.origin = origin;
        Handle::new(self)
    }
}
