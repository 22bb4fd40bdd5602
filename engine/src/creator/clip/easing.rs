//! The curves of a clip's keys.

use crate::animators::{Curve, Ease};
use crate::base::Result;
use crate::io::Json;

const FAMILIES: [(&str, Curve); 10] = [
    ("quad", Curve::Quadratic),
    ("cubic", Curve::Cubic),
    ("quart", Curve::Quartic),
    ("quint", Curve::Quintic),
    ("sine", Curve::Sine),
    ("expo", Curve::Exponential),
    ("circ", Curve::Circle),
    ("back", Curve::Back),
    ("elastic", Curve::Elastic(0.4)),
    ("bounce", Curve::Bounce),
];

#[derive(Clone, Copy, Debug)]
pub(super) enum Easing {
    Linear,
    Constant,
    Smooth,
    Fade,
    Named(Ease),
    OutIn(Curve),
    /// As CSS's `cubic-bezier`.
    Bezier([f64; 4]),
}

impl Easing {
    /// A name that Creator does not know is linear there too.
    pub(super) fn read(json: Json<'_>) -> Result<Self> {
        if json.value().is_array() {
            let numbers = json.list(|number| number.float().map(f64::from))?.try_into();
            return numbers.map(Self::Bezier).map_err(|_| json.error("a curve should have four numbers"));
        }
        let name = json.optional_text()?.unwrap_or_default();
        let family = FAMILIES.iter().find_map(|&(family, curve)| Some((name.strip_prefix(family)?, curve)));
        Ok(match (name, family) {
            ("constant", _) => Self::Constant,
            ("smooth", _) => Self::Smooth,
            ("fade", _) => Self::Fade,
            (_, Some(("In", curve))) => Self::Named(Ease::In(curve)),
            (_, Some(("Out", curve))) => Self::Named(Ease::Out(curve)),
            (_, Some(("InOut", curve))) => Self::Named(Ease::InOut(curve)),
            (_, Some(("OutIn", curve))) if name != "elasticOutIn" => Self::OutIn(curve),
            _ => Self::Linear,
        })
    }

    pub(super) fn apply(self, k: f64) -> f64 {
        let eased = |ease: Ease, k: f64| f64::from(ease.apply(k as f32));
        match self {
            Self::Linear => k,
            Self::Constant => 0.0,
            Self::Smooth => k * k * (3.0 - 2.0 * k),
            Self::Fade => k * k * k * (k * (6.0 * k - 15.0) + 10.0),
            Self::Named(ease) => eased(ease, k),
            Self::OutIn(curve) if k < 0.5 => eased(Ease::Out(curve), 2.0 * k) / 2.0,
            Self::OutIn(curve) => eased(Ease::In(curve), 2.0 * k - 1.0) / 2.0 + 0.5,
            Self::Bezier([x1, y1, x2, y2]) => {
                let along = |t: f64, first: f64, second: f64| {
                    3.0 * t * (1.0 - t) * ((1.0 - t) * first + t * second) + t * t * t
                };
                let halved = |(low, high): (f64, f64), _| {
                    let middle = (low + high) / 2.0;
                    if along(middle, x1, x2) <= k { (middle, high) } else { (low, middle) }
                };
                along((0..30).fold((0.0, 1.0), halved).0, y1, y2)
            }
        }
    }
}
