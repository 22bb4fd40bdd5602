//! Keeping one input for each place that panics. The run goes on, so that a common fault hides no rare one.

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

/// JSON gives its place as a path at the start of the cause.
pub fn check_wording(error: &Error) {
    let is_json = ["json", "gl", "creator", "spine"].iter().any(|word| crate::NAME.contains(word));
    let is_placed = error.place().is_some() || is_json || error.kind() != ErrorKind::Malformed;
    assert!(error.file().is_some() && is_placed, "{} (no file or no place: {error})", error.cause());
}
