//! The lights of `KHR_lights_punctual`.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use super::document::{Document, Element};
use super::json::{color_of, extension, numbers_or};
use crate::base::{Result, vec3};
use crate::io::Json;
use crate::video::{LightData, LightType};

pub(super) const EXTENSION: &str = "KHR_lights_punctual";

const TYPES: [(&str, LightType); 3] =
    [("point", LightType::Point), ("spot", LightType::Spot), ("directional", LightType::Directional)];

/// The value of `reference`, and the light that has that index.
pub(super) fn read(document: &Document<'_>, reference: Json<'_>) -> Result<(usize, LightData)> {
    let Element { index, json } = Element::find(extension(document.root, EXTENSION), "lights", reference)?;
    let light_type = json.get("type").choice(&TYPES)?;
    let color = color_of(&numbers_or(json.get("color"), [1.0; 3])?);
    let spot = json.get("spot");
    let outer_cone = spot.get("outerConeAngle").float_or(FRAC_PI_4)?.clamp(0.0, FRAC_PI_2);
    let inner_cone = spot.get("innerConeAngle").float()?.clamp(0.0, outer_cone);
    let light = LightData {
        light_type,
        diffuse: color,
        specular: color,
        // The engine's unit is the light that gives a white matt surface a radiance of 1, which is π in glTF.
        intensity: json.get("intensity").float_or(1.0)?.max(0.0) / PI,
        attenuation: vec3(0.0, 0.0, 1.0),
        range: Some(json.get("range").float()?).filter(|&range| range > 0.0),
        inner_cone: Some(inner_cone.to_degrees()),
        outer_cone: outer_cone.to_degrees(),
        falloff: 0.0,
        ..LightData::default()
    };
    Ok((index, light))
}
