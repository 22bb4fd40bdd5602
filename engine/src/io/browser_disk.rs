//! What stands in for the disk in a browser: the files that were fetched or dropped, and those saved in `localStorage`.
//!
//! Like a disk, it is shared by every device of the program.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use js_sys::Uint8Array;
use web_sys::Storage;

use super::paths::virtual_path_key;
use super::{Limits, from_base64};
use crate::base::{Error, ErrorKind, Result, browser_window, js_message};

/// A saved file is the item of this prefix, the page's folder and its path. The value is its bytes in base64.
const STORAGE_PREFIX: &str = "marshlight:";

thread_local! {
    /// By [`virtual_path_key`]. The bytes stay in JavaScript's memory, because WebAssembly's never shrinks.
    static RECEIVED: RefCell<HashMap<String, Uint8Array>> = RefCell::default();
}

#[derive(Default)]
pub(super) struct BrowserDisk;

impl BrowserDisk {
    pub(super) fn find(&self, path: &Path) -> Option<PathBuf> {
        (received(path).is_some() || saved(path).is_some()).then(|| path.to_owned())
    }
}

/// Makes `bytes` the file `path`, until the page is closed.
pub(crate) fn receive_file(path: &Path, bytes: Uint8Array) {
    RECEIVED.with_borrow_mut(|files| files.insert(virtual_path_key(path), bytes));
}

pub(super) fn read_from_disk(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    if let Some(text) = saved(path) {
        let bytes = from_base64(&text)?;
        return limits.check_file_bytes(bytes.len() as u64).map(|()| bytes);
    }
    let bytes = received(path).ok_or_else(|| Error::new(ErrorKind::NotFound, "there is no such file"))?;
    limits.check_file_bytes(bytes.length().into())?;
    Ok(bytes.to_vec())
}

/// The browser replaces an item whole or not at all.
pub(super) fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let cannot_write = |cause: &str| Error::new(ErrorKind::Io, format!("cannot be written: {cause}")).in_file(path);
    let storage = storage().ok_or_else(|| cannot_write("the browser lets this page store nothing"))?;
    storage
        .set_item(&item_name(path), &BASE64_STANDARD.encode(bytes))
        .map_err(|error| cannot_write(&js_message(&error)))
}

fn received(path: &Path) -> Option<Uint8Array> {
    RECEIVED.with_borrow(|files| files.get(&virtual_path_key(path)).cloned())
}

fn saved(path: &Path) -> Option<String> {
    storage()?.get_item(&item_name(path)).ok()?
}

fn storage() -> Option<Storage> {
    browser_window().ok()?.local_storage().ok()?
}

/// All the pages of an origin share one storage, and may be different programs.
fn item_name(path: &Path) -> String {
    let page = browser_window().ok().and_then(|window| window.location().pathname().ok()).unwrap_or_default();
    let folder = page.rsplit_once('/').map_or("", |(folder, _)| folder);
    format!("{STORAGE_PREFIX}{folder}/{}", virtual_path_key(path))
}
