//! Unsupported features that a file uses and that would change its appearance. One warning for each file lists them
//! all.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

/// The longest list. A damaged file could name any number of unknown features.
const MAX_LISTED: usize = 32;

/// The unsupported features that a parser has met so far in one file, in alphabetical order.
#[derive(Default)]
pub(super) struct Omissions(RefCell<BTreeSet<String>>);

impl Omissions {
    /// Records a feature. `what` is a noun phrase that completes "these are left out: ". It is listed once, however
    /// often it is added.
    pub(super) fn add(&self, what: &str) {
        let mut listed = self.0.borrow_mut();
        if listed.len() < MAX_LISTED && !listed.contains(what) {
            listed.insert(what.to_owned());
        }
    }

    /// Logs the warning for `file`, if anything was omitted.
    pub(super) fn warn(self, file: &Path) {
        let listed = Vec::from_iter(self.0.into_inner());
        if !listed.is_empty() {
            log::warn!("{}: these are left out: {}", file.display(), listed.join("; "));
        }
    }
}
