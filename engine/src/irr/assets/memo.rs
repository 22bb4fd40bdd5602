//! Memoising the assets of one load, so that each is loaded once.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::base::Result;

/// A memo of loaded assets, by name. Failures are not remembered.
#[derive(Debug)]
pub(crate) struct Memo<T>(RefCell<HashMap<String, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> Memo<T> {
    pub(crate) fn get_or_load(&self, name: &str, load: impl FnOnce() -> Result<T>) -> Result<T> {
        if let Some(known) = self.0.borrow().get(name) {
            return Ok(known.clone());
        }
        let loaded = load()?;
        self.0.borrow_mut().insert(name.to_owned(), loaded.clone());
        Ok(loaded)
    }
}
