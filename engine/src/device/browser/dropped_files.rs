//! Files that are dropped on the canvas. A page is told no paths, so each drop's files get a folder of their own.

use std::path::PathBuf;
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicU32, Ordering};

use js_sys::Uint8Array;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{DragEvent, File};

use super::page_events::{Listeners, PageEvents};
use crate::base::{Event, js_message};
use crate::io::receive_file;

/// Numbers the folders. Caches go by path, so a file that is changed and dropped again needs a new one.
static DROP_COUNT: AtomicU32 = AtomicU32::new(0);

pub(super) fn listen(listeners: &mut Listeners, page: &PageEvents) {
    // Otherwise the browser would leave the page to show the file.
    listeners.add(&page.canvas.element, "dragover", |_, event: &DragEvent| event.prevent_default());
    listeners.add(&page.canvas.element, "drop", |page, event: &DragEvent| {
        event.prevent_default();
        if let Some(list) = event.data_transfer().and_then(|data| data.files()) {
            let files = (0..list.length()).filter_map(|index| list.get(index)).collect();
            spawn_local(read_all(files, Rc::downgrade(page)));
        }
    });
}

/// The events come when all the files have been read, so that a model finds its textures.
async fn read_all(files: Vec<File>, page: Weak<PageEvents>) {
    let folder = PathBuf::from(format!("dropped/{}", DROP_COUNT.fetch_add(1, Ordering::Relaxed) + 1));
    let mut paths = Vec::new();
    for file in files {
        match JsFuture::from(file.array_buffer()).await {
            Ok(bytes) => {
                let path = folder.join(file.name());
                receive_file(&path, Uint8Array::new(&bytes));
                paths.push(path);
            }
            Err(error) => log::warn!("{}: cannot be read, or is a folder: {}", file.name(), js_message(&error)),
        }
    }
    if let Some(page) = page.upgrade() {
        for path in paths {
            page.push(Event::FileDropped(path));
        }
    }
}
