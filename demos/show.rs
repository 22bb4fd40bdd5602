//! The options that `demo` and `view` share: where the frames go, and which.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};
use marshlight::ErrorKind;
use marshlight::prelude::*;
use marshlight::video::Capabilities;

const DEFAULT_SIZE: (u32, u32) = (800, 640);
const DEFAULT_RECORDING_MS: u64 = 4000;
const RECORDED_FRAME_MS: u64 = 40;

#[derive(Args, Clone, Default)]
pub struct ShowOptions {
    /// The picture's size [default: 800x640]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    size: Option<(u32, u32)>,
    /// Start at this time, having stepped through the frames before it
    #[arg(long, value_name = "MS")]
    time: Option<u64>,
    /// End after showing this many frames
    #[arg(long, value_name = "N", conflicts_with_all = ["headless", "screenshot", "record"])]
    frames: Option<u64>,
    /// Open no window; with nothing else to write, write marshlight-NAME.png
    #[arg(long)]
    headless: bool,
    /// Write one frame to a picture and end, with no window
    #[arg(long, value_name = "OUT.png")]
    screenshot: Option<PathBuf>,
    /// Write 25 frames a second to a looping GIF and end, with no window
    #[arg(long, value_name = "OUT.gif")]
    record: Option<PathBuf>,
    /// How long the recording is [default: 4000]
    #[arg(long, value_name = "MS", requires = "record", value_parser = clap::value_parser!(u64).range(1..))]
    duration: Option<u64>,
    /// Draw with the techniques for this kind of renderer, whichever renderer there is
    #[arg(long, value_name = "PRESET")]
    capabilities: Option<Preset>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Preset {
    Gpu,
    Software,
}

pub fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=16_384).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| "give a width and a height from 1 to 16384, as in 800x640".to_owned())
}

impl ShowOptions {
    pub fn start_ms(&self) -> u64 {
        self.time.unwrap_or(0)
    }

    /// Whether the frames go to a window.
    pub fn is_live(&self) -> bool {
        !self.headless && self.screenshot.is_none() && self.record.is_none()
    }

    /// Uses `size` unless `--size` was given. A window that would not fit a laptop's screen is scaled down.
    pub fn with_default_size(self, size: Option<(u32, u32)>) -> Self {
        let fitted = size.map(|(width, height)| {
            let scale = if self.is_live() { (1280.0 / width as f32).min(800.0 / height as f32).min(1.0) } else { 1.0 };
            [width, height].map(|side| (side as f32 * scale).ceil() as u32).into()
        });
        Self { size: self.size.or(fitted), ..self }
    }

    pub fn is_recording(&self) -> bool {
        self.record.is_some()
    }

    /// Runs `program` in a window, or into the files asked for, or, if there is no display, into a picture.
    pub async fn show(
        &self,
        name: &str,
        builder: &DeviceBuilder,
        program: impl AsyncFn(DeviceBuilder) -> marshlight::Result<()>,
    ) -> marshlight::Result<()> {
        let (width, height) = self.size.unwrap_or(DEFAULT_SIZE);
        let mut builder =
            builder.clone().title(&format!("marshlight: {name}")).size(width, height).start_at_ms(self.start_ms());
        match self.capabilities {
            Some(Preset::Gpu) => builder = builder.capabilities(Capabilities::GPU),
            Some(Preset::Software) => builder = builder.capabilities(Capabilities::SOFTWARE),
            None => {}
        }
        if let Some(frames) = self.frames {
            builder = builder.frame_limit(frames);
        }
        if self.screenshot.is_some() || self.record.is_some() {
            return self.capture(builder, program).await;
        }
        if !self.headless {
            // Where there is no vsync, as on a virtual display, the cap keeps the loop from taking a whole core.
            match program(builder.clone().frame_cap(240)).await {
                Err(error) if error.kind() == ErrorKind::NoDisplay => {
                    log::warn!("{}", error.cause().split(". To draw").next().unwrap_or_default())
                }
                outcome => return outcome,
            }
        }
        let picture = format!("marshlight-{name}.png");
        Self { screenshot: Some(picture.clone().into()), ..self.clone() }.capture(builder, program).await?;
        eprintln!("With no window, one frame was written to {picture}");
        Ok(())
    }

    async fn capture(
        &self,
        builder: DeviceBuilder,
        program: impl AsyncFn(DeviceBuilder) -> marshlight::Result<()>,
    ) -> marshlight::Result<()> {
        let mut builder = builder.headless(true).frame_limit(1);
        if let Some(path) = &self.screenshot {
            builder = builder.screenshot(path);
        }
        let Some(path) = &self.record else { return program(builder).await };
        let frames = self.duration.unwrap_or(DEFAULT_RECORDING_MS).div_ceil(RECORDED_FRAME_MS);
        let style = ProgressStyle::with_template("Recording {wide_bar} {pos}/{len} frames, {eta} left");
        let bar = ProgressBar::new(frames).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let progress = bar.clone();
        let outcome = program(
            builder.record(path).frame_limit(frames).on_recorded_frame(move |done| progress.set_position(done)),
        )
        .await;
        bar.finish_and_clear();
        outcome?;
        eprintln!("{frames} frames were written to {}", path.display());
        Ok(())
    }
}
