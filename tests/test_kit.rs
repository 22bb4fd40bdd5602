//! The test kit catches what it says it catches.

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
    let (folder, frame) = (Folder::new(), Image::from_fn(100, 100, |_, _| Color::gray(0.52)));
    let with_spot = Image::from_fn(100, 100, |x, y| if x.max(y) < 5 { Color::RED } else { Color::gray(0.5) });
    assert!(PictureTolerance::default().accepts(&frame, &Image::from_fn(100, 100, |_, _| Color::gray(0.5))));
    with_spot.save(folder.path("stored.png"))?;
    assert_picture(&with_spot, folder.path("stored.png"), PictureTolerance::EXACT);
    assert!(!PictureTolerance::default().accepts(&frame, &with_spot));
    if std::env::var_os("MARSHLIGHT_UPDATE_PICTURES").is_none() {
        std::panic::catch_unwind(|| assert_picture(&frame, folder.path("stored.png"), PictureTolerance::default()))
            .unwrap_err();
        assert_eq!(load_picture(folder.path("stored.actual.png")), frame);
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
    let (folder, (device, scene)) = (Folder::new(), null_device());
    let path = folder.write_picture("a.png", Color::RED);
    let check = AnimatorCheck::new(|| TextureAnimation::new([device.video_driver().texture(&path).unwrap()], 100));
    check.with_node(|| scene.add_camera([0.0; 3], [1.0; 3])).assert_nothing_left_alive();
}
