//! The system's default sound device, through cpal.

use std::error::Error;

use kira::backend::cpal::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use kira::backend::cpal::cpal::{self, ErrorKind, Stream};

use super::device_thread::{LossReport, SharedRenderer};

/// Plays `renderer` on the default device until the stream is dropped. A change of the default device counts as a loss,
/// unless the system moves the stream itself.
pub(super) fn open_default(renderer: &SharedRenderer, loss: LossReport) -> Result<Stream, Box<dyn Error>> {
    let device = cpal::default_host().default_output_device().ok_or("the system has none")?;
    let config = device.default_output_config()?.config();
    let channels = config.channels;
    renderer.set_sample_rate(config.sample_rate);

    let renderer = renderer.clone();
    let mut loss = Some(loss);
    let on_error = move |error: cpal::Error| {
        let plays_on = matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied);
        if !plays_on && let Some(loss) = loss.take() {
            loss.send(error);
        }
    };
    let fill = move |samples: &mut [f32], _: &_| renderer.render(samples, channels);
    let stream = device.build_output_stream(config, fill, on_error, None)?;
    stream.play()?;
    Ok(stream)
}
