//! The device in a browser: a canvas for a window, the page's events, and a loop that yields to the page.

mod canvas;
mod dropped_files;
mod keyboard;
mod page_events;
mod pointer;
pub(super) mod program_loop;
mod rumble;
mod text_field;
pub(super) mod window;

/// Drawing with no window uses a canvas that is not in the page.
pub(super) mod headless {
    use crate::base::Result;
    use crate::gpu::WebGlBackend;

    pub(in crate::device) fn open() -> Result<WebGlBackend> {
        WebGlBackend::new(&super::create_element("canvas")?, false)
    }
}

use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Document, HtmlElement};

use crate::base::{Error, ErrorKind, Result, browser_window, js_message};

fn document() -> Result<Document> {
    browser_window()?.document().ok_or_else(|| no_display("the page has no document"))
}

fn create_element<T: JsCast>(tag: &str) -> Result<T> {
    document()?.create_element(tag).map(JsCast::unchecked_into).map_err(|error| no_display(js_message(&error)))
}

fn append_to_page(element: &HtmlElement) -> Result<()> {
    let body = document()?.body().ok_or_else(|| no_display("the page has no body yet"))?;
    body.append_child(element).map(drop).map_err(|error| no_display(js_message(&error)))
}

fn set_style(element: &HtmlElement, property: &str, value: &str) {
    _ = element.style().set_property(property, value);
}

/// Calls a method that a browser may lack or refuse, at once or through a promise. Either gives a warning.
fn request(target: &JsValue, method: &'static str, arguments: &[JsValue]) {
    let function = Reflect::get(target, &method.into()).and_then(JsCast::dyn_into::<Function>);
    let Ok(function) = function else { return log::warn!("this browser does not offer this page {method}") };
    let called = function.apply(target, &arguments.iter().collect());
    spawn_local(async move {
        let outcome = async { JsFuture::from(Promise::resolve(&called?)).await };
        if let Err(error) = outcome.await {
            log::warn!("the browser has refused {method}: {}", js_message(&error));
        }
    });
}

fn no_display(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::NoDisplay, format!("there is no canvas to draw in: {cause}"))
}
