//! The header of a `.skel` file, which gives its version.

use std::path::Path;

use super::input::Input;
use super::layout::Layout;
use crate::base::{Error, ErrorKind, Place, Result};
use crate::io::Limits;
use crate::spine::data::Builder;
use crate::spine::version::Version::{self, V3_4, V3_5, V3_7, V3_8, V4_2};
use crate::spine::version::{READABLE_VERSIONS, VersionNumber, unsupported};

/// A `.skel` file that has been read as far as its version.
pub(in crate::spine) struct SkelFile<'a> {
    pub(super) input: Input<'a>,
    pub(super) version: Version,
    pub(super) editor_version: String,
}

pub(in crate::spine) fn has_version_header(bytes: &[u8]) -> bool {
    find_version(bytes, Limits::default()).is_some()
}

/// Reads the version, and fails if it is not one that can be read.
pub(in crate::spine) fn open(bytes: &[u8], limits: Limits) -> Result<SkelFile<'_>> {
    let Some(VersionHeader { editor_version, input }) = find_version(bytes, limits) else {
        let cause =
            format!("this is not a Spine skeleton, or a very old one: it names no version; {READABLE_VERSIONS}");
        return Err(Error::malformed(Place::Offset(0), cause));
    };
    match VersionNumber::parse(&editor_version).and_then(Version::exactly) {
        Some(version) if version >= V3_4 => Ok(SkelFile { input, version, editor_version }),
        _ => Err(unsupported(&editor_version)),
    }
}

struct VersionHeader<'a> {
    editor_version: String,
    /// Positioned just after the version.
    input: Input<'a>,
}

fn find_version(bytes: &[u8], limits: Limits) -> Option<VersionHeader<'_>> {
    /// More than a hash and a version take. The limit keeps the test of a file of another kind cheap.
    const MAX_HEADER_BYTES: usize = 256;
    // The version follows a hash, which is eight bytes from 4.0 on and a string before. Both readings are tried.
    [true, false].into_iter().find_map(|has_fixed_hash| {
        let mut header = Input::new(&bytes[..bytes.len().min(MAX_HEADER_BYTES)], limits);
        if has_fixed_hash {
            header.take(8).ok()?;
        } else {
            header.text().ok()?;
        }
        let text = header.text().ok()?;
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_+ ".contains(&byte));
        if !is_plain || VersionNumber::parse(&text).is_none() {
            return None;
        }
        let mut input = Input::new(bytes, limits);
        input.take(header.offset()).ok()?;
        Some(VersionHeader { editor_version: text.into_owned(), input })
    })
}

impl SkelFile<'_> {
    /// Reads the header from after the version, and the string table.
    pub(super) fn read_rest_of_header(&mut self, builder: &mut Builder) -> Result<Layout> {
        let Self { input, version, .. } = self;
        let _bounds = input.take(if *version >= V3_8 { 16 } else { 8 })?;
        builder.data.reference_scale = input.float_if(*version >= V4_2, 100.0)?;
        let layout = Layout { version: *version, has_nonessential: input.flag()?, constraint_starts: [0; 5] };
        if layout.has_nonessential {
            let _frames_a_second = input.take(if layout.since(V3_5) { 4 } else { 0 })?;
            let _images_folder = input.text()?;
            if layout.since(V3_7) {
                let _audio_folder = input.text()?;
            }
        }
        if layout.since(V3_8) {
            input.strings = Some(input.list(Input::text)?);
        }
        Ok(layout)
    }

    fn is_beta(&self) -> bool {
        self.editor_version.contains("beta")
    }

    /// Looks for signs that the file was not laid out as its version says. Call this once everything has been read.
    pub(super) fn check_layout(&self, file: &Path) -> Result<()> {
        let rest = self.input.rest();
        if rest.iter().any(|&byte| byte != 0) {
            let problem = format!("{} bytes follow the end of the skeleton", rest.len());
            if self.is_beta() {
                return Err(self.input.error(problem));
            }
            log::warn!("{}: {problem}, and are not read", file.display());
        }
        if ["3.5.00", "3.5.01"].iter().any(|early| self.editor_version.starts_with(early)) {
            log::warn!(
                "{}: Spine {} has inherit modes of its own, which are not read",
                file.display(),
                self.editor_version
            );
        }
        Ok(())
    }

    /// Layouts changed during the betas, so a beta's export that cannot be parsed may not be damaged. The error says
    /// so.
    pub(super) fn with_beta_hint(&self, error: Error) -> Error {
        if !self.is_beta() || error.kind() != ErrorKind::Malformed {
            return error;
        }
        let cause = format!(
            "{}. This is an export of Spine {}, and a beta may have a layout of its own; {READABLE_VERSIONS}",
            error.cause(),
            self.editor_version
        );
        Error::new(error.kind(), cause)
    }
}
