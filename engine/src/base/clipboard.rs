//! The clipboard's text. A window passes on what is copied when it is polled, and says how to read the system's.

use std::cell::{Cell, RefCell};

/// Reads the system's clipboard. It returns an empty text if that holds none, and `None` if it cannot be reached.
type Reader = Box<dyn FnMut() -> Option<String>>;

/// The system's clipboard, for text. A device with no window has one of its own, in memory.
///
/// ```
/// # use marshlight::prelude::*;
/// # let device = Device::builder().driver(DriverType::Null).build()?;
/// device.clipboard().set_text("seed 42");
/// assert_eq!(device.clipboard().text(), "seed 42");
/// # Ok::<(), marshlight::Error>(())
/// ```
#[doc(alias = "IOSOperator")]
pub struct Clipboard {
    /// The text that was last set or supplied.
    text: RefCell<String>,
    /// Whether the program has set `text`, and the window has yet to give it to the system.
    is_pending: Cell<bool>,
    reader: RefCell<Option<Reader>>,
}

impl Clipboard {
    pub(crate) fn new() -> Self {
        Self { text: RefCell::default(), is_pending: Cell::new(false), reader: RefCell::default() }
    }

    /// The clipboard's text, with line feeds for its line ends. It is empty if the clipboard holds no text.
    ///
    /// This may wait for another program to answer, so call it when the user pastes and not in every frame.
    #[doc(alias = "getTextFromClipboard")]
    pub fn text(&self) -> String {
        let from_system = match &mut *self.reader.borrow_mut() {
            Some(read) if !self.is_pending.get() => read(),
            _ => None,
        };
        from_system.unwrap_or_else(|| self.text.borrow().clone()).replace("\r\n", "\n")
    }

    /// Replaces what the clipboard holds. Other programs see it from the start of the next frame.
    #[doc(alias = "copyToClipboard")]
    pub fn set_text(&self, text: &str) {
        self.text.replace(text.to_owned());
        self.is_pending.set(true);
    }

    /// The text that the program has set since the last call, for the window to give to the system.
    pub(crate) fn take_copied_text(&self) -> Option<String> {
        self.is_pending.take().then(|| self.text.borrow().clone())
    }

    /// For a window that can read the system's clipboard at any time. `None` disconnects it.
    pub(crate) fn set_reader(&self, reader: Option<Reader>) {
        self.reader.replace(reader);
    }

    /// For a window that is told the system's text only as the user pastes. Call it before that key's event is posted.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "a desktop's window sets a reader instead"))]
    pub(crate) fn supply_text(&self, text: String) {
        self.text.replace(text);
        self.is_pending.set(false);
    }
}

impl std::fmt::Debug for Clipboard {
    /// The text is left out, since it may be a password.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Clipboard").finish_non_exhaustive()
    }
}
