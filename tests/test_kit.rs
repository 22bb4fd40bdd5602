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
