//! Lights and cameras, which point along their node's -Z.

use std::f32::consts::PI;

use super::document::{Document, at_path, number_in, numbers};
use crate::base::{Color, Result, vec3};
use crate::io::Element;
use crate::mesh::model_data::{CameraData, Lens};
use crate::video::{LightData, LightType};

pub(super) fn light(document: &Document<'_>, element: &Element) -> Result<Option<LightData>> {
    document.spend_on_reading(element)?;
    let Some(kind) = element.child("technique_common").and_then(|common| common.children.first()) else {
        return Ok(None);
    };
    let channels = kind.child("color").map_or(Ok(Vec::new()), numbers)?;
    let [r, g, b] = [0, 1, 2].map(|index| channels.get(index).map_or(1.0, |channel| channel.max(0.0) as f32));
    // The colour has the light's intensity multiplied into it.
    let intensity = r.max(g).max(b).max(1.0);
    let color = Color::rgb(r / intensity, g / intensity, b / intensity);
    let mut light = LightData {
        light_type: LightType::Directional,
        diffuse: color,
        specular: color,
        intensity,
        attenuation: vec3(1.0, 0.0, 0.0),
        ..LightData::default()
    };
    if kind.is("ambient") {
        return Ok(Some(LightData { diffuse: Color::BLACK, specular: Color::BLACK, ambient: color, ..light }));
    }
    if kind.is("directional") {
        return Ok(Some(light));
    }

    let number = |tag, default: f32| number_in(kind, tag).map(|number| number.unwrap_or(default).max(0.0));
    let per_metre = |number: f32, power| (f64::from(number) / document.space.metres.powi(power)).min(1e30) as f32;
    let attenuation = vec3(
        number("constant_attenuation", 1.0)?,
        per_metre(number("linear_attenuation", 0.0)?, 1),
        per_metre(number("quadratic_attenuation", 0.0)?, 2),
    );
    if attenuation != vec3(0.0, 0.0, 0.0) {
        light.attenuation = attenuation;
    }
    // Since 2.80 Blender writes a lamp's power in watts, beside an attenuation that it no longer uses.
    let blender_version = document.tool.strip_prefix("Blender ").and_then(|rest| rest.get(..3)?.parse::<f32>().ok());
    if blender_version.is_some_and(|version| version >= 2.8) {
        light.intensity /= 4.0 * PI * PI;
        light.attenuation = vec3(0.0, 0.0, 1.0);
    }
    light.light_type = if kind.is("spot") { LightType::Spot } else { LightType::Point };
    if kind.is("spot") {
        // The file's angle spans the whole cone.
        light.outer_cone = (number("falloff_angle", 180.0)? / 2.0).min(90.0);
        light.falloff = number("falloff_exponent", 0.0)?;
    }
    Ok(Some(light))
}

/// `index` is the camera's place among the file's.
pub(super) fn camera(document: &Document<'_>, element: &Element, index: usize) -> Result<Option<CameraData>> {
    document.spend_on_reading(element)?;
    let Some(optics) = at_path(element, &["optics", "technique_common"]).and_then(|it| it.children.first()) else {
        return Ok(None);
    };
    let positive = |tag| number_in(optics, tag).map(|number| number.filter(|&number| number > 0.0));
    let in_metres = |length: f32| (f64::from(length) * document.space.metres).clamp(1e-30, 1e30) as f32;
    let aspect = positive("aspect_ratio")?.unwrap_or(1.0);
    let lens = if optics.is("orthographic") {
        let half_height = positive("ymag")?.or(positive("xmag")?.map(|half_width| half_width / aspect));
        Lens::Orthographic { height: 2.0 * in_metres(half_height.unwrap_or(1.0)) }
    } else {
        let vertical = |horizontal: f32| 2.0 * ((horizontal / 2.0).to_radians().tan() / aspect).atan().to_degrees();
        let degrees = positive("yfov")?.or(positive("xfov")?.map(vertical));
        Lens::Perspective { fov_degrees: degrees.unwrap_or(40.0).clamp(0.01, 179.0) }
    };
    let near = positive("znear")?.map_or(0.1, in_metres);
    let far = positive("zfar")?.map(in_metres).filter(|&far| far > near);
    Ok(Some(CameraData { index, lens, near, far }))
}
