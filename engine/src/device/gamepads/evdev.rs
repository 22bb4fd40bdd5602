//! Gamepads on Linux, read from the kernel's event devices. This needs no libudev, and so no C headers.
//!
//! Values are passed on raw, and `Input` applies the dead zones.

use std::ffi::OsStr;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use evdev::{Device, FFEffect, FFEffectCode, FFEffectData, FFEffectKind, FFReplay, FFTrigger, KeyCode};
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

use super::evdev_mapping::Mapping;
use crate::base::{Event, Input, Rumble};

const DEVICE_FOLDER: &str = "/dev/input";

/// One window's connection to the gamepads.
pub(in crate::device) struct Gamepads {
    /// Tells of new device files. `None` if the folder cannot be watched.
    watcher: Option<OwnedFd>,
    /// The device files that have yet to be tried.
    candidates: Vec<PathBuf>,
    pads: Vec<Pad>,
}

struct Pad {
    id: u32,
    path: PathBuf,
    device: Device,
    mapping: Mapping,
    /// The rumble that was last played. Dropping it stops it.
    effect: Option<FFEffect>,
}

impl Gamepads {
    pub(in crate::device) fn new() -> Self {
        // The watch comes first, so that no pad slips in between it and the listing.
        let watcher = watch_device_folder().ok();
        let entries = std::fs::read_dir(DEVICE_FOLDER).into_iter().flatten().flatten();
        let mut candidates: Vec<_> = entries.map(|entry| entry.path()).collect();
        candidates.sort();
        Self { watcher, candidates, pads: Vec::new() }
    }

    /// Plays the rumbles that `input` was asked for, and appends the events since the last call to `events`.
    pub(in crate::device) fn poll(&mut self, input: &Input, events: &mut Vec<Event>) {
        for (id, rumble) in input.take_rumble_requests() {
            if let Some(pad) = self.pads.iter_mut().find(|pad| pad.id == id)
                && let Err(error) = pad.play(rumble)
            {
                log::debug!("a gamepad cannot rumble: {error}");
            }
        }
        self.pads.retain_mut(|pad| {
            let is_connected = pad.read_events(events).kind() == io::ErrorKind::WouldBlock;
            if !is_connected {
                events.push(Event::GamepadDisconnected(pad.id));
            }
            is_connected
        });
        self.note_new_files();
        for path in std::mem::take(&mut self.candidates) {
            let is_event_device = path.file_name().is_some_and(|name| name.as_bytes().starts_with(b"event"));
            if is_event_device && self.pads.iter().all(|pad| pad.path != path) {
                // The lowest free id, so that a pad which is plugged in again is the same player's.
                let id = (0..u32::MAX).find(|&id| self.pads.iter().all(|pad| pad.id != id)).unwrap_or_default();
                self.pads.extend(Pad::open(id, path, events));
            }
        }
    }

    fn note_new_files(&mut self) {
        let Some(watcher) = &self.watcher else { return };
        let mut buffer = [MaybeUninit::uninit(); 1024];
        let mut changes = inotify::Reader::new(watcher, &mut buffer);
        while let Ok(change) = changes.next() {
            if let Some(name) = change.file_name() {
                self.candidates.push(Path::new(DEVICE_FOLDER).join(OsStr::from_bytes(name.to_bytes())));
            }
        }
    }
}

fn watch_device_folder() -> io::Result<OwnedFd> {
    let watcher = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
    // A new file can be opened only a moment later, when udev has changed its permissions.
    inotify::add_watch(&watcher, DEVICE_FOLDER, WatchFlags::CREATE | WatchFlags::ATTRIB)?;
    Ok(watcher)
}

/// Whether the system's list of the device's keys rules a gamepad out. That saves opening keyboards and mice, which
/// take many milliseconds each to close.
fn is_listed_as_no_gamepad(path: &Path) -> bool {
    let folder = Path::new("/sys/class/input").join(path.file_name().unwrap_or_default());
    let Ok(list) = std::fs::read_to_string(folder.join("device/capabilities/key")) else { return false };
    // The list is a set of bits, written as hexadecimal words with the highest first.
    let bit = u32::from(KeyCode::BTN_SOUTH.code());
    let word = list.split_whitespace().rev().nth((bit / usize::BITS) as usize).unwrap_or("0");
    usize::from_str_radix(word, 16).is_ok_and(|word| word & (1 << (bit % usize::BITS)) == 0)
}

impl Pad {
    /// Opens the device at `path` and announces it, if it is a gamepad that the user may read.
    fn open(id: u32, path: PathBuf, events: &mut Vec<Event>) -> Option<Self> {
        if is_listed_as_no_gamepad(&path) {
            return None;
        }
        let device = Device::open(&path).ok()?;
        if !device.supported_keys()?.contains(KeyCode::BTN_SOUTH) {
            return None;
        }
        device.set_nonblocking(true).ok()?;
        let axes = device.get_absinfo().ok()?.map(|(code, axis)| (code, axis.minimum()..=axis.maximum()));
        let mapping = Mapping::new(id, device.input_id().vendor(), axes.collect());
        events.push(Event::GamepadConnected { id, name: device.name().unwrap_or_default().to_owned() });
        Some(Self { id, path, device, mapping, effect: None })
    }

    /// Reads until that fails, and returns why: `WouldBlock` once there is no more. Any other means it is gone.
    fn read_events(&mut self, events: &mut Vec<Event>) -> io::Error {
        loop {
            match self.device.fetch_events() {
                Ok(batch) => {
                    for event in batch {
                        self.mapping.translate(event.destructure(), events);
                    }
                }
                Err(error) => return error,
            }
        }
    }

    fn play(&mut self, rumble: Rumble) -> io::Result<()> {
        self.effect = None;
        let has_motors = self.device.supported_ff().is_some_and(|effects| effects.contains(FFEffectCode::FF_RUMBLE));
        // To the kernel, a length of 0 means for ever.
        if !has_motors || rumble.duration_ms == 0 {
            return Ok(());
        }
        let magnitude = |strength: f32| (strength * f32::from(u16::MAX)) as u16;
        let effect = self.device.upload_ff_effect(FFEffectData {
            direction: 0,
            trigger: FFTrigger::default(),
            replay: FFReplay { length: rumble.duration_ms as u16, delay: 0 },
            kind: FFEffectKind::Rumble {
                strong_magnitude: magnitude(rumble.strong),
                weak_magnitude: magnitude(rumble.weak),
            },
        })?;
        self.effect.insert(effect).play(1)
    }
}
