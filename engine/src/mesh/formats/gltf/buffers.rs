//! glTF buffers: the bytes of a GLB's binary chunk, of data URIs and of external files.

use std::borrow::Cow;
use std::collections::hash_map::{Entry, HashMap};
use std::rc::Rc;

use super::{extensions, meshopt};
use crate::base::{Error, Result};
use crate::io::{Encoding, File, FileSystem, Json, from_base64};
use crate::mesh::formats::uri::percent_decoded;

/// The value of a `uri` property: the bytes of a data URI, or a percent-decoded relative path.
pub(super) enum Uri {
    Data(Vec<u8>),
    Path(String),
}

impl Uri {
    pub(super) fn read(json: Json<'_>) -> Result<Self> {
        let text = json.text()?;
        if !text.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            return Ok(Self::Path(Encoding::default().decode(&percent_decoded(text)).into()));
        }
        let (header, data) = text.split_once(',').ok_or_else(|| json.error("this data URI has no comma"))?;
        let data = percent_decoded(data);
        if !header.to_ascii_lowercase().ends_with(";base64") {
            return Ok(Self::Data(data.into()));
        }
        from_base64(&String::from_utf8_lossy(&data)).map(Self::Data).map_err(|error| json.locate(error))
    }
}

enum Buffer<'a> {
    Embedded(Cow<'a, [u8]>),
    External(Rc<File>),
}

impl Buffer<'_> {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Embedded(bytes) => bytes,
            Self::External(file) => file.bytes(),
        }
    }
}

pub(super) struct Buffers<'a> {
    buffers: Vec<Buffer<'a>>,
    file_bytes: usize,
}

impl<'a> Buffers<'a> {
    /// Loads every buffer of the document. `chunk`, a GLB's binary chunk, goes to the first buffer that has no `uri`.
    pub(super) fn load(root: Json<'_>, mut chunk: Option<&'a [u8]>, file: &File, files: &FileSystem) -> Result<Self> {
        // An external file is read once, however many buffers name it.
        let mut external_files = HashMap::new();
        let mut read_once = |path: &str| -> Result<Rc<File>> {
            Ok(Rc::clone(match external_files.entry(files.locate_beside(file.path(), path.as_ref())?.identity()) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(Rc::new(files.read_beside(file.path(), path)?)),
            }))
        };
        let uses_meshopt = extensions::used(root).any(|name| meshopt::EXTENSIONS.contains(&name));
        let buffers = root.get("buffers").list(|json| {
            let uri = json.get("uri");
            // A fallback buffer holds what compressed views decode to, for readers that cannot. It may have no data.
            let is_marked = meshopt::extension_of(json).map_or(Ok(false), |marks| marks.get("fallback").flag())?;
            if is_marked || (uses_meshopt && uri.present().is_none() && chunk.is_none()) {
                return Ok(Buffer::Embedded(Cow::Borrowed(&[])));
            }
            let glb_chunk = if uri.present().is_none() { chunk.take() } else { None };
            let buffer = match glb_chunk {
                Some(chunk) => Buffer::Embedded(chunk.into()),
                None => match Uri::read(uri)? {
                    Uri::Data(bytes) => Buffer::Embedded(bytes.into()),
                    Uri::Path(path) => {
                        Buffer::External(read_once(&path).map_err(|error| uri.locate(Error::new(error.kind(), error)))?)
                    }
                },
            };
            let length = json.get("byteLength");
            let found = buffer.bytes().len();
            if length.count()? > found {
                return Err(length.error(format!("{} bytes are promised, but there are {found}", length.count()?)));
            }
            Ok(buffer)
        })?;
        let file_bytes =
            file.bytes().len() + external_files.values().map(|external| external.bytes().len()).sum::<usize>();
        Ok(Self { buffers, file_bytes })
    }

    /// The bytes of the buffer at `index`, which must be an index into the document's `buffers`.
    pub(super) fn bytes(&self, index: usize) -> &[u8] {
        self.buffers[index].bytes()
    }

    /// The total size of the document's file and its external buffers.
    pub(super) fn file_bytes(&self) -> usize {
        self.file_bytes
    }
}
