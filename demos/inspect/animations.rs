//! The `inspect` report on a file of sprite-frame animations.

use std::collections::BTreeMap;
use std::path::Path;

use marshlight::prelude::*;
use marshlight::sprite::{AnimationFile, AnimationFrame, NoteValue};
use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
#[serde(tag = "kind", rename = "animations")]
pub struct Report {
    format: u8,
    spritesheets: Vec<String>,
    animation_count: usize,
    animations: BTreeMap<String, AnimationReport>,
}

/// Times are in seconds, as in the file.
#[derive(Serialize)]
struct AnimationReport {
    delay: f64,
    loops: u32,
    restore: bool,
    duration: f64,
    frames: Vec<Frame>,
    /// The name of the frame that shows at each of the requested times.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shown: Vec<String>,
}

#[derive(Serialize)]
struct Frame {
    name: String,
    units: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    notification: Option<BTreeMap<String, Value>>,
}

pub fn report(scene: &SceneManager, path: &Path, times: &[u64]) -> marshlight::Result<Report> {
    let AnimationFile { format, spritesheets, animations, .. } = scene.sprite_frames().load_animations(path)?;
    let describe = |animation: &Animation| AnimationReport {
        delay: animation.unit_ms / 1000.0,
        loops: animation.loops,
        restore: animation.restores,
        duration: animation.duration_ms() / 1000.0,
        frames: animation.frames.iter().map(describe_frame).collect(),
        shown: times
            .iter()
            .filter_map(|&time| animation.frame_at(time as f64))
            .map(|keyframe| keyframe.frame.name().to_owned())
            .collect(),
    };
    let animations: BTreeMap<_, _> =
        animations.iter().map(|(name, animation)| (name.clone(), describe(animation))).collect();
    Ok(Report { format, spritesheets, animation_count: animations.len(), animations })
}

fn describe_frame(keyframe: &AnimationFrame) -> Frame {
    let to_json = |value: &NoteValue| match value {
        NoteValue::Flag(flag) => Value::from(*flag),
        NoteValue::Number(number) => Value::from(*number),
        NoteValue::Text(text) => Value::from(text.as_str()),
        _ => Value::Null,
    };
    let notification = keyframe
        .notification
        .as_ref()
        .map(|notes| notes.iter().map(|(key, value)| (key.clone(), to_json(value))).collect());
    Frame { name: keyframe.frame.name().to_owned(), units: keyframe.units, notification }
}
