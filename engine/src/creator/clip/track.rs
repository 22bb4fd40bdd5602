//! One property's keys.

use cgmath::{MetricSpace, VectorSpace};

use super::easing::Easing;
use crate::base::{Color, Result, Vec2, vec2, vec3};
use crate::creator::Value;
use crate::creator::resolver::Resolver;
use crate::io::Json;

/// How many straight pieces stand for each curve of a motion path.
const PIECES: u8 = 32;

/// The keys of one property of one node, or of one of its components.
#[derive(Debug)]
pub struct Track {
    pub(super) path: String,
    pub(super) component: Option<String>,
    pub(super) property: String,
    keys: Vec<Key>,
}

#[derive(Debug)]
struct Key {
    seconds: f64,
    value: Value,
    easing: Easing,
    /// The way to the next key, with the distance to each point. Empty if it is straight.
    way: Vec<(f32, Vec2)>,
}

impl Track {
    pub(super) fn read<'a>(
        path: &str,
        component: Option<&str>,
        property: &str,
        json: Json<'a>,
        resolver: &mut Resolver<'a>,
    ) -> Result<Self> {
        let mut keys = json.list(|key| {
            let value = match (resolver.value(key.get("value"))?, component, property) {
                (Value::List(_), None, "position" | "scale") => {
                    let numbers = key.get("value").list(Json::float)?;
                    Value::Vector([0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or_default()).into())
                }
                (Value::Number(both), None, "scale") => Value::Vector(vec3(both as f32, both as f32, 1.0)),
                (value, ..) => value,
            };
            let seconds = key.get("frame").float().map(|_| key.get("frame").value().as_f64().unwrap_or_default())?;
            Ok((
                Key { seconds, value, easing: Easing::read(key.get("curve"))?, way: Vec::new() },
                key.get("motionPath"),
            ))
        })?;
        keys.sort_by(|a, b| a.0.seconds.total_cmp(&b.0.seconds));
        for index in 1..keys.len() {
            if let (Value::Vector(from), Value::Vector(to)) = (&keys[index - 1].0.value, &keys[index].0.value) {
                keys[index - 1].0.way = way(from.truncate(), keys[index - 1].1, to.truncate())?;
            }
        }
        let keys = keys.into_iter().map(|key| key.0).collect();
        Ok(Self { path: path.to_owned(), component: component.map(str::to_owned), property: property.to_owned(), keys })
    }

    /// The names from the animated node down to the track's, with `/` between; empty for that node itself.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The class of the component whose property it is, or `None` for one of the node's.
    pub fn component(&self) -> Option<&str> {
        self.component.as_deref()
    }

    /// The property's name.
    pub fn property(&self) -> &str {
        &self.property
    }

    pub(super) fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// What cannot be blended switches `slack` before its key, so that rounding never makes it a frame late.
    pub(super) fn sample(&self, seconds: f64, slack: f64) -> Value {
        let next = self.keys.partition_point(|key| key.seconds <= seconds + slack);
        let Some(from) = self.keys.get(next.saturating_sub(1)) else { return Value::Null };
        let Some(to) = self.keys.get(next).filter(|_| next > 0) else { return from.value.clone() };
        let k = from.easing.apply(((seconds - from.seconds) / (to.seconds - from.seconds)).max(0.0));
        let whole = |level: f64| (level + 1e-4).floor().clamp(0.0, 255.0);
        match (&from.value, &to.value) {
            (Value::Number(a), Value::Number(b)) if self.property == "opacity" => Value::Number(whole(a + (b - a) * k)),
            (Value::Number(a), Value::Number(b)) => Value::Number(a + (b - a) * k),
            (Value::Vector(a), Value::Vector(b)) => {
                let straight = a.lerp(*b, k as f32);
                Value::Vector(along(&from.way, k as f32).map_or(straight, |point| point.extend(straight.z)))
            }
            (Value::Color(a), Value::Color(b)) => {
                let [r, g, b, a] = a.lerp(*b, k as f32).to_array().map(|level| whole(f64::from(level) * 255.0) as u8);
                Value::Color(Color::rgba8(r, g, b, a))
            }
            (held, _) => held.clone(),
        }
    }
}

/// Each point of a path comes with the handles before and after it.
fn way(from: Vec2, path: Json<'_>, to: Vec2) -> Result<Vec<(f32, Vec2)>> {
    let stops = path.list(|point| match *point.list(Json::float)? {
        [x, y, in_x, in_y, out_x, out_y] => Ok([vec2(x, y), vec2(in_x, in_y), vec2(out_x, out_y)]),
        _ => Err(point.error("a point of a motion path should have six numbers")),
    })?;
    if stops.is_empty() {
        return Ok(Vec::new());
    }
    let stops = [&[[from; 3]], &*stops, &[[to; 3]]].concat();
    let points = stops.windows(2).flat_map(|pair| {
        let ([a, _, b], [d, c, _]) = (pair[0], pair[1]);
        let steps = (0..=PIECES).map(|step| f32::from(step) / f32::from(PIECES)).map(|t| (t, 1.0 - t));
        steps.map(move |(t, u)| a * (u * u * u) + (b * u + c * t) * (3.0 * t * u) + d * (t * t * t))
    });
    let measured = points.scan((0.0, from), |last, point| {
        *last = (last.0 + last.1.distance(point), point);
        Some(*last)
    });
    Ok(measured.collect())
}

/// At an even speed.
fn along(way: &[(f32, Vec2)], fraction: f32) -> Option<Vec2> {
    let distance = way.last()?.0 * fraction;
    let next = way.partition_point(|point| point.0 < distance).clamp(1, way.len() - 1);
    let ((start, from), (end, to)) = (way[next - 1], way[next]);
    Some(from.lerp(to, (distance - start) / (end - start).max(f32::EPSILON)))
}
