//! The `inspect` report on a Creator animation clip: its events, and its tracks sampled at the requested times.

use std::collections::BTreeMap;

use marshlight::creator::{Clip, Value};
use serde::Serialize;
use serde_json::json;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report<'a> {
    duration: f64,
    speed: f64,
    wrap_mode: String,
    events: Vec<Event<'a>>,
    tracks: BTreeMap<&'a str, BTreeMap<String, Vec<serde_json::Value>>>,
}

#[derive(Serialize)]
struct Event<'a> {
    time: f64,
    func: &'a str,
    params: Vec<serde_json::Value>,
}

pub fn report<'a>(clip: &'a Clip, times: &[u64]) -> Report<'a> {
    let mut tracks = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for (track, value) in times.iter().flat_map(|&time_ms| clip.sample(time_ms)) {
        let name = track.component().into_iter().chain([track.property()]).collect::<Vec<_>>().join(".");
        tracks.entry(track.path()).or_default().entry(name).or_default().push(to_json(&value));
    }
    let events = clip.events().iter().map(|event| Event {
        time: event.seconds,
        func: &event.handler,
        params: event.arguments.iter().map(to_json).collect(),
    });
    let mode = format!("{:?}", clip.wrap_mode());
    Report {
        duration: clip.seconds(),
        speed: clip.speed(),
        wrap_mode: mode[..1].to_lowercase() + &mode[1..],
        events: events.collect(),
        tracks,
    }
}

fn to_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Flag(flag) => json!(flag),
        Value::Number(number) => json!(number),
        Value::Text(text) => json!(**text),
        Value::Vector(vector) => json!([vector.x, vector.y]),
        Value::Color(color) => json!(color.to_rgba8()[..3]),
        Value::Asset(asset) => json!(asset.info().name()),
        Value::List(items) => items.iter().map(to_json).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (name, to_json(field))).collect(),
        _ => serde_json::Value::Null,
    }
}
