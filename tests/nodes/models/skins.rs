//! A model's skinned and morphed parts: what is drawn, culled and picked.

use marshlight::video::Capabilities;

use crate::support::house::*;
use crate::support::*;

/// Runs `test` on a `gl_device` with each set of capabilities.
fn with_each_renderer(test: impl Fn(&Device, &SceneManager)) {
    for capabilities in [Capabilities::SOFTWARE, Capabilities::GPU] {
        let (device, scene) = gl_device();
        device.video_driver().set_capabilities(capabilities);
        test(&device, &scene);
    }
}

fn is_green(device: &Device, x: i32, y: i32) -> bool {
    let [r, g, b] = color_at(device, x, y);
    g > 200 && r < 100 && b < 100
}

#[test]
fn a_skin_follows_a_clip_a_hand_and_a_late_animator() {
    with_each_renderer(|device, scene| {
        let house = add_house(scene);
        assert!(is_green(device, 0, 5));
        house.play("wave").unwrap();
        scene.timer().set_time_ms(750);
        assert!(is_green(device, 15, 5) && !is_green(device, 0, 5));
        house.play(Motion::rest()).unwrap();
        part(&house, "hip").set_position([-20.0, 0.0, 0.0]);
        assert!(is_green(device, -20, 5));
        let lower = Animator::from_fn(|hand, _| hand.set_position([0.0, -5.0, 0.0]));
        part(&house, "hand").add_animator(lower.in_stage(UpdateStage::Late));
        assert!(is_green(device, -20, -5) && !is_green(device, -20, 5));
    });
}

#[test]
fn a_skin_is_culled_and_picked_where_its_bones_are() {
    let (device, scene) = gl_device();
    let house = add_house(&scene);
    house.set_position([500.0, 0.0, 0.0]);
    assert!(!is_green(&device, 0, 5));
    part(&house, "hand").translate([-500.0, 0.0, 0.0]);
    assert!(is_green(&device, 0, 5));
    part(&house, "hand").translate([0.0, 100.0, 0.0]);
    let hit = scene.cast_ray(Ray::new([1.0, 105.0, -10.0], [1.0, 105.0, 10.0]), &NodeFilter::all());
    assert_eq!(hit.and_then(|hit| hit.node), Some(part(&house, "flag")));
}

#[test]
fn mirrored_parts_and_skins_show_their_outside() {
    with_each_renderer(|device, scene| {
        let house = add_house(scene);
        part(&house, "fan").set_scale([-1.0, 1.0, 1.0]);
        assert!(color_at(device, 0, 20)[0] > 200);
        part(&house, "hand").set_position([10.0, 5.0, 0.0]);
        part(&house, "hip").set_scale([-1.0, 1.0, 1.0]);
        assert!(is_green(device, -10, 5));
        assert_near(center_of(&house, "flag"), [-10.0, 5.0, 0.0]);
        house.set_scale([-1.0, 1.0, 1.0]);
        assert!(is_green(device, 10, 5));
        // Seen from behind, the flag is culled.
        house.set_scale([1.0, 1.0, -1.0]);
        assert!(!is_green(device, -10, 5));
    });
}

#[test]
fn a_parts_morph_weight_is_played_or_set() -> Result<()> {
    let (device, scene) = gl_device();
    let house = add_house(&scene);
    let flag = part(&house, "flag").downcast::<DeformedMesh>().unwrap();
    house.play("lift")?;
    scene.timer().set_time_ms(500);
    assert_eq!((flag.morph_weight(0), flag.morph_weight(1)), (Some(0.5), None));
    assert!(is_green(&device, 0, 12) && !is_green(&device, 0, 4));
    flag.set_morph_weight(0, -1.0);
    assert!(is_green(&device, 0, -5));
    flag.set_morph_weight(0, None);
    assert_near(flag.solid_mesh().unwrap().bounds().center(), [0.0, 10.0, 0.0]);
    Ok(())
}

#[test]
fn a_skin_stays_on_its_part_when_a_bone_is_removed() {
    let (_device, scene) = null_device();
    let house = add_house(&scene);
    let hand = part(&house, "hand");
    hand.remove();
    house.set_position([100.0, 0.0, 0.0]);
    assert_near(center_of(&house, "flag"), [100.0, 5.0, 0.0]);
    scene.root().add_child(&hand).unwrap();
    assert_near(center_of(&house, "flag"), [0.0, 5.0, 0.0]);
}
