//! Connects a device's `Clipboard` to the system's.

use std::cell::{LazyCell, RefCell};
use std::rc::Rc;

#[cfg(all(unix, not(target_vendor = "apple")))]
use super::wayland_data::WaylandData;
use crate::base::{Clipboard, Handle};

/// A way to the system's clipboard.
pub(super) enum Access {
    /// Opened when it is first used, since on X11 that takes a connection and a thread. `None` if it failed.
    Arboard(LazyCell<Option<RefCell<arboard::Clipboard>>>),
    #[cfg(all(unix, not(target_vendor = "apple")))]
    Wayland(Rc<WaylandData>),
}

impl Access {
    /// For Windows, macOS and X11.
    pub(super) fn arboard() -> Self {
        Self::Arboard(LazyCell::new(|| match arboard::Clipboard::new() {
            Ok(clipboard) => Some(RefCell::new(clipboard)),
            Err(error) => {
                log::warn!("the system's clipboard cannot be used: {error}");
                None
            }
        }))
    }

    fn read(&self) -> Option<String> {
        match self {
            Self::Arboard(clipboard) => match clipboard.as_ref()?.borrow_mut().get_text() {
                Ok(text) => Some(text),
                Err(arboard::Error::ContentNotAvailable) => Some(String::new()),
                Err(error) => {
                    log::warn!("the clipboard cannot be read: {error}");
                    Some(String::new())
                }
            },
            #[cfg(all(unix, not(target_vendor = "apple")))]
            Self::Wayland(data) => Some(data.clipboard_text()),
        }
    }

    fn write(&self, text: String) {
        match self {
            Self::Arboard(clipboard) => {
                // Windows' programs expect a carriage return before each line feed.
                let text = if cfg!(windows) { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text };
                if let Some(clipboard) = &**clipboard
                    && let Err(error) = clipboard.borrow_mut().set_text(text)
                {
                    log::warn!("the clipboard cannot be set: {error}");
                }
            }
            #[cfg(all(unix, not(target_vendor = "apple")))]
            Self::Wayland(data) => data.set_clipboard_text(text),
        }
    }
}

/// While this lives, the device's clipboard is the system's.
pub(super) struct SystemClipboard {
    clipboard: Handle<Clipboard>,
    access: Rc<Access>,
}

impl SystemClipboard {
    pub(super) fn connect(clipboard: Handle<Clipboard>, access: Access) -> Self {
        let access = Rc::new(access);
        let for_reading = Rc::clone(&access);
        clipboard.set_reader(Some(Box::new(move || for_reading.read())));
        Self { clipboard, access }
    }

    /// Gives the system what the program has copied since the last call.
    pub(super) fn flush(&self) {
        if let Some(text) = self.clipboard.take_copied_text() {
            self.access.write(text);
        }
    }
}

impl Drop for SystemClipboard {
    fn drop(&mut self) {
        self.flush();
        self.clipboard.set_reader(None);
    }
}
