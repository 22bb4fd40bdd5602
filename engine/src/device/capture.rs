//! The screenshot and the recording that the builder asked for.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::options::{Options, ProgressCallback};
use super::pacer::fixed_step;
use crate::base::{Error, ErrorKind, Result};
use crate::io::{OutputFile, extension_of};
use crate::video::{DriverType, Image, VideoDriver};

/// The colour quantiser samples one pixel in this many to choose a frame's palette.
const PALETTE_SAMPLING: i32 = 10;

pub(super) struct Capture {
    screenshot: Cell<Option<PathBuf>>,
    recording: RefCell<Option<Recording>>,
    on_progress: RefCell<Option<ProgressCallback>>,
    frames: Cell<u64>,
    pub(super) is_last_frame: Cell<bool>,
}

impl Capture {
    /// Fails at once, not after the last frame, if a file cannot be written.
    pub(super) fn new(options: &Options) -> Result<Self> {
        if options.driver == DriverType::Null
            && let Some(path) = options.screenshot.as_ref().or(options.recording.as_ref())
        {
            return Err(Error::new(ErrorKind::InvalidCall, "the Null driver makes no pixels to capture").in_file(path));
        }
        if let Some(path) = &options.screenshot {
            Image::format_for(path)?;
            OutputFile::create(path)?;
        }
        let step = fixed_step(options).unwrap_or_default();
        Ok(Self {
            screenshot: Cell::new(options.screenshot.clone()),
            recording: options.recording.as_ref().map(|path| Recording::new(path, step)).transpose()?.into(),
            on_progress: options.on_recorded_frame.clone().into(),
            frames: Cell::new(0),
            is_last_frame: Cell::new(false),
        })
    }

    pub(super) fn add_frame(&self, driver: &VideoDriver) -> Result<()> {
        self.frames.set(self.frames.get() + 1);
        // A recording that fails is dropped here, and leaves no file.
        if let Some(mut recording) = self.recording.take() {
            recording.add(&driver.screenshot()?)?;
            self.recording.replace(Some(recording));
            let on_progress = self.on_progress.borrow().clone();
            if let Some(on_progress) = on_progress {
                on_progress(self.frames.get());
            }
        }
        if self.is_last_frame.get() { self.finish(driver) } else { Ok(()) }
    }

    /// Writes the files, unless that was done or no frame was seen.
    pub(super) fn finish(&self, driver: &VideoDriver) -> Result<()> {
        let screenshot = self.screenshot.take();
        let recording = self.recording.take();
        // The user's callback may own the device, so it is dropped here, when the files have been written.
        let _on_progress = self.on_progress.take();
        if self.frames.get() == 0 {
            return Ok(());
        }
        if let Some(recording) = recording {
            recording.commit()?;
        }
        if let Some(path) = screenshot {
            driver.screenshot()?.save(path)?;
        }
        Ok(())
    }
}

/// A GIF file that is being written.
struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    width: u16,
    height: u16,
}

struct Recording {
    output: OutputFile,
    /// Made for the first frame, whose size all others are scaled to.
    gif: Option<Gif>,
    /// The pixels of the previous frame. It is empty before the first.
    last_rgba: Vec<u8>,
    step: Duration,
    duration: Duration,
}

impl Recording {
    fn new(path: &Path, step: Duration) -> Result<Self> {
        if extension_of(path) != "gif" {
            return Err(Error::new(ErrorKind::Unsupported, "a recording's name must end in .gif").in_file(path));
        }
        Ok(Self { output: OutputFile::create(path)?, gif: None, last_rgba: Vec::new(), step, duration: Duration::ZERO })
    }

    fn add(&mut self, image: &Image) -> Result<()> {
        let Gif { encoder, width, height } = match &mut self.gif {
            Some(started) => started,
            None => self.gif.insert(start_gif(&self.output, image.size())?),
        };
        let size = (u32::from(*width), u32::from(*height));
        let mut rgba =
            if image.size() == size { image.rgba().to_vec() } else { image.resized(size.0, size.1).rgba().to_vec() };
        let mut frame = gif::Frame::from_rgba_speed(*width, *height, &mut rgba, PALETTE_SAMPLING);
        if !self.last_rgba.is_empty() {
            make_unchanged_transparent(&mut frame, &self.last_rgba, &rgba);
        }
        self.last_rgba = rgba;
        // Rounding the running total keeps the speed right when a step is not whole hundredths of a second.
        let hundredths = |time: Duration| (time.as_millis() + 5) / 10;
        let end = self.duration.saturating_add(self.step);
        frame.delay = (hundredths(end) - hundredths(self.duration)).try_into().unwrap_or(u16::MAX);
        self.duration = end;
        encoder.write_frame(&frame).map_err(|error| self.output.error(error))
    }

    fn commit(self) -> Result<()> {
        let Some(Gif { encoder, .. }) = self.gif else { return Ok(()) };
        let writer = encoder.into_inner().map_err(|error| self.output.error(error))?;
        writer.into_inner().map_err(|error| self.output.error(error))?;
        self.output.commit()
    }
}

/// Lets the previous frame show through wherever nothing has changed, so a still background is stored only once.
fn make_unchanged_transparent(frame: &mut gif::Frame<'_>, before: &[u8], now: &[u8]) {
    if frame.transparent.is_some() {
        return;
    }
    let Some(palette) = &mut frame.palette else { return };
    let changes = || before.chunks_exact(4).zip(now.chunks_exact(4)).map(|(before, now)| before != now);
    let mut uses = [0usize; 256];
    for (&index, has_changed) in frame.buffer.iter().zip(changes()) {
        uses[usize::from(index)] += usize::from(has_changed);
    }
    // One index has to mean "transparent". If all are in use, the rarest colour is replaced by its nearest neighbour.
    let transparent = (0..=u8::MAX).min_by_key(|&index| uses[usize::from(index)]).unwrap_or(0);
    palette.resize(palette.len().max(3 * usize::from(transparent) + 3), 0);
    let color = |index: u8| palette.iter().skip(3 * usize::from(index)).take(3);
    let distance =
        |index: u8| color(index).zip(color(transparent)).map(|(&a, &b)| u32::from(a.abs_diff(b))).sum::<u32>();
    let substitute =
        (0..=u8::MAX).filter(|&index| index != transparent).min_by_key(|&index| distance(index)).unwrap_or(transparent);
    for (index, has_changed) in frame.buffer.to_mut().iter_mut().zip(changes()) {
        if !has_changed {
            *index = transparent;
        } else if *index == transparent {
            *index = substitute;
        }
    }
    frame.transparent = Some(transparent);
}

fn start_gif(output: &OutputFile, size: (u32, u32)) -> Result<Gif> {
    let [width, height] = [size.0, size.1].map(|side| u16::try_from(side).unwrap_or(u16::MAX));
    let encoder = gif::Encoder::new(BufWriter::new(output.writer()?), width, height, &[]);
    let mut encoder = encoder.map_err(|error| output.error(error))?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(|error| output.error(error))?;
    Ok(Gif { encoder, width, height })
}
