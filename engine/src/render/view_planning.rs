//! Decides which views a frame needs besides the camera's. The scene extracts a draw list for each.

use cgmath::InnerSpace;

use super::Frame;
use super::shadow_views::shadow_view;
use crate::base::Aabb;
use crate::graphics::LightType;
use crate::graphics::lighting::WorldLight;
use crate::graphics::shadows::MAX_SHADOW_MAPS;

/// Whether `plan_views` needs the bounds of the scene, which cost a walk over all its nodes.
pub(crate) fn needs_scene_bounds(frame: &Frame) -> bool {
    frame.lights.iter().any(|light| light.data.shadows.is_some())
}

/// Sorts the frame's lights by importance, and adds a view for the shadow map of each of the first that cast shadows.
///
/// `scene_bounds` holds all that can cast or receive a shadow. With `None` there are no shadows.
pub(crate) fn plan_views(frame: &mut Frame, scene_bounds: Option<Aabb>) {
    let Some(eye) = frame.views.get(Frame::CAMERA).map(|camera| camera.eye()) else { return };
    let sort_key = |light: &WorldLight| match light.data.light_type {
        LightType::Directional => -1.0,
        _ => (light.position - eye).magnitude2(),
    };
    frame.lights.sort_by(|a, b| sort_key(a).total_cmp(&sort_key(b)));

    let Some(scene_bounds) = scene_bounds else { return };
    let mut shadow_maps = 0;
    for index in 0..frame.lights.len() {
        if shadow_maps == MAX_SHADOW_MAPS {
            break;
        }
        if let Some(view) = shadow_view(&frame.lights[index], &frame.views[Frame::CAMERA], scene_bounds) {
            frame.lights[index].shadow_map = Some(shadow_maps);
            frame.add_view(view);
            shadow_maps += 1;
        }
    }
}
