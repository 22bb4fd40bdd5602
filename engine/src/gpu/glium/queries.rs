//! What the back end must know of a context and glium does not tell.

#![expect(unsafe_code, reason = "this is the OpenGL boundary")]

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;

use super::context::GlContext;
use crate::base::{Error, ErrorKind, Result};

const GL_RENDERER: u32 = 0x1F01;
const GL_VERSION: u32 = 0x1F02;
const GL_EXTENSIONS: u32 = 0x1F03;
const GL_MAJOR_VERSION: u32 = 0x821B;
const GL_MINOR_VERSION: u32 = 0x821C;
const GL_NUM_EXTENSIONS: u32 = 0x821D;
const GL_MAX_SAMPLES: u32 = 0x8D57;

/// `GL_MIRROR_CLAMP_TO_EDGE` is core in OpenGL 4.4. An earlier version has it with any of these extensions.
const MIRROR_CLAMP_EXTENSIONS: [&str; 3] =
    ["GL_ARB_texture_mirror_clamp_to_edge", "GL_EXT_texture_mirror_clamp", "GL_ATI_texture_mirror_once"];

type GetIntegerv = unsafe extern "system" fn(u32, *mut i32);
type GetString = unsafe extern "system" fn(u32) -> *const c_char;
type GetStringi = unsafe extern "system" fn(u32, u32) -> *const c_char;

pub(super) struct ContextFacts {
    /// glium has only the limit of a framebuffer with no attachments, which is new in OpenGL 4.3 and may be higher.
    pub(super) max_samples: u32,
    /// glium lists only the extensions that it uses itself.
    pub(super) mirror_clamp: bool,
}

impl ContextFacts {
    /// Fails if the context is older than OpenGL 3.3. Windows with no graphics driver gives 1.1, whatever is asked for.
    pub(super) fn query(gl: &impl GlContext) -> Result<Self> {
        if !gl.is_current() {
            gl.make_current();
        }
        if !gl.is_current() {
            return Err(Error::new(ErrorKind::Graphics, "OpenGL's context cannot be made current"));
        }
        let current = CurrentContext(gl);
        let version = (current.integer(GL_MAJOR_VERSION), current.integer(GL_MINOR_VERSION));
        if version < (3, 3) {
            let renderer = current.string(GL_RENDERER);
            let version = current.string(GL_VERSION);
            let cause = format!("the renderer {renderer:?} has only OpenGL {version}, and 3.3 is needed");
            return Err(Error::new(ErrorKind::Graphics, cause));
        }
        let mut extensions = (0..current.integer(GL_NUM_EXTENSIONS)).map(|index| current.extension(index));
        Ok(Self {
            max_samples: current.integer(GL_MAX_SAMPLES),
            mirror_clamp: version >= (4, 4) || extensions.any(|name| MIRROR_CLAMP_EXTENSIONS.contains(&&*name)),
        })
    }
}

/// A context that is current. A query that it does not know gives 0 or an empty string.
struct CurrentContext<'a, C>(&'a C);

impl<C: GlContext> CurrentContext<'_, C> {
    fn integer(&self, name: u32) -> u32 {
        let mut value = 0;
        // SAFETY: the context is current, this is its entry point with OpenGL's signature, and each `name` has one value.
        unsafe {
            if let Some(get) = transmute::<*const c_void, Option<GetIntegerv>>(self.0.proc_address(c"glGetIntegerv")) {
                get(name, &raw mut value);
            }
        }
        value.unsigned_abs()
    }

    fn string(&self, name: u32) -> String {
        // SAFETY: the context is current, and this is its entry point with OpenGL's signature.
        unsafe {
            let get = transmute::<*const c_void, Option<GetString>>(self.0.proc_address(c"glGetString"));
            get.map(|get| copy_string(get(name))).unwrap_or_default()
        }
    }

    fn extension(&self, index: u32) -> String {
        // SAFETY: the context is current, and this is its entry point with OpenGL's signature.
        unsafe {
            let get = transmute::<*const c_void, Option<GetStringi>>(self.0.proc_address(c"glGetStringi"));
            get.map(|get| copy_string(get(GL_EXTENSIONS, index))).unwrap_or_default()
        }
    }
}

/// # Safety
/// `text` must be null, or end in a NUL.
unsafe fn copy_string(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: the caller promises the NUL.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}
