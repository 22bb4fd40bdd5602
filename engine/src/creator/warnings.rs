//! Warnings about one file, each given once.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt::Display;
use std::path::PathBuf;

/// Locating a value for a warning searches its document, so a file that is wrong everywhere would take too long.
const MAX_WARNINGS_PER_FILE: usize = 100;

/// Remembers the topics on which a file has had a warning. `Warnings::default()` is silent, for reading a file again.
#[derive(Default)]
pub(super) struct Warnings {
    file: Option<PathBuf>,
    topics: RefCell<HashSet<String>>,
}

impl Warnings {
    pub(super) fn for_file(file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), topics: RefCell::default() }
    }

    /// Logs `message` after the file's name, unless the file has had a warning on `topic`.
    pub(super) fn warn_once<M: Display>(&self, topic: &str, message: impl FnOnce() -> M) {
        let Some(file) = &self.file else { return };
        let count = self.topics.borrow().len();
        if count > MAX_WARNINGS_PER_FILE || self.topics.borrow().contains(topic) {
            return;
        }
        self.topics.borrow_mut().insert(topic.to_owned());
        if count < MAX_WARNINGS_PER_FILE {
            log::warn!("{}: {}", file.display(), message());
        } else {
            log::warn!("{}: further warnings about this file are left out", file.display());
        }
    }

    /// Logs `message`, unless the file has had the same one.
    pub(super) fn warn(&self, message: &str) {
        self.warn_once(message, || message);
    }
}
