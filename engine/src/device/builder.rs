//! The builder that sets the options of a device, and opens it.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use super::lifecycle::Device;
use super::options::{EmbeddedFile, Options, check_size, in_pixels};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::video::{Capabilities, DriverType};

/// The options of a [`Device`], from [`Device::builder`]. With none set, it opens an 800x600 window.
///
/// Some options let any program run with no display and be captured, with no change to its frame loop:
///
/// ```no_run
/// # use marshlight::prelude::*;
/// let device = Device::builder().headless(true).frame_limit(100).record("four_seconds.gif").build()?;
/// # Ok::<(), marshlight::Error>(())
/// ```
#[doc(alias = "SIrrlichtCreationParameters")]
#[derive(Clone, Default)]
#[must_use = "a builder does nothing until `build`"]
pub struct DeviceBuilder(Options);

impl DeviceBuilder {
    /// The type of driver. The Null driver opens no window.
    pub fn driver(self, driver: DriverType) -> Self {
        Self(Options { driver, ..self.0 })
    }

    /// Draws with OpenGL but shows no window. On Linux this uses EGL, which needs no display, or else GLX on an X
    /// display. On Windows it uses a hidden window where there is no EGL, and on macOS a context with no surface.
    pub fn headless(self, headless: bool) -> Self {
        Self(Options { headless, ..self.0 })
    }

    /// The window's title.
    pub fn title(self, title: &str) -> Self {
        Self(Options { title: title.to_owned(), ..self.0 })
    }

    /// In a browser, the id of the `<canvas>` to draw in. The default is the canvas `marshlight` if the page has one,
    /// and otherwise a new one at the end of the page. Elsewhere this has no effect.
    pub fn canvas(self, id: &str) -> Self {
        Self(Options { canvas: Some(id.to_owned()), ..self.0 })
    }

    /// The screen's size in points. Its size in pixels is this times the scale factor.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self(Options { size: (width, height), ..self.0 })
    }

    /// The number of pixels to a point. The default is the monitor's, or 1 with no window.
    pub fn scale_factor(self, scale_factor: f64) -> Self {
        Self(Options { scale_factor: Some(scale_factor), ..self.0 })
    }

    /// Whether the user can resize the window. The default is `true`.
    pub fn resizable(self, resizable: bool) -> Self {
        Self(Options { resizable, ..self.0 })
    }

    /// Covers the monitor with a borderless window.
    pub fn fullscreen(self, fullscreen: bool) -> Self {
        Self(Options { fullscreen, ..self.0 })
    }

    /// Whether showing a frame waits for the monitor's refresh. The default is `true`.
    pub fn vsync(self, vsync: bool) -> Self {
        Self(Options { vsync, ..self.0 })
    }

    /// Smooths edges with this many samples a pixel, or as many as the GPU allows. 0 and 1 mean none.
    #[doc(alias = "AntiAlias", alias = "msaa")]
    pub fn multisampling(self, samples: u32) -> Self {
        Self(Options { samples, ..self.0 })
    }

    /// Draws with these techniques and features, in place of those that suit the renderer.
    pub fn capabilities(self, capabilities: Capabilities) -> Self {
        Self(Options { capabilities: Some(capabilities), ..self.0 })
    }

    /// Has [`Device::run`] sleep so that there are at most this many frames a second. 0 means no cap.
    pub fn frame_cap(self, frames_per_second: u32) -> Self {
        Self(Options { frame_cap: frames_per_second, ..self.0 })
    }

    /// The seed of [`Device::randomizer`]. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self(Options { seed, ..self.0 })
    }

    /// How many threads share the work of a large scene. The default, 0, means one for each core. With 1 the device's
    /// [pool](crate::base::ThreadPool) starts no thread. The results are the same for any number.
    pub fn threads(self, threads: usize) -> Self {
        Self(Options { threads, ..self.0 })
    }

    /// As [`FileSystem::add_embedded`](crate::io::FileSystem::add_embedded), on the new device.
    pub fn embedded_file(mut self, path: impl Into<PathBuf>, bytes: &'static [u8]) -> Self {
        self.0.embedded_files.push(EmbeddedFile { path: path.into(), bytes });
        self
    }

    /// Moves the timer by `step` each frame, however long frames really take, so that every run is the same.
    pub fn fixed_time_step(self, step: Duration) -> Self {
        Self(Options { time_step: Some(step), ..self.0 })
    }

    /// Fast-forwards through this much time before the first visible frame. The timer's speed applies to that time.
    ///
    /// The program runs the frames on the way, at most 3,600 of them. They make no pixels, and do not count towards the
    /// frame limit.
    pub fn start_at_ms(self, time_ms: u64) -> Self {
        Self(Options { start_ms: time_ms, ..self.0 })
    }

    /// Has [`Device::run`] return `false` after this many frames.
    pub fn frame_limit(self, frames: u64) -> Self {
        Self(Options { frame_limit: Some(frames), ..self.0 })
    }

    /// Saves the last frame as an image, in the format that the extension names.
    ///
    /// With a frame limit the last `end_scene` writes the file, and returns any error. Otherwise closing the device
    /// writes it, and logs any error.
    pub fn screenshot(self, path: impl Into<PathBuf>) -> Self {
        Self(Options { screenshot: Some(path.into()), ..self.0 })
    }

    /// Records every frame into a looping GIF, which is written when a [`screenshot`](Self::screenshot) would be.
    /// This fixes the time step at 40 ms, unless another is set.
    pub fn record(self, path: impl Into<PathBuf>) -> Self {
        Self(Options { recording: Some(path.into()), ..self.0 })
    }

    /// Calls `report` with the number of frames so far, each time that one has been recorded. For progress bars.
    pub fn on_recorded_frame(self, report: impl Fn(u64) + 'static) -> Self {
        Self(Options { on_recorded_frame: Some(Rc::new(report)), ..self.0 })
    }

    /// Makes the device, with a count of 1.
    ///
    /// # Errors
    /// [`NoDisplay`](ErrorKind::NoDisplay) or [`Graphics`](ErrorKind::Graphics), with what is missing and how to get
    /// it; a size or scale factor that makes no sense; or a screenshot or recording that cannot be written.
    #[doc(alias = "createDevice")]
    pub fn build(self) -> Result<Handle<Device>> {
        if let Some(factor) = self.0.scale_factor.filter(|factor| !(factor.is_finite() && *factor > 0.0)) {
            return Err(Error::new(
                ErrorKind::InvalidCall,
                format!("a scale factor must be above 0, and {factor} is not"),
            ));
        }
        check_size(in_pixels(self.0.size, self.0.scale_factor.unwrap_or(1.0)))?;
        Device::open(self.0).map(Handle::new)
    }
}

impl std::fmt::Debug for DeviceBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DeviceBuilder")
            .field("driver", &self.0.driver)
            .field("size", &self.0.size)
            .finish_non_exhaustive()
    }
}

impl Device {
    /// The options to make a device with.
    pub fn builder() -> DeviceBuilder {
        DeviceBuilder::default()
    }
}
