//! Turns Quit on macOS into a request to close the windows.
//!
//! Cmd+Q, the menu and the Dock all send `terminate:`, which ends the process without returning to the program. AppKit
//! first asks the application's delegate, but winit's does not answer. So an answer is added to its class.

#![expect(unsafe_code, reason = "winit has no way to refuse termination")]

use std::sync::atomic::{AtomicBool, Ordering};

use objc2::runtime::{AnyClass, AnyObject, Imp, Sel};
use objc2::{class, msg_send, sel};

/// `NSTerminateCancel`.
const TERMINATE_CANCEL: usize = 0;

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

type ShouldTerminate = extern "C" fn(*mut AnyObject, Sel, *mut AnyObject) -> usize;

extern "C" fn should_terminate(_delegate: *mut AnyObject, _: Sel, _application: *mut AnyObject) -> usize {
    IS_REQUESTED.store(true, Ordering::Relaxed);
    TERMINATE_CANCEL
}

/// Call this on the main thread, once winit's event loop has been built.
pub(super) fn intercept() {
    // SAFETY: both are getters of `NSApplication` that return an object, and winit keeps the delegate alive.
    let delegate = unsafe {
        let application: *mut AnyObject = msg_send![class!(NSApplication), sharedApplication];
        let delegate: *mut AnyObject = msg_send![application, delegate];
        delegate.as_ref()
    };
    let Some(delegate) = delegate else { return log::warn!("Cmd+Q will end the process at once") };
    let class: *const AnyClass = delegate.class();
    // SAFETY: the function has the method's signature, which the last argument spells: it returns an `NSUInteger`, and
    // takes the receiver, the selector and one object. A class that has the method already is left as it is.
    unsafe {
        let method = std::mem::transmute::<ShouldTerminate, Imp>(should_terminate);
        let name = sel!(applicationShouldTerminate:);
        objc2::ffi::class_addMethod(class.cast_mut().cast(), name.as_ptr(), Some(method), c"Q@:@".as_ptr());
    }
}

/// Whether the user has asked to quit since the last call.
pub(super) fn take_request() -> bool {
    IS_REQUESTED.swap(false, Ordering::Relaxed)
}
