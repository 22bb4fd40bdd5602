//! The program in a page of the gallery, which has no command line and no terminal.

use clap::Parser;
use log::{LevelFilter, Log, Metadata, Record};
use marshlight::{Error, ErrorKind};
use wasm_bindgen::prelude::wasm_bindgen;

/// Shadows the standard macro, whose output a browser drops, so that the tutorials' text appears in the page.
macro_rules! println {
    ($($format:tt)*) => {
        $crate::page::print_line(&format!($($format)*))
    };
}

pub fn print_line(line: &str) {
    append_line("output", line);
}

fn append_line(element_id: &str, line: &str) {
    if let Some(element) = web_sys::window().and_then(|window| window.document()?.get_element_by_id(element_id)) {
        _ = element.append_with_str_2(line, "\n");
        element.set_scroll_top(element.scroll_height());
    }
}

/// Shows warnings and errors to the visitor, as well as on the console.
struct PageLogger;

impl Log for PageLogger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with("marshlight")
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            let line = record.args().to_string();
            append_line("status", &line);
            web_sys::console::warn_1(&line.into());
        }
    }

    fn flush(&self) {}
}

/// Starts the command that has these `words`.
#[wasm_bindgen]
pub fn run_command(words: Vec<String>) {
    if log::set_logger(&PageLogger).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
    _ = marshlight::launch(async {
        let arguments = crate::Arguments::try_parse_from(std::iter::once("marshlight".to_owned()).chain(words));
        crate::run(arguments.map_err(|error| Error::new(ErrorKind::InvalidCall, error))?).await
    });
}
