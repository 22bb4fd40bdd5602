//! The options that a device is opened with, as plain data. `DeviceBuilder` sets and documents them.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use crate::base::{Error, ErrorKind, Result};
use crate::video::{Capabilities, DriverType};

/// The most pixels along a side of the screen. Few GPUs allow more.
const MAX_SCREEN_SIDE: u32 = 32_768;

/// Called with the number of frames that have been recorded.
pub(super) type ProgressCallback = Rc<dyn Fn(u64)>;

#[derive(Clone)]
pub(super) struct EmbeddedFile {
    pub(super) path: PathBuf,
    pub(super) bytes: &'static [u8],
}

#[derive(Clone)]
pub(super) struct Options {
    pub(super) driver: DriverType,
    pub(super) headless: bool,
    pub(super) title: String,
    /// The id of the canvas that a browser draws in.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "a desktop has no page"))]
    pub(super) canvas: Option<String>,
    /// In points.
    pub(super) size: (u32, u32),
    pub(super) scale_factor: Option<f64>,
    pub(super) resizable: bool,
    pub(super) fullscreen: bool,
    pub(super) vsync: bool,
    pub(super) samples: u32,
    /// `None` for those that suit the renderer.
    pub(super) capabilities: Option<Capabilities>,
    pub(super) seed: u64,
    /// 0 for one thread a core.
    pub(super) threads: usize,
    pub(super) embedded_files: Vec<EmbeddedFile>,
    pub(super) frame_cap: u32,
    pub(super) time_step: Option<Duration>,
    pub(super) start_ms: u64,
    pub(super) frame_limit: Option<u64>,
    pub(super) screenshot: Option<PathBuf>,
    pub(super) recording: Option<PathBuf>,
    pub(super) on_recorded_frame: Option<ProgressCallback>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            driver: DriverType::OpenGl,
            headless: false,
            title: "marshlight".to_owned(),
            canvas: None,
            size: (800, 600),
            scale_factor: None,
            resizable: true,
            fullscreen: false,
            vsync: true,
            samples: 0,
            capabilities: None,
            seed: 0,
            threads: 0,
            embedded_files: Vec::new(),
            frame_cap: 0,
            time_step: None,
            start_ms: 0,
            frame_limit: None,
            screenshot: None,
            recording: None,
            on_recorded_frame: None,
        }
    }
}

/// Converts a size in points to pixels.
pub(super) fn in_pixels((width, height): (u32, u32), scale_factor: f64) -> (u32, u32) {
    [width, height].map(|points| (f64::from(points) * scale_factor).round() as u32).into()
}

/// Fails for a screen size, in pixels, that is too large.
pub(super) fn check_size((width, height): (u32, u32)) -> Result<()> {
    if width.max(height) <= MAX_SCREEN_SIDE {
        return Ok(());
    }
    let cause = format!("{width}x{height} pixels are more than the {MAX_SCREEN_SIDE} a side that a picture may have");
    Err(Error::new(ErrorKind::LimitExceeded, cause))
}
