//! Each check of the test kit fails on the mistake that it is for.

use std::cell::Cell;
use std::rc::Rc;

use marshlight::testing::{AnimatorCheck, PictureTolerance, assert_picture};

use crate::support::*;

#[test]
#[should_panic(expected = "is different at 30 frames a second")]
fn an_animator_that_eases_frame_by_frame_is_caught() {
    let ease = || Animator::from_fn(|node, _| node.set_position(node.position().lerp(vec3(9.0, 0.0, 0.0), 0.1)));
    AnimatorCheck::new(ease).assert_same_at_any_frame_rate();
}

#[test]
#[should_panic(expected = "is different beside a clone")]
fn a_clone_that_shares_its_state_is_caught() {
    let shared = || {
        let latest = Rc::new(Cell::new(0));
        Animator::from_fn(move |node, time_ms| {
            latest.set(latest.get().max(time_ms));
            node.set_position([latest.get() as f32, 0.0, 0.0]);
        })
    };
    AnimatorCheck::new(shared).assert_clone_is_independent();
}

#[test]
#[should_panic(expected = "these are still alive")]
fn an_animator_that_keeps_its_node_is_caught() {
    let mut kept = None;
    let clingy = move |node: &SceneNode, _| _ = kept.replace(node.grab());
    AnimatorCheck::new(|| Animator::from_fn(clingy.clone())).assert_nothing_left_alive();
}

#[test]
fn a_small_missing_object_fails_a_picture_and_leaves_the_frame_to_look_at() -> Result<()> {
    let folder = Folder::new();
    let frame = Image::from_fn(100, 100, |_, _| Color::gray(0.52));
    let with_spot = Image::from_fn(100, 100, |x, y| if x.max(y) < 5 { Color::RED } else { Color::gray(0.5) });
    assert!(PictureTolerance::default().accepts(&frame, &Image::from_fn(100, 100, |_, _| Color::gray(0.5))));
    with_spot.save(folder.path("stored.png"))?;
    assert_picture(&with_spot, folder.path("stored.png"), PictureTolerance::EXACT);
    assert!(!PictureTolerance::default().accepts(&frame, &with_spot));
    if std::env::var_os("MARSHLIGHT_UPDATE_PICTURES").is_none() {
        std::panic::catch_unwind(|| assert_picture(&frame, folder.path("stored.png"), PictureTolerance::default()))
            .unwrap_err();
        assert_eq!(load_image(folder.path("stored.actual.png")), frame);
    }
    Ok(())
}

#[test]
#[should_panic(expected = "but sixty days later")]
fn a_time_that_is_not_reduced_is_caught() {
    AnimatorCheck::new(|| Animator::from_fn(|node, time_ms| node.set_position([(time_ms as f32 / 100.0).sin(), 0.0])))
        .assert_all();
}

#[test]
#[should_panic(expected = "not finite")]
fn a_nan_is_caught() {
    AnimatorCheck::new(|| Animator::from_fn(|node, _| node.set_position([f32::NAN; 3]))).assert_all();
}

#[test]
#[should_panic(expected = "beside a second node")]
fn state_that_is_not_kept_for_each_node_is_caught() {
    let mut home = None;
    let returning = move |node: &SceneNode, _| {
        let last = home.replace(node.position());
        node.set_position(last.unwrap_or(node.position()));
    };
    AnimatorCheck::new(|| Animator::from_fn(returning)).assert_serves_many_nodes();
}

#[test]
fn a_camera_and_a_cached_texture_are_no_leak() {
    let folder = Folder::new();
    let (device, scene) = null_device();
    let path = folder.write_image("a.png", Color::RED);
    let check = AnimatorCheck::new(|| TextureAnimation::new([device.video_driver().texture(&path).unwrap()], 100));
    check.with_node(|| scene.add_camera([0.0; 3], [1.0; 3])).assert_nothing_left_alive();
}

/// The message with which the frame-rate check fails for an animator that calls `change` with its count of frames.
fn frame_count_failure<N: Into<SceneNode>>(
    make_node: impl Fn() -> N,
    change: impl Fn(&SceneNode, u32) + Clone + 'static,
) -> String {
    let counting = || {
        let change = change.clone();
        let mut frames = 0;
        Animator::from_fn(move |node, _| {
            frames += 1;
            change(node, frames);
        })
    };
    let check = AnimatorCheck::new(counting).with_node(make_node);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check.assert_same_at_any_frame_rate()));
    *outcome.unwrap_err().downcast::<String>().unwrap()
}

#[test]
fn a_failure_names_the_property_or_the_joint_that_differs() -> Result<()> {
    let (device, scene) = null_device();
    let message = frame_count_failure(SceneNode::new, |node, frames| node.set_position([frames as f32, 0.0]));
    assert!(message.ends_with("frame: position is [8.0, 0.0, 0.0], and not [2.0, 0.0, 0.0]"), "{message}");

    let widen = |node: &SceneNode, frames| node.downcast::<Camera>().unwrap().set_perspective(60.0 + frames as f32);
    let message = frame_count_failure(|| scene.add_camera([0.0; 3], [1.0; 3]), widen);
    assert!(message.contains(": camera."), "{message}");

    let lamp_post = || {
        let post = scene.add_empty();
        post.add_light([0.0; 3], Color::WHITE, 10.0).set_name("lamp");
        post
    };
    let brighten = |post: &SceneNode, frames| {
        post.children()[0].downcast::<Light>().unwrap().set_color(Color::gray(frames as f32 / 100.0));
    };
    let message = frame_count_failure(lamp_post, brighten);
    assert!(message.contains(": light.") && message.contains("of descendant 0 \"lamp\""), "{message}");

    let scroll = |node: &SceneNode, frames| {
        let matrix = TextureMatrix::new([frames as f32 / 100.0, 0.0], 0.0, [1.0, 1.0]);
        node.set_material(Material::unlit().with_texture_matrix(matrix));
    };
    let message = frame_count_failure(|| scene.add_cube(1.0), scroll);
    assert!(message.contains("texture_matrix"), "{message}");

    let textures = ["early", "late"].map(|name| texture_of(&scene, name, Color::RED));
    let flip = move |node: &SceneNode, frames| {
        node.set_material(Material::unlit().with_texture(&textures[usize::from(frames > 2)]));
    };
    let message = frame_count_failure(|| scene.add_cube(1.0), flip);
    assert!(message.ends_with("texture is \"late\", and not \"early\""), "{message}");

    device.file_system().add_folder(media(""))?;
    let mesh = scene.mesh("warden.glb")?;
    let running = || {
        let hero = scene.add_animated_mesh(&mesh);
        hero.play("run").unwrap();
        hero
    };
    let reach = |node: &SceneNode, frames| {
        let drive = JointDrive::Position(vec3(frames as f32, 0.0, 0.0));
        node.downcast::<AnimatedMesh>().unwrap().drive_joint("hand.R", drive).unwrap();
    };
    let message = frame_count_failure(running, reach);
    assert!(message.contains(": joint \"hand.R\" is"), "{message}");
    Ok(())
}

/// Closes the share of the gap to `target` that `share` gives for a frame of that many milliseconds.
fn chase(target: &SceneNode, share: fn(f32) -> f32) -> Animator {
    let target = target.downgrade();
    let mut last_times = PerNode::new();
    Animator::from_fn(move |node, time_ms| {
        let frame_ms = time_ms.saturating_sub(last_times.get(node).copied().unwrap_or(time_ms));
        last_times.insert(node, time_ms);
        node.set_position(node.position().lerp(target.upgrade().unwrap().position(), share(frame_ms as f32)));
    })
}

fn chase_check(target: &SceneNode, share: fn(f32) -> f32) -> AnimatorCheck<'_> {
    let path = |elapsed_ms: u64| [5.0 + elapsed_ms.min(500) as f32 / 100.0, 0.0];
    AnimatorCheck::new(move || chase(target, share)).with_duration_ms(2000).with_target(target, path)
}

#[test]
fn a_simulation_that_follows_a_moving_target_converges_and_settles() {
    let target = SceneNode::new();
    let check = chase_check(&target, |frame_ms| 1.0 - 0.5_f32.powf(frame_ms / 50.0));
    check.assert_all_for_simulation();
    check.assert_settles();
    assert_near(target.position(), [10.0, 0.0, 0.0]);
    assert!(panics(|| check.assert_same_at_any_frame_rate()));
}

#[test]
#[should_panic(expected = "does not converge")]
fn a_simulation_that_takes_one_step_a_frame_is_caught() {
    chase_check(&SceneNode::new(), |_| 0.1).assert_converges();
}

#[test]
#[should_panic(expected = "has not settled")]
fn a_simulation_that_is_still_moving_is_caught() {
    chase_check(&SceneNode::new(), |frame_ms| frame_ms / 2000.0).assert_settles();
}

#[test]
fn input_is_fed_at_the_same_time_in_every_run() {
    let (device, scene) = null_device();
    let distance = Rc::new(Cell::new(0.0));
    let walk = |step: fn(u64) -> f32| {
        let distance = distance.clone();
        Animator::from_fn(move |node, _| {
            let scene = node.scene_manager().unwrap();
            if scene.input().is_key_down(Key::W) {
                node.translate([step(scene.timer().delta_ms()), 0.0]);
            }
            distance.set(node.position().x);
        })
    };
    let check = |step| {
        let check = AnimatorCheck::new(|| walk(step)).with_node(|| scene.add_empty()).with_duration_ms(1000);
        let check = check.with_event(700, Event::KeyUp(Key::W)).with_event(200, Event::KeyDown(Key::W));
        check.with_event(900, Event::KeyDown(Key::W)).assert_same_at_any_frame_rate();
    };
    check(|frame_ms| frame_ms as f32);
    assert_eq!(distance.get(), 600.0);
    assert!(panics(|| check(|_| 1.0)));
    assert_eq!((device.input().is_key_down(Key::W), device.timer().time_ms()), (false, 0));
}
