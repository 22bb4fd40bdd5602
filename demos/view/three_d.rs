//! Views a 3D model or scene, and adds the camera and the lights that it lacks.

use marshlight::prelude::*;
use marshlight::{Error, ErrorKind, Result};

use super::lighting::{light_from_camera, light_model};
use super::{Arguments, model, walk};
use crate::input::format_of;

const FRAMING_FOV_DEGREES: f32 = 40.0;

pub fn set_up(scene: &SceneManager, arguments: &Arguments, is_scene: bool) -> Result<()> {
    let camera = if model::is_tree(&arguments.file) {
        set_up_tree(scene, arguments)?
    } else {
        set_up_other(scene, arguments, is_scene)?
    };
    if let Some(panorama) = &arguments.environment {
        scene.set_environment(&scene.video_driver().environment(panorama)?)?;
    }
    let points = || scene.root().descendants().into_iter().flat_map(|node| enclosing_points(&node));
    arguments.hdr.apply(&camera, || Aabb::around(points()).unwrap_or_default());
    Ok(())
}

/// Sets up a glTF, FBX or Collada file, and returns the camera.
fn set_up_tree(scene: &SceneManager, arguments: &Arguments) -> Result<CameraNode> {
    let clip = arguments.two_d.file.animation.as_deref();
    let model = model::add_tree(scene, &arguments.file, clip, arguments.variant.as_deref())?;
    let camera = if let Some(index) = arguments.file_camera {
        let camera = model.camera(index).ok_or_else(|| {
            let cause = format!("no node has camera {index}; {} nodes have a camera", model.cameras().len());
            Error::new(ErrorKind::InvalidCall, cause).in_file(&arguments.file)
        })?;
        camera.set_aspect_ratio(None);
        scene.set_active_camera(&camera)?;
        camera
    } else if arguments.walk {
        walk::add_camera(scene, &model, arguments.camera)
    } else {
        orbiting_camera(scene, arguments, model.visible_bounds())
    };
    light_model(scene, &model, &camera, arguments)?;
    Ok(camera)
}

/// Sets up a scene, or a model that is one mesh, and returns the camera.
fn set_up_other(scene: &SceneManager, arguments: &Arguments, is_scene: bool) -> Result<CameraNode> {
    let file = &arguments.file;
    if arguments.file_camera.is_some() || arguments.variant.is_some() {
        let cause = "--file-camera and --variant are for glTF, FBX and Collada files";
        return Err(Error::new(ErrorKind::InvalidCall, cause).in_file(file));
    }
    let model = if is_scene {
        scene.load_scene(file)?;
        None
    } else {
        Some(model::add(scene, file, arguments.two_d.file.animation.as_deref())?)
    };
    let has_light = scene.root().descendants().iter().any(|node| node.downcast::<Light>().is_some())
        || scene.environment().is_some();
    let walks = arguments.walk || (format_of(file) == "bsp" && arguments.camera.is_none());
    // A scene that has a camera is shown as its author made it, even if that is dark.
    let is_as_authored = !walks && is_scene && (scene.active_camera().is_some() || arguments.camera.is_some());
    let camera = if walks {
        walk::add_camera(scene, model.as_ref().unwrap_or(scene.root()), arguments.camera)
    } else {
        orbiting_camera(scene, arguments, model.map(|model| model.bounds()))
    };
    if !has_light && !is_as_authored {
        light_from_camera(scene, &camera);
    }
    Ok(camera)
}

/// The camera that `--camera` asks for, or the scene's own, or one that frames everything. The mouse steers it.
fn orbiting_camera(scene: &SceneManager, arguments: &Arguments, model_bounds: Option<Aabb>) -> CameraNode {
    let camera = match arguments.camera {
        Some([x, y, z, target @ ..]) => scene.add_camera([x, y, z], target),
        None => scene.active_camera().unwrap_or_else(|| add_framing_camera(scene, arguments.show.is_recording())),
    };
    if arguments.camera.is_some()
        && let Some(bounds) = model_bounds
    {
        let reach = camera.position().distance(bounds.center()) + bounds.size().magnitude();
        camera.set_near_and_far(reach / 500.0, reach * 20.0);
    }
    camera.set_aspect_ratio(None);
    if camera.animators().is_empty() {
        camera.add_animator(OrbitCamera::new());
    }
    camera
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
