//! A first-person camera that walks through a level. If the level has a Quake spawn point, the body has the size of
//! Quake's player.

use marshlight::prelude::*;

/// A level with no spawn point is assumed to be this many body heights across.
const BODIES_ACROSS: f32 = 25.0;
const QUAKE_HEIGHT: f32 = 56.0;
const SPAWN_CLASSES: [&str; 2] = ["info_player_start", "info_player_deathmatch"];

/// Adds the walking camera. W, A, S and D walk, the mouse turns, and space jumps. `eye_and_target` overrides where it
/// starts.
pub fn add_camera(scene: &SceneManager, level: &SceneNode, eye_and_target: Option<[f32; 6]>) -> CameraNode {
    let nodes = std::iter::once(level.grab()).chain(level.descendants()).filter(SceneNode::is_truly_visible);
    let (boxes, meshes): (Vec<_>, Vec<_>) =
        nodes.filter_map(|node| Some((node.absolute_bounds(), node.solid_mesh()?))).unzip();
    let bounds = boxes.into_iter().reduce(Aabb::union).unwrap_or_default();
    for mesh in &meshes {
        mesh.prepare_for_collision();
    }
    let spawn =
        meshes.iter().flat_map(|mesh| mesh.markers()).find(|marker| SPAWN_CLASSES.contains(&&*marker.class_name));
    let height =
        if spawn.is_some() { QUAKE_HEIGHT } else { (bounds.size().x.max(bounds.size().z) / BODIES_ACROSS).max(1e-3) };
    let from_above = || {
        let top = vec3(bounds.center().x, bounds.max().y + height, bounds.center().z);
        let fall = Vec3::unit_y() * (bounds.size().y + height);
        scene
            .cast_ray(Ray::new(top, top - fall), &NodeFilter::under(level))
            .map_or(top, |floor| floor.point + Vec3::unit_y() * height)
    };
    let eye = spawn.map_or_else(from_above, |spawn| spawn.position + Vec3::unit_y() * height / 2.0);
    let ahead = Quat::from_angle_y(Deg(spawn.map_or(0.0, |spawn| spawn.heading))) * Vec3::unit_z() * height;
    let camera = match eye_and_target {
        Some([x, y, z, target @ ..]) => scene.add_camera([x, y, z], target),
        None => scene.add_camera(eye, eye + ahead),
    };
    camera.set_near_and_far(height / 20.0, bounds.size().magnitude() * 2.0 + height);
    camera.add_animator(FpsCamera::new(height * 4.0));
    let body = CollisionResponse::new(level, vec3(0.27, 0.5, 0.27) * height);
    camera.add_animator(body.with_offset([0.0, 0.4 * height, 0.0]).with_step_height(height / 3.0));
    camera
}
