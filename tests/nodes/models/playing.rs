//! A model's clips, and how they share its nodes with the program.

use marshlight::animators::JointLookAt;

use crate::support::house::*;
use crate::support::*;

#[test]
fn a_model_plays_nothing_until_it_is_asked_to() -> Result<()> {
    let (device, scene) = null_device();
    let house = add_house(&scene);
    draw_frame_at(&device, 0)?;
    draw_frame_at(&device, 500)?;
    assert_eq!((scene.stats().transforms_updated, scene.stats().animators_run), (0, 0));
    assert_eq!(house.clip_names(), ["open", "slide", "wave", "lift", "glow"]);
    house.play("slide")?;
    draw_frame_at(&device, 750)?;
    assert_eq!(scene.stats().transforms_updated, 1);
    assert_near(part(&house, "fan").position(), [2.5, 20.0, 0.0]);
    Ok(())
}

#[test]
fn what_no_playing_clip_moves_keeps_what_the_program_set() -> Result<()> {
    let (_device, scene) = null_device();
    let house = add_house(&scene);
    let [door, fan] = ["door", "fan"].map(|name| part(&house, name));
    house.play("slide")?;
    door.set_rotation([130.0, 400.0, 0.0]);
    fan.set_scale([2.0, -2.0, 2.0]);
    part(&house, "walls").set_visible(false);
    animate_at(&scene, 100);
    house.play(Motion::clip("wave").with_fade_ms(300))?;
    for time_ms in [200, 300, 500] {
        animate_at(&scene, time_ms);
        assert_eq!((door.rotation(), fan.scale()), (vec3(130.0, 400.0, 0.0), vec3(2.0, -2.0, 2.0)));
    }
    assert!(!part(&house, "walls").is_visible());
    Ok(())
}

#[test]
fn a_clip_fades_from_the_programs_value_and_returns_to_it() -> Result<()> {
    let (_device, scene) = null_device();
    let house = add_house(&scene);
    let fan = part(&house, "fan");
    fan.set_position([0.0, 40.0, 0.0]);
    house.play(Motion::clip("slide").with_fade_ms(400))?;
    animate_at(&scene, 200);
    assert_near(fan.position(), [1.0, 30.0, 0.0]);
    animate_at(&scene, 500);
    assert_near(fan.position(), [5.0, 20.0, 0.0]);
    house.play(Motion::rest())?;
    animate_at(&scene, 600);
    assert_eq!(fan.position(), vec3(0.0, 40.0, 0.0));
    Ok(())
}

#[test]
fn a_clip_that_has_ended_lets_the_program_move_its_nodes() -> Result<()> {
    let (_device, scene) = null_device();
    let house = add_house(&scene);
    house.play(Motion::clip("open").once())?;
    animate_at(&scene, 1500);
    assert_near(part(&house, "knob").absolute_position(), [10.0, -20.0, -2.0]);
    part(&house, "door").set_rotation([0.0; 3]);
    animate_at(&scene, 1600);
    assert_near(part(&house, "knob").absolute_position(), [12.0, -20.0, 0.0]);
    Ok(())
}

#[test]
fn a_part_that_was_moved_or_removed_stays_so() -> Result<()> {
    let (_device, scene) = null_device();
    let house = add_house(&scene);
    house.play("slide")?;
    house.layer(1).play("open")?;
    house.layer(1).set_mask("walls")?;
    animate_at(&scene, 500);
    let fan = part(&house, "fan");
    fan.reparent(&part(&house, "hand"))?;
    part(&house, "door").remove();
    animate_at(&scene, 900);
    assert_near(fan.absolute_position(), [5.0, 20.0, 0.0]);
    assert!(house.find_by_name("door").is_none());
    Ok(())
}

#[test]
fn an_early_animator_reads_this_frames_nodes() {
    let reads: [fn(&SceneNode) -> f32; 4] = [
        |house| part(house, "hand").position().x,
        |house| part(house, "sword").absolute_position().x,
        |house| center_of(house, "flag").x,
        |house| part(house, "flag").solid_mesh().unwrap().bounds().center().x,
    ];
    for read in reads {
        let (_device, scene) = null_device();
        let watcher = scene.add_empty();
        let house = add_house(&scene);
        house.add_joint_follower("hand").unwrap().add_empty().set_name("sword");
        house.play("wave").unwrap();
        let watched = SceneNode::downgrade(&house);
        let watch = Animator::from_fn(move |node, _| node.set_position([read(&watched.upgrade().unwrap()), 0.0, 0.0]));
        watcher.add_animator(watch.in_stage(UpdateStage::Early));
        for (time_ms, x) in [(100, 2.0), (600, 12.0), (250, 5.0)] {
            animate_at(&scene, time_ms);
            assert_near(watcher.position(), [x, 0.0, 0.0]);
        }
    }
}

#[test]
fn pose_edits_move_the_nodes_for_one_frame_and_see_what_the_program_set() -> Result<()> {
    let (_device, scene) = null_device();
    let house = add_house(&scene);
    part(&house, "walls").set_position([0.0; 3]);
    let look = Animator::new(
        JointLookAt::new(&house, "door", vec3(10.0, 50.0, 0.0))?.with_forward([1.0, 0.0, 0.0]).with_max_degrees(180.0),
    );
    house.add_animator(&look);
    for time_ms in [0, 100, 200] {
        animate_at(&scene, time_ms);
        assert_near(part(&house, "knob").absolute_position(), [10.0, 2.0, 0.0]);
    }
    house.remove_animator(&look);
    animate_at(&scene, 300);
    assert_near(part(&house, "knob").absolute_position(), [12.0, 0.0, 0.0]);
    Ok(())
}

#[test]
fn an_additive_animator_lies_on_top_of_a_clip_and_leaves_no_trace() -> Result<()> {
    let (_device, scene) = null_device();
    let house = add_house(&scene);
    let fan = part(&house, "fan");
    fan.add_animator(Animator::from_fn(|node, _| node.set_position([0.0, 1.0, 0.0])).additive());
    house.play("slide")?;
    fan.add_animator(Animator::pure(|_, transform| transform.scale.z = 2.0));
    for (time_ms, x) in [(100, 1.0), (300, 3.0), (700, 7.0)] {
        animate_at(&scene, time_ms);
        assert_near(fan.position(), [x, 21.0, 0.0]);
    }
    house.play(Motion::rest())?;
    animate_at(&scene, 800);
    assert_near(fan.position(), [0.0, 21.0, 0.0]);
    Ok(())
}

#[test]
fn pointers_animate_one_copys_materials_lights_and_cameras() -> Result<()> {
    let (_device, scene) = null_device();
    let house = add_house(&scene);
    let other = house.duplicate()?;
    house.play("glow")?;
    animate_at(&scene, 500);
    // Half of full intensity is 0.7354 in sRGB.
    assert_near(rgb(part(&house, "door").material().color), [1.0, 0.7354, 0.0]);
    assert_near(rgb(part(&other, "door").material().color), [1.0, 0.0, 0.0]);
    assert!((house.lights()[0].light_data().intensity - 4.0).abs() < 1e-4);
    let marshlight::scene::Projection::Perspective { fov_degrees, .. } = house.cameras()[0].projection() else {
        panic!("the camera has a perspective")
    };
    assert!((fov_degrees - 90.0).abs() < 1e-3);

    house.play(Motion::rest())?;
    animate_at(&scene, 600);
    assert_eq!(part(&house, "door").material(), part(&other, "door").material());
    Ok(())
}

#[test]
fn a_duplicate_plays_by_itself() -> Result<()> {
    let (_device, scene) = null_device();
    let house = add_house(&scene);
    house.play("wave")?;
    animate_at(&scene, 250);
    let copy = house.duplicate()?;
    house.play("slide")?;
    animate_at(&scene, 500);
    assert_near(center_of(&copy, "flag"), [10.0, 5.0, 0.0]);
    assert_near(center_of(&house, "flag"), [0.0, 5.0, 0.0]);
    assert_near(part(&copy, "fan").position(), [0.0, 20.0, 0.0]);
    Ok(())
}

#[test]
fn clips_from_another_model_and_root_motion_play() -> Result<()> {
    let (_device, scene) = null_device();
    let mut gltf = house();
    gltf.json["animations"] = serde_json::json!([]);
    let still = add_gltf(&scene, &Folder::new(), &gltf);
    still.add_clip_from("wave", add_house(&scene).model().unwrap().skeleton(), 2)?;
    still.play("wave")?;
    still.set_root_motion(RootMotion::new("hand"))?;
    animate_at(&scene, 0);
    animate_at(&scene, 500);
    assert_near(still.position(), [10.0, 0.0, 0.0]);
    assert_near(center_of(&still, "flag"), [10.0, 5.0, 0.0]);
    Ok(())
}
