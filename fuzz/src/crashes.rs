//! Keeps the shortest input for each source line that panics. The run goes on, so a common crash hides no rare one.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Mutex;

use marshlight::{Error, ErrorKind};

/// A file name for the first panic of this input, and its message.
static PANIC: Mutex<Option<(String, String)>> = Mutex::new(None);

pub fn record_panics() {
    std::sync::LazyLock::force(&crate::FORMAT);
    panic::set_hook(Box::new(|info| {
        let place = info.location().unwrap();
        let file = place.file().rsplit("/src/").next().unwrap().replace('/', "-");
        let words = info.payload_as_str().unwrap_or_default().chars().filter(char::is_ascii_alphabetic);
        let name = format!("panic-{file}-{}-{}", place.line(), words.take(8).collect::<String>());
        PANIC.lock().unwrap().get_or_insert((name, info.to_string()));
    }));
}

pub fn keep_if_new(input: &[u8], work: impl FnOnce()) {
    _ = panic::catch_unwind(AssertUnwindSafe(work));
    let Some((name, message)) = PANIC.lock().unwrap().take() else { return };
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("artifacts").join(&*crate::NAME).join(name);
    if !path.metadata().is_ok_and(|known| known.len() <= input.len() as u64) {
        std::fs::write(&path, input).unwrap();
        std::fs::write(path.with_added_extension("txt"), message + "\n").unwrap();
    }
}

/// Panics unless `error` names its file and place. JSON formats are exempt from the place, which is in their cause.
pub fn check_error_location(error: &Error) {
    let is_json = ["json", "gl", "creator", "spine"].iter().any(|word| crate::NAME.contains(word));
    let is_located = error.place().is_some() || is_json || error.kind() != ErrorKind::Malformed;
    assert!(error.file().is_some() && is_located, "{} (no file or no place: {error})", error.cause());
}
