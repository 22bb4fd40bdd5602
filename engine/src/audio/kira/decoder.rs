//! A sound file's bytes turned into stereo frames, a packet at a time.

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

/// The work of mixing grows with the rate, so a damaged header must not choose it freely.
const HIGHEST_SAMPLE_RATE: u32 = 768_000;

struct Bytes(Arc<File>);

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self.0.bytes()
    }
}

pub(super) struct Decoder {
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track_id: u32,
    samples: Vec<f32>,
    pub(super) sample_rate: u32,
    /// What the header claims, if anything.
    pub(super) frame_count: Option<u64>,
}

impl Decoder {
    pub(super) fn new(file: &Arc<File>) -> Result<Self> {
        let stream = MediaSourceStream::new(Box::new(Cursor::new(Bytes(Arc::clone(file)))), Default::default());
        let probe = symphonia::default::get_probe();
        let reader = attempt(|| probe.probe(&Default::default(), stream, Default::default(), Default::default()))?;
        let track = reader.default_track(TrackType::Audio).ok_or_else(no_sound)?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else { return Err(no_sound()) };
        let sample_rate = parameters.sample_rate.unwrap_or(0);
        if !(1..=HIGHEST_SAMPLE_RATE).contains(&sample_rate) {
            let cause = format!("the sample rate is {sample_rate}, which is not from 1 to {HIGHEST_SAMPLE_RATE}");
            return Err(Error::new(ErrorKind::Malformed, cause));
        }
        let codec = attempt(|| symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()))?;
        let (track_id, frame_count) = (track.id, track.num_frames);
        Ok(Self { reader, codec, track_id, samples: Vec::new(), sample_rate, frame_count })
    }

    /// At least one frame, or `None` at the end.
    pub(super) fn next_frames(&mut self) -> Result<Option<Vec<Frame>>> {
        while let Some(packet) = attempt(|| self.reader.next_packet())? {
            if packet.track_id != self.track_id {
                continue;
            }
            let decoded = attempt(|| self.codec.decode(&packet))?;
            let channels = decoded.num_planes();
            if !(1..=2).contains(&channels) {
                let cause = format!("the sound has {channels} channels, but only mono and stereo are played");
                return Err(Error::new(ErrorKind::Unsupported, cause));
            }
            if decoded.frames() > 0 {
                decoded.copy_to_vec_interleaved(&mut self.samples);
                let frame = |samples: &[f32]| Frame::new(finite(samples[0]), finite(samples[channels - 1]));
                return Ok(Some(self.samples.chunks_exact(channels).map(frame).collect()));
            }
        }
        Ok(None)
    }

    /// Finds a file that is cut short, without the cost of decoding it.
    pub(super) fn skip_to_end(&mut self) -> Result<()> {
        while attempt(|| self.reader.next_packet())?.is_some() {}
        Ok(())
    }
}

/// One NaN in a file of floats would spoil the whole mix.
fn finite(sample: f32) -> f32 {
    if sample.is_finite() { sample } else { 0.0 }
}

pub(super) fn no_sound() -> Error {
    Error::new(ErrorKind::Malformed, "the file holds no sound")
}

/// Where overflow is checked, symphonia panics on some damage, such as a WAV file of 32,769 channels.
fn attempt<T>(step: impl FnOnce() -> Result<T, DecodeError>) -> Result<T> {
    let Ok(result) = catch_unwind(AssertUnwindSafe(step)) else {
        return Err(Error::new(ErrorKind::Malformed, "the file holds a number that is too large to decode"));
    };
    result.map_err(explain)
}

fn explain(error: DecodeError) -> Error {
    match error {
        // The bytes are in memory, so reading fails only at their end.
        DecodeError::IoError(_) => Error::new(ErrorKind::Malformed, "the file is cut short"),
        DecodeError::Unsupported(what) => {
            Error::new(ErrorKind::Unsupported, format!("this is not PCM WAV, MP3, Ogg Vorbis or FLAC ({what})"))
        }
        error => Error::new(ErrorKind::Malformed, error),
    }
}
