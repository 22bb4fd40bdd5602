//! A kira backend that outlasts the loss of its sound device.
//!
//! kira's own backend gives up if no other device is there at that moment. Its voices then never end, and fill every
//! slot. Here a thread owns the device's stream. While there is no device it keeps the voices going in silence, and
//! looks for one.

use std::error::Error;
use std::fmt::Display;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use kira::backend::{Backend, Renderer};

/// How often the voices advance while there is no device. It must be well below what a streamed sound decodes ahead.
const SILENT_STEP: Duration = Duration::from_millis(50);
/// The most that one step makes up for, as after the computer has slept.
const MAX_SILENT_STEP: Duration = Duration::from_secs(1);
const SILENT_SAMPLE_RATE: u32 = 8000;
/// How often a device is looked for, after the first try.
const SEARCH_INTERVAL: Duration = Duration::from_secs(1);

/// Starts a stream, which plays until it is dropped.
type OpenStream<S> = dyn FnMut(&SharedRenderer, LossReport) -> Result<S, Box<dyn Error>> + Send;

/// kira's mixer. A stream's callback and the device thread use it in turn, so neither waits for the lock.
#[derive(Clone)]
pub(super) struct SharedRenderer(Arc<Mutex<Renderer>>);

impl SharedRenderer {
    pub(super) fn set_sample_rate(&self, sample_rate: u32) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).on_change_sample_rate(sample_rate);
    }

    pub(super) fn render(&self, samples: &mut [f32], channels: u16) {
        let mut renderer = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        renderer.on_start_processing();
        renderer.process(samples, channels);
    }

    fn skip(&self, time: Duration) {
        self.set_sample_rate(SILENT_SAMPLE_RATE);
        self.render(&mut vec![0.0; (time.as_secs_f64() * f64::from(SILENT_SAMPLE_RATE)).round() as usize], 1);
    }
}

enum Signal {
    Lost { cause: String },
    Close,
}

/// How a stream tells the device thread that it has stopped for good.
pub(super) struct LossReport(Sender<Signal>);

impl LossReport {
    pub(super) fn send(self, cause: impl Display) {
        _ = self.0.send(Signal::Lost { cause: cause.to_string() });
    }
}

/// `S` is a stream of the sound device.
pub(in crate::audio) struct DeviceBackend<S> {
    /// Goes to the thread when that starts.
    open: Option<Box<OpenStream<S>>>,
    signals: Option<Sender<Signal>>,
}

/// The settings of a [`DeviceBackend`].
pub(in crate::audio) struct StreamOpener<S>(pub(super) Box<OpenStream<S>>);

impl<S: 'static> Backend for DeviceBackend<S> {
    type Settings = StreamOpener<S>;
    type Error = String;

    fn setup(opener: StreamOpener<S>, _buffer_size: usize) -> Result<(Self, u32), String> {
        // Each stream sets its own sample rate.
        Ok((Self { open: Some(opener.0), signals: None }, SILENT_SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), String> {
        let open = self.open.take().ok_or("it is open already")?;
        let (sender, signals) = mpsc::channel();
        self.signals = Some(sender.clone());
        let device = DeviceThread { open, renderer: SharedRenderer(Arc::new(Mutex::new(renderer))), sender, signals };
        let (report_start, started) = mpsc::channel();
        let spawned =
            thread::Builder::new().name("marshlight sound device".into()).spawn(move || device.run(&report_start));
        spawned.map_err(|error| error.to_string())?;
        started.recv().map_err(|error| error.to_string())?
    }
}

impl<S> Drop for DeviceBackend<S> {
    fn drop(&mut self) {
        if let Some(signals) = &self.signals {
            _ = signals.send(Signal::Close);
        }
    }
}

struct DeviceThread<S> {
    open: Box<OpenStream<S>>,
    renderer: SharedRenderer,
    sender: Sender<Signal>,
    signals: Receiver<Signal>,
}

impl<S> DeviceThread<S> {
    fn run(mut self, report_start: &Sender<Result<(), String>>) {
        let first = self.open_stream();
        _ = report_start.send(first.as_ref().map(drop).map_err(ToString::to_string));
        let mut stream = first.ok();
        while stream.is_some()
            && let Ok(Signal::Lost { cause }) = self.signals.recv()
        {
            drop(stream);
            stream = self.wait_for_device(&cause);
        }
    }

    fn open_stream(&mut self) -> Result<S, Box<dyn Error>> {
        (self.open)(&self.renderer, LossReport(self.sender.clone()))
    }

    /// Advances the voices in silence until a device opens. `None` if the backend is dropped first.
    fn wait_for_device(&mut self, cause_of_loss: &str) -> Option<S> {
        let mut last_step = Instant::now();
        let mut last_search: Option<Instant> = None;
        loop {
            if let Ok(Signal::Close) = self.signals.recv_timeout(SILENT_STEP) {
                return None;
            }
            let now = Instant::now();
            self.renderer.skip((now - last_step).min(MAX_SILENT_STEP));
            last_step = now;
            if last_search.is_some_and(|last| now - last < SEARCH_INTERVAL) {
                continue;
            }
            if let Ok(stream) = self.open_stream() {
                return Some(stream);
            }
            if last_search.replace(now).is_none() {
                log::warn!("sounds are silent until there is a sound device again: {cause_of_loss}");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use kira::{AudioManager, AudioManagerSettings, Frame};

    use super::super::player::Player;
    use super::super::source::Source;
    use super::*;
    use crate::audio::controls::Controls;

    const SAMPLE_RATE: u32 = 1000;

    /// What the test holds of a stream that the backend has opened.
    struct OpenedStream {
        renderer: SharedRenderer,
        loss: LossReport,
        /// Disconnects when the backend drops the stream.
        is_open: Receiver<()>,
    }

    fn play(manager: &mut AudioManager<DeviceBackend<Sender<()>>>, looping: bool) -> Arc<Controls> {
        let controls = Arc::new(Controls::default());
        controls.looping.set(looping);
        let source = Source::in_memory(&Arc::from([Frame::from_mono(0.5); 10]));
        assert!(manager.main_track().play(Player::new(source, SAMPLE_RATE, &controls, &Arc::default())).is_ok());
        controls
    }

    #[test]
    fn voices_end_while_the_device_is_lost_and_music_is_heard_again_when_one_is_back() {
        // Each search for a device waits for the test to say whether there is one.
        let (answer, answers) = mpsc::channel();
        let (report, opened) = mpsc::channel();
        let open = move |renderer: &SharedRenderer, loss| -> Result<_, Box<dyn Error>> {
            if !answers.recv()? {
                return Err("unplugged".into());
            }
            let (stream, is_open) = mpsc::channel();
            renderer.set_sample_rate(SAMPLE_RATE);
            report.send(OpenedStream { renderer: renderer.clone(), loss, is_open }).unwrap();
            Ok(stream)
        };
        answer.send(true).unwrap();
        let mut manager = AudioManager::new(AudioManagerSettings {
            capacities: Default::default(),
            main_track_builder: Default::default(),
            internal_buffer_size: 128,
            backend_settings: StreamOpener(Box::new(open)),
        })
        .unwrap();
        let music = play(&mut manager, true);
        let effect = play(&mut manager, false);

        let first = opened.recv().unwrap();
        first.loss.send("unplugged");
        assert!(first.is_open.recv().is_err());
        answer.send(false).unwrap();
        answer.send(true).unwrap();
        let second = opened.recv().unwrap();
        assert!(effect.ended.get() && !music.ended.get());
        let mut samples = [0.0; 4];
        second.renderer.render(&mut samples, 1);
        assert!(samples.iter().all(|sample| (sample - 0.5).abs() < 1e-3), "{samples:?}");

        drop(manager);
        assert!(second.is_open.recv().is_err());
    }
}
