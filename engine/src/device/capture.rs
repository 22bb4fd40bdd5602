//! The screenshot and the recording that the builder asked for.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use super::DeviceBuilder;
use super::pacer::fixed_step;
use crate::base::{Error, ErrorKind, Result};
use crate::io::{OutputFile, extension_of};
use crate::video::{DriverType, Image, VideoDriver};

/// Each pixel in so many is looked at to choose a frame's 256 colours.
const PALETTE_SAMPLING: i32 = 10;

pub(super) struct Capture {
    screenshot: Cell<Option<PathBuf>>,
    recording: RefCell<Option<Recording>>,
    report: Option<Rc<dyn Fn(u64)>>,
    frames: Cell<u64>,
    pub(super) is_last_frame: Cell<bool>,
}

impl Capture {
    /// Fails now, not after the last frame, if a file cannot be written.
    pub(super) fn new(options: &DeviceBuilder) -> Result<Self> {
        let wanted = options.screenshot.as_ref().or(options.recording.as_ref());
        if let Some(path) = wanted.filter(|_| options.driver == DriverType::Null) {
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
            report: options.on_recorded_frame.clone(),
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
            self.report.iter().for_each(|report| report(self.frames.get()));
        }
        if self.is_last_frame.get() { self.finish(driver) } else { Ok(()) }
    }

    /// Writes the files, unless that was done or no frame was seen.
    pub(super) fn finish(&self, driver: &VideoDriver) -> Result<()> {
        let (screenshot, recording) = (self.screenshot.take(), self.recording.take());
        if self.frames.get() == 0 {
            return Ok(());
        }
        recording.map_or(Ok(()), Recording::commit)?;
        screenshot.map_or(Ok(()), |path| driver.screenshot()?.save(path))
    }
}

/// With its width and height.
type Gif = (gif::Encoder<BufWriter<File>>, (u16, u16));

struct Recording {
    output: OutputFile,
    /// Made for the first frame, whose size all others are scaled to.
    encoder: Option<Gif>,
    /// The pixels of the frame before, or none.
    last_rgba: Vec<u8>,
    step: Duration,
    length: Duration,
}

impl Recording {
    fn new(path: &Path, step: Duration) -> Result<Self> {
        if extension_of(path) != "gif" {
            return Err(Error::new(ErrorKind::Unsupported, "a recording's name must end in .gif").in_file(path));
        }
        Ok(Self {
            output: OutputFile::create(path)?,
            encoder: None,
            last_rgba: Vec::new(),
            step,
            length: Duration::ZERO,
        })
    }

    fn add(&mut self, picture: &Image) -> Result<()> {
        let (encoder, (width, height)) = match &mut self.encoder {
            Some(started) => started,
            None => self.encoder.insert(start_gif(&self.output, picture.size())?),
        };
        let size = (u32::from(*width), u32::from(*height));
        let mut rgba = if picture.size() == size {
            picture.rgba().to_vec()
        } else {
            picture.resized(size.0, size.1).rgba().to_vec()
        };
        let mut frame = gif::Frame::from_rgba_speed(*width, *height, &mut rgba, PALETTE_SAMPLING);
        if !self.last_rgba.is_empty() {
            leave_out_unchanged(&mut frame, &self.last_rgba, &rgba);
        }
        self.last_rgba = rgba;
        // Rounding the running total keeps the speed right when a step is not whole hundredths of a second.
        let hundredths = |time: Duration| (time.as_millis() + 5) / 10;
        let end = self.length.saturating_add(self.step);
        frame.delay = (hundredths(end) - hundredths(self.length)).try_into().unwrap_or(u16::MAX);
        self.length = end;
        encoder.write_frame(&frame).map_err(|error| self.output.error(error))
    }

    fn commit(self) -> Result<()> {
        let Some((encoder, _)) = self.encoder else { return Ok(()) };
        let writer = encoder.into_inner().map_err(|error| self.output.error(error))?;
        writer.into_inner().map_err(|error| self.output.error(error))?;
        self.output.commit()
    }
}

/// Lets the frame before show through wherever nothing has changed, so a still background is stored only once.
fn leave_out_unchanged(frame: &mut gif::Frame<'_>, before: &[u8], now: &[u8]) {
    let Some(palette) = frame.palette.as_mut().filter(|_| frame.transparent.is_none()) else { return };
    let changes = || before.chunks_exact(4).zip(now.chunks_exact(4)).map(|(before, now)| before != now);
    let mut uses = [0usize; 256];
    for (&index, has_changed) in frame.buffer.iter().zip(changes()) {
        uses[usize::from(index)] += usize::from(has_changed);
    }
    // One index has to mean "clear". If all are in use, the rarest colour gives way to the one most like it.
    let clear = (0..=u8::MAX).min_by_key(|&index| uses[usize::from(index)]).unwrap_or(0);
    palette.resize(palette.len().max(3 * usize::from(clear) + 3), 0);
    let color = |index: u8| palette.iter().skip(3 * usize::from(index)).take(3);
    let gap = |index: u8| color(index).zip(color(clear)).map(|(&a, &b)| u32::from(a.abs_diff(b))).sum::<u32>();
    let stand_in = (0..=u8::MAX).filter(|&index| index != clear).min_by_key(|&index| gap(index)).unwrap_or(clear);
    for (index, has_changed) in frame.buffer.to_mut().iter_mut().zip(changes()) {
        if !has_changed {
            *index = clear;
        } else if *index == clear {
            *index = stand_in;
        }
    }
    frame.transparent = Some(clear);
}

fn start_gif(output: &OutputFile, size: (u32, u32)) -> Result<Gif> {
    let [width, height] = [size.0, size.1].map(|side| u16::try_from(side).unwrap_or(u16::MAX));
    let encoder = gif::Encoder::new(BufWriter::new(output.writer()?), width, height, &[]);
    let mut encoder = encoder.map_err(|error| output.error(error))?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(|error| output.error(error))?;
    Ok((encoder, (width, height)))
}
