//! Playing, skinning and culling meshes that move.

use marshlight::mesh::*;
use marshlight::prelude::*;
use marshlight::video::Skinning;

use crate::support::skinned_flag::add_flag;
use crate::support::*;

fn tip_of(node: &AnimatedMeshNode) -> [f32; 2] {
    node.joint("tip").unwrap().w.truncate().truncate().map(|along| (along * 100.0).round() / 100.0).into()
}

#[test]
fn clips_and_ranges_loop_hold_and_change_speed_without_a_jump() {
    let (_device, scene) = null_device();
    let node = add_flag(&scene);
    let days = 60 * 24 * 3_600_000u64;
    let at = |time_ms: u64| (animate_at(&scene, days + time_ms), tip_of(&node)).1;
    assert_eq!([at(250), at(1500)], [[5.0, 0.0], [10.0, 0.0]]);
    node.set_speed(-0.5);
    assert_eq!([tip_of(&node), at(2000)], [[10.0, 0.0], [5.0, 0.0]]);
    node.set_speed(1.0);
    node.play(Motion::frames(2.0, 4.0).once()).unwrap();
    assert_eq!([tip_of(&node), at(9000)], [[4.0, 0.0], [8.0, 0.0]]);
    node.play("up").unwrap();
    node.set_paused(true);
    at(20_000);
    node.set_paused(false);
    let copy = node.duplicate().unwrap();
    assert_eq!([at(20_300), tip_of(&copy)], [[0.0, 3.0]; 2]);
    assert!(
        node.play("down")
            .unwrap_err()
            .to_string()
            .contains(r#"a.flag: there is no clip "down"; there are ["right", "up"]"#)
    );
}

#[test]
fn a_fade_blends_two_running_clips_at_any_frame_rate() {
    for step_ms in [10, 100] {
        let (_device, scene) = null_device();
        let node = add_flag(&scene);
        animate_at(&scene, 400);
        node.play(Motion::clip("up").with_fade_ms(400)).unwrap();
        for time_ms in (400..=500).step_by(step_ms) {
            animate_at(&scene, time_ms);
        }
        assert_eq!(tip_of(&node), [7.5, 0.25]);
        animate_at(&scene, 900);
        assert_eq!(tip_of(&node), [0.0, 5.0]);
    }
}

#[test]
fn a_fade_that_keeps_being_interrupted_does_not_jump() {
    let (_device, scene) = null_device();
    let node = add_flag(&scene);
    animate_at(&scene, 400);
    for _ in 0..20 {
        node.play(Motion::clip("up").with_fade_ms(400)).unwrap();
    }
    assert_eq!(tip_of(&node), [8.0, 0.0]);
}

#[test]
fn a_range_may_be_given_from_its_end() {
    let (_device, scene) = null_device();
    let node = add_flag(&scene);
    node.play(Motion::frames(8.0, 2.0)).unwrap();
    animate_at(&scene, 100);
    assert_eq!(node.frame(), 3.0);
}

#[test]
fn holding_a_motion_neither_ends_it_nor_ends_it_again() {
    for speed in [1.0, -1.0] {
        let (_device, scene) = null_device();
        let ends = Log::new();
        let node = add_flag(&scene);
        let log = ends.clone();
        node.on_end(move |node| log.push(node.own_time_ms()));
        node.set_speed(speed);
        node.play(Motion::clip("up").once()).unwrap();
        for (speed, time_ms) in [0.0, speed, 0.0, speed, -speed].into_iter().zip((1000..).step_by(1000)) {
            node.set_speed(speed);
            animate_at(&scene, time_ms);
        }
        assert_eq!(ends.take(), [2000, 5000], "at {speed}");
    }
}

#[test]
fn a_copy_of_a_follower_follows_too() {
    let (_device, scene) = null_device();
    let node = add_flag(&scene);
    let copy = node.add_joint_follower("tip").unwrap().duplicate().unwrap();
    animate_at(&scene, 500);
    assert_near(copy.absolute_position(), vec3(10.0, 0.0, 0.0));
}

#[test]
fn the_end_callback_is_called_once_and_may_play_on_or_remove_its_node() {
    let (_device, scene) = null_device();
    let ends = Log::new();
    let node = add_flag(&scene);
    let log = ends.clone();
    let mut is_last = false;
    node.play(Motion::clip("right").once()).unwrap();
    node.on_end(move |node| {
        log.push(node.own_time_ms());
        if std::mem::replace(&mut is_last, true) {
            node.remove()
        } else {
            node.play(Motion::clip("up").once()).unwrap()
        }
    });
    for step in 0..10 {
        animate_at(&scene, step * 500);
    }
    assert_eq!((ends.take(), node.is_in_scene()), (vec![1000, 2000], false));
}

#[test]
fn followers_and_bounds_show_a_driven_joint_at_once() {
    let (_device, scene) = null_device();
    let node = add_flag(&scene);
    let sword = node.add_joint_follower("tip").unwrap().add_empty();
    sword.set_position([1.0, 0.0, 0.0]);
    node.set_frame(5.0);
    node.drive_joint("root", JointDrive::Turn(Quat::from_angle_z(Deg(90.0)))).unwrap();
    node.drive_joint("tip", JointDrive::Position(vec3(30.0, 0.0, 0.0))).unwrap();
    assert!(
        sword.absolute_position().distance(vec3(10.0, 31.0, 0.0)) < 1e-4 && (node.bounds().max().y - 34.0).abs() < 1e-4
    );
    node.drive_joint("root", None).unwrap();
    assert_eq!((tip_of(&node), tip_of(&add_flag(&scene))), ([40.0, 0.0], [0.0, 0.0]));
    assert!(node.add_joint_follower("tail").is_err());
}

#[test]
fn the_shader_and_the_processor_skin_alike() {
    let (device, scene) = gl_device();
    scene.add_directional_light([0.0, 0.0, 1.0], Color::WHITE);
    let [first, second] = [(); 2].map(|()| add_flag(&scene));
    first.set_frame(9.0);
    first.drive_joint("root", JointDrive::Turn(Quat::from_angle_y(Deg(60.0)))).unwrap();
    second.play("up").unwrap();
    second.set_frame(9.0);
    second.set_morph_weight(0, 1.0);
    for skinning in [Skinning::Shader, Skinning::Processor] {
        device.video_driver().set_skinning(skinning);
        for (x, y, level) in [(18, 0, 127), (21, 0, 0), (-7, 12, 255), (0, 14, 0)] {
            assert_color(color_at(&device, x, y), [level; 3]);
        }
    }
}

/// Each of these files takes a triangle from the origin far along X.
#[test]
fn every_format_is_culled_picked_and_followed_by_its_present_pose() {
    let folder = Folder::new();
    let mut tried = Vec::new();
    for (name, bytes) in
        crate::support::classic_samples::samples().into_iter().chain(crate::support::modern_samples::samples())
    {
        let (device, scene) = null_device();
        let mesh = scene.mesh(folder.write(name, bytes)).unwrap();
        if mesh.clips().is_empty() {
            continue;
        }
        let node = scene.add_animated_mesh(&mesh);
        let camera = scene.add_camera([0.0, 0.0, -50.0], [0.0; 3]);
        let follower = node.add_joint_follower("bone").ok();
        node.play(Motion::frames(0.0, mesh.last_frame()).once()).unwrap();
        let drawn = || {
            device.video_driver().begin_scene(Color::BLACK).and_then(|()| scene.draw()).unwrap();
            let stats = device.video_driver().frame_stats();
            stats.triangles + stats.skinned_vertices
        };
        let [a, b, c] = mesh.buffers()[0].geometry().triangles().next().unwrap().map(|corner| corner.position);
        let middle = (a + b + c) / 3.0;
        let normal = (b - a).cross(c - a).normalize();
        let far = Vec3::unit_x() * crate::support::classic_samples::travel(name).unwrap_or(1000.0);
        let is_hit = |shift: Vec3| {
            scene.cast_ray(Ray::new(middle + shift + normal, middle + shift - normal), &NodeFilter::all()).is_some()
        };
        assert!(drawn() > 0 && is_hit(Vec3::zero()) && !is_hit(far), "{name}");
        node.set_frame(mesh.last_frame());
        assert!(is_hit(far) && !is_hit(Vec3::zero()) && node.absolute_bounds().min().x > far.x * 0.9, "{name}");
        assert!(
            follower.map_or(name.ends_with("md2"), |follower| follower.absolute_position().x > far.x * 0.9),
            "{name}"
        );
        assert_eq!(drawn(), 0, "{name}");
        camera.set_position(far - Vec3::unit_z() * 50.0);
        camera.set_target(far);
        assert!(drawn() > 0, "{name}");
        tried.push(name);
    }
    assert!(tried.len() >= 8, "{tried:?}");
}

#[test]
fn an_octree_draws_the_same_picture_from_fewer_triangles() {
    let (device, scene) = gl_device();
    let mesh = Mesh::sphere(300.0, 128, 128)
        .with_material(Material::unlit().with_texture(&scene.video_driver().texture(media("earth.jpg")).unwrap()));
    let [whole, parted] = [scene.add_mesh(&mesh).into(), scene.add_octree(&mesh).into()].map(|node: SceneNode| {
        node.set_transform(Transform::new([20.0, 0.0, 330.0], [10.0, 50.0, 0.0], [1.0; 3]));
        for other in scene.root().children().iter().filter(|other| other.solid_mesh().is_some()) {
            other.set_visible(*other == node);
        }
        (screenshot(&device), device.video_driver().frame_stats().triangles)
    });
    assert!(whole.0 == parted.0 && whole.0.pixel(9, 9) != whole.0.pixel(50, 50));
    assert!(parted.1 * 3 < whole.1, "{} of {}", parted.1, whole.1);
}

#[test]
fn vertices_may_change_in_every_frame_with_no_new_gpu_object() {
    let (device, scene) = gl_device();
    let node = add_square(&scene, 4.0, 0.0, unlit(Color::RED));
    let twin = node.duplicate().unwrap();
    for step in 1..=3 {
        let shift = |vertices: &mut [Vertex]| {
            for vertex in vertices {
                vertex.position.x += 8.0;
            }
        };
        node.edit_vertices(0, shift).unwrap();
        assert_eq!([color_at(&device, 8 * step, 0), color_at(&device, 0, 0)], [[255, 0, 0]; 2]);
        assert_eq!(device.video_driver().gpu_resources().geometries, 1);
    }
    assert!(node.edit_vertices(0, |vertices| vertices[0].position.x = f32::NAN).is_err());
    assert_eq!((node.bounds().center().x, twin.bounds().center().x), (24.0, 0.0));
}
