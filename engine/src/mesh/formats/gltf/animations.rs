//! glTF animations. Each becomes a list of tracks. Key times stay in seconds.

use std::ops::Range;

use super::document::Document;
use super::json::{mirrored, mirrored_rotation, name_of, required};
use super::pointers::{Target, Targets};
use crate::animation::Keyframe;
use crate::base::{Quat, Result, Vec3};
use crate::io::Json;
use crate::mesh::model_data::AnimationData;
use crate::mesh::{Interpolation, Keys, Track};

const INTERPOLATIONS: [(&str, Interpolation); 3] =
    [("LINEAR", Interpolation::Linear), ("STEP", Interpolation::Step), ("CUBICSPLINE", Interpolation::CubicSpline)];

pub(super) fn read(document: &Document<'_>, mut targets: Targets<'_>) -> Result<Vec<AnimationData>> {
    document.root.get("animations").list(|json| {
        let mut animation = AnimationData::new(name_of(json)?.to_owned(), Vec::new());
        for channel in json.get("channels").items()? {
            let reference = required(channel.get("sampler"))?;
            let sampler = json.get("samplers").item(reference.count()?);
            let sampler = sampler.ok_or_else(|| reference.error("the animation has no such sampler"))?;
            let times = read_times(document, sampler.get("input"))?;
            let Some(&last) = times.last() else { continue };
            animation.duration = animation.duration.max(last);
            animation.tracks.extend(read_tracks(document, sampler, &times, targets.resolve(channel.get("target"))?)?);
        }
        Ok(animation)
    })
}

/// Reads a sampler's `input`: the key times, which must not decrease.
fn read_times(document: &Document<'_>, input: Json<'_>) -> Result<Vec<f32>> {
    let times = document.floats::<1>(input)?.into_flattened();
    if let Some(key) = times.windows(2).position(|pair| pair[1] < pair[0]) {
        return Err(input.error(format!("key {} is earlier than the one before it", key + 1)));
    }
    Ok(times)
}

/// The tracks of one channel: one for a node's translation, rotation or scale, or one for each scalar channel.
fn read_tracks(document: &Document<'_>, sampler: Json<'_>, times: &[f32], target: Target) -> Result<Vec<Track>> {
    let output = sampler.get("output");
    let interpolation = sampler.get("interpolation").choice(&INTERPOLATIONS)?;
    let count = times.len() * interpolation.values_per_key();
    // Many channels may share one sampler, and the keys are unpacked for each of them.
    match &target {
        Target::Scalars(channels) | Target::Vector(channels) => {
            document.spend::<Track>(channels.len(), output)?;
            document.spend::<Keyframe<f32>>(channels.len().saturating_mul(times.len()), output)?;
        }
        _ => document.spend::<Keyframe<Quat>>(times.len(), output)?,
    }
    let keys = match target {
        Target::Translation(node) => vec![Keys::Position(node, values(document, output, count, mirrored)?)],
        Target::Rotation(node) => vec![Keys::Rotation(node, values(document, output, count, mirrored_rotation)?)],
        Target::Scale(node) => vec![Keys::Scale(node, values::<_, 3>(document, output, count, Vec3::from)?)],
        Target::Scalars(channels) if channels.is_empty() => Vec::new(),
        Target::Scalars(channels) => {
            scalar_keys::<1>(document, output, count.saturating_mul(channels.len()), channels)?
        }
        Target::Vector(channels) => match channels.len() {
            1 => scalar_keys::<1>(document, output, count, channels)?,
            2 => scalar_keys::<2>(document, output, count, channels)?,
            3 => scalar_keys::<3>(document, output, count, channels)?,
            _ => scalar_keys::<4>(document, output, count, channels)?,
        },
        Target::Nothing => Vec::new(),
    };
    Ok(keys.into_iter().map(|keys| Track::new(times.to_vec(), keys, interpolation)).collect())
}

/// Reads `count` elements of `N` numbers, and deals the numbers out to the `channels` in turn.
fn scalar_keys<const N: usize>(
    document: &Document<'_>,
    output: Json<'_>,
    count: usize,
    channels: Range<usize>,
) -> Result<Vec<Keys>> {
    let all = values(document, output, count, |element: [f32; N]| element)?.into_flattened();
    let step = channels.len();
    let keys = |first: usize| all[first..].iter().step_by(step).copied().collect();
    Ok(channels.enumerate().map(|(first, channel)| Keys::Weight(channel, keys(first))).collect())
}

/// Reads a sampler's `output`, which must have `count` elements.
fn values<T, const N: usize>(
    document: &Document<'_>,
    output: Json<'_>,
    count: usize,
    convert: impl Fn([f32; N]) -> T,
) -> Result<Vec<T>> {
    let values = document.floats(output)?;
    if values.len() != count {
        return Err(output.error(format!("this has {} values, but the keys need {count}", values.len())));
    }
    Ok(values.into_iter().map(convert).collect())
}
