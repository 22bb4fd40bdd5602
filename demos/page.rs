//! The program in a page of the gallery, which has no command line and no terminal.

use clap::Parser;
use marshlight::{Error, ErrorKind};
use wasm_bindgen::prelude::wasm_bindgen;

/// Shadows the standard macro, whose output a browser drops, so that the tutorials' text appears in the page.
macro_rules! println {
    ($($format:tt)*) => {
        $crate::page::print_line(&format!($($format)*))
    };
}

pub fn print_line(line: &str) {
    if let Some(output) = web_sys::window().and_then(|window| window.document()?.get_element_by_id("output")) {
        _ = output.append_with_str_2(line, "\n");
        output.set_scroll_top(output.scroll_height());
    }
}

/// Starts the command that has these `words`.
#[wasm_bindgen]
pub fn run_command(words: Vec<String>) {
    _ = marshlight::launch(async {
        let arguments = crate::Arguments::try_parse_from(std::iter::once("marshlight".to_owned()).chain(words));
        crate::run(arguments.map_err(|error| Error::new(ErrorKind::InvalidCall, error))?).await
    });
}
