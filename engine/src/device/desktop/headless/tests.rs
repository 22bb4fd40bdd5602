//! The back end on a real context that is made to answer as another driver would.

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::rc::Rc;

use glutin::api::egl::device::Device;

use super::egl::Surfaceless;
use crate::base::Result;
use crate::gpu::{Backend, Extent, GlContext, GliumBackend, TextureDesc, TextureFormat};

type GetIntegerv = unsafe extern "system" fn(u32, *mut i32);

thread_local! {
    static REAL_GET_INTEGER: Cell<Option<GetIntegerv>> = const { Cell::new(None) };
    /// A name for `glGetIntegerv`, and the value to give for it.
    static FALSE_ANSWER: Cell<Option<(u32, i32)>> = const { Cell::new(None) };
}

unsafe extern "system" fn get_integer(name: u32, value: *mut i32) {
    // SAFETY: the caller keeps the rules of `glGetIntegerv`.
    unsafe {
        match FALSE_ANSWER.get() {
            Some((asked, answer)) if asked == name => *value = answer,
            _ => REAL_GET_INTEGER.get().unwrap()(name, value),
        }
    }
}

struct OtherDriver {
    real: Surfaceless,
    swap_fails: Rc<Cell<bool>>,
}

// SAFETY: all is forwarded to a real context, `glGetIntegerv` by way of a function with its signature.
unsafe impl GlContext for OtherDriver {
    fn proc_address(&self, symbol: &CStr) -> *const c_void {
        let address = self.real.proc_address(symbol);
        if symbol != c"glGetIntegerv" {
            return address;
        }
        // SAFETY: this is the address of `glGetIntegerv`, or null.
        REAL_GET_INTEGER.set(unsafe { std::mem::transmute::<*const c_void, Option<GetIntegerv>>(address) });
        get_integer as *const c_void
    }

    fn is_current(&self) -> bool {
        self.real.is_current()
    }

    fn make_current(&self) {
        self.real.make_current();
    }

    fn has_window(&self) -> bool {
        true
    }

    fn swap_buffers(&self) -> Result<(), String> {
        if self.swap_fails.get() { Err("the monitor is unplugged".into()) } else { Ok(()) }
    }
}

fn open(swap_fails: &Rc<Cell<bool>>) -> Result<GliumBackend> {
    let real = Device::query_devices().unwrap().find_map(|device| Surfaceless::new(&device).ok()).unwrap();
    GliumBackend::new(OtherDriver { real, swap_fails: Rc::clone(swap_fails) })
}

#[test]
fn a_failed_swap_drops_its_frame_and_lasting_failure_is_an_error_with_the_cause() -> Result<()> {
    let swap_fails = Rc::new(Cell::new(false));
    let mut backend = open(&swap_fails)?;
    let frame = backend.create_texture(&TextureDesc::new(TextureFormat::Rgba8, Extent::new(1, 1)), None)?;
    for _ in 0..2 {
        swap_fails.set(true);
        for _ in 0..30 {
            backend.present(frame)?;
        }
        let error = backend.present(frame).unwrap_err();
        assert_eq!(error.to_string(), "OpenGL could not show the frame: the monitor is unplugged");
        swap_fails.set(false);
        backend.present(frame)?;
    }
    Ok(())
}

#[test]
fn the_most_samples_are_those_of_a_renderbuffer() -> Result<()> {
    const GL_MAX_SAMPLES: u32 = 0x8D57;
    FALSE_ANSWER.set(Some((GL_MAX_SAMPLES, 2)));
    assert_eq!(open(&Rc::default())?.info().max_samples, 2);
    Ok(())
}

#[test]
fn a_context_older_than_opengl_3_3_is_refused() {
    const GL_MAJOR_VERSION: u32 = 0x821B;
    FALSE_ANSWER.set(Some((GL_MAJOR_VERSION, 2)));
    let error = open(&Rc::default()).err().unwrap();
    assert!(error.cause().ends_with("and 3.3 is needed"), "{error}");
}
