//! Views a 3D model or scene, and adds the camera and the lights that it lacks.

use marshlight::prelude::*;

use super::Arguments;
use crate::input::format_of;

const FRAMING_FOV_DEGREES: f32 = 40.0;

pub fn set_up(scene: &SceneManager, arguments: &Arguments, is_scene: bool) -> marshlight::Result<()> {
    let file = &arguments.file;
    let model = if is_scene {
        scene.load_scene(file)?;
        None
    } else {
        Some(super::model::add(scene, file, arguments.two_d.file.animation.as_deref())?)
    };
    let has_light = scene.root().descendants().iter().any(|node| node.downcast::<Light>().is_some());
    if arguments.walk || (format_of(file) == "bsp" && arguments.camera.is_none()) {
        let camera = super::walk::add_camera(scene, model.as_ref().unwrap_or(scene.root()), arguments.camera);
        if !has_light {
            light_from_camera(scene, &camera);
        }
        return Ok(());
    }
    // A scene that has a camera is shown as its author made it, even if that is dark.
    let needs_light = !has_light && scene.active_camera().is_none() && !(is_scene && arguments.camera.is_some());
    let camera = match arguments.camera {
        Some([x, y, z, target @ ..]) => scene.add_camera([x, y, z], target),
        None => scene.active_camera().unwrap_or_else(|| add_framing_camera(scene, arguments.show.is_recording())),
    };
    if arguments.camera.is_some()
        && !is_scene
        && let Some(model) = scene.root().children().first()
    {
        let reach = camera.position().distance(model.bounds().center()) + model.bounds().size().magnitude();
        camera.set_near_and_far(reach / 500.0, reach * 20.0);
    }
    camera.set_aspect_ratio(None);
    if camera.animators().is_empty() {
        camera.add_animator(OrbitCamera::new());
    }
    if needs_light {
        light_from_camera(scene, &camera);
    }
    Ok(())
}

/// Adds a key light over the viewer's left shoulder and a fill light from the right. Both follow the camera.
fn light_from_camera(scene: &SceneManager, camera: &CameraNode) {
    scene.set_ambient_light(Color::gray(0.25));
    for (right, down, color) in [(0.6, 0.8, Color::rgb(0.8, 0.77, 0.7)), (-1.2, -0.1, Color::rgb(0.22, 0.25, 0.3))] {
        let camera = camera.grab();
        scene.add_directional_light(Vec3::unit_z(), color).add_animator(Animator::from_fn(move |light, _| {
            let view = camera.view();
            light.point_at(view.forward() + view.right() * right - view.up() * down);
        }));
    }
}

/// World-space points that enclose what `node` draws: its mesh's vertices, or otherwise its box's corners.
fn enclosing_points(node: &SceneNode) -> Vec<Vec3> {
    let local_points = match node.solid_mesh() {
        _ if !node.is_truly_visible() || node.bounds().size().is_zero() => Vec::new(),
        Some(mesh) => mesh
            .buffers()
            .iter()
            .flat_map(|buffer| buffer.geometry().vertices())
            .map(|vertex| vertex.position)
            .collect(),
        None => node.bounds().corners().into(),
    };
    let to_world = node.absolute_transform();
    local_points.iter().map(|point| (to_world * point.extend(1.0)).truncate()).collect()
}

/// Adds a camera that frames all the meshes, from the front and a little above. If `orbits`, it circles them.
fn add_framing_camera(scene: &SceneManager, orbits: bool) -> CameraNode {
    let points: Vec<Vec3> = scene.root().descendants().iter().flat_map(enclosing_points).collect();
    let bounds = Aabb::around(points.iter().copied()).unwrap_or_default();
    let radius = points.iter().map(|point| point.distance(bounds.center())).fold(0.0, f32::max);
    let radius = if radius > 0.0 { radius } else { 10.0 };
    let (width, height) = scene.video_driver().screen_size();
    let half_fov_tangent = (FRAMING_FOV_DEGREES / 2.0).to_radians().tan() * (width as f32 / height as f32).min(1.0);
    let distance = radius / half_fov_tangent.atan().sin();

    // Modelling programs have +Z as the front, and that survives the mirroring of X.
    let camera = scene.add_camera(bounds.center() + vec3(-0.5, 0.4, 1.0).normalize() * distance, bounds.center());
    camera.set_perspective(FRAMING_FOV_DEGREES);
    camera.set_near_and_far(radius / 50.0, distance * 40.0);
    let spin = if orbits { 90.0 } else { 0.0 };
    camera.add_animator(OrbitCamera::new().with_spin(spin).with_distance_limits(radius / 20.0, distance * 30.0));
    camera
}
