//! Decodes an audio file into stereo PCM frames with symphonia, one packet at a time.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use kira::Frame;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error as DecodeError;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use crate::base::{Error, ErrorKind, Result};
use crate::io::File;

/// The cost of resampling grows with the sample rate, so a damaged header must not be able to set any rate.
const MAX_SAMPLE_RATE: u32 = 768_000;

/// Lets symphonia read a shared file without copying it.
struct SharedBytes(Arc<File>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        self.0.bytes()
    }
}

pub(super) struct Decoder {
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track_id: u32,
    /// A reused buffer for the interleaved samples of one packet.
    samples: Vec<f32>,
    pub(super) sample_rate: u32,
    /// The length in frames that the header gives, if it gives one. It may be wrong.
    pub(super) frame_count: Option<u64>,
}

impl Decoder {
    pub(super) fn new(file: &Arc<File>) -> Result<Self> {
        let stream = MediaSourceStream::new(Box::new(Cursor::new(SharedBytes(Arc::clone(file)))), Default::default());
        let probe = symphonia::default::get_probe();
        let reader =
            call_symphonia(|| probe.probe(&Default::default(), stream, Default::default(), Default::default()))?;
        let track = reader.default_track(TrackType::Audio).ok_or_else(no_audio_error)?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else { return Err(no_audio_error()) };
        let sample_rate = parameters.sample_rate.unwrap_or(0);
        if !(1..=MAX_SAMPLE_RATE).contains(&sample_rate) {
            let cause = format!("the sample rate is {sample_rate}, which is not from 1 to {MAX_SAMPLE_RATE}");
            return Err(Error::new(ErrorKind::Malformed, cause));
        }
        let codec =
            call_symphonia(|| symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()))?;
        let track_id = track.id;
        let frame_count = track.num_frames;
        Ok(Self { reader, codec, track_id, samples: Vec::new(), sample_rate, frame_count })
    }

    /// Decodes the next packet that holds audio, and returns its frames. `None` at the end of the file.
    pub(super) fn next_frames(&mut self) -> Result<Option<Vec<Frame>>> {
        while let Some(packet) = call_symphonia(|| self.reader.next_packet())? {
            if packet.track_id != self.track_id {
                continue;
            }
            let decoded = call_symphonia(|| self.codec.decode(&packet))?;
            let channels = decoded.num_planes();
            if !(1..=2).contains(&channels) {
                let cause = format!("the sound has {channels} channels, but only mono and stereo are played");
                return Err(Error::new(ErrorKind::Unsupported, cause));
            }
            if decoded.frames() > 0 {
                decoded.copy_to_vec_interleaved(&mut self.samples);
                let frame = |samples: &[f32]| {
                    Frame::new(finite_or_silence(samples[0]), finite_or_silence(samples[channels - 1]))
                };
                return Ok(Some(self.samples.chunks_exact(channels).map(frame).collect()));
            }
        }
        Ok(None)
    }

    /// Reads the remaining packets without decoding them, which detects a truncated file cheaply.
    pub(super) fn skip_to_end(&mut self) -> Result<()> {
        while call_symphonia(|| self.reader.next_packet())?.is_some() {}
        Ok(())
    }
}

/// Replaces a sample that is not finite with silence. One NaN in a floating-point file would spoil the whole mix.
fn finite_or_silence(sample: f32) -> f32 {
    if sample.is_finite() { sample } else { 0.0 }
}

pub(super) fn no_audio_error() -> Error {
    Error::new(ErrorKind::Malformed, "the file holds no sound")
}

/// Runs a symphonia call, and converts its error or panic into an engine error. With overflow checks on, symphonia
/// panics on some damaged files, such as a WAV file of 32,769 channels.
fn call_symphonia<T>(call: impl FnOnce() -> Result<T, DecodeError>) -> Result<T> {
    let Ok(result) = catch_unwind(AssertUnwindSafe(call)) else {
        return Err(Error::new(ErrorKind::Malformed, "the file holds a number that is too large to decode"));
    };
    result.map_err(convert_error)
}

fn convert_error(error: DecodeError) -> Error {
    match error {
        // The bytes are in memory, so reading fails only at their end.
        DecodeError::IoError(_) => Error::new(ErrorKind::Malformed, "the file is cut short"),
        DecodeError::Unsupported(what) => {
            Error::new(ErrorKind::Unsupported, format!("this is not PCM WAV, MP3, Ogg Vorbis or FLAC ({what})"))
        }
        error => Error::new(ErrorKind::Malformed, error),
    }
}
