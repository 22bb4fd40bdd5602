//! What every module that calls a browser needs.

use wasm_bindgen::{JsCast, JsValue};

use super::{Error, ErrorKind, Result};

/// The page's global object.
pub(crate) fn browser_window() -> Result<web_sys::Window> {
    web_sys::window().ok_or_else(|| Error::new(ErrorKind::NoDisplay, "the engine must run in a page, not in a worker"))
}

/// Whether the user has clicked, tapped or pressed a key. `None` in a browser that is too old to tell.
pub(crate) fn user_activation() -> Option<web_sys::UserActivation> {
    Some(web_sys::window()?.navigator().user_activation()).filter(|activation| activation.is_object())
}

/// The text of something that JavaScript has thrown.
pub(crate) fn js_message(thrown: &JsValue) -> String {
    match thrown.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => format!("{thrown:?}"),
    }
}
