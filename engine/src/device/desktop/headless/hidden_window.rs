//! A Win32 window that is never shown.
//!
//! It lives on a thread of its own, which answers its messages. Even a hidden window gets what other programs
//! broadcast, and they wait for the answer, so the thread that draws could stall them.

use std::num::NonZeroIsize;
use std::sync::mpsc;
use std::{io, mem, ptr, thread};

use windows_sys::Win32::Foundation::{ERROR_CLASS_ALREADY_EXISTS, GetLastError, HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CS_OWNDC, CreateWindowExW, DefWindowProcW, DestroyWindow, DispatchMessageW, GetMessageW, PostMessageW,
    PostQuitMessage, RegisterClassW, WM_APP, WM_CLOSE, WM_DESTROY, WNDCLASSW, WS_CLIPCHILDREN, WS_CLIPSIBLINGS,
    WS_EX_TOOLWINDOW, WS_POPUP,
};
use windows_sys::w;
use winit::raw_window_handle::{RawWindowHandle, Win32WindowHandle};

/// The message by which dropping a [`HiddenWindow`] has its thread destroy it.
const WM_DROPPED: u32 = WM_APP;

pub(super) struct HiddenWindow(Win32WindowHandle);

impl HiddenWindow {
    pub(super) fn open() -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().name("marshlight hidden window".into()).spawn(move || {
            let created = create_window();
            let is_open = created.is_ok();
            _ = sender.send(created);
            if is_open {
                answer_messages();
            }
        })?;
        receiver.recv().map_err(io::Error::other)?.map(Self)
    }

    pub(super) fn handle(&self) -> RawWindowHandle {
        self.0.into()
    }
}

impl Drop for HiddenWindow {
    fn drop(&mut self) {
        // SAFETY: the window lives until it gets this message, which any thread may post.
        unsafe { PostMessageW(self.0.hwnd.get(), WM_DROPPED, 0, 0) };
    }
}

fn create_window() -> io::Result<Win32WindowHandle> {
    let name = w!("marshlight headless");
    // SAFETY: the name is static and ends in a NUL, and zero is the default of every other field of a class.
    unsafe {
        let instance = GetModuleHandleW(ptr::null());
        let class = WNDCLASSW {
            // OpenGL needs the window to keep one device context.
            style: CS_OWNDC,
            lpfnWndProc: Some(window_procedure),
            hInstance: instance,
            lpszClassName: name,
            ..mem::zeroed()
        };
        if RegisterClassW(&raw const class) == 0 && GetLastError() != ERROR_CLASS_ALREADY_EXISTS {
            return Err(io::Error::last_os_error());
        }
        let style = WS_POPUP | WS_CLIPCHILDREN | WS_CLIPSIBLINGS;
        let window = CreateWindowExW(WS_EX_TOOLWINDOW, name, name, style, 0, 0, 1, 1, 0, 0, instance, ptr::null());
        let mut handle = Win32WindowHandle::new(NonZeroIsize::new(window).ok_or_else(io::Error::last_os_error)?);
        handle.hinstance = NonZeroIsize::new(instance);
        Ok(handle)
    }
}

/// Returns when the calling thread's window has been destroyed.
fn answer_messages() {
    // SAFETY: a message is plain data, and is dispatched only after `GetMessageW` has filled it in.
    unsafe {
        let mut message = mem::zeroed();
        while GetMessageW(&raw mut message, 0, 0, 0) > 0 {
            DispatchMessageW(&raw const message);
        }
    }
}

unsafe extern "system" fn window_procedure(window: HWND, message: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    // SAFETY: Windows calls this on the window's own thread, with a live window and the message's own parameters.
    unsafe {
        match message {
            WM_DROPPED => _ = DestroyWindow(window),
            WM_DESTROY => PostQuitMessage(0),
            // Another program, such as `taskkill`, may ask. The context still needs its window.
            WM_CLOSE => {}
            _ => return DefWindowProcW(window, message, wparam, lparam),
        }
    }
    0
}
