//! The bytes that a document refers to: a GLB's chunk, data URIs and other files.

use std::borrow::Cow;
use std::collections::hash_map::{Entry, HashMap};
use std::rc::Rc;

use super::{Document, required};
use crate::base::{Error, Result};
use crate::io::{File, FileSystem, Json, Reader, from_base64};

/// What a `uri` stands for.
pub(super) enum Uri {
    Data(Vec<u8>),
    Path(String),
}

impl Uri {
    pub(super) fn read(json: Json<'_>) -> Result<Self> {
        let text = json.text()?;
        if !text.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            return Ok(Self::Path(String::from_utf8_lossy(&percent_decoded(text)).into()));
        }
        let (header, data) = text.split_once(',').ok_or_else(|| json.error("this data URI has no comma"))?;
        let data = percent_decoded(data);
        if !header.to_ascii_lowercase().ends_with(";base64") {
            return Ok(Self::Data(data.into()));
        }
        from_base64(&String::from_utf8_lossy(&data)).map(Self::Data).map_err(|error| json.locate(error))
    }
}

/// A `%` that two hexadecimal digits do not follow stands for itself.
fn percent_decoded(text: &str) -> Cow<'_, [u8]> {
    if !text.contains('%') {
        return text.as_bytes().into();
    }
    let (mut rest, mut bytes) = (text.as_bytes(), Vec::with_capacity(text.len()));
    while let [first, after @ ..] = rest {
        let digit = |index: usize| char::from(*after.get(index)?).to_digit(16);
        let (byte, length) = match (first, digit(0), digit(1)) {
            (b'%', Some(high), Some(low)) => ((high * 16 + low) as u8, 3),
            _ => (*first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes.into()
}

enum Buffer<'a> {
    Inside(Cow<'a, [u8]>),
    Beside(Rc<File>),
}

impl Buffer<'_> {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Inside(bytes) => bytes,
            Self::Beside(file) => file.bytes(),
        }
    }
}

pub(super) struct Buffers<'a> {
    buffers: Vec<Buffer<'a>>,
    file_bytes: usize,
}

impl<'a> Buffers<'a> {
    pub(super) fn load(root: Json<'_>, mut chunk: Option<&'a [u8]>, file: &File, files: &FileSystem) -> Result<Self> {
        // A file is held once, however many buffers name it.
        let mut others = HashMap::new();
        let mut read_once = |path: &str| -> Result<Rc<File>> {
            Ok(Rc::clone(match others.entry(files.locate_beside(file.path(), path.as_ref())?.identity()) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(Rc::new(files.read_beside(file.path(), path)?)),
            }))
        };
        let buffers = root.get("buffers").list(|json| {
            let uri = json.get("uri");
            let buffer = match chunk.take_if(|_| uri.present().is_none()) {
                Some(chunk) => Buffer::Inside(chunk.into()),
                None => match Uri::read(uri)? {
                    Uri::Data(bytes) => Buffer::Inside(bytes.into()),
                    Uri::Path(path) => {
                        Buffer::Beside(read_once(&path).map_err(|error| uri.locate(Error::new(error.kind(), error)))?)
                    }
                },
            };
            let (length, found) = (json.get("byteLength"), buffer.bytes().len());
            if length.count()? > found {
                return Err(length.error(format!("{} bytes are promised, but there are {found}", length.count()?)));
            }
            Ok(buffer)
        })?;
        let file_bytes = file.bytes().len() + others.values().map(|other| other.bytes().len()).sum::<usize>();
        Ok(Self { buffers, file_bytes })
    }

    /// The size of the document's file and of those of its buffers.
    pub(super) fn file_bytes(&self) -> usize {
        self.file_bytes
    }
}

impl Document<'_> {
    /// The bytes of the buffer view whose number is `reference`, and its stride, which is 0 if it has none.
    pub(super) fn view(&self, reference: Json<'_>) -> Result<(Reader<'_>, usize)> {
        let view = self.find("bufferViews", reference)?.1;
        let buffer = Reader::new(self.buffers.buffers[self.find("buffers", view.get("buffer"))?.0].bytes());
        let (offset, length) = (view.get("byteOffset").count()?, required(view.get("byteLength"))?.count()?);
        let bytes = buffer.skipped(offset).and_then(|mut rest| rest.take(length));
        Ok((bytes.map_err(|error| view.locate(error))?, view.get("byteStride").count()?))
    }
}
