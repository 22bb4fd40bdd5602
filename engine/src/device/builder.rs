//! The options that a device is made with.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use super::Device;
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::video::DriverType;

/// The most pixels along a side of the picture. Few GPUs allow more.
const MOST_PIXELS_A_SIDE: u32 = 32_768;

/// The options of a [`Device`], from [`Device::builder`]. With none set, it opens an 800x600 window.
///
/// The last few let any program run with no display and be captured, with no change to its frame loop:
///
/// ```no_run
/// # use marshlight::prelude::*;
/// let device = Device::builder().headless(true).frame_limit(100).record("four_seconds.gif").build()?;
/// # Ok::<(), marshlight::Error>(())
/// ```
#[doc(alias = "SIrrlichtCreationParameters")]
#[derive(Clone)]
#[must_use = "a builder does nothing until `build`"]
pub struct DeviceBuilder {
    pub(super) driver: DriverType,
    pub(super) headless: bool,
    pub(super) title: String,
    pub(super) size: (u32, u32),
    pub(super) scale_factor: Option<f64>,
    pub(super) resizable: bool,
    pub(super) fullscreen: bool,
    pub(super) vsync: bool,
    pub(super) samples: u32,
    pub(super) seed: u64,
    pub(super) embedded_files: Vec<(PathBuf, &'static [u8])>,
    pub(super) frame_cap: u32,
    pub(super) time_step: Option<Duration>,
    pub(super) start_ms: u64,
    pub(super) frame_limit: Option<u64>,
    pub(super) screenshot: Option<PathBuf>,
    pub(super) recording: Option<PathBuf>,
    pub(super) on_recorded_frame: Option<Rc<dyn Fn(u64)>>,
}

impl Default for DeviceBuilder {
    fn default() -> Self {
        Self {
            driver: DriverType::OpenGl,
            headless: false,
            title: "marshlight".to_owned(),
            size: (800, 600),
            scale_factor: None,
            resizable: true,
            fullscreen: false,
            vsync: true,
            samples: 0,
            seed: 0,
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

impl DeviceBuilder {
    /// What to draw with. The Null driver opens no window.
    pub fn driver(self, driver: DriverType) -> Self {
        Self { driver, ..self }
    }

    /// Draws with OpenGL but opens no window, and needs no display. This uses EGL, which macOS lacks.
    pub fn headless(self, headless: bool) -> Self {
        Self { headless, ..self }
    }

    /// The window's title.
    pub fn title(self, title: &str) -> Self {
        Self { title: title.to_owned(), ..self }
    }

    /// The picture's size in points. Its size in pixels is this times the scale factor.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: (width, height), ..self }
    }

    /// Pixels to a point. Unless set it is the screen's, or 1 with no window.
    pub fn scale_factor(self, scale_factor: f64) -> Self {
        Self { scale_factor: Some(scale_factor), ..self }
    }

    /// Whether the user can resize the window, as they can unless this is set.
    pub fn resizable(self, resizable: bool) -> Self {
        Self { resizable, ..self }
    }

    /// Covers the screen with a borderless window.
    pub fn fullscreen(self, fullscreen: bool) -> Self {
        Self { fullscreen, ..self }
    }

    /// Whether showing a frame waits for the screen's refresh, as it does unless this is set.
    pub fn vsync(self, vsync: bool) -> Self {
        Self { vsync, ..self }
    }

    /// Smooths edges with this many samples a pixel, or as many as the GPU allows. 0 and 1 mean none.
    #[doc(alias = "AntiAlias", alias = "msaa")]
    pub fn multisampling(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Has [`Device::run`] sleep so that there are at most this many frames a second. 0 means no cap.
    pub fn frame_cap(self, frames_per_second: u32) -> Self {
        Self { frame_cap: frames_per_second, ..self }
    }

    /// The seed of [`Device::randomizer`]; 0 unless set.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// As [`FileSystem::add_embedded`](crate::io::FileSystem::add_embedded), on the new device.
    pub fn embedded_file(mut self, path: impl Into<PathBuf>, bytes: &'static [u8]) -> Self {
        self.embedded_files.push((path.into(), bytes));
        self
    }

    /// Moves the timer by `step` each frame, however long frames really take, so that every run is the same.
    pub fn fixed_time_step(self, step: Duration) -> Self {
        Self { time_step: Some(step), ..self }
    }

    /// Hurries through this much time first, which the timer takes at its own speed. The program runs through the
    /// frames before it, at most 3,600 of them, but these make no pixels and do not count towards the frame limit.
    pub fn start_at_ms(self, time_ms: u64) -> Self {
        Self { start_ms: time_ms, ..self }
    }

    /// Has [`Device::run`] return `false` after this many frames.
    pub fn frame_limit(self, frames: u64) -> Self {
        Self { frame_limit: Some(frames), ..self }
    }

    /// Saves the last frame as a picture, in the format that the extension names.
    ///
    /// With a frame limit the last `end_scene` writes it, and returns any error. Otherwise closing the device does,
    /// and logs any.
    pub fn screenshot(self, path: impl Into<PathBuf>) -> Self {
        Self { screenshot: Some(path.into()), ..self }
    }

    /// Records every frame into a looping GIF, which appears when a [`screenshot`](Self::screenshot) would.
    /// This fixes the time step at 40 ms, unless another is set.
    pub fn record(self, path: impl Into<PathBuf>) -> Self {
        Self { recording: Some(path.into()), ..self }
    }

    /// Calls `report` with the number of frames so far, each time that one has been recorded. For progress bars.
    pub fn on_recorded_frame(self, report: impl Fn(u64) + 'static) -> Self {
        Self { on_recorded_frame: Some(Rc::new(report)), ..self }
    }

    /// Makes the device, with a count of 1.
    ///
    /// # Errors
    /// [`NoDisplay`](ErrorKind::NoDisplay) or [`Graphics`](ErrorKind::Graphics), with what is missing and how to get
    /// it; a size or scale factor that makes no sense; or a screenshot or recording that cannot be written.
    #[doc(alias = "createDevice")]
    pub fn build(self) -> Result<Handle<Device>> {
        if let Some(factor) = self.scale_factor.filter(|factor| !(factor.is_finite() && *factor > 0.0)) {
            return Err(Error::new(
                ErrorKind::InvalidCall,
                format!("a scale factor must be above 0, and {factor} is not"),
            ));
        }
        check_size(in_pixels(self.size, self.scale_factor.unwrap_or(1.0)))?;
        Device::open(self).map(Handle::new)
    }
}

impl std::fmt::Debug for DeviceBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DeviceBuilder").field("driver", &self.driver).field("size", &self.size).finish_non_exhaustive()
    }
}

pub(super) fn in_pixels((width, height): (u32, u32), scale_factor: f64) -> (u32, u32) {
    [width, height].map(|points| (f64::from(points) * scale_factor).round() as u32).into()
}

pub(super) fn check_size((width, height): (u32, u32)) -> Result<()> {
    if width.max(height) <= MOST_PIXELS_A_SIDE {
        return Ok(());
    }
    let cause =
        format!("{width}x{height} pixels are more than the {MOST_PIXELS_A_SIDE} a side that a picture may have");
    Err(Error::new(ErrorKind::LimitExceeded, cause))
}
