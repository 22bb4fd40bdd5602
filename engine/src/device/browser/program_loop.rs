//! How a program runs in a browser: as a task that yields to the page between frames.

use std::time::Duration;

use js_sys::Promise;
use log::{LevelFilter, Log, Metadata, Record};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{CustomEvent, CustomEventInit};
use web_time::Instant;

use crate::base::{Result, browser_window};

/// Whether [`Device::run`](crate::device::Device::run) can show frames.
pub(in crate::device) const CAN_BLOCK: bool = false;

/// The page's window gets this event when the program ends. Its `detail` is the error's text, or null.
const END_EVENT: &str = "marshlight-end";

/// A refresh that comes this much too early still starts the frame. Otherwise a frame cap at the monitor's rate would
/// lose every other refresh to jitter.
const EARLY_TOLERANCE: Duration = Duration::from_millis(4);

struct ConsoleLogger;

impl Log for ConsoleLogger {
    /// gilrs warns that it has no mapping for each pad, and a browser's pads need none.
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        !metadata.target().starts_with("gilrs")
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            console_log::log(record);
        }
    }

    fn flush(&self) {}
}

pub(in crate::device) fn launch(program: impl Future<Output = Result<()>> + 'static) -> Result<()> {
    // Standard error leads nowhere in a browser. A logger that the program has set stays.
    if log::set_logger(&ConsoleLogger).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        announce_end(Some(panic.to_string()));
    }));
    spawn_local(async {
        let error = program.await.err().inspect(|error| log::error!("{error}"));
        announce_end(error.map(|error| error.to_string()));
    });
    Ok(())
}

fn announce_end(error: Option<String>) {
    let init = CustomEventInit::new();
    init.set_detail(&error.into());
    if let (Ok(window), Ok(event)) = (browser_window(), CustomEvent::new_with_event_init_dict(END_EVENT, &init)) {
        _ = window.dispatch_event(&event);
    }
}

/// A page cannot sleep.
pub(in crate::device) fn sleep_until(_: Instant) {}

/// Waits for the first refresh of the screen at which `due` has come. A hidden page has none.
pub(in crate::device) async fn wait_until(due: Instant) {
    let Ok(window) = browser_window() else { return };
    loop {
        _ = JsFuture::from(Promise::new(&mut |wake, _| _ = window.request_animation_frame(&wake))).await;
        if Instant::now() + EARLY_TOLERANCE >= due {
            return;
        }
    }
}
