//! Decides which views a frame needs besides the camera's. The scene extracts a draw list for each.

use cgmath::InnerSpace;

use super::Frame;
use super::shadows::plan_shadows;
use crate::graphics::LightType;
use crate::graphics::lighting::WorldLight;

/// Sorts the frame's lights by importance, and adds the views of the shadow maps of the first that cast shadows.
pub(crate) fn plan_views(frame: &mut Frame, max_shadow_atlas_side: u32) {
    let Some(camera) = frame.views.get(Frame::CAMERA).map(|camera| camera.view.clone()) else { return };
    let sort_key = |light: &WorldLight| match light.data.light_type {
        LightType::Directional => -1.0,
        _ => (light.position - camera.eye()).magnitude2(),
    };
    frame.lights.sort_by(|a, b| sort_key(a).total_cmp(&sort_key(b)));
    plan_shadows(frame, &camera, max_shadow_atlas_side);
}
