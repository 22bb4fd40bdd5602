//! Lights and cameras. ufbx has turned their nodes so that they point along -Z.

use std::f32::consts::PI;

use ufbx::{Exporter, LightDecay, ProjectionMode};

use super::Document;
use super::materials::ColorSpace;
use super::space::finite_or;
use crate::base::vec3;
use crate::mesh::model_data::{CameraData, Lens};
use crate::video::{LightData, LightType};

/// `None` for a light that is switched off.
pub(super) fn light(document: &Document<'_>, light: &ufbx::Light) -> Option<LightData> {
    if !light.cast_light {
        return None;
    }
    let light_type = match light.type_ {
        ufbx::LightType::Point => LightType::Point,
        ufbx::LightType::Directional => LightType::Directional,
        ufbx::LightType::Spot => LightType::Spot,
        ufbx::LightType::Area | ufbx::LightType::Volume => {
            document.omissions.add("the shapes of area and volume lights, which shine as points");
            LightType::Point
        }
    };
    let power = finite_or(light.intensity, 1.0).max(0.0);
    // A light has its full intensity at this distance, in metres.
    let decay_start = light.element.props.find_prop("DecayStart").map_or(0.0, |start| start.value_vec4.x);
    let decay_start = if decay_start > 0.0 { decay_start } else { 1.0 } * document.scene.settings.unit_meters;
    let decay_start = finite_or(decay_start, 1.0).clamp(1e-6, 1e6);
    let no_decay = vec3(1.0, 0.0, 0.0);
    let (intensity, attenuation) = if document.is_from_modern_blender() {
        // A sun's strength is its irradiance, and a lamp's is in watts.
        match light_type {
            LightType::Directional => (power / PI, no_decay),
            _ => (power / (4.0 * PI * PI), vec3(0.0, 0.0, 1.0)),
        }
    } else {
        match light.decay {
            _ if light_type == LightType::Directional => (power, no_decay),
            LightDecay::None => (power, no_decay),
            // An older Blender's lamp has half of its intensity at the distance.
            _ if document.scene.metadata.exporter == Exporter::BlenderBinary => {
                (power, vec3(1.0, 0.0, decay_start.powi(-2)))
            }
            LightDecay::Linear => (power, vec3(0.0, decay_start.recip(), 0.0)),
            LightDecay::Quadratic | LightDecay::Cubic => (power, vec3(0.0, 0.0, decay_start.powi(-2))),
        }
    };
    let color = ColorSpace::of_tool(document).color([light.color.x, light.color.y, light.color.z], 1.0);
    let mut data =
        LightData { light_type, diffuse: color, specular: color, intensity, attenuation, ..LightData::default() };
    if light_type == LightType::Spot {
        // The file's angles span the whole cone.
        let outer = finite_or(light.outer_angle / 2.0, 0.0);
        data.outer_cone = if outer > 0.0 { outer.min(90.0) } else { 22.5 };
        data.inner_cone = Some(finite_or(light.inner_angle / 2.0, 0.0).clamp(0.0, data.outer_cone));
        data.falloff = 0.0;
    }
    Some(data)
}

pub(super) fn camera(document: &Document<'_>, camera: &ufbx::Camera) -> CameraData {
    let positive = |number: f64| Some(finite_or(number, 0.0)).filter(|&number| number > 0.0);
    let lens = match camera.projection_mode {
        ProjectionMode::Perspective => {
            Lens::Perspective { fov_degrees: positive(camera.field_of_view_deg.y).unwrap_or(40.0).min(179.0) }
        }
        ProjectionMode::Orthographic => {
            Lens::Orthographic { height: positive(camera.orthographic_size.y).unwrap_or(1.0) }
        }
    };
    // ufbx converts these distances only where it converts the geometry too.
    let unit = document.scene.metadata.root_scale;
    let near = positive(camera.near_plane * unit).unwrap_or(0.1);
    let far = positive(camera.far_plane * unit).filter(|&far| far > near);
    CameraData { index: camera.element.typed_id as usize, lens, near, far }
}
