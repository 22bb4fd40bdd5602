//! The light that `view` adds to a model or a scene.

use marshlight::Result;
use marshlight::prelude::*;

use super::Arguments;

/// The most that a model's own lights may add to the neutral environment, as the radiance of a white face.
const MAX_OWN_LIGHT: f32 = 1.0;

/// Lights a model that is a tree of nodes. `--environment` is used with the file's lights and nothing else, and so are
/// the file's lights alone from a fixed view. Otherwise the model is lit well, whatever its file has.
pub fn light_model(scene: &SceneManager, model: &ModelNode, camera: &CameraNode, arguments: &Arguments) -> Result<()> {
    let lights = model.lights();
    let has_fixed_view = arguments.camera.is_some() || arguments.file_camera.is_some();
    if arguments.environment.is_none() && has_fixed_view && !lights.is_empty() {
        return Ok(());
    }
    if arguments.environment.is_none() {
        scene.set_environment(&scene.video_driver().neutral_environment()?)?;
        if arguments.hdr.exposure.is_none() {
            dim_glaring_lights(&lights, model.visible_bounds().unwrap_or_default());
        }
    }
    // Irrlicht's materials take no light from an environment.
    let materials: Vec<_> = model.descendants().iter().flat_map(SceneNode::materials).collect();
    let needs_lamps = materials.iter().any(|material| material.lighting && material.pbr.is_none());
    if needs_lamps && (arguments.environment.is_none() || materials.iter().all(|material| material.pbr.is_none())) {
        for part in model.descendants() {
            show_unlit_sides(&part);
        }
        light_from_camera(scene, camera);
    }
    Ok(())
}

/// Exporters write lights in physical units, which at an exposure of 1 can be a thousand times too bright.
fn dim_glaring_lights(lights: &[LightNode], bounds: Aabb) {
    let least_distance = bounds.size().magnitude() / 4.0;
    let at_center = |light: &LightNode| {
        let data = light.light_data();
        let distance = light.absolute_position().distance(bounds.center()).max(least_distance);
        match data.light_type {
            LightType::Directional => data.intensity,
            _ => data.intensity / data.attenuation.dot(vec3(1.0, distance, distance * distance)),
        }
    };
    let total: f32 = lights.iter().map(at_center).sum();
    if total.is_finite() && total > MAX_OWN_LIGHT {
        for light in lights {
            light.edit_light_data(|data| data.intensity *= MAX_OWN_LIGHT / total);
        }
    }
}

/// Many files give a black ambient colour, which would leave every face that is turned from the lights invisible.
pub fn show_unlit_sides(node: &SceneNode) {
    node.edit_materials(|materials| {
        for material in materials {
            material.color_material = ColorMaterial::DiffuseAndAmbient;
        }
    });
}

/// Adds a key light over the viewer's left shoulder and a fill light from the right. Both follow the camera.
pub fn light_from_camera(scene: &SceneManager, camera: &CameraNode) {
    scene.set_ambient_light(Color::gray(0.25));
    for (right, down, color) in [(0.6, 0.8, Color::rgb(0.8, 0.77, 0.7)), (-1.2, -0.1, Color::rgb(0.22, 0.25, 0.3))] {
        let camera = camera.grab();
        scene.add_directional_light(Vec3::unit_z(), color).add_animator(Animator::from_fn(move |light, _| {
            let view = camera.view();
            light.point_at(view.forward() + view.right() * right - view.up() * down);
        }));
    }
}
