//! The version and the options that decide how the parts of a `.skel` file are laid out.

use super::input::Input;
use crate::base::Result;
use crate::spine::data::{ConstraintKind, SkeletonContent};
use crate::spine::version::Version;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) version: Version,
    /// Whether the file has the nonessential data, which only the editor needs.
    pub(super) has_nonessential: bool,
    /// Before 4.3: the index at which each `ConstraintKind` starts among all constraints, and where the last one ends.
    pub(super) constraint_starts: [usize; 5],
}

impl Layout {
    pub(super) fn since(self, version: Version) -> bool {
        self.version >= version
    }

    /// Whether flags are packed into the bits of a byte, which also say which values are left out.
    pub(super) fn packs_flags(self) -> bool {
        self.since(Version::V4_2)
    }

    /// Skips `bytes` of data that is stored only in a file with nonessential data.
    pub(super) fn skip_nonessential(self, input: &mut Input<'_>, bytes: usize) -> Result<()> {
        input.take(if self.has_nonessential { bytes } else { 0 }).map(drop)
    }

    /// The name of a skin or an event.
    pub(super) fn read_name(self, input: &mut Input<'_>) -> Result<String> {
        let name = if self.packs_flags() { input.optional_text()? } else { input.string_ref()? };
        Ok(name.unwrap_or_default().into_owned())
    }

    /// The index among all constraints for an `index` of the file, which before 4.3 counts within one type.
    pub(super) fn constraint(
        self,
        input: &Input<'_>,
        data: &SkeletonContent,
        kind: ConstraintKind,
        index: usize,
    ) -> Result<usize> {
        let global_index =
            if self.since(Version::V4_3) { index } else { self.constraint_starts[kind as usize] + index };
        match data.constraints.get(global_index) {
            Some(constraint) if constraint.kind() == kind => Ok(global_index),
            _ => Err(input.error(format!("there is no {kind:?} constraint {index}"))),
        }
    }

    pub(super) fn read_constraint(
        self,
        input: &mut Input<'_>,
        data: &SkeletonContent,
        kind: ConstraintKind,
    ) -> Result<usize> {
        let index = input.count()?;
        self.constraint(input, data, kind, index)
    }

    /// The types that have a list of their own before 4.3, in the file's order.
    pub(super) fn constraint_kinds(self) -> &'static [ConstraintKind] {
        use ConstraintKind::{Ik, Path, Physics, Transform};
        if self.since(Version::V4_2) { &[Ik, Transform, Path, Physics] } else { &[Ik, Transform, Path] }
    }
}
