//! Opening a WebGL2 context, what it can do, and its objects.

use std::ops::Deref;

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::{Int32Array, JSON};
use wasm_bindgen::JsCast;
use web_sys::{HtmlCanvasElement, WebGl2RenderingContext as Gl};

use crate::base::{Error, ErrorKind, Result, js_message};
use crate::gpu::backend::{BackendInfo, Features, is_software_renderer};

/// Frames are drawn offscreen and copied in, so the canvas needs only opaque colour.
const CONTEXT_ATTRIBUTES: &str = r#"{"alpha": false, "depth": false, "stencil": false, "antialias": false}"#;

/// Of the extension `WEBGL_debug_renderer_info`.
const UNMASKED_RENDERER: u32 = 0x9246;

/// A WebGL object, which is deleted when this is dropped.
pub(super) struct Object<T> {
    gl: Gl,
    object: T,
    delete: fn(&Gl, Option<&T>),
}

impl<T> Object<T> {
    pub(super) fn new(gl: &Gl, created: Option<T>, delete: fn(&Gl, Option<&T>)) -> Result<Self> {
        ensure_alive(gl)?;
        created.map(|object| Self { gl: gl.clone(), object, delete }).ok_or_else(context_lost)
    }
}

impl<T> Deref for Object<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

impl<T> Drop for Object<T> {
    fn drop(&mut self) {
        if !self.gl.is_context_lost() {
            (self.delete)(&self.gl, Some(&self.object));
        }
    }
}

pub(super) fn open(canvas: &HtmlCanvasElement) -> Result<Gl> {
    let no_webgl = |cause: &str| Error::new(ErrorKind::Graphics, format!("WebGL2 is not available: {cause}"));
    let context = JSON::parse(CONTEXT_ATTRIBUTES)
        .and_then(|attributes| canvas.get_context_with_context_options("webgl2", &attributes))
        .map_err(|error| no_webgl(&js_message(&error)))?;
    let context =
        context.ok_or_else(|| no_webgl("the browser has it turned off, or the canvas has another context"))?;
    // Only if this event is cancelled does the browser restore the context, for a new device. The event may come after
    // the program has seen the error and dropped this device.
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::once_with_options(canvas, "webglcontextlost", options, web_sys::Event::prevent_default).forget();
    Ok(context.unchecked_into())
}

/// Asks for an extension, which also turns it on.
pub(super) fn enable_extension(gl: &Gl, name: &str) -> bool {
    matches!(gl.get_extension(name), Ok(Some(_)))
}

pub(super) fn number(gl: &Gl, parameter: u32) -> f64 {
    gl.get_parameter(parameter).ok().and_then(|value| value.as_f64()).unwrap_or_default()
}

pub(super) fn describe(gl: &Gl, has_window: bool) -> BackendInfo {
    let renderer = if enable_extension(gl, "WEBGL_debug_renderer_info") { UNMASKED_RENDERER } else { Gl::RENDERER };
    let name = gl.get_parameter(renderer).ok().and_then(|name| name.as_string()).unwrap_or_default();
    let max_samples_of = |format: u32| {
        let counts = gl.get_internalformat_parameter(Gl::RENDERBUFFER, format, Gl::SAMPLES).ok()?;
        counts.dyn_into::<Int32Array>().ok()?.to_vec().into_iter().max()
    };
    let max_samples = number(gl, Gl::MAX_SAMPLES) as u32;
    let float_samples = if enable_extension(gl, "EXT_color_buffer_float") { max_samples_of(Gl::RGBA16F) } else { None };
    BackendInfo {
        is_software: is_software_renderer(&name),
        name,
        rasterizes: true,
        wants_draws: true,
        has_window,
        max_texture_size: number(gl, Gl::MAX_TEXTURE_SIZE).min(number(gl, Gl::MAX_RENDERBUFFER_SIZE)) as u32,
        max_samples: float_samples.map_or(max_samples, |samples| samples.unsigned_abs().min(max_samples)),
        features: Features {
            wireframe: true,
            depth_clamp: enable_extension(gl, "EXT_depth_clamp"),
            clamp_to_border: false,
            mirror_clamp: enable_extension(gl, "EXT_texture_mirror_clamp_to_edge"),
            noperspective: false,
            float_render_targets: float_samples.is_some(),
            sampler_indexing: false,
        },
    }
}

pub(super) fn ensure_alive(gl: &Gl) -> Result<()> {
    if gl.is_context_lost() { Err(context_lost()) } else { Ok(()) }
}

fn context_lost() -> Error {
    let cause = "the browser has taken the WebGL context away, with every texture and mesh in it. Build a new device";
    Error::new(ErrorKind::ContextLost, cause)
}

/// Gives a function for `map_err`. `action` completes the words "WebGL could not".
pub(super) fn failed(action: &'static str) -> impl Fn(wasm_bindgen::JsValue) -> Error {
    move |error| Error::new(ErrorKind::Graphics, format!("WebGL could not {action}: {}", js_message(&error)))
}
