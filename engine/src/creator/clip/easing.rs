//! Reading the `curve` of a clip's keyframe.

use crate::animation::{Curve, Ease, KeyInterpolation};
use crate::creator::lenient::Lenient;

/// An unknown name is linear, as it is in Creator.
pub(super) fn read_interpolation<T>(curve: Lenient<'_>) -> KeyInterpolation<T> {
    if curve.value().is_array() {
        let Ok(control_points) = <[f32; 4]>::try_from(curve.numbers()) else {
            curve.warn_expected("four numbers");
            return KeyInterpolation::Linear;
        };
        return KeyInterpolation::Eased(Ease::CubicBezier(control_points));
    }
    let name = curve.text().unwrap_or_default();
    // Most names are a family and a direction, as in `quadInOut`.
    let (family, direction) = name.split_at(name.find(|letter: char| letter.is_ascii_uppercase()).unwrap_or(0));
    KeyInterpolation::Eased(match (name, direction, curve_of_family(family)) {
        ("constant", ..) => return KeyInterpolation::Step,
        ("smooth", ..) => Ease::Smoothstep,
        ("fade", ..) => Ease::Smootherstep,
        (_, "In", Some(curve)) => Ease::In(curve),
        (_, "Out", Some(curve)) => Ease::Out(curve),
        (_, "InOut", Some(curve)) => Ease::InOut(curve),
        (_, "OutIn", Some(curve)) if name != "elasticOutIn" => Ease::OutIn(curve),
        _ => return KeyInterpolation::Linear,
    })
}

fn curve_of_family(family: &str) -> Option<Curve> {
    Some(match family {
        "quad" => Curve::Quadratic,
        "cubic" => Curve::Cubic,
        "quart" => Curve::Quartic,
        "quint" => Curve::Quintic,
        "sine" => Curve::Sine,
        "expo" => Curve::Exponential,
        "circ" => Curve::Circle,
        "back" => Curve::Back,
        "elastic" => Curve::Elastic(0.4),
        "bounce" => Curve::Bounce,
        _ => return None,
    })
}
