//! The lights of `KHR_lights_punctual`.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use super::document::{Document, Element};
use super::json::{color_of, extension, numbers_or};
use crate::base::{Result, vec3};
use crate::io::Json;
use crate::video::{LightData, LightType};

pub(super) const EXTENSION: &str = "KHR_lights_punctual";

/// The light whose index is the value of `reference`.
pub(super) fn find<'a>(document: &Document<'a>, reference: Json<'_>) -> Result<Element<'a>> {
    Element::find(extension(document.root, EXTENSION), "lights", reference)
}

/// `None` for a type of light that the extension does not define, which is reported.
pub(super) fn read(document: &Document<'_>, json: Json<'_>) -> Result<Option<LightData>> {
    let light_type = match json.get("type").text()? {
        "point" => LightType::Point,
        "spot" => LightType::Spot,
        "directional" => LightType::Directional,
        other => {
            document.omissions.add(&format!("lights of the type {other:.60}"));
            return Ok(None);
        }
    };
    let color = color_of(&numbers_or(json.get("color"), [1.0; 3])?);
    let spot = json.get("spot");
    let outer_cone = spot.get("outerConeAngle").float_or(FRAC_PI_4)?.clamp(0.0, FRAC_PI_2);
    let inner_cone = spot.get("innerConeAngle").float()?.clamp(0.0, outer_cone);
    Ok(Some(LightData {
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
    }))
}
