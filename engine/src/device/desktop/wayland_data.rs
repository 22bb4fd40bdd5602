//! Wayland's clipboard and dropped files, neither of which winit has.
//!
//! Both come through the seat's data device. Compositors give a drop to only one data device of a program, so all
//! windows share one, and the clipboard cannot be left to a crate that would make a second.

#![expect(unsafe_code, reason = "it shares winit's connection, which winit gives out only as a pointer")]

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::rc::{Rc, Weak};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use wayland_backend::client::Backend;
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_data_device::{self, WlDataDevice};
use wayland_client::protocol::wl_data_device_manager::{DndAction, WlDataDeviceManager};
use wayland_client::protocol::wl_data_offer::{self, WlDataOffer};
use wayland_client::protocol::wl_data_source::{self, WlDataSource};
use wayland_client::protocol::wl_keyboard::{self, WlKeyboard};
use wayland_client::protocol::wl_pointer::{self, WlPointer};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::{self, Capability, WlSeat};
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, WEnum, delegate_noop, event_created_child};
use winit::event_loop::OwnedDisplayHandle;
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use winit::window::Window;

/// The types of text that are offered and accepted, best first.
const TEXT_TYPES: [&str; 3] = ["text/plain;charset=utf-8", "UTF8_STRING", "text/plain"];
const FILE_LIST_TYPE: &str = "text/uri-list";
/// How long another program may take to hand its data over. It may have hung, or be stopped in a debugger.
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(2);

thread_local! {
    static SHARED: RefCell<Weak<WaylandData>> = const { RefCell::new(Weak::new()) };
}

/// The data device of the first seat. A desktop has only one.
pub(super) struct WaylandData {
    queue: RefCell<EventQueue<State>>,
    state: RefCell<State>,
    connection: Connection,
    /// Declared last, because it keeps winit's connection open for the rest.
    _display: OwnedDisplayHandle,
}

struct State {
    manager: WlDataDeviceManager,
    seat: WlSeat,
    device: WlDataDevice,
    keyboard: Option<WlKeyboard>,
    pointer: Option<WlPointer>,
    has_focus: bool,
    /// The serial of the last input event. A compositor lets only the answer to one change the clipboard.
    serial: u32,
    /// What the clipboard holds, as of the last time that a window had the focus.
    selection: Option<WlDataOffer>,
    /// This program's text, while the clipboard holds it or is about to.
    copied: Option<Copied>,
    drag: Option<Drag>,
    drops: Vec<Drag>,
}

struct Copied {
    text: Arc<str>,
    /// `None` until a window has the focus, which the compositor demands.
    source: Option<WlDataSource>,
    /// The serial with which `source` was put on the clipboard.
    serial: u32,
}

/// Files that are being dragged over a window, or have been dropped on it.
struct Drag {
    offer: WlDataOffer,
    /// The address of the window's surface.
    surface: usize,
}

/// The types that an offer's data is available in.
#[derive(Default)]
struct OfferedTypes(Mutex<Vec<String>>);

fn is_offered(offer: &WlDataOffer, mime_type: &str) -> bool {
    let types = offer.data::<OfferedTypes>().and_then(|types| types.0.lock().ok());
    types.is_some_and(|types| types.iter().any(|offered| offered == mime_type))
}

impl WaylandData {
    /// The thread's data device. `None` if `display` is not Wayland's, or has no seat.
    pub(super) fn shared(display: OwnedDisplayHandle) -> Option<Rc<Self>> {
        let data = SHARED.with_borrow(Weak::upgrade).or_else(|| Self::connect(display).map(Rc::new))?;
        SHARED.set(Rc::downgrade(&data));
        Some(data)
    }

    fn connect(display: OwnedDisplayHandle) -> Option<Self> {
        let RawDisplayHandle::Wayland(handle) = display.display_handle().ok()?.as_raw() else { return None };
        // SAFETY: the pointer is to a live `wl_display`, which `display` keeps open until all else here is dropped.
        let connection =
            Connection::from_backend(unsafe { Backend::from_foreign_display(handle.display.as_ptr().cast()) });
        let (globals, queue) = registry_queue_init::<State>(&connection).ok()?;
        let seat: WlSeat = globals.bind(&queue.handle(), 5..=5, ()).ok()?;
        let manager: WlDataDeviceManager = globals.bind(&queue.handle(), 3..=3, ()).ok()?;
        let state = State {
            device: manager.get_data_device(&seat, &queue.handle(), ()),
            manager,
            seat,
            keyboard: None,
            pointer: None,
            has_focus: false,
            serial: 0,
            selection: None,
            copied: None,
            drag: None,
            drops: Vec::new(),
        };
        Some(Self { queue: RefCell::new(queue), state: RefCell::new(state), connection, _display: display })
    }

    /// Handles the events that winit has read from the connection, which includes answering programs that paste.
    pub(super) fn dispatch(&self) {
        let mut queue = self.queue.borrow_mut();
        let mut state = self.state.borrow_mut();
        // A broken connection ends winit's loop too, and is reported there.
        _ = queue.dispatch_pending(&mut state);
        state.offer_copied_text(&queue.handle());
        _ = self.connection.flush();
    }

    /// The clipboard's text. It is empty if the clipboard holds none.
    pub(super) fn clipboard_text(&self) -> String {
        self.dispatch();
        let state = self.state.borrow();
        // Asking the compositor for this program's own text would wait for this very thread.
        if let Some(copied) = &state.copied {
            return copied.text.to_string();
        }
        let Some(offer) = &state.selection else { return String::new() };
        let Some(mime_type) = TEXT_TYPES.into_iter().find(|mime_type| is_offered(offer, mime_type)) else {
            return String::new();
        };
        let bytes = self.receive(offer, mime_type).unwrap_or_else(|error| {
            log::warn!("the clipboard cannot be read: {error}");
            Vec::new()
        });
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub(super) fn set_clipboard_text(&self, text: String) {
        self.dispatch();
        let mut state = self.state.borrow_mut();
        let serial = state.serial;
        // A compositor refuses a second source for the same input event, so the first one serves the new text.
        let source = state.copied.take().filter(|old| old.serial == serial).and_then(|old| old.source);
        state.copied = Some(Copied { text: text.into(), source, serial });
        drop(state);
        self.dispatch();
    }

    /// The files that have been dropped on `window` since the last call.
    pub(super) fn take_dropped_files(&self, window: &Window) -> Vec<PathBuf> {
        let Ok(RawWindowHandle::Wayland(handle)) = window.window_handle().map(|handle| handle.as_raw()) else {
            return Vec::new();
        };
        let mut paths = Vec::new();
        let surface = handle.surface.as_ptr().addr();
        for Drag { offer, .. } in self.state.borrow_mut().drops.extract_if(.., |drop| drop.surface == surface) {
            match self.receive(&offer, FILE_LIST_TYPE) {
                Ok(list) => {
                    paths.extend(list.split(|&byte| byte == b'\n').filter_map(path_of_uri));
                    offer.finish();
                }
                Err(error) => log::warn!("the names of the dropped files cannot be read: {error}"),
            }
            offer.destroy();
        }
        paths
    }

    /// Has the program that made `offer` write its data into a pipe, and reads it.
    fn receive(&self, offer: &WlDataOffer, mime_type: &str) -> io::Result<Vec<u8>> {
        let (mut reader, writer) = io::pipe()?;
        offer.receive(mime_type.to_owned(), writer.as_fd());
        self.connection.flush().map_err(io::Error::other)?;
        drop(writer);
        let deadline = Instant::now() + TRANSFER_TIMEOUT;
        let mut bytes = Vec::new();
        let mut chunk = [0; 4096];
        while let Some(time_left) = deadline.checked_duration_since(Instant::now()) {
            let timeout = Timespec::try_from(time_left).map_err(io::Error::other)?;
            match rustix::event::poll(&mut [PollFd::new(&reader, PollFlags::IN)], Some(&timeout)) {
                Ok(0) | Err(rustix::io::Errno::INTR) => {}
                Ok(_) => match reader.read(&mut chunk)? {
                    0 => return Ok(bytes),
                    count => bytes.extend(&chunk[..count]),
                },
                Err(error) => return Err(error.into()),
            }
        }
        Err(io::Error::new(io::ErrorKind::TimedOut, "the program that has the data does not answer"))
    }
}

/// The path in one line of a list of URIs. `None` for a comment, or for what is not a file.
fn path_of_uri(line: &[u8]) -> Option<PathBuf> {
    let host_and_path = line.trim_ascii_end().strip_prefix(b"file://")?;
    let path = &host_and_path[host_and_path.iter().position(|&byte| byte == b'/')?..];
    Some(OsString::from_vec(percent_encoding::percent_decode(path).collect()).into())
}

impl State {
    fn offer_copied_text(&mut self, queue: &QueueHandle<Self>) {
        if let Some(Copied { source: source @ None, serial, .. }) = &mut self.copied
            && self.has_focus
        {
            let source = source.insert(self.manager.create_data_source(queue, ()));
            *serial = self.serial;
            for mime_type in TEXT_TYPES {
                source.offer(mime_type.to_owned());
            }
            self.device.set_selection(Some(source), self.serial);
        }
    }
}

impl Drop for WaylandData {
    fn drop(&mut self) {
        let state = self.state.get_mut();
        let drags = state.drag.take().into_iter().chain(state.drops.drain(..));
        for offer in drags.map(|drag| drag.offer).chain(state.selection.take()) {
            offer.destroy();
        }
        if let Some(source) = state.copied.take().and_then(|copied| copied.source) {
            source.destroy();
        }
        if let Some(keyboard) = state.keyboard.take() {
            keyboard.release();
        }
        if let Some(pointer) = state.pointer.take() {
            pointer.release();
        }
        state.device.release();
        state.seat.release();
        _ = self.connection.flush();
    }
}

impl Dispatch<WlSeat, ()> for State {
    fn event(
        state: &mut Self,
        seat: &WlSeat,
        event: wl_seat::Event,
        (): &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        let wl_seat::Event::Capabilities { capabilities: WEnum::Value(capabilities) } = event else { return };
        if capabilities.contains(Capability::Keyboard) {
            state.keyboard.get_or_insert_with(|| seat.get_keyboard(queue, ()));
        } else if let Some(keyboard) = state.keyboard.take() {
            keyboard.release();
        }
        if capabilities.contains(Capability::Pointer) {
            state.pointer.get_or_insert_with(|| seat.get_pointer(queue, ()));
        } else if let Some(pointer) = state.pointer.take() {
            pointer.release();
        }
    }
}

impl Dispatch<WlKeyboard, ()> for State {
    fn event(
        state: &mut Self,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            wl_keyboard::Event::Enter { serial, .. } => {
                state.has_focus = true;
                state.serial = serial;
            }
            wl_keyboard::Event::Leave { .. } => state.has_focus = false,
            wl_keyboard::Event::Key { serial, .. } => state.serial = serial,
            _ => {}
        }
    }
}

impl Dispatch<WlPointer, ()> for State {
    fn event(
        state: &mut Self,
        _: &WlPointer,
        event: wl_pointer::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_pointer::Event::Button { serial, .. } = event {
            state.serial = serial;
        }
    }
}

impl Dispatch<WlDataDevice, ()> for State {
    event_created_child!(State, WlDataDevice, [
        wl_data_device::EVT_DATA_OFFER_OPCODE => (WlDataOffer, OfferedTypes::default()),
    ]);

    fn event(
        state: &mut Self,
        _: &WlDataDevice,
        event: wl_data_device::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        let finished_offer = match event {
            wl_data_device::Event::Selection { id } => std::mem::replace(&mut state.selection, id),
            wl_data_device::Event::Enter { serial, surface, id: Some(offer), .. }
                if is_offered(&offer, FILE_LIST_TYPE) =>
            {
                offer.accept(serial, Some(FILE_LIST_TYPE.to_owned()));
                offer.set_actions(DndAction::Copy, DndAction::Copy);
                state.drag.replace(Drag { offer, surface: surface.id().as_ptr().addr() }).map(|drag| drag.offer)
            }
            wl_data_device::Event::Enter { id, .. } => id,
            wl_data_device::Event::Leave => state.drag.take().map(|drag| drag.offer),
            wl_data_device::Event::Drop => return state.drops.extend(state.drag.take()),
            _ => None,
        };
        if let Some(offer) = finished_offer {
            offer.destroy();
        }
    }
}

impl Dispatch<WlDataOffer, OfferedTypes> for State {
    fn event(
        _: &mut Self,
        _: &WlDataOffer,
        event: wl_data_offer::Event,
        types: &OfferedTypes,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_data_offer::Event::Offer { mime_type } = event
            && let Ok(mut types) = types.0.lock()
        {
            types.push(mime_type);
        }
    }
}

impl Dispatch<WlDataSource, ()> for State {
    fn event(
        state: &mut Self,
        source: &WlDataSource,
        event: wl_data_source::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            wl_data_source::Event::Send { fd, .. } => {
                // On a thread of its own, since the program that pastes may be slow to read.
                let text = state.copied.as_ref().map(|copied| Arc::clone(&copied.text)).unwrap_or_default();
                _ = std::thread::Builder::new().spawn(move || send(fd, &text));
            }
            wl_data_source::Event::Cancelled => {
                state.copied.take_if(|copied| copied.source.as_ref() == Some(source));
                source.destroy();
            }
            _ => {}
        }
    }
}

fn send(pipe: std::os::fd::OwnedFd, text: &str) -> io::Result<()> {
    // Some programs pass a pipe that does not block, which would cut a long text short.
    rustix::fs::fcntl_setfl(&pipe, rustix::fs::OFlags::empty())?;
    std::fs::File::from(pipe).write_all(text.as_bytes())
}

impl Dispatch<WlRegistry, GlobalListContents> for State {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

delegate_noop!(State: WlDataDeviceManager);
